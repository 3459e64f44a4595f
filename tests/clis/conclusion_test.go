//go:build unix

package clis_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

const reminder = "You have called neither `submit_work` nor `report_blocked`."

// A start of a CLI is dear, so one task shows both.
func TestSilentAgentIsRemindedOnceAndARefusedConversationIsLeftBehind(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r rig) {
		r.connectForRuns(r.cli)
		// The handoff tells of the command, and not of its output.
		const poison = "unreadable-image-42"
		r.provider.Script(fakemodel.Shell("echo unreadable-image-$((6*7))"), fakemodel.Text("I could not do it."),
			fakemodel.Tool("report_blocked", fields{"reason": "The image is broken."}), fakemodel.Text("I am blocked."))
		task := r.Assign(r.hire(connectors.Auto))
		run := r.Settled(task.ID, model.TaskBlocked)
		assert.Contains(t, *r.Task(task.ID).BlockedReason, "The image is broken.")
		assert.Equal(t, 1, r.lastRequest().Count(reminder))
		r.requireUsage(run, 4)

		r.provider.Refuse(poison)
		r.provider.Script(fakemodel.Text("I have done it."), fakemodel.Text("I really have."))
		r.resume(task)
		requireEnded(t, r.Settled(task.ID, model.TaskBlocked), model.RunFailed, model.ReasonAgentError)
		assert.Contains(t, *r.Task(task.ID).BlockedReason, "provider refused the conversation")
		require.Len(t, r.sessions(task), 1)

		r.resume(task)
		run = r.Settled(task.ID, model.TaskDone)
		assert.Len(t, r.Runs(task.ID), 4)
		assert.Equal(t, new("refused"), r.sessions(task)[1].RotationReason)
		assert.True(t, r.lastRequest().Contains("# Session Handoff"))
		submission := harness.List[model.Submission](r, "/tasks/"+task.ID+"/submissions")[0]
		assert.Equal(t, "I really have.", submission.Summary)
		assert.True(t, submission.FromLastText)
		assert.Contains(t, strings.Join(r.texts(run, connectors.EventNotice), "\n"), "did not submit its work")
		assert.Contains(t, r.agentco("task", "show", task.Key), "did not submit. Its last text")
	})
}

func TestTaskIsResumedFreshOnRequestAndAnAgentThatWaitsIsNotReminded(t *testing.T) {
	r := newRig(t, agentcli.Claude)
	r.connectForRuns(r.cli)
	r.provider.Refuse("unreadable-image-42")
	r.provider.Script(fakemodel.Shell("echo unreadable-image-$((6*7))"), fakemodel.Tool("ask_person", fields{"question": "Which image?"}), fakemodel.Text("I asked."))
	task := r.Assign(r.hire(connectors.Auto))
	r.Settled(task.ID, model.TaskBlocked)

	r.agentco("task", "resume", task.Key, "--fresh")
	harness.Until(t, "the second run to end", func() bool { runs := r.Runs(task.ID); return len(runs) == 2 && !runs[0].Live() })
	assert.Equal(t, []string{"I asked."}, r.Texts(r.Runs(task.ID)[0].ID))
	assert.Equal(t, model.TaskTodo, r.Task(task.ID).Status)
	assert.Equal(t, new("fresh"), r.sessions(task)[1].RotationReason)
	assert.True(t, r.lastRequest().Contains("# Session Handoff"))
	assert.False(t, r.lastRequest().Contains(reminder))
}

func TestReviewerThatDoesNotReportIsReminded(t *testing.T) {
	r := newRig(t, agentcli.Claude)
	r.connectForRuns(r.cli)
	r.provider.Script(fakemodel.Text("Looks good."), passes(1), fakemodel.Text("It passes."))
	r.requirePassed(r.Assign(r.Script("echo hello > note.txt"), fields{
		"reviewerAgentId": r.hire(connectors.Auto).ID, "criteria": []fields{{"text": "It greets."}},
	}))
	assert.Equal(t, 1, r.lastRequest().Count("You have not called `report_review`"))
}

func TestGeminiWithoutAgentcosToolsCanStillSayThatItIsBlocked(t *testing.T) {
	r := newRig(t, agentcli.Gemini)
	r.connectForRuns(r.cli)
	write(t, filepath.Join(r.Dir, ".gemini", "settings.json"), `{"tools":{"allowed":["run_shell_command"]}}`)
	r.provider.Script(fakemodel.Text("I could not do it."), fakemodel.Text("BLOCKED: The image is broken."))
	task := r.Assign(r.hire(connectors.Ask))
	r.Settled(task.ID, model.TaskBlocked)
	assert.Contains(t, *r.Task(task.ID).BlockedReason, "The image is broken")
}
