package opencode

import "github.com/agentco/agentco/connectors"

// Reopen implements connectors.Reopener.
func (Connector) Reopen(req connectors.Request) (connectors.Reopened, error) {
	if err := req.Check(); err != nil {
		return connectors.Reopened{}, err
	}
	if err := refusePlugins(req); err != nil {
		return connectors.Reopened{}, err
	}
	if req.Confined {
		// A run's rules ask before each command, which Agentco then allows. Here the person would be asked.
		req.Autonomy = connectors.Auto
	}
	files, err := readSettings(req)
	if err != nil {
		return connectors.Reopened{}, err
	}
	program, err := configure(req, files)
	if err != nil {
		return connectors.Reopened{}, err
	}
	args := []string{"--session=" + req.Session.ID}
	if req.Model != "" {
		args = append(args, "--model="+req.Model)
	}
	return connectors.Reopened{Command: connectors.Command{Path: program.Path, Args: args, Env: program.Env}}, nil
}
