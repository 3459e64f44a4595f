// Package process runs a program of the user's own as an agent. It is the smallest connector: there is
// no protocol, no session and no usage, and the only autonomy that has an effect is sandboxed.
package process

import (
	"context"
	"fmt"
	"io"

	"github.com/agentco/agentco/connectors"
)

// Kind is this connector's id.
const Kind = "process"

// Connector runs an agent's command with the prompt on stdin. Each line of
// stdout is a text event, and exit status 0 is success.
type Connector struct{}

// Describe implements connectors.Connector.
func (Connector) Describe() connectors.Description {
	return connectors.Description{
		Kind:    Kind,
		Name:    "Process",
		AskNote: "A process agent is your own program: it runs as it is, unless it is sandboxed.",
	}
}

// Inspect implements connectors.Connector. There is no account to sign in to.
func (Connector) Inspect(context.Context, connectors.Program) (connectors.Inspection, error) {
	return connectors.Inspection{SignedIn: true}, nil
}

// Prepare implements connectors.Connector.
func (Connector) Prepare(req connectors.Request) (connectors.Conversation, error) {
	return conversation{req}, nil
}

type conversation struct{ req connectors.Request }

func (c conversation) Command() connectors.Command {
	return connectors.Command{Path: c.req.Program.Path, Args: c.req.Args, Env: c.req.Program.Env}
}

func (c conversation) Talk(stdin io.WriteCloser, stdout io.Reader, emit func(connectors.Event)) {
	connectors.SendPrompt(stdin, c.req.Prompt)
	connectors.ReadLines(stdout, func(line []byte, _ bool) {
		emit(connectors.Event{Type: connectors.EventText, Text: string(line)})
	})
}

func (conversation) Outcome(exit connectors.Exit) connectors.Outcome {
	if exit.Code == 0 {
		return connectors.Outcome{}
	}
	return connectors.Outcome{Failure: connectors.FailureOther, Message: fmt.Sprintf("exit status %d", exit.Code)}
}
