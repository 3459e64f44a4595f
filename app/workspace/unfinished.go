package workspace

import (
	"context"
	"fmt"
	"path/filepath"
)

// An operation is one of git's own that has begun and not ended. file, in the git folder, shows that.
type operation struct{ file, name, wayOut string }

var operations = []operation{
	{"rebase-merge", "rebase", `"git rebase --continue" or "git rebase --abort"`},
	{"rebase-apply/applying", "git am", `"git am --continue" or "git am --abort"`},
	{"rebase-apply", "rebase", `"git rebase --continue" or "git rebase --abort"`},
	{"CHERRY_PICK_HEAD", "cherry-pick", `"git cherry-pick --continue" or "git cherry-pick --abort"`},
	{"REVERT_HEAD", "revert", `"git revert --continue" or "git revert --abort"`},
	{"sequencer", "cherry-pick or revert", `its "--continue" or "--abort"`},
	{"MERGE_HEAD", "merge", `"git commit" or "git merge --abort"`},
	{"BISECT_START", "bisect", `"git bisect reset"`},
}

// underway returns the operation that awaits its end in a git folder, or nil.
func underway(gitDir string) *operation {
	for _, op := range operations {
		if exists(filepath.Join(gitDir, filepath.FromSlash(op.file))) {
			return &op
		}
	}
	return nil
}

func (op operation) String() string {
	return fmt.Sprintf("A %s is under way. End it with %s.", op.name, op.wayOut)
}

// Underway says which of git's operations awaits its end in one of the person's folders, or returns "".
func (g Git) Underway(ctx context.Context, dir string) string {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return ""
	}
	if op := underway(r.own); op != nil {
		return op.String()
	}
	return ""
}

// ownMerge reports whether the merge that is under way is one that Agentco began, and ends itself.
func (t *worktree) ownMerge() bool {
	return t.Merging != "" && firstLine(t.gitPath("MERGE_HEAD")) == t.Merging && !exists(t.gitPath("BISECT_START"))
}

// unfinishedState says what of git's own state has to be dealt with before the files are a result.
// branch is what HEAD names.
func (t *worktree) unfinishedState(branch string) (reasons []string, err error) {
	if op := underway(t.gitDir); op != nil && (op.name != "merge" || !t.ownMerge()) {
		reasons = append(reasons, op.String())
	} else if branch == "" {
		reasons = append(reasons, fmt.Sprintf(`HEAD is detached. Go back with "git switch %s", or take this commit along with "git switch -C %[1]s".`, t.w.Branch))
	}
	stash, err := t.private.resolve("refs/stash")
	if stash != "" {
		reasons = append(reasons, `The stash has changes. Bring them back with "git stash pop", or give them up with "git stash drop".`)
	}
	return reasons, err
}
