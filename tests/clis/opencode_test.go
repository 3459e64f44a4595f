//go:build unix

package clis_test

import (
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
)

func TestOpenCodeNeverFallsBackToItsFreeModel(t *testing.T) {
	t.Parallel()
	model := fakemodel.Start(t)
	cli := agentcli.SignedOut(t, agentcli.OpenCode, model)
	cli.Model = ""
	assert.Equal(t, connectors.FailureSignIn, cli.Run(t, cli.Request(t, connectors.Auto)).Outcome.Failure)
	assert.Empty(t, model.Requests())
}

func TestOpenCodeTakesItsProvidersModelReadsWhatItIsGivenAndHasItsSubagentAnswered(t *testing.T) {
	t.Parallel()
	model := fakemodel.Start(t)
	cli := agentcli.New(t, agentcli.OpenCode, model)
	cli.Model = ""
	delete(cli.Env, agentcli.OpenCodeModels)
	cli.Env["OPENCODE_CONFIG_CONTENT"] = regexp.MustCompile(`"model":"fake/m1",|"m1":.*?}},`).ReplaceAllString(cli.Env["OPENCODE_CONFIG_CONTENT"], "")
	req := cli.Request(t, connectors.Ask)
	var asked []connectors.Call
	req.Asker = func(call connectors.Call, reply func(connectors.Verdict)) {
		asked = append(asked, call)
		reply(connectors.Verdict{Refusal: "Not today."})
	}
	run := runGiven(t, cli, model, req,
		fakemodel.Tool("task", map[string]any{"description": "Help", "prompt": "Help.", "subagent_type": "general"}),
		fakemodel.Shell("touch command.txt"),
		fakemodel.Write(req.Dir+"/.git/config", "x\n"),
		fakemodel.Write(req.Dir+"/edit.txt", "x\n"),
		fakemodel.Text("Helped."),
		fakemodel.Text("Done."),
	)
	assert.Equal(t, "Bearer "+agentcli.Key, model.Requests()[0].Header.Get("Authorization"))
	require.Len(t, asked, 2)
	assert.Equal(t, []string{connectors.Shell, "touch command.txt", req.Dir + "/.git/config"}, []string{asked[0].Tool, asked[0].Target, asked[1].Target})
	assert.Len(t, run.Of(connectors.EventToolCall), 5, "of the subagent's calls, those that asked are shown")
	assert.Len(t, run.Of(connectors.EventToolResult), 5)
	assert.True(t, model.Requests()[6].Contains("Not today."))
	assert.NoFileExists(t, req.Dir+"/command.txt")
	assert.NoDirExists(t, req.Dir+"/.git")
	assert.FileExists(t, req.Dir+"/edit.txt")
	assert.Equal(t, &connectors.Usage{
		InputTokens: 8 * fakemodel.InputTokens, CachedTokens: 8 * fakemodel.CachedTokens, OutputTokens: 8 * fakemodel.OutputTokens, Model: "fake/unpriced",
	}, run.Usage())
}

func TestOpenCodeFetchesNoAddressUnaskedBelowAuto(t *testing.T) {
	r := newRig(t, agentcli.OpenCode)
	var fetched atomic.Int32
	site := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { fetched.Add(1) }))
	defer site.Close()
	for autonomy, want := range map[connectors.Autonomy]int32{connectors.ReadOnly: 0, connectors.Auto: 1} {
		r.provider.Script(fakemodel.Tool("webfetch", fields{"url": site.URL, "format": "text"}), fakemodel.Text("Done."))
		require.Zero(t, r.cli.Run(t, r.cli.Request(t, autonomy)).Outcome)
		assert.Equal(t, want, fetched.Swap(0), autonomy)
	}
}
