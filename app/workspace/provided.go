package workspace

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

// provisions are what a worktree was given beside its commit: the copied files, and
// what the set-up made or changed. They are no part of the task's change.
type provisions struct {
	Provided map[string]provision
	// Ignored are the files and folders that git ignored after the set-up. A folder ends with a slash.
	Ignored []string
	// Copies has a digest of each copied file that git ignores.
	Copies map[string]string
	// BeforeSetUp is the tree of the files while the set-up runs.
	BeforeSetUp string
	// SubmoduleStatus is what "git status" said in each submodule after the set-up.
	SubmoduleStatus map[string]string
}

// A provision is one path before and after it was provided. A copy that git ignores is absent in both.
type provision struct{ From, To version }

func (p *provisions) provide(path string, from, to version) {
	if p.Provided == nil {
		p.Provided = map[string]provision{}
	}
	if earlier, again := p.Provided[path]; again {
		from = earlier.From
	}
	p.Provided[path] = provision{from, to}
}

func (p provisions) provides(file string) bool {
	_, listed := p.Provided[file]
	return listed || isAmong(file, p.Ignored)
}

// isAmong reports whether a path is one of some files, or in one of some folders, which end with a slash.
func isAmong(file string, entries []string) bool {
	return slices.ContainsFunc(entries, func(entry string) bool {
		return entry == file || strings.HasSuffix(entry, "/") && strings.HasPrefix(file+"/", entry)
	})
}

// hidden returns what the agent's git is told to ignore. A folder with very many such files stands for them.
func (p provisions) hidden() []string {
	const many = 200
	inFolder := map[string][]string{}
	for file, provided := range p.Provided {
		if provided.From.absent() {
			top := file
			for path.Dir(top) != "." {
				top = path.Dir(top)
			}
			inFolder[top] = append(inFolder[top], file)
		}
	}
	var paths []string
	for _, files := range inFolder {
		if folder := commonFolder(files); len(files) > many && folder != "." {
			files = []string{folder}
		}
		paths = append(paths, files...)
	}
	slices.Sort(paths)
	return paths
}

func commonFolder(files []string) string {
	slices.Sort(files)
	first, last := path.Dir(files[0]), path.Dir(files[len(files)-1])
	for first != last {
		if len(first) > len(last) {
			first = path.Dir(first)
		} else {
			last = path.Dir(last)
		}
	}
	return first
}

func (t *worktree) provideCopies() error {
	copied, err := t.copyIn(t.w.Copy)
	if err != nil || len(copied) == 0 {
		return err
	}
	files, err := t.readFiles()
	if err != nil {
		return err
	}
	versions, err := t.versionsIn(files.tree)
	for _, file := range copied {
		t.provide(file, version{}, versions[file])
	}
	// A copied folder of dependencies is not worth reading after each run.
	const most = 100
	t.Copies = map[string]string{}
	for _, file := range copied {
		if len(copied) <= most && versions[file].absent() {
			t.Copies[file] = t.digestOf(file)
		}
	}
	return err
}

// digestOf is "" for what is no file, or too large for one that a person or an agent edits.
func (t *worktree) digestOf(file string) string {
	if info, err := os.Lstat(t.file(file)); err != nil || !info.Mode().IsRegular() || info.Size() > 1<<20 {
		return ""
	}
	return digest(readFile(t.file(file)))
}

func (t *worktree) changedCopies() (changed []string) {
	for _, file := range slices.Sorted(maps.Keys(t.Copies)) {
		if now := t.digestOf(file); now != "" && now != t.Copies[file] {
			changed = append(changed, file)
		}
	}
	return changed
}

// ignoredOutright returns the untracked files and folders that a rule of git's ignores.
func (c checkout) ignoredOutright() ([]string, error) {
	entries, err := c.list("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	// Git also lists a folder that only happens to hold nothing else, and then those files too.
	return slices.DeleteFunc(slices.Clone(entries), func(entry string) bool {
		i, _ := slices.BinarySearch(entries, entry)
		return strings.HasSuffix(entry, "/") && i+1 < len(entries) && strings.HasPrefix(entries[i+1], entry)
	}), err
}

// StartSetUp notes the files of a worktree before its set-up command runs. untouched says that it has only just been made,
// so that what the set-up makes can serve a later task.
func (g Git) StartSetUp(ctx context.Context, w Worktree, untouched bool) error {
	_, err := withWorktree(ctx, g, w, func(t *worktree) (none struct{}, err error) {
		files, err := t.readFiles()
		if err != nil {
			return none, err
		}
		t.BeforeSetUp = files.tree
		if err := t.remember(); err != nil {
			return none, err
		}
		if untouched {
			return none, t.beginSetUp(t.Tip, w.Recipe)
		}
		return none, t.sealSetUp(false, nil)
	})
	return err
}

// EndSetUp notes what the set-up command has made and changed, however it ended.
func (g Git) EndSetUp(ctx context.Context, w Worktree, succeeded bool) error {
	_, err := withWorktree(ctx, g, w, func(t *worktree) (none struct{}, err error) {
		if t.BeforeSetUp == "" {
			return none, nil
		}
		copied := slices.Collect(maps.Keys(t.Provided))
		if err := t.endSetUp(); err != nil {
			return none, err
		}
		// A warm folder keeps neither tracked files that were changed, nor copies.
		changedTracked := slices.ContainsFunc(slices.Collect(maps.Values(t.Provided)), func(p provision) bool { return !p.From.absent() })
		return none, t.sealSetUp(succeeded && !changedTracked && !t.copiesDiffer(copied), copied)
	})
	return err
}

// provideWarmSetUp notes what a warm folder has brought, as if the set-up had just made it.
func (t *worktree) provideWarmSetUp() error {
	t.BeforeSetUp = t.Tip
	return t.endSetUp()
}

func (t *worktree) endSetUp() error {
	if t.BeforeSetUp == "" {
		return nil
	}
	files, err := t.readFiles()
	if err != nil {
		return err
	}
	edits, err := t.edits([]Span{{t.BeforeSetUp, files.tree}}, ".")
	if err != nil {
		return err
	}
	for _, e := range edits {
		t.provide(e.path, e.from, e.to)
	}
	for _, file := range files.unadded {
		t.provide(path.Clean(file), version{}, version{})
	}
	for file := range t.Copies {
		t.Copies[file] = t.digestOf(file)
	}
	if t.Ignored, err = t.ignoredOutright(); err != nil {
		return err
	}
	if t.SubmoduleStatus, err = t.submoduleStatus(); err != nil {
		return err
	}
	t.BeforeSetUp = ""
	return t.remember()
}

// withoutProvided takes the provisions out of a tree. changed names the provided
// files that are left out although someone has changed them since.
func (t *worktree) withoutProvided(tree, base string) (own string, changed []string, err error) {
	if len(t.Provided)+len(t.Ignored) == 0 {
		return tree, nil, nil
	}
	now, err := t.versionsIn(tree)
	if err != nil {
		return "", nil, err
	}
	tracked, err := t.versionsIn(base)
	if err != nil {
		return "", nil, err
	}
	restored, mixed := map[string]version{}, map[string]provision{}
	for _, file := range slices.Sorted(maps.Keys(t.Provided)) {
		switch p, current := t.Provided[file], now[file]; {
		case p.From.absent() && current.absent():
		case p.From.absent() && (current == p.To || tracked[file].absent()):
			restored[file] = tracked[file]
			if current != p.To && !p.To.absent() {
				changed = append(changed, file)
			}
		case p.From.absent():
			// The target has come to track it.
		case current == p.To:
			restored[file] = p.From
		case current != p.From && !current.absent() && !p.To.absent():
			mixed[file] = p
		}
	}
	for _, file := range slices.Sorted(maps.Keys(now)) {
		if _, listed := t.Provided[file]; tracked[file].absent() && !listed && isAmong(file, t.Ignored) {
			restored[file], changed = version{}, append(changed, file)
		}
	}
	if own, err = t.withVersions(tree, restored); err != nil || len(mixed) == 0 {
		return own, changed, err
	}
	own, err = t.unmix(own, now, mixed)
	return own, changed, err
}

// unmix takes the set-up's lines out of tracked files that the agent has changed too.
// Where both changed the same lines, the file stays as the agent left it.
func (t *worktree) unmix(tree string, now map[string]version, mixed map[string]provision) (string, error) {
	before, after := map[string]version{}, map[string]version{}
	for file, p := range mixed {
		before[file], after[file] = p.From, p.To
	}
	beforeTree, err := t.withVersions(tree, before)
	if err != nil {
		return "", err
	}
	afterTree, err := t.withVersions(tree, after)
	if err != nil {
		return "", err
	}
	merged, conflicts, err := t.mergeTrees(afterTree, tree, beforeTree)
	if err != nil {
		return "", err
	}
	kept := map[string]version{}
	for _, file := range conflicts {
		kept[file] = now[file]
	}
	return t.withVersions(merged, kept)
}

func changedProvisions(paths []string) string {
	return fmt.Sprintf("The changes to %s do not land, since copied files and what the set-up made are never committed.", some(paths))
}
