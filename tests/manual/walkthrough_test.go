//go:build linux

package manual_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// example is a command of a page, with the output that the page shows for it.
type example struct{ command, output string }

func examples(page string) (found []example) {
	for _, block := range captured("(?s)```console\n(.*?)```", page) {
		for line := range strings.Lines(block) {
			if command, isCommand := strings.CutPrefix(line, "$ "); isCommand {
				found = append(found, example{command: strings.TrimSpace(command)})
			} else {
				found[len(found)-1].output += line
			}
		}
	}
	return found
}

// varying matches what differs each time: a date, a time of day, a commit, and spaces that align or trail.
var varying = regexp.MustCompile(`\d{4}-\d\d-\d\d|\d\d:\d\d(:\d\d)?|\b[0-9a-f]{7,}\b| +`)

// pattern matches the whole output. A line "…" stands for any lines, and "…" within a line for any text.
func (e example) pattern() string {
	var pattern strings.Builder
	for line := range strings.Lines(varying.ReplaceAllString(e.output, " ")) {
		if strings.TrimSpace(line) == "…" {
			pattern.WriteString(`(.*\n)+`)
		} else {
			pattern.WriteString(strings.ReplaceAll(regexp.QuoteMeta(line), "…", ".+"))
		}
	}
	return `\A` + pattern.String() + `\z`
}

// newcomer follows the walkthrough in a repository of their own.
type newcomer struct {
	*harness.App
	dir      string
	provider *fakemodel.Server
	left     []example
}

func newNewcomer(t *testing.T, agents *team) *newcomer {
	provider := fakemodel.Start(t)
	provider.Respond(agents.respond)
	cli := agentcli.New(t, agentcli.Claude, provider)
	dir, bin := filepath.Join(harness.TempDir(t), "shop"), harness.TempDir(t)
	require.NoError(t, os.Symlink(harness.Binary, filepath.Join(bin, "agentco")))
	app := harness.Start(t, harness.Path(bin))
	harness.Patch[clis.View](app, "/connectors/"+cli.Kind, harness.Fields{"command": cli.Path, "model": cli.Model, "env": cli.Env})

	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "README.md"), []byte("A shop.\n"), 0o600))
	harness.Git(t, dir, "init", "-b", "main")
	harness.Git(t, dir, "add", ".")
	harness.Git(t, dir, "commit", "-m", "Open the shop")
	return &newcomer{App: app, dir: dir, provider: provider, left: examples(read(t, "docs/walkthrough.md"))}
}

// shell returns what a terminal would show of a command, which must succeed.
func (n *newcomer) shell(command string) string {
	n.T.Helper()
	ctx, cancel := context.WithTimeout(n.T.Context(), harness.Patience)
	defer cancel()
	cmd := spawn.Command(ctx, "sh", "-c", command)
	cmd.Dir, cmd.Env = n.dir, n.Env
	out, err := cmd.CombinedOutput()
	require.NoError(n.T, err, "%s\n%s", command, out)
	return strings.ReplaceAll(string(out), n.dir, "/home/you/shop")
}

// followsTo runs the page's next commands, up to the first that begins with last.
func (n *newcomer) followsTo(last string) {
	n.T.Helper()
	end := slices.IndexFunc(n.left, func(e example) bool { return strings.HasPrefix(e.command, last) }) + 1
	require.Positive(n.T, end, "the rest of the page has no %q", last)
	for _, e := range n.left[:end] {
		printed := n.shell(e.command)
		if !regexp.MustCompile(e.pattern()).MatchString(varying.ReplaceAllString(printed, " ")) {
			n.T.Errorf("$ %s\nprints:\n%s\nand the page shows:\n%s", e.command, printed, e.output)
		}
	}
	n.left = n.left[end:]
}

func (n *newcomer) modelWasTold(text string) bool {
	return slices.ContainsFunc(n.provider.Requests(), func(r fakemodel.Request) bool { return r.Contains(text) })
}

// hasOnMain expects these files in the folder, all of them committed.
func (n *newcomer) hasOnMain(files ...string) {
	n.T.Helper()
	assert.Equal(n.T, files, strings.Fields(n.shell("git ls-tree --name-only main")))
	assert.Equal(n.T, "## main\n", n.shell("git status --short --branch"))
}

func TestTheWalkthroughWorksAsWritten(t *testing.T) {
	agents := newTeam()
	n := newNewcomer(t, agents)

	n.followsTo("agentco task add")
	harness.Until(t, "the agent's first file", agents.hasDraft.Load)
	n.followsTo("agentco task comment")
	agents.goesOn.Store(true)
	n.followsTo("agentco logs")
	assert.True(t, n.modelWasTold(steering))
	assert.Len(t, n.Runs("SHOP-1"), 1, "the comment reaches the run that is live")

	n.followsTo("agentco task send-back")
	assert.True(t, n.modelWasTold("Round to whole cents"))
	n.hasOnMain("README.md")
	n.followsTo("agentco task accept")
	n.hasOnMain("README.md", "discount.js")
	assert.Equal(t, "904\n", n.shell(`node -p 'require("./discount").discount(1004, "ten")'`))

	n.followsTo("agentco goal launch")
	harness.Until(t, "the morning", func() bool {
		goal := n.Task("SHOP-2")
		require.NotEqual(t, model.TaskBlocked, goal.Status, model.OrZero(goal.BlockedReason))
		return goal.Status == model.TaskInReview && goal.OperationID == nil
	})
	assert.True(t, n.modelWasTold("$20"), "the agents know their budget")
	n.hasOnMain("README.md", "discount.js")

	n.followsTo("agentco inbox")
	require.Empty(t, n.left)
	n.hasOnMain("README.md", "discount.js", "giftcard.js", "giftcard.test.js")
	assert.Equal(t, "Sell gift cards\nAdd discount codes\nOpen the shop\n", n.shell("git log --format=%s"))
	harness.Until(t, "the tasks' branches to be removed", func() bool { return n.shell("git branch") == "* main\n" })
	assert.Contains(t, n.shell("agentco digest yesterday; agentco digest"), "Test gift cards (Tester), merged into agentco/shop-2")
	for agent, script := range agents.scripts {
		assert.Empty(t, script, "the script of %q", agent)
	}
}
