package opencode

import "github.com/agentco/agentco/connectors"

// Reopen implements connectors.Reopener.
func (Connector) Reopen(req connectors.Request) (connectors.Command, error) {
	if err := req.Check(); err != nil {
		return connectors.Command{}, err
	}
	if err := refusePlugins(req); err != nil {
		return connectors.Command{}, err
	}
	if req.Confined {
		// A run's rules ask before each command, which Agentco then allows. Here the person would be asked.
		req.Autonomy = connectors.Auto
	}
	files, err := readSettings(req)
	if err != nil {
		return connectors.Command{}, err
	}
	program, err := configure(req, files)
	if err != nil {
		return connectors.Command{}, err
	}
	args := []string{"--session=" + req.Session.ID}
	if req.Model != "" {
		args = append(args, "--model="+req.Model)
	}
	return connectors.Command{Path: program.Path, Args: args, Env: program.Env}, nil
}
