package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"
	"time"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/disk"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/sessions"
	"github.com/agentco/agentco/worker"
)

// refusalError is why a run cannot start.
type refusalError struct {
	reason     model.Reason
	cause, fix string
}

func (r *refusalError) Error() string { return r.cause }

// needlessError says why a command need not run. Its run then succeeds.
type needlessError string

func (e needlessError) Error() string { return string(e) }

// launch starts the worker of a queued run, or returns why the run cannot
// start. An error is one that passes: the database's, a full disk, or the app's closing.
func (s *supervisor) launch(ctx context.Context, token string) (*model.Ending, error) {
	preparing, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-s.stopping.fired:
			cancel()
		case <-preparing.Done():
		}
	}()
	dismiss := s.handle.Spawn()
	defer dismiss()
	spec, err := s.prepare(preparing, token)
	switch {
	case s.stopping.hasFired():
		return &model.Ending{Reason: model.ReasonStopRequested}, nil
	case ctx.Err() != nil || model.CodeOf(err) == model.Unavailable || disk.IsFull(err):
		return nil, errors.Join(err, ctx.Err())
	case s.run.Deadline != nil && !time.Now().Before(s.run.Deadline.Time()):
		return &model.Ending{Reason: model.ReasonDeadline}, nil
	case errors.As(err, new(needlessError)):
		return &model.Ending{Detail: err.Error()}, nil
	case err != nil:
		return s.failedStart(err), nil
	}
	err = s.handle.Start(spec)
	if err != nil && !disk.IsFull(err) {
		return s.failedStart(err), nil
	}
	return nil, err
}

// failedStart returns the ending of a run that err keeps from starting.
func (s *supervisor) failedStart(err error) *model.Ending {
	refusal, ok := errors.AsType[*refusalError](err)
	if !ok {
		refusal = &refusalError{model.ReasonStartFailed, folders.Sentence(s.run.AgentName+" could not be started", err), "Fix that"}
	}
	return &model.Ending{Reason: refusal.reason, Detail: fmt.Sprintf("%s %s, then %s.", refusal.cause, refusal.fix, howToRetry(s.run))}
}

// prepare readies a run's folder, and returns its worker's job.
func (s *supervisor) prepare(ctx context.Context, token string) (spec worker.Spec, err error) {
	run := s.run
	a, err := s.Store.Assignment(ctx, run)
	if err != nil {
		return spec, err
	}
	if a.Workspace != nil {
		if _, err := s.Store.ResolveFolder(a.Workspace.LocalPath); err != nil {
			return spec, &refusalError{model.ReasonFolderMissing, err.Error(), "Restore it or change the path of workspace " + a.Workspace.Name}
		}
	}
	tool, err := s.sandboxFor(ctx, a)
	if err != nil {
		return spec, err
	}
	a.InSandbox = tool != ""
	start, err := s.Folders.Ready(ctx, run, a)
	if err != nil {
		if model.CodeOf(err) == model.Internal {
			err = &refusalError{model.ReasonGitFailed, folders.Sentence("The folder for "+cmp.Or(run.TaskKey, run.AgentName)+" could not be made", err), "Fix that"}
		}
		return spec, err
	}
	if start.Needless != "" {
		return spec, needlessError(start.Needless)
	}
	if run.AgentID == nil {
		a.Agent.Command = shellCommand(run.Command)
	} else if !a.Connector.TakesCommand() {
		a.Agent.Command = nil // A CLI stands in for it.
	}
	program, err := s.CLIs.Launch(a.Connector, a.Agent.Command, run.Folder)
	if missing, ok := errors.AsType[*clis.MissingError](err); ok {
		return spec, &refusalError{model.ReasonNotInstalled, missing.Cause, missing.Fix}
	}
	if err != nil {
		return spec, err
	}
	port, err := s.ports.take(run.ID)
	if err != nil {
		return spec, err
	}
	spec = s.spec(a, program, token, port)
	spec.BaseCommit = start.Checkpoint
	if run.AgentID != nil {
		if err := s.brief(ctx, a, start, &spec); err != nil {
			return spec, err
		}
	}
	if tool != "" {
		err = s.confine(ctx, a, tool, &spec)
	}
	return spec, err
}

// brief adds to an agent's job its prompt, and all else that a command does without.
func (s *supervisor) brief(ctx context.Context, a model.Assignment, start folders.Start, spec *worker.Spec) error {
	run := s.run
	switch run.Step {
	case model.StepWork:
		handoff, err := s.handoffFor(ctx, a)
		if err != nil {
			return err
		}
		if err := s.notePrompted(ctx, a.Comments); err != nil {
			return err
		}
		spec.Request.Prompt, spec.Request.Reminder = sessions.Prompt(a, handoff, start.Repository), sessions.WorkReminder
	case model.StepReview:
		spec.Request.Prompt = sessions.ReviewPrompt(a, s.Folders.ForReview(ctx, run.TaskID, run.ConnectorID))
		spec.Request.Reminder = sessions.ReviewReminder
	default:
		spec.Request.Prompt = sessions.ReplyPrompt(a)
	}
	for _, add := range []func(context.Context, model.Assignment, *worker.Spec) error{s.bindSecrets, s.limitSpend, s.allowCalls, s.addRunInputs} {
		if err := add(ctx, a, spec); err != nil {
			return err
		}
	}
	return nil
}

func (s *supervisor) spec(a model.Assignment, program clis.Launch, token string, port int) worker.Spec {
	run, settings := s.run, s.Settings.Get()
	env := []string{"AGENTCO_RUN_ID=" + run.ID, "AGENTCO_TASK_ID=" + run.TaskID, "AGENTCO_COMPANY_ID=" + run.CompanyID, "AGENTCO_RUN_KIND=" + string(run.Kind)}
	env = append(env, "AGENTCO_PORT="+strconv.Itoa(port))
	var tools *connectors.ToolServer
	if run.AgentID != nil {
		env = append(env, "AGENTCO_AGENT_ID="+*run.AgentID, "AGENTCO_URL="+s.URL, "AGENTCO_TOKEN="+token)
		tools = &connectors.ToolServer{
			Path: s.Executable, Args: toolServerArgs(a),
			Variables: []string{"AGENTCO_URL", "AGENTCO_TOKEN", "AGENTCO_RUN_ID", "AGENTCO_RUN_KIND", "AGENTCO_TASK_ID", "AGENTCO_COMPANY_ID", "AGENTCO_AGENT_ID"},
			// A call may wait for the app as long as the worker does.
			Timeout: settings.OrphanGrace + time.Minute,
		}
	}
	spec := worker.Spec{
		RunID: run.ID, Port: port, Connector: a.Connector.Kind, Secrets: map[string]string{"AGENTCO_TOKEN": token},
		Request: connectors.Request{
			Program: program.With(env...), Dir: run.Folder, Model: run.Model, Effort: run.Effort, Autonomy: cmp.Or(run.Autonomy, a.Agent.Autonomy), Tools: tools,
			Session: connectors.Session{ID: a.Session.CLISessionID, State: []byte(a.Session.CLIState)},
		},
		Limits: worker.Limits{
			Time:  time.Duration(a.Agent.TimeLimitSeconds) * time.Second,
			Idle:  time.Duration(a.Agent.IdleLimitSeconds) * time.Second,
			Lease: time.Duration(run.LeaseTTLMs) * time.Millisecond, Orphan: settings.OrphanGrace, StopGrace: settings.StopGrace,
		},
	}
	if a.Workspace != nil && a.Workspace.LocalPath != run.Folder {
		spec.Request.Origin = a.Workspace.LocalPath
	}
	if run.Deadline != nil {
		// So the worker keeps the deadline also while the app is away.
		spec.Limits.Time = min(spec.Limits.Time, time.Until(run.Deadline.Time()))
	}
	maps.Copy(spec.Secrets, program.Secrets)
	if len(a.Agent.Command) > 0 {
		spec.Request.Args = a.Agent.Command[1:]
	}
	return spec
}

// toolServerArgs start the server of a run's tools, and tell it which the run has no use for.
func toolServerArgs(a model.Assignment) []string {
	args := []string{"mcp"}
	for _, lack := range a.Lacks() {
		args = append(args, "--lacks="+string(lack))
	}
	return args
}
