package folders

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// work is the changes of a task, in the repository of dir and its store.
type work struct {
	dir, store string
	spans      []workspace.Span
	// isBranch says that the one span is commits which have yet to be merged. notes are then what else its worktree has.
	isBranch bool
	notes    []string
	// live is set if its last span ends at files that a run is changing.
	live bool
	// only, if it is set, has the paths that count.
	only map[string]bool
}

func branchWork(w model.Worktree, change workspace.Span) work {
	return work{dir: w.Origin, store: w.WorkspaceID, spans: []workspace.Span{change}, isBranch: true}
}

// workOf returns what a task's worktree would merge or has merged, or else what its runs changed.
// With live, that includes what a live run has done so far.
func (fm *Manager) workOf(ctx context.Context, taskID string, live bool) (work, error) {
	w, err := fm.Store.WorktreeOf(ctx, taskID)
	if err != nil {
		return work{}, err
	}
	runs, err := fm.Store.WorkRuns(ctx, taskID)
	if err != nil || len(runs) == 0 {
		return work{}, err
	}
	task, err := fm.Store.Task(ctx, taskID)
	if err != nil {
		return work{}, err
	}
	if held := &runs[len(runs)-1]; live && held.ID == model.OrZero(task.TakeoverRunID) {
		// The person may be changing its files, as a live run would.
		held.EndedAt, held.EndCommit = nil, ""
	}
	last, closed := runs[len(runs)-1], task.Status == model.TaskDone || task.Status == model.TaskCancelled
	switch {
	case live && last.Live() && last.BaseCommit != "" && (w == nil || w.Folder != last.CurrentFolder):
		return fm.liveSharedWork(ctx, runs, last)
	case w == nil || w.Folder != last.CurrentFolder:
		return recorded(runs, last)
	case w.MergeCommit != "" && last.Seq <= w.MergedRun && (w.Removed || closed):
		// GitHub may have merged a pull request as several commits.
		if w.WantsPullRequest && fm.reader("").HasCommit(ctx, w.Origin, w.Tip) {
			return fm.widen(ctx, work{dir: w.Origin, store: w.WorkspaceID, spans: []workspace.Span{{From: w.Base, To: w.Tip}}})
		}
		// The commit of a subtask goes with its parent's branch.
		if !fm.reader("").HasCommit(ctx, w.Origin, w.MergeCommit) {
			return recorded(runs, last)
		}
		return fm.widen(ctx, work{dir: w.Origin, store: w.WorkspaceID, spans: []workspace.Span{{From: w.MergeOnto, To: w.MergeCommit}}})
	case w.Removed:
		return recorded(runs, last)
	}
	var unmerged work
	if live && last.Live() && last.StartedAt != nil {
		unmerged, err = fm.liveWorktreeWork(ctx, *w)
	} else {
		unmerged, err = fm.unmergedWork(ctx, *w, last.Live())
	}
	if err != nil {
		return unmerged, err
	}
	return fm.widen(ctx, unmerged)
}

// widen shows a worktree's change from the top of the repository if it reaches beyond the workspace's folder, since all of it lands.
func (fm *Manager) widen(ctx context.Context, w work) (work, error) {
	whole := w
	whole.dir = db.RepositoryOf(w.dir)
	if whole.dir == w.dir || whole.dir == "" {
		return w, nil
	}
	inside, err := fm.changes(ctx, w)
	if err != nil {
		return w, err
	}
	all, err := fm.changes(ctx, whole)
	if !slices.EqualFunc(inside, all, func(a, b workspace.FileChange) bool { return a.Status == b.Status }) {
		return whole, err
	}
	return w, err
}

// unmergedWork reads a worktree's files, with what the person has edited there. While a run is live it returns what was last saved.
func (fm *Manager) unmergedWork(ctx context.Context, w model.Worktree, live bool) (work, error) {
	ctx, cancel := context.WithTimeout(ctx, localTimeout)
	defer cancel()
	tree, err := fm.gitWorktree(ctx, w)
	if err != nil {
		return work{}, err
	}
	if live {
		change, err := fm.reader(w.WorkspaceID).SavedSpan(ctx, tree)
		return branchWork(w, change), err
	}
	result, err := fm.reader(w.WorkspaceID).Look(ctx, tree)
	found := branchWork(w, result.Span)
	found.notes = slices.Concat(result.Unfinished, result.LeftOut, result.Notes)
	return found, err
}

// recorded returns what the checkpoints say that runs changed in the repository of last.
func recorded(runs []model.Run, last model.Run) (work, error) {
	if last.Origin == "" {
		return work{}, model.Errorf(model.Conflict, "The folder of %s is not a git repository, so its changes are not recorded.", last.TaskKey)
	}
	if last.Pruned {
		return work{}, model.Errorf(model.Conflict, "The snapshots of %s have been removed, since they were older than the days for which transcripts are kept.", last.TaskKey)
	}
	runs = slices.DeleteFunc(runs, func(run model.Run) bool {
		return run.Origin != last.Origin || run.BaseCommit == "" || run.EndCommit == ""
	})
	if len(runs) == 0 && !last.Live() {
		return work{}, model.Errorf(model.Conflict, "Git made no snapshot of %s, so the changes of %s are not recorded. A folder that its repository ignores has none.", last.CurrentFolder, last.TaskKey)
	}
	return work{dir: last.Origin, store: last.Store, spans: spansOf(runs)}, nil
}

// sharedWorkOf reads a task's work once for callers that ask at the same time. The page
// asks for many patches at once, and each would read the whole worktree in turn.
func (fm *Manager) sharedWorkOf(ctx context.Context, taskID string, view DiffView) (work, error) {
	found, err, _ := fm.readingWork.Do(fmt.Sprint(taskID, view), func() (any, error) {
		ctx := context.WithoutCancel(ctx)
		w, err := fm.workOf(ctx, taskID, view.Live)
		if err != nil {
			return w, err
		}
		return fm.narrowed(ctx, taskID, w, view)
	})
	w, _ := found.(work)
	return w, err
}
