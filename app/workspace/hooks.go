package workspace

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// The repository's commit hooks run on a draft, in its throwaway, as a command of their own. So they
// have a run's limits and transcript, and the commit itself can be made and signed elsewhere.

// hookArguments are what git gives each hook when it commits with a message that is given.
var hookArguments = [][2]string{
	{"pre-commit", ""},
	{"prepare-commit-msg", `"$(git rev-parse --git-path COMMIT_EDITMSG)" message`},
	{"commit-msg", `"$(git rev-parse --git-path COMMIT_EDITMSG)"`},
}

// hooksDir is always in the person's own folder, so a task cannot turn a hook off by changing it.
func (r repository) hooksDir() (string, error) {
	return r.person.asPerson().ask("rev-parse", "--path-format=absolute", "--git-path", "hooks")
}

// HasCommitHooks reports whether a commit in the person's repository would run a hook.
func (g Git) HasCommitHooks(ctx context.Context, dir string) (bool, error) {
	var names []string
	for _, hook := range hookArguments {
		names = append(names, hook[0])
	}
	return g.hasHook(ctx, dir, names...)
}

func (g Git) hasHook(ctx context.Context, dir string, names ...string) (bool, error) {
	r, err := g.openPlain(ctx, dir)
	if err != nil {
		return false, err
	}
	hooks, err := r.hooksDir()
	if err != nil {
		return false, err
	}
	return slices.ContainsFunc(names, func(name string) bool {
		path := filepath.Join(hooks, name)
		_, err := exec.LookPath(path)
		return err == nil || runtime.GOOS == "windows" && exists(path)
	}), nil
}

// StageForHooks makes a throwaway of a draft look as a commit of it on branch is about to be made.
// The git command named alias then runs the hooks there. further are the messages of other commits that land with it, which commit-msg must pass too.
func (g Git) StageForHooks(ctx context.Context, workspace, root, branch, alias string, draft Merge, further []string) error {
	c, err := g.openCheckout(ctx, workspace, root)
	if err != nil {
		return err
	}
	hooks, err := c.hooksDir()
	if err != nil {
		return err
	}
	message, err := c.messageOf(draft.Commit)
	if err != nil {
		return err
	}
	var commands []string
	for _, hook := range hookArguments {
		commands = append(commands, "git hook run --ignore-missing "+hook[0]+" -- "+hook[1])
	}
	if err := removeAll(c.gitPath("messages")); err != nil {
		return err
	}
	for i, message := range further {
		if err := writeFile(c.gitPath(fmt.Sprint("messages/", i)), message+"\n"); err != nil {
			return err
		}
	}
	if len(further) > 0 {
		commands = append(commands, `for file in "$(git rev-parse --git-path messages)"/*; do `+
			`git hook run --ignore-missing commit-msg -- "$file" || { echo "That is about the commit: $(head -n 1 "$file")"; exit 1; }; done`)
	}
	place := []string{"update-ref", heads + branch, draft.Onto}
	if draft.Onto == "" {
		place = []string{"update-ref", "-d", heads + branch}
	}
	for _, args := range [][]string{
		place, {"config", "core.hooksPath", hooks}, {"config", "alias." + alias, "!export GIT_EDITOR=:; " + strings.Join(commands, " && ")},
	} {
		if err := c.private.do(args...); err != nil {
			return err
		}
	}
	return writeFiles(c.gitDir, map[string]string{"HEAD": "ref: " + heads + branch + "\n", "COMMIT_EDITMSG": message + "\n"})
}

// AfterHooks returns the draft with the files that the hooks have staged, and the message as they have left it.
func (g Git) AfterHooks(ctx context.Context, workspace, root string, draft Merge) (string, error) {
	c, err := g.openCheckout(ctx, workspace, root)
	if err != nil {
		return "", err
	}
	var made throwaway
	if err := c.readState(&made); err != nil {
		return "", err
	}
	staged, err := c.ask("write-tree")
	if err != nil {
		return "", err
	}
	edits, err := c.edits([]Span{{draft.Commit, staged}}, ".")
	if err != nil {
		return "", err
	}
	provided := map[string]version{}
	for _, e := range edits {
		if e.from.absent() && made.provides(e.path) {
			provided[e.path] = e.from
		}
	}
	tree, err := c.withVersions(staged, provided)
	if err != nil {
		return "", err
	}
	commit, err := c.commitTree(tree, readFile(c.gitPath("COMMIT_EDITMSG")), draft.Onto)
	if err != nil {
		return "", err
	}
	return commit, c.copyToStore(commit, draft.Commit)
}
