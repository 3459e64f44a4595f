package folders

import (
	"context"

	"github.com/agentco/agentco/db/model"
)

// ChangedBy returns the paths that a run has changed, without secrets, or nil if it has no checkpoints.
func (fm *Manager) ChangedBy(ctx context.Context, run model.Run) []string {
	if run.BaseCommit == "" || run.EndCommit == "" {
		return nil
	}
	files, err := fm.changes(ctx, work{dir: run.Origin, store: run.Store, spans: spansOf([]model.Run{run})})
	if err != nil {
		fm.Log.Warn("cannot list what a takeover has changed", "task", run.TaskKey, "error", err)
		return nil
	}
	paths := []string{}
	for _, file := range files {
		paths = append(paths, fm.WithoutSecrets(ctx, run.TaskID, file.Path))
	}
	return paths
}

// IsInSandbox reports whether a sandbox can write a folder just now.
func (fm *Manager) IsInSandbox(folder string) bool { return fm.reader("").IsGuarded(folder) }

// ReadyForEditor keeps the git of an editor from running what a sandboxed agent has written in a task's worktree.
func (fm *Manager) ReadyForEditor(ctx context.Context, taskID string) error {
	w, err := fm.Store.WorktreeOf(ctx, taskID)
	if err != nil || w == nil || w.Removed || !hasFiles(w.Root) {
		return err
	}
	return refusal("The working copy of "+w.TaskKey+" cannot be read", fm.reader(w.WorkspaceID).ReadyForEditor(ctx, w.Origin, w.Root))
}
