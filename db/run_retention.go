package db

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// pruneBatch bounds the events that one transaction removes, so that no other write waits long.
const pruneBatch = 2000

// prunedUpTo names the stored id of the last event that retention has removed.
const prunedUpTo = "prunedUpTo"

// Prune removes the transcripts and checkpoints of the runs that ended before a time,
// but for those of tasks that are still open. Their results, usage and handoffs stay.
func (s *Store) Prune(ctx context.Context, before time.Time) (count int, err error) {
	for ctx.Err() == nil {
		old, err := Reading(ctx, s, func(t *Tx) ([]model.Run, error) {
			return Runs.Where(t, `NOT r.pruned AND r.ended_at < ? AND coalesce(k.status, 'done') IN ('done', 'cancelled')
				AND NOT EXISTS (SELECT 1 FROM worktrees WHERE id = r.task_id AND NOT removed) ORDER BY r.ended_at LIMIT 100`, model.At(before))
		})
		if err != nil || len(old) == 0 {
			return count, err
		}
		for _, run := range old {
			for done := false; !done; {
				done, err = Writing(ctx, s, func(t *Tx) (bool, error) { return t.prune(run) })
				if err != nil {
					return count, err
				}
			}
			count++
		}
	}
	return count, ctx.Err()
}

// prune removes a part of a run's transcript, and with the last its checkpoints.
func (t *Tx) prune(run model.Run) (done bool, err error) {
	removed, err := sqlite.All[int64](t, "DELETE FROM events WHERE id IN (SELECT id FROM events WHERE run_id = ? AND transcript ORDER BY id LIMIT ?) RETURNING id", run.ID, pruneBatch)
	if err != nil {
		return false, err
	}
	if len(removed) > 0 {
		t.wroteEvents, t.hidEvents = true, true
		if err := t.Exec(`INSERT INTO settings VALUES (?1, ?2) ON CONFLICT DO UPDATE SET value = ?2 WHERE CAST(value AS INTEGER) < CAST(?2 AS INTEGER)`,
			prunedUpTo, strconv.FormatInt(slices.Max(removed), 10)); err != nil {
			return false, err
		}
	}
	if len(removed) == pruneBatch {
		return false, nil
	}
	if err := t.Exec("INSERT OR IGNORE INTO unwanted_checkpoints SELECT id, store FROM runs WHERE id = ? AND store <> '' AND kind = 'work'", run.ID); err != nil {
		return true, err
	}
	if err := t.Exec("UPDATE runs SET pruned = 1, base_commit = '', end_commit = '' WHERE id = ?", run.ID); err != nil {
		return true, err
	}
	t.MarkStateChanged()
	return true, t.transcribe(run, model.System, model.Event{Type: "notice", Text: "This run's transcript and snapshots were removed, since it is older than the days for which Settings keeps transcripts."})
}

// LostSince reports whether retention has removed events of some runs that came after an id.
func (s *Store) LostSince(ctx context.Context, id int64, runIDs []string) (bool, error) {
	return Reading(ctx, s, func(t *Tx) (bool, error) {
		return sqlite.Scalar[bool](t, `SELECT 1 FROM settings WHERE name = ? AND CAST(value AS INTEGER) > ?
			AND EXISTS (SELECT 1 FROM runs WHERE pruned AND id IN (SELECT value FROM json_each(?)))`, prunedUpTo, id, model.Strings(runIDs))
	})
}

// ChangedSince reports whether anything has happened after a time.
func (s *Store) ChangedSince(ctx context.Context, at model.Time) (bool, error) {
	return Reading(ctx, s, func(t *Tx) (bool, error) {
		return sqlite.Scalar[bool](t, "SELECT at > ? FROM events ORDER BY id DESC LIMIT 1", at)
	})
}
