package folders

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db"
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
	stretch, err := k.Store.StretchFrom(ctx, runID)
	var plan workspace.Rewinding
	if err == nil && len(stretch.Runs) > 0 {
		plan, err = k.reader().PlanRewind(ctx, stretch.From.Folder, spansOf(stretch.Runs))
	}
	return RewindPlan{len(stretch.Runs), firstFiles(plan.Files), len(plan.Files), firstFiles(plan.Conflicts)}, refusal("The rewind cannot be planned", err)
}

// Rewind takes a task's files and transcript back to before a run.
func (k *Keeper) Rewind(ctx context.Context, runID string) (db.Rewind, error) {
	return k.travel(ctx, func() (db.Stretch, error) { return k.Store.StretchFrom(ctx, runID) }, false,
		func(ctx context.Context, stretch db.Stretch, files int) (db.Rewind, error) {
			return k.Store.RecordRewind(ctx, stretch.From, files)
		})
}

// Undo brings back what a rewind took.
func (k *Keeper) Undo(ctx context.Context, rewindID string) (db.Rewind, error) {
	return k.travel(ctx, func() (db.Stretch, error) { return k.Store.StretchOf(ctx, rewindID) }, true,
		func(ctx context.Context, _ db.Stretch, _ int) (db.Rewind, error) {
			return k.Store.RecordUndo(ctx, rewindID)
		})
}

// travel moves files under a reservation, and then the records. If a crash comes
// between the two, asking again finishes it.
func (k *Keeper) travel(ctx context.Context, find func() (db.Stretch, error), forwards bool,
	record func(context.Context, db.Stretch, int) (db.Rewind, error),
) (db.Rewind, error) {
	rewind, replayed, err := db.Replay[db.Rewind](ctx, k.Store)
	if replayed || err != nil {
		return rewind, err
	}
	stretch, err := find()
	if err != nil {
		return rewind, err
	}
	reservation := db.NewReservation(stretch.From.TaskID, stretch.From.Folder, "a rewind of "+stretch.From.TaskKey)
	err = k.Desk.With(ctx, reservation, func() error {
		// Only now can no further run have come in.
		if stretch, err = find(); err != nil {
			return err
		}
		// A client that goes away must not leave half of it.
		ctx := context.WithoutCancel(ctx)
		files, err := k.move(ctx, reservation.Holder, stretch, forwards)
		if err == nil {
			rewind, err = record(ctx, stretch, files)
		}
		return err
	})
	return rewind, err
}

// move takes the files of a stretch back, or forwards again, and counts them.
func (k *Keeper) move(ctx context.Context, holder string, stretch db.Stretch, forwards bool) (int, error) {
	key, spans, message := stretch.From.TaskKey, spansOf(stretch.Runs), "Rewind"
	if len(spans) == 0 {
		return 0, nil
	}
	if forwards {
		message = "Undo the rewind"
		slices.Reverse(spans)
		for i, span := range spans {
			spans[i] = workspace.Span{From: span.To, To: span.From}
		}
	}
	ctx, cancel := context.WithTimeout(ctx, localPatience)
	defer cancel()
	git := k.git(holder)
	done, err := git.Rewind(ctx, stretch.From.Folder, spans)
	if conflicts := done.Conflicts; len(conflicts) > 0 {
		const most = 10
		names := strings.Join(conflicts[:min(len(conflicts), most)], ", ")
		if len(conflicts) > most {
			names += fmt.Sprintf(" and %d more", len(conflicts)-most)
		}
		return 0, db.Errorf(db.Conflict, "No file of %s was changed, since someone else has changed %s meanwhile. Undo or move that change first.", key, names)
	}
	if err == nil && stretch.Worktree != nil {
		_, err = git.Commit(ctx, gitWorktree(*stretch.Worktree), "Agentco", key+": "+message)
	}
	return len(done.Files), refusal("The files of "+key+" could not all be changed", err)
}
