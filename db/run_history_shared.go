package db

import (
	"fmt"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"github.com/agentco/agentco/db/model"
)

// sharedReads lets identical reads of a history that are under way at once cost
// one, and keeps any of them from answering with what a rewind has taken back.
type sharedReads struct {
	flights singleflight.Group
	// commits rises before and after each commit, so it is odd during one.
	commits atomic.Int64
	// rewinding is held while a rewind commits, and guards rewinds.
	rewinding sync.RWMutex
	rewinds   int64
}

func (r *sharedReads) commit(rewind bool, commit func() error) error {
	if rewind {
		r.rewinding.Lock()
		defer r.rewinding.Unlock()
		r.rewinds++
	}
	r.commits.Add(1)
	defer r.commits.Add(1)
	return commit()
}

func (r *sharedReads) rewindCount() int64 {
	r.rewinding.RLock()
	defer r.rewinding.RUnlock()
	return r.rewinds
}

func (r *sharedReads) get(key string, read func() (model.History, error)) (model.History, error) {
	for {
		rewinds, shared := r.rewindCount(), read
		// During a commit, a read under way may be older than what the caller has seen.
		if commits := r.commits.Load(); commits%2 == 0 {
			shared = func() (model.History, error) {
				result, err, _ := r.flights.Do(fmt.Sprint(commits, " ", key), func() (any, error) { return read() })
				history, _ := result.(model.History)
				return history, err
			}
		}
		if history, err := shared(); r.rewindCount() == rewinds {
			return history, err
		}
	}
}
