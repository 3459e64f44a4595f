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
	// Checkpoint is the one that a work run ended with.
	Checkpoint string
	// SandboxNotes say what became of things that its sandbox has left.
	SandboxNotes []string
	// Draft is the merged result as a run of the commit hooks has left it.
	Draft string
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

// HasResult reports whether what the run left can be reviewed and merged.
func (e Ending) HasResult() bool { return e.Uncommitted == "" && e.Unfinished == "" }

// GetsHandoff reports whether a run that ends for a reason leaves a handoff.
func (run Run) GetsHandoff(reason Reason) bool {
	return run.Obstacle != "" || reason != "" && (run.Step == StepWork || reason.Status() == RunInterrupted)
}
