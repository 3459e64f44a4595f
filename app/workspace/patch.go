package workspace

import (
	"context"
	"path"
	"strings"
)

// Patch is the unified diff of one path of Changes, hunks only; a binary file or
// any other path has none. Past maxBytes it stops git and reports only tooLarge.
func (g Git) Patch(ctx context.Context, dir string, spans []Span, file string, maxBytes int) (patch string, tooLarge bool, err error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return "", false, err
	}
	if file != path.Clean(file) || path.IsAbs(file) || strings.HasPrefix(file+"/", "../") || strings.Contains(file, "\x00") {
		return "", false, nil
	}
	file = path.Join(r.below, file)
	spans = joined(spans)
	edits, err := r.edits(spans, file)
	if err != nil || len(edits) == 0 || edits[0].path != file {
		return "", false, err
	}
	args, err := r.patchArguments(spans, edits[0])
	if err != nil {
		return "", false, err
	}
	const roomForHeaders = 64 << 10
	out := capped{room: maxBytes + roomForHeaders}
	if err := r.stream(&out, args...); err != nil && out.room >= 0 {
		return "", false, err
	}
	if patch = hunks(string(out.text)); out.room < 0 || len(patch) > maxBytes {
		return "", true, nil
	}
	return patch, false, nil
}

func (r repository) patchArguments(spans []Span, e edit) ([]string, error) {
	if e.from.absent() {
		all, err := r.edits(spans, r.below)
		if err != nil {
			return nil, err
		}
		renames, err := r.renames(spans, all)
		if err != nil {
			return nil, err
		}
		if rename, ok := renames[e.path]; ok {
			return r.diff(whole(spans), []string{path.Join(r.below, rename.From), e.path}, findRenames("--patch")...)
		}
	}
	// The filter leaves out the files of a folder that took the path's place, or had it.
	filter := map[string]string{"added": "A", "deleted": "D", "modified": "MT"}[e.status()]
	return r.diff(e.span, []string{e.path}, "--patch", "--diff-filter="+filter)
}

// hunks drops the headers, of which a file that became a link has two.
func hunks(diff string) string {
	var kept strings.Builder
	inHunk := false
	for line := range strings.Lines(diff) {
		inHunk = strings.HasPrefix(line, "@@") || inHunk && !strings.HasPrefix(line, "diff ")
		if inHunk {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
