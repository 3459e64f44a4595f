package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// HasGH reports whether gh is on the PATH of Env.
func (g Git) HasGH() bool {
	_, err := g.find("gh")
	return err == nil
}

// Push publishes a task's change as its branch on the target's remote, and returns the commit that it pushed.
// If the target has dropped commits that the change began from, that is one commit with a message, on the target as it is now.
func (g Git) Push(ctx context.Context, w Worktree, change Span, message string) (pushed string, err error) {
	r, err := g.open(ctx, w.Workspace)
	if err != nil {
		return "", err
	}
	if pushed, err = g.withoutDropped(r, w, change, message); err != nil {
		return "", err
	}
	remote, err := r.person.lookup("config", "branch."+w.targetName()+".remote")
	if err != nil {
		return "", err
	}
	if remote == "" || remote == "." {
		remote = "origin"
	}
	push, what := []string{"push", "--quiet", "--no-follow-tags", "--no-recurse-submodules"}, []string{"--", remote, pushed + ":" + w.ref()}
	if err = r.person.do(append(push, what...)...); err != nil && w.Pushed != "" {
		// The task's history may have been made anew. That replaces only what was pushed from here.
		err = r.person.do(slices.Concat(push, []string{"--force-with-lease=" + w.ref() + ":" + w.Pushed}, what)...)
	}
	if err != nil {
		return "", fmt.Errorf("the branch %s could not be pushed to %s: %w", w.Branch, remote, err)
	}
	return pushed, nil
}

func (g Git) withoutDropped(r repository, w Worktree, change Span, message string) (string, error) {
	target, err := r.targetTip(w)
	if err != nil {
		return "", err
	}
	if anchored, _ := r.contains(target, change.From); anchored {
		return change.To, nil
	}
	merge, err := g.PrepareMerge(r.ctx, w, change, message)
	if err != nil {
		return "", err
	}
	if len(merge.Conflicts) > 0 {
		return "", fmt.Errorf("%s has been rewritten, and the work conflicts with it in %s: accept the task to have its agent resolve that", w.targetName(), some(merge.Conflicts))
	}
	if merge, err = g.Commit(r.ctx, w.Workspace, merge, History{Method: Squash}); err != nil {
		return "", err
	}
	return merge.Commit, r.send(r.person, merge.Commit, target)
}

// PullRequest opens one for a branch that has been pushed, against Target, with gh, or returns the one that is open.
func (g Git) PullRequest(ctx context.Context, w Worktree, title, body string) (url string, err error) {
	r, err := g.openPlain(ctx, w.Workspace)
	if err != nil {
		return "", err
	}
	head, base := "--head="+w.Branch, "--base="+w.targetName()
	// A fork may have a branch of the same name.
	const ours = "--jq=map(select(.isCrossRepository | not))[0].url // empty"
	if url, err = r.pr("list", head, base, "--state=open", "--json=url,isCrossRepository", ours); url != "" || err != nil {
		return url, err
	}
	return r.fed(body).pr("create", head, base, "--title="+title, "--body-file=-")
}

// pr runs one of gh's commands for pull requests, and returns its last line.
func (r runner) pr(args ...string) (string, error) {
	var out strings.Builder
	err := r.with("GH_PROMPT_DISABLED=1", "GH_NO_UPDATE_NOTIFIER=1", "GH_FORCE_TTY=", "NO_COLOR=1").
		execute(&out, "gh", "pr "+args[0], append([]string{"pr"}, args...))
	text := strings.TrimSpace(out.String())
	return text[strings.LastIndex(text, "\n")+1:], err
}
