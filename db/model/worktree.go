package model

import "strings"

// Leftovers are what closed tasks and removed runs have left in git.
type Leftovers struct {
	Worktrees []Worktree
	// Checkpoints maps a store to the ids of removed runs.
	Checkpoints map[string][]string
}

// Throwaway is the folder of a review or a check, with the epoch of an operation that had it last. Origin is "" if its workspace is gone.
type Throwaway struct {
	Name, WorkspaceID, Origin, OperationID string
	Epoch                                  int64
}

// FolderUse says whether a worktree or a throwaway is somebody's now. One that is kept for later is Wanted too.
type FolderUse struct{ InUse, Wanted bool }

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
	// OwnTarget is its base branch in the person's repository. It is empty until it has been chosen.
	OwnTarget string `json:"-" db:"target"`
	// ParentID is the task into whose branch it goes, and IntoParent is set while that one is open.
	ParentID   *string `json:"-"`
	IntoParent bool    `json:"-"`
	// BaseBranch is the one that its task or else its workspace names.
	BaseBranch  string      `json:"-"`
	MergeMethod MergeMethod `json:"-"`
	// ByPullRequest is set if it, or the parent that it goes into, is delivered so. Its target is
	// then UpstreamBranch of UpstreamRemote, once those have been chosen. WantsPullRequest sets it whatever its workspace says.
	ByPullRequest    bool   `json:"-"`
	WantsPullRequest bool   `json:"-"`
	UpstreamRemote   string `json:"-"`
	UpstreamBranch   string `json:"-"`
	// FinalTarget is the ref that it goes into if it has no parent, or that is closed.
	FinalTarget string `json:"-"`
	// Pushed, PushedFrom and Fetched are those of its PullRequest.
	Pushed     string `json:"-"`
	PushedFrom string `json:"-"`
	Fetched    string `json:"-"`
	// Base and Tip are the ends of its change, and Reviewed is the tip that a review sees.
	Base     string `json:"-"`
	Tip      string `json:"-"`
	Reviewed string `json:"-"`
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

// Pushes reports whether accepting its task pushes it.
func (w Worktree) Pushes() bool { return w.ByPullRequest && !w.IntoParent }

// TargetName is what people call its target.
func (w Worktree) TargetName() string {
	return strings.TrimPrefix(strings.TrimPrefix(w.Target, "refs/heads/"), "refs/remotes/")
}
