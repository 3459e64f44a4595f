package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Rewinding is what undoing some spans does. Files are the changes that it
// makes. Conflicts are the paths that someone else has changed since, or
// between the spans, and make it refuse.
type Rewinding struct {
	Files     []FileChange `json:"files"`
	Conflicts []string     `json:"conflicts"`
}

// PlanRewind returns what Rewind would do.
func (g Git) PlanRewind(ctx context.Context, dir string, spans []Span) (Rewinding, error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return Rewinding{}, err
	}
	plan, _, err := r.planRewind(spans)
	return plan, err
}

// Rewind undoes spans in the files of one of the person's folders, and leaves submodules as they are.
// With Conflicts it changes nothing and returns no error. A path that is already
// as wanted is no conflict, so it can be repeated after a crash. The same spans,
// reversed and swapped, undo it.
func (g Git) Rewind(ctx context.Context, dir string, spans []Span) (Rewinding, error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return Rewinding{}, err
	}
	return r.rewind(spans)
}

func (r repository) rewind(spans []Span) (Rewinding, error) {
	plan, s, err := r.planRewind(spans)
	if err != nil || len(plan.Conflicts) > 0 || len(s.due) == 0 {
		return plan, err
	}
	if err := r.apply(s); err != nil {
		return plan, fmt.Errorf("the files were not all put back, and rewinding again will finish it: %w", err)
	}
	return plan, nil
}

func (r repository) planRewind(spans []Span) (plan Rewinding, s survey, err error) {
	var back []Span
	for _, span := range slices.Backward(spans) {
		back = append(back, Span{span.To, span.From})
	}
	edits, err := r.edits(back, r.below)
	if err != nil {
		return plan, s, err
	}
	if edits, err = r.spareIgnored(edits); err != nil {
		return plan, s, err
	}
	if s, err = r.survey(edits); err != nil {
		return plan, s, err
	}
	plan.Conflicts = r.allShown(s.obstacles)
	plan.Files, err = r.describe(s.due)
	return plan, s, err
}

// spareIgnored drops the removal of files that were ignored at the checkpoint
// that lacks them. They may have been there all along, and only the rules changed.
func (r repository) spareIgnored(edits []edit) ([]edit, error) {
	removals := map[string][]string{}
	for _, e := range edits {
		if e.to.absent() && e.span.To != "" {
			removals[e.span.To] = append(removals[e.span.To], e.path)
		}
	}
	spared := map[string]bool{}
	for commit, paths := range removals {
		ignored, err := r.ignoredAt(commit, paths)
		if err != nil {
			return nil, err
		}
		for _, path := range ignored {
			spared[strings.TrimPrefix(path, "./")] = true
		}
	}
	return slices.DeleteFunc(edits, func(e edit) bool { return spared[e.path] }), nil
}

func (r repository) ignoredAt(commit string, paths []string) ([]string, error) {
	entries, err := r.list("ls-tree", "-r", "-z", "--end-of-options", commit)
	if err != nil {
		return nil, err
	}
	rules := slices.DeleteFunc(entries, func(entry string) bool {
		_, file, _ := strings.Cut(entry, "\t")
		return path.Base(file) != ".gitignore"
	})
	scratch, err := r.scratch()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	then := r.with("GIT_DIR="+r.own, "GIT_WORK_TREE=.", "GIT_LITERAL_PATHSPECS=0")
	if then.dir, err = r.export(rules, scratch); err != nil {
		return nil, err
	}
	// This command refuses literal paths, but reads no magic after a "./".
	ignored, err := then.fed("./"+strings.Join(paths, "\x00./")+"\x00").list("check-ignore", "--no-index", "-z", "--stdin")
	if declined(err) {
		return nil, nil
	}
	return ignored, err
}

// export checks index records out into a new folder in scratch, which it returns.
func (r repository) export(records []string, scratch string) (string, error) {
	folder := filepath.Join(scratch, "files")
	private, err := r.indexOf(records, scratch)
	return folder, cmp.Or(err, os.Mkdir(folder, 0o700), private.do("checkout-index", "--all", "--prefix="+filepath.ToSlash(folder)+"/"))
}

// apply changes no file until git has produced them all.
func (r repository) apply(s survey) error {
	scratch, err := r.scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	var records []string
	for _, e := range slices.Concat(s.due, s.made) {
		if !e.to.absent() {
			records = append(records, e.to.record(e.path))
		}
	}
	exported, err := r.export(records, scratch)
	if err != nil {
		return err
	}
	if err := r.exportVerbatim(s.due, exported); err != nil {
		return err
	}
	root, err := os.OpenRoot(r.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, e := range s.due {
		if !e.to.absent() {
			continue
		}
		if err := root.Remove(e.path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for folder := path.Dir(e.path); folder != r.below && root.Remove(folder) == nil; {
			folder = path.Dir(folder)
		}
	}
	// Where case does not tell names apart, a removal may have taken a file that was as wanted.
	lost := slices.DeleteFunc(s.made, func(e edit) bool { return exists(r.file(e.path)) })
	for _, e := range slices.Concat(s.due, lost) {
		if e.to.absent() {
			continue
		}
		if err := replace(root, e.path, filepath.Join(exported, e.path)); err != nil {
			return err
		}
	}
	return nil
}
