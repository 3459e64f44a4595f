//go:build unix

package clis_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

var signIn = map[string]string{
	agentcli.Claude: "claude auth login", agentcli.Codex: "codex login", agentcli.Gemini: "gemini", agentcli.OpenCode: "opencode auth login",
}

func TestConnectorSaysWhatKeepsItFromWorking(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r rig) {
		view := r.connector()
		assert.Equal(t, clis.NotInstalled, view.Status)
		assert.Contains(t, view.FixCommand, "npm install")

		view = r.connect(agentcli.SignedOut(t, r.cli.Kind, r.provider))
		assert.Equal(t, clis.AuthRequired, view.Status, view.Detail)
		assert.Equal(t, signIn[r.cli.Kind], view.FixCommand)

		view = r.connect(r.cli)
		assert.Equal(t, clis.Ready, view.Status, view.Detail)
		require.NotEmpty(t, view.Version)
		assert.Contains(t, r.cli.Path, "-"+view.Version+"/", "the install's folder is named for its version")
		assert.Empty(t, r.provider.Requests())

		harness.Patch[any](r, "/settings", fields{"outagePause": "1h"})
		r.provider.Script(fakemodel.Fail(http.StatusUnauthorized, 0))
		task := r.Assign(r.hire(connectors.Auto))
		run := r.Settled(task.ID, model.TaskTodo)
		requireEnded(t, run, model.RunFailed, model.ReasonAuthRequired)
		assert.Contains(t, r.Task(task.ID).Waiting.Text, `Run "`+signIn[r.cli.Kind]+`"`)
		assert.Zero(t, run.Usage)
		harness.Until(t, "the connector to need a sign-in", func() bool { return r.connector().Status == clis.AuthRequired })

		r.provider.Script(fakemodel.Fail(http.StatusTooManyRequests, time.Hour))
		r.resume(task)
		harness.Until(t, "a run to meet the limit", func() bool { return r.connector().PausedUntil != nil || r.Task(task.ID).Status == model.TaskBlocked })
		requireEnded(t, r.Settled(task.ID, model.TaskTodo), model.RunStopped, model.ReasonRateLimited)
		assert.Equal(t, model.WaitRateLimit, r.Task(task.ID).Waiting.For)
		harness.Until(t, "the connector to be rate limited", func() bool { return r.connector().Status == clis.RateLimited })
		if r.cli.Kind != agentcli.Claude { // It names the reset only on a subscription.
			assert.Greater(t, *r.connector().PausedUntil, model.At(time.Now().Add(30*time.Minute)), "the pause lasts until the reset")
		}
	})
}

func TestNothingStartsPastThePersonsShareOfTheWeek(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{agentcli.Claude, agentcli.Codex} {
		t.Run(kind, func(t *testing.T) {
			r := newRig(t, kind)
			r.connectForRuns(agentcli.Subscribed(t, kind, r.provider))
			harness.Patch[clis.View](r, "/connectors/"+kind, fields{"weeklyLimitPercent": 80})
			reset := time.Now().Add(48 * time.Hour).Truncate(time.Second)
			r.provider.SetQuota(fakemodel.Quota{Week: fakemodel.Window{UsedPercent: 85, ResetAt: reset}})
			agent := r.hire(connectors.Auto)
			r.provider.Script(fakemodel.Text("I have looked."), fakemodel.Text("There is nothing to do."))
			first := r.Assign(agent)
			harness.Until(t, "the first run to end", func() bool { return r.Task(first.ID).LastRunID != nil && r.Task(first.ID).OperationID == nil })

			view := r.connector()
			require.Len(t, view.Quota, 1)
			assert.InDelta(t, 85, view.Quota[0].UsedPercent, 0.01)
			assert.Equal(t, new(model.At(reset)), view.ReservedUntil)
			held := r.Assign(agent)
			assert.Equal(t, model.WaitQuota, r.Task(held.ID).Waiting.For)
			assert.Empty(t, r.Runs(held.ID))

			r.provider.Script(fakemodel.Hold())
			harness.Patch[clis.View](r, "/connectors/"+kind, fields{"weeklyLimitPercent": 90})
			harness.Until(t, "the held task to start", func() bool { return len(r.Runs(held.ID)) > 0 })
		})
	}
}
