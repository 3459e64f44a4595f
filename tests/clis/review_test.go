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

func submits(summary string) fakemodel.Step {
	return fakemodel.Tool("submit_work", fields{"summary": summary, "artifacts": []fields{{"path": "note.txt"}}})
}

func passes(number int) fakemodel.Step {
	return fakemodel.Tool("report_review", fields{"verdicts": []fields{{"number": number, "passed": true, "evidence": "note.txt says hello."}}})
}

// requireSubmitted checks that a run stored a summary, and that its transcript shows the call.
func (r rig) requireSubmitted(run model.Run, summary string) {
	r.T.Helper()
	r.requireCalled(run, "submit_work")
	submission := harness.List[model.Submission](r, "/tasks/"+run.TaskID+"/submissions")[0]
	require.Equal(r.T, []string{run.ID, summary}, []string{submission.RunID, submission.Summary})
}

func (r rig) requireCalled(run model.Run, tool string) {
	r.T.Helper()
	events, id := r.History(run.ID, model.EventToolCall, model.EventToolResult), ""
	for _, event := range events {
		switch {
		case event.Type == model.EventToolCall && strings.Contains(event.Text, tool):
			id = *event.CallID
		case *event.CallID == id:
			require.Contains(r.T, event.Text, `"stored":true`)
			require.False(r.T, event.IsError)
			return
		}
	}
	require.Failf(r.T, "a call is missing", "%s: %+v\n%s", tool, events, run.Stderr)
}

// requirePassed waits for a task's review, and returns the reviewer's run.
func (r rig) requirePassed(task model.Task) model.Run {
	r.T.Helper()
	harness.Until(r.T, "the review to end", func() bool {
		task = r.Task(task.ID)
		return task.OperationID == nil && task.Status != model.TaskTodo
	})
	run := r.Settled(task.ID, model.TaskInReview)
	r.requireCalled(run, "report_review")
	require.Equal(r.T, model.ReviewPassed, *task.ReviewStatus)
	return run
}

func TestReviewerReportsWhileNoOtherServerGainsAnything(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r rig) {
		r.addUsersServer()
		r.connectForRuns(r.cli)
		settings := read(t, r.userSettings())
		// Gemini CLI fails if it takes this variable.
		r.Write(".env", "GEMINI_SYSTEM_MD="+filepath.Join(r.Dir, "missing.md")+"\n")
		r.provider.Script(fakemodel.Parallel(fakemodel.Tool("get_task", nil), fakemodel.Tool("mark", nil)), passes(1), fakemodel.Text("It passes."))
		task := r.Assign(r.Script("echo hello > note.txt"), fields{
			"reviewerAgentId": r.hire(connectors.Auto).ID, "criteria": []fields{{"text": "It greets."}},
		})

		run := r.requirePassed(task)
		assert.True(t, r.lastRequest().Contains("criteriaToJudge"))
		assert.NotContains(t, strings.Join(r.texts(run, connectors.EventNotice), "\n"), "agentco")
		assert.NoFileExists(t, filepath.Join(r.cli.Home, "called"))
		assert.Equal(t, settings, read(t, r.userSettings()))
		files, err := filepath.Glob(filepath.Join(r.Dir, "*"))
		require.NoError(t, err)
		assert.Equal(t, []string{filepath.Join(r.Dir, ".env"), filepath.Join(r.Dir, "note.txt")}, files)
	})
}

func TestClaudeCodesWorkIsReviewedByCodexAndMerged(t *testing.T) {
	r := newRig(t, agentcli.Claude)
	reviewerModel := fakemodel.Start(t, passes(2), fakemodel.Text("It passes."))
	r.connect(r.cli)
	r.connect(agentcli.New(t, agentcli.Codex, reviewerModel))
	r.Write("README", "A project.\n")
	harness.Git(t, r.Dir, "init", "-b", "main")
	harness.Git(t, r.Dir, "add", ".")
	harness.Git(t, r.Dir, "commit", "-m", "Begin")
	harness.Patch[model.Workspace](r, "/workspaces/"+r.Workspace.ID, fields{"isolation": "worktree", "checkCommand": "grep -q hello note.txt"})

	r.provider.Script(fakemodel.Shell("echo hello > note.txt"), submits("The note greets."), fakemodel.Text("Done."))
	task := r.Assign(r.hire(connectors.Auto), fields{
		"reviewerAgentId": r.Hire(fields{"name": "Rex", "connectorId": agentcli.Codex}).ID,
		"criteria":        []fields{{"command": "test -s note.txt"}, {"text": "It greets."}},
	})
	assert.Equal(t, agentcli.Codex, r.requirePassed(task).ConnectorID)
	for _, part := range []string{"The note greets.", "+hello", "Criterion 2: It greets."} {
		assert.True(t, reviewerModel.Requests()[0].Contains(part), part)
	}
	assert.Empty(t, r.Read("note.txt"), "the work is not in the user's folder yet")

	assert.Equal(t, model.TaskDone, harness.Post[model.Task](r, "/tasks/"+task.ID+"/accept?wait=100", nil).Status)
	assert.Equal(t, "hello\n", r.Read("note.txt"))
	assert.Equal(t, "README\nnote.txt\n", harness.Git(t, r.Dir, "ls-tree", "--name-only", "main"))
	assert.Empty(t, harness.Git(t, r.Dir, "status", "--porcelain"))
}
