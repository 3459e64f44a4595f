package api

import (
	"context"
	"sync"

	"github.com/agentco/agentco/db/model"
)

// The most streams that can be open: in all, and with the token of one run,
// so that an agent in a loop cannot lock the page out.
const (
	MaxStreams       = 1000
	MaxStreamsPerRun = 50
)

// openStreams counts the requests that are streams.
type openStreams struct {
	mu    sync.Mutex
	total int
	ofRun map[string]int
}

// admit counts a request as a stream until its context ends, or refuses it. run is nil unless a run asks.
func (o *openStreams) admit(ctx context.Context, run *model.Run) error {
	var runID string
	if run != nil {
		runID = run.ID
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.total >= MaxStreams:
		return model.Errorf(tooMany, "%d event streams are open, which is the limit. Close some: one stream of /events can follow many runs.", MaxStreams)
	case run != nil && o.ofRun[runID] >= MaxStreamsPerRun:
		return model.Errorf(tooMany, "This run has %d event streams open, which is the limit for a run. Close some.", MaxStreamsPerRun)
	case o.ofRun == nil:
		o.ofRun = map[string]int{}
	}
	o.total++
	o.ofRun[runID]++
	context.AfterFunc(ctx, func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		o.total--
		o.ofRun[runID]--
		if o.ofRun[runID] == 0 {
			delete(o.ofRun, runID)
		}
	})
	return nil
}

func (o *openStreams) count() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.total
}
