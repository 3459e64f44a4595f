package doctor

import (
	"context"
	"slices"

	"github.com/agentco/agentco/db"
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
	if done, err = rebuildIndexes(ctx, s.core.DB, faults); err != nil {
		return done, err
	}
	// Each is found again in the transaction that mends it, since one repair can bring about or settle another.
	for tried := map[model.Fault]bool{}; ; {
		text, err := db.Writing(ctx, s.core, func(t *db.Tx) (string, error) {
			faults, err := stateFaults(t.Tx)
			i := slices.IndexFunc(faults, func(f model.Fault) bool { return f.Repairable() && !tried[f] })
			if i < 0 {
				return "", err
			}
			tried[faults[i]] = true
			return mend(t, faults[i])
		})
		if err != nil || text == "" {
			return done, err
		}
		done = append(done, text)
	}
}

func mend(t *db.Tx, fault model.Fault) (done string, err error) {
	switch fault.Kind {
	case model.FaultOfLease:
		return freeLeftover(t, fault.Subject)
	case model.FaultOfTask:
		return blockAbandoned(t, fault.Subject)
	default:
		return moveStuck(t, fault.Subject)
	}
}

func freeLeftover(t *db.Tx, holder string) (done string, err error) {
	label, err := sqlite.Scalar[string](t, "SELECT label FROM leases WHERE holder = ?", holder)
	if err != nil {
		return "", err
	}
	return "Freed what was still held by " + label + ".", t.ReleaseReservations([]string{holder})
}

func blockAbandoned(t *db.Tx, taskID string) (done string, err error) {
	task, err := db.Tasks.Get(t, taskID)
	if err != nil {
		return "", err
	}
	reason := "It was in progress without a run. Resume " + task.Key + " to carry on."
	return "Blocked " + task.Key + ", which was in progress without a run. Resume it to carry on.", t.MoveTask(task, model.TaskBlocked, reason, task.OperationID, sqlite.Columns{})
}

func moveStuck(t *db.Tx, operationID string) (done string, err error) {
	op, err := db.Operations.Get(t, operationID)
	if err != nil {
		return "", err
	}
	if op.Stage == model.StageQueued && op.Status == model.OperationRunning {
		return "Let in an operation on " + op.TaskKey + " that was queued behind nothing.", t.AdvanceQueue(op.TaskID)
	}
	if err := t.CloseOperation(&op, model.OperationStopped, "It had nothing to wait for."); err != nil {
		return "Ended an operation on " + op.TaskKey + " that had nothing to wait for.", err
	}
	return "Ended an operation on " + op.TaskKey + " that had nothing to wait for.", t.AdvanceQueue(op.TaskID)
}
