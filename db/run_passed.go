package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// HasPassed reports whether a command run would only repeat what its task has passed on the same files.
func (s *Store) HasPassed(ctx context.Context, run model.Run, filesKey string) (bool, error) {
	return Reading(ctx, s, func(t *Tx) (bool, error) {
		op, err := Operations.Get(t, run.OperationID)
		if err != nil {
			return false, err
		}
		var commands model.Strings
		switch {
		case op.Stage == model.StageCheck:
			commands = model.Strings{run.Command}
		case op.Stage == model.StageCriteria && op.Kind == model.KindWork:
			// One criterion may need what an earlier one builds, so none is spared unless all are. A review that the person asks for again runs in full.
			review, err := t.reviewOf(op.ID)
			if err != nil {
				return false, err
			}
			for _, verdict := range model.OrZero(review).Verdicts {
				if verdict.Command != "" {
					commands = append(commands, verdict.Command)
				}
			}
		default:
			return false, nil
		}
		// Only the last run of a command counts, since it may have failed after it passed.
		// A check begins in a clean folder, so for it no criterion counts that had the leavings of another run.
		return sqlite.Scalar[bool](t, `SELECT NOT EXISTS (SELECT 1 FROM json_each(?3) c WHERE 'succeeded' IS NOT (SELECT status FROM runs r INDEXED BY runs_task
			WHERE task_id = ?1 AND files_key = ?2 AND command = c.value AND status IN ('succeeded', 'failed')
				AND NOT (?4 AND status = 'succeeded' AND EXISTS (SELECT 1 FROM runs earlier INDEXED BY runs_task WHERE earlier.task_id = ?1
					AND earlier.operation_id = r.operation_id AND earlier.epoch = r.epoch AND earlier.seq < r.seq AND earlier.step IN ('criterion', 'review')))
			ORDER BY seq DESC LIMIT 1))`, run.TaskID, filesKey, commands, op.Stage == model.StageCheck)
	})
}
