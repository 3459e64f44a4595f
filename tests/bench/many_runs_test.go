//go:build linux

package bench_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/agentco/agentco/tests/harness"
)

// manyRuns measures a task that has had many runs beside one that has had few. Each has an app and a folder of its own.
func manyRuns(b *testing.B, r *report) {
	const earlier, measured = 80, 10
	for _, place := range []struct{ what, isolation string }{
		{"a run in a plain folder", ""}, {"a run in a shared repository", "shared"}, {"a run in a worktree", "worktree"},
	} {
		young, old := repeatedRun(b, place.isolation), repeatedRun(b, place.isolation)
		for range earlier {
			old()
		}
		var ofYoung, ofOld time.Duration
		// These are means, since the time of children comes in hundredths of a second.
		for range measured {
			ofYoung, ofOld = ofYoung+young(), ofOld+old()
		}
		r.flat("CPU time of | a task's first runs | after 80 runs", place.what, milliseconds(ofYoung/measured), milliseconds(ofOld/measured))
	}
}

// repeatedRun returns what runs one task again, and says what that has cost. Each run changes a file and fails, so it leaves a handoff.
func repeatedRun(b *testing.B, isolation string) func() time.Duration {
	a := runningAgentco(b)
	folder := harness.TempDir(b)
	workspace := fields{"localPath": folder}
	if isolation != "" {
		harness.Git(b, folder, "init")
		harness.Git(b, folder, "commit", "--allow-empty", "-m", "Begin")
		workspace["isolation"] = isolation
	}
	agent := a.create(a.company+"/agents", fields{
		"name": "Ada", "connectorId": "process", "workspaceId": a.create(a.company+"/workspaces", workspace),
		"command": []string{"sh", "-c", "echo Working; echo line >> notes.txt; exit 1"},
	})
	task := a.assign(agent)
	a.runToEnd(task)
	return func() time.Duration {
		return a.spent(func() {
			a.send(http.MethodPost, "/tasks/"+task+"/resume", fields{})
			a.runToEnd(task)
		})
	}
}
