package worker

import (
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/agentco/agentco/connectors"
)

// What is kept of one run's output, so that an agent in a loop cannot fill the disk.
const (
	MaxEvents = 1_000_000
	// MaxOutput counts the journal's bytes, in which binary output takes up to six times its size.
	MaxOutput = 256 << 20
	// A run that is over that still keeps its last messages, up to these.
	tailEvents = 50
	tailBytes  = 1 << 20
)

// outputLimit decides which events reach the journal.
type outputLimit struct {
	mu              sync.Mutex
	events, dropped int
	// open are the calls that were kept and have no result yet.
	open map[string]bool
	tail []*connectors.Event
	// tailSize is the text in tail.
	tailSize int
	// full is set once events are dropped.
	full atomic.Bool
}

// admit returns what to write for an event, to a journal of some size: itself, nothing, or the notice that no more is kept.
func (q *outputLimit) admit(event *connectors.Event, written int64) *connectors.Event {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case event.Session != nil || event.Usage != nil:
		return event
	case event.Type == connectors.EventToolResult && q.open[event.CallID]:
		delete(q.open, event.CallID)
	case q.events >= MaxEvents || written >= MaxOutput:
		return q.drop(event)
	case event.Type == connectors.EventToolCall:
		if q.open == nil {
			q.open = map[string]bool{}
		}
		q.open[event.CallID] = true
	}
	q.events++
	return event
}

func (q *outputLimit) drop(event *connectors.Event) *connectors.Event {
	if event.CallID == "" {
		q.tail, q.tailSize = append(q.tail, event), q.tailSize+len(event.Text)
	}
	for len(q.tail) > tailEvents || q.tailSize > tailBytes {
		q.tail, q.tailSize = q.tail[1:], q.tailSize-len(q.tail[0].Text)
	}
	q.full.Store(true)
	if q.dropped++; q.dropped > 1 {
		return nil
	}
	return &connectors.Event{Type: connectors.EventNotice, Text: fmt.Sprintf(
		"This run's output has reached the limit of %d events or %d MB. The run goes on, and only its last messages are kept.", MaxEvents, MaxOutput>>20)}
}

// lastMessages returns the last messages that were held back, for when the agent has ended.
func (q *outputLimit) lastMessages() []*connectors.Event {
	q.mu.Lock()
	defer q.mu.Unlock()
	if lost := q.dropped - len(q.tail); lost > 0 {
		return append([]*connectors.Event{{Type: connectors.EventNotice, Text: fmt.Sprintf("%d events were left out.", lost)}}, q.tail...)
	}
	return q.tail
}
