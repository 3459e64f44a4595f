package codex

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/jsonrpc"
)

// errEnded says that Codex's output ended, so that only its exit can tell why.
var errEnded = errors.New("the output of Codex ended")

type conversation struct {
	req          connectors.Request
	args         []string
	threadConfig threadConfig

	emit   func(connectors.Event)
	stdin  *connectors.Outbox
	inbox  <-chan jsonrpc.Message
	lastID atomic.Int64

	// thread is the agent's own. Every other one is a subagent's.
	thread   string
	work     work
	steering steering
	counter  usageCounter
	quota    connectors.QuotaReporter
	outcome  *connectors.Outcome
}

func (c *conversation) Command() connectors.Command {
	return connectors.Command{Path: c.req.Program.Path, Args: c.args, Env: c.req.Program.Env}
}

func (c *conversation) Talk(stdin io.WriteCloser, stdout io.Reader, emit func(connectors.Event)) {
	c.emit, c.stdin, c.inbox = emit, connectors.NewOutbox(stdin), jsonrpc.Read(name, stdout)
	c.work, c.counter = newWork(), newUsageCounter()
	if err := c.run(); !errors.Is(err, errEnded) {
		c.outcome = new(outcomeOf(err))
		emit(connectors.Event{Type: connectors.EventFinished})
	}
	c.stdin.Close()
	for m := range c.inbox {
		c.handle(m)
		// Codex may go on after its result. The worker is told each time that it has stopped again.
		if (m.Method == "item/completed" || m.Method == "turn/completed") && !c.work.inTurn {
			emit(connectors.Event{Type: connectors.EventFinished})
		}
	}
}

func (c *conversation) initialize() error {
	params := object{
		"clientInfo": object{"name": "agentco", "title": "Agentco", "version": "1"},
		// Only that part of the protocol can end a command.
		"capabilities": object{"experimentalApi": true},
	}
	if err := c.call("initialize", params, &struct{}{}); err != nil {
		return err
	}
	c.stdin.Send(object{"method": "initialized"})
	return nil
}

func (c *conversation) run() error {
	if err := c.initialize(); err != nil {
		return err
	}
	if key := c.req.Program.Getenv(keyVariable); key != "" {
		if err := c.call("account/login/start", object{"type": "apiKey", "apiKey": key}, &struct{}{}); err != nil {
			return refusedAs(connectors.FailureSignIn, err)
		}
	}
	if err := c.trySandbox(); err != nil {
		return err
	}
	if err := c.openThread(); err != nil {
		return err
	}
	if err := c.checkEffort(); err != nil {
		return err
	}
	return c.converse()
}

// trySandbox fails a run whose sandbox cannot start. Codex would tell only
// the model, with each command, and end the turn as usual.
func (c *conversation) trySandbox() error {
	if c.req.Autonomy == connectors.Auto || c.req.Confined {
		return nil
	}
	command := []string{"/bin/sh", "-c", "exit"}
	if runtime.GOOS == "windows" {
		command = []string{"cmd", "/c", "exit"}
	}
	var result struct {
		ExitCode int
		Stderr   string
	}
	err := c.call("command/exec", object{"command": command, "cwd": c.req.Dir, "sandboxPolicy": object{"type": "readOnly"}, "timeoutMs": 60_000}, &result)
	if errors.Is(err, errEnded) {
		return err
	}
	if err != nil {
		return sandboxError(err.Error())
	}
	if result.ExitCode != 0 {
		return sandboxError(cmp.Or(strings.TrimSpace(result.Stderr), "exit status "+strconv.Itoa(result.ExitCode)))
	}
	return nil
}

func sandboxError(cause string) error {
	return outcomeError{connectors.Outcome{Failure: connectors.FailureStart, Message: fmt.Sprintf(
		"Codex's sandbox does not start (%s). On Linux it needs bubblewrap and user namespaces; the autonomy auto runs without it", cause)}}
}

func (c *conversation) openThread() error {
	method, params := "thread/start", c.threadConfig.threadParams()
	if c.req.Model != "" {
		params["model"] = c.req.Model
	}
	if c.req.Session.ID != "" {
		method = "thread/resume"
		params["threadId"], params["excludeTurns"] = c.req.Session.ID, true
	}
	var opened struct {
		Thread struct{ ID string }
		Model  string
	}
	if err := c.call(method, params, &opened); err != nil {
		if c.req.Session.ID != "" {
			return refusedAs(connectors.FailureSessionLost, err)
		}
		return err
	}
	c.thread, c.counter.usage.Model = opened.Thread.ID, opened.Model
	c.emit(connectors.Event{Type: connectors.EventSession, Session: &connectors.Session{ID: c.thread}})
	return nil
}

// send sends a request, and returns its id. Any goroutine may call it.
func (c *conversation) send(method string, params object) string {
	id := c.lastID.Add(1)
	c.stdin.Send(object{"id": id, "method": method, "params": params})
	return strconv.FormatInt(id, 10)
}

// call sends a request, and handles all that Codex says until it answers.
func (c *conversation) call(method string, params object, result any) error {
	id := c.send(method, params)
	for m := range c.inbox {
		switch {
		case m.Method != "" || string(m.ID) != id:
			c.handle(m)
		case m.Error != nil:
			return m.Error
		default:
			connectors.Decode(name, m.Result, false, result, c.emit)
			return nil
		}
	}
	return errEnded
}

// notification has the parameters of every notification that matters here.
type notification struct {
	ThreadID, TurnID string
	Turn             struct {
		ID, Status string
		Error      turnError
	}
	Item       item
	TokenUsage struct{ Total, Last tokens }
	Error      turnError
	WillRetry  bool
	RateLimits rateLimits
	Message    string
}

func (c *conversation) handle(m jsonrpc.Message) {
	if m.Fault != nil {
		c.emit(*m.Fault)
		return
	}
	if m.Method != "" && m.ID != nil {
		c.answer(m)
		return
	}
	var n notification
	_ = json.Unmarshal(m.Params, &n) // Notifications that are not handled here reuse names for other types.
	switch m.Method {
	case "turn/started":
		c.turnStarted(n)
	case "turn/completed":
		c.turnCompleted(n)
	case "thread/closed":
		c.work.endSubagent(n.ThreadID)
	case "item/started":
		c.itemStarted(n)
	case "item/completed":
		c.itemCompleted(n)
	case "thread/tokenUsage/updated":
		if n.ThreadID == c.thread {
			c.work.moveCallsToBackground()
		}
		if c.counter.count(n) {
			delete(c.work.outages, n.ThreadID)
			c.emit(c.counter.usage.Event(n.ThreadID == c.thread && c.work.answered))
		}
	case "account/rateLimits/updated":
		c.quota.Report(c.emit, n.RateLimits.quota())
	case "error":
		kind := connectors.EventError
		if n.WillRetry {
			kind = connectors.EventNotice
			c.noteRetry(n)
		}
		c.emit(connectors.Event{Type: kind, Text: n.Error.text()})
	case "warning":
		if overWebSocket().MatchString(n.Message) {
			// It has fallen back to HTTPS, which gets its own tries.
			delete(c.work.outages, n.ThreadID)
		}
		c.emit(connectors.Event{Type: connectors.EventNotice, Text: n.Message})
	}
}

func (c *conversation) Outcome(exit connectors.Exit) connectors.Outcome {
	if c.outcome == nil {
		return exit.Unfinished(name)
	}
	return *c.outcome
}
