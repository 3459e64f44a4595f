// Package codex drives Codex through `codex exec --json`.
package codex

import (
	"cmp"
	"path/filepath"
	"strconv"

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

func home(program connectors.Program) string {
	return cmp.Or(program.Getenv("CODEX_HOME"), filepath.Join(program.Home(), ".codex"))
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
