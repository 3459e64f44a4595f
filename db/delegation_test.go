package db_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// addBy has a run create a task.
func (f *fixture) addBy(run model.Run, values fields) model.Task {
	values["title"] = "Delegated"
	return must(f.CreateTask(db.WithRun(f.t.Context(), run), f.company.ID, set[model.TaskFields](values)))
}

// launched returns a goal, the live run of its planning task, and an agent to delegate to.
func (f *fixture) launched(launch model.Launch) (goal model.Goal, planning model.Run, workerID string) {
	ctx := db.WithActor(f.t.Context(), model.User)
	hire := func(name string) string {
		return must(f.CreateAgent(ctx, f.company.ID, set[model.AgentFields](fields{"name": name}))).ID
	}
	launch.OwnerAgentID = hire("Cleo")
	goal = must(f.CreateGoal(ctx, f.company.ID, set[model.GoalFields](fields{"title": "Ship it"})))
	return goal, f.claim(must(f.LaunchGoal(ctx, goal.ID, launch))), hire("Bob")
}

func (f *fixture) now(task model.Task) model.Task { return must(f.Task(f.t.Context(), task.ID)) }

func TestGivingUpAGoalOrItsTaskEndsWhatAgentsMadeForIt(t *testing.T) {
	for name, giveUp := range map[string]func(*fixture, model.Goal, model.Task){
		"the goal is cancelled": func(f *fixture, goal model.Goal, _ model.Task) {
			must(f.UpdateGoal(f.t.Context(), goal.ID, set[model.GoalFields](fields{"status": "cancelled"})))
		},
		"the task is cancelled": func(f *fixture, _ model.Goal, task model.Task) { f.changeTask(task, fields{"status": "cancelled"}) },
		"the task is removed": func(f *fixture, _ model.Goal, task model.Task) {
			require.NoError(f.t, f.RemoveTask(f.t.Context(), task.ID))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, ctx := newFixture(t), db.WithActor(t.Context(), model.User)
			goal, planning, bob := f.launched(model.Launch{BudgetUSD: new(20.0)})
			part := f.claim(f.addBy(planning, fields{"parentId": planning.TaskID, "assigneeAgentId": bob}))
			deeper := f.addBy(part, fields{"parentId": part.TaskID, "assigneeAgentId": bob})
			mine := must(f.CreateTask(ctx, f.company.ID, set[model.TaskFields](fields{"title": "Mine", "parentId": planning.TaskID, "assigneeAgentId": bob})))

			giveUp(f, goal, f.end(planning, model.Ending{}))
			assert.NotNil(t, must(f.Run(ctx, part.ID)).StopRequest)
			assert.Equal(t, model.TaskCancelled, f.end(part, model.Ending{}).Status)
			assert.Equal(t, model.TaskCancelled, f.now(deeper).Status)
			assert.Equal(t, mine.ID, must(f.NextReady(ctx, nil)))
		})
	}
}

func TestNothingThatAPlanningRunMakesStartsBeforeThePlanIsApproved(t *testing.T) {
	f, ctx := newFixture(t), db.WithActor(t.Context(), model.User)
	plan := func() model.Approval {
		return must(f.Approvals(ctx, f.company.ID, model.ApprovalFilter{Status: model.ApprovalPending}, model.Page{})).Items[0]
	}
	_, planning, bob := f.launched(model.Launch{ApprovePlan: true})
	beside := f.addBy(planning, fields{"assigneeAgentId": bob})
	parent := f.end(planning, model.Ending{})
	assert.Equal(t, "It starts once the plan of ACME-1 is approved.", f.now(beside).Waiting.Text)
	must(f.AnswerApproval(ctx, plan().ID, model.Answer{Decision: model.DecisionDeny}))
	assert.Equal(t, model.TaskCancelled, f.now(beside).Status)

	planning = f.claim(parent)
	part := f.addBy(planning, fields{"parentId": parent.ID, "assigneeAgentId": bob})
	deeper := f.addBy(planning, fields{"parentId": part.ID, "assigneeAgentId": bob})
	mine := must(f.CreateTask(ctx, f.company.ID, set[model.TaskFields](fields{"title": "Mine", "parentId": parent.ID, "assigneeAgentId": bob})))
	f.end(planning, model.Ending{})
	assert.Empty(t, must(f.NextReady(ctx, nil)))

	f.changeTask(parent, fields{"status": "done"})
	assert.Equal(t, model.TaskCancelled, f.now(deeper).Status)
	assert.Equal(t, mine.ID, must(f.NextReady(ctx, nil)), "no plan is waited for that can no longer come")
}

func TestASubtaskLeftToNobodyAsksForAnAssignee(t *testing.T) {
	f := newFixture(t)
	_, planning, _ := f.launched(model.Launch{})
	part := f.addBy(planning, fields{"parentId": planning.TaskID})
	assert.Equal(t, model.TaskBacklog, part.Status)
	assert.Equal(t, model.WaitSubtasks, f.end(planning, model.Ending{}).WaitsFor)
	assert.Equal(t, model.WaitAssignee, f.now(part).WaitsFor)
}

func TestAGoalIsAchievedByWhicheverOfItsTasksClosesLast(t *testing.T) {
	f := newFixture(t)
	goal, planning, _ := f.launched(model.Launch{})
	project := must(f.Task(t.Context(), planning.TaskID)).ProjectID
	one, two := f.add(fields{"title": "One", "projectId": project}), f.add(fields{"title": "Two", "projectId": project})
	f.end(planning, model.Ending{})
	f.changeTask(one, fields{"status": "done"})
	assert.Equal(t, model.GoalActive, must(f.Goal(t.Context(), goal.ID)).Status)
	f.changeTask(two, fields{"status": "cancelled"})
	assert.Equal(t, model.GoalAchieved, must(f.Goal(t.Context(), goal.ID)).Status)
}
