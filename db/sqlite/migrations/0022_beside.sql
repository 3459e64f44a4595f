-- +goose Up

ALTER TABLE agents ADD COLUMN effort TEXT NOT NULL DEFAULT '';
ALTER TABLE agents ADD COLUMN concurrency INTEGER NOT NULL DEFAULT 1 CHECK (concurrency > 0);

DROP INDEX runs_one_live_per_agent;
CREATE INDEX runs_live_by_agent ON runs (agent_id) WHERE ended_at IS NULL;
-- +goose StatementBegin
CREATE TRIGGER runs_within_concurrency BEFORE INSERT ON runs
WHEN new.ended_at IS NULL AND (SELECT count(*) FROM runs INDEXED BY runs_live_by_agent WHERE agent_id = new.agent_id AND ended_at IS NULL)
  >= (SELECT concurrency FROM agents WHERE id = new.agent_id) BEGIN
  SELECT RAISE(ABORT, 'the agent has as many live runs as its concurrency allows');
END;
-- +goose StatementEnd

ALTER TABLE runs ADD COLUMN effort TEXT NOT NULL DEFAULT '';

ALTER TABLE tasks ADD COLUMN model TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN effort TEXT NOT NULL DEFAULT '';
-- The tries of one piece of work all have the id of the task that they were made from. That task is one of them.
ALTER TABLE tasks ADD COLUMN try_of TEXT;
CREATE INDEX tasks_tries ON tasks (try_of) WHERE try_of IS NOT NULL;

ALTER TABLE comments ADD COLUMN end_line INTEGER NOT NULL DEFAULT 0;

-- The files of a task's diff that the person has marked, each with the version that they saw.
CREATE TABLE viewed_files (
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  path TEXT NOT NULL,
  version TEXT NOT NULL,
  PRIMARY KEY (task_id, path)
) STRICT, WITHOUT ROWID;

-- The ends of a task's change when the person last reviewed it.
CREATE TABLE seen_changes (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id) ON DELETE CASCADE,
  base TEXT NOT NULL,
  tip TEXT NOT NULL
) STRICT, WITHOUT ROWID;
