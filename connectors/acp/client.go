// Package acp is a client of the Agent Client Protocol, version 1, and the connector for any agent
// that speaks it. The connectors of Gemini CLI and OpenCode use the client too.
//
// A Client serves one run: Connect, Open (session.go), Prompt, Finish. While it waits for an answer
// (rpc.go), it turns the agent's updates into events (transcript.go) and answers its permission
// requests (permission.go), and passes the person's comments on (steer.go). The exported fields of
// Client let a connector add what the protocol lacks.
//
// It does not use the protocol's Go SDK, which ends the connection at a long line or a burst of
// updates.
package acp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/jsonrpc"
)

// Client talks to one agent process. One goroutine uses it, and events are
// emitted on that goroutine in the order in which the agent sent them.
type Client struct {
	// OnUpdate, if set, sees each update of the prompt's turn.
	OnUpdate func(Update)
	// Tools, if set, is given to the session, without its timeout, for which ACP has no field.
	Tools *connectors.ToolServer
	// Refuse, if set, denies a call with a message for the model. It is called on a goroutine of its own.
	// ACP cannot carry such a message, so without Refuse the person's reason is sent as a further prompt.
	Refuse func(toolCallID, message string)
	// AfterTurn, if set, is called when a turn has ended. Its error fails a turn that the agent says went well.
	AfterTurn func() error
	// Background, if set, names the commands that run in the background, and those that have ended since
	// it was last called. ACP reports neither.
	Background func() (open, ended []string)
	// Guarded, if set, reports whether reading a file needs the person although it is in the workspace.
	Guarded func(path string) bool
	// ForgetsCancelled is set for an agent that drops a turn from its session, with all its work, if that is
	// cancelled while the model answers. A turn that is given up is then left open, and ends with the process.
	ForgetsCancelled bool
	// JoinsPrompts is set for an agent that stores each prompt at once, and gives one that comes in mid
	// turn to the model with its next call.
	JoinsPrompts bool

	name          string
	req           connectors.Request
	emit          func(connectors.Event)
	stdin         *connectors.Outbox
	inbox         <-chan jsonrpc.Message
	lastID        int
	agent         *agent
	session       string
	options       []option
	prompted      bool
	steering      steering
	transcript    transcript
	denialReasons pendingTexts

	// cancel, once closed, has the agent end its turn. questions has a function for each permission
	// request so far, which withdraws it.
	cancel    <-chan struct{}
	cancelled bool
	questions []func()
}

// pendingTexts collects what the model has yet to be told.
type pendingTexts struct {
	mu    sync.Mutex
	texts []string
}

func (n *pendingTexts) add(text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.texts = append(n.texts, text)
}

func (n *pendingTexts) take() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	text := strings.Join(n.texts, "\n\n")
	n.texts = nil
	return text
}

// Connect starts reading an agent's output. The caller must call Finish.
func Connect(name string, req connectors.Request, stdin io.WriteCloser, stdout io.Reader, emit func(connectors.Event)) *Client {
	return &Client{
		name: name, req: req, emit: emit,
		stdin:      connectors.NewOutbox(stdin),
		inbox:      jsonrpc.Read(name, stdout),
		transcript: transcript{emit: emit, calls: map[string]*toolCall{}, failed: map[string]bool{}, dropped: map[string]bool{}},
		steering:   steering{joined: map[string]*connectors.Message{}},
	}
}

// Prompt runs a turn with the request's prompt. Another follows if the person has written a comment or
// denied a call with a reason, or the agent needs its reminder. It is an error if a turn ends before
// the model is done. If ctx ends, the turn is cancelled and its cause is returned.
func (c *Client) Prompt(ctx context.Context) (total Usage, err error) {
	turns := c.req.Turns(c.emit)
	for prompt := c.req.FirstMessage(); ; {
		u, cutShort, err := c.turn(ctx, prompt)
		total = total.plus(u)
		if err != nil || c.cancelled {
			return total, err
		}
		prompt = c.promptAfter(prompt, cutShort)
		if prompt != nil {
			continue
		}
		prompt, err = c.nextPrompt(ctx, turns)
		if err != nil || prompt == nil {
			return total, err
		}
	}
}

// promptAfter returns what the person has for the model at the end of a turn, or nil.
func (c *Client) promptAfter(last *connectors.Message, cutShort bool) (next *connectors.Message) {
	if cutShort && c.forgetsTurn() {
		next = last
	}
	if reasons := c.denialReasons.take(); reasons != "" {
		next = next.Join(&connectors.Message{Text: reasons + "\n\nCarry on with the task in that light, and end with a short summary of all that you did."})
	}
	next = next.Join(c.req.Inbox.Take())
	if next == nil && cutShort {
		return &connectors.Message{Text: connectors.CarryOnPrompt}
	}
	return next
}

// nextPrompt waits until the agent needs another turn, or else until the run is over.
func (c *Client) nextPrompt(ctx context.Context, turns *connectors.Turns) (*connectors.Message, error) {
	const lookEvery = 250 * time.Millisecond
	for {
		var open, ended []string
		if c.Background != nil {
			open, ended = c.Background()
		}
		if len(ended) > 0 && !c.req.NeedsNoTurn() {
			return &connectors.Message{Text: connectors.BackgroundEndedPrompt(ended)}, nil
		}
		if next := turns.After(connectors.Background{Commands: open}); !next.Wait {
			return next.Message(), nil
		}
		select {
		case <-time.After(lookEvery):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		case m, more := <-c.inbox:
			if !more {
				return nil, errEnded
			}
			c.handle(m)
		}
	}
}

// turn runs one. It is cutShort if it was interrupted for a comment.
func (c *Client) turn(ctx context.Context, prompt *connectors.Message) (u Usage, cutShort bool, err error) {
	c.prompted = true
	var result struct {
		StopReason string
		Usage      Usage
	}
	c.beginTurn(prompt)
	err = c.call(ctx, "session/prompt", c.promptParams(prompt), &result)
	cutShort = err == nil && c.steering.interrupted && !c.cancelled && result.StopReason == "cancelled"
	if forgotten := cutShort && c.forgetsTurn(); err == nil && !forgotten {
		prompt.Delivered()
	}
	if err == nil {
		err = c.awaitJoined(ctx)
	}
	c.endTurn()
	c.transcript.flush()
	if ctx.Err() != nil && !c.ForgetsCancelled {
		c.cancelTurn()
	}
	if err == nil && !cutShort && result.StopReason != "end_turn" {
		err = fmt.Errorf("%s stopped early: %s", c.name, strings.ReplaceAll(result.StopReason, "_", " "))
	}
	if c.AfterTurn != nil {
		if failure := c.AfterTurn(); !cutShort {
			err = cmp.Or(err, failure)
		}
	}
	if cutShort {
		c.transcript.dropOpenCalls()
	}
	return result.Usage, cutShort, err
}

// cancelTurn ends the turn, and lets no other follow.
func (c *Client) cancelTurn() {
	c.cancel, c.cancelled = nil, true
	c.sendCancel()
}

// sendCancel also answers the open permission requests, without which the agent could not end its turn.
func (c *Client) sendCancel() {
	c.send(object{"method": "session/cancel", "params": object{"sessionId": c.session}})
	for _, withdraw := range c.questions {
		withdraw()
	}
	c.questions = nil
}

// Finish ends the conversation with the error, if any, that stopped it, and
// returns once the agent's output has ended. It returns nil if the agent ended
// without a result, so that only its exit can tell why.
func (c *Client) Finish(err error) *connectors.Outcome {
	outcome := outcomeOf(err)
	if outcome != nil {
		c.emit(connectors.Event{Type: connectors.EventFinished})
	}
	c.stdin.Close()
	// An agent whose output is not read may never exit.
	for m := range c.inbox {
		if err == nil {
			c.handleLate(m)
		}
	}
	c.transcript.flush()
	return outcome
}

// handleLate takes what an agent says after a turn that ended well. No second result will come, so the
// worker is told that the agent has finished whenever no tool call is open.
func (c *Client) handleLate(m jsonrpc.Message) {
	c.handle(m)
	if m.Method == "session/update" && len(c.transcript.calls) == 0 {
		c.emit(connectors.Event{Type: connectors.EventFinished})
	}
}

type outcomeError struct{ outcome connectors.Outcome }

func (e outcomeError) Error() string { return e.outcome.Message }

// Failed returns an error that Finish turns into just this outcome.
func Failed(outcome connectors.Outcome) error { return outcomeError{outcome} }

func outcomeOf(err error) *connectors.Outcome {
	if err == nil {
		return &connectors.Outcome{}
	}
	if errors.Is(err, errEnded) {
		return nil
	}
	if known, ok := errors.AsType[outcomeError](err); ok {
		return &known.outcome
	}
	outcome := connectors.Outcome{Failure: connectors.FailureOther, Message: err.Error()}
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok {
		// Some agents pass the model's HTTP status on as the code. But Gemini CLI gives 500 to any error that has none.
		status := refusal.Code
		if status == http.StatusInternalServerError {
			status = 0
		}
		outcome = connectors.ClassifyError(status, err.Error())
		if refusal.Code == codeAuthRequired {
			outcome.Failure = connectors.FailureSignIn
		}
	}
	return &outcome
}
