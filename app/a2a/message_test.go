package a2a

import (
	"testing"

	wire "github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

func TestOnlyWhatChangesATaskNeedsTheWriteScope(t *testing.T) {
	for method, want := range map[string]model.Scope{
		"SendMessage": model.ScopeWrite, "SendStreamingMessage": model.ScopeWrite, "CancelTask": model.ScopeWrite,
		"GetTask": model.ScopeRead, "SubscribeToTask": model.ScopeRead,
	} {
		require.Equal(t, want, Scope([]byte(`{"method":"`+method+`"}`)), method)
	}
}

func TestThePartsOfAMessageBecomeOneTextAndItsFiles(t *testing.T) {
	message, err := messageOf(&wire.Message{ID: "1", Parts: wire.ContentParts{
		wire.NewTextPart("Count these."),
		{Content: wire.Data{Value: map[string]any{"a": "<b>"}}},
		{Content: wire.Raw("1,2"), Filename: "rows.csv"},
	}})
	require.NoError(t, err)
	require.Equal(t, "Count these.\n\n```json\n{\n  \"a\": \"<b>\"\n}\n```\n\nAn attached file: rows.csv", message.Text)
	require.Equal(t, []model.InputFile{{Name: "rows.csv", Content: []byte("1,2")}}, message.Files)

	_, err = messageOf(&wire.Message{Parts: wire.ContentParts{nil}})
	require.ErrorContains(t, err, "parts[0] is null")
}
