package cli

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

func TestATranscriptShowsCallsDenialsAndTheLastUsage(t *testing.T) {
	var out strings.Builder
	shown := transcript{session: &session{out: &terminal.Printer{Out: &out, Err: &out}}}
	for _, event := range []model.Event{
		{Type: "thinking", Text: "Hmm"},
		{Type: "tool_call", Tool: new("Bash"), Text: "seq\n9"},
		{Type: "tool_result", Text: "1\n2\n3\n4\n5\n6\n7\n8\n9\n"},
		{Type: "usage", Data: model.PayloadOf(connectors.Usage{InputTokens: 1, OutputTokens: 1})},
		{Type: "notice", Text: connectors.Ask.Denial("rm x").Text},
		{Type: "notice", Text: "Retrying"},
		{Type: "tool_result", IsError: true, Text: "refused"},
		{Type: "usage", Data: model.PayloadOf(connectors.Usage{InputTokens: 30, CachedTokens: 10, OutputTokens: 5})},
		{Type: "run.ended", Text: "Ada finished ACME-1"},
	} {
		event.Transcript = true
		shown.print(event)
	}
	require.Equal(t, 1, shown.denials)
	require.True(t, strings.HasPrefix(out.String(), "→ Bash: seq 9\n    1\n    2\n    3\n    4\n    … 5 more lines\n[notice] Denied"), out.String())
	require.True(t, strings.HasSuffix(out.String(),
		"[notice] Retrying\n    failed: refused\nUsage: 30 tokens in (10 cached), 5 out, cost unknown.\nAda finished ACME-1.\n"), out.String())
}

func TestTheEndOfARateLimitIsShownInLocalTime(t *testing.T) {
	const until = model.Time("2027-01-02T03:04:05.000Z")
	require.Equal(t, "Codex is rate limited until "+localTime(until)+".", withLocalTimes("Codex is rate limited until "+string(until)+"."))
}
