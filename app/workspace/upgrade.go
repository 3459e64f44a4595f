package workspace

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// This file migrates what format 16 of the data folder kept in the person's
// repository: its worktrees, which were linked ones, and its checkpoints.

// noteOf returns the folder in which a repository keeps its note of a linked worktree, or "".
func noteOf(common, root string) string {
	notes, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, entry := range notes {
		// The data folder may have been moved or copied, so only the last names count.
		note := filepath.Join(common, "worktrees", entry.Name())
		noted := filepath.Dir(pointer(filepath.Join(note, "gitdir")))
		if filepath.Base(noted) == filepath.Base(root) && filepath.Base(filepath.Dir(noted)) == filepath.Base(filepath.Dir(root)) {
			return note
		}
	}
	return ""
}

// dropNote removes the note of a linked worktree, unless that is another folder which is still there.
func dropNote(common, root string) error {
	note := noteOf(common, root)
	if note == "" {
		return nil
	}
	if noted := pointer(filepath.Join(note, "gitdir")); filepath.Dir(noted) != root && exists(noted) {
		return nil
	}
	err := os.RemoveAll(note)
	_ = os.Remove(filepath.Dir(note))
	return err
}

func (c checkout) dropLinked() error { return dropNote(c.common, c.dir) }

// convertLinked gives a linked worktree a private repository, with all its state. It leaves any other folder alone.
func (t *worktree) convertLinked() error {
	note := noteOf(t.common, t.dir)
	// That file lists the copied files, and says that the worktree was made to the end.
	ready := filepath.Join(note, "agentco-ready")
	if note == "" || !exists(ready) || t.w.InUse {
		return nil
	}
	change, err := t.savedSpan(t.w)
	if err != nil || change.To == "" {
		return err
	}
	published, err := t.person.resolve(t.w.ref())
	if err != nil {
		return err
	}
	if err := t.create(); err != nil {
		return err
	}
	if err := os.Remove(t.gitPath("HEAD")); err != nil {
		return err
	}
	if err := copyTree(note, t.gitDir); err != nil {
		return err
	}
	for _, name := range []string{"gitdir", "commondir", "locked", "config.worktree", "agentco-ready", "agentco-conflicts", "agentco-update"} {
		_ = os.Remove(t.gitPath(name))
	}
	t.state = state{Branch: t.w.Branch, Base: change.From, Tip: change.To, Published: published}
	// In a copy of the data folder, the task's branch has a new name.
	if old, renamed := strings.CutPrefix(t.w.Saved.To, heads); renamed {
		t.Branch = old
	}
	for path := range strings.SplitSeq(readFile(ready), "\x00") {
		if path != "" {
			t.provide(path, version{}, version{})
		}
	}
	if conflicts := filepath.Join(note, "agentco-conflicts"); exists(conflicts) {
		t.Merging, t.Conflicts = firstLine(t.gitPath("MERGE_HEAD")), strings.Split(readFile(conflicts), "\x00")
	}
	if err := t.send(t.private, t.Base, t.Tip); err != nil {
		return err
	}
	if err := t.private.do("update-ref", heads+t.Branch, t.Tip); err != nil {
		return err
	}
	if err := t.inherit(t.hidden()); err != nil {
		return err
	}
	if err := t.mirrorRefs(heads + t.Branch); err != nil {
		return err
	}
	if err := t.recoverSetUp(); err != nil {
		return err
	}
	if err := t.copyStash(); err != nil {
		return err
	}
	// Its commits were never checked for copied files, so they are looked at as new ones.
	t.Tip = t.Base
	if err := t.remember(); err != nil {
		return err
	}
	if err := t.connect(); err != nil {
		return err
	}
	if err := t.dropLinked(); err != nil {
		return err
	}
	return t.takeName()
}

// recoverSetUp finds what the set-up made: the first run began from it.
func (t *worktree) recoverSetUp() error {
	if first, _ := t.resolve(t.w.FirstCheckpoint); first == "" {
		return nil
	}
	edits, err := t.edits([]Span{{t.Base, t.w.FirstCheckpoint}}, ".")
	if err != nil {
		return err
	}
	// If the target has been merged in, other files differ from the base because of that.
	merges, err := t.fed(revisions(t.Tip, t.Base)).ask("rev-list", "--merges", "--stdin")
	for _, e := range edits {
		if merges == "" || e.from.absent() {
			t.provide(e.path, e.from, e.to)
		}
	}
	return err
}

// copyStash gives the worktree the entries of the person's stash that were made on its branch. A linked worktree had no stash of its own.
func (t *worktree) copyStash() error {
	for _, entry := range readReflog(filepath.Join(t.common, "logs", "refs", "stash")) {
		if strings.HasPrefix(entry.message, "WIP on "+t.Branch+":") || strings.HasPrefix(entry.message, "On "+t.Branch+":") {
			if err := t.private.do("update-ref", "--create-reflog", "-m", strings.TrimSpace(entry.message), "refs/stash", entry.to); err != nil {
				return err
			}
		}
	}
	return nil
}

// MoveCheckpointsOut takes the checkpoints of some runs from the person's repository into the store.
// With leave it only copies them, for a data folder that is a copy of another.
func (g Git) MoveCheckpointsOut(ctx context.Context, dir string, runIDs, forgotten []string, leave bool) error {
	const formerRefs = "refs/agentco/checkpoints/"
	r, err := g.open(ctx, dir)
	if err != nil {
		return err
	}
	lines, err := r.person.lines("for-each-ref", "--format=%(objectname) %(refname)", formerRefs)
	if err != nil {
		return err
	}
	var commits, updates, deletions []string
	for _, line := range lines {
		id, ref, _ := strings.Cut(line, " ")
		name := strings.TrimPrefix(ref, formerRefs)
		runID, _, _ := strings.Cut(name, "/")
		if slices.Contains(runIDs, runID) {
			commits, updates = append(commits, id), append(updates, "update "+checkpointRefs+name+"\x00"+id+"\x00")
		}
		if !leave && (slices.Contains(runIDs, runID) || slices.Contains(forgotten, runID)) {
			deletions = append(deletions, "delete "+ref+"\x00")
		}
	}
	if err := r.keep(commits); err != nil {
		return err
	}
	if err := r.store().each(updates, "update-ref", "-z", "--stdin"); err != nil {
		return err
	}
	return r.person.each(deletions, "update-ref", "-z", "--stdin")
}
