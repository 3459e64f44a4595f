package engine

import (
	"context"
	"maps"

	"github.com/agentco/agentco/db/model"
)

// startStages starts the jobs of operations that are past their work and, if
// there is a slot, at most one of their runs. It reports whether it started a run.
func (d *dispatcher) startStages(ctx context.Context, slot bool) (started bool, err error) {
	maps.DeleteFunc(d.jobs, func(_ string, done *latch) bool { return done.hasFired() })
	ready, err := d.Store.ReadyStages(ctx)
	if err != nil {
		return false, err
	}
	for _, op := range ready {
		switch {
		case d.jobs[op.ID] != nil:
		case op.Rule().Doer == model.ByApp:
			err = d.startJob(ctx, op)
		case slot && !started:
			started, err = d.startStageRun(ctx, op)
		}
		if err != nil && !lostRace(err) {
			return started, err
		}
	}
	return started, nil
}

// lostRace reports whether a claim failed only because the records changed since they were read.
func lostRace(err error) bool {
	code := model.CodeOf(err)
	return code == model.Busy || code == model.Stale || code == model.NotFound
}

func (d *dispatcher) startStageRun(ctx context.Context, op model.Operation) (started bool, err error) {
	claim := d.newClaim()
	run, err := d.Store.ClaimStage(ctx, op.ID, claim)
	if err != nil || run == nil {
		return false, err
	}
	d.supervise(ctx, *run, claim.Token)
	return true, nil
}

func (d *dispatcher) startJob(ctx context.Context, op model.Operation) error {
	if !op.InJob {
		if err := d.Store.BeginJob(ctx, op.ID); err != nil {
			return err
		}
	}
	done := newLatch()
	d.jobs[op.ID] = done
	d.running.Go(func() {
		// The job's last commit may have come while it still counted as running.
		defer d.wake()
		defer done.fire()
		d.keepTrying(ctx, "the "+string(op.Stage)+" of "+op.TaskKey, func() error { return d.Folders.DoJob(ctx, op.ID) })
	})
	return nil
}
