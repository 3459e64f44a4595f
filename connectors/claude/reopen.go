package claude

import (
	"encoding/json"

	"github.com/agentco/agentco/connectors"
)

// Reopen implements connectors.Reopener.
func (Connector) Reopen(req connectors.Request) (connectors.Reopened, error) {
	if err := req.Check(); err != nil {
		return connectors.Reopened{}, err
	}
	settings, err := req.WriteScratch("claude-settings.json", permissions(req))
	if err != nil {
		return connectors.Reopened{}, err
	}
	args := []string{"--resume=" + req.Session.ID, "--permission-mode=acceptEdits", "--settings=" + settings}
	if req.Autonomy.Unasked() {
		args = append(args, "--allowedTools=Bash,PowerShell")
	}
	if req.Autonomy != connectors.Auto {
		root, err := restrictedProject(req)
		if err != nil {
			return connectors.Reopened{}, err
		}
		args = append(args, "--project-config-root="+root, "--strict-mcp-config")
	}
	if req.Model != "" {
		args = append(args, "--model="+req.Model)
	}
	return connectors.Reopened{Command: connectors.Command{Path: req.Program.Path, Args: args, Env: req.Program.Env}}, nil
}

// withFirstAnswers returns Claude Code's state with the answers to what it asks at a first start. A sandbox
// forgets them, so it would ask each time: whether to trust the folder, and to use the key that the person has bound.
func withFirstAnswers(state string, req connectors.Request) string {
	fields := object{}
	// withoutProjects has made it, so it is an object.
	_ = json.Unmarshal([]byte(state), &fields)
	fields["hasCompletedOnboarding"] = true
	trusted := object{}
	for _, folder := range []string{req.Dir, req.Origin} {
		if folder != "" {
			trusted[folder] = object{"hasTrustDialogAccepted": true}
		}
	}
	fields["projects"] = trusted
	if key := req.Program.Getenv("ANTHROPIC_API_KEY"); key != "" {
		// It knows a key by its end.
		const known = 20
		fields["customApiKeyResponses"] = object{"approved": []string{key[max(0, len(key)-known):]}, "rejected": []string{}}
	}
	text, _ := json.Marshal(fields)
	return string(text)
}
