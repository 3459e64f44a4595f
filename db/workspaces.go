package db

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Isolation says how tasks share a workspace.
type Isolation string

// IsolationShared lets one run at a time work in the folder itself.
const IsolationShared Isolation = "shared"

// WorkspaceFields are the fields of a workspace that can be set.
type WorkspaceFields struct {
	Name      string    `json:"name" doc:"By default the folder's name."`
	LocalPath string    `json:"localPath" doc:"The absolute path of an existing folder."`
	RepoURL   string    `json:"repoUrl"`
	RepoRef   string    `json:"repoRef"`
	IsPrimary bool      `json:"isPrimary" doc:"The company's primary workspace takes the tasks that name no other."`
	Isolation Isolation `json:"isolation" enum:"shared"`
}

// Workspace is a folder in which agents work.
type Workspace struct {
	Record
	WorkspaceFields
	CompanyID       string  `json:"companyId"`
	RealPath        string  `json:"realPath" doc:"localPath with its links resolved; the lock is on this."`
	Resource        string  `json:"-"`
	LockHolderRunID *string `json:"lockHolderRunId" doc:"The run that holds this folder, or one above or below it."`
}

var workspaces = table[Workspace]{name: "workspaces", noun: "workspace", query: `
	SELECT r.*, (SELECT l.holder FROM leases l WHERE ` + overlaps("r.resource") + `) AS lock_holder_run_id
	FROM workspaces r`}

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
	blank := Workspace{CompanyID: companyID, WorkspaceFields: WorkspaceFields{Isolation: IsolationShared}}
	return creating(ctx, s, companyID, blank, edit, (*tx).saveWorkspace)
}

// UpdateWorkspace changes a workspace. Its path cannot change under a live run.
func (s *Store) UpdateWorkspace(ctx context.Context, id string, edit Edit[WorkspaceFields]) (Workspace, error) {
	return updating(ctx, s, workspaces, id, edit, (*tx).saveWorkspace)
}

func (t *tx) saveWorkspace(w Workspace, edit Edit[WorkspaceFields]) (Workspace, error) {
	oldPath := w.LocalPath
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
		w.LocalPath = filepath.Clean(w.LocalPath)
	}
	if w.ID == "" && w.Name == "" {
		w.Name = filepath.Base(w.LocalPath)
	}
	if err := steps(
		func() error { return checkName("name", &w.Name) },
		func() error { return checkOneOf("isolation", w.Isolation, IsolationShared) },
		func() error {
			return t.exec("UPDATE workspaces SET is_primary = 0 WHERE company_id = ? AND ?", w.CompanyID, w.IsPrimary)
		},
	); err != nil {
		return w, err
	}
	values := columnsOf(w.WorkspaceFields).with("company_id", w.CompanyID).
		with("real_path", w.RealPath).with("resource", folderResource(w.RealPath))
	return workspaces.save(t, w.ID, values, "Workspace "+w.Name, ofCompany(w.CompanyID))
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
	return resolved, nil
}

func (t *tx) refuseWhileWorkedIn(w Workspace) error {
	return t.refuseIfAny(Busy, liveTaskKeys+"r.workspace_id = ?", w.ID, "Workspace %s is in use by %s. Stop that first.", w.Name)
}

// RemoveWorkspace forgets a workspace and leaves its folder alone. It refuses
// while anything would send work there, since that work would go elsewhere.
func (s *Store) RemoveWorkspace(ctx context.Context, id string) error {
	return removing(ctx, s, workspaces, id, func(t *tx, w Workspace) error {
		return steps(
			func() error { return t.refuseWhileWorkedIn(w) },
			func() error {
				return t.refuseIfAny(Conflict, `
					SELECT 'agent ' || name FROM agents WHERE workspace_id = ?1 AND status <> 'terminated'
					UNION ALL SELECT 'project ' || name FROM projects WHERE workspace_id = ?1 AND status IN ('planned', 'active')
					UNION ALL SELECT key FROM tasks WHERE workspace_id = ?1 AND status `+isOpen,
					id, "Workspace %s is still used by %s. Give them another workspace first.", w.Name)
			},
			func() error { return workspaces.remove(t, id, "Workspace "+w.Name, ofCompany(w.CompanyID)) },
		)
	})
}
