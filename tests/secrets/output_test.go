//go:build unix

package secrets_test

import (
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

const gate = `until [ -e go ]; do sleep 0.05; done; `

// inWorktrees makes a company's workspace a repository in which each task has a branch.
func inWorktrees(c *harness.Company, settings fields) {
	harness.Git(c.T, c.Dir, "init", "-q", "--initial-branch=main")
	harness.Git(c.T, c.Dir, "commit", "-q", "--allow-empty", "-m", "Begin")
	settings["isolation"] = "worktree"
	harness.Patch[model.Workspace](c, "/workspaces/"+c.Workspace.ID, settings)
}

// reviewed waits until a task is in review with nothing under way.
func reviewed(c *harness.Company, taskID string) (task model.Task) {
	c.T.Helper()
	harness.Until(c.T, "the review", func() bool {
		task = c.Task(taskID)
		require.NotEqual(c.T, model.TaskBlocked, task.Status)
		return task.Status == model.TaskInReview && task.OperationID == nil
	})
	return task
}

func TestInheritedKeysReachNoRecordFromAnAgentOrACommand(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, "NPM_TOKEN="+marker+"-npm", "AWS_SECRET_ACCESS_KEY="+marker+"/aws", "ODD="+marker+"Zp2Lm9Xw4Rt8", "NODE_ENV=development").NewCompany()
	const say = `echo "$NPM_TOKEN $AWS_SECRET_ACCESS_KEY $ODD $NODE_ENV"`
	inWorktrees(c, fields{"setupCommand": say, "checkCommand": say + " # the check"})
	task := c.Assign(c.Script(say+"; echo work > work"), fields{"criteria": []fields{{"command": say}}})
	reviewed(c, task.ID)
	require.Equal(t, model.TaskDone, harness.Post[model.Task](c, "/tasks/"+task.ID+"/accept?wait=100", nil).Status)

	var steps []model.Step
	for _, run := range c.Runs(task.ID) {
		if run.StartedAt == nil {
			continue // The merge has the set-up of the review.
		}
		steps = append(steps, run.Step)
		assert.Equal(t, []string{"[NPM_TOKEN removed] [AWS_SECRET_ACCESS_KEY removed] [ODD removed] development"}, c.Texts(run.ID), run.Step)
	}
	assert.Subset(t, steps, []model.Step{model.StepWork, model.StepSetup, model.StepCriterion, model.StepCheck})
	failed := c.Settled(c.Assign(c.Script(say+"; "+say+" >&2; exit 1")).ID, model.TaskBlocked)
	assert.Contains(t, string(c.Do(http.MethodGet, "/runs/"+failed.ID+"/handoff", nil).Body), "[NPM_TOKEN removed]")
	harness.Post[model.Backup](c, "/backups", nil)
	assert.Empty(t, holders(c))
}

func TestLiveRunLeaksNothingAfterARestartWithAnotherTokenAndEnvironment(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, "NPM_TOKEN="+marker+"-npm").NewCompany()
	issued := harness.Post[api.IssuedToken](c, "/tokens", fields{"name": "Reader", "scopes": []string{"read"}}).Secret
	c.Write("issued", issued)
	show := `grep token ` + c.Home.Path("server.json") + "; "
	task := c.Assign(c.Script(`printf %s "$AGENTCO_TOKEN" > token; ` + show + `echo ready; ` + gate + show + `cat issued; echo; echo again; sleep 600`))
	c.Said(task.ID, "ready")

	first := c.Token
	c.Kill()
	require.NoError(t, os.Remove(c.Home.Path("server.json")))
	c.Env = slices.DeleteFunc(c.Env, func(entry string) bool { return strings.HasPrefix(entry, "NPM_TOKEN=") })
	c.Start()
	require.NotEqual(t, first, c.Token)
	c.Write("go", "")
	run := c.Said(task.ID, "again")
	assert.Equal(t, 3, strings.Count(strings.Join(c.Texts(run.ID), "\n"), "[Agentco token removed]"))

	agent, all := c.As(c.Read("token")), strings.Join([]string{marker + "-npm", first, c.Token}, " ")
	comment := harness.Post[model.Comment](agent, "/tasks/"+task.ID+"/comments", fields{"body": all})
	assert.Equal(t, "[NPM_TOKEN removed] [Agentco token removed] [Agentco token removed]", comment.Body)
	harness.Post[model.Attachment](agent, "/tasks/"+task.ID+"/attachments?name=all.txt", all)
	harness.Post[model.Backup](c, "/backups", nil)
	assert.Empty(t, holders(c), "the journal of the live run included")
	assert.Empty(t, c.FilesWith(first))
	assert.Empty(t, c.FilesWith(issued))
	assert.Equal(t, []string{"server.json"}, c.FilesWith(c.Token))
}

func TestPasswordsAndNamedAddressesGoAndSettingsStay(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	c.Write("passwords", marker+"%40pw "+marker+"@pw")
	ada := c.Script(`echo "$(cat passwords) $HOST $ODD, in $NODE_ENV"`)
	for name, value := range map[string]string{"DB": "postgres://u:" + marker + "%40pw@host/db", "HOST": "https://" + marker + ".example.com"} {
		secret(c, 0, value, "set", name)
		secret(c, 0, "", "bind", name, "--agent", "Ada")
	}
	harness.Patch[any](c, "/connectors/process", fields{"env": fields{"NODE_ENV": "development", "ODD": marker + "-odd"}})
	run := c.Settled(c.Assign(ada).ID, model.TaskDone)
	assert.Equal(t, []string{"[DB password removed] [DB password 2 removed] [HOST removed] [ODD removed], in development"}, c.Texts(run.ID))
	assert.Equal(t, []string{"secrets.json"}, holders(c))

	c.Hire(fields{"name": "Bo", "connectorId": "process", "command": []string{"true"}, "instructions": "In development, use " + marker + "@pw."})
	folder := harness.TempDir(t) + "/package"
	exported := c.Exec(c.Dir, "export", folder)
	require.Zero(t, exported.Code, exported.Stderr)
	assert.NotEmpty(t, harness.FilesWith(t, folder, "In development, use [DB password 2 removed]."))
	assert.Empty(t, harness.FilesWith(t, folder, marker+"@pw"))
}
