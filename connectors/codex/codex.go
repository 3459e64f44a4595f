// Package codex drives Codex through `codex exec --json`.
package codex

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentco/agentco/connectors"
)

// Kind is this connector's id.
const Kind = "codex_local"

const (
	name    = "Codex"
	askNote = "Codex cannot ask, so its sandbox stands in: commands run unasked, without the network, " +
		"and can write only to the workspace (not its .git) and the temporary folder."
)

// Connector drives Codex.
type Connector struct{}

// Describe implements connectors.Connector.
func (Connector) Describe() connectors.Description {
	return connectors.Description{
		Kind:            Kind,
		Name:            name,
		Executable:      "codex",
		Install:         "npm install -g @openai/codex",
		SignIn:          "codex login",
		ProviderKeys:    []string{"CODEX_API_KEY", "OPENAI_API_KEY", "CODEX_ACCESS_TOKEN"},
		CompactsContext: true,
		AskNote:         askNote,
	}
}

func home(program connectors.Program) string {
	return cmp.Or(program.Getenv("CODEX_HOME"), filepath.Join(program.Home(), ".codex"))
}

// Inspect implements connectors.Connector. `codex login status` knows only of
// stored logins, so keys and custom providers are looked at first.
func (Connector) Inspect(ctx context.Context, program connectors.Program) (connectors.Inspection, error) {
	version, err := program.Version(ctx)
	if err != nil {
		return connectors.Inspection{}, err
	}
	if p := customProvider(program); p != nil && (p.EnvKey != "" || !p.RequiresOpenAIAuth) {
		return connectors.Inspection{Version: version, SignedIn: p.EnvKey == "" || program.Getenv(p.EnvKey) != ""}, nil
	}
	if program.Getenv("CODEX_API_KEY") != "" {
		return connectors.Inspection{Version: version, SignedIn: true}, nil
	}
	answer, err := program.Ask(ctx, "login", "status")
	return connectors.Inspection{Version: version, SignedIn: err == nil && answer.Exit.Code == 0}, err
}

type provider struct {
	EnvKey             string `toml:"env_key"`
	RequiresOpenAIAuth bool   `toml:"requires_openai_auth"`
}

// customProvider returns the provider that the user's configuration selects,
// or nil for OpenAI. A file that cannot be read is Codex's to complain about.
func customProvider(program connectors.Program) *provider {
	var config struct {
		Selected  string              `toml:"model_provider"`
		Providers map[string]provider `toml:"model_providers"`
	}
	text, err := os.ReadFile(filepath.Join(home(program), "config.toml"))
	if err != nil || toml.Unmarshal(text, &config) != nil || config.Selected == "" || config.Selected == "openai" {
		return nil
	}
	selected := config.Providers[config.Selected]
	return &selected
}

// Prepare implements connectors.Connector.
func (Connector) Prepare(req connectors.Request) (connectors.Conversation, error) {
	if err := req.Check(); err != nil {
		return nil, err
	}
	// Without --cd a resumed thread works in the folder where it began.
	args := []string{"exec", "--json", "--skip-git-repo-check", "--cd=" + req.Dir, "--config=approval_policy=never"}
	switch req.Autonomy {
	case connectors.ReadOnly:
		// A rule can let a command out of the sandbox.
		args = append(args, "--sandbox=read-only", "--ignore-rules")
	case connectors.Ask:
		args = append(args, "--sandbox=workspace-write")
	case connectors.Auto:
		args = append(args, "--sandbox=danger-full-access")
	}
	if req.Autonomy != connectors.Auto {
		args = append(args, "--config=projects={"+strconv.Quote(req.Dir)+"={trust_level='untrusted'}}")
	}
	if req.Tools != nil {
		args = append(args, toolFlag(*req.Tools))
	}
	if req.Model != "" {
		args = append(args, "--model="+req.Model)
	}
	if req.Session.ID != "" {
		args = append(args, "resume", "--", req.Session.ID)
	}
	return &conversation{req: req, args: append(args, "-"), open: map[string]bool{}}, nil
}
