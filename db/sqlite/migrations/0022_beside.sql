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

ALTER TABLE comments ADD COLUMN delivery TEXT NOT NULL DEFAULT '' CHECK (delivery IN ('', 'sent', 'delivered'));
ALTER TABLE comments ADD COLUMN delivered_run_id TEXT;
ALTER TABLE comments ADD COLUMN now INTEGER NOT NULL DEFAULT 0;
CREATE INDEX comments_sent ON comments (task_id) WHERE delivery = 'sent';

-- The person's attachments that a run has been told of. A row outlasts its attachment, because an
-- image stays in the conversation.
CREATE TABLE shown_attachments (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  attachment_id TEXT NOT NULL,
  -- The size of the image that goes to the model, or 0 if it is only told where the file is.
  image_bytes INTEGER NOT NULL,
  -- Unset for one that came during the run.
  in_prompt INTEGER NOT NULL,
  -- Set once the CLI has put it into its conversation.
  delivered INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (run_id, attachment_id)
) STRICT, WITHOUT ROWID;

ALTER TABLE workspaces ADD COLUMN preview_command TEXT NOT NULL DEFAULT '';

-- A takeover is recorded as a work run that has no agent and no worker. It holds its leases for as long as its task names it.
ALTER TABLE runs ADD COLUMN by_person INTEGER NOT NULL DEFAULT 0 CHECK (by_person IN (0, 1));
ALTER TABLE tasks ADD COLUMN takeover_run_id TEXT;
CREATE INDEX tasks_taken_over ON tasks (takeover_run_id) WHERE takeover_run_id IS NOT NULL;
