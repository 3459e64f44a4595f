package db

import (
	"cmp"
	"fmt"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// applyRunEnd does all that follows from the end of a run for its task, and frees its leases.
// What that is, model.DecideOutcome says.
func (t *Tx) applyRunEnd(facts model.RunEndFacts) error {
	if facts.Run.Step == model.StepReply {
		if err := t.applyReplyEnd(facts.Run, facts.Ending); err != nil {
			return err
		}
		return t.release(facts.Run.ID)
	}
	if err := t.completeFacts(&facts); err != nil {
		return err
	}
	end := runEnd{Tx: t, run: facts.Run, ending: facts.Ending, op: &facts.Operation, task: facts.Task}
	outcome := model.DecideOutcome(facts)
	if err := end.apply(outcome); err != nil {
		return err
	}
	if err := t.passLeases(facts.Run); err != nil {
		return err
	}
	if outcome.AutoResume {
		if err := end.resume(); err != nil {
			return err
		}
	}
	return t.AdvanceQueue(facts.Task.ID)
}

// completeFacts adds the task, and those facts that matter for a run of this kind.
func (t *Tx) completeFacts(f *model.RunEndFacts) error {
	var err error
	f.Task, err = Tasks.Get(t, f.Run.TaskID)
	if err != nil {
		return err
	}
	f.AutoResume, err = sqlite.Scalar[bool](t, "SELECT 1 FROM agents WHERE id IN (?, ?) AND auto_resume", f.Run.AgentID, f.Task.AssigneeAgentID)
	if err != nil {
		return err
	}
	switch f.Run.Kind {
	case model.RunOfWork:
		return t.addWorkFacts(f)
	case model.RunOfReview:
		review, err := t.reviewOf(f.Operation.ID)
		f.SentencesPending = len(model.OrZero(review).Pending(false)) > 0
		return err
	default:
		worktree, err := worktrees.Optional(t, &f.Task.ID)
		if err != nil {
			return err
		}
		f.IntoParent = model.OrZero(worktree).IntoParent
		f.FailedSetUps, err = t.failedSetUps(f.Operation.ID)
		if err != nil {
			return err
		}
		const lines, characters = 40, 4000
		f.Output, err = sqlite.Scalar[string](t, `SELECT coalesce(substr(group_concat(substr(text, 1, ?3), char(10) ORDER BY id), -?3), '')
			FROM (SELECT id, text FROM events WHERE run_id = ?1 AND type IN ('text', 'stderr') ORDER BY id DESC LIMIT ?2)`, f.Run.ID, lines, characters)
		return err
	}
}

func (t *Tx) addWorkFacts(f *model.RunEndFacts) error {
	stored, err := sqlite.Scalar[struct {
		MaxRounds int
		Submitted bool
	}](t, `SELECT max_rounds, EXISTS (SELECT 1 FROM submissions WHERE run_id = ?) AS submitted FROM companies WHERE id = ?`, f.Run.ID, f.Run.CompanyID)
	if err != nil {
		return err
	}
	f.MaxRounds, f.Submitted = stored.MaxRounds, stored.Submitted
	f.OwesAnswer, err = t.owesAnswer(f.Run)
	if err != nil || f.Ending.Reason != "" {
		return err
	}
	f.AwaitsOthers, err = t.awaitsOthers(f.Run)
	if err != nil {
		return err
	}
	f.Undelivered, err = t.whyUndelivered(f.Task)
	if err != nil {
		return err
	}
	f.Unchecked, err = t.needsCheck(f.Task.ID)
	return err
}

// runEnd is a run that has ended, with the operation and the task that it moves.
type runEnd struct {
	*Tx
	run    model.Run
	ending model.Ending
	op     *model.Operation
	task   model.Task
}

func (e *runEnd) apply(outcome model.Outcome) error {
	if outcome.SubmitLastText {
		submission, err := e.submitLastText(e.run)
		if err != nil {
			return err
		}
		e.task.SubmissionID = &submission.ID
	}
	switch outcome.Action {
	case model.EndOperation:
		e.ending.Detail = cmp.Or(outcome.Why, e.ending.Detail)
		return e.endOperation()
	case model.BlockTask:
		return e.block(outcome)
	case model.RunAgain:
		return e.toTodo(sqlite.Columns{})
	case model.RunAgainFresh:
		if err := e.rotateSession(*e.run.SessionID, outcome.Why, e.task); err != nil {
			return err
		}
		return e.toTodo(sqlite.Columns{})
	case model.RunAgainToFinish:
		if err := e.addComment(e.task, model.System, outcome.Why); err != nil {
			return err
		}
		return e.toTodo(sqlite.Columns{"rounds": e.task.Rounds + 1})
	case model.StartWork:
		if err := e.noteSetUp(e.run); err != nil {
			return err
		}
		return e.toTodo(sqlite.Columns{})
	case model.SetUpLater:
		return e.setUpLater()
	case model.AwaitOthers:
		return e.awaitOthers(outcome)
	case model.KeepSubmission:
		e.ending.Detail = cmp.Or(outcome.Why, e.ending.Detail)
		return e.keepSubmission()
	case model.FinishTask:
		return e.finishTask()
	case model.BeginReview:
		return e.toReview()
	case model.RecordVerdict, model.ContinueReview:
		return e.continueReview(outcome)
	default:
		return e.applyToCommand(outcome)
	}
}

// applyToCommand is apply for the actions that follow a command which the work must pass.
func (e *runEnd) applyToCommand(outcome model.Outcome) error {
	if e.ending.Reason == "" {
		if err := e.noteFlaky(e.op, e.task, e.run); err != nil {
			return err
		}
	}
	switch outcome.Action {
	case model.ContinueMerge:
		// The commit hooks may have changed the merged result.
		return e.nextStage(e.op, e.task, sqlite.Columns{"merge_commit": cmp.Or(e.ending.Draft, e.op.MergeCommit)})
	case model.PassCheck:
		return e.checkPassed(e.op, e.task)
	case model.FailCheck:
		return e.checkFailed(e.op, e.task, outcome.Why, outcome.Details)
	case model.RefuseMerge:
		if e.ending.Reason == "" {
			if err := e.noteTargetWorks(e.task); err != nil {
				return err
			}
		}
		return e.refuseMerge(e.op, e.task, outcome.Why, outcome.Details)
	case model.DoubtGroup:
		return e.doubtGroup(e.op, e.task)
	case model.TryAgain:
		if e.ending.Inherited {
			return e.tryAgainCold(e.op, e.task, outcome.Details)
		}
		return e.tryAgain(e.op, outcome.Details)
	case model.TryTarget:
		return e.tryTarget(e.op, e.task, outcome.Why, outcome.Details)
	case model.AwaitTarget:
		return e.awaitTarget(e.op, e.task, e.run, outcome.Details)
	case model.MergeUnchecked:
		return e.mergeUnchecked(e.op, e.task)
	default:
		return fmt.Errorf("the end of a run cannot %q", outcome.Action)
	}
}

// resume lets an interrupted task go on: a review or a merge in the same operation, and work in a new one.
func (e *runEnd) resume() error {
	task, err := Tasks.Get(e.Tx, e.task.ID)
	if err != nil {
		return err
	}
	unfinished, err := e.leftUnfinished(*e.op, task)
	if err != nil {
		return err
	}
	counted := sqlite.Columns{"auto_resumes": e.task.AutoResumes + 1}
	if !unfinished {
		if _, err := e.insertOperation(task, model.KindWork, model.StageWork, sqlite.Columns{"deadline": e.op.Deadline, "batch_id": e.op.BatchID}); err != nil {
			return err
		}
		return e.toTodo(counted)
	}
	// A task that a rewind holds stays as it is, and is in the inbox.
	if err := e.reopen(e.op, task, e.op.Deadline); err != nil && model.CodeOf(err) != model.Busy {
		return err
	}
	return Tasks.Update(e.Tx, task.ID, counted)
}

func (e *runEnd) toTodo(values sqlite.Columns) error {
	return e.MoveTask(e.task, model.TaskTodo, "", &e.op.ID, values)
}

func (e *runEnd) endOperation() error {
	return e.CloseOperation(e.op, e.ending.Reason.OperationStatus(), e.ending.Detail)
}

func (e *runEnd) finishTask() error {
	if err := e.endOperation(); err != nil {
		return err
	}
	return e.MoveTask(e.task, model.TaskDone, "", &e.op.ID, sqlite.Columns{"auto_resumes": 0, "rounds": 0})
}

func (e *runEnd) block(outcome model.Outcome) error {
	// The operation has failed, also if the run itself ended well.
	status := cmp.Or(e.ending.Reason, model.ReasonAgentError).OperationStatus()
	if err := e.CloseOperation(e.op, status, outcome.Why); err != nil {
		return err
	}
	if err := e.MoveTask(e.task, model.TaskBlocked, outcome.Why, &e.op.ID, sqlite.Columns{}); err != nil {
		return err
	}
	if !outcome.TellManager || outcome.AutoResume {
		return nil
	}
	return e.escalate(e.task)
}

func (e *runEnd) awaitOthers(outcome model.Outcome) error {
	if err := e.askForPlan(e.run); err != nil {
		return err
	}
	if err := e.openUnassignedSubtasks(e.task.ID); err != nil {
		return err
	}
	// Its next run builds on what the subtasks will have merged.
	if err := e.Exec("UPDATE worktrees SET behind = 1 WHERE id = ?", e.task.ID); err != nil {
		return err
	}
	return e.toTodo(sqlite.Columns{"auto_resumes": 0, "awaits_subtasks": !outcome.AnswerFirst})
}

func (e *runEnd) keepSubmission() error {
	if err := Operations.Update(e.Tx, e.op.ID, sqlite.Columns{"stage": model.StageReview}); err != nil {
		return err
	}
	if e.task.WantsReview() {
		if _, err := e.openReview(*e.op, e.task, model.ReviewIncomplete); err != nil {
			return err
		}
	}
	if err := e.endOperation(); err != nil {
		return err
	}
	return e.MoveTask(e.task, model.TaskInReview, "", &e.op.ID, sqlite.Columns{})
}

func (e *runEnd) toReview() error {
	if err := Tasks.Update(e.Tx, e.task.ID, sqlite.Columns{"auto_resumes": 0}); err != nil {
		return err
	}
	if err := e.beginReview(e.op, e.task); err != nil {
		return err
	}
	if e.task.WantsReview() || e.op.Open() {
		return nil
	}
	// A task that only joins the work of its subtasks has passed a review if each of those has.
	reviewed, err := e.allPassedReview(e.ending.Sources, e.task)
	if err != nil {
		return err
	}
	if !reviewed {
		return nil
	}
	return e.decideUnasked(e.op, e.task, model.Review{Status: model.ReviewPassed})
}

func (e *runEnd) continueReview(outcome model.Outcome) error {
	review, err := e.reviewOf(e.op.ID)
	if err != nil {
		return err
	}
	if outcome.Action == model.RecordVerdict {
		verdict := &review.Verdicts[review.Pending(true)[0].Number-1]
		verdict.Passed, verdict.Evidence, verdict.RunID = new(e.ending.Reason == ""), outcome.Details, e.run.ID
		if _, err := e.saveReview(*e.op, *review); err != nil {
			return err
		}
	}
	if e.run.Step == model.StepSetup {
		e.op.SetUp = true
		if err := Operations.Update(e.Tx, e.op.ID, sqlite.Columns{"set_up": true}); err != nil {
			return err
		}
	}
	return e.advanceReview(e.op, e.task, *review, e.op.Stage)
}

// passLeases frees the leases of a run. A shared folder passes to its operation
// instead, for as long as that goes on to check or review the work there.
func (t *Tx) passLeases(run model.Run) error {
	op, err := Operations.Get(t, run.OperationID)
	if err != nil {
		return err
	}
	if !op.Open() || op.Stage == model.StageWork {
		return t.release(run.ID)
	}
	next, err := t.siteOf(op)
	if err != nil {
		return err
	}
	if next.checkout == "" && next.folder == run.Folder {
		if err := t.takeOver(folderResource(run.Folder), run.ID, op.ID, op.LeaseLabel()); err != nil {
			return err
		}
	}
	return t.release(run.ID)
}
