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
	// tail holds the last messages that were dropped.
	tail []*connectors.Event
	// tailSize is the length of the texts in tail.
	tailSize int
	// full is set once events are dropped.
	full atomic.Bool
}

// admit returns what to journal for an event, given the bytes written so far: the event itself, the
// notice that the limit is reached, or nil. Sessions, usage, quotas and the results of open calls
// always pass.
func (l *outputLimit) admit(event *connectors.Event, written int64) *connectors.Event {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case event.Session != nil || event.Usage != nil || event.Quota != nil:
		return event
	case event.Type == connectors.EventToolResult && l.open[event.CallID]:
		delete(l.open, event.CallID)
	case l.events >= MaxEvents || written >= MaxOutput:
		return l.drop(event)
	case event.Type == connectors.EventToolCall:
		if l.open == nil {
			l.open = map[string]bool{}
		}
		l.open[event.CallID] = true
	}
	l.events++
	return event
}

func (l *outputLimit) drop(event *connectors.Event) *connectors.Event {
	if event.CallID == "" {
		l.tail, l.tailSize = append(l.tail, event), l.tailSize+len(event.Text)
	}
	for len(l.tail) > tailEvents || l.tailSize > tailBytes {
		l.tail, l.tailSize = l.tail[1:], l.tailSize-len(l.tail[0].Text)
	}
	l.full.Store(true)
	l.dropped++
	if l.dropped > 1 {
		return nil
	}
	return &connectors.Event{Type: connectors.EventNotice, Text: fmt.Sprintf(
		"This run's output has reached the limit of %d events or %d MB. The run goes on, and only its last messages are kept.", MaxEvents, MaxOutput>>20)}
}

// lastMessages returns the last messages that were held back, for when the agent has ended.
func (l *outputLimit) lastMessages() []*connectors.Event {
	l.mu.Lock()
	defer l.mu.Unlock()
	if lost := l.dropped - len(l.tail); lost > 0 {
		return append([]*connectors.Event{{Type: connectors.EventNotice, Text: fmt.Sprintf("%d events were left out.", lost)}}, l.tail...)
	}
	return l.tail
}
