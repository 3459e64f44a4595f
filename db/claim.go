package db

import (
	"cmp"
	"context"
	"path/filepath"
	"time"
)

// NextReady returns the id of the task that should start next, or "". It
// leaves out the tasks in skip.
func (s *Store) NextReady(ctx context.Context, skip []string) (string, error) {
	// Each free agent offers the head of its own queue, so the cost follows the
	// number of agents and not that of waiting tasks.
	return reading(ctx, s, func(t *tx) (string, error) {
		return scalar[string](t, `
			SELECT head.id FROM agents free CROSS JOIN tasks head ON head.seq = (
				SELECT r.seq FROM tasks r INDEXED BY tasks_queue JOIN agents a ON a.id = free.id `+joinWorkspace+`
				WHERE r.assignee_agent_id = free.id AND r.status = 'todo' AND CASE `+taskWaits+` END IS NULL
					AND r.id NOT IN (SELECT value FROM json_each(?))
				ORDER BY r.urgency, r.seq LIMIT 1)
			WHERE free.id IN (SELECT a.id FROM agents a WHERE CASE `+agentWaits+` END IS NULL)
			ORDER BY head.urgency, head.seq LIMIT 1`, Strings(skip))
	})
}

// Rotation returns why a session must give way to a fresh one, or "".
type Rotation func(Session, Agent, Connector) string

// Claim is a request to start a task.
type Claim struct {
	TaskID string
	// Token is the run's bearer token. Only its hash is stored.
	Token    string
	LeaseTTL time.Duration
	Rotation Rotation
}

// Claim checks a ready task out: it stores a queued run with its operation and
// session, and grants it the task and the folder. It fails with Busy, and
// changes nothing, if either is taken or the task is no longer ready.
func (s *Store) Claim(ctx context.Context, claim Claim) (Run, error) {
	return writing(ctx, s, func(t *tx) (Run, error) {
		task, err := tasks.get(t, claim.TaskID)
		switch {
		case err != nil:
			return Run{}, err
		case task.Waiting == nil:
			return Run{}, Errorf(Busy, "%s is %s.", task.Key, task.Status)
		case task.WaitsFor != WaitSlot:
			return Run{}, Errorf(Busy, "%s cannot start. %s", task.Key, task.Waiting.Text)
		}
		id, err := t.insertRun(task, claim)
		if err != nil {
			return Run{}, err
		}
		run, err := runs.get(t, id)
		if err != nil {
			return run, err
		}
		return run, steps(
			func() error { return t.moveOperation(run, OperationRunning, columns{}) },
			func() error {
				return t.moveTask(task, TaskInProgress, "", &run.OperationID, columns{"awaits_subtasks": false})
			},
			func() error { return t.announceRun(run, "queued", run.AgentName+" took "+task.Key) },
		)
	})
}

func (t *tx) insertRun(task Task, claim Claim) (string, error) {
	agent, err := agents.get(t, *task.AssigneeAgentID)
	if err != nil {
		return "", err
	}
	connector, err := connectorTable.get(t, agent.ConnectorID)
	if err != nil {
		return "", err
	}
	folder, err := t.folderFor(task, agent)
	if err != nil {
		return "", err
	}
	id := newID()
	values := columns{
		"id": id, "company_id": task.CompanyID, "kind": "work", "task_id": task.ID, "epoch": 1, "status": RunQueued,
		"agent_id": agent.ID, "agent_name": agent.Name, "workspace_id": task.EffectiveWorkspaceID, "folder": folder,
		"connector_id": connector.ID, "model": cmp.Or(agent.Model, connector.Model),
		"token_hash": hashToken(claim.Token), "lease_ttl_ms": claim.LeaseTTL.Milliseconds(),
	}
	if err := steps(
		func() error { return t.grant(taskResource(task.ID), id, task.Key) },
		func() error { return t.grant(folderResource(folder), id, "The folder "+folder) },
		func() (err error) {
			values["session_id"], err = t.sessionFor(task, agent, connector, folder, claim.Rotation)
			return err
		},
		func() (err error) {
			values["operation_id"], err = operations.insert(t, columns{"company_id": task.CompanyID, "task_id": task.ID, "status": OperationRunning})
			return err
		},
		func() (err error) {
			values["last_comment"], err = scalar[int64](t, "SELECT coalesce(max(seq), 0) FROM comments WHERE task_id = ?", task.ID)
			return err
		},
	); err != nil {
		return "", err
	}
	return runs.insert(t, values)
}

// folderFor returns the real path in which agent works on task. A workspace's
// links are followed anew, since they may have changed. If that fails, the
// last known path is locked, and the run fails with the cause when it starts.
func (t *tx) folderFor(task Task, agent Agent) (string, error) {
	w, err := workspaces.optional(t, task.EffectiveWorkspaceID)
	if w == nil {
		return filepath.Join(t.store.dir, "agents", agent.ID), err
	}
	if resolved, err := t.store.ResolveFolder(w.LocalPath); err == nil && resolved != w.RealPath {
		return resolved, workspaces.update(t, w.ID, columns{"real_path": resolved, "resource": folderResource(resolved)})
	}
	return w.RealPath, nil
}

// Requeue gives a run whose worker never started its agent a further attempt,
// with a new token. The run keeps its leases.
func (s *Store) Requeue(ctx context.Context, run Run, token string) (Run, error) {
	return writing(ctx, s, func(t *tx) (Run, error) {
		current, err := runs.get(t, run.ID)
		if err != nil {
			return run, err
		}
		if current.Status != RunQueued || current.Attempt != run.Attempt {
			return run, Errorf(Stale, "Run %s is no longer at attempt %d.", run.ID, run.Attempt)
		}
		current.Attempt++
		return current, steps(
			func() error {
				return runs.update(t, run.ID, columns{"attempt": current.Attempt, "token_hash": hashToken(token)})
			},
			func() error {
				return t.announceRun(current, "queued", "The run on "+run.TaskKey+" had not started, and was queued again")
			},
		)
	})
}
