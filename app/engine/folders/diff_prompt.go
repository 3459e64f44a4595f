package folders

import (
	"context"
	"slices"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/sessions"
)

// ForHandoff lists the files that a task's runs changed, up to one that is
// ending with a checkpoint or has ended.
func (fm *Manager) ForHandoff(ctx context.Context, last model.Run) sessions.Changes {
	runs, err := fm.Store.WorkRuns(ctx, last.TaskID)
	if err != nil {
		return sessions.Changes{Unknown: err.Error()}
	}
	if len(runs) == 0 {
		return sessions.Changes{}
	}
	if runs[len(runs)-1].ID == last.ID {
		runs[len(runs)-1] = last
	}
	last = runs[len(runs)-1]
	switch {
	case last.Origin == "":
		return sessions.Changes{Unknown: "the folder is not a git repository"}
	case last.BaseCommit == "" || last.EndCommit == "":
		return sessions.Changes{Unknown: "git could not make a checkpoint of the folder"}
	}
	w, _ := recorded(slices.Clone(runs), last)
	// A worktree's checkpoints also span what came in from its target.
	if tree, err := fm.Store.WorktreeOf(ctx, last.TaskID); err == nil && tree != nil && tree.Folder == last.CurrentFolder && !tree.Removed {
		w, err = fm.unmergedWork(ctx, *tree, false)
		if err != nil {
			return sessions.Changes{Unknown: err.Error()}
		}
	}
	return fm.listed(ctx, w, runs, 0)
}

// ForReview lists the files that a task's work changes, with as many of their patches as a prompt has room for.
func (fm *Manager) ForReview(ctx context.Context, taskID, connectorID string) sessions.Changes {
	const room = 100 << 10
	w, err := fm.workOf(ctx, taskID, false)
	if err != nil {
		return sessions.Changes{Unknown: err.Error()}
	}
	runs, err := fm.Store.WorkRuns(ctx, taskID)
	if err != nil {
		return sessions.Changes{Unknown: err.Error()}
	}
	// The reviewer judges the files that it is given, whatever has been edited in the worktree since.
	if tree, _ := fm.Store.WorktreeOf(ctx, taskID); w.isBranch && tree != nil && tree.Reviewed != "" && tree.Reviewed == tree.Tip {
		w.spans = []workspace.Span{{From: tree.Base, To: tree.Tip}}
	}
	return fm.listed(ctx, w, append(runs, model.Run{ConnectorID: connectorID}), room)
}

func (fm *Manager) listed(ctx context.Context, w work, runs []model.Run, room int) (changes sessions.Changes) {
	const mostPatches = 50
	redactor, err := fm.CLIs.RedactorOf(ctx, runs...)
	if err != nil {
		return sessions.Changes{Unknown: err.Error()}
	}
	files, err := fm.changes(ctx, w)
	if err != nil {
		return sessions.Changes{Unknown: err.Error()}
	}
	for i, file := range files {
		changed := sessions.ChangedFile{Status: file.Status, Path: redactor.Replace(file.Path), From: redactor.Replace(file.From)}
		if room > 0 && i < mostPatches && !file.Binary {
			// The reviewer can read a file whose patch is left out.
			changed.Patch, _, _ = fm.reader(w.store).Patch(ctx, w.dir, w.spans, file.Path, room)
			changed.Patch = maskPatch(redactor, changed.Patch)
			room -= len(changed.Patch)
		}
		changes.Files = append(changes.Files, changed)
	}
	return changes
}
