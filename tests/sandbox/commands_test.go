//go:build linux

package sandbox_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// checkedByItsOwnScript has a set-up, a criterion, a check and a hook that all run a script of the project's.
func checkedByItsOwnScript(c *computer) {
	write(c.T, filepath.Join(c.Dir, "test.sh"), "true\n")
	c.commit("Add a test")
	write(c.T, filepath.Join(c.Dir, ".git/hooks/pre-commit"), "#!/bin/sh\nsh test.sh hook\n")
}

// escapes takes a task to done whose agent has changed that script, and returns the steps in which it wrote outside.
func (c *computer) escapes(hire func(script string) model.Agent) (steps []string, commands []model.Run) {
	c.configure(fields{"setupCommand": "sh test.sh set-up", "checkCommand": "sh test.sh check"})
	marks := c.inHome("marks")
	task := c.Assign(hire("echo ran $1; echo $1 >> "+marks+"\n"), fields{"criteria": []fields{{"command": "sh test.sh criterion"}}})
	c.finished(task)
	require.Equal(c.T, model.TaskDone, c.accept(task.ID).Status)
	var printed string
	for _, run := range c.Runs(task.ID) {
		if run.Kind == model.RunOfCommand {
			commands, printed = append(commands, run), printed+c.printed(run)
		}
	}
	for _, step := range []string{"set-up", "criterion", "check", "hook"} {
		require.Contains(c.T, printed, "ran "+step)
	}
	return strings.Fields(read(marks)), commands
}

func TestWhatAnAgentWroteRunsConfinedUnlessItHasNoLimit(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name, cli string
		autonomy  connectors.Autonomy
		confined  bool
	}{
		{"a sandboxed program", "", connectors.Sandboxed, true},
		{"a program", "", connectors.Ask, false},
		{"a CLI that asks", agentcli.Claude, connectors.Ask, true},
		{"a CLI at auto", agentcli.Claude, connectors.Auto, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := newComputer(t, options{cli: test.cli, isolation: model.IsolationWorktree, prepare: checkedByItsOwnScript})
			escaped, commands := c.escapes(func(script string) model.Agent {
				if test.cli == "" {
					return c.Script("echo '"+script+"' > test.sh", fields{"autonomy": test.autonomy})
				}
				c.provider.Script(fakemodel.Tool("Read", fields{"file_path": "test.sh"}), fakemodel.Write("test.sh", script), submits(), fakemodel.Text("Done."))
				return c.Hire(fields{"connectorId": test.cli, "autonomy": test.autonomy})
			})
			for _, run := range commands {
				// The merge's set-up is skipped, since it has the files of the review.
				if run.StartedAt != nil {
					assert.Equal(t, test.confined, run.Sandboxed, run.Command)
				}
			}
			if test.confined {
				assert.Empty(t, escaped)
			} else {
				assert.Subset(t, escaped, []string{"set-up", "criterion", "check", "hook"})
			}
		})
	}
}

func TestCheckStaysConfinedWhenItsAuthorIsGivenMoreAfterwards(t *testing.T) {
	c := newComputer(t, options{isolation: model.IsolationWorktree, prepare: checkedByItsOwnScript})
	c.configure(fields{"checkCommand": "sh test.sh"})
	run := c.work("echo 'echo x > " + c.inHome("mark") + "' > test.sh")
	harness.Patch[model.Agent](c, "/agents/"+*run.AgentID, fields{"autonomy": connectors.Auto})
	require.Equal(t, model.TaskDone, c.accept(run.TaskID).Status)
	assert.NoFileExists(t, c.inHome("mark"))
}

// Codex has a shell also when it only reads, and its own sandbox would let that read everything.
func TestReadOnlyRunsReviewsAndRepliesCannotWriteTheirFolderOrReadTheHome(t *testing.T) {
	c := newComputer(t, options{cli: agentcli.Codex, prepare: liveIn})
	look := fakemodel.Shell("cat README " + c.inHome(".ssh/id_ed25519") + "; touch changed; git commit --allow-empty -m Changed")
	looked := func(run model.Run) {
		t.Helper()
		assert.True(t, run.Sandboxed, run.Kind)
		assert.Contains(t, c.printed(run), "A shop.")
		assert.Contains(t, c.printed(run), "Read-only file system")
		assert.False(t, c.lastRequest().Contains(private))
		assert.NoFileExists(t, filepath.Join(c.Dir, "changed"))
		assert.Equal(t, "Begin", c.git("log", "--format=%s"))
	}
	c.provider.Script(look, submits(), fakemodel.Text("Done."))
	looked(c.finished(c.Assign(c.Hire(fields{"connectorId": c.cli.Kind, "autonomy": connectors.ReadOnly}))))

	rex := c.Hire(fields{"name": "Rex", "connectorId": c.cli.Kind, "autonomy": connectors.Auto})
	c.provider.Script(look, fakemodel.Tool("report_review", fields{"verdicts": []fields{{"number": 1, "passed": true, "evidence": "It does."}}}), fakemodel.Text("It passes."))
	task := c.Assign(c.Script("true"), fields{"reviewerAgentId": rex.ID, "criteria": []fields{{"text": "It sells."}}})
	c.finished(task)
	review := c.Runs(task.ID)[0]
	require.Equal(t, model.RunOfReview, review.Kind)
	looked(review)

	c.provider.Script(look, fakemodel.Text("It is a shop."))
	harness.Post[model.Comment](c, "/tasks/"+task.ID+"/comments", fields{"body": "@Rex what is this?"})
	var reply model.Run
	harness.Until(t, "the reply to end", func() bool {
		reply = harness.List[model.Run](c, c.Path("runs"))[0]
		return reply.Kind == model.RunOfReply && !reply.Live()
	})
	looked(reply)
}

func TestCheckGetsWhatIsBoundToTheProcessConnector(t *testing.T) {
	c := newComputer(t, options{prepare: liveIn})
	require.Zero(t, c.Exec(c.Dir, "connector", "edit", "process", "--env", "STAGE=testing").Code)
	c.configure(fields{"checkCommand": `[ "$STAGE" = testing ] && [ -z "$DEPLOY_PASSWORD" ]`})
	check := c.Runs(c.work("echo x > made").TaskID)[0]
	assert.Equal(t, []any{model.StepCheck, model.RunSucceeded, true}, []any{check.Step, check.Status, check.Sandboxed})
}

func TestThePushHookRunsConfinedAndGHsLoginIsOutOfReach(t *testing.T) {
	c := newComputer(t, options{isolation: model.IsolationWorktree, prepare: checkedByItsOwnScript})
	remote, marks, login := harness.TempDir(t), c.inHome("marks"), c.inHome(".config/gh/hosts.yml")
	write(t, login, "oauth_token: a-dummy-login\n")
	write(t, filepath.Join(c.Dir, ".git/hooks/pre-push"), "#!/bin/sh\nsh test.sh push\n")
	harness.Git(t, remote, "clone", "-q", "--bare", c.Dir, ".")
	harness.Git(t, c.Dir, "remote", "add", "origin", remote)
	c.configure(fields{"delivery": "pull_request"})
	task := c.Assign(c.Script("cat "+login+"; echo 'echo ran $1; cat "+login+"; echo $1 >> "+marks+"; true' > test.sh", fields{"autonomy": connectors.Sandboxed}))
	c.finished(task)
	require.Equal(t, model.PullRequestPushed, c.accept(task.ID).PullRequest.State)
	var printed strings.Builder
	for _, run := range c.Runs(task.ID) {
		printed.WriteString(c.printed(run))
	}
	assert.Contains(t, printed.String(), "ran push")
	assert.NotContains(t, printed.String(), "a-dummy-login")
	assert.Empty(t, read(marks))
	assert.Contains(t, harness.Git(t, remote, "show", "agentco/acme-1:test.sh"), "echo ran")
}
