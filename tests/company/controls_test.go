//go:build unix

package company_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestStopAllEndsEveryRunAndResumeCarriesOn(t *testing.T) {
	s := start(t)
	ada, bob, cat, dan := s.puppet("Ada"), s.puppet("Bob"), s.puppet("Cat"), s.puppet("Dan")
	byHand := s.Assign(ada)
	s.next(ada)
	harness.Post[model.Task](s, "/tasks/"+byHand.ID+"/stop", nil)
	reviewed := s.Assign(ada, fields{"reviewerAgentId": bob.ID, "workspaceId": s.Workspace.ID})
	s.next(ada).end("Done.")
	working, waiting := s.Assign(ada), s.Assign(ada)
	submitted := s.Assign(dan)
	harness.Post[model.Message](s, s.Path("messages"), fields{"to": cat.ID, "body": "Hello"})
	other := s.NewCompany()
	elsewhere := other.Said(other.Assign(other.Script("echo up; sleep 600")).ID, "up")
	lingering := s.next(dan)
	harness.Post[model.Submission](lingering, lingering.path("submission"), fields{"summary": "Done."})
	live := []model.Run{s.next(ada).run, s.next(bob).run, s.next(cat).run, lingering.run, elsewhere}

	require.Equal(t, http.StatusNoContent, s.Do(http.MethodPost, "/stop-all", nil).Status)
	for _, run := range live {
		assert.Equal(t, model.RunStopped, s.ended(run.ID).Status)
		assert.Empty(t, harness.Processes(t, run.ID))
	}
	assert.Equal(t, model.CompanyPaused, harness.Get[model.Company](s, "/companies/"+other.ID).Status)
	assert.Contains(t, *s.Task(working.ID).BlockedReason, "when you resume Acme")
	s.waitsFor(waiting.ID, model.WaitCompany)
	s.RequireHealthy()

	harness.Post[model.Company](s, "/companies/"+s.ID+"/resume", nil)
	again := s.next(ada)
	assert.Equal(t, working.ID, again.run.TaskID)
	assert.Contains(t, again.prompt, "# Session Handoff")
	assert.Equal(t, reviewed.ID, s.next(bob).run.TaskID, "the review goes on, and its work is not done again")
	assert.Contains(t, s.next(cat).prompt, "Hello", "the message still gets its answer")
	assert.Equal(t, model.TaskInReview, s.Task(submitted.ID).Status)
	assert.Equal(t, model.TaskBlocked, s.Task(byHand.ID).Status, "what the person stopped by itself stays stopped")
	assert.Equal(t, model.TaskBlocked, s.Task(elsewhere.TaskID).Status)
}

func TestPauseLetsARunFinishAndTerminateDoesNot(t *testing.T) {
	s := start(t)
	ada := s.puppet("Ada")
	agent := "/agents/" + ada.ID
	first, second := s.Assign(ada), s.Assign(ada)
	work := s.next(ada)
	assert.Equal(t, model.AgentPaused, harness.Post[model.Agent](s, agent+"/pause", nil).Status)
	work.end("Done.")
	assert.Equal(t, model.TaskDone, s.Task(first.ID).Status)
	s.waitsFor(second.ID, model.WaitAgentPaused)

	harness.Post[model.Agent](s, agent+"/resume", nil)
	work = s.next(ada)
	harness.Post[model.Agent](s, agent+"/stop", nil)
	assert.Equal(t, model.RunStopped, s.ended(work.run.ID).Status)
	harness.Post[model.Agent](s, agent+"/resume", nil)
	s.next(ada)
	harness.Post[model.Agent](s, agent+"/stop", nil)
	harness.Patch[model.Agent](s, agent, fields{"status": "idle"})
	s.next(ada)
	harness.Post[model.Company](s, "/companies/"+s.ID+"/stop", nil)
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"status": "active"})
	s.next(ada).end("Done.")

	harness.Post[model.Message](s, s.Path("messages"), fields{"to": ada.ID, "body": "Hello"})
	reply := s.next(ada)
	assert.Equal(t, model.AgentTerminated, harness.Post[model.Agent](s, agent+"/terminate", nil).Status)
	assert.Equal(t, model.RunStopped, s.ended(reply.run.ID).Status)
	refused(s.Client, s.Path("messages"), fields{"to": ada.ID, "body": "Hello"}, model.Conflict, "terminated")

	bob := s.puppet("Bob")
	s.Assign(bob)
	work = s.next(bob)
	assert.Equal(t, model.CompanyArchived, harness.Post[model.Company](s, "/companies/"+s.ID+"/terminate", nil).Status)
	assert.Equal(t, model.RunStopped, s.ended(work.run.ID).Status)
	s.RequireHealthy()
	assert.Equal(t, http.StatusNoContent, s.Do(http.MethodDelete, "/companies/"+s.ID, nil).Status)
}
