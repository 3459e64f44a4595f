//go:build unix

package company_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/templates"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestGoalIsPlannedAndItsOwnerWokenOnceWithTheResults(t *testing.T) {
	s := start(t)
	ada := s.puppet("Ada")
	ceo := s.puppet("Cleo", fields{"role": "CEO"})
	bob := s.puppet("Bob", fields{"reportsTo": ceo.ID, "capabilities": "Writes parsers"})
	goal := harness.Post[model.Goal](s, s.Path("goals"), fields{"title": "Ship the importer", "description": "By Friday."})
	parent := harness.Post[model.Task](s, "/goals/"+goal.ID+"/launch", nil)
	refused(s.Client, "/goals/"+goal.ID+"/launch", nil, model.Conflict, parent.Key)

	planning := s.next(ceo)
	assert.Contains(t, planning.prompt, "By Friday.")
	assert.Contains(t, planning.prompt, "Bob: Writes parsers")
	quick, slow := planning.subtask("Read", ada), planning.subtask("Write", bob)
	assert.Equal(t, model.AgentActor(ceo.ID), slow.CreatedBy)
	assert.Equal(t, parent.ProjectID, slow.ProjectID)
	s.next(ada).end("Reading works.")
	planning.end("Delegated.")
	s.waitsFor(parent.ID, model.WaitSubtasks)
	assert.Empty(t, harness.Processes(t, planning.run.ID))
	assert.Nil(t, harness.Get[model.Workspace](s, "/workspaces/"+*ceo.WorkspaceID).LockHolder)

	s.next(bob).end("Writing works.")
	woken := s.next(ceo)
	assert.Contains(t, woken.prompt, quick.Key+" (done): Read. Result: Reading works.")
	assert.Contains(t, woken.prompt, "Writing works.")

	// A subtask that is done before its parent's run has ended is not lost either.
	woken.subtask("Polish", ada)
	s.next(ada).end("Polished.")
	woken.end("One more.")
	last := s.next(ceo)
	assert.Contains(t, last.prompt, "Polished.")
	last.end("All done.")
	assert.Equal(t, model.TaskDone, s.Task(parent.ID).Status)
	assert.Len(t, s.Runs(parent.ID), 3)
	goal = harness.Get[model.Goal](s, "/goals/"+goal.ID)
	assert.Equal(t, model.GoalAchieved, goal.Status)
	assert.Equal(t, model.Progress{Done: 4, Total: 4}, goal.Progress)
	s.RequireHealthy()
}

func TestSubtasksWaitForTheApprovalOfTheirPlan(t *testing.T) {
	s := start(t)
	ceo := s.puppet("Cleo")
	ada := s.puppet("Ada", fields{"reportsTo": ceo.ID})
	goal := harness.Post[model.Goal](s, s.Path("goals"), fields{"title": "Rewrite it"})
	parent := harness.Post[model.Task](s, "/goals/"+goal.ID+"/launch", fields{"approvePlan": true})

	planning := s.next(ceo)
	rejected := planning.subtask("In Rust", ada)
	s.waitsFor(rejected.ID, model.WaitPlan)
	planning.end("We use Rust.")
	s.waitsFor(parent.ID, model.WaitAnswer)
	require.Len(t, s.pending(), 1)
	assert.Equal(t, "We use Rust.", s.pending()[0].Body, "a run that proposes no plan has its result taken for one")
	s.answer(s.pending()[0], "deny", "Stay with Go.")
	assert.Equal(t, model.TaskCancelled, s.Task(rejected.ID).Status)

	planning = s.next(ceo)
	assert.Contains(t, planning.prompt, "Stay with Go.")
	wanted := planning.subtask("In Go", ada)
	plan := harness.Post[model.Approval](planning, planning.path("plan"), fields{"plan": "We use Go."})
	planning.end("Planned.")
	s.waitsFor(wanted.ID, model.WaitPlan)
	require.Len(t, s.pending(), 1)
	s.answer(plan, "approve", "")
	assert.Equal(t, wanted.ID, s.next(ada).run.TaskID)
	s.waitsFor(parent.ID, model.WaitSubtasks)
}

func TestOnlyThePersonAnswersAndTheAskerIsToldOnce(t *testing.T) {
	s := start(t)
	ada := s.puppet("Ada")
	task := s.Assign(ada)
	work := s.next(ada)
	question := harness.Post[model.Approval](work, work.path("questions"), fields{"question": "Which database?", "options": []string{"SQLite", "Postgres"}})
	answer := "/approvals/" + question.ID + "/answer"
	token := func(scope string) harness.Client {
		return s.As(harness.Post[struct{ Token string }](s, "/tokens", fields{"name": scope, "scopes": []string{scope}}).Token)
	}
	refused(work.Client, answer, fields{"decision": "approve", "text": "Mine"}, model.Forbidden, "run's token")
	refused(token("write"), answer, fields{"decision": "approve", "text": "Mine"}, model.Forbidden, "approve scope")
	refused(s.Client, answer, fields{"decision": "approve"}, model.Invalid, "text is required")
	work.end("Asked.")
	s.waitsFor(task.ID, model.WaitAnswer)
	assert.Nil(t, harness.Get[model.Workspace](s, "/workspaces/"+*ada.WorkspaceID).LockHolder)

	harness.Post[model.Approval](token("approve"), answer, fields{"decision": "approve", "text": "SQLite, please."})
	refused(s.Client, answer, fields{"decision": "deny"}, model.Conflict, "it was approved")
	work = s.next(ada)
	assert.Contains(t, work.prompt, "SQLite, please.")

	// An answer that comes while the run still goes on has not been read by it.
	s.answer(harness.Post[model.Approval](work, work.path("questions"), fields{"question": "Which port?"}), "approve", "8080")
	work.end("Asked again.")
	work = s.next(ada)
	assert.Contains(t, work.prompt, "8080")

	harness.Post[model.Approval](work, work.path("questions"), fields{"question": "Still wanted?"})
	work.end("And again.")
	harness.Patch[model.Task](s, "/tasks/"+task.ID, fields{"status": "cancelled"})
	assert.Empty(t, s.pending(), "the question of a cancelled task is withdrawn")
}

func TestHireWorksOnlyOnceItIsApproved(t *testing.T) {
	s := start(t)
	ceo := s.puppet("Cleo", fields{"autonomy": "read_only"})
	s.puppet("Ada", fields{"reportsTo": ceo.ID})
	parent := s.Assign(ceo)
	work := s.next(ceo)
	hires := work.path("hires")
	refused(work.Client, hires, fields{"name": "Max", "reason": "Speed", "autonomy": "auto"}, model.Forbidden, "more than your own")
	refused(work.Client, hires, fields{"name": "Max", "reason": "Speed", "connectorId": "process"}, model.Forbidden, "command")
	refused(work.Client, hires, fields{"name": "cleo", "reason": "Speed"}, model.Conflict, "already")
	propose := func(name string) (model.Approval, model.Task) {
		hire := harness.Post[model.Approval](work, hires, fields{"name": name, "role": "writer", "reason": "Nobody writes."})
		agent := harness.Get[model.Agent](s, "/agents/"+hire.SubjectID)
		assert.Equal(t, model.AgentPendingApproval, agent.Status)
		assert.Equal(t, &ceo.ID, agent.ReportsTo)
		assert.EqualValues(t, "ask", agent.Autonomy, "a manager that only reads still hires those who can work")
		return hire, work.subtask("For "+name, agent)
	}
	wanted, hers := propose("Wanda")
	unwanted, his := propose("Ulf")
	work.end("Proposed.")
	s.waitsFor(hers.ID, model.WaitAgentPaused)
	assert.Equal(t, http.StatusConflict, s.Do(http.MethodPatch, "/agents/"+wanted.SubjectID, fields{"status": "idle"}).Status)
	refused(s.Client, "/agents/"+wanted.SubjectID+"/resume", nil, model.Conflict, "proposed hire")

	harness.Patch[model.Agent](s, "/agents/"+wanted.SubjectID, fields{"connectorId": "process", "command": []string{"echo", "Written."}})
	s.answer(wanted, "approve", "")
	s.Settled(hers.ID, model.TaskDone)
	s.answer(unwanted, "deny", "One is enough.")
	assert.Equal(t, model.TaskCancelled, s.Task(his.ID).Status)
	assert.Equal(t, http.StatusNotFound, s.Do(http.MethodGet, "/agents/"+unwanted.SubjectID, nil).Status)
	work = s.next(ceo)
	assert.Equal(t, parent.ID, work.run.TaskID)
	assert.Contains(t, work.prompt, "One is enough.")
	assert.Contains(t, work.prompt, "Written.")
}

func TestBlockedTaskGoesToTheManagerWhoCannotResumeIt(t *testing.T) {
	s := start(t)
	boss := s.puppet("Morgan")
	ada, bob := s.puppet("Ada", fields{"reportsTo": boss.ID}), s.puppet("Bob", fields{"reportsTo": boss.ID})
	task := s.Assign(ada)
	work := s.next(ada)
	harness.Post[model.Run](work, work.path("blocked"), fields{"reason": "The staging key is missing."})
	run := work.end("Stuck.")
	assert.Equal(t, model.RunSucceeded, run.Status)
	require.NotNil(t, run.HandoffPath)

	advice := s.next(boss)
	assert.Equal(t, model.RunOfReply, advice.run.Kind)
	assert.Contains(t, advice.prompt, "The staging key is missing.")
	blocked := s.Task(task.ID)
	assert.Equal(t, &boss.ID, blocked.WithManagerID)
	assert.Nil(t, blocked.CheckoutRunID)
	refused(advice.Client, "/tasks/"+task.ID+"/resume", nil, model.Forbidden, "run's token")
	refused(advice.Client, "/tasks/"+task.ID+"/delegate", fields{"assigneeAgentId": bob.ID}, model.Conflict, "blocked")
	refused(advice.Client, advice.path("submission"), fields{"summary": "Done"}, model.Conflict, "only a work run")
	proposal := harness.Post[model.Approval](advice, advice.path("resume-proposal"), fields{"reason": "Bob has the key.", "assigneeAgentId": bob.ID})
	advice.end("Use the key in the vault.")
	assert.Len(t, s.quiet(), 2)
	blocked = s.Task(task.ID)
	assert.Equal(t, model.TaskBlocked, blocked.Status)
	assert.Nil(t, blocked.WithManagerID)

	s.answer(proposal, "approve", "")
	work = s.next(bob)
	assert.Contains(t, work.prompt, "reported that it cannot go on: The staging key is missing.")
	assert.Contains(t, work.prompt, "Use the key in the vault.")

	harness.Kill(t, *work.run.WorkerPID)
	advice = s.next(boss)
	assert.Contains(t, advice.prompt, "was interrupted")
	harness.Post[model.Approval](advice, advice.path("resume-proposal"), fields{"reason": "It was only a crash."})
	advice.end("")
	harness.Post[model.Task](s, "/tasks/"+task.ID+"/resume", nil)
	assert.Empty(t, s.pending(), "a resume by hand withdraws the proposal")

	s.next(bob)
	harness.Post[model.Task](s, "/tasks/"+task.ID+"/stop", nil)
	assert.Len(t, s.quiet(), 5, "the person's own stop wakes no manager")
	s.RequireHealthy()
}

func TestDelegationIsBounded(t *testing.T) {
	s := start(t)
	ada, bob := s.puppet("Ada"), s.puppet("Bob", fields{"status": "paused", "autonomy": "auto"})
	s.Assign(ada)
	work, tasks := s.next(ada), s.Path("tasks")
	refused(work.Client, tasks, fields{"title": "Run it", "criteria": []fields{{"command": "true"}}}, model.Forbidden, "autonomy auto")
	others := s.Assign(bob)
	refused(work.Client, "/tasks/"+others.ID+"/delegate", fields{"assigneeAgentId": ada.ID}, model.Forbidden, "does not report to you")
	var made model.Task
	for n := range model.MaxFanOut {
		made = harness.Post[model.Task](work, tasks, fields{"title": fmt.Sprint("Idea ", n)})
	}
	refused(work.Client, tasks, fields{"title": "One more"}, model.Conflict, "the limit")
	harness.Post[model.Task](work, "/tasks/"+made.ID+"/delegate", fields{"assigneeAgentId": ada.ID})

	// Leaving out the parent does not get round the depth.
	for range model.MaxDelegation - 1 {
		work.end("")
		work = s.next(ada)
		harness.Post[model.Task](work, tasks, fields{"title": "Again", "assigneeAgentId": ada.ID})
	}
	work.end("")
	work = s.next(ada)
	refused(work.Client, tasks, fields{"title": "Again", "assigneeAgentId": ada.ID}, model.Conflict, "delegated 5 times over")

	// Nor does asking another agent to do it.
	cat := s.puppet("Cat")
	harness.Post[model.Message](work, s.Path("messages"), fields{"to": cat.ID, "body": "Make me a task."})
	refused(s.next(cat).Client, tasks, fields{"title": "Again"}, model.Conflict, "delegated 5 times over")

	harness.Post[model.Agent](s, "/agents/"+bob.ID+"/resume", nil)
	harness.Post[model.Task](s.next(bob), tasks, fields{"title": "Run it", "criteria": []fields{{"command": "true"}}})
}

func TestEveryTemplateFoundsACompanyThatCanTakeAGoal(t *testing.T) {
	s := start(t)
	all := harness.Get[model.List[templates.Template]](s, "/templates").Items
	require.Len(t, all, 3)
	for _, template := range all {
		path := "/templates/" + template.ID + "/companies"
		refused(s.Client, path, fields{"name": "Half", "localPath": s.Dir, "connectorId": "none"}, model.Invalid, "no connector")
		company := harness.Post[model.Company](s, path, fields{"name": template.Name, "localPath": s.Dir, "autonomy": "auto"})
		own := "/companies/" + company.ID
		harness.Post[model.Company](s, own+"/pause", nil)
		staff := harness.List[model.Agent](s, own+"/agents")
		require.Len(t, staff, len(template.Agents))
		for i, agent := range staff {
			assert.Equal(t, i > 0, agent.ReportsTo != nil, agent.Name)
			assert.Equal(t, template.Agents[i].ReadOnly, agent.Autonomy == "read_only", agent.Name)
		}
		goal := harness.Post[model.Goal](s, own+"/goals", fields{"title": "Begin"})
		task := harness.Post[model.Task](s, "/goals/"+goal.ID+"/launch", nil)
		assert.Equal(t, &staff[0].ID, task.AssigneeAgentID)
		assert.NotNil(t, task.EffectiveWorkspaceID)
	}
	assert.Len(t, harness.List[model.Company](s, "/companies"), 1+len(all), "a refusal leaves nothing behind")
	refused(s.Client, "/templates/bakery/companies", fields{"name": "Buns"}, model.NotFound, "software-team")
}
