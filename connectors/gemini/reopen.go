package gemini

import "github.com/agentco/agentco/connectors"

// Reopen implements connectors.Reopener.
func (Connector) Reopen(req connectors.Request) (connectors.Reopened, error) {
	if err := req.Check(); err != nil {
		return connectors.Reopened{}, err
	}
	workspace := projectConfig{harmless: true}
	if req.Autonomy != connectors.Auto {
		var err error
		workspace, err = readProjectConfig(req.Dir, req.Origin, req.Confined)
		if err != nil {
			return connectors.Reopened{}, err
		}
	}
	program := trust(req.Program.WithDefault("GEMINI_CLI_NO_RELAUNCH", "true"), req, workspace)
	args := []string{"--resume=" + req.Session.ID}
	if req.Autonomy.Unasked() {
		args = append(args, "--approval-mode=yolo")
	}
	if req.Model != "" {
		args = append(args, "--model="+req.Model)
	}
	return connectors.Reopened{Command: connectors.Command{Path: program.Path, Args: args, Env: program.Env}}, nil
}
