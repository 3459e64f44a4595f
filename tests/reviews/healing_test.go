//go:build unix

package reviews_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

// hangsAt is shell that holds as "hanging" at its nth run.
func hangsAt(name, nth string) string {
	return `echo >> "$SHARED/` + name + `"; if [ "$(wc -l < "$SHARED/` + name + `")" = ` + nth + ` ]; then ` + holds("hanging") + "fi; "
}

// reboot ends the app and every process of a run at once, and starts the app.
func (s *studio) reboot(run model.Run) {
	s.Kill()
	harness.Kill(s.T, *run.WorkerPID)
	require.NoError(s.T, proctree.New(run.ID).End(context.Background(), 0))
	s.Start()
}

// withStep returns a task that goes through every step, of which one hangs the first time.
func withStep(t *testing.T, step string, agent fields) (*studio, model.Task) {
	script := func(name string) string {
		if name == step {
			return hangsAt(name, "1")
		}
		return "true; "
	}
	setUps := map[string]string{"first set-up": "1", "review's set-up": "2", "merge's set-up": "3"}
	s := unattended(t, fields{"setupCommand": hangsAt("setup", "'"+setUps[step]+"'"), "checkCommand": script("check")})
	require.NoError(t, os.MkdirAll(filepath.Join(s.Dir, ".git/hooks"), 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(s.Dir, ".git/hooks/pre-commit"), []byte("#!/bin/sh\n"+script("hook")), 0o700))
	reviewer := s.Script(script("review")+posts("/runs/$AGENTCO_RUN_ID/verdicts", `{"verdicts": [{"number": 2, "passed": true, "evidence": "Seen."}]}`),
		fields{"name": "Rex", "workspaceId": nil})
	// The target moves during the work, so the merge has other files than the review, and a set-up of its own.
	const movesTarget = `(cd "$TARGET"; touch theirs; git add theirs; git -c user.name=Pat -c user.email=pat@example.com commit --no-verify -qm Theirs); `
	work := "echo x >> new"
	if step == "merge's set-up" {
		work = "TARGET=" + shellquote.Join(s.Dir) + "; " + movesTarget + work
	}
	return s, s.Assign(s.Script(script("work")+work, agent),
		fields{"reviewerAgentId": reviewer.ID, "criteria": []fields{{"command": script("criterion")}, {"text": "It is good."}}})
}

func TestEveryStepGoesOnByItselfAfterAReboot(t *testing.T) {
	for _, step := range []string{"first set-up", "work", "review's set-up", "criterion", "review", "merge's set-up", "hook", "check"} {
		t.Run(step, func(t *testing.T) {
			s, task := withStep(t, step, fields{"autoResume": true})
			run, _ := s.held(task, "hanging")
			s.reboot(run)
			harness.Until(t, "the merge", func() bool { return s.Task(task.ID).Status == model.TaskDone })
			assert.Equal(t, "x", s.git("show", "main:new"), "the work is done once")
			assert.Equal(t, model.RunInterrupted, harness.Get[model.Run](s, "/runs/"+run.ID).Status)
			assert.Empty(t, s.pending())
			s.RequireHealthy()
		})
	}
}

func TestWithoutAutoResumeAnInterruptedCheckWaitsForThePerson(t *testing.T) {
	s, task := withStep(t, "check", nil)
	run, _ := s.held(task, "hanging")
	s.reboot(run)
	assert.Contains(t, *s.rests(task, model.TaskInReview).Setback, "was interrupted")
	assert.Equal(t, ".gitignore a.txt", s.filesOn("main"))
}

func TestAStepThatKeepsBeingInterruptedStopsAndSaysSo(t *testing.T) {
	s := unattended(t, fields{"checkCommand": holds("hanging")})
	task := s.Assign(s.Script("touch new", fields{"autoResume": true}), passes)
	for range 1 + model.MaxAutoResumes {
		run, _ := s.held(task, "hanging")
		harness.Kill(t, *run.WorkerPID)
		harness.Until(t, "the run to end", func() bool { return !harness.Get[model.Run](s, "/runs/"+run.ID).Live() })
	}
	assert.Contains(t, *s.rests(task, model.TaskInReview).Setback, "resumed by itself 3 times in a row")

	s.release("hanging")
	s.must(task, "resume", nil)
	s.rests(task, model.TaskDone)
}
