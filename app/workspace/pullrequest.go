package workspace

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// HasGH reports whether gh is on the PATH of Env.
func (g Git) HasGH() bool {
	_, err := g.find("gh")
	return err == nil
}

// PullRequest pushes the branch and opens a pull request against Target with gh, or returns the one that is open.
func (g Git) PullRequest(ctx context.Context, w Worktree, title, body string) (url string, err error) {
	if _, err := g.find("gh"); err != nil {
		return "", err
	}
	if w.Target == "HEAD" {
		return "", errors.New("the task began from a detached HEAD, so a pull request has no branch to go into: merge it instead")
	}
	r, err := g.open(ctx, w.Workspace)
	if err != nil {
		return "", err
	}
	remote, err := r.lookup("config", "branch."+w.targetName()+".remote")
	if err != nil {
		return "", err
	}
	if remote == "" || remote == "." {
		remote = "origin"
	}
	if err := r.do("push", "--quiet", "--no-follow-tags", "--no-recurse-submodules", "--", remote, w.ref()+":"+w.ref()); err != nil {
		return "", fmt.Errorf("the branch %s could not be pushed to %s: %w", w.Branch, remote, err)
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
