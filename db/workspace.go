package db

import (
	"cmp"
	"context"
	"path/filepath"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var Workspaces = NewTable[model.Workspace]("workspaces", "workspace", `SELECT r.*, (SELECT l.holder FROM leases l JOIN runs ON runs.id = l.holder WHERE `+overlaps("r.resource")+`) AS lock_holder_run_id,
		(SELECT l.label FROM leases l WHERE `+overlaps("r.resource")+`) AS lock_holder FROM workspaces r`).WithFill(func(_ *Tx, w *model.Workspace) error {
	w.Git, w.ProposedSetupInputs = RepositoryOf(w.RealPath) != "", model.UsualSetupInputs(w.SetupCommand)
	return nil
})

// Workspace returns one workspace.
func (s *Store) Workspace(ctx context.Context, id string) (model.Workspace, error) {
	return Workspaces.Read(ctx, s, id)
}

// Workspaces lists a company's workspaces, oldest first.
func (s *Store) Workspaces(ctx context.Context, companyID string, page model.Page) (model.List[model.Workspace], error) {
	return Workspaces.Page(ctx, s, InCompany(companyID), page)
}

// CreateWorkspace stores a new workspace.
func (s *Store) CreateWorkspace(ctx context.Context, companyID string, edit model.Edit[model.WorkspaceFields]) (model.Workspace, error) {
	return Creating(ctx, s, companyID, model.NewWorkspace(companyID), edit, (*Tx).SaveWorkspace)
}

// UpdateWorkspace changes a workspace. Its path cannot change under a live run.
// The caller makes sure that a new path has the commits of its open worktrees.
func (s *Store) UpdateWorkspace(ctx context.Context, id string, edit model.Edit[model.WorkspaceFields]) (model.Workspace, error) {
	return Updating(ctx, s, Workspaces, id, edit, (*Tx).SaveWorkspace)
}

func (t *Tx) SaveWorkspace(w model.Workspace, edit model.Edit[model.WorkspaceFields]) (model.Workspace, error) {
	oldPath, oldRealPath, oldIsolation, oldLabel := w.LocalPath, w.RealPath, w.Isolation, w.IssueLabel
	if err := edit(&w.WorkspaceFields); err != nil {
		return w, err
	}
	if w.ID == "" || w.LocalPath != oldPath {
		var err error
		w.RealPath, err = t.Store.ResolveFolder(w.LocalPath)
		if err != nil {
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
	if err := model.CheckName("name", &w.Name); err != nil {
		return w, err
	}
	if err := model.CheckEnum("isolation", w.Isolation); err != nil {
		return w, err
	}
	if err := model.CheckEnum("mergeMethod", w.MergeMethod); err != nil {
		return w, err
	}
	if err := cmp.Or(model.CheckEnum("delivery", w.Delivery), w.FitIsolation(oldIsolation), w.Check()); err != nil {
		return w, err
	}
	if err := Agents.CheckRef(t, "issueAgentId", &w.IssueAgentID, w.CompanyID); err != nil {
		return w, err
	}
	if w.IssueLabel != oldLabel {
		if err := t.endGitHubTrouble(w.ID); err != nil {
			return w, err
		}
	}
	if err := w.Sandbox.Check(t.Store.Dir()); err != nil {
		return w, err
	}
	if err := t.withdrawAllowedHosts(w); err != nil {
		return w, err
	}
	// Its commands, or what its sandbox allows them, may have been mended.
	if err := t.retryMerges("(SELECT subject_id FROM approvals WHERE id = held_by) = ?", w.ID); err != nil {
		return w, err
	}
	if err := t.Exec("UPDATE workspaces SET is_primary = 0 WHERE company_id = ? AND ?", w.CompanyID, w.IsPrimary); err != nil {
		return w, err
	}
	values := sqlite.ColumnsOf(w.WorkspaceFields).With("company_id", w.CompanyID).With("set_up_with", w.SetUpWith).
		With("real_path", w.RealPath).With("resource", folderResource(w.RealPath)).With("repository", RepositoryOf(w.RealPath))
	return Workspaces.Save(t, w.ID, values, "Workspace "+w.Name, model.OfCompany(w.CompanyID))
}

// noteSetUp records that a run of the set-up command has succeeded, in a task's worktree or in the workspace's own folder.
func (t *Tx) noteSetUp(run model.Run) error {
	if err := worktrees.Update(t, run.TaskID, sqlite.Columns{"set_up": true}); err != nil {
		return err
	}
	return t.Exec("UPDATE workspaces SET set_up_with = ? WHERE id = ? AND real_path = ?", run.Command, run.WorkspaceID, run.Folder)
}

// refreshWorkspace follows a workspace's links anew and looks for git, since
// both may have changed. If the folder has gone, the last known path is locked,
// and the run fails with the cause when it starts.
func (t *Tx) refreshWorkspace(w *model.Workspace) error {
	resolved, err := t.Store.ResolveFolder(w.LocalPath)
	if err != nil || (resolved == w.RealPath && RepositoryOf(resolved) == w.Repository && folderResource(resolved) == w.Resource) {
		return nil //nolint:nilerr // See above.
	}
	old := w.RealPath
	w.RealPath, w.Repository = resolved, RepositoryOf(resolved)
	if isGone(old) {
		if err := t.followWorkspace(*w, old); err != nil {
			return err
		}
	}
	return Workspaces.Update(t, w.ID, sqlite.Columns{"real_path": resolved, "resource": folderResource(resolved), "repository": w.Repository})
}

func (t *Tx) refuseWhileWorkedIn(w model.Workspace) error {
	if err := t.RefuseIfAny(model.Busy, "SELECT k.key FROM tasks k JOIN runs r ON r.id = k.takeover_run_id WHERE k.takeover_run_id IS NOT NULL AND r.workspace_id = ?", w.ID,
		"Workspace %s is in use by %s, which you have taken over. Hand that back first.", w.Name); err != nil {
		return err
	}
	return t.RefuseIfAny(model.Busy, liveTaskKeys+"r.workspace_id = ?", w.ID, "Workspace %s is in use by %s. Stop that first.", w.Name)
}

// RemoveWorkspace forgets a workspace and leaves its folder alone. It refuses
// while anything would send work there, since that work would go elsewhere.
func (s *Store) RemoveWorkspace(ctx context.Context, id string) error {
	return Removing(ctx, s, Workspaces, id, func(t *Tx, w model.Workspace) error {
		if err := t.refuseWhileWorkedIn(w); err != nil {
			return err
		}
		if err := t.RefuseIfAny(model.Conflict, "SELECT k.key FROM worktrees w JOIN tasks k ON k.id = w.id WHERE NOT w.removed AND k.status "+IsOpen+" AND w.workspace_id = ?",
			w.ID, "Workspace %s has the working copies of %s. Finish or cancel those tasks first.", w.Name); err != nil {
			return err
		}
		if err := t.RefuseIfAny(model.Conflict, `
					SELECT 'agent ' || name FROM agents WHERE workspace_id = ?1 AND status <> 'terminated'
					UNION ALL SELECT 'project ' || name FROM projects WHERE workspace_id = ?1 AND status IN ('planned', 'active')
					UNION ALL SELECT key FROM tasks WHERE workspace_id = ?1 AND status `+IsOpen,
			id, "Workspace %s is still used by %s. Give them another workspace first.", w.Name); err != nil {
			return err
		}
		if err := t.withdrawApprovals("r.company_id = ? AND r.kind IN ('host', 'github') AND r.subject_id = ?", w.CompanyID, id); err != nil {
			return err
		}
		return Workspaces.Remove(t, id, "Workspace "+w.Name, model.OfCompany(w.CompanyID))
	})
}
