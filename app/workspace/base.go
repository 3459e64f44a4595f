package workspace

import (
	"slices"
	"strings"
)

// A task's base is the commit that its change is measured from. It begins as the target's tip, and
// moves when commits of others come into the task's history or its files. They stay theirs even after
// the target has dropped them, so they never land again. Only a branch that the agent merges on purpose is its own work.

// A base is where findBase has put it.
type base struct {
	commit string
	// apart is set if the history has commits past it that the files lack.
	apart bool
	// borrowed names a branch of the person's whose commits are in the history and do not land.
	borrowed string
}

// findBase returns the base of the history that ends at head. files is the tree that the worktree has.
func (t *worktree) findBase(head, files string) (found base, err error) {
	found.commit = t.Base
	if head == t.Tip {
		if same, err := t.sameFiles(head, files); same || err != nil {
			return found, err
		}
	}
	positions, err := t.targetPositions()
	if err != nil {
		return found, err
	}
	if head != t.Tip {
		if found, err = t.baseInHistory(head, positions); err != nil {
			return found, err
		}
		if found, err = t.beforeResets(found, files, positions); err != nil {
			return found, err
		}
	}
	found.commit, err = t.withContentsTaken(found.commit, files, positions)
	return found, err
}

func (t *worktree) baseInHistory(head string, positions []string) (found base, err error) {
	common, err := t.lookup(slices.Concat([]string{"merge-base", "--all", head}, positions)...)
	bases := strings.Fields(common)
	if err != nil || len(bases) == 0 {
		return base{commit: t.Base}, err
	}
	others, borrowed, err := t.othersCommits(head, bases)
	if err != nil {
		return found, err
	}
	bases = append(bases, others...)
	originals, err := t.copiedOriginals(head, bases, positions)
	if err != nil {
		return found, err
	}
	found.borrowed = borrowed
	found.commit, err = t.joinBases(append(bases, originals...))
	return found, err
}

// othersCommits returns those in a history that came from the person's repository, and not by a merge of one of their other
// branches. They are the target's, where its reflog no longer tells, or those of a branch that the agent reset or rebased to.
func (t *worktree) othersCommits(head string, bases []string) (others []string, branch string, err error) {
	commits, err := t.commits(head, slices.Concat(bases, []string{t.Tip, t.Published, t.Incoming, t.w.Saved.To, t.w.PullRequest.Head})...)
	if err != nil || len(commits) == 0 {
		return nil, "", err
	}
	others, err = t.person.existing(t.withoutOwn(commits))
	if err != nil || len(others) == 0 {
		return nil, "", err
	}
	mergeable := "refs/"
	if t.w.Publishes {
		mergeable = remotes
	}
	dangling, err := t.commits(strings.Join(others, "\n"), append(t.mirroredCommits(mergeable), bases...)...)
	if err != nil {
		return nil, "", err
	}
	for _, entry := range readReflog(t.gitPath("logs/HEAD")) {
		if !entry.isMerge() {
			continue
		}
		merged, err := t.commits(entry.to, entry.from)
		if err != nil {
			return nil, "", err
		}
		others = slices.DeleteFunc(others, func(id string) bool { return slices.Contains(merged, id) && !slices.Contains(dangling, id) })
	}
	for line := range t.mirrored() {
		if id, ref, _ := strings.Cut(line, " "); slices.Contains(others, id) && strings.HasPrefix(ref, heads) {
			branch = strings.TrimPrefix(ref, heads)
		}
	}
	// They are oldest first, and the newest lead to the rest.
	return others[max(0, len(others)-mostPositions):], branch, nil
}

// withoutOwn returns those of some commits that were not made in this worktree.
func (t *worktree) withoutOwn(commits []string) []string {
	made := map[string]bool{}
	for _, entry := range readReflog(t.gitPath("logs/HEAD")) {
		made[entry.to] = made[entry.to] || entry.isCommit()
	}
	return slices.DeleteFunc(slices.Clone(commits), func(id string) bool { return made[id] })
}

// copiedOriginals returns the target's commits that the history has only as copies. A
// rebase onto a target that was rewritten replays the commits that it dropped, and an amend copies one too.
func (t *worktree) copiedOriginals(head string, bases, positions []string) (originals []string, err error) {
	missing, err := t.log(strings.Join(positions, "\n"), head)
	if err != nil || len(missing) == 0 {
		return nil, err
	}
	own, err := t.log(head, bases...)
	if err != nil {
		return nil, err
	}
	for _, original := range missing {
		if !slices.ContainsFunc(own, original.isCopiedBy) {
			continue
		}
		// Two commits can have the same message in the same second.
		if copied, err := t.hasSomeOf(head, Span{original.parent, original.id}); err != nil {
			return nil, err
		} else if !copied {
			continue
		}
		// A commit that was picked from the target without those before it is the task's own change.
		before, err := t.log(original.id, head)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(before, func(e logEntry) bool { return !slices.ContainsFunc(own, e.isCopiedBy) }) || t.isInBase(original.id) {
			originals = append(originals, original.id)
		}
	}
	return originals, nil
}

func (t *worktree) isInBase(commit string) bool {
	found, _ := t.contains(t.Base, commit)
	return found
}

func (e logEntry) isCopiedBy(other logEntry) bool {
	return e.authorEmail == other.authorEmail && e.authorDate == other.authorDate && e.message == other.message
}

// beforeResets takes the base back over each reset that moved the branch without the files,
// such as "git reset --soft main". Measured from there, the task would undo the target's commits.
func (t *worktree) beforeResets(found base, files string, positions []string) (base, error) {
	for _, entry := range slices.Backward(readReflog(t.gitPath("logs/" + t.w.ref()))) {
		if entry.to == t.Tip && !entry.isReset() {
			break
		}
		if !entry.isReset() {
			continue
		}
		after, err := t.baseInHistory(entry.to, positions)
		if err != nil {
			return found, err
		}
		before, err := t.baseInHistory(entry.from, positions)
		if err != nil {
			return found, err
		}
		if after.commit != found.commit || before.commit == after.commit {
			continue
		}
		if followed, err := t.hasSomeOf(files, Span{before.commit, after.commit}); followed || err != nil {
			return found, err
		}
		found, found.apart = before, true
	}
	return found, nil
}

// hasSomeOf reports whether a tree has any part of a change, so that taking the change back would alter it.
func (r runner) hasSomeOf(tree string, change Span) (bool, error) {
	undone, conflicts, err := r.mergeTrees(change.To, tree, change.From)
	if err != nil {
		return false, err
	}
	altered, err := r.listDiff(Span{tree, undone}, nil, "--name-only")
	return slices.ContainsFunc(altered, func(path string) bool { return !slices.Contains(conflicts, path) }), err
}

// withContentsTaken moves a base past the target's commits whose changes the files have in full, as after "git merge --squash main".
func (t *worktree) withContentsTaken(base, files string, positions []string) (string, error) {
	const most = 10
	for _, position := range positions[:min(len(positions), most)] {
		from, err := t.lookup("merge-base", base, position)
		if err != nil {
			return "", err
		}
		if from == "" || from == position {
			continue
		}
		if empty, err := t.sameFiles(from, position); err != nil {
			return "", err
		} else if empty {
			continue
		}
		lacks, err := t.wouldChange(files, Span{from, position})
		if err != nil {
			return "", err
		}
		// If the task's saved work has it all already, it is the target that took it from the task.
		lacked, err := t.wouldChange(t.Tip, Span{from, position})
		if err != nil {
			return "", err
		}
		if lacks || !lacked {
			continue
		}
		base, err = t.joinBases([]string{base, position})
		if err != nil {
			return "", err
		}
	}
	return base, nil
}

// joinBases returns one commit that has the changes of all, as git does for a merge with several bases.
func (r runner) joinBases(bases []string) (string, error) {
	if len(bases) == 1 {
		return bases[0], nil
	}
	bases, err := r.lines(append([]string{"merge-base", "--independent"}, bases...)...)
	if err != nil {
		return "", err
	}
	slices.Sort(bases)
	joined := bases[0]
	for _, base := range bases[1:] {
		tree, _, err := r.mergeCommits(joined, base)
		if err != nil {
			return "", err
		}
		if joined, err = r.timeless().commitTree(tree, "Join the commits that the task began from", joined, base); err != nil {
			return "", err
		}
	}
	return joined, nil
}
