//go:build linux

package bench_test

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

const plainHeader = "measure | the CLI alone | `agentco run` | ratio | target"

const errand = "Add a test for the parser."

// plainArgs start each CLI on a prompt, free to edit and to run commands, as a sandboxed run is.
var plainArgs = map[string][]string{
	agentcli.Claude: {"--print", "--permission-mode=acceptEdits", "--allowedTools=Bash"},
	agentcli.Codex:  {"exec", "--sandbox=workspace-write"},
}

// besidePlainCLI gives one prompt in one repository to a real CLI, alone and through "agentco run" with its defaults.
func besidePlainCLI(b *testing.B, r *report) {
	for _, kind := range []string{agentcli.Claude, agentcli.Codex} {
		t := newCLITrial(b, kind)
		// The first starts fill the page cache and the CLI's home, and hire the agent.
		t.alone()
		t.throughApp()
		var aloneRuns, warmRuns, coldRuns []firstRequest
		for range 7 {
			aloneRuns = append(aloneRuns, t.alone())
			warmRuns = append(warmRuns, t.throughApp())
		}
		for range 3 {
			t.stopApp()
			coldRuns = append(coldRuns, t.throughApp())
		}
		alone, through, cold := middleOne(aloneRuns), middleOne(warmRuns), middleOne(coldRuns)

		name := clis.Describe(kind).Name
		ratio := through.wait.value / alone.wait.value
		r.row(plainHeader, name+": to the first request", alone.wait.String(), through.wait.String(), number(ratio), verdict("1.2", ratio <= 1.2))
		r.row(plainHeader, name+": the same, if the app has to start", alone.wait.String(), cold.wait.String(), number(cold.wait.value/alone.wait.value), "")
		compareBytes(r, name+": bytes of the request", len(alone.request.Body), len(through.request.Body))
		compareBytes(r, name+": of those, tools", len(alone.request.ToolDeclarations()), len(through.request.ToolDeclarations()))
	}
}

func compareBytes(r *report, what string, alone, through int) {
	r.row(plainHeader, what, number(float64(alone)), fmt.Sprintf("%s (%s more)", number(float64(through)), number(float64(through-alone))), number(float64(through)/float64(alone)), "")
}

// cliTrial is a CLI with its model server, an app that uses both, and a repository.
type cliTrial struct {
	b        *testing.B
	cli      agentcli.CLI
	provider *fakemodel.Server
	app      *harness.App
	dir      string
}

// firstRequest is what a command asked of the model first, and how long after its start.
type firstRequest struct {
	wait    figure
	request fakemodel.Request
}

func middleOne(runs []firstRequest) firstRequest {
	slices.SortFunc(runs, func(a, b firstRequest) int { return cmp.Compare(a.wait.value, b.wait.value) })
	return runs[len(runs)/2]
}

func newCLITrial(b *testing.B, kind string) cliTrial {
	provider := fakemodel.Start(b)
	t := cliTrial{b: b, provider: provider, cli: agentcli.New(b, kind, provider), dir: harness.TempDir(b)}
	harness.Git(b, t.dir, "init")
	harness.Git(b, t.dir, "commit", "--allow-empty", "-m", "Start")
	t.app = harness.Start(b, "AGENTCO_BACKUPS_KEPT=0")
	harness.Patch[clis.View](t.app, "/connectors/"+kind, fields{"command": t.cli.Path, "model": t.cli.Model, "env": t.cli.Env})
	return t
}

func (t cliTrial) alone() firstRequest {
	cmd := spawn.Command(t.b.Context(), t.cli.Path, slices.Concat(plainArgs[t.cli.Kind], []string{"--model=" + t.cli.Model})...)
	cmd.Dir, cmd.Env, cmd.Stdin = t.dir, slices.Concat(t.cli.Program().Env, []string{harness.Path()}), strings.NewReader(errand)
	return t.measure(cmd, fakemodel.Text("Done."))
}

func (t cliTrial) throughApp() firstRequest {
	cmd := t.app.Command(t.dir, "run", "--connector", t.cli.Kind, errand)
	return t.measure(cmd, fakemodel.Tool("submit_work", fields{"summary": "Done."}), fakemodel.Text("Done."))
}

// stopApp leaves it to the next command to start one.
func (t cliTrial) stopApp() {
	server, err := t.app.Home.Server()
	require.NoError(t.b, err)
	harness.Process(t.b, server.PID).Signal(syscall.SIGTERM)
	await(t.b, "the app to close", func() bool { return !t.app.Home.Held() })
}

// measure runs a command to its end, with a model that answers by a script.
func (t cliTrial) measure(cmd *exec.Cmd, script ...fakemodel.Step) firstRequest {
	t.provider.Script(script...)
	earlier := len(t.provider.Requests())
	started := time.Now()
	output, err := cmd.CombinedOutput()
	require.NoError(t.b, err, "%s", output)
	requests := t.provider.Requests()[earlier:]
	require.NotEmpty(t.b, requests, "%s", output)
	return firstRequest{milliseconds(requests[0].At.Sub(started)), requests[0]}
}
