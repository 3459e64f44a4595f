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
func (fm *Manager) PlanRewind(ctx context.Context, runID string) (RewindPlan, error) {
	const failed = "The rewind cannot be planned"
	rewound, err := fm.Store.WorkFrom(ctx, runID)
	if err != nil {
		return RewindPlan{}, refusal(failed, err)
	}
	var plan workspace.Rewinding
	if len(rewound.Runs) > 0 {
		plan, err = fm.plan(ctx, rewound, spansOf(rewound.Runs))
		if err != nil {
			return RewindPlan{}, refusal(failed, err)
		}
	}
	return RewindPlan{RunCount: len(rewound.Runs), Files: firstFiles(plan.Files), FileCount: len(plan.Files), Conflicts: firstFiles(plan.Conflicts)}, nil
}

func (fm *Manager) plan(ctx context.Context, rewound model.RewoundWork, spans []workspace.Span) (workspace.Rewinding, error) {
	git := fm.reader(rewound.From.Store)
	if rewound.Worktree == nil {
		return git.PlanRewind(ctx, rewound.From.CurrentFolder, spans)
	}
	tree, err := fm.gitWorktree(ctx, *rewound.Worktree)
	if err != nil {
		return workspace.Rewinding{}, err
	}
	return git.PlanWorktreeRewind(ctx, tree, spans)
}

// Rewind takes a task's files and transcript back to before a run.
func (fm *Manager) Rewind(ctx context.Context, runID string) (model.Rewind, error) {
	return fm.travel(ctx, func() (model.RewoundWork, error) { return fm.Store.WorkFrom(ctx, runID) }, fm.rewind)
}

func (fm *Manager) rewind(ctx context.Context, holder string, rewound model.RewoundWork) (model.Rewind, error) {
	files, err := fm.move(ctx, holder, rewound, false)
	if err != nil {
		return model.Rewind{}, err
	}
	return fm.Store.RecordRewind(ctx, rewound.From, files)
}

// Undo brings back what a rewind took. If later work is in the way, that is rewound first, which can be undone in turn.
func (fm *Manager) Undo(ctx context.Context, rewindID string) (model.Rewind, error) {
	return fm.travel(ctx, func() (model.RewoundWork, error) { return fm.Store.WorkOfRewind(ctx, rewindID) },
		func(ctx context.Context, holder string, rewound model.RewoundWork) (rewind model.Rewind, err error) {
			if err := fm.makeWay(ctx, holder, rewound); err != nil {
				return rewind, err
			}
			if rewound.Worktree != nil && rewound.Worktree.Removed {
				rewound.Worktree, err = fm.Store.ReopenWorktree(ctx, *rewound.Worktree)
				if err != nil {
					return rewind, err
				}
			}
			if _, err := fm.move(ctx, holder, rewound, true); err != nil {
				return rewind, err
			}
			return fm.Store.RecordUndo(ctx, rewindID)
		})
}

// makeWay rewinds the work that has taken the place of a stretch. A worktree has
// room for one history, so there it always does. In a shared folder it does if they have a file in common.
func (fm *Manager) makeWay(ctx context.Context, holder string, rewound model.RewoundWork) error {
	if rewound.Instead == nil || rewound.Worktree != nil && rewound.Worktree.Removed {
		return nil
	}
	later, err := fm.Store.WorkFrom(ctx, rewound.Instead.ID)
	if err != nil {
		return err
	}
	// The request's key is the undo's.
	rewindLater := func() error { _, err := fm.rewind(db.WithIdempotency(ctx, nil), holder, later); return err }
	if rewound.Merged() {
		return rewindLater()
	}
	blocked, err := fm.plan(ctx, rewound, forwards(rewound))
	if err != nil {
		return refusal("The rewind cannot be undone", err)
	}
	changed, err := fm.plan(ctx, later, spansOf(later.Runs))
	if err != nil {
		return refusal("The rewind cannot be undone", err)
	}
	others := slices.DeleteFunc(slices.Clone(blocked.Conflicts), func(path string) bool {
		return slices.ContainsFunc(changed.Files, func(file workspace.FileChange) bool { return file.Path == path })
	})
	switch {
	case len(others) > 0:
		return changedMeanwhile(rewound.From.TaskKey, others)
	case rewound.Worktree == nil && len(blocked.Conflicts) == 0:
		return nil
	}
	return rewindLater()
}

// forwards returns the spans whose rewind brings a stretch back.
func forwards(rewound model.RewoundWork) (spans []workspace.Span) {
	for _, span := range slices.Backward(spansOf(rewound.Runs)) {
		spans = append(spans, workspace.Span{From: span.To, To: span.From})
	}
	return spans
}

// travel moves files under a reservation, and then the records. If a crash comes
// between the two, asking again finishes it.
func (fm *Manager) travel(ctx context.Context, find func() (model.RewoundWork, error),
	do func(ctx context.Context, holder string, rewound model.RewoundWork) (model.Rewind, error),
) (model.Rewind, error) {
	rewind, replayed, err := db.Replay[model.Rewind](ctx, fm.Store)
	if replayed || err != nil {
		return rewind, err
	}
	rewound, err := find()
	if err != nil {
		return rewind, err
	}
	reservation := db.NewReservation(rewound.From.TaskID, rewound.From.CurrentFolder, "a rewind of "+rewound.From.TaskKey)
	err = fm.Reserver.With(ctx, reservation, func() error {
		// Only now can no further run have come in.
		rewound, err = find()
		if err != nil {
			return err
		}
		// A client that goes away must not leave half of it.
		rewind, err = do(context.WithoutCancel(ctx), reservation.Holder, rewound)
		return err
	})
	return rewind, err
}

// move takes the files of a stretch back, or forwards again, and counts them.
func (fm *Manager) move(ctx context.Context, holder string, rewound model.RewoundWork, undo bool) (int, error) {
	key, spans := rewound.From.TaskKey, spansOf(rewound.Runs)
	if len(spans) == 0 {
		return 0, nil
	}
	if undo {
		spans = forwards(rewound)
	}
	ctx, cancel := context.WithTimeout(ctx, localTimeout)
	defer cancel()
	git := fm.git(fm.markerOf(holder), rewound.From.Store)
	var done workspace.Rewinding
	var err error
	if rewound.Worktree == nil {
		done, err = git.Rewind(ctx, rewound.From.CurrentFolder, spans)
	} else {
		done, err = fm.moveWorktree(ctx, git, *rewound.Worktree, workspace.Travel{Spans: spans, RunID: rewound.From.ID, Undo: undo, Merge: undo && rewound.Merged()})
	}
	if len(done.Conflicts) > 0 {
		return 0, changedMeanwhile(key, done.Conflicts)
	}
	return len(done.Files), refusal("The files of "+key+" could not all be changed", err)
}

func (fm *Manager) moveWorktree(ctx context.Context, git workspace.Git, w model.Worktree, travel workspace.Travel) (workspace.Rewinding, error) {
	tree, err := fm.gitWorktree(ctx, w)
	if err != nil {
		return workspace.Rewinding{}, err
	}
	done, result, err := git.RewindWorktree(ctx, tree, travel)
	if err != nil || len(done.Conflicts) > 0 || len(result.Unfinished) > 0 {
		return done, err
	}
	return done, fm.Store.NoteSaved(ctx, w, changeOf(result), true)
}

func changedMeanwhile(taskKey string, paths []string) error {
	const most = 10
	names := strings.Join(paths[:min(len(paths), most)], ", ")
	if len(paths) > most {
		names += fmt.Sprintf(" and %d more", len(paths)-most)
	}
	return model.Errorf(model.Conflict, "No file of %s was changed, since someone else has changed %s meanwhile. Undo or move that change first.", taskKey, names)
}
