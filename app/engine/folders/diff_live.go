package folders

import (
	"context"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db/model"
)

// Nothing watches a live run's files. They are read when someone asks for its diff.

func (fm *Manager) liveWorktreeWork(ctx context.Context, w model.Worktree) (work, error) {
	ctx, cancel := context.WithTimeout(ctx, localTimeout)
	defer cancel()
	tree := describe(w)
	tree.InUse = true
	// What is unfinished now is no news, so it makes no note.
	result, err := fm.reader(w.WorkspaceID).Look(ctx, tree)
	found := branchWork(w, result.Span)
	found.live = true
	return found, err
}

func (fm *Manager) liveSharedWork(ctx context.Context, runs []model.Run, last model.Run) (work, error) {
	found, err := recorded(runs, last)
	if err != nil {
		return found, err
	}
	ctx, cancel := context.WithTimeout(ctx, localTimeout)
	defer cancel()
	now, err := fm.reader(last.Store).LookAtFolder(ctx, last.CurrentFolder, last.Sandboxed || last.StartedAt == nil)
	found.spans, found.live = append(found.spans, workspace.Span{From: last.BaseCommit, To: now}), true
	return found, err
}
