package engine

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db/model"
)

// checkACP looks for the program of each of a connector's agents. It starts
// none, since a command may download or do anything.
func (e *Engine) checkACP(ctx context.Context, report *Report, connector model.Connector) error {
	agents, err := e.Store.AgentsOn(ctx, connector.ID)
	if err != nil {
		return err
	}
	if len(agents) == 0 {
		report.add(connector.ID, Pass, "No agent uses it. Hire one with: agentco agent add NAME --connector %s -- PROGRAM ARGUMENT...", connector.ID)
	}
	for _, agent := range agents {
		if program := agent.Command[0]; !filepath.IsAbs(program) && filepath.Base(program) != program {
			report.add(connector.ID, Pass, "%s runs %s from the folder of each task.", agent.Name, program)
			continue
		}
		launch, err := e.CLIs.Launch(connector, agent.Command, "")
		_, missing := errors.AsType[*clis.MissingError](err)
		switch {
		case missing || model.CodeOf(err) == model.Conflict:
			report.add(connector.ID, Warn, "%s: %v", agent.Name, err)
		case err != nil:
			return err
		default:
			report.add(connector.ID, Pass, "%s runs %s. Only a run shows that it speaks ACP and is signed in.", agent.Name, launch.Path)
		}
	}
	return nil
}
