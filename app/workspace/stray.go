package workspace

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// A strayBranch is another than the task's, on which the agent has left HEAD.
type strayBranch struct {
	ref string
	// tree is the files as they are there.
	tree string
}

// leaveStrayBranch returns the files that the task's branch would have with what the agent did on
// another. The commits that were on that one before stay out. If the two conflict, it returns "".
func (t *worktree) leaveStrayBranch(found *inspection, branch, tree string) (string, error) {
	giveUp := func() (string, error) {
		found.Unfinished = append(found.Unfinished, fmt.Sprintf(`The branch %s is checked out. Go back with "git switch %s", and take your changes along.`,
			strings.TrimPrefix(branch, heads), t.w.Branch))
		return "", nil
	}
	tip, err := t.private.resolve(branch)
	if err != nil {
		return "", err
	}
	if tip == "" || len(found.Unfinished) > 0 {
		return giveUp()
	}
	known, err := t.targetPositions()
	if err != nil {
		return "", err
	}
	known = append(known, found.head)
	further, err := t.commits(tip, known...)
	if err != nil {
		return "", err
	}
	agents, err := t.commits(tip, append(known, t.mirroredCommits("refs/")...)...)
	if err != nil {
		return "", err
	}
	found.stray = &strayBranch{branch, tree}
	goesOn, err := t.contains(tip, found.head)
	if err != nil {
		return "", err
	}
	if goesOn && len(further) == len(agents) {
		found.head = tip
		return tree, nil
	}
	from := tip
	if len(agents) > 0 {
		if from, err = t.resolve(agents[0] + "^"); err != nil {
			return "", err
		}
	}
	merged, conflicts, err := t.mergeTrees(from, found.head, tree)
	if err != nil {
		return "", err
	}
	if len(conflicts) > 0 {
		return giveUp()
	}
	return merged, nil
}

// checkSideBranches names the agent's further branches whose commits are not in the result. current is the one that is checked out.
func (t *worktree) checkSideBranches(found *inspection, current, tree string) error {
	lines, err := t.private.lines("for-each-ref", "--format=%(objectname) %(refname)", heads)
	if err != nil {
		return err
	}
	mirrored := t.mirrored()
	lines = slices.DeleteFunc(lines, func(line string) bool {
		return mirrored[line] || refOf(line) == current || refOf(line) == t.w.ref()
	})
	// A worktree that the agent added may have commits that no branch has.
	added, _ := os.ReadDir(t.gitPath("worktrees"))
	for _, entry := range added {
		if head := firstLine(t.gitPath("worktrees/" + entry.Name() + "/HEAD")); head != "" && !strings.HasPrefix(head, "ref: ") {
			lines = append(lines, head+" "+entry.Name())
		}
	}
	if len(lines) == 0 {
		return nil
	}
	known, err := t.targetPositions()
	if err != nil {
		return err
	}
	known = slices.Concat(known, []string{found.head, t.Tip}, t.mirroredCommits("refs/"))
	for _, line := range lines {
		tip, ref, _ := strings.Cut(line, " ")
		own, err := t.commits(tip, known...)
		if err != nil {
			return err
		}
		if len(own) == 0 {
			continue
		}
		// Its changes may be there all the same, after a squash or a cherry-pick.
		from, err := t.resolve(own[0] + "^")
		if err != nil {
			return err
		}
		if changes, err := t.wouldChange(tree, Span{from, tip}); err != nil {
			return err
		} else if changes {
			found.LeftOut = append(found.LeftOut, fmt.Sprintf("The commits on the agent's branch %s do not land.", strings.TrimPrefix(ref, heads)))
		}
	}
	return nil
}
