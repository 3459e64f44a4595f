// Package codex drives Codex through `codex app-server`, which speaks JSON-RPC on stdin and stdout.
//
// Codex calls a session a thread, and a message or tool call an item. Prepare works out the thread's
// sandbox and settings from the agent's autonomy (thread_config.go and rules.go). The conversation
// opens the thread, and turn.go runs turns until the work has ended. Items become events in items.go,
// approval.go answers Codex's requests, failure.go sorts its errors, and retry.go gives up in an outage.
// steer.go passes the person's comments on, and models.go knows the models and their levels of effort.
package codex

import (
	"cmp"
	"path/filepath"

	"github.com/agentco/agentco/connectors"
)

// Kind is this connector's id.
const Kind = "codex_local"

const (
	name = "Codex"
	// keyVariable holds an API key. Only `codex exec` reads it, so the conversation signs the server in
	// with it.
	keyVariable = "CODEX_API_KEY"
	askNote     = "Codex runs commands unasked in its sandbox, which has no network and writes only to the workspace (not its .git) " +
		"and the temporary folder. A command that needs more waits for your approval."
)

type object = map[string]any

// Connector drives Codex.
type Connector struct{}

func home(program connectors.Program) string {
	return cmp.Or(program.Getenv("CODEX_HOME"), filepath.Join(program.Home(), ".codex"))
}

// Prepare implements connectors.Connector.
func (Connector) Prepare(req connectors.Request) (connectors.Conversation, error) {
	if err := req.Check(); err != nil {
		return nil, err
	}
	threadConfig, err := configure(req)
	if err != nil {
		return nil, err
	}
	args := []string{"app-server", threadConfig.trustFlag()}
	if req.Program.Getenv(keyVariable) != "" {
		// The key is given as a sign-in, which must not replace the stored one.
		args = append(args, "--config=cli_auth_credentials_store='ephemeral'")
	}
	if req.Confined {
		// It would fetch its plugins anew for each run, from hosts that the sandbox refuses.
		args = append(args, "--config=features.plugins=false")
	}
	if req.Tools != nil {
		args = append(args, toolFlag(*req.Tools, req.Dir))
	}
	return &conversation{req: req, args: args, threadConfig: threadConfig}, nil
}
