//go:build unix

package clis_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// waitsInBackground names the CLIs that say when work of theirs is open between two turns.
var waitsInBackground = map[string]bool{agentcli.Claude: true, agentcli.Codex: true}

// noticed reports whether a live run of the company has a notice that holds the text.
func (r rig) noticed(text string) bool {
	for _, run := range harness.Get[model.List[model.Run]](r, r.Path("runs?status=running")).Items {
		if strings.Contains(strings.Join(r.texts(run, connectors.EventNotice), "\n"), text) {
			return true
		}
	}
	return false
}

func (r rig) exists(name string) func() bool {
	return func() bool {
		_, err := os.Stat(filepath.Join(r.Dir, name))
		return err == nil
	}
}

func TestRunCommandFinishesATaskAgainstASlowModelWithASubagentAndAServer(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r rig) {
		if r.cli.Kind == agentcli.Codex {
			r.cli.Model = "" // Its default model has subagents at hand.
		}
		r.connect(r.cli)
		r.provider.SetSpeed(fakemodel.Slow)
		note := fakemodel.Shell("echo hello > note.txt")
		steps := []fakemodel.Step{
			fakemodel.Fail(http.StatusServiceUnavailable, 0).For(time.Second),
			fakemodel.Parallel(fakemodel.Background("sleep 600"), fakemodel.Subagent(note, fakemodel.Text("I wrote it."))),
		}
		report, answers := "I wrote it.", 5
		switch {
		case waitsInBackground[r.cli.Kind]:
			steps, answers = append(steps, fakemodel.Text("I am waiting for my subagent.")), 6
		case r.cli.Kind == agentcli.Gemini:
			// Over ACP it refuses its own subagents, so the model does the work itself.
			steps, report, answers = append(steps, note), "denied by policy", 4
		}
		r.provider.Script(append(steps, submits("The note is there."), fakemodel.Text("All done."))...)

		printed := r.agentco("run", "--agent", r.hire(connectors.Auto).Name, "write a note")
		assert.Contains(t, printed, "All done.")
		assert.Equal(t, "hello\n", r.Read("note.txt"))
		run := harness.List[model.Run](r, r.Path("runs"))[0]
		assert.Equal(t, model.TaskDone, r.Task(run.TaskID).Status)
		r.requireSubmitted(run, "The note is there.")
		assert.Equal(t, "All done.", run.Result)
		r.requireUsage(run, int64(answers))
		assert.True(t, r.lastRequest().Contains(report), "the agent knows what came of its subagent")
		assert.False(t, r.lastRequest().Contains(reminder))
		assert.Empty(t, harness.Processes(t, run.ID))
	})
}

func TestRunWaitsForABackgroundCommandAlsoAfterAStop(t *testing.T) {
	t.Parallel()
	for kind := range waitsInBackground {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t, kind)
			r.connectForRuns(r.cli)
			r.provider.Script(fakemodel.Background("sleep 600"), fakemodel.Text("I am waiting."))
			task := r.Assign(r.hire(connectors.Auto))
			harness.Until(t, "the run to wait", func() bool { return r.noticed("Waiting for work in the background") })
			harness.Post[model.Task](r, "/tasks/"+task.ID+"/stop", nil)
			requireEnded(t, r.Settled(task.ID, model.TaskBlocked), model.RunStopped, model.ReasonStopRequested)

			// Claude Code now prints a result before it has read the prompt.
			r.provider.SetSpeed(fakemodel.Slow)
			r.provider.Script(fakemodel.Background("until [ -e go ]; do sleep 0.1; done; sleep 3; echo hello > note.txt"), fakemodel.Text("I am waiting again."),
				submits("It is built.").When(r.exists("note.txt")), fakemodel.Text("Done."))
			r.resume(task)
			harness.Until(t, "the run to wait", func() bool {
				require.NotEqual(t, model.TaskDone, r.Task(task.ID).Status)
				return r.noticed("Waiting for work in the background")
			})
			r.Write("go", "")
			run := r.Settled(task.ID, model.TaskDone)
			r.requireSubmitted(run, "It is built.")
			assert.Equal(t, []string{"I am waiting again.", "Done."}, r.Texts(run.ID))
			assert.False(t, r.lastRequest().Contains(reminder))
			r.requireUsage(run, 4)
		})
	}
}

func TestServerThatASubagentLeftDoesNotHoldUpARunThatHasSubmitted(t *testing.T) {
	t.Parallel()
	for kind := range waitsInBackground {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t, kind)
			if kind == agentcli.Codex {
				r.cli.Model = ""
			}
			r.connectForRuns(r.cli)
			done := fakemodel.Text("Done.")
			done.Repeat = true
			run := r.work(r.hire(connectors.Auto),
				fakemodel.Subagent(fakemodel.Background("sleep 600"), fakemodel.Shell("sleep 3; touch note.txt"), done), submits("It runs."), done)
			assert.FileExists(t, filepath.Join(r.Dir, "note.txt"), "the subagent itself was waited for")
			assert.Empty(t, harness.Processes(t, run.ID))
		})
	}
}

func TestAgentIsToldOfABackgroundCommandThatEndsDuringItsLastAnswerOrAfterIt(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{agentcli.Codex, agentcli.Gemini} {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t, kind)
			r.connectForRuns(r.cli)
			build := func(name string) fakemodel.Step {
				return fakemodel.Background("until [ -e go-" + name + " ]; do sleep 0.1; done; touch " + name)
			}
			whileAnswering := func() bool {
				r.Write("go-first", "")
				built, err := os.Stat(filepath.Join(r.Dir, "first"))
				return err == nil && time.Since(built.ModTime()) > 2*time.Second
			}
			r.provider.Script(build("first"), fakemodel.Text("I am waiting.").When(whileAnswering),
				build("note.txt"), fakemodel.Text("I am waiting again."), submits("It is built."), fakemodel.Text("Done."))
			task := r.Assign(r.hire(connectors.Auto))
			harness.Until(t, "the run to wait", func() bool { return r.noticed("Waiting for work in the background") })
			r.Write("go-note.txt", "")
			r.requireSubmitted(r.Settled(task.ID, model.TaskDone), "It is built.")
			assert.FileExists(t, filepath.Join(r.Dir, "note.txt"))
			assert.Equal(t, 2, r.lastRequest().Count("in the background has ended"))
			assert.False(t, r.lastRequest().Contains(reminder))
		})
	}
}
