package claude

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/agentco/agentco/connectors"
)

// longestLimit is the longest that a rate limit is believed to last. A later reset time is ignored.
const longestLimit = 366 * 24 * time.Hour

type object = map[string]any

type conversation struct {
	req  connectors.Request
	args []string

	stdin   *connectors.Outbox
	emit    func(connectors.Event)
	session string
	counter usageCounter
	quota   connectors.QuotaReporter
	// errorClass and resetAt explain the next result, if that is an error.
	errorClass string
	resetAt    time.Time
	outcome    *connectors.Outcome
	// gaveUp is set once the run was ended in place of a hopeless retry.
	gaveUp bool
	turn   turn
}

func (c *conversation) Command() connectors.Command {
	env := c.req.Program.With("CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS=1").Env
	return connectors.Command{Path: c.req.Program.Path, Args: c.args, Env: env}
}

func (c *conversation) Talk(stdin io.WriteCloser, stdout io.Reader, emit func(connectors.Event)) {
	c.stdin, c.emit, c.turn.turns = connectors.NewOutbox(stdin), emit, c.req.Turns(emit)
	defer c.stdin.Close()
	c.turn.queued = map[string]*connectors.Message{}
	if c.req.Effort == "" {
		c.prompt(c.req.FirstMessage())
	} else {
		// The prompt follows in checkEffort.
		c.stdin.Send(listModels())
	}
	for lines := readLines(stdout); ; {
		select {
		case <-c.turn.decideAt:
			c.decideNext()
		case <-c.req.Inbox.Changed():
			c.steer()
		case l, more := <-lines:
			if !more {
				c.counter.report(emit, true)
				return
			}
			c.handle(l)
		}
	}
}

func (c *conversation) handle(l line) {
	if l.fault != nil {
		c.emit(*l.fault)
	}
	if c.gaveUp && l.Type != "result" {
		return
	}
	switch l.Type {
	case "system":
		c.system(l)
	case "assistant", "user":
		c.message(l)
	case "stream_event":
		if c.counter.stream(l) {
			c.counter.report(c.emit, false)
		}
	case "control_request":
		c.answer(l)
	case "control_response":
		if l.Response.RequestID == modelsRequest {
			c.checkEffort(l.Response.Response.Models)
		}
	case "rate_limit_event":
		c.quota.Report(c.emit, l.RateLimit.quota())
		c.resetAt = time.Time{}
		if l.RateLimit.Status == "rejected" && l.RateLimit.ResetsAt > 0 && l.RateLimit.ResetsAt < time.Now().Add(longestLimit).Unix() {
			c.resetAt = time.Unix(l.RateLimit.ResetsAt, 0)
		}
	case "command_lifecycle":
		c.noteCommand(l)
	case "result":
		c.counter.addResult(l)
		c.counter.report(c.emit, true)
		if !c.gaveUp {
			c.takeResult(l)
		}
	}
}

func (c *conversation) system(l line) {
	switch l.Subtype {
	case "session_state_changed":
		c.noteState(l.State)
	case "background_tasks_changed":
		c.turn.noteTasks(l.Tasks)
	case "init":
		c.turn.begin()
		c.counter.fromResults.Model = l.Model
		if l.SessionID != c.session {
			c.session = l.SessionID
			c.emit(connectors.Event{Type: connectors.EventSession, Session: &connectors.Session{ID: l.SessionID}})
		}
		c.steer()
	case "api_retry":
		retry := connectors.Retry{Cause: retryCause(l), Attempt: l.Attempt, Wait: time.Duration(l.RetryDelayMS) * time.Millisecond}
		outcome, hopeless := retry.Hopeless()
		if !hopeless {
			c.emit(retry.Notice())
			return
		}
		c.gaveUp = true
		// An interrupt still gets a result, with the usage so far.
		c.interrupt()
		c.finish(outcome)
	}
}

// retryCause sorts the error that Claude Code is about to retry.
func retryCause(l line) connectors.Outcome {
	switch {
	case l.ErrorStatus != 0:
		return connectors.ClassifyError(l.ErrorStatus, fmt.Sprintf("the model's server answered %d: %s", l.ErrorStatus, l.Error))
	case l.Error == "unknown":
		// That is all it says of a connection that was refused, lost or never made.
		return connectors.Outcome{Failure: connectors.FailureUnavailable, Message: "the connection to the model's server failed", Unreached: true}
	case l.Error == "server_error":
		return connectors.Outcome{Failure: connectors.FailureUnavailable, Message: "the model's server failed during its answer"}
	}
	return connectors.ClassifyError(0, "the request to the model failed: "+l.Error)
}

func (c *conversation) message(l line) {
	c.counter.note(l.Message)
	for _, b := range l.Message.Content {
		switch {
		case l.IsAPIError:
			c.errorClass = l.Error
			c.emit(connectors.Event{Type: connectors.EventError, Text: b.Text})
		case b.Type == "tool_use":
			c.emit(connectors.Event{Type: connectors.EventToolCall, CallID: b.ID, Tool: b.Name, Input: b.Input, Text: summary(b.Name, b.Input)})
			// A subagent has no stream events, so its usage is reported with each tool call.
			if c.counter.streaming[l.Parent] == "" {
				c.counter.report(c.emit, false)
			}
		case b.Type == "tool_result":
			c.emit(connectors.Event{Type: connectors.EventToolResult, CallID: b.ToolUseID, Text: b.output(), IsError: b.IsError})
		case l.Type == "user":
		case b.Text != "" && l.Parent == "":
			c.emit(connectors.Event{Type: connectors.EventText, Text: b.Text})
		case b.Text != "" || b.Thinking != "":
			// A subagent's words are not the agent's answer.
			c.emit(connectors.Event{Type: connectors.EventThinking, Text: cmp.Or(b.Thinking, b.Text)})
		}
	}
}

func (c *conversation) outcomeOf(l line) connectors.Outcome {
	// Claude Code also reports a spent budget when the answer that spent it was the last.
	overBudget := l.Subtype == "error_max_budget_usd"
	if !l.IsError || (overBudget && l.StopReason == "end_turn") {
		return connectors.Outcome{}
	}
	outcome := connectors.ClassifyError(l.APIErrorStatus, cmp.Or(strings.Join(l.Errors, "\n"), l.Result, l.Subtype))
	switch {
	case overBudget:
		outcome.Failure = connectors.FailureBudget
	case c.errorClass == "authentication_failed":
		outcome.Failure = connectors.FailureSignIn
	case outcome.Failure == connectors.FailureUnavailable && c.errorClass == "" && l.APIErrorStatus == 0:
		// No model call failed, so the words are about something else, such as a hook.
		outcome = connectors.Outcome{Failure: connectors.FailureOther, Message: outcome.Message}
	case c.errorClass == "overloaded":
		outcome.Failure = connectors.FailureUnavailable
	case c.errorClass == "rate_limit" && outcome.Failure != connectors.FailureUnavailable:
		outcome.Failure = connectors.FailureRateLimit
	case strings.Contains(outcome.Message, "No conversation found"), strings.Contains(outcome.Message, "--resume requires a valid session"):
		outcome.Failure = connectors.FailureSessionLost
	}
	return outcome
}

func (c *conversation) finish(outcome connectors.Outcome) {
	if outcome.Failure == connectors.FailureRateLimit && !c.resetAt.IsZero() {
		outcome.ResetAt = c.resetAt
	}
	c.outcome, c.turn.decideAt = &outcome, nil
	c.stdin.Close()
	c.emit(connectors.Event{Type: connectors.EventFinished})
}

func (c *conversation) Outcome(exit connectors.Exit) connectors.Outcome {
	if c.outcome == nil {
		return exit.Unfinished(name)
	}
	return *c.outcome
}
