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
	if err != nil {
		return nil, err
	}
	if len(faults) == 0 || slices.ContainsFunc(faults, func(f model.Fault) bool { return f.Kind == model.FaultOfFile }) {
		return nil, nil
	}
	done, err = rebuildIndexes(ctx, s.core.DB, faults)
	if err != nil {
		return done, err
	}
	tried := map[model.Fault]bool{}
	for {
		text, err := db.Writing(ctx, s.core, func(t *db.Tx) (string, error) { return repairNext(t, tried) })
		if err != nil {
			return done, err
		}
		if text == "" {
			return done, nil
		}
		done = append(done, text)
	}
}

// repairNext repairs the first fault that has not been tried, and returns "" if there is none.
// It looks for the faults again each time, since one repair can cause or remove another.
func repairNext(t *db.Tx, tried map[model.Fault]bool) (done string, err error) {
	faults, err := stateFaults(t.Tx)
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(faults, func(f model.Fault) bool { return f.Repairable() && !tried[f] })
	if i < 0 {
		return "", nil
	}
	tried[faults[i]] = true
	return repairFault(t, faults[i])
}

func repairFault(t *db.Tx, fault model.Fault) (done string, err error) {
	switch fault.Kind {
	case model.FaultOfLease:
		return freeLeftover(t, fault.Subject)
	case model.FaultOfTask:
		return blockAbandoned(t, fault.Subject)
	case model.FaultOfQueue:
		return "Rebuilt the queue of waiting tasks.", t.RebuildQueue()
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
		return "", err
	}
	return "Ended an operation on " + op.TaskKey + " that had nothing to wait for.", t.AdvanceQueue(op.TaskID)
}
