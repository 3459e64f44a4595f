package model

// Rewind took a task's files and transcript back to before one of its runs.
type Rewind struct {
	Record
	CompanyID string `json:"companyId"`
	TaskID    string `json:"taskId"`
	RunID     string `json:"runId" doc:"The first of the runs that it took back."`
	FileCount int    `json:"fileCount"`
	UndoneAt  *Time  `json:"undoneAt" format:"date-time"`
	Undoable  bool   `json:"undoable" doc:"It can be undone, unless a later rewind that went further back has to be undone first, or retention has removed its checkpoints."`

	LastRun     int64      `json:"-"`
	PriorStatus TaskStatus `json:"-"`
	PriorReason *string    `json:"-"`
}

// RewoundWork is the work that a rewind takes back, or that undoing one brings back.
type RewoundWork struct {
	// From is the chosen run, and Runs are the work runs from it on, oldest first.
	From Run
	Runs []Run
	// Worktree is nil if they worked in the workspace itself.
	Worktree *Worktree
	// Instead, for an undo, is the first of the unmerged runs that have taken their place.
	Instead *Run
}

// Merged reports whether the task has been merged since the stretch began.
func (s RewoundWork) Merged() bool { return s.From.Seq <= OrZero(s.Worktree).MergedRun }
