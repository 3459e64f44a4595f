package codex

import "github.com/agentco/agentco/connectors"

// Reopen implements connectors.Reopener.
func (Connector) Reopen(req connectors.Request) (connectors.Command, error) {
	if err := req.Check(); err != nil {
		return connectors.Command{}, err
	}
	if req.Confined {
		// Whatever the project's settings start is held by the sandbox.
		req.Autonomy = connectors.Auto
	}
	config, err := configure(req)
	if err != nil {
		return connectors.Command{}, err
	}
	// The thread may have been opened in a folder that stood in for the project.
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
	return connectors.Command{Path: req.Program.Path, Args: append(args, "--", req.Session.ID), Env: req.Program.Env}, nil
}
