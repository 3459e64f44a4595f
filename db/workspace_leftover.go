package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Leftovers returns what can be cleared away. With again, that includes the worktrees that were kept.
func (s *Store) Leftovers(ctx context.Context, again bool) (model.Leftovers, error) {
	return Reading(ctx, s, func(t *Tx) (left model.Leftovers, err error) {
		left.Worktrees, err = worktrees.Where(t, `NOT r.removed AND (r.kept IS NULL OR ?)
			AND NOT EXISTS (SELECT 1 FROM tasks WHERE id = r.id AND status `+IsOpen+`)`, again)
		if err != nil {
			return left, err
		}
		rows, err := sqlite.All[struct{ RunID, Store string }](t, "SELECT * FROM unwanted_checkpoints")
		left.Checkpoints = map[string][]string{}
		for _, row := range rows {
			left.Checkpoints[row.Store] = append(left.Checkpoints[row.Store], row.RunID)
		}
		return left, err
	})
}

// NoteForgotten notes that the checkpoints of removed runs are gone.
func (s *Store) NoteForgotten(ctx context.Context, runIDs []string) error {
	return s.Write(ctx, func(t *Tx) error {
		return t.Exec("DELETE FROM unwanted_checkpoints WHERE run_id IN (SELECT value FROM json_each(?))", model.Strings(runIDs))
	})
}

// CheckpointsToMove returns those that have yet to go into a store.
func (s *Store) CheckpointsToMove(ctx context.Context) ([]model.CheckpointsToMove, error) {
	return Reading(ctx, s, func(t *Tx) ([]model.CheckpointsToMove, error) {
		return sqlite.All[model.CheckpointsToMove](t, `SELECT m.origin, m.store, max(m.leave) AS leave,
				json_group_array(m.run_id) FILTER (WHERE r.id IS NOT NULL) AS wanted, json_group_array(m.run_id) FILTER (WHERE r.id IS NULL) AS forgotten
			FROM checkpoints_to_move m LEFT JOIN runs r ON r.id = m.run_id AND NOT r.pruned GROUP BY m.origin, m.store`)
	})
}

// NoteCheckpointsMoved notes that some checkpoints are in their store.
func (s *Store) NoteCheckpointsMoved(ctx context.Context, moved model.CheckpointsToMove) error {
	return s.Write(ctx, func(t *Tx) error {
		return t.Exec("DELETE FROM checkpoints_to_move WHERE origin = ? AND store = ?", moved.Origin, moved.Store)
	})
}

// FirstCheckpointAfterSetUp returns the checkpoint that a task's very first work run began from, if a set-up came before it.
func (s *Store) FirstCheckpointAfterSetUp(ctx context.Context, taskID string) (string, error) {
	return Reading(ctx, s, func(t *Tx) (string, error) {
		return sqlite.Scalar[string](t, `SELECT iif(EXISTS (SELECT 1 FROM runs WHERE task_id = ?1 AND step = 'setup' AND seq < r.seq), base_commit, '')
			FROM runs r WHERE task_id = ?1 AND kind = 'work' AND started_at IS NOT NULL ORDER BY seq LIMIT 1`, taskID)
	})
}

// OwnsCaches reports whether an id is that of a workspace or an agent, or of a company, whose sandboxes' caches are still of use.
func (s *Store) OwnsCaches(ctx context.Context, id string) (bool, error) {
	return Reading(ctx, s, func(t *Tx) (bool, error) {
		return sqlite.Scalar[bool](t, "SELECT 1 FROM workspaces WHERE id = ?1 UNION ALL SELECT 1 FROM agents WHERE id = ?1 UNION ALL SELECT 1 FROM companies WHERE id = ?1", id)
	})
}
