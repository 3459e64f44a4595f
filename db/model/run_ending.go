package model

import "time"

// MaxAutoResumes is how often in a row an agent's autoResume restarts a task.
const MaxAutoResumes = 3

// Ending is how a run ended. Its zero value is success.
type Ending struct {
	Reason Reason
	// Detail is the reason in words. It becomes the blocked task's reason.
	Detail   string
	ExitCode *int
	// ResetAt is when a rate limit lifts, if known.
	ResetAt time.Time
	// Refused is set if the run failed because the provider refused its conversation.
	Refused bool
	// OwnLogin is set if the login that was refused is the agent's alone, and not its connector's.
	OwnLogin bool
	// TaskAtFault is set if the provider keeps failing this task, and serves others.
	TaskAtFault bool
	// Checkpoint is the one that a work run ended with.
	Checkpoint string
	// SandboxNotes say what became of things that its sandbox has left.
	SandboxNotes []string
	// Draft is the merged result as a run of the commit hooks has left it.
	Draft string
	// FilesKey stands for the files that a criterion or a check ran on. Inherited is set if those had an earlier set-up or build.
	FilesKey  string
	Inherited bool
	// Change is where the task's worktree then stands, and Unmerged says whether that is something to merge.
	Change   Change
	Unmerged bool
	// Sources are the commits that the lines of Change come from.
	Sources Strings
	// Uncommitted says in words why git could not commit what the run left, and Unfinished what the agent has to finish first.
	Uncommitted, Unfinished string
	// Notes go with the submission. OnlyCopy is set if the worktree must stay for one of its artifacts, and says which.
	Notes    Strings
	OnlyCopy string
}

// Trouble returns what the ending says of the run's connector, or "".
func (e Ending) Trouble() Trouble {
	switch {
	case e.Reason == ReasonUnavailable:
		return TroubleUnavailable
	case e.Reason == ReasonAuthRequired && !e.OwnLogin:
		return TroubleSignIn
	}
	return ""
}

// WaitsForConnector reports whether the run is to be repeated, at no cost to its task, once a connector can take it.
func (e Ending) WaitsForConnector() bool {
	return e.Reason == ReasonRateLimited || (e.Trouble() != "" && !e.TaskAtFault)
}

// HasResult reports whether what the run left can be reviewed and merged.
func (e Ending) HasResult() bool { return e.Uncommitted == "" && e.Unfinished == "" }

// GetsHandoff reports whether a run that ends for a reason leaves a handoff.
func (run Run) GetsHandoff(reason Reason) bool {
	return run.Obstacle != "" || reason != "" && (run.Step == StepWork || reason.Status() == RunInterrupted)
}
