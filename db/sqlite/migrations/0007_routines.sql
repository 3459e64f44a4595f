-- +goose Up

CREATE TABLE routines (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  title TEXT NOT NULL,
  description TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('active', 'paused')),
  schedule TEXT NOT NULL,
  time_zone TEXT NOT NULL,
  catch_up INTEGER NOT NULL CHECK (catch_up IN (0, 1)),
  overlap INTEGER NOT NULL CHECK (overlap IN (0, 1)),
  priority TEXT NOT NULL CHECK (priority IN ('urgent', 'high', 'medium', 'low')),
  assignee_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  reviewer_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  project_id TEXT REFERENCES projects (id) ON DELETE SET NULL,
  workspace_id TEXT REFERENCES workspaces (id) ON DELETE SET NULL,
  criteria TEXT NOT NULL CHECK (json_valid(criteria)),
  token_hash TEXT,
  -- The first firing that has not been dealt with. It moves with that firing's transaction.
  next_at TEXT,
  last_task_id TEXT REFERENCES tasks (id) ON DELETE SET NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  CHECK ((next_at IS NOT NULL) = (status = 'active' AND schedule <> ''))
) STRICT;
CREATE INDEX routines_company ON routines (company_id);
CREATE INDEX routines_next ON routines (next_at) WHERE next_at IS NOT NULL;
CREATE INDEX routines_last_task ON routines (last_task_id) WHERE last_task_id IS NOT NULL;

CREATE TABLE firings (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  routine_id TEXT NOT NULL REFERENCES routines (id) ON DELETE CASCADE,
  cause TEXT NOT NULL CHECK (cause IN ('schedule', 'catch_up', 'webhook', 'manual')),
  outcome TEXT NOT NULL CHECK (outcome IN ('created', 'skipped', 'missed', 'failed')),
  due_at TEXT,
  task_id TEXT REFERENCES tasks (id) ON DELETE SET NULL,
  detail TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX firings_routine ON firings (routine_id);
CREATE INDEX firings_task ON firings (task_id) WHERE task_id IS NOT NULL;
CREATE UNIQUE INDEX firings_once ON firings (routine_id, due_at) WHERE due_at IS NOT NULL;

-- How far an agent with a heartbeat has looked.
CREATE TABLE heartbeats (
  agent_id TEXT PRIMARY KEY REFERENCES agents (id) ON DELETE CASCADE,
  looked_at TEXT NOT NULL,
  last_event INTEGER NOT NULL,
  last_comment INTEGER NOT NULL,
  last_message INTEGER NOT NULL,
  -- How many beats have woken it since the person or a routine last did something.
  streak INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE VIEW newest AS SELECT
  (SELECT coalesce(max(id), 0) FROM events) AS last_event,
  (SELECT coalesce(max(seq), 0) FROM comments) AS last_comment,
  (SELECT coalesce(max(seq), 0) FROM messages) AS last_message;

INSERT INTO heartbeats SELECT id, updated_at, newest.*, 0 FROM agents, newest WHERE heartbeat_seconds IS NOT NULL;

-- What came before an agent got its heartbeat is not news.
-- +goose StatementBegin
CREATE TRIGGER heartbeats_begin AFTER INSERT ON agents WHEN new.heartbeat_seconds IS NOT NULL BEGIN
  INSERT INTO heartbeats SELECT new.id, new.updated_at, newest.*, 0 FROM newest;
END;
CREATE TRIGGER heartbeats_switch AFTER UPDATE OF heartbeat_seconds ON agents
WHEN (old.heartbeat_seconds IS NULL) <> (new.heartbeat_seconds IS NULL) BEGIN
  DELETE FROM heartbeats WHERE agent_id = new.id;
  INSERT INTO heartbeats SELECT new.id, new.updated_at, newest.*, 0 FROM newest WHERE new.heartbeat_seconds IS NOT NULL;
END;
-- +goose StatementEnd

-- The runs that heartbeats started. Their wakes do not outlast them.
CREATE TABLE heartbeat_runs (run_id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE) STRICT, WITHOUT ROWID;

-- +goose StatementBegin
CREATE TRIGGER heartbeat_runs_begin AFTER UPDATE OF run_id ON wakes WHEN new.cause = 'heartbeat' AND new.run_id IS NOT NULL BEGIN
  INSERT OR IGNORE INTO heartbeat_runs VALUES (new.run_id);
END;
-- +goose StatementEnd
