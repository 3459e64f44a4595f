//go:build unix

package clis_test

import (
	"net/http"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// atOnce runs a subtest for each name. They mostly wait for a CLI's retries, so together they count as one parallel test.
func atOnce(t *testing.T, names []string, test func(t *testing.T, name string)) {
	t.Parallel()
	var group sync.WaitGroup
	for _, name := range names {
		group.Go(func() { t.Run(name, func(t *testing.T) { test(t, name) }) })
	}
	group.Wait()
}

func TestOverloadEndsARunWhoseSessionThenResumesThroughABlip(t *testing.T) {
	atOnce(t, agentcli.Kinds(), func(t *testing.T, kind string) {
		provider := fakemodel.Start(t, fakemodel.Shell("echo first-$((6*7))"), fakemodel.Fail(fakemodel.StatusOverloaded, 0))
		cli := agentcli.New(t, kind, provider)
		req := cli.Request(t, connectors.Auto)
		failed := cli.Run(t, req)
		require.Equal(t, connectors.FailureUnavailable, failed.Outcome.Failure, failed.Outcome.Message)
		agentcli.AssertUsage(t, kind, 1, failed.Usage())

		blip := fakemodel.Fail(http.StatusInternalServerError, 0).Once()
		provider.Script(blip, fakemodel.Text("API Error: 500 is only what I read."))
		req.Session, req.ScratchDir = failed.Session(), t.TempDir()
		resumed := cli.Run(t, req)
		assert.Zero(t, resumed.Outcome)
		assert.Empty(t, resumed.Of(connectors.EventQuota))
		requests := provider.Requests()
		assert.True(t, requests[len(requests)-1].Contains("first-42"), "the model has the first run's work")
	})
}

// sandboxedRun returns the first run of a new sandboxed agent, once it has ended.
func sandboxedRun(t *testing.T, cli agentcli.CLI) model.Run {
	r := rig{Company: harness.Start(t).NewCompany(), cli: cli}
	r.connect(cli)
	task := r.Assign(r.hire(connectors.Sandboxed))
	var first model.Run
	harness.Until(t, "a run to end", func() bool {
		for _, run := range r.Runs(task.ID) {
			if run.Reason != nil {
				first = run
			}
		}
		return first.Reason != nil
	})
	return first
}

func TestServerThatIsDownIsAnOutageInTheSandbox(t *testing.T) {
	atOnce(t, agentcli.Kinds(), func(t *testing.T, kind string) {
		provider := fakemodel.Start(t)
		provider.Down()
		run := sandboxedRun(t, agentcli.New(t, kind, provider))
		assert.EqualValues(t, connectors.FailureUnavailable, *run.Reason, run.Detail)
	})
}

func TestHostThatTheSandboxRefusesIsNoOutageUnlikeOneThatItCannotReach(t *testing.T) {
	const address = "https://model.invalid"
	atOnce(t, []string{"refused", "unreachable"}, func(t *testing.T, name string) {
		cli := agentcli.New(t, agentcli.Claude, fakemodel.Start(t))
		if name == "unreachable" {
			// An address that is bound is allowed. The fake model is the person's proxy, and forwards nothing.
			cli.Env["ANTHROPIC_BASE_URL"] = address
			run := sandboxedRun(t, cli)
			assert.EqualValues(t, connectors.FailureUnavailable, *run.Reason, run.Detail)
			return
		}
		// The app does not know of an address that a wrapper sets.
		wrapper := filepath.Join(harness.TempDir(t), "cli")
		write(t, wrapper, "#!/bin/sh\nANTHROPIC_BASE_URL="+address+` exec '`+cli.Path+`' "$@"`+"\n")
		cli.Path = wrapper
		run := sandboxedRun(t, cli)
		assert.EqualValues(t, connectors.FailureOther, *run.Reason)
		assert.Contains(t, run.Detail, "The sandbox refused a connection to model.invalid")
	})
}

func TestRunWorksOnceTheServerIsUpAgain(t *testing.T) {
	t.Parallel()
	provider := fakemodel.Start(t, fakemodel.Text("Back."))
	cli := agentcli.New(t, agentcli.Claude, provider)
	cli.Env["CLAUDE_CODE_MAX_RETRIES"] = "0"
	for _, begin := range []func(){provider.Down, func() { provider.FailAll(fakemodel.Drop("Half")) }} {
		begin()
		outcome := cli.Run(t, cli.Request(t, connectors.Auto)).Outcome
		assert.Equal(t, connectors.FailureUnavailable, outcome.Failure, outcome.Message)
		provider.Up()
	}
	assert.Equal(t, []string{"Back."}, cli.Run(t, cli.Request(t, connectors.Auto)).Texts(connectors.EventText))
}
