package db

import (
	"context"

	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// stageWait says what keeps the next step of an operation from starting, or returns nil.
func (t *Tx) stageWait(op model.Operation, task model.Task) (*model.Waiting, error) {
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
	at, err := t.stageSite(op)
	if err != nil {
		return nil, err
	}
	for _, resource := range locksOf(op, at) {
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
	return t.stageWait(op, task)
}

// ReadyStages returns the operations whose next step could start now, oldest first,
// and those whose job has begun.
func (s *Store) ReadyStages(ctx context.Context) ([]model.Operation, error) {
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

// takeStage checks that the next step of an operation can start, and gives holder what it needs.
func (t *Tx) takeStage(operationID, holder string, job bool) (op model.Operation, task model.Task, at site, err error) {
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
	if at, err = t.stageSite(op); err != nil {
		return op, task, at, err
	}
	for _, resource := range locksOf(op, at) {
		if err := t.takeOver(resource, op.ID, holder, op.LeaseLabel()); err != nil {
			return op, task, at, err
		}
	}
	return op, task, at, nil
}

// ClaimStage stores the queued run of an operation's next step, as Claim does for
// its work. It returns nil if the step turns out to need no run.
func (s *Store) ClaimStage(ctx context.Context, operationID string, claim Claim) (*model.Run, error) {
	return Writing(ctx, s, func(t *Tx) (*model.Run, error) {
		id := sqlite.NewID()
		op, task, at, err := t.takeStage(operationID, id, false)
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
	values.With("kind", model.RunOfCommand).With("step", step).With("command", command).With("agent_name", name).With("connector_id", process.Kind).With("model", "")
}
