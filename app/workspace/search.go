package workspace

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Finder returns the names of what it recognises in a text, such as secrets.
type Finder func(text string) []string

// Match is something that a Finder recognised, with the file that has it in its content or its name.
type Match struct{ Name, Path string }

// SearchChanges searches the files as some spans leave them, anywhere in the
// repository. What a file had in it before the spans does not count.
func (g Git) SearchChanges(ctx context.Context, dir string, spans []Span, find Finder) ([]Match, error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return nil, err
	}
	edits, err := r.edits(spans, ".")
	if err != nil {
		return nil, err
	}
	var files []fileVersion
	for _, e := range edits {
		files = append(files, fileVersion{e.path, e.to, []version{e.from}})
	}
	return r.search(files, find)
}

// SearchHistory searches what each commit of a span brings in. A match in a commit's message has no Path.
func (g Git) SearchHistory(ctx context.Context, dir string, span Span, find Finder) ([]Match, error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return r.searchCommits(span.To, strings.Fields(span.From), find)
}

// searchCommits searches the commits that lead to tip, without those that lead to any of known.
func (r repository) searchCommits(tip string, known []string, find Finder) ([]Match, error) {
	revisions := slices.Concat([]string{tip, "--not"}, known, []string{"--"})
	commits, err := r.ask(append([]string{"rev-list"}, revisions...)...)
	if err != nil || commits == "" {
		return nil, err
	}
	// With -c, a merge lists only the files that it took from no parent.
	raw, err := r.fed(commits+"\n").list("diff-tree", "--stdin", "-r", "--root", "-c", "--raw", "-z", "--no-renames", "--no-commit-id")
	if err != nil {
		return nil, err
	}
	var files []fileVersion
	for pair := range slices.Chunk(raw, 2) {
		files = append(files, parseRaw(pair[0], pair[1]))
	}
	matches, err := r.search(files, find)
	if err != nil {
		return nil, err
	}
	messages, err := r.ask(append([]string{"rev-list", "--format=%an %ae%n%B"}, revisions...)...)
	for _, name := range find(messages) {
		matches = append(matches, Match{Name: name})
	}
	return matches, err
}

// fileVersion is a file as a change leaves it, with what it was before: in a merge, on each side.
type fileVersion struct {
	path   string
	now    version
	before []version
}

// parseRaw reads git's raw format: the modes before and after, the ids in the same order, and a status.
func parseRaw(line, path string) fileVersion {
	fields := strings.Fields(strings.TrimLeft(line, ":"))
	versions := make([]version, len(fields)/2)
	for i := range versions {
		versions[i] = versionOf(fields[i], fields[len(versions)+i])
	}
	last := len(versions) - 1
	return fileVersion{path, versions[last], versions[:last]}
}

func (r repository) search(files []fileVersion, find Finder) (matches []Match, err error) {
	files = slices.DeleteFunc(files, func(f fileVersion) bool { return f.now.absent() })
	var versions []version
	for _, f := range files {
		versions = append(append(versions, f.now), f.before...)
	}
	found, err := r.searchBlobs(versions, find)
	if err != nil {
		return nil, err
	}
	for _, f := range files {
		inSubmodule, err := r.searchSubmodule(f, find)
		if err != nil {
			return nil, err
		}
		matches = append(matches, inSubmodule...)
		names := slices.Clone(found[f.now.id])
		if !slices.ContainsFunc(f.before, func(v version) bool { return !v.absent() }) {
			names = append(names, find(f.path)...)
		}
		for _, name := range names {
			if !slices.ContainsFunc(f.before, func(v version) bool { return slices.Contains(found[v.id], name) }) {
				matches = append(matches, Match{name, r.shown(f.path)})
			}
		}
	}
	slices.SortFunc(matches, func(a, b Match) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Name, b.Name)) })
	return slices.Compact(matches), nil
}

// searchSubmodule searches the commits that a submodule has gained and that are on no remote, in the
// person's copy of it. A merge cannot leave any of those out, so what a later one removes counts too.
func (r repository) searchSubmodule(f fileVersion, find Finder) ([]Match, error) {
	dir := r.file(f.path)
	if !f.now.submodule() || canonical(dir) != dir || !r.in(r.ctx, dir).isTop() || r.madeInSandbox(dir) {
		return nil, nil
	}
	sub, err := r.openPlain(r.ctx, dir)
	if err != nil {
		return nil, err
	}
	if commit, _ := sub.resolve(f.now.id); commit == "" {
		return nil, nil
	}
	known := []string{"--remotes"}
	for _, v := range f.before {
		if !v.submodule() {
			continue
		}
		if commit, _ := sub.resolve(v.id); commit != "" {
			known = append(known, commit)
		}
	}
	matches, err := sub.searchCommits(f.now.id, known, find)
	for i := range matches {
		matches[i].Path = path.Join(r.shown(f.path), matches[i].Path)
	}
	return matches, err
}

// searchBlobs returns what is found in the content of each version, by id, with one process for all.
func (r repository) searchBlobs(versions []version, find Finder) (map[string][]string, error) {
	var ids []string
	for _, v := range versions {
		if !v.absent() && !v.submodule() {
			ids = append(ids, v.id)
		}
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	found := map[string][]string{}
	if len(ids) == 0 {
		return found, nil
	}
	output, input := io.Pipe()
	defer output.Close()
	go func() {
		input.CloseWithError(r.fed(strings.Join(ids, "\n")+"\n").stream(input, "cat-file", "--batch=%(objectsize)"))
	}()
	blobs := bufio.NewReader(output)
	for _, id := range ids {
		var size int64
		if _, err := fmt.Fscanln(blobs, &size); err != nil {
			return nil, fmt.Errorf("git cannot read the file %s: %w", id, err)
		}
		// A line break follows the content.
		names, err := r.searchBlob(blobs, size+1, find)
		if err != nil {
			return nil, fmt.Errorf("git cannot read the file %s: %w", id, err)
		}
		found[id] = names
	}
	return found, nil
}

// maxPointerSize is the most that a pointer of Git LFS can have.
const maxPointerSize = 1024

var lfsPointer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^oid sha256:([0-9a-f]{64})$`)
})

// searchBlob reads size bytes. If they are a pointer of Git LFS, it also searches the file that they stand for.
func (r repository) searchBlob(from io.Reader, size int64, find Finder) ([]string, error) {
	if size > maxPointerSize {
		return searchStream(from, size, find)
	}
	content := make([]byte, size)
	if _, err := io.ReadFull(from, content); err != nil {
		return nil, err
	}
	names := find(string(content))
	pointer := lfsPointer().FindStringSubmatch(string(content))
	if pointer == nil {
		return names, nil
	}
	id := pointer[1]
	for _, storage := range []string{filepath.Join(r.common, "lfs"), r.storePath("lfs")} {
		if object := filepath.Join(storage, "objects", id[:2], id[2:4], id); isPlain(object) {
			inObject, err := searchFile(object, find)
			return append(names, inObject...), err
		}
	}
	// What has never been on this computer is not an agent's work.
	return names, nil
}

func searchFile(name string, find Finder) ([]string, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return searchStream(file, info.Size(), find)
}

// searchStream reads size bytes in pieces, so that a large file takes little
// memory. The pieces overlap by more than the longest secret.
func searchStream(from io.Reader, size int64, find Finder) (names []string, err error) {
	const piece, overlap = 2 << 20, 128 << 10
	var kept string
	for size > 0 {
		next := make([]byte, min(size, piece))
		if _, err := io.ReadFull(from, next); err != nil {
			return nil, err
		}
		text := kept + string(next)
		names = append(names, find(text)...)
		kept, size = text[max(0, len(text)-overlap):], size-int64(len(next))
	}
	return names, nil
}
