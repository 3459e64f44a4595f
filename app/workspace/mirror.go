package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A private repository has copies of the person's branches and tags, so that an
// agent can look at them. They are its packed refs, which any ref that the agent sets overrides.

// mirroredFile lists the refs that were last copied, as packed-refs does.
const mirroredFile = "agentco-mirrored"

// mirrorRefs brings the copies up to date. It leaves out own, the task's branch.
func (c checkout) mirrorRefs(own string) error {
	theirs, err := c.person.lines("for-each-ref", "--format=%(objectname) %(refname)", heads, "refs/tags/", "refs/remotes/")
	if err != nil {
		return err
	}
	theirs = slices.DeleteFunc(theirs, func(line string) bool { return refOf(line) == own })
	// An agent's "git gc" packs its own refs among the copies.
	mirrored, agents := c.mirrored(), map[string]bool{}
	var packed []string
	for line := range strings.Lines(readFile(c.gitPath("packed-refs"))) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' && line[0] != '^' && !mirrored[line] {
			packed, agents[refOf(line)] = append(packed, line+"\n"), true
		}
	}
	for _, line := range theirs {
		if !agents[refOf(line)] {
			packed = append(packed, line+"\n")
		}
	}
	if err := writeFile(c.gitPath("packed-refs"), strings.Join(packed, "")); err != nil {
		return err
	}
	return writeFile(c.gitPath(mirroredFile), strings.Join(theirs, "\n"))
}

func refOf(line string) string {
	_, ref, _ := strings.Cut(line, " ")
	return ref
}

// mirrored returns the lines of the copies: an id, a space and a ref.
func (c checkout) mirrored() map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(readFile(c.gitPath(mirroredFile))) {
		lines[strings.TrimSpace(line)] = true
	}
	return lines
}

// mirroredCommits returns where the copies point whose refs begin with a prefix.
func (c checkout) mirroredCommits(prefix string) (ids []string) {
	for line := range c.mirrored() {
		if id, ref, _ := strings.Cut(line, " "); strings.HasPrefix(ref, prefix) {
			ids = append(ids, id)
		}
	}
	return ids
}

// followTarget lets the agent see the target move while it works, so that "git rebase main"
// means main as it is. Git reads a ref through a link, and replaces the link when it sets that ref.
// A target that the person's git has packed has no file to link to, and stays the copy.
func (c checkout) followTarget(target string) error {
	// Git refuses to check out a branch that another worktree has, so the target cannot move under the agent's files.
	if err := writeFiles(c.gitPath("worktrees/target"), map[string]string{
		"HEAD": "ref: " + target + "\n", "commondir": "../..\n", "locked": "It stands for the person's own checkout.\n",
		"gitdir": filepath.ToSlash(filepath.Join(c.home, "target", ".git")) + "\n",
	}); err != nil {
		return err
	}
	theirs := filepath.Join(c.common, filepath.FromSlash(target))
	if !exists(theirs) || firstLine(c.gitPath("HEAD")) == "ref: "+target {
		return nil
	}
	relink(theirs, c.gitPath(target))
	return writeFile(c.fallbackFor(target), readFile(theirs))
}

// fallbackFor is where git looks next for the target's name, if the link breaks because the person's git packs its refs.
func (c checkout) fallbackFor(target string) string {
	return c.gitPath("refs/remotes/" + strings.TrimPrefix(target, heads))
}

// unfollow ends followTarget.
func (c checkout) unfollow(target string) {
	if _, err := os.Readlink(c.gitPath(target)); err == nil {
		_ = os.Remove(c.gitPath(target))
	}
	_ = os.Remove(c.fallbackFor(target))
}
