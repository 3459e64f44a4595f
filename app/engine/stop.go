package engine

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// stopSlack is how long after the grace a stop still waits for the run's end.
const stopSlack = 900 * time.Millisecond

// Stopping is a change that stops runs.
type Stopping struct {
	Store func(context.Context) error
	// Covers tells the runs that it stops.
	Covers func(model.Run) bool
}

// StopRuns makes a change, and waits for the ends of the runs that it stops, but less
// than a second beyond the stop grace. The stop holds either way, and also while the database is away.
func (e *Engine) StopRuns(ctx context.Context, stop Stopping) error {
	deadline := e.stopDeadline()
	switch err := stop.Store(ctx); model.CodeOf(err) {
	case "":
	case model.Unavailable:
		return e.stopAnyway(ctx, err, stop)
	default:
		return err
	}
	return e.until(ctx, time.Until(deadline), func() (bool, error) {
		live, err := e.Store.LiveRuns(ctx)
		return !slices.ContainsFunc(live, func(run model.Run) bool { return run.StopRequest != nil && stop.Covers(run) }), err
	})
}

// StopAll pauses every company, stops every run and preview, and waits as StopRuns does.
func (e *Engine) StopAll(ctx context.Context) error {
	previewsEnded := e.Previews.StopAll()
	defer previewsEnded(ctx)
	return e.StopRuns(ctx, Stopping{Store: e.Store.StopAll, Covers: func(model.Run) bool { return true }})
}

// Stop stops all that is under way on a task, waits as StopRuns does, and returns the task.
func (e *Engine) Stop(ctx context.Context, taskID string) (model.Task, error) {
	deadline := e.stopDeadline()
	var operationID string
	err := e.StopRuns(ctx, Stopping{
		Store: func(ctx context.Context) (err error) {
			operationID, err = e.Store.RequestStop(ctx, taskID)
			return err
		},
		Covers: func(run model.Run) bool { return run.TaskID == taskID },
	})
	if err != nil {
		return model.Task{}, err
	}
	if operationID != "" {
		if _, err := e.Await(ctx, operationID, time.Until(deadline)); err != nil {
			return model.Task{}, err
		}
	}
	return e.Store.Task(ctx, taskID)
}

// StopOperation stops one operation, and waits as StopRuns does.
func (e *Engine) StopOperation(ctx context.Context, id string) (model.Operation, error) {
	deadline := e.stopDeadline()
	if err := e.StopRuns(ctx, Stopping{
		Store:  func(ctx context.Context) error { return e.Store.StopOperation(ctx, id) },
		Covers: func(run model.Run) bool { return run.OperationID == id },
	}); err != nil {
		return model.Operation{}, err
	}
	return e.Await(ctx, id, time.Until(deadline))
}

func (e *Engine) stopDeadline() time.Time {
	return time.Now().Add(e.Settings.Get().StopGrace + stopSlack)
}

// Halt stops every live run, and waits as StopRuns does. Unless it fails, this engine starts no run again.
func (e *Engine) Halt(ctx context.Context) (err error) {
	e.setHalted(true)
	defer func() { e.setHalted(err == nil) }()
	// One key cannot stand for several stops.
	return e.StopRuns(db.WithIdempotency(ctx, nil), Stopping{Store: e.stopLive, Covers: func(model.Run) bool { return true }})
}

func (e *Engine) stopLive(ctx context.Context) error {
	live, err := e.Store.LiveRuns(ctx)
	if err != nil {
		return err
	}
	for _, run := range live {
		if run.Step == model.StepReply {
			err = errors.Join(err, e.Store.StopRun(ctx, run.ID))
		} else {
			_, failure := e.Store.RequestStop(ctx, run.TaskID)
			err = errors.Join(err, failure)
		}
	}
	return err
}

func (e *Engine) setHalted(halted bool) {
	e.starting.Lock()
	defer e.starting.Unlock()
	e.halted = halted
}
