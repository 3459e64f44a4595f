package db_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

// addBy has a run create a task.
func (f *fixture) addBy(run model.Run, values dbtest.Fields) model.Task {
	values["title"] = "Delegated"
	return dbtest.Must(f.CreateTask(db.WithRun(f.T.Context(), run), f.Acme.ID, dbtest.Set[model.TaskFields](values)))
}

// launched returns a goal, the live run of its planning task, and an agent to delegate to.
func (f *fixture) launched(launch model.Launch) (goal model.Goal, planning model.Run, workerID string) {
	ctx := db.WithActor(f.T.Context(), model.User)
	hire := func(name string) string {
		return dbtest.Must(f.CreateAgent(ctx, f.Acme.ID, dbtest.Set[model.AgentFields](dbtest.Fields{"name": name}))).ID
	}
	launch.OwnerAgentID = hire("Cleo")
	goal = dbtest.Must(f.CreateGoal(ctx, f.Acme.ID, dbtest.Set[model.GoalFields](dbtest.Fields{"title": "Ship it"})))
	return goal, f.StartRun(dbtest.Must(f.LaunchGoal(ctx, goal.ID, launch))), hire("Bob")
}

func (f *fixture) now(task model.Task) model.Task { return dbtest.Must(f.Task(f.T.Context(), task.ID)) }

func TestGivingUpAGoalOrItsTaskEndsWhatAgentsMadeForIt(t *testing.T) {
	for name, giveUp := range map[string]func(*fixture, model.Goal, model.Task){
		"the goal is cancelled": func(f *fixture, goal model.Goal, _ model.Task) {
			dbtest.Must(f.UpdateGoal(f.T.Context(), goal.ID, dbtest.Set[model.GoalFields](dbtest.Fields{"status": "cancelled"})))
		},
		"the task is cancelled": func(f *fixture, _ model.Goal, task model.Task) {
			f.changeTask(task, dbtest.Fields{"status": "cancelled"})
		},
		"the task is removed": func(f *fixture, _ model.Goal, task model.Task) {
			require.NoError(f.T, f.RemoveTask(f.T.Context(), task.ID))
		},
	} {
		t.Run(name, func(t *testing.T) {
			f, ctx := newFixture(t), db.WithActor(t.Context(), model.User)
			goal, planning, bob := f.launched(model.Launch{BudgetUSD: new(20.0)})
			part := f.StartRun(f.addBy(planning, dbtest.Fields{"parentId": planning.TaskID, "assigneeAgentId": bob}))
			deeper := f.addBy(part, dbtest.Fields{"parentId": part.TaskID, "assigneeAgentId": bob})
			mine := dbtest.Must(f.CreateTask(ctx, f.Acme.ID, dbtest.Set[model.TaskFields](dbtest.Fields{"title": "Mine", "parentId": planning.TaskID, "assigneeAgentId": bob})))

			giveUp(f, goal, f.End(planning, model.Ending{}))
			assert.NotNil(t, dbtest.Must(f.Run(ctx, part.ID)).StopRequest)
			assert.Equal(t, model.TaskCancelled, f.End(part, model.Ending{}).Status)
			assert.Equal(t, model.TaskCancelled, f.now(deeper).Status)
			assert.Equal(t, mine.ID, dbtest.Must(f.NextReady(ctx, nil)))
		})
	}
}

func TestNothingThatAPlanningRunMakesStartsBeforeThePlanIsApproved(t *testing.T) {
	f, ctx := newFixture(t), db.WithActor(t.Context(), model.User)
	plan := func() model.Approval {
		return dbtest.Must(f.Approvals(ctx, f.Acme.ID, model.ApprovalFilter{Status: model.ApprovalPending}, model.Page{})).Items[0]
	}
	_, planning, bob := f.launched(model.Launch{ApprovePlan: true})
	beside := f.addBy(planning, dbtest.Fields{"assigneeAgentId": bob})
	parent := f.End(planning, model.Ending{})
	assert.Equal(t, "It starts once the plan of ACME-1 is approved.", f.now(beside).Waiting.Text)
	dbtest.Must(f.AnswerApproval(ctx, plan().ID, model.Answer{Decision: model.DecisionDeny}))
	assert.Equal(t, model.TaskCancelled, f.now(beside).Status)

	planning = f.StartRun(parent)
	part := f.addBy(planning, dbtest.Fields{"parentId": parent.ID, "assigneeAgentId": bob})
	deeper := f.addBy(planning, dbtest.Fields{"parentId": part.ID, "assigneeAgentId": bob})
	mine := dbtest.Must(f.CreateTask(ctx, f.Acme.ID, dbtest.Set[model.TaskFields](dbtest.Fields{"title": "Mine", "parentId": parent.ID, "assigneeAgentId": bob})))
	f.End(planning, model.Ending{})
	assert.Empty(t, dbtest.Must(f.NextReady(ctx, nil)))

	f.changeTask(parent, dbtest.Fields{"status": "done"})
	assert.Equal(t, model.TaskCancelled, f.now(deeper).Status)
	assert.Equal(t, mine.ID, dbtest.Must(f.NextReady(ctx, nil)), "no plan is waited for that can no longer come")
}

func TestASubtaskLeftToNobodyAsksForAnAssignee(t *testing.T) {
	f := newFixture(t)
	_, planning, _ := f.launched(model.Launch{})
	part := f.addBy(planning, dbtest.Fields{"parentId": planning.TaskID})
	assert.Equal(t, model.TaskBacklog, part.Status)
	assert.Equal(t, model.WaitSubtasks, f.End(planning, model.Ending{}).WaitsFor)
	assert.Equal(t, model.WaitAssignee, f.now(part).WaitsFor)
}

func TestAGoalIsAchievedByWhicheverOfItsTasksClosesLast(t *testing.T) {
	f := newFixture(t)
	goal, planning, _ := f.launched(model.Launch{})
	project := dbtest.Must(f.Task(t.Context(), planning.TaskID)).ProjectID
	one, two := f.AddTask(dbtest.Fields{"title": "One", "projectId": project}), f.AddTask(dbtest.Fields{"title": "Two", "projectId": project})
	f.End(planning, model.Ending{})
	f.changeTask(one, dbtest.Fields{"status": "done"})
	assert.Equal(t, model.GoalActive, dbtest.Must(f.Goal(t.Context(), goal.ID)).Status)
	f.changeTask(two, dbtest.Fields{"status": "cancelled"})
	assert.Equal(t, model.GoalAchieved, dbtest.Must(f.Goal(t.Context(), goal.ID)).Status)
}
