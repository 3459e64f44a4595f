-- +goose Up

ALTER TABLE companies ADD auto_accept INTEGER NOT NULL DEFAULT 0 CHECK (auto_accept IN (0, 1));
ALTER TABLE companies ADD auto_send_back INTEGER NOT NULL DEFAULT 0 CHECK (auto_send_back IN (0, 1));
ALTER TABLE companies ADD max_rounds INTEGER NOT NULL DEFAULT 3;

ALTER TABLE workspaces ADD setup_command TEXT NOT NULL DEFAULT '';
ALTER TABLE workspaces ADD check_command TEXT NOT NULL DEFAULT '';
ALTER TABLE workspaces ADD copy_files TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(copy_files));
-- The top of the git work tree that held real_path when it was last looked at, or ''.
ALTER TABLE workspaces ADD repository TEXT NOT NULL DEFAULT '';

ALTER TABLE tasks ADD reviewer_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL;
ALTER TABLE tasks ADD criteria TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(criteria));
-- How often in a row it went back to its agent with no person deciding so.
ALTER TABLE tasks ADD rounds INTEGER NOT NULL DEFAULT 0;
CREATE INDEX tasks_reviewer ON tasks (reviewer_agent_id) WHERE reviewer_agent_id IS NOT NULL;

ALTER TABLE comments ADD path TEXT NOT NULL DEFAULT '';
ALTER TABLE comments ADD line INTEGER NOT NULL DEFAULT 0;
ALTER TABLE comments ADD quote TEXT NOT NULL DEFAULT '';

ALTER TABLE leases ADD label TEXT NOT NULL DEFAULT 'another run';

ALTER TABLE operations ADD kind TEXT NOT NULL DEFAULT 'work' CHECK (kind IN ('work', 'review', 'merge'));
-- The next thing to do. It moves in the transaction that ends the last one, so a crash repeats no step that ended.
ALTER TABLE operations ADD stage TEXT NOT NULL DEFAULT 'work';
ALTER TABLE operations ADD batch_id TEXT;
ALTER TABLE operations ADD detail TEXT NOT NULL DEFAULT '';
ALTER TABLE operations ADD stop_reason TEXT NOT NULL DEFAULT '';
ALTER TABLE operations ADD message TEXT NOT NULL DEFAULT '';
ALTER TABLE operations ADD requested_by TEXT NOT NULL DEFAULT 'system';
ALTER TABLE operations ADD rollback_run_id TEXT;
-- Set while the app itself is at a stage that has no run.
ALTER TABLE operations ADD in_job INTEGER NOT NULL DEFAULT 0;
ALTER TABLE operations ADD set_up INTEGER NOT NULL DEFAULT 0;
ALTER TABLE operations ADD merge_onto TEXT NOT NULL DEFAULT '';
ALTER TABLE operations ADD merge_commit TEXT NOT NULL DEFAULT '';
ALTER TABLE operations ADD merge_tries INTEGER NOT NULL DEFAULT 0;
DROP INDEX operations_one_open;
CREATE UNIQUE INDEX operations_one_active ON operations (task_id) WHERE status IN ('running', 'stopping') AND stage <> 'queued';
CREATE INDEX operations_open ON operations (stage) WHERE status IN ('running', 'stopping');
CREATE INDEX operations_deadline ON operations (deadline) WHERE status = 'running' AND deadline IS NOT NULL;
CREATE INDEX operations_company ON operations (company_id);
CREATE INDEX operations_batch ON operations (batch_id) WHERE batch_id IS NOT NULL;

ALTER TABLE runs ADD step TEXT NOT NULL DEFAULT 'work';
ALTER TABLE runs ADD command TEXT NOT NULL DEFAULT '';
-- The workspace's own folder if it is in git, which outlives a worktree of it.
ALTER TABLE runs ADD origin TEXT NOT NULL DEFAULT '';
-- What a throwaway worktree is to hold for this run.
ALTER TABLE runs ADD checkout TEXT NOT NULL DEFAULT '';
-- base_commit and end_commit are the run's two checkpoints.
ALTER TABLE runs ADD end_commit TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD rewind_id TEXT;
-- Set if what the run left in its worktree could not be committed.
ALTER TABLE runs ADD uncommitted INTEGER NOT NULL DEFAULT 0;

-- It has no foreign key to its task, since a worktree with work in it outlives that.
CREATE TABLE worktrees (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_key TEXT NOT NULL,
  workspace_id TEXT NOT NULL,
  origin TEXT NOT NULL,
  root TEXT NOT NULL,
  folder TEXT NOT NULL,
  branch TEXT NOT NULL DEFAULT '',
  target TEXT NOT NULL DEFAULT '',
  set_up INTEGER NOT NULL DEFAULT 0,
  behind INTEGER NOT NULL DEFAULT 0,
  removed INTEGER NOT NULL DEFAULT 0,
  kept TEXT,
  pull_request_url TEXT,
  merge_onto TEXT NOT NULL DEFAULT '',
  merge_commit TEXT NOT NULL DEFAULT '',
  merged_run INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX worktrees_present ON worktrees (workspace_id) WHERE NOT removed;

CREATE TABLE submissions (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  run_id TEXT NOT NULL UNIQUE REFERENCES runs (id) ON DELETE CASCADE,
  summary TEXT NOT NULL,
  artifacts TEXT NOT NULL CHECK (json_valid(artifacts)),
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX submissions_task ON submissions (task_id);

CREATE TABLE reviews (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  submission_id TEXT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
  operation_id TEXT NOT NULL UNIQUE REFERENCES operations (id) ON DELETE CASCADE,
  status TEXT NOT NULL CHECK (status IN ('running', 'passed', 'failed', 'undecided', 'incomplete')),
  verdicts TEXT NOT NULL CHECK (json_valid(verdicts)),
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX reviews_task ON reviews (task_id);
CREATE INDEX reviews_submission ON reviews (submission_id);

CREATE TABLE rewinds (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  run_id TEXT NOT NULL,
  last_run INTEGER NOT NULL,
  file_count INTEGER NOT NULL,
  prior_status TEXT NOT NULL,
  prior_reason TEXT,
  undone_at TEXT,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX rewinds_task ON rewinds (task_id);

-- The checkpoints of removed runs, until their refs have been dropped.
CREATE TABLE unwanted_checkpoints (run_id TEXT PRIMARY KEY, origin TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- +goose StatementBegin
CREATE TRIGGER runs_take_their_checkpoints AFTER DELETE ON runs WHEN old.origin <> '' AND old.kind = 'work' BEGIN
  INSERT INTO unwanted_checkpoints VALUES (old.id, old.origin);
END;
-- +goose StatementEnd

CREATE TABLE idempotency_keys (
  actor TEXT NOT NULL,
  key TEXT NOT NULL,
  request TEXT NOT NULL,
  result TEXT NOT NULL,
  created_at TEXT NOT NULL,
  PRIMARY KEY (actor, key)
) STRICT;
CREATE INDEX idempotency_keys_age ON idempotency_keys (created_at);
