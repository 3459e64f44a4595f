//go:build unix

// Package wholecompany_test runs several real agent CLIs in one company, each against a fake model of its own.
package wholecompany_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// vendor is a CLI with its model. It is made before the app, so that its home is removed after its processes have ended.
type vendor struct {
	*fakemodel.Server
	cli agentcli.CLI
}

func newVendor(t *testing.T, kind string, script ...fakemodel.Step) vendor {
	provider := fakemodel.Start(t, script...)
	return vendor{provider, agentcli.New(t, kind, provider)}
}

func (v vendor) settings() fields {
	return fields{"command": v.cli.Path, "model": v.cli.Model, "env": v.cli.Env}
}

// connect points the built-in connector of each vendor's kind at it.
func connect(c *harness.Company, vendors ...vendor) {
	for _, v := range vendors {
		harness.Patch[clis.View](c, "/connectors/"+v.cli.Kind, v.settings())
	}
}

// requireTold checks that a request to the model, counted from 0, has some texts.
func (v vendor) requireTold(t *testing.T, request int, texts ...string) {
	t.Helper()
	requests := v.Requests()
	require.Greater(t, len(requests), request)
	for _, text := range texts {
		require.True(t, requests[request].Contains(text), "request %d of %s lacks %q", request, v.cli.Kind, text)
	}
}

// requireCalled checks that a run called some of Agentco's tools, and that none of its calls failed.
func requireCalled(c *harness.Company, run model.Run, tools ...string) {
	c.T.Helper()
	for _, result := range c.History(run.ID, model.EventToolResult) {
		require.False(c.T, result.IsError, "%s: %s", run.AgentName, result.Text)
	}
	calls := c.History(run.ID, model.EventToolCall)
	for _, tool := range tools {
		require.True(c.T, slices.ContainsFunc(calls, func(call model.Event) bool { return strings.Contains(call.Text, tool) }), "%s did not call %s", run.AgentName, tool)
	}
}

// runsOf returns a task's runs, oldest first, and each as "agent step status".
func runsOf(c *harness.Company, key string) (runs []model.Run, story []string) {
	runs = c.Runs(key)
	slices.Reverse(runs)
	for _, run := range runs {
		story = append(story, run.AgentName+" "+string(run.Step)+" "+string(run.Status))
	}
	return runs, story
}

// until is harness.Until that gives up as soon as any run has failed.
func until(c *harness.Company, what string, done func() bool) {
	c.T.Helper()
	harness.Until(c.T, what, func() bool {
		require.Empty(c.T, harness.Get[model.List[model.Run]](c, c.Path("runs?status=failed")).Items)
		return done()
	})
}
