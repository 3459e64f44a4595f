package folders

import (
	"cmp"
	"context"
	"crypto/rand"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/db"
)

// CreateWorkspace stores a new workspace, and first clones its repository if it has one and no files.
func (k *Keeper) CreateWorkspace(ctx context.Context, companyID string, edit db.Edit[db.WorkspaceFields]) (db.Workspace, error) {
	if w, replayed, err := db.Replay[db.Workspace](ctx, k.Store); replayed || err != nil {
		return w, err
	}
	var wanted db.WorkspaceFields
	if err := cmp.Or(edit(&wanted), wanted.Check()); err != nil {
		return db.Workspace{}, err
	}
	entries, _ := os.ReadDir(wanted.LocalPath)
	if wanted.RepoURL == "" || len(entries) > 0 || (wanted.LocalPath != "" && !filepath.IsAbs(wanted.LocalPath)) {
		return k.Store.CreateWorkspace(ctx, companyID, edit)
	}
	name := strings.TrimSuffix(path.Base(strings.NewReplacer(":", "/", `\`, "/").Replace(wanted.RepoURL)), ".git")
	dir := cmp.Or(wanted.LocalPath, filepath.Join(k.Home.Path("clones"), name+"-"+strings.ToLower(rand.Text()[:6])))
	cloning, cancel := context.WithTimeout(ctx, networkPatience)
	defer cancel()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(dir), 0o700), k.reader().Clone(cloning, wanted.RepoURL, wanted.RepoRef, dir)); err != nil {
		return db.Workspace{}, db.Errorf(db.Invalid, "%s", Sentence(wanted.RepoURL+" could not be cloned", err))
	}
	w, err := k.Store.CreateWorkspace(ctx, companyID, func(w *db.WorkspaceFields) error {
		err := edit(w)
		w.LocalPath, w.Name = dir, cmp.Or(w.Name, name)
		return err
	})
	if err != nil && wanted.LocalPath == "" {
		_ = os.RemoveAll(dir)
	}
	return w, err
}

// CanOpenPullRequests reports whether gh is installed.
func (k *Keeper) CanOpenPullRequests() bool { return k.reader().HasGH() }

// PullRequest pushes the branch of a task in review, and opens a pull request for it unless it has one.
func (k *Keeper) PullRequest(ctx context.Context, taskID string) (db.Task, error) {
	task, err := k.Store.Task(ctx, taskID)
	switch {
	case err != nil:
		return task, err
	case task.Branch == nil || task.SubmissionID == nil || task.Status == db.TaskInProgress:
		return task, db.Errorf(db.Conflict, "%s has no submitted work on a branch. Only a task in a workspace with worktree isolation has one.", task.Key)
	case !k.CanOpenPullRequests():
		return task, db.Errorf(db.Conflict, `A pull request takes GitHub's gh, which is not installed. Install it, and run "gh auth login".`)
	}
	w, err := k.Store.WorktreeOf(ctx, taskID)
	if err != nil {
		return task, err
	}
	submissions, err := k.Store.Submissions(ctx, taskID, db.Page{Limit: 1})
	if err != nil {
		return task, err
	}
	pushing, cancel := context.WithTimeout(ctx, networkPatience)
	defer cancel()
	url, err := k.reader().PullRequest(pushing, gitWorktree(*w), task.Key+": "+task.Title, submissions.Items[0].Summary)
	if err == nil {
		err = k.Store.NotePullRequest(ctx, *w, url)
	}
	if err != nil {
		return task, refusal("No pull request was opened for "+task.Key, err)
	}
	return k.Store.Task(ctx, taskID)
}
