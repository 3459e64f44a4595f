package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/db/model"
)

type facts = model.RunEndFacts

// ended returns the facts of a run at a stage of an operation.
func ended(kind model.OperationKind, stage model.Stage, step model.Step, reason model.Reason) facts {
	f := facts{MaxRounds: 3, Output: "output"}
	f.Run.Step, f.Run.Kind, f.Run.Command, f.Run.AgentName = step, model.RunOfCommand, "make", "Ada"
	if step == model.StepWork || step == model.StepReview {
		f.Run.Kind = model.RunKind(step)
	}
	f.Operation.Kind, f.Operation.Stage, f.Operation.Status = kind, stage, model.OperationRunning
	f.Task.Key, f.Task.Status = "ACME-1", model.TaskInReview
	if stage == model.StageWork {
		f.Task.Status = model.TaskInProgress
	}
	if kind.MovesTarget() {
		f.Operation.MergeCommit = "draft"
	}
	if f.Ending.Reason = reason; reason != "" {
		f.Ending.Detail = "why"
	}
	return f
}

func TestTheEndOfAWorkRunMovesItsTask(t *testing.T) {
	blocked := model.Outcome{Action: model.BlockTask, Why: "why", TellManager: true}
	resumed := model.Outcome{Action: model.BlockTask, Why: "why", TellManager: true, AutoResume: true}
	for _, c := range []struct {
		name   string
		reason model.Reason
		change func(*facts)
		want   model.Outcome
	}{
		{"submitted", "", func(f *facts) { f.Submitted = true }, model.Outcome{Action: model.FinishTask}},
		{"not submitted", "", nil, model.Outcome{Action: model.FinishTask, SubmitLastText: true}},
		{"criteria", "", func(f *facts) { f.Submitted, f.Task.Criteria = true, []model.Criterion{{Text: "It works."}} }, model.Outcome{Action: model.BeginReview}},
		{"something to merge", "", func(f *facts) { f.Ending.Unmerged = true }, model.Outcome{Action: model.BeginReview, SubmitLastText: true}},
		{"a check to pass", "", func(f *facts) { f.Submitted, f.Unchecked = true, true }, model.Outcome{Action: model.BeginReview}},
		{"subtasks", "", func(f *facts) { f.AwaitsOthers, f.Undelivered = true, "why" }, model.Outcome{Action: model.AwaitOthers}},
		{"a plan that came to nothing", "", func(f *facts) { f.Submitted, f.Undelivered = true, "why" }, blocked},
		{"an obstacle", "", func(f *facts) { f.Run.Obstacle, f.Ending.Detail, f.AwaitsOthers = "no key", "why", true }, blocked},
		{
			"in a rebase", "", func(f *facts) { f.Submitted, f.Ending.Unfinished, f.Task.Rounds = true, "Finish it.", 2 },
			model.Outcome{Action: model.RunAgainToFinish, Why: "The work on ACME-1 is not finished. Finish it."},
		},
		{
			"in a rebase, out of rounds", "", func(f *facts) { f.Ending.Unfinished, f.Task.Rounds, f.Run.Folder = "Finish it.", 3, "/work" },
			model.Outcome{Action: model.BlockTask, TellManager: true, Why: "The work on ACME-1 is not finished. Finish it. " +
				"It has gone back to its agent 3 times. Resume it for a further try, or first put that right yourself in /work."},
		},
		{"a comment to answer", "", func(f *facts) { f.Submitted, f.OwesAnswer = true, true }, model.Outcome{Action: model.RunAgain}},
		{"an obstacle and a comment", "", func(f *facts) { f.Run.Obstacle, f.OwesAnswer = "no key", true }, model.Outcome{Action: model.RunAgain}},
		{"subtasks and a comment", "", func(f *facts) { f.AwaitsOthers, f.OwesAnswer = true, true }, model.Outcome{Action: model.AwaitOthers, AnswerFirst: true}},
		{"failed with a comment to answer", model.ReasonAgentError, func(f *facts) { f.Submitted, f.OwesAnswer = true, true }, blocked},
		{"cancelled meanwhile", "", func(f *facts) { f.Task.Status = model.TaskCancelled }, model.Outcome{Action: model.EndOperation}},

		{"failed", model.ReasonAgentError, func(f *facts) { f.AutoResume = true }, blocked},
		{"stopped", model.ReasonStopRequested, nil, model.Outcome{Action: model.BlockTask, Why: "why"}},
		{"out of budget", model.ReasonBudgetSpent, nil, model.Outcome{Action: model.BlockTask, Why: "why"}},
		{"rate limited", model.ReasonRateLimited, nil, model.Outcome{Action: model.RunAgain}},
		{"an outage", model.ReasonUnavailable, nil, model.Outcome{Action: model.RunAgain}},
		{"an outage after submitting", model.ReasonUnavailable, func(f *facts) { f.Submitted = true }, model.Outcome{Action: model.RunAgain}},
		{"an outage of this task alone", model.ReasonUnavailable, func(f *facts) { f.Ending.TaskAtFault = true }, model.Outcome{Action: model.BlockTask, Why: "why"}},
		{"signed out", model.ReasonAuthRequired, nil, model.Outcome{Action: model.RunAgain}},
		{"its own key is refused", model.ReasonAuthRequired, func(f *facts) { f.Ending.OwnLogin = true }, blocked},
		{"waiting for an approval", model.ReasonApprovalWait, nil, model.Outcome{Action: model.RunAgain}},
		{"session lost", model.ReasonSessionLost, nil, model.Outcome{Action: model.RunAgainFresh, Why: "session_lost"}},
		{"refused", model.ReasonAgentError, func(f *facts) { f.Ending.Refused = true }, blocked},
		{"refused, with auto-resume", model.ReasonAgentError, func(f *facts) { f.Ending.Refused, f.AutoResume = true, true }, resumed},
		{"refused twice", model.ReasonAgentError, func(f *facts) { f.RefusedAgain = true }, model.Outcome{Action: model.RunAgainFresh, Why: "refused"}},
		{"died after submitting", model.ReasonProcessLost, func(f *facts) { f.Submitted, f.AutoResume = true, true }, model.Outcome{Action: model.KeepSubmission, AutoResume: true}},
		{"failed after submitting", model.ReasonAgentError, func(f *facts) { f.Submitted, f.AutoResume = true, true }, model.Outcome{Action: model.KeepSubmission}},
		{"died, and git failed", model.ReasonProcessLost, func(f *facts) { f.Submitted, f.Ending.Uncommitted = true, "full" }, blocked},
		{"died", model.ReasonProcessLost, nil, blocked},
		{"died, last auto-resume", model.ReasonProcessLost, func(f *facts) { f.AutoResume, f.Task.AutoResumes = true, model.MaxAutoResumes-1 }, resumed},
		{
			"died too often", model.ReasonProcessLost, func(f *facts) { f.AutoResume, f.Task.AutoResumes = true, model.MaxAutoResumes },
			model.Outcome{Action: model.BlockTask, TellManager: true, Why: "why It has been resumed by itself 3 times in a row, and is not again."},
		},
		{"died, sent over A2A", model.ReasonProcessLost, func(f *facts) { f.AutoResume, f.Task.ContextID = true, new("context") }, blocked},
	} {
		f := ended(model.KindWork, model.StageWork, model.StepWork, c.reason)
		if c.change != nil {
			c.change(&f)
		}
		assert.Equal(t, c.want, model.DecideOutcome(f), c.name)
	}
}

func TestTheEndOfAnyOtherRunMovesItsOperation(t *testing.T) {
	const work, merge, failed = model.KindWork, model.KindMerge, model.ReasonAgentError
	again := func(f *facts) { f.Operation.FailedStage, f.Operation.MergeOnto = model.StageCheck, "target" }
	unjudged := func(f *facts) { f.SentencesPending = true }
	for _, c := range []struct {
		name   string
		facts  facts
		change func(*facts)
		want   model.Action
	}{
		{"set up for the work", ended(work, model.StageWork, model.StepSetup, ""), nil, model.StartWork},
		{"not set up for the work", ended(work, model.StageWork, model.StepSetup, failed), nil, model.BlockTask},
		{"set up for the review", ended(work, model.StageSetup, model.StepSetup, ""), nil, model.ContinueReview},
		{"not set up for the review", ended(work, model.StageSetup, model.StepSetup, failed), nil, model.BlockTask},
		{"a criterion passed", ended(work, model.StageCriteria, model.StepCriterion, ""), nil, model.RecordVerdict},
		{"a criterion failed", ended(work, model.StageCriteria, model.StepCriterion, failed), nil, model.RecordVerdict},
		{"a criterion hung", ended(work, model.StageCriteria, model.StepCriterion, model.ReasonIdleLimit), nil, model.RecordVerdict},
		{"a criterion died", ended(work, model.StageCriteria, model.StepCriterion, model.ReasonProcessLost), nil, model.EndOperation},
		{"reviewed", ended(work, model.StageReview, model.StepReview, ""), nil, model.ContinueReview},
		{"reviewed, then died", ended(work, model.StageReview, model.StepReview, model.ReasonProcessLost), nil, model.ContinueReview},
		{"no verdict", ended(work, model.StageReview, model.StepReview, ""), unjudged, model.BlockTask},
		{"reviewer rate limited", ended(work, model.StageReview, model.StepReview, model.ReasonRateLimited), unjudged, model.ContinueReview},
		{"review past its deadline", ended(work, model.StageReview, model.StepReview, model.ReasonDeadline), unjudged, model.EndOperation},
		{"review stopped", ended(work, model.StageReview, model.StepReview, ""), func(f *facts) { f.Operation.Status = model.OperationStopping }, model.EndOperation},
		{"shared folder checked", ended(work, model.StageCheck, model.StepCheck, ""), nil, model.PassCheck},
		{"shared folder fails", ended(work, model.StageCheck, model.StepCheck, failed), nil, model.TryAgain},
		{"shared folder fails again", ended(work, model.StageCheck, model.StepCheck, failed), again, model.FailCheck},
		{"merge checked", ended(merge, model.StageCheck, model.StepCheck, ""), nil, model.ContinueMerge},
		{"merge fails", ended(merge, model.StageCheck, model.StepCheck, failed), nil, model.TryAgain},
		{"merge fails again", ended(merge, model.StageCheck, model.StepCheck, failed), again, model.TryTarget},
		{"merge hangs", ended(merge, model.StageCheck, model.StepCheck, model.ReasonIdleLimit), func(f *facts) { f.Operation.MergeOnto = "target" }, model.TryTarget},
		{"a hook fails", ended(merge, model.StageHooks, model.StepHooks, failed), nil, model.RefuseMerge},
		{"target set up", ended(merge, model.StageTargetSetup, model.StepSetup, ""), again, model.ContinueMerge},
		{"target passes", ended(merge, model.StageTargetCheck, model.StepCheck, ""), again, model.RefuseMerge},
		{"target fails", ended(merge, model.StageTargetCheck, model.StepCheck, failed), again, model.AwaitTarget},
		{"parent's branch fails", ended(merge, model.StageTargetCheck, model.StepCheck, failed), func(f *facts) { f.IntoParent = true }, model.MergeUnchecked},
		{"target's check died", ended(merge, model.StageTargetCheck, model.StepCheck, model.ReasonProcessLost), again, model.EndOperation},
		{"merge check died", ended(merge, model.StageCheck, model.StepCheck, model.ReasonProcessLost), nil, model.EndOperation},
		{"revert checked", ended(model.KindRevert, model.StageCheck, model.StepCheck, ""), func(f *facts) { f.Task.Status = model.TaskDone }, model.ContinueMerge},
		{"revert of a reopened task", ended(model.KindRevert, model.StageCheck, model.StepCheck, ""), nil, model.EndOperation},
	} {
		if c.change != nil {
			c.change(&c.facts)
		}
		assert.Equal(t, c.want, model.DecideOutcome(c.facts).Action, c.name)
	}
}

func TestAFailedCommandOfAMergeTellsTheAgentWhatToDo(t *testing.T) {
	check := ended(model.KindMerge, model.StageCheck, model.StepCheck, model.ReasonAgentError)
	check.Ending.ExitCode, check.Operation.FailedStage = new(2), model.StageCheck
	outcome := model.DecideOutcome(check)
	assert.Equal(t, "the workspace's check command fails on the merged result", outcome.Why)
	assert.Regexp(t, `^Make this command pass:\s+make\s+It ended like this:\s+Exit status 2.\s+output$`, outcome.Details)

	outcome = model.DecideOutcome(ended(model.KindMerge, model.StageHooks, model.StepHooks, model.ReasonTimeLimit))
	assert.Regexp(t, `^Put right what the hook says.*\s+why\s+output$`, outcome.Details)
}
