// Package scheduler fires routines and beats heartbeats by the wall clock.
package scheduler

import (
	"context"
	"time"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/routine"
)

const (
	// longestWait bounds a timer, which stands still while the computer sleeps.
	longestWait = time.Minute
	// pause gathers a burst of changes into one look.
	pause      = 200 * time.Millisecond
	retryAfter = 5 * time.Second
)

// Scheduler acts on a store when something in it is due.
type Scheduler struct {
	Store    *db.Store
	Routines *routine.Store
	// Now reads the wall clock.
	Now func() time.Time
	// Report is given the result of each look.
	Report func(context.Context, error)
}

// Run returns when ctx ends. While nothing is scheduled it waits for a change, and sets no timer.
func (s Scheduler) Run(ctx context.Context) {
	for ctx.Err() == nil {
		changed := s.Store.StateChanged()
		next, err := s.look(ctx)
		var due <-chan time.Time
		s.Report(ctx, err)
		if err != nil {
			changed, due = nil, time.After(retryAfter)
		} else if !next.IsZero() {
			due = time.After(min(next.Sub(s.Now()), longestWait))
		}
		select {
		case <-due:
			continue
		case <-changed:
		case <-ctx.Done():
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
		}
	}
}

// look does some of what is due, and returns when to look again: the zero time for never.
func (s Scheduler) look(ctx context.Context) (time.Time, error) {
	next, err := s.Routines.NextFiring(ctx)
	if err != nil {
		return next, err
	}
	if !next.IsZero() && !next.After(s.Now()) {
		if err := s.Routines.FireDue(ctx, s.Now()); err != nil {
			return next, err
		}
	}
	heartbeats, err := s.Routines.Heartbeats(ctx)
	if err != nil {
		return next, err
	}
	for _, h := range heartbeats {
		now := s.Now()
		due := h.Due(now)
		if !due.After(now) {
			if err := s.Routines.Beat(ctx, h.AgentID, now); err != nil {
				return next, err
			}
		}
		if next.IsZero() || due.Before(next) {
			next = due
		}
	}
	return next, nil
}
