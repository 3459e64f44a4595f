package folders

import (
	"context"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db/model"
)

// addViewed adds to a diff how far the person has come with it.
func (fm *Manager) addViewed(ctx context.Context, taskID string, diff *Diff) error {
	viewed, err := fm.Store.Viewed(ctx, taskID)
	diff.Viewed, diff.Reviewed = []string{}, viewed.Change.Tip != ""
	for _, file := range diff.Files {
		if viewed.Versions[file.Path] == file.Version {
			diff.Viewed = append(diff.Viewed, file.Path)
		}
	}
	return err
}

// Reviewing calls review, which passes the person's findings to the agent. If that succeeds, the
// task's change as it was just before becomes what "since my last review" compares with.
func (fm *Manager) Reviewing(ctx context.Context, taskID string, review func() error) error {
	// A folder that is not in git has no change to compare with, and can be reviewed all the same.
	w, unreadable := fm.workOf(ctx, taskID, true)
	if err := review(); err != nil || unreadable != nil || len(w.spans) == 0 {
		return err
	}
	if err := fm.keepSeen(ctx, taskID, w); err != nil {
		fm.Log.Warn("cannot keep the change that was reviewed", "task", taskID, "error", err)
	}
	return nil
}

func (fm *Manager) keepSeen(ctx context.Context, taskID string, w work) error {
	seen := model.Change{Base: w.spans[0].From, Tip: w.spans[len(w.spans)-1].To}
	runs, err := fm.Store.WorkRuns(ctx, taskID)
	if err != nil || seen.Tip == "" || len(runs) == 0 {
		return err
	}
	if err := fm.reader(w.store).KeepSeen(ctx, w.dir, runs[len(runs)-1].ID, seen.Tip); err != nil {
		return err
	}
	return fm.Store.NoteSeen(ctx, taskID, seen)
}

// narrowed returns the part of some work that a view shows. Since a review, that is what has become of
// the files that the task changed then or changes now, so that other files of the target stay out of it.
func (fm *Manager) narrowed(ctx context.Context, taskID string, w work, view DiffView) (work, error) {
	if !view.SinceReview || len(w.spans) == 0 {
		return w, nil
	}
	viewed, err := fm.Store.Viewed(ctx, taskID)
	if err != nil || viewed.Change.Tip == "" {
		return w, err
	}
	then, since := w, w
	then.spans = []workspace.Span{{From: viewed.Change.Base, To: viewed.Change.Tip}}
	since.spans, since.only = []workspace.Span{{From: viewed.Change.Tip, To: w.spans[len(w.spans)-1].To}}, map[string]bool{}
	for _, whole := range []work{then, w} {
		files, err := fm.changes(ctx, whole)
		if err != nil {
			return w, err
		}
		for _, file := range files {
			since.only[file.Path], since.only[file.From] = true, true
		}
	}
	return since, nil
}
