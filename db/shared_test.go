package db

import (
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

// slowReads numbers its reads, and holds each until it is let go.
type slowReads struct {
	sharedReads
	mu      sync.Mutex
	count   int64
	letGo   chan struct{}
	answers []int64
}

func (s *slowReads) ask(key string) {
	go func() {
		history, _ := s.get(key, func() (model.History, error) {
			s.mu.Lock()
			s.count++
			number := s.count
			s.mu.Unlock()
			<-s.letGo
			return model.History{Cursor: number}, nil
		})
		s.mu.Lock()
		defer s.mu.Unlock()
		s.answers = append(s.answers, history.Cursor)
	}()
	synctest.Wait()
}

func (s *slowReads) finish() []int64 {
	close(s.letGo)
	synctest.Wait()
	return s.answers
}

func TestIdenticalHistoryRequestsShareOneReadUnlessACommitFallsBetween(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &slowReads{letGo: make(chan struct{})}
		s.ask("a")
		s.ask("a")
		s.ask("b")
		require.NoError(t, s.commit(false, func() error { s.ask("a"); return nil }))
		s.ask("a")
		require.ElementsMatch(t, []int64{1, 1, 2, 3, 4}, s.finish())
	})
}

func TestHistoryRequestUnderWayAtARewindIsReadAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &slowReads{letGo: make(chan struct{})}
		s.ask("a")
		require.NoError(t, s.commit(true, func() error { return nil }))
		require.Equal(t, []int64{2}, s.finish())
	})
}
