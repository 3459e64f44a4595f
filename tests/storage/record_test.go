//go:build linux && record

package storage_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

// TestRecordDataFolder writes the archive of the binary's format. That of a released format is never written again.
func TestRecordDataFolder(t *testing.T) {
	c := harness.Start(t).NewCompany()
	out, err := exec.Command("sqlite3", c.Home.Path(sqlite.FileName), "SELECT max(version_id) FROM goose_db_version").Output()
	require.NoError(t, err)
	kept := keepsake{Answers: map[string]any{}}
	kept.Format, _ = strconv.ParseInt(strings.TrimSpace(string(out)), 10, 64)
	kept.Token = harness.Post[struct{ Token string }](c, "/tokens", fields{"name": "Reader", "scopes": []string{"read"}}).Token
	recordWork(c)
	if kept.Format >= 10 {
		recordCompany(c)
	}
	if kept.Format >= 15 {
		recordConnections(c)
	}
	for _, path := range []string{"/companies", "/tokens", "/settings", "/secrets", "/prices", "/webhooks", "/contexts"} {
		crawl(c, path, kept.Answers)
	}

	other := c.NewCompany()
	run := other.Said(other.Assign(other.Script("echo 1; "+gate+"echo 2; echo 3")).ID, "1")
	kept.Unread = run.TaskID
	c.Kill()
	other.Write("go", "")
	harness.Until(t, "the worker to end", func() bool { return len(harness.Processes(t, run.ID)) == 0 })
	root := filepath.Dir(string(c.Home))
	text, err := json.Marshal(kept)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(root, "keepsake.json"), text, 0o600))
	require.NoError(t, exec.Command("tar", "--owner=0", "--group=0", "--numeric-owner", "--exclude=server.json", "--exclude=logs", "--exclude=*-shm",
		"-czf", archiveOf(kept.Format), "-C", root, "data", "keepsake.json").Run())
}

// recordWork leaves tasks in every status that lasts, with runs, reviews, a merge and a rewind.
func recordWork(c *harness.Company) {
	harness.Git(c.T, c.Dir, "init", "--quiet", "--initial-branch=main")
	harness.Git(c.T, c.Dir, "commit", "--quiet", "--allow-empty", "--message", "First")
	harness.Patch[fields](c, "/workspaces/"+c.Workspace.ID, fields{"isolation": "worktree", "checkCommand": "true"})
	harness.Patch[fields](c, "/connectors/process", fields{"env": fields{"SAMPLE_KEY": "a-dummy-value"}})
	harness.Patch[fields](c, "/settings", fields{"maxRuns": 3})
	goal := harness.Post[model.Goal](c, c.Path("goals"), fields{"title": "Größer werden 🚀"})
	project := harness.Post[model.Project](c, c.Path("projects"), fields{"name": "Site", "goalId": goal.ID, "targetDate": "2027-03-31"})
	writer := c.Script(`echo $AGENTCO_RUN_ID > $AGENTCO_TASK_ID; echo "Wrote <it> & more"`, fields{"name": "Zoë"})
	review := func() model.Task {
		task := c.Assign(writer, fields{"projectId": project.ID, "criteria": []fields{{"command": "true"}, {"text": "It reads well."}}})
		harness.Until(c.T, "the review", func() bool { task = c.Task(task.ID); return task.ReviewStatus != nil && task.OperationID == nil })
		return task
	}
	merged, waiting := review(), review()
	harness.Post[model.Task](c, "/tasks/"+merged.ID+"/accept", nil)
	harness.Until(c.T, "the worktree to go", func() bool { return c.Task(merged.ID).Branch == nil })
	harness.Post[model.Comment](c, "/tasks/"+waiting.ID+"/comments", fields{"body": "Why this?\nAnd 'that'?", "path": "a.txt", "line": 1})
	runs := c.Runs(review().ID)
	harness.Post[fields](c, "/runs/"+runs[len(runs)-1].ID+"/rewind", nil)
	killed := c.Said(c.Assign(c.Script("echo up; sleep 600", fields{"name": "Kim"})).ID, "up")
	harness.Kill(c.T, *killed.WorkerPID)
	c.Settled(killed.TaskID, model.TaskBlocked)
	c.Assign(writer, fields{"blockerIds": []string{killed.TaskID}, "parentId": waiting.ID, "priority": "urgent"})
	harness.Post[model.Task](c, c.Path("tasks"), fields{"title": "Some day"})
}

// recordCompany adds one of each record that a company that runs itself has.
func recordCompany(c *harness.Company) {
	lead := c.Script("echo up; until [ -e "+c.Dir+"/end ]; do sleep 0.02; done", fields{"name": "Lee", "budgetMonthlyUsd": 50})
	goal := harness.Post[model.Goal](c, c.Path("goals"), fields{"title": "Launch", "ownerAgentId": lead.ID})
	task := harness.Post[model.Task](c, "/goals/"+goal.ID+"/launch", fields{"budgetTokens": 1000})
	run := "/runs/" + c.Said(task.ID, "up").ID
	harness.Call[fields](c, http.MethodPut, "/prices", fields{"model": "sample", "input": 1, "cached": 0.5, "output": 2})
	harness.Post[fields](c, run+"/usage", fields{"inputTokens": 100, "outputTokens": 20, "model": "sample"})
	harness.Post[fields](c, run+"/questions", fields{"question": "Which colour?", "options": []string{"red", "blue"}})
	harness.Post[fields](c, run+"/hires", fields{"name": "New", "reason": "There is more to do."})
	c.Write("end", "")
	harness.Until(c.T, "the run to end", func() bool { return c.Task(task.ID).CheckoutRunID == nil })
	harness.Post[fields](c, "/channels/"+c.ID+"/messages", fields{"body": "Good morning."})
	document := harness.Post[model.Document](c, c.Path("documents"), fields{"title": "Plan", "body": "# One"})
	harness.Patch[fields](c, "/documents/"+document.ID, fields{"body": "# Two"})
	harness.Post[fields](c, "/tasks/"+task.ID+"/attachments?name=notes.txt", "Some notes.")
	harness.Post[fields](c, c.Path("skills"), fields{"name": "tidy", "description": "Tidies.", "instructions": "Tidy up.", "agentIds": []string{lead.ID}})
	harness.Post[fields](c, c.Path("routines"), fields{"title": "Nightly", "schedule": "0 2 * * *", "timeZone": "Europe/Berlin", "status": "paused"})
	harness.Post[fields](c, "/secrets", fields{"name": "sample", "value": "another-dummy-value"})
}

// recordConnections adds what reaches outside or came from there, and a team.
func recordConnections(c *harness.Company) {
	harness.Post[fields](c, "/webhooks", fields{"url": c.URL + "/health", "paused": true})
	harness.Post[fields](c, c.Path("task-file"), "Key,Title\nWEB-1,From a file\n")
	published := c.Script("echo answered", fields{"name": "Pat", "published": true, "workspaceId": c.AddWorkspace(harness.TempDir(c.T)).ID})
	harness.Post[fields](c, c.Path("teams"), fields{"name": "Support", "agentIds": []string{published.ID}})
	call := c.Request(http.MethodPost, "", fields{"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": fields{
		"message": fields{"messageId": "first", "role": "ROLE_USER", "parts": []fields{{"text": "Hello"}}},
	}})
	call.URL.Path = "/a2a/" + published.ID
	call.Header.Set("A2A-Version", "1.0")
	require.Contains(c.T, string(c.Send(call).Body), "TASK_STATE_COMPLETED")
}

// lists are those of each kind of record whose answers do not depend on the day or on a repository.
var lists = map[string][]string{
	"companies": {"goals", "projects", "workspaces", "agents", "tasks", "runs", "operations", "approvals", "channels", "documents", "skills", "routines", "teams", "activity"},
	"tasks":     {"comments", "sessions", "submissions", "reviews", "rewinds", "attachments"},
	"runs":      {"history", "handoff"},
	"channels":  {"messages"},
	"documents": {"versions"},
}

// crawl keeps the answer at a path, and those of the records that it lists.
func crawl(c *harness.Company, path string, answers map[string]any) {
	var answer any
	if response := c.Do(http.MethodGet, path, nil); response.Status != http.StatusOK || json.Unmarshal(response.Body, &answer) != nil {
		return
	}
	answers[path] = answer
	items, _ := field(answer, "items").([]any)
	kind := filepath.Base(path)
	for _, item := range items {
		if field(item, "id") == nil || kind == "history" || kind == "activity" {
			return
		}
		own := fmt.Sprintf("/%s/%v", kind, field(item, "id"))
		crawl(c, own, answers)
		for _, list := range lists[kind] {
			crawl(c, own+"/"+list, answers)
		}
	}
}
