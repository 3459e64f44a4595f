//go:build unix

package reviews_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// busyAgent returns an agent with two tasks that hold, and a third that waits.
func (s *studio) busyAgent(more fields) (model.Agent, []model.Task) {
	s.T.Helper()
	agent := s.Script(holds("go") + `touch "$AGENTCO_TASK_ID"`)
	more["concurrency"] = 2
	harness.Patch[model.Agent](s, "/agents/"+agent.ID, more)
	tasks := []model.Task{s.Assign(agent), s.Assign(agent), s.Assign(agent)}
	s.held(tasks[0], "go")
	s.held(tasks[1], "go")
	return harness.Get[model.Agent](s, "/agents/"+agent.ID), tasks
}

func TestAnAgentWorksOnAsManyTasksAtOnceAsItsConcurrency(t *testing.T) {
	s := inGit(t, "worktree")
	agent, tasks := s.busyAgent(fields{})
	assert.Len(t, agent.LiveRunIDs, 2)
	assert.Equal(t, &tasks[0].ID, agent.CurrentTaskID)
	assert.Len(t, harness.List[model.Agent](s, s.Path("agents")), 1)
	waiting := s.Task(tasks[2].ID).Waiting
	assert.Equal(t, model.WaitAgent, waiting.For)
	assert.Contains(t, waiting.Text, tasks[0].Key+" and "+tasks[1].Key)

	s.Kill()
	s.Start()
	s.release("go")
	for _, task := range tasks {
		assert.Equal(t, ".gitignore "+task.ID+" a.txt", s.filesOn(*s.rests(task, model.TaskInReview).Branch))
	}
	s.RequireHealthy()
}

func TestStoppingOrTerminatingAnAgentEndsAllItsRuns(t *testing.T) {
	for _, control := range []string{"stop", "terminate"} {
		t.Run(control, func(t *testing.T) {
			s := inGit(t, "worktree")
			agent, tasks := s.busyAgent(fields{})
			harness.Post[any](s, "/agents/"+agent.ID+"/"+control, nil)
			for i, id := range agent.LiveRunIDs {
				s.rests(tasks[i], model.TaskBlocked)
				assert.Empty(t, harness.Processes(t, id))
			}
			assert.Empty(t, s.Runs(tasks[2].ID))
		})
	}
}

func TestAnAgentsBudgetHoldsAcrossItsRuns(t *testing.T) {
	s := inGit(t, "worktree")
	agent, tasks := s.busyAgent(fields{"budgetMonthlyTokens": 100})
	for _, id := range agent.LiveRunIDs {
		harness.Post[any](s, "/runs/"+id+"/usage", fields{"inputTokens": 60})
	}
	for _, id := range agent.LiveRunIDs {
		harness.Until(t, "the run to be stopped", func() bool {
			return model.OrZero(harness.Get[model.Run](s, "/runs/"+id).Reason) == model.ReasonBudgetSpent
		})
	}
	assert.Equal(t, model.WaitBudget, s.Task(tasks[2].ID).Waiting.For)
}

func TestTasksThatShareAFolderTakeTurnsWhateverTheConcurrency(t *testing.T) {
	for _, hasWorkspace := range []bool{true, false} {
		t.Run(map[bool]string{true: "a shared workspace", false: "the agent's own folder"}[hasWorkspace], func(t *testing.T) {
			s := plain(t)
			if !hasWorkspace {
				require.Equal(t, http.StatusNoContent, s.Do(http.MethodDelete, "/workspaces/"+s.Workspace.ID, nil).Status)
			}
			agent := s.Hire(fields{"command": []string{"sh", "-c", holds("go")}, "concurrency": 2, "workspaceId": nil})
			first, second := s.Assign(agent), s.Assign(agent)
			s.held(first, "go")
			assert.Equal(t, model.WaitFolder, s.Task(second.ID).Waiting.For)
			s.must(first, "takeover", nil)
			assert.Equal(t, "The folder is held by your takeover of "+first.Key+".", s.Task(second.ID).Waiting.Text)
			s.release("go")
			s.must(first, "hand-back", fields{"to": model.HandBackToAgent})
			s.rests(second, model.TaskDone)
		})
	}
}
