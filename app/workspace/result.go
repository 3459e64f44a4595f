package workspace

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
)

// Result is where the work in a worktree stands.
type Result struct {
	// Span is the task's own change, from its base to a commit that has nothing else.
	Span
	// Unfinished says what keeps the files from being a result, each with its way out. With any, nothing is committed.
	Unfinished []string
	// LeftOut says what the worktree has that does not land, and for which it is kept.
	LeftOut []string
	// Notes say what the person has to do after the merge.
	Notes []string
	// MayHavePruned is set by Save and Sync if the change can have lines of a commit that the person has dropped and pruned.
	MayHavePruned bool
	// Unmerged is set by Save and Sync if merging the change would change the target.
	Unmerged bool
	// BranchMoved is set by Save if the person's branch is not at the result, as when others have put something on it.
	BranchMoved bool
	// Made is set by Ensure if it has just made the worktree, and SetUp if that was from a warm folder which needs no set-up.
	Made, SetUp bool
}

// An inspection is a Result with what saving it takes.
type inspection struct {
	Result
	// head is the commit that the task's branch has, with Agentco's own merge ended.
	head string
	// stray is set if HEAD is on another branch. The files then have to go from it to Result.
	stray *strayBranch
	// marked are the files with conflict markers.
	marked []string
}

// Inspect works out the task's change from the files as they are, and changes nothing in the
// worktree. Without a worktree it returns the change that was last saved.
func (g Git) Inspect(ctx context.Context, w Worktree) (Result, error) {
	found, err := withWorktree(ctx, g, w, (*worktree).inspect)
	if errors.Is(err, errNoWorktree) {
		found.Span, err = g.SavedSpan(ctx, w)
	}
	return found.Result, err
}

func (t *worktree) inspect() (found inspection, err error) {
	found.Span = Span{t.Base, t.Tip}
	if t.Warning != "" {
		found.Notes = []string{t.Warning}
	}
	branch, err := t.private.head()
	if err != nil {
		return found, err
	}
	if found.Unfinished, err = t.unfinishedState(branch); err != nil || branch == "" || t.Pending != nil {
		return found, err
	}
	onDisk, err := t.readFiles()
	if err != nil {
		return found, err
	}
	tree, err := t.findHead(&found, branch, onDisk.tree)
	if err != nil || tree == "" {
		return found, err
	}
	base, err := t.findBase(found.head, tree)
	if err != nil {
		return found, err
	}
	if found.From = base.commit; base.borrowed != "" {
		found.Notes = append(found.Notes, fmt.Sprintf("The agent built on the branch %s, whose own commits do not land.", base.borrowed))
	}
	tree, changed, err := t.withoutProvided(tree, found.From)
	if err != nil {
		return found, err
	}
	if changed = append(changed, t.changedCopies()...); len(changed) > 0 {
		found.LeftOut = append(found.LeftOut, changedProvisions(t.allShown(changed)))
	}
	if err := t.checkFiles(&found, onDisk, tree); err != nil {
		return found, err
	}
	if err := t.checkSubmodules(&found, tree); err != nil {
		return found, err
	}
	if err := t.checkIgnoredRepositories(&found); err != nil {
		return found, err
	}
	if err := t.checkSideBranches(&found, branch, tree); err != nil {
		return found, err
	}
	history := found.head
	if base.apart {
		history = base.commit
	}
	found.To, err = t.commitResult(found.From, history, tree)
	return found, err
}

// findHead sets the history that the task's files belong to, and returns those. It returns "" if it cannot.
func (t *worktree) findHead(found *inspection, branch, tree string) (string, error) {
	head, err := t.private.resolve(t.w.ref())
	if err != nil {
		return "", err
	}
	if head == "" && t.namesCommit(t.w.ref()) {
		return "", errors.New("the branch is at a commit that has been pruned")
	}
	// The agent may have renamed or deleted the branch.
	if found.head = head; head == "" {
		found.head = t.Tip
	}
	if branch != t.w.ref() {
		return t.leaveStrayBranch(found, branch, tree)
	}
	if t.ownMerge() {
		own, _, err := t.withoutProvided(tree, t.Merging)
		if err != nil {
			return "", err
		}
		found.head, err = t.commitTree(own, "Merge "+t.mergingName(), found.head, t.Merging)
		return tree, err
	}
	return tree, nil
}

// checkFiles looks for conflicts, and for what git could not take.
func (t *worktree) checkFiles(found *inspection, onDisk files, tree string) error {
	merged, err := t.mergedFiles(found.head, found.From)
	if err != nil {
		return err
	}
	if found.marked, err = t.marked(Span{found.From, tree}, slices.Concat(t.Conflicts, onDisk.conflicted, onDisk.unresolved, merged)); err != nil {
		return err
	}
	if len(found.marked) > 0 {
		found.Unfinished = append(found.Unfinished, fmt.Sprintf("Conflict markers are left in %s. Resolve them.", some(t.allShown(found.marked))))
	} else if len(onDisk.unresolved) > 0 {
		found.Unfinished = append(found.Unfinished, fmt.Sprintf(`Git has a conflict in %s. Resolve it, and say so with "git add".`, some(t.allShown(onDisk.unresolved))))
	}
	if err := t.checkUnmarked(found, tree); err != nil {
		return err
	}
	for _, file := range onDisk.unadded {
		if t.provides(path.Clean(file)) || t.in(t.ctx, t.file(file)).isTop() && !strings.HasSuffix(file, "/") {
			continue
		}
		if strings.HasSuffix(file, "/") {
			found.Unfinished = append(found.Unfinished, nestedRepository(t.shown(file)))
		} else {
			found.Unfinished = append(found.Unfinished, fmt.Sprintf("Git cannot read %s. Make it readable, or delete it.", t.shown(file)))
		}
	}
	return nil
}

// commitResult returns a commit of a tree. It keeps the agent's own commits if they hold nothing that must not land.
func (t *worktree) commitResult(base, head, tree string) (string, error) {
	parent := head
	if clean, err := t.isClean(base, head, tree); err != nil {
		return "", err
	} else if !clean {
		parent = base
	}
	if same, err := t.sameFiles(parent, tree); same || err != nil {
		return parent, err
	}
	author := t.runner
	// Git refuses a name that is all punctuation.
	if strings.ContainsFunc(t.w.Author, unicode.IsLetter) {
		author = author.with("GIT_AUTHOR_NAME=" + strings.ReplaceAll(t.w.Author, "\x00", ""))
	}
	return author.commitTree(tree, t.w.Message, parent)
}

// isClean reports whether the commits from base to head are free of provisions, conflict
// markers, repositories that are no submodule, and the target's own commits. tree is their result.
func (t *worktree) isClean(base, head, tree string) (bool, error) {
	if head == base || head == t.Tip && base == t.Base {
		return true, nil
	}
	if descends, err := t.contains(head, base); !descends || err != nil {
		return false, err
	}
	commits, err := t.commits(head, base)
	if err != nil {
		return false, err
	}
	each := strings.Join(commits, "\n") + "\n"
	raw, err := t.fed(each).list("diff-tree", "--stdin", "-r", "--root", "-c", "--raw", "-z", "--no-renames", "--no-commit-id")
	if err != nil {
		return false, err
	}
	var touched []string
	for pair := range slices.Chunk(raw, 2) {
		file := parseRaw(pair[0], pair[1])
		if t.provides(file.path) || file.now.submodule() && !t.isSubmoduleIn(tree, file.path) {
			return false, nil
		}
		touched = append(touched, file.path)
	}
	if undone, err := t.undidAMerge(Span{base, head}, len(commits), touched, tree); undone || err != nil {
		return false, err
	}
	ever, err := t.fed(each).list(append([]string{"diff-tree", "--stdin", "-r", "--root", "-m", "-z", "--name-only", "--no-commit-id"}, markerLines...)...)
	if err != nil || len(ever) == 0 {
		return true, err
	}
	still, err := t.listDiff(Span{base, tree}, nil, append([]string{"--name-only"}, markerLines...)...)
	return !slices.ContainsFunc(ever, func(path string) bool { return !slices.Contains(still, path) }), err
}

// undidAMerge reports whether a history of some commits has those of another branch, and touches a path that its result, tree, leaves as it was.
func (t *worktree) undidAMerge(history Span, commits int, touched []string, tree string) (bool, error) {
	own, err := t.commits(history.To, append(t.mirroredCommits("refs/"), history.From)...)
	if len(own) == commits || err != nil {
		return false, err
	}
	changed, err := t.listDiff(Span{history.From, tree}, nil, "--name-only")
	return slices.ContainsFunc(touched, func(path string) bool { return !slices.Contains(changed, path) }), err
}
