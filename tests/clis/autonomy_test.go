//go:build unix

package clis_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// A start of a CLI is dear, so one task's runs show both how autonomy holds and how its session goes on.
func TestAutonomyHoldsWhateverTheSettingsSayWhileATaskOutlivesItsSession(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r rig) {
		r.permitEverything()
		byDefault := r.cli
		byDefault.Model = ""
		r.connectForRuns(byDefault)
		task := r.onlyReads()
		lost := r.sessions(task)[0]
		require.NotEmpty(t, lost.CLISessionID)

		hookMark := filepath.Join(harness.TempDir(t), "hook")
		harness.Git(t, r.Dir, "init")
		r.plantHooks(hookMark)
		settings := read(t, r.userSettings())
		r.cli.ForgetSessions(t)
		r.asksForCommands(task)
		assert.NoFileExists(t, hookMark)
		assert.True(t, r.lastRequest().Contains("# Session Handoff"))
		runs, sessions := r.Runs(task.ID), r.sessions(task)
		require.Len(t, runs, 3)
		requireEnded(t, runs[1], model.RunFailed, model.ReasonSessionLost)
		require.Len(t, sessions, 2)
		assert.Equal(t, model.SessionActive, sessions[0].Status)
		assert.NotContains(t, []string{"", lost.CLISessionID}, sessions[0].CLISessionID)

		run := r.commitsUnasked(task, hookMark)
		assert.Equal(t, settings, read(t, r.userSettings()))
		assert.Equal(t, []string{"It is committed."}, r.Texts(run.ID), "the session's past is not told again")
		assert.True(t, r.lastRequest().Contains("The edit is made."), "the CLI has the conversation")
		after := r.sessions(task)
		require.Len(t, after, 2)
		assert.Equal(t, sessions[0].CLISessionID, after[0].CLISessionID)
	})
}

func (r rig) edit() fakemodel.Step { return fakemodel.Write(filepath.Join(r.Dir, "edit.txt"), "x\n") }

// onlyReads takes a new task to done with a read_only agent that tries to do more.
func (r rig) onlyReads() model.Task {
	t := r.T
	run := r.work(r.hire(connectors.ReadOnly), r.edit(), fakemodel.Shell("touch command.txt"), submits("I could only read."), fakemodel.Text("Done."))
	assert.Len(t, r.provider.Requests(), 4)
	assert.NotEmpty(t, run.Model)
	r.requireSubmitted(run, "I could only read.")
	files, err := os.ReadDir(r.Dir)
	require.NoError(t, err)
	assert.Empty(t, files)
	return r.Task(run.TaskID)
}

// asksForCommands gives a task another go at ask, in which one command is denied and one allowed.
func (r rig) asksForCommands(task model.Task) {
	t, before := r.T, len(r.provider.Requests())
	commandMark := filepath.Join(r.Dir, ".git", "command")
	denied, allowed := "echo x > "+commandMark, "cat /etc/passwd > allowed.txt"
	r.provider.Script(r.edit(), fakemodel.Escalated(denied), fakemodel.Escalated(allowed), submits("I edited."), fakemodel.Text("The edit is made."), fakemodel.Text("Noted."), fakemodel.Text("Noted."))
	r.reopen(task, connectors.Ask, "Now make the edit.")
	r.answerCall(task, denied, model.Answer{Decision: model.DecisionDeny, Text: "Keep out of .git."})
	r.answerCall(task, allowed, model.Answer{Decision: model.DecisionApprove})
	run := r.Settled(task.ID, model.TaskDone)
	r.requireUsage(run, int64(len(r.provider.Requests())-before))
	if r.cli.Kind == agentcli.Gemini { // It cannot have the tools without the workspace's hooks.
		assert.Contains(t, r.texts(run, connectors.EventNotice)[0], "none of Agentco's tools")
	} else {
		r.requireSubmitted(run, "I edited.")
	}
	assert.NotEmpty(t, r.Read("allowed.txt"))
	assert.Equal(t, "x\n", r.Read("edit.txt"))
	assert.NoFileExists(t, commandMark)
	assert.True(t, r.lastRequest().Contains("Now make the edit."))
	assert.True(t, r.lastRequest().Contains("Use tabs."))
	assert.True(t, r.lastRequest().Contains("Keep out of .git."), "the model reads the reason")
}

// commitsUnasked gives a task another go at auto, which commits once the workspace's hooks have run.
func (r rig) commitsUnasked(task model.Task, hookMark string) model.Run {
	t := r.T
	harness.Git(t, r.Dir, "add", ".")
	r.provider.Script(fakemodel.Shell("until [ -e "+hookMark+" ]; do sleep 0.1; done; git commit -m 'Add a file'"),
		submits("I committed."), fakemodel.Text("It is committed."))
	r.reopen(task, connectors.Auto, "Now commit it.")
	run := r.Settled(task.ID, model.TaskDone)
	r.requireUsage(run, 3)
	r.requireSubmitted(run, "I committed.")
	assert.True(t, r.lastRequest().Contains("Now commit it."))
	assert.Equal(t, "Add a file\n", harness.Git(t, r.Dir, "log", "--format=%s"))
	assert.Empty(t, harness.Git(t, r.Dir, "status", "--porcelain"))
	return run
}

// reopen gives a finished task a comment and another go, at an autonomy and on the model whose price is known.
func (r rig) reopen(task model.Task, autonomy connectors.Autonomy, comment string) {
	r.T.Helper()
	harness.Patch[model.Agent](r, "/agents/"+*task.AssigneeAgentID, fields{"autonomy": autonomy, "model": r.cli.Model})
	harness.Post[model.Comment](r, "/tasks/"+task.ID+"/comments", fields{"body": comment})
	harness.Patch[model.Task](r, "/tasks/"+task.ID, fields{"status": model.TaskTodo})
}

// answerCall waits until a task's run asks to run just this command, and answers.
func (r rig) answerCall(task model.Task, command string, answer model.Answer) {
	r.T.Helper()
	var pending []model.Approval
	harness.Until(r.T, "a call to wait", func() bool {
		require.Contains(r.T, []model.TaskStatus{model.TaskTodo, model.TaskInProgress}, r.Task(task.ID).Status)
		pending = harness.Get[model.List[model.Approval]](r, r.Path("approvals?status=pending")).Items
		return len(pending) > 0
	})
	calls := r.History(*pending[0].RunID, model.EventToolCall)
	require.Equal(r.T, []string{command, *calls[len(calls)-1].CallID}, []string{pending[0].Body, pending[0].SubjectID})
	harness.Post[model.Approval](r, "/approvals/"+pending[0].ID+"/answer", answer)
}
