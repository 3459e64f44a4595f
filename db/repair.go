package db

import (
	"context"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Repair mends the faults that are repairable, and returns a sentence for each.
// It writes nothing to a file that is damaged. The caller has ended the
// processes of runs that are not live, since their locks are freed.
func (s *Store) Repair(ctx context.Context) (done []string, err error) {
	faults, err := s.Faults(ctx)
	if err != nil || len(faults) == 0 || slices.ContainsFunc(faults, func(f model.Fault) bool { return f.Kind == model.FaultOfFile }) {
		return nil, err
	}
	if done, err = rebuildIndexes(ctx, s.DB, faults); err != nil {
		return done, err
	}
	// Each is found again in the transaction that mends it, since one repair can bring about or settle another.
	for tried := map[model.Fault]bool{}; ; {
		text, err := writing(ctx, s, func(t *tx) (string, error) {
			faults, err := stateFaults(t.Tx)
			i := slices.IndexFunc(faults, func(f model.Fault) bool { return f.Repairable() && !tried[f] })
			if i < 0 {
				return "", err
			}
			tried[faults[i]] = true
			return t.mend(faults[i])
		})
		if err != nil || text == "" {
			return done, err
		}
		done = append(done, text)
	}
}

func (t *tx) mend(fault model.Fault) (done string, err error) {
	switch fault.Kind {
	case model.FaultOfLease:
		return t.freeLeftover(fault.Subject)
	case model.FaultOfTask:
		return t.blockAbandoned(fault.Subject)
	default:
		return t.moveStuck(fault.Subject)
	}
}

func (t *tx) freeLeftover(holder string) (done string, err error) {
	label, err := sqlite.Scalar[string](t, "SELECT label FROM leases WHERE holder = ?", holder)
	if err != nil {
		return "", err
	}
	return "Freed what was still held by " + label + ".", t.releaseReservations([]string{holder})
}

func (t *tx) blockAbandoned(taskID string) (done string, err error) {
	task, err := tasks.Get(t, taskID)
	if err != nil {
		return "", err
	}
	reason := "It was in progress without a run. Resume " + task.Key + " to carry on."
	return "Blocked " + task.Key + ", which was in progress without a run. Resume it to carry on.", t.moveTask(task, model.TaskBlocked, reason, task.OperationID, sqlite.Columns{})
}

func (t *tx) moveStuck(operationID string) (done string, err error) {
	op, err := operations.Get(t, operationID)
	if err != nil {
		return "", err
	}
	if op.Stage == model.StageQueued && op.Status == model.OperationRunning {
		return "Let in an operation on " + op.TaskKey + " that was queued behind nothing.", t.advanceQueue(op.TaskID)
	}
	if err := t.closeOperation(&op, model.OperationStopped, "It had nothing to wait for."); err != nil {
		return "Ended an operation on " + op.TaskKey + " that had nothing to wait for.", err
	}
	return "Ended an operation on " + op.TaskKey + " that had nothing to wait for.", t.advanceQueue(op.TaskID)
}
