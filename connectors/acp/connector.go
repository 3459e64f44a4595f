package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/connectors"
)

// Kind is this connector's id.
const Kind = "acp"

// Connector drives any agent whose own command speaks the protocol.
type Connector struct{}

// Prepare implements connectors.Connector.
func (Connector) Prepare(req connectors.Request) (connectors.Conversation, error) {
	return &conversation{req: req, name: filepath.Base(req.Program.Path), cancel: make(chan struct{}), over: make(chan struct{})}, req.Check()
}

type conversation struct {
	req  connectors.Request
	name string
	// cancel is closed to end the turn early, and over once it has ended.
	cancel, over chan struct{}
	client       *Client
	outcome      *connectors.Outcome
}

func (c *conversation) Command() connectors.Command {
	return connectors.Command{Path: c.req.Program.Path, Args: c.req.Args, Env: c.req.Program.Env}
}

func (c *conversation) Talk(stdin io.WriteCloser, stdout io.Reader, emit func(connectors.Event)) {
	c.client = Connect(c.name, c.req, stdin, stdout, emit)
	c.client.Tools, c.client.cancel, c.client.transcript.unasked = c.req.Tools, c.cancel, c.warnOnce(emit)
	err := c.run(context.Background(), emit)
	close(c.over)
	c.outcome = c.client.Finish(err)
}

// Cancel implements connectors.Canceller.
func (c *conversation) Cancel() <-chan struct{} {
	close(c.cancel)
	return c.over
}

func (c *conversation) run(ctx context.Context, emit func(connectors.Event)) error {
	session, err := c.client.Open(ctx)
	if err != nil {
		return err
	}
	model, err := c.client.chooseModel(ctx, session)
	if err != nil {
		return err
	}
	if err := c.client.ChooseEffort(ctx); err != nil {
		return err
	}
	// Interrupting Gemini CLI at the wrong time would cost it the task's prompt.
	c.client.ForgetsCancelled = c.client.agent.AgentInfo.Name == "gemini-cli"
	counter := newUsageCounter(c.req.Session, model, emit)
	if c.client.agent.resumes() {
		counter.session = session.ID
	}
	c.client.OnUpdate = counter.watch
	turn, err := c.client.Prompt(ctx)
	counter.close(turn)
	return err
}

// warnOnce returns a function that takes the calls that the agent made without asking. It emits a
// notice for the first that the agent's autonomy would not have allowed.
func (c *conversation) warnOnce(emit func(connectors.Event)) func(*toolCall) {
	warned := c.req.Autonomy.Unasked()
	return func(call *toolCall) {
		if !warned && call.changes() && (c.req.Autonomy == connectors.ReadOnly || call.action(c.req) != connectors.Edit) {
			warned = true
			emit(connectors.Event{Type: connectors.EventNotice, Text: fmt.Sprintf(
				"%s did this without asking, so the autonomy %s could not hold it: %s\nSet the agent to ask first, in its command or its own settings.",
				c.name, c.req.Autonomy, call.describe().Target)})
		}
	}
}

func (c *conversation) Outcome(exit connectors.Exit) connectors.Outcome {
	if c.outcome != nil {
		outcome := *c.outcome
		if ways := c.client.agent.waysToSignIn(); outcome.Failure == connectors.FailureSignIn && ways != "" {
			outcome.Message = strings.TrimRight(outcome.Message, ". \n") + ". Its ways to sign in: " + ways
		}
		return outcome
	}
	outcome := exit.Unfinished(c.name)
	switch {
	case outcome.Failure == connectors.FailureKilled:
	case c.client.agent == nil:
		outcome.Message = c.client.notACPError(errors.New("it ended with " + exit.Describe())).Error()
	case c.client.session == "" && c.req.Session.ID != "":
		outcome.Failure = connectors.FailureSessionLost
	}
	return outcome
}

func (a *agent) waysToSignIn() string {
	if a == nil {
		return ""
	}
	var ways []string
	for _, method := range a.AuthMethods {
		ways = append(ways, strings.TrimRight(cmp.Or(method.Description, method.Name), "."))
	}
	return strings.Join(ways, "; ")
}
