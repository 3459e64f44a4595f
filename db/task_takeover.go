package db

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// While the person has taken a task over it is blocked, and a run of theirs holds it and its folder.
// That run is stored as ended, since no worker is behind it. It has checkpoints like any work run,
// so diffs, rewinds, reviews and merges need to know nothing of takeovers.

// notTakenOver keeps task r from being cancelled along with another while the person is at work on it.
const notTakenOver = "r.takeover_run_id IS NULL"

// TakeOver stops what is under way on a task, and holds it for the person. Taking it over again changes nothing.
func (s *Store) TakeOver(ctx context.Context, taskID string) error {
	return s.Write(ctx, func(t *Tx) error {
		task, err := Tasks.Get(t, taskID)
		if err != nil || task.TakenOver {
			return err
		}
		if err := t.checkCanTakeOver(task); err != nil {
			return err
		}
		if err := t.stopOperations(task.ID, "It was stopped because you took "+task.Key+" over."); err != nil {
			return err
		}
		if err := t.StopReplies(task.ID); err != nil {
			return err
		}
		if err := t.withdrawApprovals("r.task_id = ? AND r.kind = 'resume'", task.ID); err != nil {
			return err
		}
		run, err := t.insertPersonsRun(task)
		if err != nil {
			return err
		}
		if err := t.holdForPerson(task, run); err != nil {
			return err
		}
		return t.MoveTask(task, model.TaskBlocked, model.HeldInWords(task.Key), nil, sqlite.Columns{"takeover_run_id": run.ID, "stopped": ""})
	})
}

func (t *Tx) checkCanTakeOver(task model.Task) error {
	if !task.Status.IsOpen() {
		return model.Errorf(model.Conflict, "%s is %s. To take it over, move it to the backlog first.", task.Key, task.Status)
	}
	if task.EffectiveWorkspaceID == nil && task.AssigneeAgentID == nil {
		return model.Errorf(model.Conflict, "%s has no folder to work in. Give it a workspace or an assignee first.", task.Key)
	}
	active, err := t.activeOperation(task.ID)
	if err != nil {
		return err
	}
	// These may go on to their end although they are stopped.
	if active != nil && (active.Kind.MovesTarget() || active.InJob) {
		return busyWith(*active)
	}
	return t.refuseIfReserved(task)
}

// insertPersonsRun stores the run of a takeover, with an operation of its own, so that no earlier one can be resumed over it.
func (t *Tx) insertPersonsRun(task model.Task) (model.Run, error) {
	// It is queued, since the operation that is being stopped is still the task's active one.
	op, err := t.insertOperation(task, model.KindWork, model.StageQueued, sqlite.Columns{})
	if err != nil {
		return model.Run{}, err
	}
	if err := t.moveOperation(&op, sqlite.Columns{"stage": model.StageWork, "status": model.OperationCompleted}); err != nil {
		return model.Run{}, err
	}
	found, err := Runs.Find(t, "r.task_id = ? AND r.kind = 'work' AND r.rewind_id IS NULL ORDER BY r.seq DESC", task.ID)
	if err != nil {
		return model.Run{}, err
	}
	// The files are still mostly the last agent's, so the commands that run them must stay as confined as they were.
	last := model.OrZero(found)
	values := sqlite.Columns{
		"connector_id": cmp.Or(last.ConnectorID, process.Kind), "autonomy": last.Autonomy, "session_id": last.SessionID,
		"sandboxed":  last.Sandboxed || last.Autonomy == connectors.Sandboxed,
		"company_id": task.CompanyID, "task_id": task.ID, "operation_id": op.ID, "epoch": op.Epoch, "workspace_id": task.EffectiveWorkspaceID,
		"kind": model.RunOfWork, "step": model.StepWork, "by_person": true, "agent_name": model.PersonName, "model": "",
		"status": model.RunSucceeded, "ended_at": t.Now, "lease_ttl_ms": 0, "last_comment": last.LastComment,
	}
	if err := t.placePersonsRun(task, values); err != nil {
		return model.Run{}, err
	}
	id, err := Runs.Insert(t, values)
	if err != nil {
		return model.Run{}, err
	}
	return Runs.Get(t, id)
}

// placePersonsRun adds to values the folder in which the task's next run would work.
func (t *Tx) placePersonsRun(task model.Task, values sqlite.Columns) error {
	w, err := Workspaces.Optional(t, task.EffectiveWorkspaceID)
	if err != nil {
		return err
	}
	if w == nil {
		values["folder"] = filepath.Join(t.Store.Dir(), "agents", *task.AssigneeAgentID)
		return nil
	}
	if _, err := t.Store.ResolveFolder(w.LocalPath); err != nil {
		return err
	}
	if err := t.refreshWorkspace(w); err != nil {
		return err
	}
	if w.Repository != "" {
		values["origin"], values["store"] = w.RealPath, w.ID
	}
	worktree, err := t.worktreeFor(task, *w)
	if err != nil {
		return err
	}
	values["folder"] = cmp.Or(model.OrZero(worktree).Folder, w.RealPath)
	return nil
}

// holdForPerson takes the task and its folder straight from what is being stopped, so that no other task gets in between.
func (t *Tx) holdForPerson(task model.Task, run model.Run) error {
	if err := t.Exec(`DELETE FROM leases WHERE resource IN (?2, ?3)
		AND holder IN (SELECT id FROM runs WHERE task_id = ?1 AND ended_at IS NULL UNION ALL SELECT id FROM operations WHERE task_id = ?1)`,
		task.ID, taskResource(task.ID), folderResource(run.Folder)); err != nil {
		return err
	}
	return t.grantWork(run.ID, task, run.Folder, "your takeover of "+task.Key)
}

// TakenOver returns the ids of the tasks that the person holds.
func (s *Store) TakenOver(ctx context.Context) ([]string, error) {
	return Reading(ctx, s, func(t *Tx) ([]string, error) {
		return sqlite.All[string](t, "SELECT id FROM tasks WHERE takeover_run_id IS NOT NULL")
	})
}

// PersonsRun returns the run of a task's takeover. Its Folder is where that is now.
func (s *Store) PersonsRun(ctx context.Context, taskID string) (model.Run, error) {
	return Reading(ctx, s, func(t *Tx) (model.Run, error) {
		_, run, err := t.takeoverOf(taskID)
		return run, err
	})
}

func (t *Tx) takeoverOf(taskID string) (model.Task, model.Run, error) {
	task, err := Tasks.Get(t, taskID)
	if err != nil {
		return task, model.Run{}, err
	}
	if !task.TakenOver {
		return task, model.Run{}, model.Errorf(model.Conflict, "%s is not taken over.", task.Key)
	}
	run, err := Runs.Get(t, *task.TakeoverRunID)
	run.Folder = run.CurrentFolder
	return task, run, err
}

// StartPersonsRun notes that the folder of a takeover is ready, with the checkpoint that it begins from.
func (s *Store) StartPersonsRun(ctx context.Context, run model.Run, checkpoint string) error {
	return s.Write(ctx, func(t *Tx) error {
		if err := Runs.Update(t, run.ID, sqlite.Columns{"started_at": t.Now, "ended_at": t.Now, "base_commit": checkpoint, "end_commit": checkpoint}); err != nil {
			return err
		}
		return t.announceRun(run, "started", "You took "+run.TaskKey+" over")
	})
}

// SavePersonsRun stores what the folder of a takeover has now. It can be repeated.
func (s *Store) SavePersonsRun(ctx context.Context, run model.Run, ending model.Ending) error {
	return s.Write(ctx, func(t *Tx) error {
		for _, note := range ending.SandboxNotes {
			if err := t.transcribe(run, model.System, model.Event{Type: string(connectors.EventNotice), Text: note}); err != nil {
				return err
			}
		}
		checkpoint, detail := cmp.Or(ending.Checkpoint, run.EndCommit), cmp.Or(ending.Uncommitted, ending.Unfinished)
		if err := Runs.Update(t, run.ID, sqlite.Columns{"ended_at": t.Now, "end_commit": checkpoint, "uncommitted": !ending.HasResult(), "detail": detail}); err != nil {
			return err
		}
		if err := t.recordChange(run, ending); err != nil {
			return err
		}
		if checkpoint == run.EndCommit && detail == run.Detail {
			return nil
		}
		return t.announceRun(run, "updated", "Your work on "+run.TaskKey+" was saved")
	})
}

// HandBack ends a takeover whose work has been saved with ending. account becomes a comment.
func (s *Store) HandBack(ctx context.Context, taskID string, to model.HandBackTo, ending model.Ending, account string) (model.Task, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Task, error) {
		task, run, err := t.takeoverOf(taskID)
		if err != nil {
			return task, err
		}
		if err := t.release(run.ID); err != nil {
			return task, err
		}
		if err := Tasks.Update(t, task.ID, sqlite.Columns{"takeover_run_id": nil}); err != nil {
			return task, err
		}
		if err := t.announceRun(run, "ended", "You handed "+task.Key+" back"); err != nil {
			return task, err
		}
		if err := t.addComment(task, model.System, account); err != nil {
			return task, err
		}
		switch {
		case to == model.HandBackToReview:
			err = t.submitPersonsWork(task, run, ending)
		case task.AssigneeAgentID == nil:
			err = model.Errorf(model.Conflict, "%s has no assignee to go back to. Assign it first, or hand it to review.", task.Key)
		default:
			err = t.requeueTask(task, *task.AssigneeAgentID)
		}
		if err != nil {
			return task, err
		}
		return Tasks.Get(t, task.ID)
	})
}

// submitPersonsWork begins the review. What the agent last submitted still describes most of the work, so it is kept.
func (t *Tx) submitPersonsWork(task model.Task, run model.Run, ending model.Ending) error {
	if !ending.HasResult() {
		return model.Errorf(model.Conflict, "%s cannot go to review. %s Or hand it back to its agent.", task.Key, cmp.Or(ending.Uncommitted, ending.Unfinished))
	}
	// No run goes to review with open subtasks either. An accept would leave their work behind.
	if err := t.RefuseIfAny(model.Conflict, "SELECT o.key FROM "+openSubtasks+"?", task.ID,
		"%s cannot go to review while its subtask %s is open. Wait for that, cancel it, or hand %[1]s back to its agent.", task.Key); err != nil {
		return err
	}
	earlier, err := Submissions.Find(t, "r.task_id = ? AND NOT run.by_person ORDER BY r.seq DESC", task.ID)
	if err != nil {
		return err
	}
	fields := model.SubmissionFields{Summary: "The person took this task over, and finished it."}
	if earlier != nil {
		fields = earlier.SubmissionFields
		fields.Summary += "\n\nAfter that, the person took this task over and worked on it."
	}
	if _, err := t.saveSubmission(run, sqlite.ColumnsOf(fields).With("notes", ending.Notes), "You submitted "+task.Key); err != nil {
		return err
	}
	if err := Tasks.Update(t, task.ID, sqlite.Columns{"rounds": 0, "auto_resumes": 0}); err != nil {
		return err
	}
	if _, err := t.insertOperation(task, model.KindReview, model.StageQueued, sqlite.Columns{}); err != nil {
		return err
	}
	return t.AdvanceQueue(task.ID)
}

// TerminalRun returns a takeover's run as its agent would have it now: with that agent's
// connector, model and autonomy, and its session if that can be resumed. The result is not stored.
func (s *Store) TerminalRun(ctx context.Context, taskID string) (model.Run, error) {
	return Reading(ctx, s, func(t *Tx) (model.Run, error) {
		task, run, err := t.takeoverOf(taskID)
		if err != nil {
			return run, err
		}
		run.ConnectorID, run.SessionID = process.Kind, nil
		agent, err := Agents.Optional(t, task.AssigneeAgentID)
		if err != nil || agent == nil {
			return run, err
		}
		run.AgentID, run.AgentName, run.Autonomy, run.ConnectorID = &agent.ID, agent.Name, agent.Autonomy, agent.ConnectorID
		session, err := sessions.Find(t, "r.task_id = ? AND r.status = 'active' AND r.agent_id = ? AND r.folder = ?", task.ID, agent.ID, run.Folder)
		if err != nil || session == nil {
			return run, err
		}
		connector, err := Connectors.Get(t, session.ConnectorID)
		if err != nil {
			return run, err
		}
		run.SessionID, run.ConnectorID, run.Model = &session.ID, connector.ID, cmp.Or(agent.FallbackModel, connector.Model)
		if connector.ID == agent.ConnectorID {
			run.Model = cmp.Or(task.Model, agent.Model, connector.Model)
		}
		return run, nil
	})
}
