package a2atask_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/a2atask"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestAMessageThatIsSentAgainMakesNoSecondTask(t *testing.T) {
	f := dbtest.New(t)
	store := a2atask.New(f.Store)
	agent := dbtest.Must(f.CreateAgent(t.Context(), f.Acme.ID, dbtest.Set[model.AgentFields](dbtest.Fields{"name": "Ada", "published": true})))
	message := model.A2AMessage{MessageID: "1", Text: "Count the stamps\nAll of them.", Parts: model.Payload("[]")}
	first := dbtest.Must(store.Send(t.Context(), agent.ID, message))
	require.Equal(t, "Count the stamps", first.Title)
	require.Equal(t, first.ID, dbtest.Must(store.Send(t.Context(), agent.ID, message)).ID)

	message.Text = "Something else"
	_, err := store.Send(t.Context(), agent.ID, message)
	require.ErrorContains(t, err, "was used for a different message, on "+first.Key)
}

func TestAnAgentThatIsNotPublishedTakesNoMessage(t *testing.T) {
	f := dbtest.New(t)
	agent := dbtest.Must(f.CreateAgent(t.Context(), f.Acme.ID, dbtest.Set[model.AgentFields](dbtest.Fields{"name": "Ada"})))
	_, err := a2atask.New(f.Store).Send(t.Context(), agent.ID, model.A2AMessage{MessageID: "1", Text: "Hello"})
	require.Equal(t, model.NotFound, model.CodeOf(err))
}
