package db

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Rotation returns why a session must give way to a fresh one, or "".
type Rotation func(model.Session, model.Agent, model.Connector) string

// Claim is what a new run is given.
type Claim struct {
	// Token is the run's bearer token. Only its hash is stored.
	Token    string
	LeaseTTL time.Duration
	Rotation Rotation
}

// Claim checks a ready task out: it stores a queued run, and grants it the task
// and the folder. That is the work run, unless a new worktree must be set up
// first. It fails with Busy, and changes nothing, if the task is no longer ready.
func (s *Store) Claim(ctx context.Context, taskID string, claim Claim) (model.Run, error) {
	return Writing(ctx, s, func(t *Tx) (run model.Run, err error) {
		task, err := Tasks.Get(t, taskID)
		switch {
		case err != nil:
			return run, err
		case task.Status != model.TaskTodo:
			return run, model.Errorf(model.Busy, "%s is %s.", task.Key, task.Status)
		case task.WaitsFor != model.WaitSlot:
			return run, model.Errorf(model.Busy, "%s cannot start. %s", task.Key, task.Waiting.Text)
		}
		op, err := t.workOperation(task)
		if err != nil {
			return run, err
		}
		id, values := sqlite.NewID(), sqlite.Columns{"workspace_id": task.EffectiveWorkspaceID}
		if err := t.planWork(id, task, claim.Rotation, values); err != nil {
			return run, err
		}
		if err := t.MoveTask(task, model.TaskInProgress, "", &op.ID, sqlite.Columns{"awaits_subtasks": false, "held_by": nil}); err != nil {
			return run, err
		}
		return t.insertRun(id, op, claim, values)
	})
}

// workOperation returns the operation that asked for a task's work, or else a new one.
func (t *Tx) workOperation(task model.Task) (model.Operation, error) {
	op, err := Operations.Optional(t, task.OperationID)
	switch {
	case err != nil:
		return model.Operation{}, err
	case op == nil:
		return t.insertOperation(task, model.KindWork, model.StageWork, sqlite.Columns{})
	case op.IsOverdue(t.Now):
		return *op, model.Errorf(model.Busy, "%s", op.Overdue())
	default:
		return *op, nil
	}
}

// planWork grants a run its leases, and adds to values where and what it is.
func (t *Tx) planWork(runID string, task model.Task, rotation Rotation, values sqlite.Columns) error {
	folder := filepath.Join(t.Store.Dir(), "agents", *task.AssigneeAgentID)
	w, err := Workspaces.Optional(t, task.EffectiveWorkspaceID)
	if err != nil {
		return err
	}
	var worktree *model.Worktree
	if w != nil {
		if err := t.refreshWorkspace(w); err != nil {
			return err
		}
		folder = w.RealPath
		if w.Repository != "" {
			values["origin"], values["store"] = w.RealPath, w.ID
		}
		worktree, err = t.worktreeFor(task, *w)
		if err != nil {
			return err
		}
		if worktree != nil {
			folder = worktree.Folder
		}
	}
	values["folder"] = folder
	if w != nil && w.NeedsSetUp(worktree) {
		commandRun(values, model.StepSetup, model.StepSetup.RunName(), w.SetupCommand)
		return t.grantWork(runID, task, folder, "the set-up of "+task.Key)
	}
	agent, connector, err := t.agentRun(values, model.StepWork, *task.AssigneeAgentID)
	if err != nil {
		return err
	}
	if connector.ID == agent.ConnectorID {
		values.With("model", cmp.Or(task.Model, agent.Model, connector.Model)).With("effort", cmp.Or(task.Effort, agent.Effort))
	}
	if err := t.grantWork(runID, task, folder, agent.Name+" for "+task.Key); err != nil {
		return err
	}
	values["session_id"], err = t.sessionFor(task, agent, connector, folder, func(session model.Session) (string, error) {
		return t.whyRotate(session, task, values, rotation(session, agent, connector))
	})
	return err
}

func (t *Tx) grantWork(runID string, task model.Task, folder, label string) error {
	if err := t.grant(taskResource(task.ID), runID, label, task.Key); err != nil {
		return err
	}
	return t.grant(folderResource(folder), runID, label, "The folder "+folder)
}

// agentRun adds to values what makes a run an agent's. While its connector can take none, its fallback takes the run.
func (t *Tx) agentRun(values sqlite.Columns, step model.Step, agentID string) (agent model.Agent, connector model.Connector, err error) {
	agent, err = Agents.Get(t, agentID)
	if err != nil {
		return agent, connector, err
	}
	connector, err = Connectors.Get(t, agent.ConnectorID)
	if err != nil {
		return agent, connector, err
	}
	modelName, effort, autonomy := agent.Model, agent.Effort, agent.Autonomy
	usable, err := sqlite.Scalar[bool](t, "SELECT "+connectorUsable+" FROM connectors c WHERE id = ?", connector.ID)
	if err != nil {
		return agent, connector, err
	}
	if !usable && agent.FallbackConnectorID != nil {
		modelName, effort = agent.FallbackModel, ""
		connector, err = Connectors.Get(t, *agent.FallbackConnectorID)
		if err != nil {
			return agent, connector, err
		}
	}
	if step != model.StepWork {
		autonomy = connectors.ReadOnly
	}
	values.With("kind", step).With("step", step).With("agent_id", agent.ID).With("agent_name", agent.Name).
		With("connector_id", connector.ID).With("model", cmp.Or(modelName, connector.Model)).With("effort", effort).With("autonomy", autonomy)
	return agent, connector, nil
}

func (t *Tx) insertRun(id string, op model.Operation, claim Claim, values sqlite.Columns) (run model.Run, err error) {
	values.With("id", id).With("company_id", op.CompanyID).With("task_id", model.OrNil(op.TaskID)).With("operation_id", model.OrNil(op.ID)).With("epoch", op.Epoch).
		With("status", model.RunQueued).With("lease_ttl_ms", claim.LeaseTTL.Milliseconds())
	if values["agent_id"] != nil {
		values["token_hash"] = model.HashToken(claim.Token)
	}
	values["last_comment"], err = sqlite.Scalar[int64](t, "SELECT coalesce(max(seq), 0) FROM comments WHERE task_id = ?", op.TaskID)
	if err != nil {
		return run, err
	}
	if _, err := Runs.Insert(t, values); err != nil {
		return run, err
	}
	if err := t.Exec("UPDATE connectors SET probe_run_id = ? WHERE id = ? AND trouble <> ''", id, values["connector_id"]); err != nil {
		return run, err
	}
	run, err = Runs.Get(t, id)
	if err != nil {
		return run, err
	}
	return run, t.announceRun(run, "queued", run.QueuedInWords())
}

// Requeue gives a run whose worker never started its agent a further attempt,
// with a new token. The run keeps its leases.
func (s *Store) Requeue(ctx context.Context, run model.Run, token string) (model.Run, error) {
	return Writing(ctx, s, func(t *Tx) (model.Run, error) {
		current, err := Runs.Get(t, run.ID)
		if err != nil {
			return run, err
		}
		if current.Status != model.RunQueued || current.Attempt != run.Attempt {
			return run, model.Errorf(model.Stale, "Run %s is no longer at attempt %d.", run.ID, run.Attempt)
		}
		current.Attempt++
		if err := t.Exec("UPDATE runs SET attempt = ?, token_hash = iif(token_hash IS NULL, NULL, ?) WHERE id = ?", current.Attempt, model.HashToken(token), run.ID); err != nil {
			return run, err
		}
		return current, t.announceRun(current, "queued", "The run of "+run.AgentName+run.OnTask()+" had not started, and was queued again")
	})
}
