package worker

import (
	"strings"

	"github.com/agentco/agentco/connectors"
)

// emit takes an event from the connector. It notes what the event says about the run, and journals it if it is part of the transcript.
func (r *run) emit(event connectors.Event) {
	switch event.Type {
	case connectors.EventFinished:
		r.finished.Store(true)
		r.reminded.Store(false)
		return
	case connectors.EventReminded:
		r.reminded.Store(true)
		return
	case connectors.EventText, connectors.EventThinking:
		r.noteWork()
	case connectors.EventToolCall:
		r.noteWork()
		r.openCalls.Add(1)
		r.stopIfSpent()
	case connectors.EventUsage:
		r.noteUsage(*event.Usage)
		if !event.Closing {
			r.stopIfSpent()
		}
	case connectors.EventToolResult:
		r.noteWork()
		r.openCalls.Add(-1)
		if r.approvals.callEnded(event.CallID) {
			return
		}
		if r.abandoned.Load() {
			event = connectors.Event{Type: connectors.EventNotice, Text: strings.TrimSpace("A tool call was cut off.\n" + event.Text)}
		}
	default:
	}
	r.write(event)
}

// noteWork notes that the agent is working, even if it has given a result before.
func (r *run) noteWork() {
	r.worked.Store(true)
	r.finished.Store(false)
	r.reminded.Store(false)
}

// write journals an event, and returns it without secrets.
func (r *run) write(event connectors.Event) *connectors.Event {
	cleaned := r.clean.event(event)
	if kept := r.outputLimit.admit(cleaned, r.journal.appended.Load()); kept != nil {
		// After a failed write the journal keeps the record in memory, and tries again.
		_ = r.journal.append(Record{Event: kept}, false)
	}
	return cleaned
}

// noteUsage notes whether the run's totals have reached its budget.
func (r *run) noteUsage(usage connectors.Usage) {
	if usage.Model != "" {
		r.firstModel.CompareAndSwap(nil, &usage.Model)
	}
	named := ""
	if first := r.firstModel.Load(); first != nil {
		named = *first
	}
	budget := r.spec.Budget
	if r.appAway.Load() {
		budget = budget.within(r.folder.permits().Share)
	}
	if how := budget.spentBy(usage, r.spec.Request.Model, named); how != "" {
		r.spent.Store(&how)
		r.inbox.Close()
	}
}

func (r *run) stopIfSpent() {
	if r.spent.Load() != nil {
		select {
		case r.overspent <- struct{}{}:
		default:
		}
	}
}
