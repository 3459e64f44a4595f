package engine

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

// maxAttempts bounds the workers that a run gets if none of them starts its agent.
// A crash of the app is not the worker's fault, and always earns another.
const maxAttempts = 3

// finish is how every run ends, whatever became of its worker: it ends the
// processes that are left, stores the rest of the journal, and then in one
// transaction records the outcome, moves the task and frees the leases. If it
// fails it is simply called again.
//
// A run whose agent never started is queued again instead, and finish returns
// the token of that attempt.
func (s *supervisor) finish(ctx context.Context, seen attempt) (token string, err error) {
	end, err := s.handle.Finish(ctx, storedJournal{s.Store, s.run.ID}, s.run.FromElsewhere)
	if err != nil && model.CodeOf(err) != model.NotFound {
		return "", err
	}
	if err := s.pendingStops.flush(); err != nil {
		return "", err
	}
	run, err := s.Store.Run(ctx, s.run.ID)
	removed := model.CodeOf(err) == model.NotFound
	if err != nil && !removed {
		return "", err
	}
	switch {
	case removed || !run.Live():
	case run.Attempt != s.run.Attempt:
		// An earlier call queued the run again: its commit went through although it reported an error.
	case mayRequeue(run, seen):
		return s.requeue(ctx, run)
	default:
		if err := s.record(ctx, run, end, seen); err != nil {
			return "", err
		}
	}
	// The sweep removes a folder that cannot be removed now.
	_ = s.handle.Discard(ctx)
	return "", nil
}

// mayRequeue reports whether a run gets another attempt, which it can only if its agent never started.
func mayRequeue(run model.Run, seen attempt) bool {
	// Processes are found by their run's id. Another attempt at a run from another data folder would share it with the original.
	if run.FromElsewhere {
		return false
	}
	if run.JournalOffset != 0 || seen.refusal != nil || run.StopRequest != nil {
		return false
	}
	return !seen.launched || run.Attempt < maxAttempts
}

func (s *supervisor) requeue(ctx context.Context, run model.Run) (token string, err error) {
	token = model.NewSecret()
	run, err = s.Store.Requeue(ctx, run, token)
	if err != nil {
		return "", err
	}
	_ = s.handle.Discard(ctx)
	s.run, s.handle = run, s.pool.Handle(run.ID, run.Attempt)
	s.recovered.add(func(r *Recovery) { r.Requeued++ })
	return token, nil
}

func (s *supervisor) record(ctx context.Context, run model.Run, end worker.End, seen attempt) error {
	ending, err := s.explain(ctx, run, end, seen)
	if err != nil {
		return err
	}
	if err := s.Folders.RecordRunEnd(ctx, run, &ending); err != nil {
		return err
	}
	run.EndCommit = ending.Checkpoint
	ended, err := s.Store.EndRun(ctx, run.ID, ending, s.handoffWriter(ctx, run, run.GetsHandoff(ending.Reason)))
	if !ended {
		return err
	}
	s.Log.Info("run ended", "task", run.TaskKey, "run", run.ID, "step", run.Step, "reason", ending.Reason)
	switch {
	case run.StopRequest != nil:
	case ending.Reason.Status() == model.RunInterrupted:
		s.recovered.add(func(r *Recovery) { r.Interrupted++ })
		s.Metrics.Recovered(seen.over)
		s.Log.Warn("run interrupted", "task", run.TaskKey, "run", run.ID, "reason", ending.Reason)
	case s.inherited && !s.adopted:
		s.recovered.add(func(r *Recovery) { r.Finished++ })
	}
	if (ending.Reason == "" || ending.Reason == model.ReasonRateLimited) && s.CLIs.NoteSignedIn(run.ConnectorID) {
		_ = s.Store.AnnounceConnector(ctx, run.ConnectorID, "The sign-in of "+run.ConnectorID+" has changed")
	}
	return nil
}
