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
	"github.com/agentco/agentco/db/model"
)

// CreateWorkspace stores a new workspace, and first clones its repository if it has one and no files.
func (fm *Manager) CreateWorkspace(ctx context.Context, companyID string, edit model.Edit[model.WorkspaceFields]) (model.Workspace, error) {
	if w, replayed, err := db.Replay[model.Workspace](ctx, fm.Store); replayed || err != nil {
		return w, err
	}
	var wanted model.WorkspaceFields
	if err := cmp.Or(edit(&wanted), wanted.Check()); err != nil {
		return model.Workspace{}, err
	}
	dir, name := wanted.LocalPath, ""
	if wanted.RepoURL != "" && !hasFiles(dir) {
		name = strings.TrimSuffix(path.Base(strings.NewReplacer(":", "/", `\`, "/").Replace(wanted.RepoURL)), ".git")
		dir = cmp.Or(dir, filepath.Join(fm.Home.Path("clones"), name+"-"+strings.ToLower(rand.Text()[:6])))
	}
	if err := fm.ensureClone(ctx, wanted.RepoURL, wanted.RepoRef, dir); err != nil {
		return model.Workspace{}, err
	}
	w, err := fm.Store.CreateWorkspace(ctx, companyID, func(w *model.WorkspaceFields) error {
		err := edit(w)
		w.LocalPath, w.Name = dir, cmp.Or(w.Name, name)
		return err
	})
	if err != nil && dir != wanted.LocalPath {
		_ = os.RemoveAll(dir)
	}
	return w, err
}

// UpdateWorkspace changes a workspace. If that changes its repository or its folder, the two must fit as for a new one.
func (fm *Manager) UpdateWorkspace(ctx context.Context, id string, edit model.Edit[model.WorkspaceFields]) (model.Workspace, error) {
	old, err := fm.Store.Workspace(ctx, id)
	if err != nil {
		return old, err
	}
	wanted := old.WorkspaceFields
	if err := cmp.Or(edit(&wanted), wanted.Check()); err != nil {
		return old, err
	}
	// Whoever clears the repository need not clear its ref as well.
	cleared := wanted.RepoURL == "" && wanted.RepoRef == old.RepoRef
	changed := wanted.RepoURL != old.RepoURL || wanted.RepoRef != old.RepoRef || wanted.LocalPath != old.LocalPath
	if changed && !cleared {
		if err := fm.ensureClone(ctx, wanted.RepoURL, wanted.RepoRef, wanted.LocalPath); err != nil {
			return old, err
		}
	}
	if wanted.LocalPath != old.LocalPath {
		if err := fm.checkMove(ctx, old, wanted.LocalPath); err != nil {
			return old, err
		}
	}
	return fm.Store.UpdateWorkspace(ctx, id, func(w *model.WorkspaceFields) error {
		err := edit(w)
		if cleared {
			w.RepoRef = ""
		}
		return err
	})
}

// checkMove refuses to take the open worktrees of a workspace to a folder that is not their repository's.
func (fm *Manager) checkMove(ctx context.Context, w model.Workspace, path string) error {
	if _, err := fm.Store.ResolveFolder(path); err != nil {
		return err
	}
	open, err := fm.Store.OpenWorktrees(ctx, w.ID)
	if err != nil {
		return err
	}
	for _, worktree := range open {
		if !fm.reader("").HasCommit(ctx, path, cmp.Or(worktree.Tip, "refs/heads/"+worktree.Branch)) {
			return model.Errorf(model.Conflict, "Workspace %s has the working copy of %s, and the repository in %s lacks its commits. Name the folder that the repository has moved to, or finish or cancel that task first.",
				w.Name, worktree.TaskKey, path)
		}
	}
	return nil
}

// ensureClone makes sure that dir holds the repository at url, if there is one. It
// clones into a folder that is missing or empty, and never changes one that has files.
func (fm *Manager) ensureClone(ctx context.Context, url, ref, dir string) error {
	if url == "" && ref != "" {
		return model.ErrorAt("repoRef", "needs a repository URL to clone it from. Give one, or leave this empty.",
			model.Errorf(model.Invalid, "repoRef is %q, and there is no repository to clone it from. Give its URL, or leave this empty and check out the branch in the folder.", ref))
	}
	// The store refuses a path that is not absolute.
	if url == "" || !filepath.IsAbs(dir) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, networkTimeout)
	defer cancel()
	if hasFiles(dir) {
		if err := fm.reader("").CheckClone(ctx, url, ref, dir); err != nil {
			cause := Sentence(url+" cannot be cloned into "+dir, err)
			reason := "does not fit the folder. " + cause + " Choose a new or empty folder, or leave this empty to use the folder as it is."
			return model.ErrorAt("repoUrl", reason,
				model.Errorf(model.Invalid, "%s Choose a new or empty folder, or name no repository URL and no branch to use this one as it is.", cause))
		}
		return nil
	}
	if err := cmp.Or(os.MkdirAll(filepath.Dir(dir), 0o700), fm.reader("").Clone(ctx, url, ref, dir)); err != nil {
		return model.ErrorAt("repoUrl", "", model.Errorf(model.Invalid, "%s", Sentence(url+" could not be cloned", err)))
	}
	return nil
}

func hasFiles(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return len(entries) > 0
}
