package opencode

import (
	"context"
	"fmt"
	"io"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
)

type conversation struct {
	req     connectors.Request
	command connectors.Command
	server  server
	files   settings
	outcome *connectors.Outcome
}

func (c *conversation) Command() connectors.Command { return c.command }

func (c *conversation) Talk(stdin io.WriteCloser, stdout io.Reader, emit func(connectors.Event)) {
	client := acp.Connect(name, c.req, stdin, stdout, emit)
	client.JoinsPrompts = true
	c.outcome = client.Finish(c.run(context.Background(), client, emit))
}

func (c *conversation) run(ctx context.Context, client *acp.Client, emit func(connectors.Event)) error {
	session, err := client.Open(ctx)
	if err != nil {
		return err
	}
	model := c.req.Model
	if model == "" {
		model, err = c.server.defaultModel(ctx, session.Option("model"))
		if err != nil {
			return err
		}
	}
	if model != session.Option("model") {
		if err := client.SetOption(ctx, "model", model); err != nil {
			return fmt.Errorf("OpenCode cannot use %s; \"opencode models\" lists those it can: %w", model, err)
		}
	}
	if err := client.ChooseEffort(ctx); err != nil {
		return err
	}

	turn, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	m := &monitor{server: c.server, session: session.ID, req: c.req, emit: emit, giveUp: giveUp, guarded: c.files.guarded}
	m.usage.Model = model
	monitorErr := m.start(ctx)
	if monitorErr != nil {
		emit(connectors.Event{Type: connectors.EventNotice, Text: fmt.Sprintf(
			"%v. This run's usage is unknown. If the connector's command is a wrapper, have it pass its arguments on.", monitorErr)})
	} else {
		client.Refuse = func(callID, message string) { c.server.refuse(ctx, session.ID, callID, message) }
		turns := 0
		client.AfterTurn = func() error {
			turns++
			m.catchUp(turn, turns)
			return nil
		}
	}
	client.Guarded = c.files.guarded
	_, err = client.Prompt(turn)
	if monitorErr == nil {
		m.stop()
	}
	switch {
	case turn.Err() != nil:
		return context.Cause(turn)
	case err != nil && m.failure != nil:
		return acp.Failed(*m.failure)
	}
	return err
}

func (c *conversation) Outcome(exit connectors.Exit) connectors.Outcome {
	if c.outcome == nil {
		return exit.Unfinished(name)
	}
	return *c.outcome
}
