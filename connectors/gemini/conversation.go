package gemini

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
)

type conversation struct {
	req     connectors.Request
	command connectors.Command
	trusted bool
	// Gemini CLI ends the turn as usual after an answer that broke off. The only sign is that no
	// usage_update follows the answer. awaitsUsage is set while one is due, and reportsUsage once this
	// Gemini CLI has shown that it sends them.
	awaitsUsage, reportsUsage bool
	outcome                   *connectors.Outcome
	// answer is what the model has said since its last tool call, in this turn.
	answer     string
	background backgroundCommands
}

func (c *conversation) Command() connectors.Command { return c.command }

func (c *conversation) Talk(stdin io.WriteCloser, stdout io.Reader, emit func(connectors.Event)) {
	client := acp.Connect(name, c.req, stdin, stdout, emit)
	client.Tools, client.ForgetsCancelled = c.req.Tools, true
	if c.req.Tools != nil && !c.trusted {
		emit(connectors.Event{Type: connectors.EventNotice, Text: noToolsNote})
	}
	c.outcome = client.Finish(c.run(context.Background(), client, emit))
}

func (c *conversation) run(ctx context.Context, client *acp.Client, emit func(connectors.Event)) error {
	session, err := client.Open(ctx)
	if err != nil {
		return err
	}
	if err := client.ChooseEffort(ctx); err != nil {
		return err
	}
	log := openSessionLog(c.req.Program, session.ID)
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	client.OnUpdate = func(u acp.Update) {
		if outcome, hopeless := hopelessOutage(u); hopeless {
			giveUp(acp.Failed(outcome))
		}
		c.watch(u)
		if u.ToolCallID != "" && log.read() {
			emit(log.usage.Event(false))
		}
	}
	client.AfterTurn = c.checkTurn
	client.Background = func() (open, ended []string) { return c.background.check(c.req.Running) }
	turn, err := client.Prompt(ctx)
	client.OnUpdate = nil
	log.read()
	usage := log.usage
	countedAll := err == nil && !client.Interrupted()
	if turn.InputTokens > 0 && (countedAll || turn.InputTokens >= usage.InputTokens) {
		usage.InputTokens, usage.CachedTokens, usage.OutputTokens = turn.InputTokens, turn.CachedReadTokens, turn.OutputTokens+turn.ThoughtTokens
	}
	if usage.Tokens() > 0 {
		emit(usage.Event(true))
	}
	return err
}

// checkTurn fails a turn that Gemini CLI ended as usual, although the answer broke off or says that the agent is blocked.
func (c *conversation) checkTurn() error {
	if c.awaitsUsage && c.reportsUsage {
		// An answer that Google blocked, or that was empty, looks the same, but has no text.
		if c.answer == "" {
			return errors.New("the model gave no answer")
		}
		return acp.Failed(connectors.Outcome{Failure: connectors.FailureUnavailable, Message: "the model's answer broke off"})
	}
	why, blocked := strings.CutPrefix(strings.TrimLeft(c.answer, " *\n"), blockedPrefix)
	c.answer = ""
	if blocked && !c.trusted {
		return errors.New("it cannot go on: " + strings.Trim(why, " *\n"))
	}
	return nil
}

func (c *conversation) watch(u acp.Update) {
	var meta struct{ Retry bool }
	_ = json.Unmarshal(u.Meta, &meta)
	if u.Type == "agent_message_chunk" {
		var block struct{ Text string }
		_ = json.Unmarshal(u.Content, &block)
		c.answer += block.Text
	} else if u.ToolCallID != "" {
		c.answer = ""
		c.background.watch(u)
	}
	switch u.Type {
	case "usage_update":
		c.awaitsUsage, c.reportsUsage = false, true
	case "agent_message_chunk", "agent_thought_chunk", "tool_call_update":
		c.awaitsUsage, c.reportsUsage = true, c.reportsUsage || meta.Retry
	}
}

func (c *conversation) Outcome(exit connectors.Exit) connectors.Outcome {
	if c.outcome == nil {
		outcome := exit.Unfinished(name)
		if exit.Code == exitNoSignIn {
			outcome.Failure = connectors.FailureSignIn
		}
		return withAccountRefusal(outcome, exit)
	}
	outcome := withAccountRefusal(*c.outcome, exit)
	if outcome.Failure == connectors.FailureRateLimit {
		outcome.ResetAt = resetTime(outcome.Message+"\n"+exit.Stderr, time.Now())
	}
	return outcome
}

// resetTime reads a wait such as "Please retry in 34.5s." from Google's
// messages. It returns zero if there is none.
func resetTime(text string, now time.Time) time.Time {
	for _, lead := range []string{"reset after ", "retry after ", "retry in "} {
		_, rest, _ := strings.Cut(text, lead)
		for word := range strings.FieldsSeq(rest) {
			if wait, err := time.ParseDuration(strings.TrimRight(word, `.,"`)); err == nil {
				return now.Add(wait)
			}
			break
		}
	}
	return time.Time{}
}
