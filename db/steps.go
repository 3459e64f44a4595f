package db

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// site is where a step after the work takes place.
type site struct {
	workspace model.Workspace
	// origin is the workspace's folder, if it is in git.
	origin, folder string
	// store has the checkpoints of origin.
	store string
	// checkout is the commit of the throwaway worktree that folder is in. Without
	// git, and for the check of a shared folder, it is empty, and folder is where the work was done.
	checkout string
}

// ThrowawayDir is the folder of the worktrees in which work is reviewed and checked.
func (s *Store) ThrowawayDir() string { return filepath.Join(s.Dir(), "throwaways") }

// ThrowawayRoot is the throwaway worktree of one epoch of an operation.
func (s *Store) ThrowawayRoot(operationID string, epoch int64) string {
	return filepath.Join(s.ThrowawayDir(), fmt.Sprintf("%s.%d", operationID, epoch))
}

func (t *Tx) siteOf(op model.Operation) (at site, err error) {
	work, err := Runs.Find(t, "r.task_id = ? AND "+standingWork+" ORDER BY r.seq DESC", op.TaskID)
	if err != nil {
		return at, err
	}
	workspaceID := model.OrZero(work).WorkspaceID
	at = site{origin: model.OrZero(work).Origin, store: model.OrZero(work).Store, folder: model.OrZero(work).CurrentFolder, checkout: model.OrZero(work).EndCommit}
	found, err := worktrees.Optional(t, &op.TaskID)
	switch worktree := model.OrZero(found); {
	case err != nil:
		return at, err
	case op.ChecksInPlace():
		at.checkout = ""
	case op.Kind.MovesTarget():
		workspaceID, at.origin, at.store, at.checkout = &worktree.WorkspaceID, worktree.Origin, worktree.WorkspaceID, op.MergeCommit
	case worktree.Folder == at.folder && !worktree.Removed:
		// A checkpoint also has what never lands.
		at.checkout = cmp.Or(worktree.Reviewed, at.checkout)
	}
	workspace, err := Workspaces.Optional(t, workspaceID)
	if at.workspace = model.OrZero(workspace); at.checkout != "" {
		at.folder = filepath.Join(t.Store.ThrowawayRoot(op.ID, op.Epoch), belowRepository(at.origin))
	}
	return at, err
}

// claims returns the resources that the next step of an operation needs.
func claims(op model.Operation, at site) []string {
	task := taskResource(op.TaskID)
	switch op.Stage {
	case model.StageMerge, model.StageCommit:
		return []string{repositoryResource(at.origin), task}
	case model.StageLand:
		// Landing writes the whole work tree, also where the workspace is only a part of it.
		return []string{folderResource(cmp.Or(RepositoryOf(at.origin), at.origin)), task}
	default:
		return []string{folderResource(at.folder), task}
	}
}

// stepWait says what keeps the next step of an operation from starting, or returns nil.
func (t *Tx) stepWait(op model.Operation, task model.Task) (*model.Waiting, error) {
	if op.RunID != nil || op.InJob || op.Stage == model.StageQueued || op.Stage == model.StageWork {
		return nil, nil //nolint:nilnil // It does not wait.
	}
	if status, err := sqlite.Scalar[model.CompanyStatus](t, "SELECT status FROM companies WHERE id = ?", op.CompanyID); err != nil {
		return nil, err
	} else if status != model.CompanyActive && !op.Stage.IsJob() {
		return t.explainWait(model.WaitCompany, task, nil)
	}
	if op.Stage == model.StageReview && task.ReviewerAgentID != nil {
		kind, err := sqlite.Scalar[model.WaitKind](t, "SELECT CASE "+agentWaits+" WHEN "+taskOverBudget+" THEN 'budget' ELSE '' END FROM agents a, tasks r WHERE a.id = ? AND r.id = ?",
			task.ReviewerAgentID, task.ID)
		if err != nil {
			return nil, err
		}
		if kind != "" {
			return t.explainWait(kind, task, task.ReviewerAgentID)
		}
	}
	at, err := t.stepSite(op)
	if err != nil {
		return nil, err
	}
	for _, resource := range claims(op, at) {
		label, held, err := sqlite.First[string](t, "SELECT label FROM leases l WHERE holder <> ?2 AND "+overlaps("?1"), resource, op.ID)
		if held || err != nil {
			return &model.Waiting{For: model.WaitFolder, Text: "It waits for " + label + "."}, err
		}
	}
	return nil, nil //nolint:nilnil // It does not wait.
}

// waitOf is stepWait for a task that has just been read, which mostly has the answer.
func (t *Tx) waitOf(op model.Operation, task model.Task) (*model.Waiting, error) {
	if task.WaitsFor == "" && task.CheckoutRunID == nil && model.OrZero(task.OperationID) == op.ID {
		return task.Waiting, nil
	}
	return t.stepWait(op, task)
}

func (t *Tx) stepSite(op model.Operation) (site, error) {
	if op.Stage != model.StageRollback {
		return t.siteOf(op)
	}
	run, err := Runs.Get(t, *op.RollbackRunID)
	return site{folder: run.CurrentFolder}, err
}

// Steps returns the operations whose next step could start now, oldest first,
// and those whose job has begun.
func (s *Store) Steps(ctx context.Context) ([]model.Operation, error) {
	return Reading(ctx, s, func(t *Tx) (ready []model.Operation, err error) {
		open, err := Operations.Where(t, `r.seq IN (SELECT seq FROM operations INDEXED BY operations_open WHERE `+IsOpenOperation+`
			AND stage IN ('rollback', 'setup', 'criteria', 'review', 'merge', 'hooks', 'check', 'commit', 'land')) AND run_id IS NULL
			AND NOT EXISTS (SELECT 1 FROM tasks k JOIN agents a ON a.id = k.reviewer_agent_id
				WHERE r.stage = 'review' AND k.id = r.task_id AND CASE `+agentWaits+` END IS NOT NULL) ORDER BY r.seq`)
		for _, op := range open {
			task, err := Tasks.Get(t, op.TaskID)
			if err != nil {
				return nil, err
			}
			wait, err := t.waitOf(op, task)
			if err != nil {
				return nil, err
			}
			if wait == nil {
				ready = append(ready, op)
			}
		}
		return ready, err
	})
}

func (t *Tx) operationAndTask(id string) (op model.Operation, task model.Task, err error) {
	if op, err = Operations.Get(t, id); err == nil {
		task, err = Tasks.Get(t, op.TaskID)
	}
	return op, task, err
}

// takeStep checks that the next step of an operation can start, and gives holder what it needs.
func (t *Tx) takeStep(operationID, holder string, job bool) (op model.Operation, task model.Task, at site, err error) {
	if op, task, err = t.operationAndTask(operationID); err != nil {
		return op, task, at, err
	}
	if op.Status != model.OperationRunning || op.IsOverdue(t.Now) {
		return op, task, at, model.Errorf(model.Stale, "The operation on %s has ended, or its deadline has passed.", task.Key)
	}
	switch wait, err := t.waitOf(op, task); {
	case err != nil:
		return op, task, at, err
	case wait != nil || op.RunID != nil || op.InJob || op.Stage.IsJob() != job || op.Stage == model.StageQueued || op.Stage == model.StageWork:
		return op, task, at, model.Errorf(model.Busy, "The operation on %s cannot take that step now.", task.Key)
	}
	if at, err = t.stepSite(op); err != nil {
		return op, task, at, err
	}
	for _, resource := range claims(op, at) {
		if err := t.takeOver(resource, op.ID, holder, op.LeaseLabel()); err != nil {
			return op, task, at, err
		}
	}
	return op, task, at, nil
}

// ClaimStep stores the queued run of an operation's next step, as Claim does for
// its work. It returns nil if the step turns out to need no run.
func (s *Store) ClaimStep(ctx context.Context, operationID string, claim Claim) (*model.Run, error) {
	return Writing(ctx, s, func(t *Tx) (*model.Run, error) {
		id := sqlite.NewID()
		op, task, at, err := t.takeStep(operationID, id, false)
		if err != nil {
			return nil, err
		}
		review, err := t.reviewOf(op.ID)
		if err != nil {
			return nil, err
		}
		values := sqlite.Columns{"workspace_id": model.OrNil(at.workspace.ID), "folder": at.folder, "origin": at.origin, "store": at.store, "checkout": at.checkout}
		switch op.Stage {
		case model.StageSetup:
			commandRun(values, model.StepSetup, at.workspace.SetupCommand)
		case model.StageCheck:
			commandRun(values, model.StepCheck, at.workspace.CheckCommand)
		case model.StageHooks:
			commandRun(values, model.StepHooks, "git "+model.HooksAlias)
		case model.StageCriteria:
			commandRun(values, model.StepCriterion, review.Pending(true)[0].Command)
		default:
			if judges, err := t.hasReviewer(task); err != nil {
				return nil, err
			} else if !judges {
				if err := t.release(id); err != nil {
					return nil, err
				}
				if err := t.concludeReview(&op, task, *review); err != nil {
					return nil, err
				}
				return nil, t.AdvanceQueue(task.ID)
			}
			if _, _, err := t.agentRun(values, model.StepReview, *task.ReviewerAgentID); err != nil {
				return nil, err
			}
		}
		run, err := t.insertRun(id, op, claim, values)
		return &run, err
	})
}

// commandRun adds to values what makes a run one of a shell command.
func commandRun(values sqlite.Columns, step model.Step, command string) {
	name := map[model.Step]string{
		model.StepSetup: "The set-up command", model.StepCheck: "The check command", model.StepCriterion: "A criterion's command", model.StepHooks: "A commit hook",
	}[step]
	values.With("kind", "command").With("step", step).With("command", command).With("agent_name", name).With("connector_id", process.Kind).With("model", "")
}

// BeginJob gives an operation what it needs for a stage that the app does itself.
func (s *Store) BeginJob(ctx context.Context, operationID string) error {
	return s.Write(ctx, func(t *Tx) error {
		op, _, _, err := t.takeStep(operationID, operationID, true)
		if err != nil {
			return err
		}
		return t.moveOperation(&op, sqlite.Columns{"in_job": true})
	})
}

// afterJob stores the result of a job, unless that has been done, and lets in the task's next operation.
func (s *Store) afterJob(ctx context.Context, operationID string, store func(*Tx, *model.Operation, model.Task) error) error {
	return s.Write(ctx, func(t *Tx) error {
		op, task, err := t.operationAndTask(operationID)
		if err != nil || !op.InJob {
			return err
		}
		if err := store(t, &op, task); err != nil {
			return err
		}
		return t.AdvanceQueue(task.ID)
	})
}

// endJob frees what a job needed but for a merge's repository, and lets next
// move its operation on, unless that was stopped meanwhile. Repeating it changes nothing.
func (s *Store) endJob(ctx context.Context, operationID string, next func(*Tx, *model.Operation, model.Task) error) error {
	return s.afterJob(ctx, operationID, func(t *Tx, op *model.Operation, task model.Task) error {
		if err := t.Exec("DELETE FROM leases WHERE holder = ? AND resource NOT LIKE 'repository:%'", op.ID); err != nil {
			return err
		}
		if err := Operations.Update(t, op.ID, sqlite.Columns{"in_job": false}); err != nil {
			return err
		}
		if op.Status == model.OperationStopping {
			return t.CloseOperation(op, op.StopReason.OperationStatus(), op.Detail)
		}
		return next(t, op, task)
	})
}

// FailJob fails an operation for a cause that is not its agent's to mend.
func (s *Store) FailJob(ctx context.Context, operationID, why string) error {
	return s.endJob(ctx, operationID, func(t *Tx, op *model.Operation, task model.Task) error {
		if err := t.CloseOperation(op, model.OperationFailed, why); err != nil || task.Status != model.TaskTodo {
			return err
		}
		return t.MoveTask(task, model.TaskBlocked, why, &op.ID, sqlite.Columns{})
	})
}
