//go:build unix

package clis_test

import (
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

func TestSendNowInterruptsAnAnswerAndAWaitForApproval(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r rig) {
		r.connectForRuns(r.cli)
		r.provider.Script(fakemodel.Hold().Once(), fakemodel.Escalated("touch asked.txt"), submits("Nothing."), fakemodel.Text("I left it."))
		task := r.Assign(r.hire(connectors.Ask), fields{"description": "Tidy the attic."})
		harness.Until(t, "the model to be asked", func() bool { return len(r.provider.Requests()) > 0 })
		assert.Contains(t, r.agentco("task", "comment", task.Key, "Begin with the boxes.", "--now"), "It goes to the live run")

		pending := func() []model.Approval {
			return harness.Get[model.List[model.Approval]](r, r.Path("approvals?status=pending")).Items
		}
		harness.Until(t, "the question", func() bool { return len(pending()) > 0 })
		harness.Post[model.List[model.Comment]](r, "/tasks/"+task.ID+"/comment-batches", fields{"comments": []fields{
			{"body": "Leave that file.", "path": "list.txt", "line": 3, "endLine": 4, "quote": "lamp\nchair"}, {"body": "Then submit.", "now": true},
		}})

		run := r.Settled(task.ID, model.TaskDone)
		assert.Len(t, r.Runs(task.ID), 1)
		assert.Empty(t, pending())
		assert.NoFileExists(t, filepath.Join(r.Dir, "asked.txt"))
		assert.Equal(t, []string{"Begin with the boxes.", "Leave that file.\n\nThen submit."}, r.texts(run, model.EventComment))
		for _, text := range []string{"Tidy the attic.", "Begin with the boxes.", "lines 3 to 4, which read:\n\n    lamp\n    chair", "Then submit."} {
			assert.Equal(t, 1, r.lastRequest().Count(text), text)
		}
		assert.Contains(t, r.agentco("comment", "list", task.Key), "delivered")
	})
}

func TestCommentWakesAnAgentThatWaitsForACommandAndItsSecretStaysOutOfTheTranscript(t *testing.T) {
	t.Parallel()
	// The ACP client looks for comments all the while that it waits. These two have to be woken.
	for _, kind := range []string{agentcli.Claude, agentcli.Codex} {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t, kind)
			r.connectForRuns(r.cli)
			r.provider.Script(fakemodel.Background("sleep 600"), fakemodel.Text("I wait."), submits("Nothing."), fakemodel.Text("I have stopped waiting."))
			task := r.Assign(r.hire(connectors.Auto))
			run := r.Said(task.ID, "I wait.")
			harness.Until(t, "the wait", func() bool {
				return strings.Contains(strings.Join(r.texts(run, connectors.EventNotice), ""), "Waiting for work")
			})
			r.Comment(task.ID, "Use the key "+agentcli.Key)

			assert.Equal(t, run.ID, r.Settled(task.ID, model.TaskDone).ID)
			assert.Equal(t, 1, r.lastRequest().Count("Use the key "+agentcli.Key))
			assert.Regexp(t, `^Use the key \[\w+ removed\]$`, strings.Join(r.texts(run, model.EventComment), "\n"))
		})
	}
}

func TestCLIListsItsModelsAndAnEffortThatTheyLackIsRefused(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r rig) {
		able, _ := r.cli.AbleModels()
		r.connect(r.cli)
		models := harness.List[connectors.Model](r, "/connectors/"+r.cli.Kind+"/models")
		if r.cli.Kind == agentcli.Claude {
			able = "opus"
		}
		at := slices.IndexFunc(models, func(m connectors.Model) bool { return m.ID == able })
		require.GreaterOrEqual(t, at, 0, "%+v", models)
		assert.Contains(t, r.agentco("connector", "models", r.cli.Kind), models[at].Name)
		if r.cli.Kind == agentcli.Gemini {
			assert.Empty(t, models[at].Efforts)
			return
		}
		assert.Subset(t, models[at].Efforts, []string{"low", "high"})

		task := r.Assign(r.hire(connectors.Auto), fields{"model": able, "effort": "heroic"})
		requireEnded(t, r.Settled(task.ID, model.TaskBlocked), model.RunFailed, model.ReasonStartFailed)
		assert.Regexp(t, `has no effort "heroic" for this model.* one of low, `, *r.Task(task.ID).BlockedReason)
		assert.Empty(t, r.provider.Requests())
	})
}

func TestConnectorWithoutAWorkingCLISaysWhyItHasNoModels(t *testing.T) {
	t.Parallel()
	r := rig{Company: harness.Start(t).NewCompany()}
	assert.JSONEq(t, `{"items":[],"next":null}`, string(r.Do(http.MethodGet, "/connectors/process/models", nil).Body))
	assert.Contains(t, r.Do(http.MethodGet, "/connectors/codex_local/models", nil).Problem().Detail, "Codex is not installed.")

	broken := filepath.Join(harness.TempDir(t), "codex")
	write(t, broken, "#!/bin/sh\necho Out of order >&2; exit 3\n")
	r.connect(agentcli.CLI{Kind: agentcli.Codex, Path: broken, Env: map[string]string{}})
	assert.Regexp(t, "Codex did not list its models: .*exit status 3: Out of order", r.Do(http.MethodGet, "/connectors/codex_local/models", nil).Problem().Detail)
}

func TestACPAgentGetsACommentAfterItsTurnAndTheFileOfAnImageThatItCannotSee(t *testing.T) {
	t.Parallel()
	r := rig{Company: harness.Start(t).NewCompany()}
	const script = `hear() { read -r got; printf '%s\n' "$got" >> heard; }
		hear; echo "$1"; hear; echo "$2"; hear; hear; echo "$3"
		hear; echo "$4"; hear; echo "$5"`
	ends := func(id string) string { return `{"id":` + id + `,"result":{"stopReason":"end_turn"}}` }
	task := r.Assign(r.Hire(fields{"name": "Ada", "connectorId": acp.Kind, "command": []string{"sh", "-c", script, "sh", greets, opens, `{"id":3,"result":{"stopReason":"cancelled"}}`, ends("4"), ends("5")}}))
	harness.Until(t, "the prompt", func() bool { return strings.Contains(r.Read("heard"), "session/prompt") })

	image := filepath.Join(harness.TempDir(t), "mockup.png")
	write(t, image, "Not an image.")
	assert.Contains(t, r.Exec(r.Dir, "task", "comment", task.Key, "Like this.", "--image", image).Stderr, "is not a PNG, JPEG, GIF or WebP image")
	write(t, image, string(harness.PNG(t, 4, 4)))
	r.agentco("task", "comment", task.Key, "Like this, @Ada.", "--image", image)
	removed, edited := r.Comment(task.ID, "Never mind."), r.Comment(task.ID, "In red.")
	r.Do(http.MethodDelete, "/comments/"+removed.ID, nil)
	harness.Patch[model.Comment](r, "/comments/"+edited.ID, fields{"body": "In blue.", "now": true})

	run := r.Settled(task.ID, model.TaskDone)
	assert.Len(t, r.Runs(task.ID), 1, "the mention has woken nobody")
	assert.Equal(t, []string{"Like this, @Ada.\n\nIn blue."}, r.texts(run, model.EventComment))
	heard := strings.Split(r.Read("heard"), "\n")
	assert.Contains(t, heard[3], "session/cancel")
	assert.Regexp(t, `Like this.*In blue.*attached the image /\S+/attachments/mockup.png`, heard[4])
	assert.Contains(t, r.texts(run, connectors.EventNotice)[0], "takes no images")
	assert.Contains(t, r.agentco("task", "comment", task.Key, "Thanks."), "It goes to the task's next run.")
}
