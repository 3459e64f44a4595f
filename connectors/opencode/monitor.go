package opencode

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
)

const (
	// maxBroken is how many answers in a row may break off. OpenCode asks again for ever.
	maxBroken = 3
	// lagLimit is how long the events may trail the end of the turn.
	lagLimit = 15 * time.Second
)

type event struct {
	Type       string
	Properties struct {
		permission
		Part   part
		Status struct {
			Type    string
			Attempt int
			Message string
			Next    int64
		}
		Error struct {
			Name string
			Data struct {
				Message    string
				StatusCode int
			}
		}
	}
}

// part is a piece of a message. One of type "step-finish" ends each model call.
type part struct {
	Type   string
	Reason string
	Cost   float64
	CallID string
	State  struct {
		Status, Output, Error string
		Input                 json.RawMessage
	}
	Tokens struct {
		Input, Output, Reasoning int64
		Cache                    struct{ Read, Write int64 }
	}
}

// monitor follows the events of OpenCode's server for one run. The process
// serves this run alone, so every other session is one of its subagents.
type monitor struct {
	server  server
	session string
	req     connectors.Request
	emit    func(connectors.Event)
	giveUp  context.CancelCauseFunc

	guarded func(path string) bool

	cancel context.CancelFunc
	done   chan struct{}
	// busy is set during a turn. ended counts the turns that are over, and changed tells of each.
	busy    bool
	ended   atomic.Int64
	changed chan struct{}

	// These are about the subagents' open calls, by session and call. shown has the transcript's id of
	// each call that asked for permission, and inputs the input of every call.
	shown  map[string]string
	inputs map[string]json.RawMessage

	usage    connectors.Usage
	cost     float64
	unpriced bool
	broken   int
	// failure is the session's last error, with the status that ACP drops. Read it after stop.
	failure *connectors.Outcome
}

// start subscribes to the server's events, and handles them in the background. No event after its
// return is missed.
func (m *monitor) start(ctx context.Context) error {
	m.shown, m.inputs = map[string]string{}, map[string]json.RawMessage{}
	ctx, m.cancel = context.WithCancel(ctx)
	body, err := m.server.open(ctx, "/event", nil)
	if err != nil {
		m.cancel()
		return err
	}
	events := bufio.NewReader(body)
	_, _ = events.Peek(1) // The server greets a listener once it is subscribed.
	m.done, m.changed = make(chan struct{}), make(chan struct{}, 1)
	go func() {
		defer close(m.done)
		defer body.Close()
		connectors.ReadLines(events, func(line []byte, _ bool) {
			var e event
			if data, ok := bytes.CutPrefix(line, []byte("data:")); ok && ctx.Err() == nil {
				_ = json.Unmarshal(connectors.ValidUTF8(data), &e) // Events that are not handled here reuse names for other types.
				m.handle(ctx, e)
			}
		})
	}()
	return nil
}

// catchUp waits until the server has reported the end of so many turns, since its events trail those
// of ACP. It returns early if the run was given up.
func (m *monitor) catchUp(run context.Context, turns int) {
	for lag := time.After(lagLimit); m.ended.Load() < int64(turns); {
		select {
		case <-m.changed:
		case <-m.done:
			return
		case <-run.Done():
			return
		case <-lag:
			return
		}
	}
}

func (m *monitor) stop() {
	m.cancel()
	<-m.done
}

// noteStatus counts a turn once, although OpenCode may say twice that it is idle.
func (m *monitor) noteStatus(status string) {
	if status == "idle" && m.busy {
		m.ended.Add(1)
		select {
		case m.changed <- struct{}{}:
		default:
		}
	}
	m.busy = status != "idle"
}

func (m *monitor) handle(ctx context.Context, e event) {
	p := e.Properties
	own := p.SessionID == m.session
	switch {
	case e.Type == "message.part.updated" && p.Part.Type == "step-finish":
		m.count(p.Part, own)
	case e.Type == "message.part.updated" && p.Part.Type == "tool":
		m.broken = 0
		if !own {
			m.follow(p.SessionID, p.Part)
		}
	case e.Type == "session.status" && p.Status.Type == "retry":
		retry := connectors.Retry{
			Cause: retryCause(p.Status.Message), Attempt: p.Status.Attempt, Wait: max(0, time.Until(time.UnixMilli(p.Status.Next))),
		}
		if outcome, hopeless := retry.Hopeless(); hopeless {
			m.giveUp(acp.Failed(outcome))
		} else {
			m.emit(retry.Notice())
		}
	case e.Type == "session.status" && own:
		m.noteStatus(p.Status.Type)
	case e.Type == "session.error" && own && p.Error.Name != "MessageAbortedError":
		failure := connectors.ClassifyError(p.Error.Data.StatusCode, cmp.Or(p.Error.Data.Message, p.Error.Name))
		if p.Error.Name == "ProviderAuthError" {
			failure.Failure = connectors.FailureSignIn
		}
		m.failure = &failure
	case e.Type == "permission.asked" && !own:
		m.answer(ctx, p.permission)
	}
}

func (m *monitor) count(step part, own bool) {
	if t := step.Tokens; t.Input+t.Cache.Read+t.Cache.Write+t.Output > 0 {
		m.usage.InputTokens += t.Input + t.Cache.Read + t.Cache.Write
		m.usage.CachedTokens += t.Cache.Read
		m.usage.OutputTokens += t.Output + t.Reasoning
		m.cost += step.Cost
		// OpenCode gives a model without prices a cost of 0.
		m.unpriced = m.unpriced || step.Cost == 0
		usage := m.usage
		if !m.unpriced {
			usage.CostUSD = new(m.cost)
		}
		m.emit(usage.Event(own && step.Reason == "stop"))
	}
	if step.Reason != "unknown" {
		m.broken = 0
		return
	}
	m.broken++
	if m.broken == maxBroken {
		m.giveUp(acp.Failed(connectors.Outcome{
			Failure: connectors.FailureUnavailable, Message: fmt.Sprintf("the model's answer broke off %d times in a row", maxBroken),
		}))
	}
}
