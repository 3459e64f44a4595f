package model

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// Isolation says how tasks share a workspace.
//
//agentco:enum
type Isolation string

// With IsolationShared one run at a time works in the folder itself, and with
// IsolationWorktree each task has a branch and a worktree of its own.
const (
	IsolationShared   Isolation = "shared"
	IsolationWorktree Isolation = "worktree"
)

// MergeMethod says what a task's change becomes in its target's history.
//
//agentco:enum
type MergeMethod string

// MergeSquash makes one commit, MergeCommit a merge of the task's commits, and MergeRebase puts those in a line.
const (
	MergeSquash MergeMethod = "squash"
	MergeCommit MergeMethod = "merge"
	MergeRebase MergeMethod = "rebase"
)

// WorkDelivery says what accepting a task does.
//
//agentco:enum
type WorkDelivery string

// DeliverByMerge merges it on this computer. DeliverByPullRequest pushes its branch, and opens a pull request.
const (
	DeliverByMerge       WorkDelivery = "merge"
	DeliverByPullRequest WorkDelivery = "pull_request"
)

// WorkspaceFields are the fields of a workspace that can be set.
type WorkspaceFields struct {
	Name              string       `json:"name" doc:"By default the folder's name."`
	LocalPath         string       `json:"localPath" text:"line" doc:"The absolute path of a folder. With a repoUrl it must be missing, empty or a clone of that repository. A new workspace can then leave it out."`
	RepoURL           string       `json:"repoUrl" text:"line" doc:"A repository to clone into the folder."`
	RepoRef           string       `json:"repoRef" doc:"The branch, tag or commit of repoUrl to check out."`
	IsPrimary         bool         `json:"isPrimary" doc:"The company's primary workspace takes the tasks that name no other."`
	Isolation         Isolation    `json:"isolation" doc:"A folder that is not in git works as shared, whatever this says."`
	SetupCommand      string       `json:"setupCommand" text:"own" doc:"A shell command that is run once in each new worktree, or in a shared folder before its next task. Setting it takes the admin scope."`
	SetupInputs       Strings      `json:"setupInputs" text:"line" doc:"The tracked files, folders or patterns on which the set-up depends, such as package-lock.json and **/package.json. While they are unchanged, a warm folder skips it. With none, any change of a file needs a new set-up."`
	CheckCommand      string       `json:"checkCommand" text:"own" doc:"A shell command that must pass before a task is done: on the merged result, or in a shared folder after the work. Setting it takes the admin scope."`
	PreviewCommand    string       `json:"previewCommand" text:"own" doc:"A shell command that serves a task's work on the port AGENTCO_PORT, for you to try it. Setting it takes the admin scope."`
	BaseBranch        string       `json:"baseBranch" doc:"The branch that tasks start from and are merged into. By default the one that is checked out when a task starts."`
	MergeMethod       MergeMethod  `json:"mergeMethod" doc:"squash, the default, lands a task as one commit. merge and rebase keep its own commits."`
	Delivery          WorkDelivery `json:"delivery" doc:"What accepting a task does: merge, the default, merges it here, and pull_request pushes it and opens one. That takes worktrees, and turns them on."`
	DraftPullRequests bool         `json:"draftPullRequests" doc:"Open pull requests as drafts."`
	IssueLabel        string       `json:"issueLabel" doc:"Each open issue of its GitHub repository that has this label becomes a task."`
	IssueAgentID      *string      `json:"issueAgentId" doc:"The agent that gets those tasks; null for the backlog."`
	CopyFiles         Strings      `json:"copyFiles" text:"line" doc:"Untracked files, folders or patterns, such as .env, that are copied into each worktree and never committed."`
	Sandbox           Sandbox      `json:"sandbox" doc:"What its sandbox allows beyond the defaults. A list that is left out stays as it is. Changing it takes the admin scope."`
}

// Workspace is a folder in which agents work.
type Workspace struct {
	Record
	WorkspaceFields
	CompanyID           string  `json:"companyId"`
	RealPath            string  `json:"realPath" doc:"localPath with its links resolved; the lock is on this."`
	Resource            string  `json:"-"`
	LockHolderRunID     *string `json:"lockHolderRunId" doc:"The run that holds this folder, or one above or below it."`
	LockHolder          *string `json:"lockHolder" doc:"Who holds it, in words. That can also be a review, a merge or a rewind."`
	Git                 bool    `json:"git" db:"-" doc:"Whether the folder is in a git repository, which worktrees, checkpoints, diffs and rewinds need."`
	Repository          string  `json:"-"`
	ProposedSetupInputs Strings `json:"proposedSetupInputs" db:"-" doc:"The usual setupInputs of its set-up command, if that is a known package manager's. Add any file that an install script reads."`
	// SetUpWith is the set-up command that last succeeded in the folder itself.
	SetUpWith string `json:"-"`
}

func NewWorkspace(companyID string) Workspace {
	return Workspace{CompanyID: companyID, WorkspaceFields: WorkspaceFields{Isolation: IsolationShared, MergeMethod: MergeSquash, Delivery: DeliverByMerge}}
}

// Check tidies the fields that concern git, and refuses those that make no sense.
func (w *WorkspaceFields) Check() error {
	w.RepoURL, w.RepoRef = strings.TrimSpace(w.RepoURL), strings.TrimSpace(w.RepoRef)
	if address, err := url.Parse(w.RepoURL); err == nil && address.User != nil && strings.HasPrefix(address.Scheme, "http") {
		return FieldErrorf("repoUrl", "has a user name or password in it, which would be stored. Leave that to git's credential helper.")
	}
	for i, name := range w.CopyFiles {
		w.CopyFiles[i] = strings.TrimSpace(name)
		if !filepath.IsLocal(w.CopyFiles[i]) {
			return FieldErrorf("copyFiles", "has %q, and takes only relative paths inside the folder.", name)
		}
	}
	if w.IssueLabel = strings.TrimSpace(w.IssueLabel); strings.Contains(w.IssueLabel, ",") || len([]rune(w.IssueLabel)) > 50 {
		return FieldErrorf("issueLabel", "is %q, and must be one label of up to 50 characters, without a comma.", OneLine(w.IssueLabel, 100))
	}
	return cmp.Or(CheckBaseBranch(&w.BaseBranch), checkSetupInputs(w.SetupInputs), checkCommand("setupCommand", &w.SetupCommand), checkCommand("checkCommand", &w.CheckCommand),
		checkCommand("previewCommand", &w.PreviewCommand))
}

// FitIsolation turns worktrees on for pull requests, and refuses to turn them off. before is the isolation that it had.
func (w *WorkspaceFields) FitIsolation(before Isolation) error {
	if w.Delivery != DeliverByPullRequest || w.Isolation == IsolationWorktree {
		return nil
	}
	if before == IsolationWorktree {
		return ErrorAt("isolation", "must be a working copy for each task, since a pull request needs a branch.",
			Errorf(Invalid, "isolation is shared, and a pull request needs a branch for each task. Set delivery to merge too."))
	}
	w.Isolation = IsolationWorktree
	return nil
}

// notInBranchName matches what git allows in no name of a branch.
var notInBranchName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|(^|/)\.|\.lock(/|$)|^[-/]|[/.]$|^(@|HEAD)$`)
})

func CheckBaseBranch(name *string) error {
	*name = strings.TrimPrefix(strings.TrimSpace(*name), "refs/heads/")
	if len(*name) > 255 || notInBranchName().MatchString(*name) {
		return FieldErrorf("baseBranch", "is %q, which git does not allow as the name of a branch.", OneLine(*name, 100))
	}
	return nil
}

// NeedsSetUp reports whether the set-up command has yet to run where a task works: in its worktree, or with nil in the folder itself.
func (w *Workspace) NeedsSetUp(worktree *Worktree) bool {
	if w.SetupCommand == "" {
		return false
	}
	if worktree != nil {
		return !worktree.SetUp
	}
	return w.SetUpWith != w.SetupCommand
}
