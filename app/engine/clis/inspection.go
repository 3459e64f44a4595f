package clis

import (
	"context"
	"slices"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/catalog"
	"github.com/agentco/agentco/db/model"
)

// inspectTimeout covers three starts of OpenCode on a busy computer.
const inspectTimeout = 90 * time.Second

// inspection is what a CLI said of itself. It holds until the program or its
// environment changes, a run shows otherwise, or someone asks for a check.
type inspection struct {
	program connectors.Program
	at      time.Time
	done    chan struct{}
	result  connectors.Inspection
	err     error
}

// inspect returns the inspection of a program, and starts one if there is none.
func (r *Registry) inspect(c model.Connector, program connectors.Program) *inspection {
	r.mu.Lock()
	defer r.mu.Unlock()
	known := r.inspections[c.ID]
	if known != nil && known.program.Path == program.Path && slices.Equal(known.program.Env, program.Env) {
		return known
	}
	known = &inspection{program: program, at: time.Now(), done: make(chan struct{})}
	r.inspections[c.ID] = known
	connector, _ := catalog.Find(c.Kind)
	go func() {
		defer close(known.done)
		ctx, cancel := context.WithTimeout(r.life, inspectTimeout)
		defer cancel()
		known.result, known.err = connector.Inspect(ctx, program)
	}()
	return known
}

func (r *Registry) forget(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.inspections, id)
	delete(r.modelLists, id)
}

// NoteSignedIn takes note that a run has reached the model. It reports whether an inspection had found no sign-in, which it then forgets.
func (r *Registry) NoteSignedIn(id string) (changed bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	known := r.inspections[id]
	if known == nil {
		return false
	}
	select {
	case <-known.done:
		changed = !known.result.SignedIn
	default:
	}
	if changed {
		delete(r.inspections, id)
	}
	return changed
}
