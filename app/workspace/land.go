package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// ErrMoved says that Target is no longer at Onto.
var ErrMoved = errors.New("the branch to merge into has moved since the merge was prepared")

// Land moves Target to the merge, and with it the files of whichever work tree
// has it checked out. It can be repeated after a crash. If uncommitted, untracked
// or ignored files are in the way, or the person is in mid merge or rebase, it
// changes nothing and its error says so. Unrelated uncommitted changes stay.
func (g Git) Land(ctx context.Context, w Worktree, m Merge) error {
	stored, err := g.open(ctx, w.Workspace)
	if err != nil {
		return err
	}
	if m.Commit != m.Onto {
		if err := stored.send(stored.person, m.Commit, m.Onto); err != nil {
			return err
		}
	}
	r, err := g.openPlain(ctx, w.Workspace)
	if err != nil {
		return err
	}
	if landed, err := r.landed(w, m); landed || err != nil {
		return err
	}
	top, err := r.holder(w.Target)
	if err != nil {
		return err
	}
	move := []string{"update-ref", "-m", "Agentco: merge " + w.Branch, "--", w.Target, m.Commit, m.Onto}
	if top == "" {
		return r.do(move...)
	}
	user, err := g.openPlain(ctx, top)
	if err != nil {
		return err
	}
	made, err := user.clearToLand(m)
	if err != nil {
		return err
	}
	before, err := r.treeOf(m.Onto)
	if err != nil {
		return err
	}
	// Once the person's files begin to change, stopping would be worse than finishing.
	user.ctx = context.WithoutCancel(ctx)
	if err := user.each(made, "update-index", "--add", "--remove", "--replace", "-z", "--stdin"); err != nil {
		return err
	}
	// Without this, a file that was only touched would count as changed.
	if err := user.do("update-index", "-q", "--ignore-submodules", "--refresh"); err != nil && !declined(err) {
		return err
	}
	if err := user.do("read-tree", "-m", "-u", before, m.Commit); err != nil {
		return err
	}
	if err := user.do(move...); err != nil {
		undone := user.do("read-tree", "-m", "-u", m.Commit, before)
		_, moved := user.landed(w, m)
		return cmp.Or(undone, moved, err)
	}
	return nil
}

// landed reports whether Target has the merge already, and fails if it can no longer take it.
func (r repository) landed(w Worktree, m Merge) (bool, error) {
	tip, err := r.targetTip(w)
	if err != nil || tip == m.Onto {
		return m.Commit == m.Onto, err
	}
	if tip != "" && m.Commit != "" {
		if has, err := r.contains(tip, m.Commit); has || err != nil {
			return has, err
		}
	}
	return false, ErrMoved
}

// holder returns the work tree that has a branch checked out or is rebasing it, or "".
func (r repository) holder(ref string) (string, error) {
	// The list below misplaces a work tree whose git folder is elsewhere, as a submodule's is.
	if head, err := r.person.head(); head == ref || err != nil {
		return r.person.dir, err
	}
	lines, err := r.person.list("worktree", "list", "--porcelain", "-z")
	top := r.person.dir
	for _, line := range append([]string{"detached"}, lines...) {
		if path, ok := strings.CutPrefix(line, "worktree "); ok {
			top = path
		}
		if line == "branch "+ref && r.in(r.ctx, top).isTop() || line == "detached" && rebasing(top, ref) {
			return top, err
		}
	}
	return "", err
}

func rebasing(top, ref string) bool {
	own, _ := gitFolders(top)
	return rebasedBranch(own) == ref
}

// clearToLand fails if landing would cost the person anything. It returns the
// paths whose files are as the merge has them while the index is not.
func (r repository) clearToLand(m Merge) (made []string, err error) {
	if op := underway(r.own); op != nil && op.name != "bisect" {
		return nil, fmt.Errorf("a %s is underway in %s: finish or abort it, then accept again", op.name, r.dir)
	}
	if lock := filepath.Join(r.own, "index.lock"); exists(lock) {
		return nil, fmt.Errorf("another git is at work in %s: wait for it or, if none is running, delete %s, then accept again", r.dir, lock)
	}
	edits, err := r.edits([]Span{{m.Onto, m.Commit}}, ".")
	if err != nil {
		return nil, err
	}
	staged, skipped, err := r.staged()
	if err != nil {
		return nil, err
	}
	// What a sparse checkout leaves out was not deleted.
	edits = slices.DeleteFunc(edits, func(e edit) bool { return skipped[e.path] && !exists(r.file(e.path)) })
	s, err := r.survey(edits)
	if err != nil {
		return nil, err
	}
	obstacles := s.obstacles
	for path, version := range staged {
		if version.mode == "unmerged" {
			obstacles = append(obstacles, path)
		}
	}
	for _, e := range edits {
		// Git lets a submodule and an ignored file take each other's place.
		if e.from.submodule() != e.to.submodule() && !e.to.absent() {
			obstacles = append(obstacles, r.displacedBySubmodule(e, staged)...)
		}
	}
	for _, e := range s.due {
		if staged[e.path] != e.from {
			obstacles = append(obstacles, e.path)
		}
	}
	for _, e := range s.made {
		if staged[e.path] == e.from {
			made = append(made, e.path)
		} else if staged[e.path] != e.to {
			obstacles = append(obstacles, e.path)
		}
	}
	if len(obstacles) > 0 {
		slices.Sort(obstacles)
		return nil, fmt.Errorf("the merge would overwrite uncommitted work in %s (%s): commit, move or undo it, then accept again",
			r.dir, some(slices.Compact(obstacles)))
	}
	return made, nil
}

// displacedBySubmodule returns the untracked files that are lost when a path becomes a submodule or stops being one.
func (r repository) displacedBySubmodule(e edit, staged map[string]version) []string {
	return slices.DeleteFunc(r.occupants(e.path), func(path string) bool {
		return !staged[path].absent() || e.to.submodule() && strings.HasPrefix(path, e.path+"/")
	})
}
