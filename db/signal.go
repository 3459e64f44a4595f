package db

import "sync"

// signal wakes any number of waiters, and never waits for one.
type signal struct {
	mu   sync.Mutex
	next chan struct{}
}

func (s *signal) wait() <-chan struct{} {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next == nil {
		s.next = make(chan struct{})
	}
	return s.next
}

func (s *signal) fire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.next != nil {
		close(s.next)
		s.next = nil
	}
}

// Changed returns a channel that is closed by the next commit of any event.
// It is also closed when an outage begins or ends.
// Take it before reading, so that no commit falls between the read and the wait.
func (s *Store) Changed() <-chan struct{} { return s.changed.wait() }

// StateChanged is Changed without the events of transcripts.
func (s *Store) StateChanged() <-chan struct{} { return s.stateChanged.wait() }
