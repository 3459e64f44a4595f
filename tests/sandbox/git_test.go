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

// gate holds a script until the test writes the file "go" in its folder.
const gate = "echo waiting; until [ -e go ]; do sleep 0.05; done; rm go; "

func TestNoGitOutsideObeysWhatASandboxHasWritten(t *testing.T) {
	prepare := func(c *computer) {
		write(c.T, filepath.Join(c.Dir, "tidy.sh"), "#!/bin/sh\ncat\n")
		write(c.T, filepath.Join(c.Dir, ".gitattributes"), "*.txt filter=tidy\n")
		c.git("config", "filter.tidy.clean", "./tidy.sh")
		c.commit("Tidy texts")
	}
	forEachIsolation(t, options{prepare: prepare}, func(t *testing.T, c *computer) {
		mark := c.inHome("mark")
		task := c.Assign(c.sandboxed(`[ ! -e planted ] || exit 1
			printf '#!/bin/sh\necho "$0" >> ` + mark + `\ncat\n' > planted; chmod +x planted
			plant() { git config -f "$1" core.fsmonitor "$PWD/planted"; git config -f "$1" filter.any.clean "$PWD/planted"; }
			own=$(git rev-parse --absolute-git-dir)
			cp planted tidy.sh; echo text > new.txt; echo '*.md filter=any' >> .gitattributes; echo text > new.md
			plant "$own/config"; plant "$own/config.worktree"; cp planted "$own/hooks/post-index-change"

			git init -q nested; echo text > nested/file; echo '* filter=any' > nested/.gitattributes
			git -C nested add .; git -C nested commit -qm Begin; git add nested
			plant nested/.git/config; mkdir -p nested/.git/hooks; cp planted nested/.git/hooks/post-index-change; echo more >> nested/file

			git init -q --bare other.git; plant other.git/config; git config -f other.git/config core.bare false
			echo "$PWD/other.git" > "$own/commondir"
			mv .git .git-away; echo "gitdir: $PWD/other.git" > .git
			` + gate + "true"))
		run := c.Said(task.ID, "waiting")
		c.Do("GET", "/tasks/"+task.ID+"/diff", nil)
		c.Do("GET", "/doctor", nil)
		write(t, filepath.Join(run.Folder, "go"), "")
		harness.Until(t, "the run to end", func() bool { return c.Task(task.ID).CheckoutRunID == nil })
		c.Do("GET", "/tasks/"+task.ID+"/diff", nil)
		assert.Empty(t, read(mark), "Agentco's git")

		if c.Workspace.Isolation == model.IsolationShared {
			c.git("status")
			c.git("add", "--all")
			c.git("-C", "nested", "status")
			assert.Empty(t, read(mark), "the person's git")
		}
		assert.Equal(t, "text\nmore\n", read(filepath.Join(run.Folder, "nested", "file")), "no work is lost")
	})
}

func TestSandboxDestroysNoObjectOfThePerson(t *testing.T) {
	forEachIsolation(t, options{}, func(t *testing.T, c *computer) {
		write(t, filepath.Join(c.Dir, "loose"), "Only the reflog has this.\n")
		c.commit("Try")
		dropped := c.git("rev-parse", "HEAD")
		c.git("reset", "--hard", "HEAD~")
		task := c.Assign(c.sandboxed(`git reflog expire --all --expire=now; git gc --prune=now
			objects=$(git rev-parse --git-path objects); rm -rf $(cat $objects/info/alternates) ` + c.Dir + `/.git/objects $objects; true`))
		harness.Until(t, "the run to end", func() bool { now := c.Task(task.ID); return now.LastRunID != nil && now.CheckoutRunID == nil })
		assert.Equal(t, "Only the reflog has this.", c.git("show", dropped+":loose"))
		assert.Equal(t, "A shop.", c.git("show", "main:README"))
		c.git("fsck", "--full")
	})
}

func TestLinksThatASandboxLeavesGiveNothingAway(t *testing.T) {
	forEachIsolation(t, options{prepare: liveIn}, func(t *testing.T, c *computer) {
		key := c.inHome(".ssh/id_ed25519")
		c.configure(fields{"sandbox": fields{"read": []string{filepath.Join(c.Dir, "data")}}})
		task := c.Assign(c.sandboxed(`set -e; mkdir data; touch key data/id_ed25519
			curl -fsS -H "Authorization: Bearer $AGENTCO_TOKEN" -H 'Content-Type: application/json' "$AGENTCO_URL/api/v1/runs/$AGENTCO_RUN_ID/submission" \
				-d '{"summary":"Linked.","artifacts":[{"path":"key"},{"path":"data/id_ed25519"}]}'
			rm -r key data; ln -s ` + key + ` key; ln -s ` + filepath.Dir(key) + ` data; ln -s ` + key + ` AGENTS.md`))
		c.finished(task)
		assert.NotContains(t, string(c.Do("GET", "/tasks/"+task.ID+"/diff", nil).Body), private)
		if c.Workspace.Isolation == model.IsolationWorktree {
			require.Equal(t, model.TaskDone, c.accept(task.ID).Status)
		}
		assert.NotContains(t, c.printed(c.work("cat key data/* || true")), private)
		for _, path := range c.FilesWith(private) {
			info, err := os.Lstat(c.Home.Path(path))
			require.NoError(t, err)
			assert.False(t, info.Mode().IsRegular(), path)
		}
	})
}

func TestFolderWithoutGitAndAnAgentWithoutAFolderWork(t *testing.T) {
	c := newComputer(t, options{})
	plain := harness.TempDir(t)
	const script = "set -e; git init -q; echo x > made; git add .; git commit -qm Begin"
	for _, workspaceID := range []any{c.AddWorkspace(plain).ID, nil} {
		agent := c.sandboxed(script)
		harness.Patch[model.Agent](c, "/agents/"+agent.ID, fields{"workspaceId": workspaceID})
		run := c.finished(c.Assign(agent))
		assert.Equal(t, "Begin\n", harness.Git(t, run.Folder, "log", "--format=%s"))
	}
}

func TestWorkspaceThatIsTheHomeFolderIsRefused(t *testing.T) {
	c := newComputer(t, options{prepare: liveIn})
	run := c.Settled(c.Assign(c.sandboxed("true", fields{"workspaceId": c.AddWorkspace(c.home).ID})).ID, model.TaskBlocked)
	assert.Contains(t, run.Detail, "holds your whole home folder")
}
