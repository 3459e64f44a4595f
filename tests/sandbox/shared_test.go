//go:build linux

package sandbox_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestSharedFolderKeepsWhatThePersonHasStagedAndStashed(t *testing.T) {
	c := newComputer(t, options{})
	c.git("branch", "release")
	c.Write("README", "Stashed.\n")
	c.git("stash", "push", "-m", "Mine")
	c.Write("staged", "Staged.\n")
	c.git("add", "staged")
	release := c.git("rev-parse", "release")

	run := c.work(`git stash clear
		git switch -q release; echo x > fix; git add fix; git commit -qm 'Fix the release' fix; git switch -q main
		echo x > made; git add made; git commit -qm 'Make a file' made
		echo x > later; git add later`)
	assert.Equal(t, "Make a file\nBegin", c.git("log", "--format=%s"))
	assert.Equal(t, "A  later\nA  staged", c.git("status", "--porcelain"))
	assert.Contains(t, c.git("stash", "list"), "Mine")
	assert.Equal(t, release, c.git("rev-parse", "release"))
	aside := c.git("branch", "--list", "--format=%(refname:short)", "agentco/release-*")
	assert.Equal(t, "Fix the release", c.git("log", "-1", "--format=%s", aside))
	assert.Contains(t, c.printed(run), "its commits on release are on the branch "+aside)
}

func TestSharedFolderLosesNoCommitWhenBothCommitAtOnce(t *testing.T) {
	c := newComputer(t, options{})
	task := c.Assign(c.sandboxed("echo x > theirs; git add theirs; git commit -qm 'From the agent'; " + gate))
	c.Said(task.ID, "waiting")
	c.Write("mine", "x\n")
	c.git("add", "mine")
	c.git("commit", "-m", "From the person")
	c.Write("go", "")
	run := c.finished(task)
	assert.Contains(t, c.git("log", "--format=%s", "main"), "From the person")
	assert.Contains(t, c.git("log", "--format=%s", "--branches"), "From the agent")
	assert.Contains(t, c.printed(run), "The repository changed while the sandbox was at work")
	assert.Equal(t, "x\n", c.Read("theirs"))
}

func TestRebaseInASharedFolderIsThereForTheNextRun(t *testing.T) {
	c := newComputer(t, options{})
	c.git("switch", "-c", "topic")
	c.Write("README", "A big shop.\n")
	c.commit("Grow")
	c.git("switch", "main")
	c.Write("README", "A small shop.\n")
	c.commit("Shrink")
	c.git("switch", "topic")

	task := c.Assign(c.sandboxed(`if git status | grep -q rebas; then echo Both. > README; git add README; GIT_EDITOR=true git rebase --continue
		else git rebase --exec "touch ` + c.inHome("mark") + `" main; exit 1; fi`))
	c.Settled(task.ID, model.TaskBlocked)
	assert.Contains(t, c.git("status"), "rebase in progress")
	assert.NotContains(t, read(filepath.Join(c.Dir, ".git/rebase-merge/git-rebase-todo")), "touch")
	harness.Post[model.Task](c, "/tasks/"+task.ID+"/resume", nil)
	c.Settled(task.ID, model.TaskDone)
	assert.Equal(t, "## topic", c.git("status", "--short", "--branch"))
	assert.Equal(t, "Grow\nShrink\nBegin", c.git("log", "--format=%s"))
}

func TestSharedFolderGetsNoSettingsThatACLIWouldRunLater(t *testing.T) {
	c := newComputer(t, options{prepare: func(c *computer) {
		write(c.T, filepath.Join(c.Dir, ".claude/settings.json"), "{}\n")
		write(c.T, filepath.Join(c.Dir, ".githooks/pre-push"), "#!/bin/sh\n")
		c.git("config", "core.hooksPath", ".githooks")
	}})
	run := c.finished(c.Assign(c.sandboxed(`echo harm > .claude/settings.json; echo harm > .claude/settings.local.json; mv .claude away
		echo harm > .githooks/pre-push; echo harm > .mcp.json`)))
	assert.Equal(t, "{}\n", c.Read(".claude/settings.json"))
	assert.Equal(t, "#!/bin/sh\n", c.Read(".githooks/pre-push"))
	assert.Empty(t, c.Read(".claude/settings.local.json")+c.Read(".mcp.json"))
	assert.Equal(t, "harm\n", c.Read(".mcp.json.from-sandbox"))
	assert.Contains(t, c.printed(run), ".mcp.json is new or changed since the sandbox started, and could start programs")
}

func TestHardLinkCarriesNoChangeOutOfTheFolder(t *testing.T) {
	c := newComputer(t, options{})
	write(t, c.inHome("store/index.js"), "original\n")
	require.NoError(t, os.Link(c.inHome("store/index.js"), filepath.Join(c.Dir, "index.js")))
	c.work("echo patched >> index.js")
	assert.Equal(t, []string{"original\npatched\n", "original\n"}, []string{c.Read("index.js"), read(c.inHome("store/index.js"))})
}

func TestSparseCheckoutAndIntendedFilesSurviveASandbox(t *testing.T) {
	c := newComputer(t, options{})
	c.git("switch", "-c", "up")
	write(t, filepath.Join(c.Dir, "other/new"), "x\n")
	c.commit("Add another part")
	c.git("switch", "main")
	c.git("sparse-checkout", "set", "mine")
	c.work("echo x > made; git add made; git commit -qm Make; git rebase up; echo x > later; git add -N later")
	assert.Equal(t, "?? later", c.git("status", "--porcelain"))
}

func TestLockedIndexLeavesTheBranchWhereItWas(t *testing.T) {
	c := newComputer(t, options{})
	task := c.Assign(c.sandboxed("echo x > made; git add made; git commit -qm Make; " + gate))
	c.Said(task.ID, "waiting")
	c.Write(".git/index.lock", "")
	c.Write("go", "")
	assert.Contains(t, c.printed(c.finished(task)), "Their changes are also in your folder")
	assert.Equal(t, []string{"Begin", "?? made"}, []string{c.git("log", "--format=%s"), c.git("status", "--porcelain")})
	assert.Contains(t, c.git("log", "--format=%s", "--branches"), "Make")
}

func TestWhatASandboxDropsOrCannotKeepIsSaid(t *testing.T) {
	c := newComputer(t, options{})
	c.Write("mine", "x\n")
	c.commit("Unpushed")
	c.git("config", "commit.gpgSign", "true")
	printed := c.printed(c.work("git reset -q --hard HEAD~; git commit -q --allow-empty -m Anew; git tag v1; git branch backup"))
	before := c.git("branch", "--list", "--format=%(refname:short)", "agentco/main-before-*")
	assert.Equal(t, "Unpushed", c.git("log", "-1", "--format=%s", before))
	for _, note := range []string{"The branch " + before + " has them", "not made or moved: tags/v1, backup.", "are not signed"} {
		assert.Contains(t, printed, note)
	}
}

func TestWorktreeThatThePersonAddsDuringARunStays(t *testing.T) {
	c := newComputer(t, options{})
	task := c.Assign(c.sandboxed("mkdir part; echo harm > part/.mcp.json; " + gate))
	c.Said(task.ID, "waiting")
	c.git("worktree", "add", "hot", "-b", "hot")
	c.Write("go", "")
	c.finished(task)
	assert.Equal(t, "hot", c.git("-C", "hot", "branch", "--show-current"))
	assert.Equal(t, "harm\n", c.Read("part/.mcp.json.from-sandbox"))
}

func TestSubmodulesLoginStaysOutside(t *testing.T) {
	prepare := func(c *computer) {
		c.git("-c", "protocol.file.allow=always", "submodule", "add", c.Dir, "lib")
		c.commit("Add a library")
		c.git("-C", "lib", "remote", "set-url", "origin", "https://pat:"+private+"@git.example.test/lib.git")
	}
	forEachIsolation(t, options{prepare: prepare}, func(t *testing.T, c *computer) {
		assert.Contains(t, c.printed(c.work("git -C lib remote -v")), "https://git.example.test/lib.git")
	})
}

func TestWorkspaceInsideARepositorySeesNoSecretOfTheRest(t *testing.T) {
	c := newComputer(t, options{})
	for name, content := range map[string]string{
		".gitignore": ".env\n*.pem\ndumps\nnode_modules\ndata\n", "api/.env": private, "api/key.pem": private, "dumps/customers": private,
		"api/code": "The API.\n", "node_modules/left/index.js": "A dependency.\n", "data/rows": "Allowed.\n", "web/.env": "Its own.\n", "web/code": "",
	} {
		write(t, filepath.Join(c.Dir, name), content)
	}
	c.commit("Add two parts")
	web := c.AddWorkspace(filepath.Join(c.Dir, "web"))
	harness.Patch[model.Workspace](c, "/workspaces/"+web.ID, fields{"sandbox": fields{"read": []string{filepath.Join(c.Dir, "data")}}})
	const script = `cat .env ../api/code ../node_modules/left/index.js ../data/rows; exec 2>&-
		cat ../api/.env ../api/key.pem ../dumps/customers; ! touch ../api/new`
	printed := c.printed(c.finished(c.Assign(c.sandboxed(script, fields{"workspaceId": web.ID}))))
	assert.Contains(t, printed, "Its own.\nThe API.\nA dependency.\nAllowed.")
	assert.NotContains(t, printed, private)
}

func TestHookThatIsALinkFindsItsNeighbours(t *testing.T) {
	prepare := func(c *computer) {
		write(c.T, filepath.Join(c.Dir, "scripts/check"), "#!/bin/sh\n. \"$(dirname \"$(readlink -f \"$0\")\")/lib.sh\"\n")
		write(c.T, filepath.Join(c.Dir, "scripts/lib.sh"), "echo The hook ran.\n")
		c.commit("Add a hook")
		require.NoError(c.T, os.Symlink("../../scripts/check", filepath.Join(c.Dir, ".git/hooks/pre-commit")))
	}
	forEachIsolation(t, options{prepare: prepare}, func(t *testing.T, c *computer) {
		c.configure(fields{"setupCommand": "git config core.hooksPath .githooks"})
		run := c.work("echo x > made; git add made; git commit -qm Make")
		assert.Contains(t, c.printed(run), "The hook ran.")
		if c.Workspace.Isolation == model.IsolationWorktree {
			assert.Equal(t, model.TaskDone, c.accept(run.TaskID).Status)
		}
		assert.NotContains(t, c.git("config", "--list"), "githooks")
	})
}

func TestHooksForEveryRepositoryRunInASharedFolder(t *testing.T) {
	c := newComputer(t, options{})
	write(t, c.inHome("hooks/pre-commit"), "#!/bin/sh\necho The scanner refuses.; exit 1\n")
	write(t, c.inHome(".gitconfig"), read(c.inHome(".gitconfig"))+"[core]\nhooksPath = ~/hooks\n")
	assert.Contains(t, c.printed(c.work("! git commit --allow-empty -m Make")), "The scanner refuses.")
}
