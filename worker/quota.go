package worker

import (
	"fmt"
	"sync"

	"github.com/agentco/agentco/connectors"
)

// What is kept of one run's output, so that an agent in a loop cannot fill the disk.
const (
	MaxEvents = 1_000_000
	MaxOutput = 256 << 20
	// tailEvents is how many of its last messages a run that is over that still keeps.
	tailEvents = 50
)

// quota decides which events reach the journal.
type quota struct {
	mu            sync.Mutex
	events, bytes int
	dropped       int
	// open are the calls that were kept and have no result yet.
	open map[string]bool
	tail []*connectors.Event
}

// admit returns what to write for an event: itself, nothing, or the notice that no more is kept.
func (q *quota) admit(event *connectors.Event) *connectors.Event {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case event.Session != nil || event.Usage != nil:
		return event
	case event.Type == connectors.EventToolResult && q.open[event.CallID]:
		delete(q.open, event.CallID)
	case q.events >= MaxEvents || q.bytes >= MaxOutput:
		return q.drop(event)
	case event.Type == connectors.EventToolCall:
		if q.open == nil {
			q.open = map[string]bool{}
		}
		q.open[event.CallID] = true
	}
	q.events, q.bytes = q.events+1, q.bytes+len(event.Text)+len(event.Input)
	return event
}

func (q *quota) drop(event *connectors.Event) *connectors.Event {
	if event.CallID == "" {
		q.tail = append(q.tail[max(0, len(q.tail)+1-tailEvents):], event)
	}
	if q.dropped++; q.dropped > 1 {
		return nil
	}
	return &connectors.Event{Type: connectors.EventNotice, Text: fmt.Sprintf(
		"This run's output has reached the limit of %d events or %d MB. The run goes on, and only its last messages are kept.", MaxEvents, MaxOutput>>20)}
}

// rest returns the last messages that were held back, for when the agent has ended.
func (q *quota) rest() []*connectors.Event {
	q.mu.Lock()
	defer q.mu.Unlock()
	if lost := q.dropped - len(q.tail); lost > 0 {
		return append([]*connectors.Event{{Type: connectors.EventNotice, Text: fmt.Sprintf("%d events were left out.", lost)}}, q.tail...)
	}
	return q.tail
}
