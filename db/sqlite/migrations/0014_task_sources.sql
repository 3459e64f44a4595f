-- +goose Up

-- What an imported task was called in its file, by which the next import knows it.
CREATE TABLE task_sources (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id) ON DELETE CASCADE,
  source TEXT NOT NULL CHECK (json_valid(source))
) STRICT, WITHOUT ROWID;
