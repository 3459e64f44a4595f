package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"time"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/sessions"
	"github.com/agentco/agentco/worker"
)

// launch starts the worker of a queued run, or returns why the run cannot
// start. An error is the database's, and passes.
func (s *supervisor) launch(ctx context.Context, token string) (*db.Ending, error) {
	run := s.run
	refuse := func(reason db.Reason, cause, fix string) *db.Ending {
		return &db.Ending{Reason: reason, Detail: fmt.Sprintf("%s %s, then resume %s.", cause, fix, run.TaskKey)}
	}
	failed := func(err error) (*db.Ending, error) {
		if db.CodeOf(err) == db.Unavailable {
			return nil, err
		}
		return refuse(db.ReasonStartFailed, fmt.Sprintf("%s could not be started: %v.", run.AgentName, err), "Fix that"), nil
	}
	a, err := s.Store.Assignment(ctx, run)
	if err != nil {
		return failed(err)
	}
	if a.Workspace == nil {
		if err := os.MkdirAll(run.Folder, 0o700); err != nil {
			return failed(err)
		}
	} else if _, err := s.Store.ResolveFolder(a.Workspace.LocalPath); err != nil {
		return refuse(db.ReasonFolderMissing, err.Error(), "Restore it or change the path of workspace "+a.Workspace.Name), nil
	}
	program, err := s.CLIs.Launch(a.Connector, a.Agent.Command, run.Folder)
	if missing, ok := errors.AsType[*clis.MissingError](err); ok {
		return refuse(db.ReasonNotInstalled, missing.Cause, missing.Fix), nil
	}
	if err != nil {
		return failed(err)
	}
	handoff, err := s.handoffFor(ctx, a)
	if err != nil {
		return failed(err)
	}
	spec := s.spec(a, program, token)
	spec.Request.Prompt, spec.BaseCommit = sessions.Prompt(a, handoff), workspace.Head(ctx, run.Folder)
	if s.stopping.hasFired() {
		return &db.Ending{Reason: db.ReasonStopRequested}, nil
	}
	if err := s.handle.Start(spec); err != nil {
		return failed(err)
	}
	return nil, nil //nolint:nilnil // Nothing refused the run.
}

func (s *supervisor) spec(a db.Assignment, program clis.Launch, token string) worker.Spec {
	run, settings := s.run, s.Settings.Get()
	spec := worker.Spec{
		RunID: run.ID, Connector: a.Connector.Kind, Secrets: map[string]string{"AGENTCO_TOKEN": token},
		Request: connectors.Request{
			Program: program.With("AGENTCO_RUN_ID="+run.ID, "AGENTCO_TASK_ID="+run.TaskID, "AGENTCO_COMPANY_ID="+run.CompanyID,
				"AGENTCO_URL="+s.URL, "AGENTCO_TOKEN="+token),
			Dir: run.Folder, Model: run.Model, Autonomy: a.Agent.Autonomy,
			Session: connectors.Session{ID: a.Session.CLISessionID, State: []byte(a.Session.CLIState)},
		},
		Limits: worker.Limits{
			Time:  time.Duration(a.Agent.TimeLimitSeconds) * time.Second,
			Idle:  time.Duration(a.Agent.IdleLimitSeconds) * time.Second,
			Lease: time.Duration(run.LeaseTTLMs) * time.Millisecond, Orphan: settings.OrphanGrace, StopGrace: settings.StopGrace,
		},
	}
	maps.Copy(spec.Secrets, program.Secrets)
	if len(a.Agent.Command) > 0 {
		spec.Request.Args = a.Agent.Command[1:]
	}
	return spec
}
