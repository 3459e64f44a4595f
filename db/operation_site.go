package db

import (
	"cmp"
	"path/filepath"

	"github.com/agentco/agentco/db/model"
)

// site is where a step after the work takes place.
type site struct {
	workspace model.Workspace
	// origin is the workspace's folder, if it is in git.
	origin, folder string
	// store has the checkpoints of origin.
	store string
	// checkout is the commit of the throwaway worktree that folder is in. Without
	// git, and for the check of a shared folder, it is empty, and folder is where the work was done.
	checkout string
	// throwaway is the name of that worktree, once the operation has been given one.
	throwaway string
}

// ThrowawayDir is the folder of the worktrees in which work is reviewed and checked.
func (s *Store) ThrowawayDir() string { return filepath.Join(s.Dir(), "throwaways") }

func (t *Tx) siteOf(op model.Operation) (at site, err error) {
	work, err := Runs.Find(t, "r.task_id = ? AND "+standingWork+" ORDER BY r.seq DESC", op.TaskID)
	if err != nil {
		return at, err
	}
	workspaceID := model.OrZero(work).WorkspaceID
	at = site{origin: model.OrZero(work).Origin, store: model.OrZero(work).Store, folder: model.OrZero(work).CurrentFolder, checkout: model.OrZero(work).EndCommit}
	found, err := worktrees.Optional(t, &op.TaskID)
	if err != nil {
		return at, err
	}
	switch worktree := model.OrZero(found); {
	case op.ChecksInPlace():
		at.checkout = ""
	case op.Rule().Route == model.RouteTarget:
		workspaceID, at.origin, at.store, at.checkout = &worktree.WorkspaceID, worktree.Origin, worktree.WorkspaceID, op.MergeOnto
	case op.Kind.MovesTarget():
		workspaceID, at.origin, at.store, at.checkout = &worktree.WorkspaceID, worktree.Origin, worktree.WorkspaceID, op.MergeCommit
	case worktree.Folder == at.folder && !worktree.Removed:
		// A checkpoint also has what never lands.
		at.checkout = cmp.Or(worktree.Reviewed, at.checkout)
	}
	workspace, err := Workspaces.Optional(t, workspaceID)
	if err != nil {
		return at, err
	}
	at.workspace = model.OrZero(workspace)
	if at.checkout == "" {
		return at, nil
	}
	at.throwaway, err = t.throwawayOf(op)
	// One that it has yet to be given is locked by nobody.
	at.folder = filepath.Join(t.Store.ThrowawayDir(), cmp.Or(at.throwaway, op.ID), belowRepository(at.origin))
	return at, err
}

// locksOf returns the resources that the stage of an operation needs.
func locksOf(op model.Operation, at site) []string {
	task := taskResource(op.TaskID)
	switch op.Rule().Lock {
	case model.LockRepository:
		return []string{repositoryResource(at.origin), task}
	case model.LockWorkTree:
		return []string{folderResource(cmp.Or(RepositoryOf(at.origin), at.origin)), task}
	default:
		return []string{folderResource(at.folder), task}
	}
}

func (t *Tx) stageSite(op model.Operation) (site, error) {
	if op.Stage != model.StageRollback {
		return t.siteOf(op)
	}
	run, err := Runs.Get(t, *op.RollbackRunID)
	return site{folder: run.CurrentFolder}, err
}
