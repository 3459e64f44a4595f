//go:build unix

package wholecompany_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

func verdict(passed bool, evidence string) fakemodel.Step {
	return fakemodel.Tool("report_review", fields{"verdicts": []fields{{"number": 1, "passed": passed, "evidence": evidence}}})
}

func submits(summary string) fakemodel.Step {
	return fakemodel.Tool("submit_work", fields{"summary": summary})
}

func TestACompanyTakesAGoalThroughAHireACrashAndAFailedReview(t *testing.T) {
	t.Parallel()
	gate := harness.TempDir(t)
	ceo := newVendor(t, agentcli.Claude,
		fakemodel.Parallel(fakemodel.Tool("get_org_chart", nil), fakemodel.Tool("write_document", fields{"title": "Style", "body": "Greet in French."})),
		fakemodel.Tool("propose_hire", fields{"name": "Eve", "role": "writer", "reason": "Nobody writes guides.", "connector": "opencode"}),
		fakemodel.Tool("create_task", fields{"title": "Write the greeting", "assignee": "Ada", "reviewer": "Rex", "criteria": []string{"It is in French."}}),
		fakemodel.Tool("create_task", fields{"title": "Write the guide", "assignee": "Eve", "reviewer": "Gil", "criteria": []string{"It explains the greeting."}}),
		fakemodel.Text("I have delegated both parts."),

		fakemodel.Tool("list_tasks", fields{"parent": "ACME-1"}), submits("The greeting and its guide are merged."), fakemodel.Text("Done."))
	ada := newVendor(t, agentcli.Codex,
		fakemodel.Shell("echo hello > greeting.txt"), fakemodel.Hold().Once(),

		fakemodel.Parallel(fakemodel.Tool("comment", fields{"body": "I am back."}), submits("It greets.")), fakemodel.Text("Done."),

		fakemodel.Tool("read_document", fields{"title": "style"}), fakemodel.Shell("echo bonjour > greeting.txt"), submits("It greets in French."), fakemodel.Text("Done."))
	eve := newVendor(t, agentcli.OpenCode,
		fakemodel.Shell(fmt.Sprintf("echo Read the greeting. > guide.txt; cd %q; touch reached; until [ -e open ]; do sleep 0.05; done", gate)),
		fakemodel.Parallel(fakemodel.Tool("send_message", fields{"to": "#general", "body": "The guide is written."}), submits("The guide explains it.")), fakemodel.Text("Done."))
	rex := newVendor(t, agentcli.Claude, verdict(false, "hello is English."), fakemodel.Text("It fails."), verdict(true, "bonjour is French."), fakemodel.Text("It passes."))
	gil := newVendor(t, agentcli.Gemini,
		fakemodel.Parallel(fakemodel.Tool("read_document", fields{"title": "Style"}), verdict(true, "guide.txt does.")), fakemodel.Text("It passes."))

	c := harness.Start(t).NewCompany()
	c.Write("README", "A project.\n")
	harness.Git(t, c.Dir, "init", "-b", "main")
	harness.Git(t, c.Dir, "add", ".")
	harness.Git(t, c.Dir, "commit", "-m", "Begin")
	harness.Patch[model.Workspace](c, "/workspaces/"+c.Workspace.ID, fields{"isolation": "worktree"})
	harness.Patch[model.Company](c, "/companies/"+c.ID, fields{"autoAccept": true, "autoSendBack": true})
	connect(c, ceo, ada, eve, gil)
	second := rex.settings()
	second["name"], second["kind"] = "Second account", agentcli.Claude
	chief := c.Hire(fields{"name": "CEO", "connectorId": agentcli.Claude, "autonomy": "auto"})
	c.Hire(fields{"name": "Ada", "connectorId": agentcli.Codex, "autonomy": "auto", "reportsTo": chief.ID, "autoResume": true})
	c.Hire(fields{"name": "Rex", "connectorId": harness.Post[clis.View](c, "/connectors", second).ID, "reportsTo": chief.ID})
	c.Hire(fields{"name": "Gil", "connectorId": agentcli.Gemini, "reportsTo": chief.ID})
	person := func(args ...string) string {
		result := c.Exec(c.Dir, args...)
		require.Zero(t, result.Code, result.Stderr)
		return result.Stdout
	}

	person("goal", "launch", "Greet our visitors")
	until(c, "the CEO to have planned", func() bool { runs := c.Runs("ACME-1"); return len(runs) > 0 && !runs[0].Live() })
	requireCalled(c, c.Runs("ACME-1")[0], "get_org_chart", "write_document", "propose_hire", "create_task")
	assert.Empty(t, c.Runs("ACME-3"), "a hire does not work until it is approved")
	assert.Contains(t, person("inbox"), "Hire Eve as writer")
	person("approval", "approve", "ACME-1")

	until(c, "both to be at work", func() bool {
		_, err := os.Stat(filepath.Join(gate, "reached"))
		return err == nil && len(ada.Requests()) == 2
	})
	greeting, guide := c.Runs("ACME-2")[0], c.Runs("ACME-3")[0]
	require.True(t, greeting.Live() && guide.Live())
	assert.FileExists(t, filepath.Join(greeting.Folder, "greeting.txt"))
	assert.NoFileExists(t, filepath.Join(guide.Folder, "greeting.txt"))
	assert.Empty(t, c.Read("greeting.txt")+c.Read("guide.txt"))
	assert.Nil(t, c.Task("ACME-1").CheckoutRunID, "the plan waits without a process")
	harness.Kill(t, *greeting.WorkerPID)
	require.NoError(t, os.WriteFile(filepath.Join(gate, "open"), nil, 0o600))

	until(c, "the goal to be achieved", func() bool { return harness.List[model.Goal](c, c.Path("goals"))[0].Status == model.GoalAchieved })
	assert.Equal(t, "bonjour\n", harness.Git(t, c.Dir, "show", "main:greeting.txt"))
	assert.Equal(t, "Read the greeting.\n", harness.Git(t, c.Dir, "show", "main:guide.txt"))
	assert.Empty(t, harness.Git(t, c.Dir, "status", "--porcelain"))

	runs, story := runsOf(c, "ACME-2")
	require.Equal(t, []string{"Ada work interrupted", "Ada work succeeded", "Rex review succeeded", "Ada work succeeded", "Rex review succeeded"}, story)
	assert.Empty(t, harness.Processes(t, runs[0].ID))
	assert.Equal(t, runs[0].SessionID, runs[1].SessionID)
	requireCalled(c, runs[1], "comment", "submit_work")
	requireCalled(c, runs[3], "read_document")
	ada.requireTold(t, 2, "echo hello > greeting.txt")
	ada.requireTold(t, 5, "hello is English.", "Greet in French.")

	runs, story = runsOf(c, "ACME-3")
	require.Equal(t, []string{"Eve work succeeded", "Gil review succeeded"}, story)
	requireCalled(c, runs[0], "send_message")
	requireCalled(c, runs[1], "read_document", "report_review")
	gil.requireTold(t, 1, "Greet in French.")
	assert.Regexp(t, `Eve, .*\n  The guide is written.`, person("message", "list", "general"))

	runs, story = runsOf(c, "ACME-1")
	require.Equal(t, []string{"CEO work succeeded", "CEO work succeeded"}, story)
	assert.Len(t, harness.List[model.Run](c, "/agents/"+chief.ID+"/runs"), 2)
	requireCalled(c, runs[1], "list_tasks", "submit_work")
	ceo.requireTold(t, 5, "It greets in French.", "The guide explains it.")
	assert.Equal(t, "Nothing waits for you.\n", person("inbox"))
	c.RequireHealthy()
}
