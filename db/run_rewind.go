package db

import (
	"context"
	"fmt"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var rewinds = NewTable[model.Rewind]("rewinds", "rewind", `
	SELECT r.*, r.undone_at IS NULL AND NOT EXISTS (SELECT 1 FROM runs WHERE task_id = r.task_id AND rewind_id = r.id AND pruned)
		AND NOT EXISTS (SELECT 1 FROM rewinds later JOIN runs first ON first.id = later.run_id WHERE later.task_id = r.task_id AND later.seq > r.seq
			AND later.undone_at IS NULL AND first.seq < (SELECT seq FROM runs WHERE id = r.run_id)) AS undoable
	FROM rewinds r`)

// Rewinds lists a task's rewinds, newest first.
func (s *Store) Rewinds(ctx context.Context, taskID string, page model.Page) (model.List[model.Rewind], error) {
	return rewinds.Page(ctx, s, sqlite.Filter{NewestFirst: true}.And("r.task_id = ?", taskID), page)
}

// WorkRuns returns the work runs of a task that began and were not rewound, oldest first.
func (s *Store) WorkRuns(ctx context.Context, taskID string) ([]model.Run, error) {
	return Reading(ctx, s, func(t *Tx) ([]model.Run, error) {
		return Runs.Where(t, "r.task_id = ? AND "+standingWork+" ORDER BY r.seq", taskID)
	})
}

const standingWork = "r.kind = 'work' AND r.started_at IS NOT NULL AND r.rewind_id IS NULL"

// WorkFrom returns what rewinding to before a run takes back, or why that cannot be done.
func (s *Store) WorkFrom(ctx context.Context, runID string) (model.RewoundWork, error) {
	return Reading(ctx, s, func(t *Tx) (rewound model.RewoundWork, err error) {
		rewound.From, err = Runs.Get(t, runID)
		if err != nil {
			return rewound, err
		}
		if rewound.From.RewindID != nil {
			return rewound, model.Errorf(model.Conflict, "That run of %s has been rewound already.", rewound.From.TaskKey)
		}
		if rewound.From.Step != model.StepWork {
			return rewound, model.Errorf(model.Invalid, "That is a %s run of %s. Choose one of its work runs.", rewound.From.Step, rewound.From.TaskKey)
		}
		rewound, err = t.rewound(rewound.From, "r.task_id = ? AND r.seq >= ? AND "+standingWork, rewound.From.TaskID, rewound.From.Seq)
		if err != nil {
			return rewound, err
		}
		pr, err := t.pullRequestOf(rewound.From.TaskID)
		if err != nil {
			return rewound, err
		}
		switch w := model.OrZero(rewound.Worktree); {
		case pr.Pushed != "" && rewound.From.Seq <= pr.PushedRun:
			return rewound, model.Errorf(model.Conflict, "That run's work on %s has been pushed, and others may have built on it. Send the task back with what to take out, or choose a later run.", rewound.From.TaskKey)
		case rewound.Merged() && pr.State == model.PullRequestMerged:
			return rewound, model.Errorf(model.Conflict, "That work on %s has been merged. Revert its pull request on GitHub.", rewound.From.TaskKey)
		case rewound.Merged():
			return rewound, model.Errorf(model.Conflict, `That work on %s has been merged. Take it back with Revert on its page, or with "agentco task revert %[1]s".`, rewound.From.TaskKey)
		case w.Removed:
			return rewound, model.Errorf(model.Conflict, "The working copy of %s has been removed, since it held nothing to merge.", rewound.From.TaskKey)
		}
		return rewound, nil
	})
}

// WorkOfRewind returns what undoing a rewind brings back, or why that cannot be done.
func (s *Store) WorkOfRewind(ctx context.Context, rewindID string) (model.RewoundWork, error) {
	return Reading(ctx, s, func(t *Tx) (rewound model.RewoundWork, err error) {
		rewind, err := rewinds.Get(t, rewindID)
		if err != nil {
			return rewound, err
		}
		rewound.From, err = Runs.Get(t, rewind.RunID)
		if err != nil {
			return rewound, err
		}
		if !rewind.Undoable {
			return rewound, model.Errorf(model.Conflict, "That rewind of %s was undone already, its snapshots have been removed, or a later one that went further back must be undone first.", rewound.From.TaskKey)
		}
		rewound, err = t.rewound(rewound.From, "r.task_id = ? AND r.rewind_id = ? AND r.kind = 'work' AND r.started_at IS NOT NULL", rewind.TaskID, rewindID)
		if err != nil {
			return rewound, err
		}
		rewound.Instead, err = t.workSince(rewind, model.OrZero(rewound.Worktree).MergedRun)
		return rewound, err
	})
}

// workSince returns the first work run past a seq that stands, and did not when a rewind was made: a later one, or one that an undo has brought back.
func (t *Tx) workSince(rewind model.Rewind, after int64) (*model.Run, error) {
	return Runs.Find(t, "r.task_id = ?1 AND "+standingWork+` AND r.seq > ?2 AND (r.seq > ?3 OR EXISTS (
		SELECT 1 FROM rewinds earlier WHERE task_id = ?1 AND earlier.seq < ?4 AND undone_at >= ?5 AND r.seq BETWEEN (SELECT seq FROM runs WHERE id = earlier.run_id) AND last_run))
		ORDER BY r.seq`, rewind.TaskID, after, rewind.LastRun, rewind.Seq, rewind.CreatedAt)
}

// ReopenWorktree gives a task its worktree again, for work that an undo brings back.
func (s *Store) ReopenWorktree(ctx context.Context, w model.Worktree) (*model.Worktree, error) {
	return Writing(ctx, s, func(t *Tx) (*model.Worktree, error) {
		task, err := Tasks.Get(t, w.ID)
		if err != nil {
			return nil, err
		}
		workspace, err := Workspaces.Get(t, w.WorkspaceID)
		if err != nil {
			return nil, err
		}
		workspace.Isolation = model.IsolationWorktree
		return t.worktreeFor(task, workspace)
	})
}

func (t *Tx) rewound(from model.Run, clause string, args ...any) (rewound model.RewoundWork, err error) {
	rewound.From = from
	rewound.Runs, err = Runs.Where(t, clause+" ORDER BY r.seq", args...)
	if err != nil {
		return rewound, err
	}
	worktree, err := worktrees.Optional(t, &from.TaskID)
	if err != nil {
		return rewound, err
	}
	switch w := model.OrZero(worktree); {
	case from.Origin == "":
		return rewound, model.Errorf(model.Conflict, "%s did not work in a git repository, so there is no snapshot to go back to.", from.TaskKey)
	case w.Folder == from.CurrentFolder:
		rewound.Worktree = worktree
	}
	for _, run := range rewound.Runs {
		switch {
		case run.Live():
			return rewound, model.Errorf(model.Busy, "%s is being worked on. Stop it first.", from.TaskKey)
		case run.CurrentFolder != from.CurrentFolder:
			return rewound, model.Errorf(model.Conflict, "%s moved to another folder after that run. Choose a later one.", from.TaskKey)
		case run.BaseCommit == "" || run.EndCommit == "":
			return rewound, model.Errorf(model.Conflict, "The run of %s on %s that began at %s has no snapshots. Choose a later one.", run.AgentName, run.TaskKey, *run.StartedAt)
		}
	}
	return rewound, nil
}

// RecordRewind hides the runs whose files have been taken back, and rotates the
// session. The task is blocked, so that nothing starts before its owner says so.
func (s *Store) RecordRewind(ctx context.Context, from model.Run, fileCount int) (model.Rewind, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Rewind, error) {
		task, err := Tasks.Get(t, from.TaskID)
		if err != nil {
			return model.Rewind{}, err
		}
		rewind, err := t.rewind(task, from, fileCount)
		if err != nil || task.OperationID != nil {
			return rewind, err
		}
		return rewind, t.MoveTask(task, model.TaskBlocked, fmt.Sprintf("It was rewound. Resume %s to go on in a new conversation, or undo the rewind.", task.Key), nil, sqlite.Columns{})
	})
}

// RolledBack ends StageRollback, whose files have been taken back.
func (s *Store) RolledBack(ctx context.Context, operationID string, from model.Run, fileCount int) error {
	if err := s.Write(ctx, func(t *Tx) error {
		op, task, err := t.operationAndTask(operationID)
		if err != nil || op.RollbackRunID == nil {
			return err
		}
		if _, err := t.rewind(task, from, fileCount); err != nil {
			return err
		}
		return Operations.Update(t, op.ID, sqlite.Columns{"rollback_run_id": nil})
	}); err != nil {
		return err
	}
	return s.FinishJob(ctx, operationID, "")
}

func (t *Tx) rewind(task model.Task, from model.Run, fileCount int) (model.Rewind, error) {
	t.hidEvents = true
	last, err := sqlite.Scalar[int64](t, "SELECT max(seq) FROM runs WHERE task_id = ?", task.ID)
	if err != nil {
		return model.Rewind{}, err
	}
	rewind, err := rewinds.SaveSaying(t, "", sqlite.Columns{
		"company_id": task.CompanyID, "task_id": task.ID, "run_id": from.ID, "last_run": last, "file_count": fileCount,
		"prior_status": task.Status, "prior_reason": task.BlockedReason,
	}, task.Key+" was rewound", task.About())
	if err != nil {
		return rewind, err
	}
	if err := t.Exec("UPDATE runs SET rewind_id = ? WHERE task_id = ? AND seq >= ? AND rewind_id IS NULL AND kind <> 'reply'", rewind.ID, task.ID, from.Seq); err != nil {
		return rewind, err
	}
	session, err := sessions.Find(t, "r.task_id = ? AND r.status = 'active'", task.ID)
	if err != nil || session == nil {
		return rewind, err
	}
	return rewind, t.rotateSession(session.ID, "rewound", task)
}

// RecordUndo shows the runs of a rewind again, whose files have been brought back.
func (s *Store) RecordUndo(ctx context.Context, rewindID string) (model.Rewind, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Rewind, error) {
		rewind, err := rewinds.Get(t, rewindID)
		if err != nil {
			return rewind, err
		}
		task, err := Tasks.Get(t, rewind.TaskID)
		if err != nil {
			return rewind, err
		}
		later, err := t.workSince(rewind, 0)
		if err != nil {
			return rewind, err
		}
		if err := t.Exec("UPDATE runs SET rewind_id = NULL WHERE task_id = ? AND rewind_id = ?", task.ID, rewindID); err != nil {
			return rewind, err
		}
		status, reason := rewind.PriorStatus, model.OrZero(rewind.PriorReason)
		if status == model.TaskTodo || status == model.TaskInProgress || later != nil {
			status, reason = model.TaskBlocked, "Its rewind was undone. Resume "+task.Key+" to start it."
		}
		// What comes back into a worktree has not been merged.
		if later == nil && task.Status == model.TaskBlocked || later != nil && task.Branch != nil {
			if err := t.MoveTask(task, status, reason, nil, sqlite.Columns{}); err != nil {
				return rewind, err
			}
		}
		return rewinds.SaveSaying(t, rewindID, sqlite.Columns{"undone_at": t.Now}, "The rewind of "+task.Key+" was undone", task.About())
	})
}
