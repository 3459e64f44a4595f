package engine

import (
	"context"
	"time"
)

// watchTargets lets the merges that wait for a broken target go on when that has moved. It looks into git only while there are any.
func (e *Engine) watchTargets(ctx context.Context) {
	faults := retryLog{log: e.Log, what: "looking at broken targets"}
	for ctx.Err() == nil {
		changed := e.Store.StateChanged()
		waiting, err := e.Folders.RetryMovedTargets(ctx)
		faults.note(ctx, err)
		select {
		case <-time.After(e.Settings.Get().OutagePause):
		case <-ctx.Done():
		}
		if !waiting && err == nil {
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	}
}
