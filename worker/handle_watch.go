package worker

import (
	"context"
	"time"

	"github.com/agentco/agentco/worker/proctree"
)

// stopSlack is how long after the stop grace a worker has to exit, before the app gives up on it.
const stopSlack = 300 * time.Millisecond

// WatchOptions say how long Watch bears with a worker.
type WatchOptions struct {
	// Tick is the time between two heartbeats.
	Tick time.Duration
	// Lease is how long the worker may go without a heartbeat.
	Lease time.Duration
	// Stop, once closed, has the worker end its agent. StopGrace is then asked how long the agent has for that.
	Stop      <-chan struct{}
	StopGrace func() time.Duration
}

// Watch exchanges heartbeats with the worker, and passes a stop on to it. It
// returns when the worker has exited or overrun a stop, or when ctx ends. It
// returns true if the worker was silent for its whole lease.
//
// It never waits for the database, so the heartbeats go on during an outage.
func (h *Handle) Watch(ctx context.Context, options WatchOptions) (frozen bool) {
	ctx, cancel := context.WithCancel(ctx)
	exited := make(chan struct{})
	go func() {
		defer close(exited)
		h.waitForExit(ctx)
	}()
	defer func() {
		cancel()
		<-exited
	}()

	ticker := time.NewTicker(options.Tick)
	defer ticker.Stop()
	var workerSilence Silence
	var overrun <-chan time.Time
	stop := options.Stop
	h.folder.beat(appBeatFile)
	for {
		select {
		case <-exited:
			return false
		case <-stop:
			// If the worker cannot be told, the overrun ends the wait and Finish kills it.
			_ = h.requestStop()
			stop, overrun = nil, time.After(options.StopGrace()+stopSlack)
		case <-overrun:
			return false
		case <-ticker.C:
			h.folder.beat(appBeatFile)
			if workerSilence.Observe(h.folder.get(workerBeatFile), options.Tick) >= options.Lease {
				return true
			}
		}
	}
}

// requestStop asks the worker to end its agent.
func (h *Handle) requestStop() error {
	if err := h.folder.touch(stopFile); err != nil {
		return err
	}
	h.nudge()
	return nil
}

// waitForExit returns when the worker has exited or ctx ends.
func (h *Handle) waitForExit(ctx context.Context) {
	for {
		if ids := h.processes(); len(ids) > 0 {
			proctree.Wait(ctx, ids[0])
			return
		}
		// An earlier app started this worker, and its first record does not yet name its process.
		select {
		case <-time.After(20 * time.Millisecond):
		case <-ctx.Done():
			return
		}
		if h.tryLock() {
			return
		}
	}
}
