package model

import "strings"

// Leftovers are what closed tasks and removed runs have left in git.
type Leftovers struct {
	Worktrees []Worktree
	// Checkpoints maps a store to the ids of removed runs.
	Checkpoints map[string][]string
}

// CheckpointsToMove are those that an upgrade found in one of the person's repositories.
type CheckpointsToMove struct {
	Origin, Store string
	// Wanted are the ids of runs that still have checkpoints, and Forgotten those of the others.
	Wanted, Forgotten Strings
	// Leave is set in a copy of the data folder, whose original needs them too.
	Leave bool
}

// Worktree is a task's own checkout of its workspace. Its id is the task's.
type Worktree struct {
	Record
	CompanyID      string  `json:"companyId"`
	TaskKey        string  `json:"taskKey"`
	WorkspaceID    string  `json:"workspaceId"`
	Folder         string  `json:"folder"`
	Branch         string  `json:"branch" doc:"Empty until its first run has made it."`
	Target         string  `json:"target" db:"current_target" doc:"The ref that it is merged into."`
	Kept           *string `json:"kept" doc:"Why it was not removed when its task was closed."`
	PullRequestURL *string `json:"pullRequestUrl" db:"pull_request_url"`

	// Origin is the workspace's folder, and Root the top of the worktree.
	Origin    string  `json:"-"`
	Root      string  `json:"-"`
	CopyFiles Strings `json:"-"`
	SetUp     bool    `json:"-"`
	// Behind is set when its next run must first be given its target's changes.
	Behind  bool `json:"-"`
	Removed bool `json:"-"`
	// OwnTarget is where it goes if it has no parent, or that is closed. It is empty until it has been chosen.
	OwnTarget string `json:"-" db:"target"`
	// ParentID is the task into whose branch it goes, and IntoParent is set while that one is open.
	ParentID   *string `json:"-"`
	IntoParent bool    `json:"-"`
	// BaseBranch is the one that its task or else its workspace names.
	BaseBranch  string      `json:"-"`
	MergeMethod MergeMethod `json:"-"`
	// Base and Tip are the ends of its change, Reviewed is the tip that a review sees, and Pushed that of its pull request.
	Base     string `json:"-"`
	Tip      string `json:"-"`
	Reviewed string `json:"-"`
	Pushed   string `json:"-"`
	// OnlyCopy says why it must stay: it has something that was submitted, and is nowhere else.
	OnlyCopy string `json:"-"`
	// MergeOnto and MergeCommit are its last merge, MergedTip what that took, and MergedRun the seq of the last run in it.
	MergeOnto    string  `json:"-"`
	MergeCommit  string  `json:"-"`
	MergedTip    string  `json:"-"`
	MergedRun    int64   `json:"-"`
	RevertCommit *string `json:"-"`
}

// Change is a task's own change: the way from one commit to another.
type Change struct{ Base, Tip string }

// WantedBranch is the name of its branch, unless the repository has one of that name.
func (w Worktree) WantedBranch() string { return "agentco/" + strings.ToLower(w.TaskKey) }
