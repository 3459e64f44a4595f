package db

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// Isolation says how tasks share a workspace.
type Isolation string

// With IsolationShared one run at a time works in the folder itself, and with
// IsolationWorktree each task has a branch and a worktree of its own.
const (
	IsolationShared   Isolation = "shared"
	IsolationWorktree Isolation = "worktree"
)

// MergeMethod says what a task's change becomes in its target's history.
type MergeMethod string

// MergeSquash makes one commit, MergeCommit a merge of the task's commits, and MergeRebase puts those in a line.
const (
	MergeSquash MergeMethod = "squash"
	MergeCommit MergeMethod = "merge"
	MergeRebase MergeMethod = "rebase"
)

// WorkspaceFields are the fields of a workspace that can be set.
type WorkspaceFields struct {
	Name         string      `json:"name" doc:"By default the folder's name."`
	LocalPath    string      `json:"localPath" doc:"The absolute path of a folder. With a repoUrl it must be missing, empty or a clone of that repository. A new workspace can then leave it out."`
	RepoURL      string      `json:"repoUrl" doc:"A repository to clone into the folder."`
	RepoRef      string      `json:"repoRef" doc:"The branch, tag or commit of repoUrl to check out."`
	IsPrimary    bool        `json:"isPrimary" doc:"The company's primary workspace takes the tasks that name no other."`
	Isolation    Isolation   `json:"isolation" enum:"shared,worktree" doc:"A folder that is not in git works as shared, whatever this says."`
	SetupCommand string      `json:"setupCommand" doc:"A shell command that is run once in each new worktree, or in a shared folder before its next task. Setting it takes the admin scope."`
	CheckCommand string      `json:"checkCommand" doc:"A shell command that must pass before a task is done: on the merged result, or in a shared folder after the work. Setting it takes the admin scope."`
	BaseBranch   string      `json:"baseBranch" doc:"The branch that tasks start from and are merged into. By default the one that is checked out when a task starts."`
	MergeMethod  MergeMethod `json:"mergeMethod" enum:"squash,merge,rebase" doc:"squash, the default, lands a task as one commit. merge and rebase keep its own commits."`
	CopyFiles    Strings     `json:"copyFiles" doc:"Untracked files, folders or patterns, such as .env, that are copied into each worktree and never committed."`
}

// Workspace is a folder in which agents work.
type Workspace struct {
	Record
	WorkspaceFields
	CompanyID       string  `json:"companyId"`
	RealPath        string  `json:"realPath" doc:"localPath with its links resolved; the lock is on this."`
	Resource        string  `json:"-"`
	LockHolderRunID *string `json:"lockHolderRunId" doc:"The run that holds this folder, or one above or below it."`
	LockHolder      *string `json:"lockHolder" doc:"Who holds it, in words. That can also be a review, a merge or a rewind."`
	Git             bool    `json:"git" db:"-" doc:"Whether the folder is in a git repository, which worktrees, checkpoints, diffs and rewinds need."`
	Repository      string  `json:"-"`
	// SetUpWith is the set-up command that last succeeded in the folder itself.
	SetUpWith string `json:"-"`
}

var workspaces = table[Workspace]{
	name: "workspaces", noun: "workspace",
	query: `SELECT r.*, (SELECT l.holder FROM leases l JOIN runs ON runs.id = l.holder WHERE ` + overlaps("r.resource") + `) AS lock_holder_run_id,
		(SELECT l.label FROM leases l WHERE ` + overlaps("r.resource") + `) AS lock_holder FROM workspaces r`,
	fill: func(_ *tx, w *Workspace) error {
		w.Git = RepositoryOf(w.RealPath) != ""
		return nil
	},
}

// Workspace returns one workspace.
func (s *Store) Workspace(ctx context.Context, id string) (Workspace, error) {
	return workspaces.read(ctx, s, id)
}

// Workspaces lists a company's workspaces, oldest first.
func (s *Store) Workspaces(ctx context.Context, companyID string, page Page) (List[Workspace], error) {
	return workspaces.page(ctx, s, inCompany(companyID), page)
}

// CreateWorkspace stores a new workspace.
func (s *Store) CreateWorkspace(ctx context.Context, companyID string, edit Edit[WorkspaceFields]) (Workspace, error) {
	return creating(ctx, s, companyID, newWorkspace(companyID), edit, (*tx).saveWorkspace)
}

func newWorkspace(companyID string) Workspace {
	return Workspace{CompanyID: companyID, WorkspaceFields: WorkspaceFields{Isolation: IsolationShared, MergeMethod: MergeSquash}}
}

// UpdateWorkspace changes a workspace. Its path cannot change under a live run.
// The caller makes sure that a new path has the commits of its open worktrees.
func (s *Store) UpdateWorkspace(ctx context.Context, id string, edit Edit[WorkspaceFields]) (Workspace, error) {
	return updating(ctx, s, workspaces, id, edit, (*tx).saveWorkspace)
}

func (t *tx) saveWorkspace(w Workspace, edit Edit[WorkspaceFields]) (Workspace, error) {
	oldPath, oldRealPath := w.LocalPath, w.RealPath
	if err := edit(&w.WorkspaceFields); err != nil {
		return w, err
	}
	if w.ID == "" || w.LocalPath != oldPath {
		var err error
		if w.RealPath, err = t.store.ResolveFolder(w.LocalPath); err != nil {
			return w, err
		}
		if err := t.refuseWhileWorkedIn(w); err != nil {
			return w, err
		}
		if err := t.followWorkspace(w, oldRealPath); err != nil {
			return w, err
		}
		w.LocalPath, w.SetUpWith = filepath.Clean(w.LocalPath), ""
	}
	if w.ID == "" && w.Name == "" {
		w.Name = filepath.Base(w.LocalPath)
	}
	if err := checkName("name", &w.Name); err != nil {
		return w, err
	}
	if err := checkOneOf("isolation", w.Isolation, IsolationShared, IsolationWorktree); err != nil {
		return w, err
	}
	if err := checkOneOf("mergeMethod", w.MergeMethod, MergeSquash, MergeCommit, MergeRebase); err != nil {
		return w, err
	}
	if err := w.Check(); err != nil {
		return w, err
	}
	if err := t.exec("UPDATE workspaces SET is_primary = 0 WHERE company_id = ? AND ?", w.CompanyID, w.IsPrimary); err != nil {
		return w, err
	}
	values := columnsOf(w.WorkspaceFields).with("company_id", w.CompanyID).with("set_up_with", w.SetUpWith).
		with("real_path", w.RealPath).with("resource", folderResource(w.RealPath)).with("repository", RepositoryOf(w.RealPath))
	return workspaces.save(t, w.ID, values, "Workspace "+w.Name, ofCompany(w.CompanyID))
}

// Check tidies the fields that concern git, and refuses those that make no sense.
func (w *WorkspaceFields) Check() error {
	w.RepoURL, w.RepoRef = strings.TrimSpace(w.RepoURL), strings.TrimSpace(w.RepoRef)
	if address, err := url.Parse(w.RepoURL); err == nil && address.User != nil && strings.HasPrefix(address.Scheme, "http") {
		return Errorf(Invalid, "repoUrl has a user name or password in it, which would be stored. Leave that to git's credential helper.")
	}
	for i, name := range w.CopyFiles {
		if w.CopyFiles[i] = strings.TrimSpace(name); !filepath.IsLocal(w.CopyFiles[i]) {
			return Errorf(Invalid, "copyFiles has %q, and takes only relative paths inside the folder.", name)
		}
	}
	return cmp.Or(checkBaseBranch(&w.BaseBranch), checkCommand("setupCommand", &w.SetupCommand), checkCommand("checkCommand", &w.CheckCommand))
}

// notInBranchName matches what git allows in no name of a branch.
var notInBranchName = regexp.MustCompile(`[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|(^|/)\.|\.lock(/|$)|^[-/]|[/.]$|^(@|HEAD)$`)

func checkBaseBranch(name *string) error {
	*name = strings.TrimPrefix(strings.TrimSpace(*name), "refs/heads/")
	if len(*name) > 255 || notInBranchName.MatchString(*name) {
		return Errorf(Invalid, "baseBranch is %q, which git does not allow as the name of a branch.", oneLine(*name, 100))
	}
	return nil
}

// needsSetUp reports whether the set-up command has yet to run where a task works: in its worktree, or with nil in the folder itself.
func (w *Workspace) needsSetUp(worktree *Worktree) bool {
	if w.SetupCommand == "" {
		return false
	}
	if worktree != nil {
		return !worktree.SetUp
	}
	return w.SetUpWith != w.SetupCommand
}

// noteSetUp records that a run of the set-up command has succeeded, in a task's worktree or in the workspace's own folder.
func (t *tx) noteSetUp(run Run) error {
	if err := worktrees.update(t, run.TaskID, columns{"set_up": true}); err != nil {
		return err
	}
	return t.exec("UPDATE workspaces SET set_up_with = ? WHERE id = ? AND real_path = ?", run.Command, run.WorkspaceID, run.Folder)
}

// refreshWorkspace follows a workspace's links anew and looks for git, since
// both may have changed. If the folder has gone, the last known path is locked,
// and the run fails with the cause when it starts.
func (t *tx) refreshWorkspace(w *Workspace) error {
	resolved, err := t.store.ResolveFolder(w.LocalPath)
	if err != nil || (resolved == w.RealPath && RepositoryOf(resolved) == w.Repository) {
		return nil //nolint:nilerr // See above.
	}
	old := w.RealPath
	w.RealPath, w.Repository = resolved, RepositoryOf(resolved)
	if isGone(old) {
		if err := t.followWorkspace(*w, old); err != nil {
			return err
		}
	}
	return workspaces.update(t, w.ID, columns{"real_path": resolved, "resource": folderResource(resolved), "repository": w.Repository})
}

// ResolveFolder returns the real path of a folder that may be a workspace.
func (s *Store) ResolveFolder(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", Errorf(Invalid, "localPath is %q, and must be the absolute path of a folder.", path)
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", Errorf(Invalid, "The folder %s does not exist.", path)
	case err != nil:
		return "", Errorf(Invalid, "The folder %s cannot be opened: %v.", path, errors.Unwrap(err))
	case !info.IsDir():
		return "", Errorf(Invalid, "%s is a file, not a folder.", path)
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", Errorf(Invalid, "The folder %s cannot be opened: %v.", path, err)
	}
	if strings.HasPrefix(folderResource(s.dir), folderResource(resolved)) {
		return "", Errorf(Invalid, "The folder %s contains Agentco's data folder, %s. Choose a folder beside or below it.", path, s.dir)
	}
	for _, own := range []string{"runs", "handoffs", "worktrees", "throwaways", "indexes", "stores", "repositories"} {
		if strings.HasPrefix(folderResource(resolved), folderResource(filepath.Join(s.dir, own))) {
			return "", Errorf(Invalid, "The folder %s is one that Agentco fills and empties itself. Choose another.", path)
		}
	}
	return resolved, nil
}

func (t *tx) refuseWhileWorkedIn(w Workspace) error {
	return t.refuseIfAny(Busy, liveTaskKeys+"r.workspace_id = ?", w.ID, "Workspace %s is in use by %s. Stop that first.", w.Name)
}

// RemoveWorkspace forgets a workspace and leaves its folder alone. It refuses
// while anything would send work there, since that work would go elsewhere.
func (s *Store) RemoveWorkspace(ctx context.Context, id string) error {
	return removing(ctx, s, workspaces, id, func(t *tx, w Workspace) error {
		if err := t.refuseWhileWorkedIn(w); err != nil {
			return err
		}
		if err := t.refuseIfAny(Conflict, "SELECT k.key FROM worktrees w JOIN tasks k ON k.id = w.id WHERE NOT w.removed AND k.status "+isOpen+" AND w.workspace_id = ?",
			w.ID, "Workspace %s has the worktrees of %s. Finish or cancel those tasks first.", w.Name); err != nil {
			return err
		}
		if err := t.refuseIfAny(Conflict, `
					SELECT 'agent ' || name FROM agents WHERE workspace_id = ?1 AND status <> 'terminated'
					UNION ALL SELECT 'project ' || name FROM projects WHERE workspace_id = ?1 AND status IN ('planned', 'active')
					UNION ALL SELECT key FROM tasks WHERE workspace_id = ?1 AND status `+isOpen,
			id, "Workspace %s is still used by %s. Give them another workspace first.", w.Name); err != nil {
			return err
		}
		return workspaces.remove(t, id, "Workspace "+w.Name, ofCompany(w.CompanyID))
	})
}
