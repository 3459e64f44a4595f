package engine

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/app/engine/takeover"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/catalog"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
	"github.com/agentco/agentco/worker/proctree"
	"github.com/agentco/agentco/worker/sandbox"
)

// TerminalRequest comes from the command that has opened a takeover's terminal.
type TerminalRequest struct {
	Ticket string `json:"ticket" doc:"What the command has written to the data folder."`
	Shell  string `json:"shell" text:"line" doc:"The program to run if there is no conversation to reopen."`
	// OnlyShell is the way in when the CLI cannot start.
	OnlyShell bool `json:"onlyShell,omitempty" doc:"Run the shell also if there is one."`
}

// TerminalJob returns what the terminal of a takeover is to run, and guards its folder for that.
func (e *Engine) TerminalJob(ctx context.Context, taskID string, req TerminalRequest) (takeover.Job, error) {
	ctx = context.WithoutCancel(ctx)
	defer e.lockTakeover(taskID)()
	held, err := e.Store.PersonsRun(ctx, taskID)
	if err != nil {
		return takeover.Job{}, err
	}
	terminal := takeover.TerminalOf(e.Home, taskID)
	if held.StartedAt == nil || !terminal.Admits(req.Ticket) {
		return takeover.Job{}, model.Errorf(model.Conflict, `That is not the ticket of an open terminal. Use "agentco task takeover %s".`, held.TaskKey)
	}
	if _, err := os.Stat(held.Folder); errors.Is(err, fs.ErrNotExist) {
		return takeover.Job{}, model.Errorf(model.Conflict, "The folder of %s is gone: %s. Put it back, or hand the task back to its agent.", held.TaskKey, held.Folder)
	}
	// An earlier terminal may have been killed a moment ago, and its guard has to end before the next begins.
	if _, err := e.savePersonsRun(ctx, held); err != nil {
		return takeover.Job{}, err
	}
	e.running.Go(func() { e.saveAfterTerminal(e.life, taskID) })
	run, err := e.Store.TerminalRun(ctx, taskID)
	if err != nil {
		return takeover.Job{}, err
	}
	// The terminal gets what a run would, from the same code.
	job, err := (&supervisor{Engine: e, run: run}).terminalJob(ctx, terminal, req)
	if refusal, ok := errors.AsType[*refusalError](err); ok {
		return job, model.Errorf(model.Conflict, "%s %s, then take %s over again.", refusal.cause, refusal.fix, run.TaskKey)
	}
	if model.CodeOf(err) == model.Internal {
		return job, model.Errorf(model.Conflict, "%s With --shell you get a shell in its folder instead.", folders.Sentence(run.TaskKey+" cannot be opened in a terminal", err))
	}
	return job, err
}

func (s *supervisor) terminalJob(ctx context.Context, terminal takeover.Terminal, req TerminalRequest) (job takeover.Job, err error) {
	a, err := s.Store.Assignment(ctx, s.run)
	if err != nil {
		return job, err
	}
	tool, err := s.sandboxOfTerminal(ctx, a)
	if err != nil {
		return job, err
	}
	connector, _ := catalog.Find(a.Connector.Kind)
	reopener, hasInterface := connector.(connectors.Reopener)
	reopens := hasInterface && a.Session.CLISessionID != "" && !req.OnlyShell
	var command []string
	if !reopens {
		command = []string{req.Shell}
	}
	program, err := s.CLIs.Launch(a.Connector, command, string(s.Home))
	if missing, ok := errors.AsType[*clis.MissingError](err); ok && reopens {
		return job, &refusalError{model.ReasonNotInstalled, missing.Cause, missing.Fix}
	} else if ok {
		return job, model.Errorf(model.Invalid, "%s Set SHELL to your shell.", missing.Cause)
	}
	if err != nil {
		return job, err
	}
	// It gets no token, and so no tools of Agentco's: the person decides what becomes of the task.
	spec := worker.Spec{Secrets: map[string]string{}, Request: connectors.Request{
		Program: program.With(proctree.MarkerVariable+"="+terminal.Marker(), "AGENTCO_TASK_ID="+s.run.TaskID), InTerminal: true,
		Dir: s.run.Folder, ScratchDir: terminal.ScratchDir(), Model: s.run.Model, Autonomy: s.run.Autonomy, Session: connectors.Session{ID: a.Session.CLISessionID},
	}}
	if a.Worktree != nil {
		spec.Request.Origin = a.Worktree.Origin
	}
	if err := s.equipTerminal(ctx, a, tool, terminal, &spec); err != nil {
		return job, err
	}
	job = takeover.Job{Dir: s.run.Folder, Sandbox: spec.Sandbox, Hosts: spec.Permits.Hosts, Executable: s.Executable}
	if !reopens {
		job.Command = connectors.Command{Path: spec.Request.Program.Path, Env: spec.Request.Program.Env}
		return job, nil
	}
	reopened, err := reopener.Reopen(spec.Request)
	job.CLI, job.Command, job.Note = connector.Describe().Name, reopened.Command, reopened.Note
	return job, err
}

// sandboxOfTerminal returns the Tool of a terminal's sandbox, or "", and gives its run the autonomy that goes with that.
// It has a sandbox if the agent has or had one: the folder may hold settings that the agent wrote, and its session is in there.
func (s *supervisor) sandboxOfTerminal(ctx context.Context, a model.Assignment) (tool string, err error) {
	if !s.run.Sandboxed && s.run.Autonomy != connectors.Sandboxed {
		if s.run.Autonomy != connectors.Auto {
			s.run.Autonomy = connectors.Ask
		}
		return "", nil
	}
	a.Confinement, s.run.Autonomy = model.Confined, connectors.Sandboxed
	return s.sandboxFor(ctx, a)
}

// equipTerminal gives a terminal its folders, its agent's secrets and, with a tool, its sandbox.
func (s *supervisor) equipTerminal(ctx context.Context, a model.Assignment, tool string, terminal takeover.Terminal, spec *worker.Spec) error {
	if err := errors.Join(os.MkdirAll(terminal.ScratchDir(), 0o700), os.MkdirAll(terminal.SandboxDir(), 0o700)); err != nil {
		return err
	}
	if s.run.AgentID != nil {
		if err := s.bindSecrets(ctx, a, spec); err != nil {
			return err
		}
	}
	if tool == "" {
		return nil
	}
	if err := s.confine(ctx, a, tool, spec); err != nil {
		return err
	}
	spec.Sandbox.Mounts = append(spec.Sandbox.Mounts, sandbox.Mount{Path: terminal.ScratchDir(), Access: sandbox.Read})
	return nil
}
