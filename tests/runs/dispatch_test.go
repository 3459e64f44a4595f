//go:build unix

package runs_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

const logsTitle = `sed -n 's/^# Task [^:]*: //p' >> order`

func TestTasksStartByPriorityOnceTheirBlockersAreDone(t *testing.T) {
	c := start(t)
	agent := c.Script(logsTitle, fields{"status": "paused"})
	low := c.Assign(agent, fields{"title": "low", "priority": "low"})
	after := c.Assign(agent, fields{"title": "after-low", "priority": "urgent", "blockerIds": []string{low.ID}})
	c.Assign(agent, fields{"title": "first-medium"})
	c.Assign(agent, fields{"title": "second-medium"})
	c.Assign(agent, fields{"title": "high", "priority": "high"})
	require.Equal(t, "Ada is paused.", after.Waiting.Text)
	require.Equal(t, "It waits for ACME-1.", c.Assign(c.Script("true", fields{"name": "Bob"}), fields{"blockerIds": after.BlockerIDs}).Waiting.Text)

	harness.Patch[model.Agent](c, "/agents/"+agent.ID, fields{"status": "idle"})
	c.Settled(after.ID, model.TaskDone)
	require.Equal(t, []string{"high", "first-medium", "second-medium", "low", "after-low"}, strings.Fields(c.Read("order")))
}

func TestAssigningABacklogTaskStartsIt(t *testing.T) {
	c := start(t)
	task := harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "Later"})
	require.Equal(t, model.TaskBacklog, task.Status)
	harness.Patch[model.Task](c, "/tasks/acme-1", fields{"assigneeAgentId": c.Script("echo one; echo two").ID})
	run := c.Settled(task.ID, model.TaskDone)
	require.Equal(t, []string{"one", "two"}, c.Texts(run.ID))
	require.Equal(t, "two", run.Result)
	require.Nil(t, run.HandoffPath)
}

func TestNoMoreRunsThanMaxRuns(t *testing.T) {
	c := start(t)
	harness.Patch[api.Settings](c, "/settings", fields{"maxRuns": 2})
	var tasks []model.Task
	for range 3 {
		tasks = append(tasks, c.Assign(c.Script("echo working; sleep 600", fields{"workspaceId": c.AddWorkspace(harness.TempDir(t)).ID})))
	}
	c.Said(tasks[0].ID, "working")
	c.Said(tasks[1].ID, "working")
	require.Equal(t, model.WaitSlot, c.Task(tasks[2].ID).Waiting.For)

	harness.Patch[api.Settings](c, "/settings", fields{"maxRuns": 3})
	c.Said(tasks[2].ID, "working")
}

func TestParentIsWokenOnceWithItsSubtasksResults(t *testing.T) {
	c := start(t)
	lead := c.Script("cat > prompt", fields{"status": "paused"})
	parent := c.Assign(lead)
	subtask := harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "Count", "parentId": parent.ID})
	harness.Patch[model.Agent](c, "/agents/"+lead.ID, fields{"status": "idle"})
	c.Settled(parent.ID, model.TaskTodo)
	require.Equal(t, "It waits for its subtasks ACME-2. ACME-2 is in the backlog: start it, or cancel it.", c.Task(parent.ID).Waiting.Text)

	harness.Patch[model.Task](c, "/tasks/"+subtask.ID, fields{"assigneeAgentId": c.Script("echo There are 42.").ID})
	c.Settled(parent.ID, model.TaskDone)
	require.Len(t, c.Runs(parent.ID), 2)
	require.Contains(t, c.Read("prompt"), "Subtask ACME-2 (done): Count. Result: There are 42.")
}

func TestTaskWorksInItsOwnWorkspaceElseItsProjectsElseItsAgents(t *testing.T) {
	c := start(t)
	agent := c.Script("pwd")
	ofProject, ofTask := c.AddWorkspace(harness.TempDir(t)), c.AddWorkspace(harness.TempDir(t))
	project := harness.Post[model.Project](c, c.Path("projects"), fields{"name": "Site", "workspaceId": ofProject.ID})
	for want, task := range map[string]fields{
		c.Dir:              {},
		ofProject.RealPath: {"projectId": project.ID},
		ofTask.RealPath:    {"projectId": project.ID, "workspaceId": ofTask.ID},
	} {
		require.Equal(t, want, c.Settled(c.Assign(agent, task).ID, model.TaskDone).Result)
	}
	homeless := c.Script("pwd", fields{"workspaceId": nil})
	require.Equal(t, c.Home.Path("agents/"+homeless.ID), c.Settled(c.Assign(homeless).ID, model.TaskDone).Result)
}

func TestSessionRotatesAtItsLimitAndTheFreshOneGetsTheHandoff(t *testing.T) {
	c := start(t)
	task := c.Assign(c.Script("cat > prompt; echo Did a step.", fields{"sessionMaxRuns": 2}))
	for range 2 {
		c.Settled(task.ID, model.TaskDone)
		harness.Patch[model.Task](c, "/tasks/"+task.ID, fields{"status": "todo"})
	}
	c.Settled(task.ID, model.TaskDone)

	sessions := harness.List[model.Session](c, "/tasks/"+task.ID+"/sessions")
	require.Len(t, sessions, 2)
	require.Equal(t, model.SessionActive, sessions[0].Status)
	require.Equal(t, "max_runs", *sessions[1].RotationReason)
	require.Contains(t, c.Read("prompt"), "# Session Handoff")
	require.Contains(t, c.Read("prompt"), "Session stats: 2 runs")
}
