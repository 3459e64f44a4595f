package harness

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
)

// Company is a company on an App, with one workspace.
type Company struct {
	*App
	ID        string
	Workspace model.Workspace
	// Dir is the workspace's folder.
	Dir string
}

// NewCompany makes a company whose task keys start with ACME.
func (a *App) NewCompany() *Company {
	a.T.Helper()
	c := &Company{App: a, ID: Post[model.Company](a, "/companies", Fields{"name": "Acme"}).ID, Dir: TempDir(a.T)}
	c.Workspace = c.AddWorkspace(c.Dir)
	return c
}

// Path returns the path of one of the company's lists.
func (c *Company) Path(list string) string { return "/companies/" + c.ID + "/" + list }

// AddWorkspace makes a workspace of a folder.
func (c *Company) AddWorkspace(dir string) model.Workspace {
	c.T.Helper()
	return Post[model.Workspace](c, c.Path("workspaces"), Fields{"localPath": dir})
}

// Hire makes an agent that works in the company's workspace, unless fields say otherwise.
func (c *Company) Hire(fields Fields) model.Agent {
	c.T.Helper()
	return Post[model.Agent](c, c.Path("agents"), merge(Fields{"name": "Ada", "workspaceId": c.Workspace.ID}, fields))
}

// Script hires a process agent that runs a shell script.
func (c *Company) Script(script string, fields ...Fields) model.Agent {
	c.T.Helper()
	return c.Hire(merge(Fields{"connectorId": "process", "command": []string{"sh", "-c", script}}, fields...))
}

// Assign gives an agent a new task.
func (c *Company) Assign(agent model.Agent, fields ...Fields) model.Task {
	c.T.Helper()
	return Post[model.Task](c, c.Path("tasks"), merge(Fields{"title": "Do the work", "assigneeAgentId": agent.ID}, fields...))
}

func merge(base Fields, more ...Fields) Fields {
	for _, fields := range more {
		maps.Copy(base, fields)
	}
	return base
}

// Write writes a file in the workspace.
func (c *Company) Write(name, content string) {
	c.T.Helper()
	require.NoError(c.T, os.WriteFile(filepath.Join(c.Dir, name), []byte(content), 0o600))
}

// Read returns a file of the workspace, or "" if there is none.
func (c *Company) Read(name string) string {
	text, _ := os.ReadFile(filepath.Join(c.Dir, name))
	return string(text)
}

// Git runs git in dir, away from the user's configuration.
func Git(t testing.TB, dir string, args ...string) string {
	t.Helper()
	cmd := spawn.Command(t.Context(), "git", append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	cmd.Dir, cmd.Env = dir, []string{Path(), "GIT_CONFIG_NOSYSTEM=1"}
	out, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", out)
	return string(out)
}

// Task returns a task as it is now.
func (c Client) Task(id string) model.Task {
	c.T.Helper()
	return Get[model.Task](c, "/tasks/"+id)
}

// Runs returns a task's runs, newest first.
func (c Client) Runs(taskID string) []model.Run {
	c.T.Helper()
	return List[model.Run](c, "/tasks/"+taskID+"/runs")
}

// History returns a run's events of some types, or of all.
func (c Client) History(runID string, types ...string) []model.Event {
	c.T.Helper()
	return slices.DeleteFunc(List[model.Event](c, "/runs/"+runID+"/history"), func(event model.Event) bool {
		return len(types) > 0 && !slices.Contains(types, event.Type)
	})
}

// Texts returns the text events of a run.
func (c Client) Texts(runID string) (texts []string) {
	c.T.Helper()
	for _, event := range c.History(runID, model.EventText) {
		texts = append(texts, event.Text)
	}
	return texts
}

// RequireHealthy fails the test unless the doctor's checks pass.
func (c Client) RequireHealthy() engine.Report {
	c.T.Helper()
	report := Get[engine.Report](c, "/doctor")
	require.True(c.T, report.OK, "%+v", report.Checks)
	return report
}
