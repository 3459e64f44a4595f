package folders

import (
	"context"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/workspace"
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
