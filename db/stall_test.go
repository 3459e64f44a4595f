package db_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

// stalled returns the titles of the stalled tasks.
func (f *fixture) stalled() (titles []string) {
	for _, task := range dbtest.Must(f.Tasks(f.T.Context(), f.Acme.ID, model.TaskFilter{Stalled: true}, model.Page{})).Items {
		assert.True(f.T, task.Waiting.NeedsYou, task.Title)
		titles = append(titles, task.Title)
	}
	return titles
}

func TestATaskThatWouldWaitForEverIsStalled(t *testing.T) {
	f := newFixture(t)
	ready := f.NewTask(f.NewWorkspace())
	ada := ready.AssigneeAgentID
	f.AddTask(dbtest.Fields{"title": "behind a task that will start", "assigneeAgentId": ada, "blockerIds": []string{ready.ID}})
	idea := f.AddTask(dbtest.Fields{"title": "an idea", "status": "backlog"})
	behind := f.AddTask(dbtest.Fields{"title": "behind the backlog", "assigneeAgentId": ada, "blockerIds": []string{idea.ID}})
	f.AddTask(dbtest.Fields{"title": "behind a stalled task", "assigneeAgentId": ada, "blockerIds": []string{behind.ID}})
	require.Equal(t, []string{"behind the backlog"}, f.stalled())
	require.Contains(t, f.now(behind).Waiting.Text, idea.Key+" is in the backlog")
	f.changeTask(idea, dbtest.Fields{"status": "cancelled"})
	require.Empty(t, f.stalled())

	parent := f.NewTask(f.NewWorkspace())
	run := f.StartRun(parent)
	part := f.addBy(run, dbtest.Fields{"parentId": parent.ID})
	f.End(run, model.Ending{})
	require.Len(t, f.stalled(), 1, "a subtask has no assignee")
	f.changeTask(part, dbtest.Fields{"assigneeAgentId": ada})
	require.Empty(t, f.stalled())

	f.changeAgentOf(ready, dbtest.Fields{"status": "terminated"})
	for _, task := range []model.Task{ready, behind, part} {
		task = f.now(task)
		assert.True(t, task.Status == model.TaskBlocked || task.Waiting.NeedsYou, task.Title)
	}
}

func TestThePersonIsAskedBeforeOneTaskBecomesMoreThanAHundred(t *testing.T) {
	f := newFixture(t)
	_, planning, bob := f.launched(model.Launch{})
	var parts []model.Task
	for range 5 {
		parts = append(parts, f.addBy(planning, dbtest.Fields{"parentId": planning.TaskID, "assigneeAgentId": bob}))
	}
	f.End(planning, model.Ending{})
	made := len(parts)
	// makeUpTo returns the first refusal.
	makeUpTo := func(run model.Run, count int) error {
		for range count {
			values := dbtest.Fields{"title": "More", "parentId": run.TaskID, "assigneeAgentId": bob}
			if _, err := f.CreateTask(db.WithRun(t.Context(), run), f.Acme.ID, dbtest.Set[model.TaskFields](values)); err != nil {
				return err
			}
			made++
		}
		return nil
	}
	for i, part := range parts {
		run := f.StartRun(part)
		if err := makeUpTo(run, model.MaxFanOut); i >= 3 {
			require.ErrorContains(t, err, "The person has been asked")
		}
		f.End(run, model.Ending{})
	}
	require.Equal(t, model.TasksUnasked, made)
	f.requireWait(model.WaitAnswer, parts[3], parts[4])
	asked := f.pendingApprovals()
	require.Len(t, asked, 1)
	require.Equal(t, "Let the agents make more tasks from ACME-1?", asked[0].Title)
	f.AddTask(dbtest.Fields{"title": "The person is not limited", "parentId": planning.TaskID})

	f.answer(asked[0], model.DecisionApprove)
	require.NoError(t, makeUpTo(f.StartRun(parts[4]), model.MaxFanOut))
}

func TestALaunchIsProposedABudgetThatFitsTheEarlierOnes(t *testing.T) {
	f := newFixture(t)
	assert.InDelta(t, 25, dbtest.Must(f.ProposeLaunch(t.Context(), f.Acme.ID)).BudgetUSD, 0)
	_, planning, _ := f.launched(model.Launch{})
	f.End(f.Spend(planning, 1000, 100), model.Ending{})
	assert.InDelta(t, 150, dbtest.Must(f.ProposeLaunch(t.Context(), f.Acme.ID)).BudgetUSD, 0)
}

func TestATaskThatBlocksThePlanThatItWaitsForIsStalled(t *testing.T) {
	f := newFixture(t)
	planner := f.changeTask(f.NewTask(f.NewWorkspace()), dbtest.Fields{"needsPlan": true})
	ada := planner.AssigneeAgentID
	part := f.AddTask(dbtest.Fields{"title": "part", "assigneeAgentId": ada, "parentId": planner.ID})
	between := f.AddTask(dbtest.Fields{"title": "between", "assigneeAgentId": ada, "blockerIds": []string{part.ID}})
	require.Empty(t, f.stalled())

	f.changeTask(planner, dbtest.Fields{"blockerIds": []string{between.ID}})
	require.Equal(t, []string{"part"}, f.stalled())
	require.Contains(t, f.now(part).Waiting.Text, "That task waits for this one")
	f.changeTask(between, dbtest.Fields{"status": "cancelled"})
	require.Empty(t, f.stalled())
}
