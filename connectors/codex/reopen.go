package codex

import (
	"encoding/json"
	"path/filepath"

	"github.com/agentco/agentco/connectors"
)

// Reopen implements connectors.Reopener.
func (Connector) Reopen(req connectors.Request) (connectors.Reopened, error) {
	if err := req.Check(); err != nil {
		return connectors.Reopened{}, err
	}
	if req.Confined {
		// Whatever the project's settings start is held by the sandbox.
		req.Autonomy = connectors.Auto
	}
	config, err := configure(req)
	if err != nil {
		return connectors.Reopened{}, err
	}
	// The thread may have been opened in a folder that stood in for the project. With any --config, such as
	// the flag for trust, Codex does not use its shared background server, which has other variables.
	args := []string{"resume", "--cd=" + req.Dir, config.trustFlag()}
	if req.Autonomy == connectors.Auto {
		args = append(args, "--sandbox=danger-full-access", "--ask-for-approval=never")
	} else {
		args = append(args, "--sandbox=workspace-write", "--ask-for-approval=on-request")
	}
	if req.Confined {
		// It would fetch both from hosts that the sandbox refuses.
		args = append(args, "--config=features.plugins=false", "--config=check_for_update_on_startup=false")
	}
	if req.Model != "" {
		args = append(args, "--model="+req.Model)
	}
	var note string
	if hasKey := req.Program.Getenv(keyVariable) != ""; hasKey && req.Confined {
		args = append(args, "--config=cli_auth_credentials_store='file'")
	} else if hasKey {
		note = "With OpenAI's own provider, Codex's interface does not read " + keyVariable + ". It uses your login, or asks for one."
	}
	command := connectors.Command{Path: req.Program.Path, Args: append(args, "--", req.Session.ID), Env: req.Program.Env}
	return connectors.Reopened{Command: command, Note: note}, nil
}

// addInterfaceNeeds adds what Codex's interface needs in a sandbox. It reads a key only from its login file, so
// the sandbox gets one with the key that the person has bound, in the place of their own.
func addInterfaceNeeds(needs *connectors.Needs, program connectors.Program) {
	// It fetches its announcements from there.
	needs.Quiet = append(needs.Quiet, "raw.githubusercontent.com")
	key := program.Getenv(keyVariable)
	if key == "" {
		return
	}
	login, _ := json.Marshal(object{"auth_mode": "apikey", "OPENAI_API_KEY": key})
	needs.Logins, needs.Files = nil, map[string]string{filepath.Join(home(program), "auth.json"): string(login)}
}
