package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Viewed is how far the person has come with a task's diff.
type Viewed struct {
	// Versions has the version of each path that they have marked.
	Versions map[string]string
	// Change is the task's change at their last review. Its Tip is empty before the first.
	Change model.Change
}

// Viewed returns what the person has seen of a task's diff.
func (s *Store) Viewed(ctx context.Context, taskID string) (Viewed, error) {
	return Reading(ctx, s, func(t *Tx) (viewed Viewed, err error) {
		files, err := sqlite.All[struct{ Path, Version string }](t, "SELECT path, version FROM viewed_files WHERE task_id = ?", taskID)
		if err != nil {
			return viewed, err
		}
		viewed.Versions = map[string]string{}
		for _, file := range files {
			viewed.Versions[file.Path] = file.Version
		}
		viewed.Change, err = sqlite.Scalar[model.Change](t, "SELECT base, tip FROM seen_changes WHERE task_id = ?", taskID)
		return viewed, err
	})
}

// MarkViewed marks one version of a file of a task's diff. An empty version takes the mark away.
func (s *Store) MarkViewed(ctx context.Context, taskID, path, version string) error {
	return s.Write(ctx, func(t *Tx) error {
		if version == "" {
			return t.Exec("DELETE FROM viewed_files WHERE task_id = ? AND path = ?", taskID, path)
		}
		return t.Exec("INSERT OR REPLACE INTO viewed_files VALUES (?, ?, ?)", taskID, path, version)
	})
}

// NoteSeen stores a task's change as the person has just reviewed it.
func (s *Store) NoteSeen(ctx context.Context, taskID string, change model.Change) error {
	return s.Write(ctx, func(t *Tx) error {
		return t.Exec("INSERT OR REPLACE INTO seen_changes VALUES (?, ?, ?)", taskID, change.Base, change.Tip)
	})
}
