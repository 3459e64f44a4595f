package folders

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// RewindPlan is what a rewind would do.
type RewindPlan struct {
	RunCount  int                    `json:"runCount" doc:"The work runs that it takes back."`
	Files     []workspace.FileChange `json:"files" doc:"What happens to each file; the first 1,000."`
	FileCount int                    `json:"fileCount"`
	Conflicts []string               `json:"conflicts" doc:"Files that someone else has changed since. With any, the rewind is refused."`
}

// PlanRewind says what taking a task back to before a run would do.
func (k *Keeper) PlanRewind(ctx context.Context, runID string) (RewindPlan, error) {
	const failed = "The rewind cannot be planned"
	stretch, err := k.Store.StretchFrom(ctx, runID)
	if err != nil {
		return RewindPlan{}, refusal(failed, err)
	}
	var plan workspace.Rewinding
	if len(stretch.Runs) > 0 {
		plan, err = k.plan(ctx, stretch, spansOf(stretch.Runs))
		if err != nil {
			return RewindPlan{}, refusal(failed, err)
		}
	}
	return RewindPlan{RunCount: len(stretch.Runs), Files: firstFiles(plan.Files), FileCount: len(plan.Files), Conflicts: firstFiles(plan.Conflicts)}, nil
}

func (k *Keeper) plan(ctx context.Context, stretch model.Stretch, spans []workspace.Span) (workspace.Rewinding, error) {
	git := k.reader(stretch.From.Store)
	if stretch.Worktree == nil {
		return git.PlanRewind(ctx, stretch.From.CurrentFolder, spans)
	}
	tree, err := k.gitWorktree(ctx, *stretch.Worktree)
	if err != nil {
		return workspace.Rewinding{}, err
	}
	return git.PlanWorktreeRewind(ctx, tree, spans)
}

// Rewind takes a task's files and transcript back to before a run.
func (k *Keeper) Rewind(ctx context.Context, runID string) (model.Rewind, error) {
	return k.travel(ctx, func() (model.Stretch, error) { return k.Store.StretchFrom(ctx, runID) }, k.rewind)
}

func (k *Keeper) rewind(ctx context.Context, holder string, stretch model.Stretch) (model.Rewind, error) {
	files, err := k.move(ctx, holder, stretch, false)
	if err != nil {
		return model.Rewind{}, err
	}
	return k.Store.RecordRewind(ctx, stretch.From, files)
}

// Undo brings back what a rewind took. If later work is in the way, that is rewound first, which can be undone in turn.
func (k *Keeper) Undo(ctx context.Context, rewindID string) (model.Rewind, error) {
	return k.travel(ctx, func() (model.Stretch, error) { return k.Store.StretchOf(ctx, rewindID) },
		func(ctx context.Context, holder string, stretch model.Stretch) (rewind model.Rewind, err error) {
			if err := k.makeWay(ctx, holder, stretch); err != nil {
				return rewind, err
			}
			if stretch.Worktree != nil && stretch.Worktree.Removed {
				stretch.Worktree, err = k.Store.ReopenWorktree(ctx, *stretch.Worktree)
				if err != nil {
					return rewind, err
				}
			}
			if _, err := k.move(ctx, holder, stretch, true); err != nil {
				return rewind, err
			}
			return k.Store.RecordUndo(ctx, rewindID)
		})
}

// makeWay rewinds the work that has taken the place of a stretch. A worktree has
// room for one history, so there it always does. In a shared folder it does if they have a file in common.
func (k *Keeper) makeWay(ctx context.Context, holder string, stretch model.Stretch) error {
	if stretch.Instead == nil || stretch.Worktree != nil && stretch.Worktree.Removed {
		return nil
	}
	later, err := k.Store.StretchFrom(ctx, stretch.Instead.ID)
	if err != nil {
		return err
	}
	// The request's key is the undo's.
	rewindLater := func() error { _, err := k.rewind(db.WithIdempotency(ctx, nil), holder, later); return err }
	if stretch.Merged() {
		return rewindLater()
	}
	blocked, err := k.plan(ctx, stretch, forwards(stretch))
	if err != nil {
		return refusal("The rewind cannot be undone", err)
	}
	changed, err := k.plan(ctx, later, spansOf(later.Runs))
	if err != nil {
		return refusal("The rewind cannot be undone", err)
	}
	others := slices.DeleteFunc(slices.Clone(blocked.Conflicts), func(path string) bool {
		return slices.ContainsFunc(changed.Files, func(file workspace.FileChange) bool { return file.Path == path })
	})
	switch {
	case len(others) > 0:
		return changedMeanwhile(stretch.From.TaskKey, others)
	case stretch.Worktree == nil && len(blocked.Conflicts) == 0:
		return nil
	}
	return rewindLater()
}

// forwards returns the spans whose rewind brings a stretch back.
func forwards(stretch model.Stretch) (spans []workspace.Span) {
	for _, span := range slices.Backward(spansOf(stretch.Runs)) {
		spans = append(spans, workspace.Span{From: span.To, To: span.From})
	}
	return spans
}

// travel moves files under a reservation, and then the records. If a crash comes
// between the two, asking again finishes it.
func (k *Keeper) travel(ctx context.Context, find func() (model.Stretch, error),
	do func(ctx context.Context, holder string, stretch model.Stretch) (model.Rewind, error),
) (model.Rewind, error) {
	rewind, replayed, err := db.Replay[model.Rewind](ctx, k.Store)
	if replayed || err != nil {
		return rewind, err
	}
	stretch, err := find()
	if err != nil {
		return rewind, err
	}
	reservation := db.NewReservation(stretch.From.TaskID, stretch.From.CurrentFolder, "a rewind of "+stretch.From.TaskKey)
	err = k.Desk.With(ctx, reservation, func() error {
		// Only now can no further run have come in.
		stretch, err = find()
		if err != nil {
			return err
		}
		// A client that goes away must not leave half of it.
		rewind, err = do(context.WithoutCancel(ctx), reservation.Holder, stretch)
		return err
	})
	return rewind, err
}

// move takes the files of a stretch back, or forwards again, and counts them.
func (k *Keeper) move(ctx context.Context, holder string, stretch model.Stretch, undo bool) (int, error) {
	key, spans := stretch.From.TaskKey, spansOf(stretch.Runs)
	if len(spans) == 0 {
		return 0, nil
	}
	if undo {
		spans = forwards(stretch)
	}
	ctx, cancel := context.WithTimeout(ctx, localPatience)
	defer cancel()
	git := k.git(k.markerOf(holder), stretch.From.Store)
	var done workspace.Rewinding
	var err error
	if stretch.Worktree == nil {
		done, err = git.Rewind(ctx, stretch.From.CurrentFolder, spans)
	} else {
		done, err = k.moveWorktree(ctx, git, *stretch.Worktree, workspace.Travel{Spans: spans, RunID: stretch.From.ID, Undo: undo, Merge: undo && stretch.Merged()})
	}
	if len(done.Conflicts) > 0 {
		return 0, changedMeanwhile(key, done.Conflicts)
	}
	return len(done.Files), refusal("The files of "+key+" could not all be changed", err)
}

func (k *Keeper) moveWorktree(ctx context.Context, git workspace.Git, w model.Worktree, travel workspace.Travel) (workspace.Rewinding, error) {
	tree, err := k.gitWorktree(ctx, w)
	if err != nil {
		return workspace.Rewinding{}, err
	}
	done, result, err := git.RewindWorktree(ctx, tree, travel)
	if err != nil || len(done.Conflicts) > 0 || len(result.Unfinished) > 0 {
		return done, err
	}
	return done, k.Store.NoteSaved(ctx, w, changeOf(result), true)
}

func changedMeanwhile(taskKey string, paths []string) error {
	const most = 10
	names := strings.Join(paths[:min(len(paths), most)], ", ")
	if len(paths) > most {
		names += fmt.Sprintf(" and %d more", len(paths)-most)
	}
	return model.Errorf(model.Conflict, "No file of %s was changed, since someone else has changed %s meanwhile. Undo or move that change first.", taskKey, names)
}
