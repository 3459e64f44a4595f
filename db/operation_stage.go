package db

import (
	"context"

	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// This file starts the stages of model.Stages that come after the work, and moves an operation from one to the next.

// stageFacts reads what decides the next stage of an operation.
func (t *Tx) stageFacts(op model.Operation, task model.Task) (model.StageFacts, error) {
	facts := model.StageFacts{ReplacesRun: op.RollbackRunID != nil, ChangesTarget: op.MergeOnto != op.MergeCommit, HasHooks: op.HasHooks, CheckFailed: op.FailedStage == model.StageCheck}
	facts.Pushes, facts.HasPushHook = op.Pushes, op.HasPushHook
	facts.JoinsGroup, facts.Committed = op.GroupID != nil && !op.Committed, op.Committed
	at, err := t.siteOf(op)
	if err != nil {
		return facts, err
	}
	facts.Workspace, facts.FreshFolder = at.workspace, at.checkout != "" && !op.SetUp
	review, err := t.reviewOf(op.ID)
	if err != nil {
		return facts, err
	}
	if review == nil {
		return facts, nil
	}
	if commands := review.Pending(true); len(commands) > 0 {
		facts.NextCriterion = commands[0].Command
	}
	facts.SentencesPending = len(review.Pending(false)) > 0
	facts.HasReviewer, err = t.hasReviewer(task)
	return facts, err
}

// nextStage moves an operation on from a stage that has ended well, and sets the other columns in values.
func (t *Tx) nextStage(op *model.Operation, task model.Task, values sqlite.Columns) error {
	if op.Orphaned {
		return t.stepOut(op)
	}
	facts, err := t.stageFacts(*op, task)
	if err != nil {
		return err
	}
	next := model.StageAfter(op.Rule().Route, op.Stage, facts)
	if next == model.StageGrouped {
		return t.rest(op, values)
	}
	return t.moveOperation(op, values.With("stage", next))
}

// stageWait says what keeps the stage of an operation from starting. It returns nil if nothing does.
func (t *Tx) stageWait(op model.Operation, task model.Task) (*model.Waiting, error) {
	rule := op.Rule()
	if op.RunID != nil || op.InJob || (!rule.StartsByItself() && op.Stage != model.StageGrouped) {
		return nil, nil //nolint:nilnil // It does not wait.
	}
	status, err := sqlite.Scalar[model.CompanyStatus](t, "SELECT status FROM companies WHERE id = ?", op.CompanyID)
	if err != nil {
		return nil, err
	}
	if status != model.CompanyActive && rule.Doer != model.ByApp {
		return t.explainWait(model.WaitCompany, task, nil)
	}
	if op.Stage == model.StageGrouped {
		state, err := t.queueState(op)
		return &model.Waiting{For: model.WaitMergeQueue, Text: "It is in the merge queue, and " + state + "."}, err
	}
	if model.OrZero(op.RetryAt) > t.Now && op.RemoteTrouble != "" {
		return &model.Waiting{For: model.WaitRemote, Text: op.RemoteTrouble + " It is tried again at " + string(*op.RetryAt) + "."}, nil
	}
	if model.OrZero(op.RetryAt) > t.Now {
		return &model.Waiting{For: model.WaitTarget, Text: model.OrZero(task.Target) + " is broken also without " + task.Key + ". The merge goes on when that is mended."}, nil
	}
	if rule.Doer == model.ByReviewer && task.ReviewerAgentID != nil {
		kind, err := sqlite.Scalar[model.WaitKind](t, "SELECT coalesce("+agentWait+", CASE WHEN "+taskOverBudget+" THEN 'budget' WHEN "+obstacleSQL[model.OthersFirst]+" THEN 'provider' END, '') FROM agents a, tasks r WHERE a.id = ? AND r.id = ?",
			task.ReviewerAgentID, task.ID)
		if err != nil {
			return nil, err
		}
		if kind != "" {
			return t.explainWait(kind, task, task.ReviewerAgentID)
		}
	}
	return t.lockWait(op)
}

// lockWait names who holds a lock that the stage of an operation needs. It returns nil if nobody does.
func (t *Tx) lockWait(op model.Operation) (*model.Waiting, error) {
	at, err := t.stageSite(op)
	if err != nil {
		return nil, err
	}
	for _, resource := range locksOf(op, at) {
		label, held, err := sqlite.First[string](t, "SELECT label FROM leases l WHERE holder <> ?2 AND "+overlaps("?1"), resource, op.ID)
		if err != nil {
			return nil, err
		}
		if held {
			return &model.Waiting{For: model.WaitFolder, Text: "It waits for " + label + "."}, nil
		}
	}
	return nil, nil //nolint:nilnil // It does not wait.
}

// stageWaitOfFreshTask is stageWait without its queries, where it can be: reading a task
// fills its Waiting with the answer for its active operation.
func (t *Tx) stageWaitOfFreshTask(op model.Operation, task model.Task) (*model.Waiting, error) {
	if task.WaitsFor == "" && task.CheckoutRunID == nil && model.OrZero(task.OperationID) == op.ID {
		return task.Waiting, nil
	}
	return t.stageWait(op, task)
}

// ReadyStages returns the operations whose stage could start now, oldest first,
// and those whose job has begun.
func (s *Store) ReadyStages(ctx context.Context) ([]model.Operation, error) {
	var stages model.JSONList[model.Stage]
	for _, rule := range model.Stages {
		if rule.StartsByItself() {
			stages = append(stages, rule.Stage)
		}
	}
	return Reading(ctx, s, func(t *Tx) (ready []model.Operation, err error) {
		// The reviews that wait for a busy reviewer can be many, so the query leaves them out.
		open, err := Operations.Where(t, `r.seq IN (SELECT seq FROM operations INDEXED BY operations_open WHERE `+IsOpenOperation+`
			AND stage IN (SELECT value FROM json_each(?))) AND run_id IS NULL
			AND NOT EXISTS (SELECT 1 FROM tasks k WHERE r.stage = 'review' AND k.id = r.task_id
				AND +k.reviewer_agent_id IN (SELECT a.id FROM agents a WHERE `+agentWait+` IS NOT NULL)) ORDER BY r.seq`, stages)
		if err != nil {
			return nil, err
		}
		for _, op := range open {
			task, err := Tasks.Get(t, op.TaskID)
			if err != nil {
				return nil, err
			}
			wait, err := t.stageWaitOfFreshTask(op, task)
			if err != nil {
				return nil, err
			}
			if wait == nil {
				ready = append(ready, op)
			}
		}
		return ready, nil
	})
}

// takeStage checks that the stage of an operation can start, and gives holder its locks.
func (t *Tx) takeStage(op model.Operation, task model.Task, holder string) (site, error) {
	if op.Status != model.OperationRunning || op.IsOverdue(t.Now) {
		return site{}, model.Errorf(model.Stale, "The job on %s has ended, or its deadline has passed.", task.Key)
	}
	wait, err := t.stageWaitOfFreshTask(op, task)
	if err != nil {
		return site{}, err
	}
	// An operation holds the locks of a job itself, and a run holds its own.
	isJob, rule := holder == op.ID, op.Rule()
	if wait != nil || op.RunID != nil || op.InJob || !rule.StartsByItself() || isJob != (rule.Doer == model.ByApp) {
		return site{}, model.Errorf(model.Busy, "The job on %s cannot take that step now.", task.Key)
	}
	at, err := t.stageSite(op)
	if err != nil {
		return site{}, err
	}
	for _, resource := range locksOf(op, at) {
		if err := t.takeOver(resource, op.ID, holder, op.LeaseLabel()); err != nil {
			return site{}, err
		}
	}
	return at, nil
}

// ClaimStage stores the queued run of an operation's stage, as Claim does for
// its work. It returns nil if the stage turns out to need no run.
func (s *Store) ClaimStage(ctx context.Context, operationID string, claim Claim) (*model.Run, error) {
	return Writing(ctx, s, func(t *Tx) (*model.Run, error) {
		op, task, err := t.operationAndTask(operationID)
		if err != nil {
			return nil, err
		}
		if err := t.takeThrowaway(op); err != nil {
			return nil, err
		}
		runID := sqlite.NewID()
		at, err := t.takeStage(op, task, runID)
		if err != nil {
			return nil, err
		}
		facts, err := t.stageFacts(op, task)
		if err != nil {
			return nil, err
		}
		values := sqlite.Columns{"workspace_id": model.OrNil(at.workspace.ID), "folder": at.folder, "origin": at.origin, "store": at.store, "checkout": at.checkout}
		values.With("throwaway", at.throwaway).With("with_others", op.RestsOnOthers())
		rule := op.Rule()
		switch {
		case rule.Doer == model.ByCommand:
			commandRun(values, rule.Step, rule.RunName, rule.Command(facts))
		case facts.HasReviewer:
			if _, _, err := t.agentRun(values, rule.Step, *task.ReviewerAgentID); err != nil {
				return nil, err
			}
		default:
			return nil, t.concludeWithoutReviewer(&op, task, runID)
		}
		run, err := t.insertRun(runID, op, claim, values)
		return &run, err
	})
}

// concludeWithoutReviewer ends a review whose task has lost its reviewer while it waited, and frees the locks of holder.
func (t *Tx) concludeWithoutReviewer(op *model.Operation, task model.Task, holder string) error {
	if err := t.release(holder); err != nil {
		return err
	}
	review, err := t.reviewOf(op.ID)
	if err != nil {
		return err
	}
	if err := t.concludeReview(op, task, *review); err != nil {
		return err
	}
	return t.AdvanceQueue(task.ID)
}

// commandRun adds to values what makes a run one of a shell command.
func commandRun(values sqlite.Columns, step model.Step, name, command string) {
	values.With("kind", model.RunOfCommand).With("step", step).With("command", command).
		With("agent_name", name).With("connector_id", process.Kind).With("model", "")
}
