//go:build unix

package rest_test

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestAgentCannotWidenItsOwnPowers(t *testing.T) {
	c := startWithSecret(t)
	run, token := liveRun(c, fields{"autonomy": "ask", "budgetMonthlyUsd": 5})
	agent, own, self := c.As(token), "/runs/"+run.ID, "/agents/"+*run.AgentID
	trusted := c.Script("true", fields{"name": "Bob", "autonomy": "auto"})
	scripts := harness.Post[model.Record](c, "/connectors", fields{"kind": "process", "name": "Scripts"})
	command := []fields{{"command": "touch ran"}}
	raise := harness.Post[model.Approval](agent, own+"/budget-request", fields{"scope": "agent", "amount": 500, "reason": "More"})
	subtask := harness.Post[model.Task](agent, c.Path("tasks"), fields{"title": "Mine", "parentId": run.TaskID})

	for _, attempt := range []struct {
		method, path string
		body         fields
		refusal      string
	}{
		{"POST", "/approvals/" + raise.ID + "/answer", fields{"decision": "approve"}, "run's token"},
		{"POST", "/tasks/" + run.TaskID + "/accept", nil, "run's token"},
		{"PATCH", self, fields{"autonomy": "auto"}, "run's token"},
		{"PATCH", self, fields{"budgetMonthlyUsd": nil}, "run's token"},
		{"PATCH", "/tasks/" + subtask.ID, fields{"criteria": command}, "run's token"},
		{"PATCH", "/workspaces/" + c.Workspace.ID, fields{"checkCommand": "touch ran"}, "run's token"},
		{"POST", c.Path("routines"), fields{"title": "X", "criteria": command}, "run's token"},
		{"POST", c.Path("tasks"), fields{"title": "X", "criteria": command}, "only a work run with autonomy auto"},
		{"POST", c.Path("tasks"), fields{"title": "X", "criteria": command, "parentId": run.TaskID, "assigneeAgentId": trusted.ID}, "only a work run with autonomy auto"},
		{"POST", c.Path("tasks"), fields{"title": "X", "CRITERIA": command}, "only a work run with autonomy auto"},
		{"POST", c.Path("tasks"), fields{"title": "X", "status": "done"}, "an agent's new task is backlog or todo"},
		{"POST", c.Path("tasks"), fields{"title": "X", "status": "in_review"}, "an agent's new task is backlog or todo"},
		{"POST", own + "/hires", fields{"name": "X", "reason": "Y", "autonomy": "auto"}, "more than your own team has"},
		{"POST", own + "/hires", fields{"name": "X", "reason": "Y", "autonomy": "auto", "reportsTo": trusted.ID}, "more than your own team has"},
		{"POST", own + "/hires", fields{"name": "X", "reason": "Y", "connectorId": "process"}, "only the person can set the command"},
		{"POST", own + "/hires", fields{"name": "X", "reason": "Y", "connectorId": scripts.ID}, "command"},
		{"POST", own + "/hires", fields{"name": "X", "reason": "Y", "command": []string{"true"}}, "unexpected property"},
		{"POST", own + "/hires", fields{"name": "X", "reason": "Y", "model": "--yolo"}, "not the name of a model"},
	} {
		assert.Contains(t, agent.Do(attempt.method, attempt.path, attempt.body).Problem().Detail, attempt.refusal, "%s %v", attempt.path, attempt.body)
	}
	after := harness.Get[model.Agent](c, self)
	assert.Equal(t, []any{"ask", 5.0}, []any{string(after.Autonomy), *after.BudgetMonthlyUSD})
	assert.Len(t, harness.List[model.Task](c, c.Path("tasks")), 2)
	assert.Len(t, harness.List[model.Agent](c, c.Path("agents")), 2)

	writer := c.As(harness.Post[api.IssuedToken](c, "/tokens", fields{"name": "Script", "scopes": []string{"write"}}).Secret)
	for path, body := range map[string]fields{
		c.Path("tasks"):      {"title": "X", "criteria": command},
		c.Path("routines"):   {"title": "X", "criteria": command},
		c.Path("workspaces"): {"localPath": c.Dir, "setupCommand": "touch ran"},
		"/quick-tasks":       {"prompt": "X", "folder": c.Dir, "criteria": command},
	} {
		requireProblem(t, writer.Do(http.MethodPost, path, body), http.StatusForbidden, model.Forbidden, "admin scope")
	}
}

func TestAgentReadsNoSecretInAColleaguesDiff(t *testing.T) {
	c := startWithSecret(t)
	harness.Git(t, c.Dir, "init", "-q")
	harness.Git(t, c.Dir, "commit", "-q", "--allow-empty", "-m", "First")
	careless := c.Script(`echo "key=$BOUND" > settings`, fields{"name": "Bob"})
	harness.Patch[any](c, "/agents/"+careless.ID+"/secrets", fields{"variables": fields{"BOUND": "bound"}})
	path := "/tasks/" + c.Settled(c.Assign(careless).ID, model.TaskDone).TaskID + "/patch?path=settings"
	c.Said(c.Assign(c.Script(`printf %s "$AGENTCO_TOKEN" > token; echo working; sleep 600`)).ID, "working")
	assert.Contains(t, string(c.As(c.Read("token")).Do(http.MethodGet, path, nil).Body), "+key=[bound removed]")
	assert.NotContains(t, string(c.Do(http.MethodGet, path, nil).Body), secretValue, "nor does the person")
}

func TestTokensAreListedRevokedAndStoredOnlyAsHashes(t *testing.T) {
	c := startWithSecret(t, "AGENTCO_LOG_LEVEL=debug")
	run, ofRun := liveRun(c, nil)
	issued := harness.Post[api.IssuedToken](c, "/tokens", fields{"name": "Watcher", "scopes": []string{"read"}})
	routine := harness.Post[model.Routine](c, c.Path("routines"), fields{"title": "On call"})
	hook := harness.Post[api.RoutineWebhook](c, "/routines/"+routine.ID+"/token", nil)
	assert.Equal(t, []model.Token{issued.Token}, harness.List[model.Token](c, "/tokens"))
	c.As(ofRun).Do(http.MethodGet, "/tasks/"+secretValue+"?token="+ofRun, nil)

	quiet := open(c.As(issued.Secret), "/runs/"+run.ID+"/events", harness.Get[model.History](c, "/runs/"+run.ID+"/history").Cursor)
	harness.Call[any](c, http.MethodDelete, "/tokens/"+issued.ID, nil)
	assert.Empty(t, quiet.until(""), "a stream with nothing to send ends too")
	assert.Empty(t, harness.List[model.Token](c, "/tokens"))

	holders := map[string][]string{}
	require.NoError(t, filepath.WalkDir(string(c.Home), func(path string, entry fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path)
		for _, secret := range []string{c.Token, issued.Secret, ofRun, hook.Token, secretValue} {
			if strings.Contains(string(content), secret) {
				holders[secret] = append(holders[secret], entry.Name())
			}
		}
		return err
	}))
	assert.Equal(t, map[string][]string{c.Token: {"server.json"}, secretValue: {"secrets.json"}}, holders)
	assert.Contains(t, c.Log(), `route="GET /api/v1/tasks/{id}" status=404`)
}

func TestArtifactsStayInsideTheFolderOfTheWork(t *testing.T) {
	c := startWithSecret(t)
	run, token := liveRun(c, nil)
	outside := harness.TempDir(t)
	c.Write("report.md", "")
	for name, target := range map[string]string{"out": outside, "up": "..", "dangling": outside + "/later", "in": "report.md", "absolute": c.Dir + "/report.md"} {
		require.NoError(t, os.Symlink(target, filepath.Join(c.Dir, name)))
	}
	submit := func(path string) harness.Response {
		return c.As(token).Do(http.MethodPost, "/runs/"+run.ID+"/submission", fields{"summary": "Done", "artifacts": []fields{{"path": path}}})
	}
	for _, path := range []string{"..", "../x", "a/../../x", outside, "out", "out/new", "out/..", "up", "dangling"} {
		requireProblem(t, submit(path), http.StatusUnprocessableEntity, model.Invalid, "the folder of the work")
	}
	for _, path := range []string{"report.md", "in", "absolute", ".", "not/yet/written", "..odd"} {
		assert.Equal(t, http.StatusOK, submit(path).Status, path)
	}
}

func TestNamesAndRefsNeverBecomeOptionsOrShellText(t *testing.T) {
	c := start(t)
	marks := harness.TempDir(t)
	touch := "touch " + marks + "/ran"
	harness.Git(t, c.Dir, "init", "-q", "-b", "main")
	harness.Git(t, c.Dir, "commit", "-q", "--allow-empty", "-m", "First")
	for _, text := range []string{"--upload-pack=" + touch, "-x", "$(" + touch + ")", "`" + touch + "`", "ext::" + touch, "main;" + touch} {
		for _, clone := range []fields{{"repoUrl": text}, {"repoUrl": c.Dir, "repoRef": text}} {
			requireProblem(t, c.Do(http.MethodPost, c.Path("workspaces"), clone), http.StatusUnprocessableEntity, model.Invalid, "could not be cloned")
		}
	}

	// The workspace's branch, the agent, the task and its files all have such names.
	option, shell := "--output="+marks+"/ran", "$("+touch+")"
	harness.Git(t, c.Dir, "checkout", "-q", "-b", "$(touch${IFS}ran)")
	harness.Patch[any](c, "/workspaces/"+c.Workspace.ID, fields{"name": shell, "repoRef": "", "isolation": "worktree", "setupCommand": "true", "checkCommand": "true"})
	files := []string{"$(touch ran)", "--output=ran", "-x", ":(exclude)*"}
	agent := c.Script("", fields{"name": option + shell, "command": append([]string{"sh", "-c", `for f; do echo "text" > "./$f"; done`, "sh"}, files...)})
	task := c.Assign(agent, fields{"title": option + " " + shell, "description": shell})
	c.Settled(task.ID, model.TaskInReview)
	for _, file := range files {
		assert.Contains(t, string(c.Do(http.MethodGet, "/tasks/"+task.ID+"/patch?path="+strings.ReplaceAll(file, " ", "+"), nil).Body), "+text", file)
	}
	assert.NotContains(t, string(c.Do(http.MethodGet, "/tasks/"+task.ID+"/patch?path="+option, nil).Body), "+text")
	assert.Equal(t, model.TaskDone, harness.Post[model.Task](c, "/tasks/"+task.ID+"/accept?wait=120", nil).Status)

	assert.Equal(t, strings.Join(files, "\n")+"\n", harness.Git(t, c.Dir, "ls-files", "--cached", "--others"))
	assert.Contains(t, harness.Git(t, c.Dir, "log", "--format=%B"), task.Title)
	assert.NoFileExists(t, marks+"/ran")
}
