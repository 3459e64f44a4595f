package folders

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

// What a diff shows at most. The rest is summed up.
const (
	MaxDiffFiles = 1000
	MaxPatch     = 256 << 10
)

// Diff is what the work on a task changes.
type Diff struct {
	Files         []workspace.FileChange `json:"files" doc:"The first 1,000, by path."`
	FileCount     int                    `json:"fileCount"`
	Added         int                    `json:"added"`
	Deleted       int                    `json:"deleted"`
	CommitMessage string                 `json:"commitMessage" doc:"The message with which it would land; empty if there is nothing to merge."`
	Notes         []string               `json:"notes" doc:"What to know before the accept: what does not land, and what keeps the work from being merged."`
	Secrets       []FoundSecret          `json:"secrets" doc:"The first 1,000 secrets that the work has in it. Paths and patches show [NAME removed] in their place."`
	Live          bool                   `json:"live" doc:"A run is changing the files, and this is how they are now."`
	Viewed        []string               `json:"viewed" doc:"The paths that you have marked as viewed, and that have not changed since."`
	Reviewed      bool                   `json:"reviewed" doc:"You have sent this task back or commented on its lines, so since=review has something to compare with."`
}

// DiffView says how a task's changes are shown.
type DiffView struct {
	// Live reads the files of a live run. It is not for agents, whose sandbox could have a file of the person's read in the place of its own.
	Live bool
	// SinceReview leaves out what was there at the person's last review.
	SinceReview bool
}

// Patch is the change to one file.
type Patch struct {
	Patch    string `json:"patch" doc:"The hunks of a unified diff; empty for a binary file."`
	TooLarge bool   `json:"tooLarge" doc:"Set, with no patch, if that would be over 256 KB."`
}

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

func (fm *Manager) changes(ctx context.Context, w work) ([]workspace.FileChange, error) {
	if len(w.spans) == 0 {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, localTimeout)
	defer cancel()
	files, err := fm.reader(w.store).Changes(ctx, w.dir, w.spans)
	return slices.DeleteFunc(files, func(file workspace.FileChange) bool { return w.only != nil && !w.only[file.Path] }), err
}

// Diff returns the files that a task's work changes, and names the secrets in it.
func (fm *Manager) Diff(ctx context.Context, taskID string, view DiffView) (Diff, error) {
	diff, err := fm.diff(ctx, taskID, view)
	return diff, refusal("The diff cannot be read", err)
}

func (fm *Manager) diff(ctx context.Context, taskID string, view DiffView) (Diff, error) {
	w, err := fm.workOf(ctx, taskID, view.Live)
	if err != nil {
		return Diff{}, err
	}
	shown, err := fm.narrowed(ctx, taskID, w, view)
	if err != nil {
		return Diff{}, err
	}
	files, err := fm.changes(ctx, shown)
	if err != nil {
		return Diff{}, err
	}
	redactor, err := fm.redactorOf(ctx, taskID)
	if err != nil {
		return Diff{}, err
	}
	found, err := fm.secretsIn(ctx, taskID, w)
	if err != nil {
		return Diff{}, err
	}
	diff := Diff{Files: firstFiles(files), FileCount: len(files), Secrets: firstFiles(found), Live: w.live}
	diff.Notes = []string{}
	for _, note := range w.notes {
		diff.Notes = append(diff.Notes, redactor.Replace(note))
	}
	if w.isBranch {
		diff.CommitMessage, err = fm.commitMessage(ctx, taskID, w)
		if err != nil {
			return Diff{}, err
		}
	}
	for i, file := range diff.Files {
		diff.Files[i].Path, diff.Files[i].From = redactor.Replace(file.Path), redactor.Replace(file.From)
	}
	for _, file := range files {
		diff.Added, diff.Deleted = diff.Added+file.Added, diff.Deleted+file.Deleted
	}
	// Work that has all been rewound leaves nothing to compare a review with.
	if len(w.spans) == 0 {
		diff.Viewed = []string{}
		return diff, nil
	}
	return diff, fm.addViewed(ctx, taskID, &diff)
}

func firstFiles[T any](files []T) []T { return append([]T{}, files[:min(len(files), MaxDiffFiles)]...) }

// Patch returns the change to one file of a task's diff, without secrets. path is as Diff shows it.
func (fm *Manager) Patch(ctx context.Context, taskID, path string, view DiffView) (Patch, error) {
	patch, err := fm.patch(ctx, taskID, path, view)
	return patch, refusal("The diff of "+path+" cannot be read", err)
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

func (fm *Manager) patch(ctx context.Context, taskID, path string, view DiffView) (Patch, error) {
	w, err := fm.sharedWorkOf(ctx, taskID, view)
	if err != nil || len(w.spans) == 0 {
		return Patch{}, err
	}
	redactor, err := fm.redactorOf(ctx, taskID)
	if err != nil {
		return Patch{}, err
	}
	// The file's name may have had a secret in it.
	if strings.Contains(path, " removed]") {
		files, err := fm.changes(ctx, w)
		if err != nil {
			return Patch{}, err
		}
		if i := slices.IndexFunc(files, func(file workspace.FileChange) bool { return redactor.Replace(file.Path) == path }); i >= 0 {
			path = files[i].Path
		}
	}
	text, tooLarge, err := fm.reader(w.store).Patch(ctx, w.dir, w.spans, path, MaxPatch)
	return Patch{maskPatch(redactor, text), tooLarge}, err
}

// maskPatch goes line by line, so that the numbers of the lines stay right.
func maskPatch(redactor *worker.Redactor, patch string) string {
	var masked strings.Builder
	for line := range strings.Lines(patch) {
		if strings.HasPrefix(line, "@@") {
			// Git quotes the start of an earlier line here.
			numbers, quote, _ := strings.Cut(line, " @@")
			masked.WriteString(numbers + " @@" + redactor.ReplaceCut(quote))
			continue
		}
		masked.WriteString(line[:1] + redactor.Replace(line[1:]))
	}
	return masked.String()
}
