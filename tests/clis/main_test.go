//go:build unix

// Package clis_test runs the real agent CLIs under the built binary, against the fake model.
package clis_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// unboundKey is the value of every provider's key in the app's own environment.
const unboundKey = "dummy-key-that-is-not-bound"

// rig is an app with a company, and a CLI that is set up for a fake model.
type rig struct {
	*harness.Company
	cli      agentcli.CLI
	provider *fakemodel.Server
}

func newRig(t *testing.T, kind string, env ...string) rig {
	t.Parallel()
	provider := fakemodel.Start(t)
	// The CLI's home is made first, so that it is removed after its processes have ended.
	cli := agentcli.New(t, kind, provider)
	for _, name := range clis.ProviderKeys() {
		env = append(env, name+"="+unboundKey)
	}
	return rig{harness.Start(t, env...).NewCompany(), cli, provider}
}

func forEachCLI(t *testing.T, test func(t *testing.T, r rig)) {
	t.Parallel()
	for _, kind := range agentcli.Kinds() {
		t.Run(kind, func(t *testing.T) { test(t, newRig(t, kind)) })
	}
}

// connect points the connector at a CLI.
func (r rig) connect(cli agentcli.CLI) clis.View {
	r.T.Helper()
	return harness.Patch[clis.View](r, "/connectors/"+cli.Kind, fields{"command": cli.Path, "model": cli.Model, "env": cli.Env})
}

// inRun ends a script that is only asked for its version or its sign-in.
const inRun = `[ -n "$AGENTCO_RUN_ID" ] || exit; `

// connectForRuns is connect for a test that does not look at the connector's
// status. A wrapper spares the CLI the starts that the app makes to learn it.
func (r rig) connectForRuns(cli agentcli.CLI) {
	r.T.Helper()
	wrapper := filepath.Join(harness.TempDir(r.T), "cli")
	write(r.T, wrapper, "#!/bin/sh\n"+inRun+`exec '`+cli.Path+`' "$@"`+"\n")
	cli.Path = wrapper
	r.connect(cli)
}

func (r rig) connector() clis.View { return harness.Get[clis.View](r, "/connectors/"+r.cli.Kind) }

func (r rig) hire(autonomy connectors.Autonomy) model.Agent {
	r.T.Helper()
	return r.Hire(fields{"name": string(autonomy), "connectorId": r.cli.Kind, "autonomy": autonomy})
}

// work takes a new task to done, and returns its run.
func (r rig) work(agent model.Agent, steps ...fakemodel.Step) model.Run {
	r.T.Helper()
	r.provider.Script(steps...)
	return r.Settled(r.Assign(agent).ID, model.TaskDone)
}

// agentco runs a command that must succeed, and returns what it printed.
func (r rig) agentco(args ...string) string {
	r.T.Helper()
	result := r.Exec(r.Dir, args...)
	require.Zero(r.T, result.Code, "%s\n%s", result.Stdout, result.Stderr)
	return result.Stdout
}

func (r rig) resume(task model.Task) {
	r.T.Helper()
	harness.Post[model.Task](r, "/tasks/"+task.ID+"/resume", nil)
}

// sessions returns a task's sessions, newest first.
func (r rig) sessions(task model.Task) []model.Session {
	return harness.List[model.Session](r, "/tasks/"+task.ID+"/sessions")
}

func (r rig) lastRequest() fakemodel.Request {
	r.T.Helper()
	requests := r.provider.Requests()
	require.NotEmpty(r.T, requests)
	return requests[len(requests)-1]
}

// texts returns the text of a run's events of one type.
func (r rig) texts(run model.Run, kind connectors.EventType) (texts []string) {
	for _, event := range r.History(run.ID, string(kind)) {
		texts = append(texts, event.Text)
	}
	return texts
}

// requireUsage checks that a run was charged for just so many answers of the model.
func (r rig) requireUsage(run model.Run, answers int64) {
	r.T.Helper()
	text, err := json.Marshal(run.Usage)
	require.NoError(r.T, err)
	var usage connectors.Usage
	require.NoError(r.T, json.Unmarshal(text, &usage))
	if run.Usage.CostEstimated {
		price := model.PricesOf(nil, run.ConnectorID).For(run.Model)
		require.NotNil(r.T, price, "an estimate needs a shipped price")
		require.InEpsilon(r.T, price.Of(usage), *usage.CostUSD, 1e-9)
		usage.CostUSD = nil // The CLI reported none.
	}
	agentcli.AssertUsage(r.T, r.cli.Kind, answers, &usage)
}

func requireEnded(t testing.TB, run model.Run, status model.RunStatus, reason model.Reason) {
	t.Helper()
	require.Equal(t, &reason, run.Reason, "%s\n%s", run.Detail, run.Stderr)
	require.Equal(t, status, run.Status)
}

func write(t testing.TB, path, content string) {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o700))
}

func read(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}
