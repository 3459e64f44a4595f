package workspace

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Span is the way from one commit or checkpoint to another. "" is the empty tree.
type Span struct{ From, To string }

// FileChange is what happened to one file, with the numbers of lines.
type FileChange struct {
	Path      string `json:"path"`
	Status    string `json:"status" enum:"added,modified,deleted,renamed"`
	From      string `json:"from,omitempty" doc:"The former path of a renamed file."`
	Added     int    `json:"added"`
	Deleted   int    `json:"deleted"`
	Binary    bool   `json:"binary"`
	Submodule bool   `json:"submodule,omitempty" doc:"Its lines name the submodule's commits."`
	Version   string `json:"version" doc:"Changes whenever the file's new content does."`
}

// count takes the numbers of lines from the fields of a line of git's numstat.
func (f *FileChange) count(numstat []string) {
	f.Added, _ = strconv.Atoi(numstat[0])
	f.Deleted, _ = strconv.Atoi(numstat[1])
	f.Binary = numstat[0] == "-"
}

const submoduleMode = "160000"

// A version is a path's mode and content in git. The zero value is no file.
type version struct{ mode, id string }

// MarshalText and UnmarshalText store a version in a worktree's state.
func (v version) MarshalText() ([]byte, error) { return []byte(v.mode + " " + v.id), nil }

func (v *version) UnmarshalText(text []byte) error {
	v.mode, v.id, _ = strings.Cut(string(text), " ")
	return nil
}

func versionOf(mode, id string) version {
	if mode == "000000" {
		return version{}
	}
	return version{mode, id}
}

func (v version) absent() bool    { return v == version{} }
func (v version) submodule() bool { return v.mode == submoduleMode }

// An edit is the net change of one path, from the top, over span.
type edit struct {
	path     string
	from, to version
	span     Span
	// interleaved says that someone else changed the path between two spans.
	interleaved bool
}

func (e edit) status() string {
	switch {
	case e.from.absent():
		return "added"
	case e.to.absent():
		return "deleted"
	}
	return "modified"
}

var diffTree = []string{"diff-tree", "-r", "--no-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=none"}

// diff returns the arguments that compare the ends of a span.
func (r runner) diff(span Span, paths []string, options ...string) (args []string, err error) {
	if span.From == "" || span.To == "" {
		var empty string
		empty, err = r.treeOf("")
		span = Span{cmp.Or(span.From, empty), cmp.Or(span.To, empty)}
	}
	return slices.Concat(diffTree, options, []string{"--end-of-options", span.From, span.To, "--"}, paths), err
}

func (r runner) listDiff(span Span, paths []string, options ...string) ([]string, error) {
	if span.From == span.To {
		return nil, nil
	}
	args, err := r.diff(span, paths, append(options, "-z")...)
	if err != nil {
		return nil, err
	}
	return r.list(args...)
}

// edits returns the net changes at or below a path, sorted.
func (r runner) edits(spans []Span, below string) ([]edit, error) {
	// A span that changed nothing needs no look, and git may no longer have its checkpoint.
	spans = slices.DeleteFunc(slices.Clone(spans), func(span Span) bool { return span.From == span.To })
	raw, err := r.rawDiffs(spans, below)
	if err != nil {
		return nil, err
	}
	net := map[string]edit{}
	for i, span := range spans {
		for pair := range slices.Chunk(raw[i], 2) {
			field := strings.Fields(pair[0][1:])
			e := edit{path: pair[1], from: versionOf(field[0], field[2]), to: versionOf(field[1], field[3]), span: span}
			if earlier, ok := net[e.path]; ok {
				e.interleaved = earlier.interleaved || earlier.to != e.from
				e.from, e.span.From = earlier.from, earlier.span.From
			}
			net[e.path] = e
		}
	}
	edits := slices.SortedFunc(maps.Values(net), func(a, b edit) int { return cmp.Compare(a.path, b.path) })
	return slices.DeleteFunc(edits, func(e edit) bool { return e.from == e.to }), nil
}

// narrow returns paths if they surely fit on a command line, and else a folder that has them all.
func narrow(paths []string, folder string) []string {
	if len(paths) > 50 {
		return []string{folder}
	}
	return paths
}

// describe counts lines, with one process for all edits of the same span.
func (r repository) describe(edits []edit) ([]FileChange, error) {
	groups := map[Span][]string{}
	for _, e := range edits {
		groups[e.span] = append(groups[e.span], e.path)
	}
	counts := map[Span]map[string][]string{}
	for span, paths := range groups {
		lines, err := r.listDiff(span, narrow(paths, r.below), "--numstat")
		if err != nil {
			return nil, err
		}
		counts[span] = map[string][]string{}
		for _, line := range lines {
			field := strings.SplitN(line, "\t", 3)
			counts[span][field[2]] = field
		}
	}
	files := make([]FileChange, len(edits))
	for i, e := range edits {
		files[i] = FileChange{Path: r.shown(e.path), Status: e.status(), Submodule: e.from.submodule() || e.to.submodule(), Version: digest(e.to.mode + e.to.id)}
		if count := counts[e.span][e.path]; count != nil {
			files[i].count(count)
		}
	}
	return files, nil
}

// Changes is the net effect of some spans, oldest first, sorted by path. It has
// only paths that a span changed, each from its content before the first such
// span to that after the last.
func (g Git) Changes(ctx context.Context, dir string, spans []Span) ([]FileChange, error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return nil, err
	}
	edits, err := r.edits(joined(spans), r.below)
	if err != nil {
		return nil, err
	}
	files, err := r.describe(edits)
	if err != nil {
		return nil, err
	}
	renames, err := r.renames(spans, edits)
	return joinRenames(edits, files, renames), err
}
