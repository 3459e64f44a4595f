package model

import "fmt"

// RunEndFacts is all that decides what the end of a run does to its task. A reply does nothing to it, and has none.
type RunEndFacts struct {
	Run       Run
	Ending    Ending
	Operation Operation
	Task      Task

	// AutoResume is that of the run's agent or of the task's assignee.
	AutoResume bool

	// These are for a work run. MaxRounds is its company's.
	MaxRounds int
	Submitted bool
	// OwesAnswer is set if the person wrote a comment during the run, and its agent has not answered that.
	OwesAnswer bool
	// RefusedAgain is set if the provider has now refused the run's session for the second time.
	RefusedAgain bool

	// These are for a work run that ended well. AwaitsOthers is set if subtasks or an answer are to wake the task again.
	AwaitsOthers bool
	// Undelivered says why the task is not finished although its agent has stopped, or is "".
	Undelivered string
	// Unchecked is set if the work is in a shared folder, and has yet to pass the check command.
	Unchecked bool

	// SentencesPending is set for a review run that has left a sentence without a verdict.
	SentencesPending bool
	// Output is the end of what a command printed.
	Output string
	// IntoParent is set for the merge of a subtask into its parent's branch.
	IntoParent bool
	// FailedSetUps counts the set-ups of its task that have failed in a row, this one included.
	FailedSetUps int
}

// Action is what the end of a run does to its operation and its task.
type Action string

// The actions.
const (
	// EndOperation leaves the task as it is.
	EndOperation Action = "end the operation"
	// BlockTask ends the operation too. Why is the task's reason.
	BlockTask Action = "block"
	// RunAgain lets the task wait for another run in the same operation.
	RunAgain Action = "run again"
	// RunAgainFresh is RunAgain in a new session. Why is the reason of the rotation.
	RunAgainFresh Action = "run again in a fresh session"
	// RunAgainToFinish is RunAgain with Why as a comment, and counts as a round.
	RunAgainToFinish Action = "run again to finish"
	// StartWork follows the set-up of the task's folder.
	StartWork Action = "start the work"
	// SetUpLater lets the task wait for another try of that set-up.
	SetUpLater Action = "set up later"
	// AwaitOthers lets the task wait for its subtasks or for an answer.
	AwaitOthers Action = "await others"
	// KeepSubmission ends the operation before the review, which can be resumed.
	KeepSubmission Action = "keep the submission"
	// FinishTask makes the task done, since there is nothing to review or merge.
	FinishTask Action = "finish"
	// BeginReview takes the submission to its check, its review or the person.
	BeginReview Action = "begin the review"
	// RecordVerdict stores a criterion's result, with Details as the evidence, and goes on with the review.
	RecordVerdict Action = "record the verdict"
	// ContinueReview and ContinueMerge go on to the next stage.
	ContinueReview Action = "continue the review"
	ContinueMerge  Action = "continue the merge"
	// PassCheck and FailCheck follow the check of a shared folder.
	PassCheck Action = "pass the check"
	FailCheck Action = "fail the check"
	// RefuseMerge sends the work back. Why is the cause, and Details is what its agent is told to do.
	RefuseMerge Action = "refuse the merge"
	// DoubtGroup follows a failure on files that had other tasks' work too, and any end on work that has left the group.
	DoubtGroup Action = "doubt the group"
	// TryAgain repeats a command that has failed. Details say how it failed.
	TryAgain Action = "try again"
	// TryTarget runs it on the target. Why and Details are those of the RefuseMerge that follows if it passes there.
	TryTarget Action = "try the target"
	// AwaitTarget lets the merge wait until its target is mended. Details say how that fails.
	AwaitTarget Action = "await the target"
	// MergeUnchecked goes on to the commit. The parent's branch fails without this work too, and is checked as a whole.
	MergeUnchecked Action = "merge unchecked"
)

// Outcome is an Action with what it needs.
type Outcome struct {
	Action       Action
	Why, Details string
	// SubmitLastText is set if the run's last text has to become its submission first.
	SubmitLastText bool
	// AnswerFirst goes with AwaitOthers. The task gets a run for the person's comment without waiting for its subtasks.
	AnswerFirst bool
	// TellManager goes with BlockTask.
	TellManager bool
	// AutoResume lets the task go on at once, as the person's resume would.
	AutoResume bool
}

// DecideOutcome returns what the end of a run does to its task.
func DecideOutcome(f RunEndFacts) Outcome {
	if f.overtaken() {
		return Outcome{Action: EndOperation}
	}
	outcome := f.decide()
	stops := outcome.Action == BlockTask || outcome.Action == EndOperation || outcome.Action == KeepSubmission
	mayPass := f.Ending.Reason.Status() == RunInterrupted || f.Ending.Refused
	// A task that came over A2A is its caller's to send again, and a revert is the person's to ask for again.
	if !stops || !mayPass || !f.AutoResume || f.Task.ContextID != nil || f.Operation.Kind == KindRevert {
		return outcome
	}
	outcome.AutoResume = f.Task.AutoResumes < MaxAutoResumes
	if !outcome.AutoResume {
		outcome.Why = fmt.Sprintf("%s It has been resumed by itself %d times in a row, and is not again.", f.Ending.Detail, f.Task.AutoResumes)
	}
	return outcome
}

func (f RunEndFacts) decide() Outcome {
	rule := f.Operation.Rule()
	switch {
	case f.Run.Step == StepWork:
		return f.afterWork()
	case rule.Route == RouteWork && f.succeeded():
		return Outcome{Action: StartWork}
	case rule.Route == RouteWork:
		return f.afterFailedSetUp()
	case rule.Route == RouteTarget:
		return f.afterTargetsCommand()
	case rule.Route == RouteMerge || f.Operation.ChecksInPlace():
		return f.afterCommandThatMustPass(rule)
	default:
		return f.afterReviewStage()
	}
}

func (f RunEndFacts) succeeded() bool { return f.Ending.Reason == "" }

// overtaken reports whether someone has given the task another status, or stopped its review or merge, meanwhile.
func (f RunEndFacts) overtaken() bool {
	switch {
	case f.Operation.Stage == StageWork:
		return f.Task.Status != TaskInProgress
	case f.Operation.Status == OperationStopping:
		return true
	case f.Operation.Kind == KindRevert:
		return f.Task.Status != TaskDone
	default:
		return f.Task.Status != TaskInReview
	}
}

func (f RunEndFacts) block(why string) Outcome {
	// A manager can do nothing about the person's own stop, and would only add to a budget that is spent.
	return Outcome{Action: BlockTask, Why: why, TellManager: f.Ending.Reason.Status() != RunStopped}
}

// maxFailedSetUps, with their pauses, take about an hour by default.
const maxFailedSetUps = 16

// afterFailedSetUp is for the set-up before the work. No agent is to blame for it, and a network that is gone or a broken target may be mended meanwhile.
func (f RunEndFacts) afterFailedSetUp() Outcome {
	if !f.AutoResume || f.Ending.Reason != ReasonAgentError || f.Task.ContextID != nil {
		return f.block(f.Ending.Detail)
	}
	if f.FailedSetUps < maxFailedSetUps {
		return Outcome{Action: SetUpLater}
	}
	return Outcome{Action: BlockTask, Why: fmt.Sprintf("%s It has failed %d times in a row.", f.Ending.Detail, f.FailedSetUps)}
}

func (f RunEndFacts) afterWork() Outcome {
	switch {
	case !f.succeeded():
		return f.afterSetback()
	case f.OwesAnswer && f.AwaitsOthers:
		return Outcome{Action: AwaitOthers, AnswerFirst: true}
	case f.OwesAnswer:
		return Outcome{Action: RunAgain}
	case f.Run.Obstacle != "":
		return f.block(f.Ending.Detail)
	case f.Ending.Unfinished != "":
		return f.afterUnfinishedGit()
	case f.AwaitsOthers:
		return Outcome{Action: AwaitOthers}
	}
	outcome := Outcome{Action: FinishTask}
	switch {
	case f.Undelivered != "":
		outcome = f.block(f.Undelivered)
	case f.Task.WantsReview() || f.Task.HasRivals || f.Ending.Unmerged || f.Unchecked:
		outcome.Action = BeginReview
	}
	outcome.SubmitLastText = !f.Submitted
	return outcome
}

// afterSetback is for a work run that did not succeed.
func (f RunEndFacts) afterSetback() Outcome {
	reason := f.Ending.Reason
	switch {
	case f.Ending.WaitsForConnector():
		// An agent that has submitted may not have finished, and is quick to say so if it has.
		return Outcome{Action: RunAgain}
	case f.Submitted && f.Ending.HasResult() && !f.OwesAnswer:
		return Outcome{Action: KeepSubmission}
	case reason == ReasonApprovalWait:
		return Outcome{Action: RunAgain}
	case reason == ReasonSessionLost:
		return Outcome{Action: RunAgainFresh, Why: string(ReasonSessionLost)}
	case f.RefusedAgain:
		return Outcome{Action: RunAgainFresh, Why: RotatedRefused}
	}
	return f.block(f.Ending.Detail)
}

// afterUnfinishedGit is for a work run that has left git in the middle of something, such as a rebase.
func (f RunEndFacts) afterUnfinishedGit() Outcome {
	why := "The work on " + f.Task.Key + " is not finished. " + f.Ending.Unfinished
	if f.Task.Rounds < f.MaxRounds {
		return Outcome{Action: RunAgainToFinish, Why: why}
	}
	return f.block(fmt.Sprintf("%s It has gone back to its agent %d times. Resume it for a further try, or first put that right yourself in %s.",
		why, f.Task.Rounds, f.Run.Folder))
}

// afterCommandThatMustPass is for a command that the work must pass: any of a merge, or the check of a shared folder.
func (f RunEndFacts) afterCommandThatMustPass(rule StageRule) Outcome {
	passed, failed := ContinueMerge, RefuseMerge
	if f.Operation.ChecksInPlace() {
		passed, failed = PassCheck, FailCheck
	}
	switch {
	case f.Operation.Orphaned:
		return Outcome{Action: DoubtGroup}
	case f.succeeded():
		return Outcome{Action: passed}
	case !f.judgesWork():
		return Outcome{Action: EndOperation}
	case f.Operation.RestsOnOthers():
		return Outcome{Action: DoubtGroup}
	}
	// A command that has run into a time limit would only take that long again.
	if rule.Doubted && f.Operation.FailedStage == "" && f.Ending.Reason == ReasonAgentError {
		return Outcome{Action: TryAgain, Details: f.evidence()}
	}
	if rule.Doubted && failed == RefuseMerge && f.Operation.Kind == KindMerge && f.Operation.MergeOnto != "" {
		failed = TryTarget
	}
	advice := rule.Advice
	if advice == "" {
		advice = "Make this command pass:\n\n" + Indented(f.Run.Command) + "\n\nIt ended like this:"
	}
	return Outcome{Action: failed, Why: rule.Failure, Details: advice + "\n\n" + Indented(f.evidence())}
}

// afterTargetsCommand is for the set-up or the check of a merge's target.
func (f RunEndFacts) afterTargetsCommand() Outcome {
	op := f.Operation
	onlyPrepares := op.Stage == StageTargetSetup && op.FailedStage == StageCheck
	switch {
	case !f.judgesWork():
		return Outcome{Action: EndOperation}
	case onlyPrepares && f.succeeded():
		return Outcome{Action: ContinueMerge}
	case onlyPrepares || f.succeeded():
		// A target that cannot be set up says nothing of the check, and the work has mended that.
		return Outcome{Action: RefuseMerge, Why: op.Failure, Details: op.FailureDetails}
	case f.IntoParent:
		return Outcome{Action: MergeUnchecked}
	}
	return Outcome{Action: AwaitTarget, Details: f.evidence()}
}

// afterReviewStage is for the set-up, a criterion or the reviewer of a review.
func (f RunEndFacts) afterReviewStage() Outcome {
	reason := f.Ending.Reason
	switch {
	case f.Run.Step == StepCriterion && f.judgesWork():
		return Outcome{Action: RecordVerdict, Details: f.evidence()}
	case f.Run.Kind == RunOfCommand && f.succeeded():
		return Outcome{Action: ContinueReview}
	case f.Run.Step == StepReview && (!f.SentencesPending || f.Ending.WaitsForConnector()):
		return Outcome{Action: ContinueReview}
	case reason.Status() == RunInterrupted || reason == ReasonDeadline:
		return Outcome{Action: EndOperation}
	case f.succeeded():
		return f.block(fmt.Sprintf("%s ended its review without reporting a verdict. The work is kept: resume %s to have it reviewed again, or accept it.",
			f.Run.AgentName, f.Task.Key))
	default:
		return f.block(f.Ending.Detail)
	}
}

// judgesWork reports whether a command ran to an end that says something about the work.
func (f RunEndFacts) judgesWork() bool {
	reason := f.Ending.Reason
	return reason == "" || reason == ReasonAgentError || reason == ReasonTimeLimit || reason == ReasonIdleLimit
}

// evidence is how a command ended, and the end of what it printed.
func (f RunEndFacts) evidence() string {
	if f.Ending.ExitCode != nil {
		return fmt.Sprintf("Exit status %d.\n%s", *f.Ending.ExitCode, f.Output)
	}
	return f.Ending.Detail + "\n" + f.Output
}
