package model

import "slices"

// Stage is what an operation does next, or was doing when it ended.
//
//agentco:enum
type Stage string

// The stages. Each has a row in Stages.
const (
	StageQueued   Stage = "queued"
	StageRollback Stage = "rollback"
	StageWork     Stage = "work"
	StageSetup    Stage = "setup"
	StageCriteria Stage = "criteria"
	StageReview   Stage = "review"
	StageMerge    Stage = "merge"
	StageHooks    Stage = "hooks"
	StageCheck    Stage = "check"
	StageCommit   Stage = "commit"
	StageGrouped  Stage = "grouped"
	StageLand     Stage = "land"
	StagePushHook Stage = "push_hook"
	StagePush     Stage = "push"

	StageTargetSetup Stage = "target_setup"
	StageTargetCheck Stage = "target_check"
)

// Step says what one run is for. An operation has a Stage, and each run that it starts there has a
// Step: the stage criteria, for one, has a run with the step criterion for each command.
//
//agentco:enum
type Step string

// The steps. Each but StepReply is the run of a stage.
const (
	StepWork      Step = "work"
	StepReview    Step = "review"
	StepReply     Step = "reply"
	StepSetup     Step = "setup"
	StepCriterion Step = "criterion"
	StepCheck     Step = "check"
	StepHooks     Step = "hooks"
	StepPushHook  Step = "push_hook"
)

// These are the git commands that a throwaway is given to run the repository's hooks.
const (
	HooksAlias    = "commit-hooks"
	PushHookAlias = "push-hook"
)

// Stages is the life of an operation, in order. What follows a stage is the next row
// of the same route that is needed. DecideOutcome says when an operation leaves its route.
//
// A new stage that runs a shell command needs a Stage, a Step and a row here, and its words in
// frontend/src/text/stages.ts. One that the app does itself needs a
// function in app/engine/folders/jobs.go instead of a Step.
var Stages = []StageRule{
	{Route: RouteWork, Stage: StageQueued, Doer: ByNobody, Logged: "is queued"},
	{
		Route: RouteWork, Stage: StageRollback, Doer: ByApp, Logged: "is rewinding the run that it replaces",
		Needed: func(f StageFacts) bool { return f.ReplacesRun },
	},
	{Route: RouteWork, Stage: StageWork, Doer: ByAssignee, Step: StepWork, Logged: "is ready for its agent"},

	// Work in a shared folder has no merge, so it is checked here, in that folder. The review is stored only after this.
	{
		Route: RouteReview, Stage: StageCheck, Doer: ByCommand, Step: StepCheck, Logged: "goes on to the check command",
		Needed:  func(f StageFacts) bool { return f.Unchecked },
		Command: func(f StageFacts) string { return f.Workspace.CheckCommand },
		RunName: "The check command",
		Failure: "the workspace's check command fails", Doubted: true,
	},
	{
		Route: RouteReview, Stage: StageSetup, Doer: ByCommand, Step: StepSetup, Logged: "goes on to the set-up command",
		Needed:   func(f StageFacts) bool { return f.Workspace.SetupCommand != "" && f.FreshFolder },
		Prepares: true,
		Command:  func(f StageFacts) string { return f.Workspace.SetupCommand },
		RunName:  "The set-up command",
	},
	{
		Route: RouteReview, Stage: StageCriteria, Doer: ByCommand, Step: StepCriterion, Logged: "goes on to a criterion's command",
		Needed:  func(f StageFacts) bool { return f.NextCriterion != "" },
		Repeats: true,
		Command: func(f StageFacts) string { return f.NextCriterion },
		RunName: "A criterion's command",
	},
	{
		Route: RouteReview, Stage: StageReview, Doer: ByReviewer, Step: StepReview, Logged: "goes on to its reviewer",
		Needed:  func(f StageFacts) bool { return f.SentencesPending && f.HasReviewer },
		Repeats: true,
	},

	// A revert goes this way too.
	{Route: RouteMerge, Stage: StageMerge, Doer: ByApp, Lock: LockRepository, Logged: "is preparing the merged result"},
	{
		Route: RouteMerge, Stage: StageSetup, Doer: ByCommand, Step: StepSetup, Logged: "goes on to the set-up command",
		Needed:   func(f StageFacts) bool { return f.Workspace.SetupCommand != "" },
		Prepares: true,
		Command:  func(f StageFacts) string { return f.Workspace.SetupCommand },
		RunName:  "The set-up command",
		Failure:  "the workspace's setup command fails on the merged result", Doubted: true,
	},
	{
		Route: RouteMerge, Stage: StageHooks, Doer: ByCommand, Step: StepHooks, Logged: "goes on to the commit hooks",
		Needed:  func(f StageFacts) bool { return f.ChangesTarget && f.HasHooks && !f.Committed && !f.CheckFailed },
		Command: func(StageFacts) string { return "git " + HooksAlias },
		RunName: "A commit hook",
		Failure: "a commit hook of the repository refuses it",
		Advice:  "Put right what the hook says. If that is about the message, submit a better commitMessage.",
	},
	{
		Route: RouteMerge, Stage: StageCheck, Doer: ByCommand, Step: StepCheck, Logged: "goes on to the check command",
		Needed:  func(f StageFacts) bool { return f.ChangesTarget && f.Workspace.CheckCommand != "" && !f.JoinsGroup },
		Command: func(f StageFacts) string { return f.Workspace.CheckCommand },
		RunName: "The check command",
		Failure: "the workspace's check command fails on the merged result", Doubted: true,
	},
	{
		Route: RouteMerge, Stage: StageCommit, Doer: ByApp, Lock: LockRepository, Logged: "is making its commit",
		Needed: func(f StageFacts) bool { return f.ChangesTarget && !f.Committed },
	},
	// A merge of a group rests here. If it is woken, it goes this way again from the set-up (db/operation_group.go).
	{
		Route: RouteMerge, Stage: StageGrouped, Doer: ByNobody, Logged: "waits in the merge queue",
		Needed: func(f StageFacts) bool { return f.JoinsGroup },
	},
	{
		Route: RouteMerge, Stage: StageLand, Doer: ByApp, Lock: LockWorkTree, Logged: "is moving the target branch",
		Needed: func(f StageFacts) bool { return !f.Pushes },
	},
	{
		Route: RouteMerge, Stage: StagePushHook, Doer: ByCommand, Step: StepPushHook, Logged: "goes on to the push hook",
		Needed:  func(f StageFacts) bool { return f.Pushes && f.ChangesTarget && f.HasPushHook },
		Command: func(StageFacts) string { return "git " + PushHookAlias },
		RunName: "The push hook",
		Failure: "the repository's push hook refuses it",
		Advice:  "Put right what the hook says.",
	},
	{
		Route: RouteMerge, Stage: StagePush, Doer: ByApp, Lock: LockRepository, Logged: "is pushing its branch",
		Needed: func(f StageFacts) bool { return f.Pushes },
	},

	// A merge whose set-up or check has failed twice finds out here whether the target fails it without the task's change.
	{
		Route: RouteTarget, Stage: StageTargetSetup, Doer: ByCommand, Step: StepSetup, Logged: "tries the set-up command on its target",
		Needed:  func(f StageFacts) bool { return f.Workspace.SetupCommand != "" },
		Command: func(f StageFacts) string { return f.Workspace.SetupCommand },
		RunName: "The target's set-up",
	},
	{
		Route: RouteTarget, Stage: StageTargetCheck, Doer: ByCommand, Step: StepCheck, Logged: "tries the check command on its target",
		Needed:  func(f StageFacts) bool { return f.CheckFailed },
		Command: func(f StageFacts) string { return f.Workspace.CheckCommand },
		RunName: "The target's check",
	},
}

// StageRule is one row of Stages.
type StageRule struct {
	Route Route
	Stage Stage
	Doer  Doer
	// Needed reports whether an operation goes through it. Nil means always.
	Needed func(StageFacts) bool
	// Prepares is set if it is passed over unless a later command of its route is needed.
	Prepares bool
	// Repeats is set if it follows itself for as long as it is needed.
	Repeats bool
	// Lock is what it holds besides its task.
	Lock Lock
	// Logged ends the activity log's sentence, such as "The merge of ACME-1 …".
	Logged string
	// Step is that of its run, if it has one.
	Step Step

	// The rest is for ByCommand. Command returns the shell command, and RunName stands in for an agent's name.
	Command func(StageFacts) string
	RunName string
	// Failure says why a failed command sends the work back to its agent, and Advice
	// what to do about it. By default that is to make the command pass.
	Failure, Advice string
	// Doubted is set if a failure need not be the work's fault, so that the command gets a second try.
	Doubted bool
}

// StageFacts is what decides which stages an operation needs.
type StageFacts struct {
	Workspace Workspace
	// ReplacesRun is set if the operation has interrupted a run whose work it is to take back.
	ReplacesRun bool
	// Unchecked is set if the work is in a shared folder, and has yet to pass the check command.
	Unchecked bool
	// FreshFolder is set if the review takes place in a throwaway that has not been set up.
	FreshFolder bool
	// NextCriterion is the first of the review's commands that has no verdict, or "".
	NextCriterion string
	// SentencesPending is set if a sentence has no verdict, and HasReviewer if there is an agent who may give it.
	SentencesPending, HasReviewer bool
	// ChangesTarget is set unless the merged result is what the target has already.
	ChangesTarget bool
	// HasHooks is set if the repository has commit hooks.
	HasHooks bool
	// JoinsGroup is set while a merge that shares its check has yet to make its commit, and Committed once it has.
	JoinsGroup, Committed bool
	// Pushes is set if the result goes to a pull request, and HasPushHook if a hook must pass before that.
	Pushes, HasPushHook bool
	// CheckFailed is set if it is the check that has failed on the merged result, and not the set-up.
	CheckFailed bool
}

// Route is a stretch of stages with one purpose. Work goes on to its review in the
// same operation. A merge, or a revert, is an operation of its own.
type Route int

// The routes.
const (
	RouteWork Route = iota
	RouteReview
	RouteMerge
	RouteTarget
)

// Doer says who does a stage.
type Doer int

// The doers.
const (
	// ByNobody only waits for other operations.
	ByNobody Doer = iota
	// ByAssignee is a run that waits its turn among the tasks that are todo.
	ByAssignee
	// ByReviewer and ByCommand are runs that start before any new work.
	ByReviewer
	ByCommand
	// ByApp is a job: the app does it in git, with no run.
	ByApp
)

// Lock is what a stage has to itself.
type Lock int

// The locks.
const (
	// LockFolder is the folder that the stage takes place in.
	LockFolder Lock = iota
	// LockRepository is the right to merge, which a merge keeps until it ends.
	LockRepository
	// LockWorkTree is the person's whole checkout, also where the workspace is only a part of it.
	LockWorkTree
)

// StageAfter returns the stage of a route that follows one which has ended well, or "" at the
// route's end. With an empty done, that is the first one that is needed.
func StageAfter(route Route, done Stage, facts StageFacts) Stage {
	at := slices.IndexFunc(Stages, func(rule StageRule) bool { return rule.Route == route && rule.Stage == done })
	if at >= 0 && Stages[at].Repeats {
		return firstNeeded(Stages[at:], route, facts)
	}
	return firstNeeded(Stages[at+1:], route, facts)
}

func firstNeeded(rules []StageRule, route Route, facts StageFacts) Stage {
	needed := func(rule StageRule) bool { return rule.Route == route && (rule.Needed == nil || rule.Needed(facts)) }
	neededCommand := func(rule StageRule) bool { return rule.Doer == ByCommand && needed(rule) }
	for i, rule := range rules {
		if needed(rule) && (!rule.Prepares || slices.ContainsFunc(rules[i+1:], neededCommand)) {
			return rule.Stage
		}
	}
	return ""
}

// Rule returns the row of the stage at which an operation stands.
func (op Operation) Rule() StageRule {
	merging := op.Kind.MovesTarget() && !op.ChecksInPlace()
	var found StageRule
	for _, rule := range Stages {
		// A stage that is on two routes has a row for each, and the merge's comes last.
		if rule.Stage == op.Stage && (found.Stage == "" || merging) {
			found = rule
		}
	}
	return found
}

// StartsByItself reports whether the dispatcher starts the stage as soon as it can, with no turn to wait for.
func (rule StageRule) StartsByItself() bool { return rule.Doer != ByNobody && rule.Doer != ByAssignee }

// RunName returns what the run of a command is called.
func (s Step) RunName() string {
	for _, rule := range Stages {
		if rule.Step == s {
			return rule.RunName
		}
	}
	return ""
}
