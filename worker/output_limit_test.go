package worker

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
)

func TestOutputPastItsLimitKeepsUsageOpenCallsAndTheLastMessages(t *testing.T) {
	for size, fits := range map[int64]int{0: MaxEvents - 1, MaxText: MaxOutput/MaxText - 1} {
		var q outputLimit
		var written int64
		admit := func(event *connectors.Event) *connectors.Event {
			defer func() { written += size }()
			return q.admit(event, written)
		}
		require.NotNil(t, admit(&connectors.Event{Type: connectors.EventToolCall, CallID: "open"}))
		filler := &connectors.Event{Type: connectors.EventText, Text: strings.Repeat("x", int(size))}
		kept := 0
		for admit(filler) == filler {
			kept++
		}
		require.Equal(t, fits, kept)

		for n := range 100 {
			require.Nil(t, admit(&connectors.Event{Type: connectors.EventText, Text: strconv.Itoa(n)}))
		}
		require.Nil(t, admit(&connectors.Event{Type: connectors.EventToolCall, CallID: "late"}))
		require.Nil(t, admit(&connectors.Event{Type: connectors.EventToolResult, CallID: "late"}))
		require.NotNil(t, admit(&connectors.Event{Type: connectors.EventToolResult, CallID: "open"}))
		require.NotNil(t, admit(&connectors.Event{Type: connectors.EventUsage, Usage: &connectors.Usage{}}))
		require.NotNil(t, admit(&connectors.Event{Type: connectors.EventQuota, Quota: []connectors.QuotaWindow{{Name: "week"}}}))

		rest := q.lastMessages()
		require.Len(t, rest, 1+tailEvents)
		require.Equal(t, []string{"53 events were left out.", "50", "99"}, []string{rest[0].Text, rest[1].Text, rest[tailEvents].Text})
	}
}

func TestLargeLastMessagesAreKeptOnlyUpToASize(t *testing.T) {
	var q outputLimit
	for range tailEvents {
		q.admit(&connectors.Event{Type: connectors.EventText, Text: strings.Repeat("x", MaxText)}, MaxOutput)
	}
	require.Len(t, q.lastMessages(), 1+tailBytes/MaxText)
}
