package workspace

import (
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"
)

// A pull request's branch only ever grows. Its first commits are those that a merge would have
// made on the upstream. Before a task changes again it takes in that branch (TakeIn), with what
// others have pushed there, so each later push is one more commit with the task's whole change.

// PullRequest is what is known of the branch of a task's pull request. It is empty before the first push.
type PullRequest struct {
	// Pushed is the commit that was last pushed, and From the task's result that it was made from.
	Pushed, From string
	// Head is where the branch was when it was last fetched.
	Head string
}

// taken says that the task has the pull request's branch up to Head, which it took in after the push of Pushed.
type taken struct{ Pushed, Head string }

// TakeIn is Save, and then merges the branch of the task's pull request. It leaves conflicts marked, and the result unfinished.
func (g Git) TakeIn(ctx context.Context, w Worktree) (Result, error) {
	return withWorktree(ctx, g, w, func(t *worktree) (Result, error) { return t.judge(t.takeIn()) })
}

func (t *worktree) takeIn() (Result, error) {
	result, err := t.save()
	pull := t.w.PullRequest
	if err != nil || len(result.Unfinished) > 0 || pull.Head == "" || t.Taken == (taken{pull.Pushed, pull.Head}) {
		return result, err
	}
	from, err := t.commonWithPullRequest()
	if err != nil {
		return result, err
	}
	t.Taking = taken{pull.Pushed, pull.Head}
	if from != pull.Head {
		if _, err := t.bringIn(from, pull.Head); err != nil {
			return result, err
		}
	} else {
		t.Taken, t.Taking = t.Taking, taken{}
	}
	if result, err = t.save(); err != nil {
		return result, err
	}
	return result, t.prepareForRun()
}

// commonWithPullRequest returns the last files that the task and its pull request both had.
func (t *worktree) commonWithPullRequest() (string, error) {
	pull := t.w.PullRequest
	if has, err := t.contains(t.Tip, pull.Head); has || err != nil {
		return pull.Head, err
	}
	// An agent may have squashed its history, so this is remembered and not looked up.
	if t.Taken.Head != "" && t.Taken.Pushed == pull.Pushed {
		return t.Taken.Head, nil
	}
	if pull.From != "" {
		return pull.From, nil
	}
	return t.lookup("merge-base", t.Tip, pull.Head)
}

// noteTaken ends a TakeIn. An agent that has aborted its merge has taken nothing.
func (t *worktree) noteTaken(head string) error {
	if t.Taking.Head == "" {
		return nil
	}
	merged, err := t.contains(head, t.Taking.Head)
	if merged {
		t.Taken = t.Taking
	}
	t.Taking = taken{}
	return err
}

// CommitOnto turns a draft on the upstream into a commit that follows head, that of the task's pull request. That
// merges the upstream only if the task has done so. If the draft has nothing new, it returns head.
func (g Git) CommitOnto(ctx context.Context, dir, head string, draft Merge, h History) (string, error) {
	r, err := g.open(ctx, dir)
	if err != nil {
		return "", err
	}
	w, err := r.historyOf(draft, h)
	if err != nil {
		return "", err
	}
	tree, err := r.withoutMerging(head, draft, h.Change)
	if err != nil {
		return "", err
	}
	if tree == "" {
		return w.commit(step{logEntry{message: w.message}, draft.Commit + "^{tree}"}, head, draft.Onto)
	}
	if same, err := r.sameFiles(head, tree); same || err != nil {
		return head, err
	}
	return w.commit(step{logEntry{message: w.message}, tree}, head)
}

// withoutMerging returns the files that follow head, or "" if they take a merge of the upstream.
func (r repository) withoutMerging(head string, draft Merge, change Span) (tree string, err error) {
	published, err := r.contains(head, change.From)
	if err != nil {
		return "", err
	}
	inUpstream, err := r.contains(draft.Onto, change.From)
	if err != nil {
		return "", err
	}
	// The pull request has got another base. The draft lacks the commits of the old one, and would revert them.
	if published && !inUpstream {
		return r.treeOf(change.To)
	}
	forked, err := r.lookup("merge-base", head, draft.Onto)
	if forked == "" || err != nil {
		return "", err
	}
	tree, conflicts, err := r.mergeTrees(draft.Onto, forked, draft.Commit)
	if forked == draft.Onto || err != nil {
		return tree, err
	}
	if enough, err := r.contains(forked, change.From); !enough || len(conflicts) > 0 {
		return "", err
	}
	return tree, nil
}

// A Push moves a remote's branch from Head, or with "" from nowhere, to Commit.
type Push struct {
	To           RemoteBranch
	Head, Commit string
	// Upstream is a commit that the person's repository has, and Commit mostly too.
	Upstream string
}

var staleBranch = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`stale info|fetch first|non-fast-forward|but expected|incorrect old value`)
})

// Push uploads a commit with its files in Git LFS, and runs no hook. It fails with ErrMoved if the branch is not at Head. It can be repeated.
func (g Git) Push(ctx context.Context, dir string, p Push) error {
	r, err := g.open(ctx, dir)
	if err != nil {
		return err
	}
	if err := r.send(r.person, p.Commit, p.Head, p.Upstream); err != nil {
		return err
	}
	if filter, _ := r.person.lookup("config", "filter.lfs.clean"); filter != "" && hasFiles(filepath.Join(r.common, "lfs", "objects")) {
		if err := r.overNetwork().do("lfs", "push", "--", p.To.Remote, p.Commit); err != nil {
			return networkError(err)
		}
	}
	// Commit follows Head, so the lease forces nothing. It keeps a branch that someone else has just made from being taken for ours.
	ref := heads + p.To.Name
	err = r.overNetwork().do("push", "--quiet", "--no-follow-tags", "--no-recurse-submodules", "--force-with-lease="+ref+":"+p.Head, "--", p.To.Remote, p.Commit+":"+ref)
	if says(err, staleBranch()) {
		return ErrMoved
	}
	return networkError(err)
}

// HasPushHook reports whether a push from the person's repository would run a hook.
func (g Git) HasPushHook(ctx context.Context, dir string) (bool, error) {
	return g.hasHook(ctx, dir, "pre-push")
}

// StageForPushHook makes a throwaway of a commit look as if that were about to be pushed. The git command named alias then runs the hook there.
func (g Git) StageForPushHook(ctx context.Context, workspace, root, alias string, p Push) error {
	c, err := g.openCheckout(ctx, workspace, root)
	if err != nil {
		return err
	}
	hooks, err := c.hooksDir()
	if err != nil {
		return err
	}
	_, address, err := c.urls(p.To.Remote, p.To.Remote)
	if err != nil {
		return err
	}
	if parsed, err := url.Parse(address); err == nil && strings.HasPrefix(parsed.Scheme, "http") {
		parsed.User = nil
		address = parsed.String()
	}
	ref, before := heads+p.To.Name, p.Head
	if before == "" {
		before = strings.Repeat("0", len(p.Commit))
	}
	// Before 2.40, "git hook run" gives a hook no input. The hook of Git LFS has nothing to do, since Push uploads its files.
	command := fmt.Sprintf("!%s | GIT_LFS_SKIP_PUSH=1 %s", shellquote.Join("echo", ref, p.Commit, ref, before),
		shellquote.Join(filepath.ToSlash(filepath.Join(hooks, "pre-push")), p.To.Remote, address))
	for _, args := range [][]string{{"update-ref", ref, p.Commit}, {"config", "core.hooksPath", hooks}, {"config", "alias." + alias, command}} {
		if err := c.private.do(args...); err != nil {
			return err
		}
	}
	return writeFile(c.gitPath("HEAD"), "ref: "+ref+"\n")
}

// Contains reports whether a commit of the person's repository leads to another. It does not lead to one that is not there.
func (g Git) Contains(ctx context.Context, dir, commit, ancestor string) bool {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return false
	}
	has, _ := r.contains(commit, ancestor)
	return has
}

// templateFile matches where GitHub looks for the template of a pull request.
var templateFile = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(\.github/|docs/)?pull_request_template(\.md|\.txt|/[^/]+\.md)?$`)
})

// PullRequestTemplate returns that of a branch, or "". Of a folder of templates it returns the first.
func (g Git) PullRequestTemplate(ctx context.Context, dir, ref string) (string, error) {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return "", err
	}
	for _, folder := range []string{".github/", ".", "docs/", ".github/PULL_REQUEST_TEMPLATE/", "PULL_REQUEST_TEMPLATE/", "docs/PULL_REQUEST_TEMPLATE/"} {
		entries, err := r.list("ls-tree", "-z", ref, "--", folder)
		if err != nil {
			return "", err
		}
		for _, entry := range entries {
			if about, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(about, "100") && templateFile().MatchString(path) {
				return r.ask("cat-file", "blob", ref+":"+path)
			}
		}
	}
	return "", nil
}
