package engine

import (
	"context"
	"time"

	"github.com/agentco/agentco/app/engine/awake"
)

const (
	// awakeLinger is how long the computer is kept awake after the last work, which bridges the gap between two runs.
	awakeLinger = 3 * time.Second
	// awakeQuiet is the least time between two looks while there is work, however much changes.
	awakeQuiet = time.Second
	// awakeRecheck is the most time between them, since a reset can pass and a lock can be lost without a commit.
	// A lock that was refused is asked for again after the same time.
	awakeRecheck = time.Minute
)

// keepAwakeLoop keeps the computer awake while there is work. Nothing waits for it, so it cannot slow a run.
func (e *Engine) keepAwakeLoop(ctx context.Context) {
	keeper := awakeKeeper{Engine: e}
	defer keeper.release()
	faults := retryLog{log: e.Log, what: "looking for work to stay awake for"}
	lingered := false
	for ctx.Err() == nil {
		changed := e.Store.StateChanged()
		needed, err := e.needsAwake(ctx)
		faults.note(ctx, err)
		switch {
		case err != nil:
			// Workers go on without the database, so the lock stays as it is.
			waitAtMost(ctx, awakeRecheck, changed)
		case needed:
			lingered = false
			keeper.hold(ctx)
			waitAtMost(ctx, awakeQuiet, nil)
			waitAtMost(ctx, awakeRecheck, changed)
		case keeper.lock != nil && !lingered:
			lingered = true
			waitAtMost(ctx, awakeLinger, nil)
		default:
			keeper.release()
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	}
}

// waitAtMost returns after a time, or sooner if ctx ends or sooner is closed.
func waitAtMost(ctx context.Context, most time.Duration, sooner <-chan struct{}) {
	select {
	case <-time.After(most):
	case <-sooner:
	case <-ctx.Done():
	}
}

func (e *Engine) needsAwake(ctx context.Context) (bool, error) {
	if !e.Settings.Get().KeepAwake {
		return false, nil
	}
	working, err := e.Store.HasLiveWork(ctx)
	if err != nil || working {
		return working, err
	}
	return e.Store.WaitsForReset(ctx)
}

// awakeKeeper has the lock. Only keepAwakeLoop uses it.
type awakeKeeper struct {
	*Engine
	lock *awake.Lock
	// refusedAt is zero unless the last try failed.
	refusedAt time.Time
}

func (k *awakeKeeper) hold(ctx context.Context) {
	if k.lock != nil && k.lock.Held() {
		return
	}
	k.release()
	if time.Since(k.refusedAt) < awakeRecheck {
		return
	}
	lock, err := awake.Hold(ctx, k.CLIs.Find)
	if err != nil {
		if k.refusedAt.IsZero() && ctx.Err() == nil {
			k.Log.Warn("cannot keep the computer awake", "error", err)
		}
		k.refusedAt = time.Now()
		return
	}
	k.lock, k.refusedAt = lock, time.Time{}
}

func (k *awakeKeeper) release() {
	if k.lock != nil {
		k.lock.Release()
		k.lock = nil
	}
}

// checkAwake takes a lock of its own for a moment, since only that shows what the system grants.
func (e *Engine) checkAwake(ctx context.Context, report *Report) {
	if !e.Settings.Get().KeepAwake {
		report.add("awake", Pass, "The setting keepAwake is off, so the computer may sleep during a run.")
		return
	}
	lock, err := awake.Hold(ctx, e.CLIs.Find)
	if err != nil {
		report.add("awake", Warn, "The computer cannot be kept awake: %v. Turn off its automatic sleep before you leave agents alone. "+
			"To have Agentco stop trying, run: agentco settings edit --keep-awake=false", err)
		return
	}
	defer lock.Release()
	if lock.Weakness != "" {
		report.add("awake", Warn, "%s", lock.Weakness)
		return
	}
	report.add("awake", Pass, "The computer stays awake while there is work, through %s.", lock.By)
}
