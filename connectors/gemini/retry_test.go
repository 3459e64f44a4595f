package gemini

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/acp"
)

func TestOnlyTheThirdFailureOfAnOutageEndsTheRun(t *testing.T) {
	const thought, message = "agent_thought_chunk", "agent_message_chunk"
	for _, row := range []struct {
		kind, text string
		ends       bool
	}{
		{thought, `[Retry 2/10] {"error":{"message":"Away","code":500}}. Retrying in 13s...`, false},
		{thought, `[Retry 3/10] {"error":{"message":"Away","code":500}}. Retrying in 14s...`, true},
		{thought, `[Retry 3/10] exception TypeError: fetch failed sending request. Retrying in 18s...`, true},
		{thought, `[Retry 9/10] {"error":{"message":"Overloaded","code":429}}. Retrying in 30s...`, false},
		{thought, `The log says [Retry 3/10] fetch failed. Retrying in 18s...`, false},
		{message, `[Retry 3/10] fetch failed. Retrying in 18s...`, false},
	} {
		content, err := json.Marshal(map[string]string{"text": row.text})
		require.NoError(t, err)
		_, ends := hopelessOutage(acp.Update{Type: row.kind, Content: content})
		assert.Equal(t, row.ends, ends, row.text)
	}
}
