package process_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/process"
)

func prepare(t *testing.T, req connectors.Request) connectors.Conversation {
	conversation, err := process.Connector{}.Prepare(req)
	require.NoError(t, err)
	return conversation
}

func TestCommandRunsAsItIsWhateverTheAutonomy(t *testing.T) {
	command := prepare(t, connectors.Request{
		Program: connectors.Program{Path: "/opt/agent", Env: []string{"A=1"}},
		Args:    []string{"--fix", "a b"}, Autonomy: connectors.ReadOnly, Model: "ignored", Prompt: "Fix it.",
	}).Command()

	assert.Equal(t, connectors.Command{Path: "/opt/agent", Args: []string{"--fix", "a b"}, Env: []string{"A=1"}}, command)
}

func TestEachLineIsTextThoughTheProgramHasNotReadItsPrompt(t *testing.T) {
	unread, stdin := io.Pipe()
	var texts []string

	prepare(t, connectors.Request{Prompt: "Fix it."}).Talk(stdin, strings.NewReader("one\r\n\n{\"type\":\"usage\"}\nlast"), func(event connectors.Event) {
		assert.Equal(t, connectors.EventText, event.Type)
		texts = append(texts, event.Text)
	})

	assert.Equal(t, []string{"one", "", `{"type":"usage"}`, "last"}, texts)
	prompt, err := io.ReadAll(unread)
	require.NoError(t, err)
	assert.Equal(t, "Fix it.", string(prompt))
}

func TestOnlyExitStatusZeroIsSuccess(t *testing.T) {
	conversation := prepare(t, connectors.Request{})

	assert.Zero(t, conversation.Outcome(connectors.Exit{Stderr: "error: only a warning"}))
	assert.Equal(t, connectors.Outcome{Failure: connectors.FailureOther, Message: "exit status 3"}, conversation.Outcome(connectors.Exit{Code: 3}))
}
