-- +goose Up

-- Every record has a UUIDv7 id and a seq. Lists are ordered and paged by seq,
-- which a change of the wall clock cannot reorder. Times are RFC 3339 in UTC
-- with milliseconds, so they compare as text.

CREATE TABLE companies (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  mission TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('active', 'paused', 'archived')),
  key_prefix TEXT NOT NULL UNIQUE,
  last_task_number INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;

CREATE TABLE connectors (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  command TEXT NOT NULL DEFAULT '',
  model TEXT NOT NULL DEFAULT '',
  notes TEXT NOT NULL DEFAULT '',
  paused_until TEXT,
  rate_limits INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;

CREATE TABLE workspaces (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  local_path TEXT NOT NULL,
  real_path TEXT NOT NULL,
  -- The lease resource that stands for real_path.
  resource TEXT NOT NULL,
  repo_url TEXT NOT NULL,
  repo_ref TEXT NOT NULL,
  is_primary INTEGER NOT NULL CHECK (is_primary IN (0, 1)),
  isolation TEXT NOT NULL CHECK (isolation IN ('shared', 'worktree')),
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX workspaces_company ON workspaces (company_id);
CREATE UNIQUE INDEX workspaces_one_primary ON workspaces (company_id) WHERE is_primary;

CREATE TABLE agents (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  role TEXT NOT NULL,
  title TEXT NOT NULL,
  reports_to TEXT REFERENCES agents (id) ON DELETE SET NULL,
  capabilities TEXT NOT NULL,
  instructions TEXT NOT NULL,
  connector_id TEXT NOT NULL REFERENCES connectors (id),
  command TEXT NOT NULL CHECK (json_valid(command)),
  model TEXT NOT NULL,
  workspace_id TEXT REFERENCES workspaces (id) ON DELETE SET NULL,
  autonomy TEXT NOT NULL CHECK (autonomy IN ('read_only', 'ask', 'auto')),
  auto_resume INTEGER NOT NULL CHECK (auto_resume IN (0, 1)),
  published INTEGER NOT NULL CHECK (published IN (0, 1)),
  time_limit_seconds INTEGER NOT NULL CHECK (time_limit_seconds > 0),
  idle_limit_seconds INTEGER NOT NULL CHECK (idle_limit_seconds > 0),
  session_max_runs INTEGER,
  session_max_tokens INTEGER,
  session_max_age_hours INTEGER,
  -- 'running' is derived from runs, so that it cannot go stale.
  status TEXT NOT NULL CHECK (status IN ('idle', 'paused', 'pending_approval', 'terminated')),
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX agents_company ON agents (company_id);
CREATE INDEX agents_manager ON agents (reports_to);

CREATE TABLE goals (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  title TEXT NOT NULL,
  description TEXT NOT NULL,
  parent_id TEXT REFERENCES goals (id) ON DELETE SET NULL,
  owner_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  status TEXT NOT NULL CHECK (status IN ('planned', 'active', 'achieved', 'cancelled')),
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX goals_company ON goals (company_id);

CREATE TABLE projects (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  goal_id TEXT REFERENCES goals (id) ON DELETE SET NULL,
  lead_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  workspace_id TEXT REFERENCES workspaces (id) ON DELETE SET NULL,
  target_date TEXT,
  status TEXT NOT NULL CHECK (status IN ('planned', 'active', 'completed', 'cancelled')),
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX projects_company ON projects (company_id);

CREATE TABLE tasks (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  key TEXT NOT NULL UNIQUE,
  title TEXT NOT NULL,
  status TEXT NOT NULL
    CHECK (status IN ('backlog', 'todo', 'in_progress', 'in_review', 'blocked', 'done', 'cancelled')),
  priority TEXT NOT NULL CHECK (priority IN ('urgent', 'high', 'medium', 'low')),
  urgency INTEGER NOT NULL GENERATED ALWAYS AS
    (CASE priority WHEN 'urgent' THEN 0 WHEN 'high' THEN 1 WHEN 'medium' THEN 2 ELSE 3 END),
  project_id TEXT REFERENCES projects (id) ON DELETE SET NULL,
  parent_id TEXT REFERENCES tasks (id) ON DELETE SET NULL,
  workspace_id TEXT REFERENCES workspaces (id) ON DELETE SET NULL,
  assignee_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  awaits_subtasks INTEGER NOT NULL DEFAULT 0 CHECK (awaits_subtasks IN (0, 1)),
  auto_resumes INTEGER NOT NULL DEFAULT 0,
  blocked_reason TEXT,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  description TEXT NOT NULL,
  CHECK ((status = 'blocked') = (blocked_reason IS NOT NULL))
) STRICT;
CREATE INDEX tasks_company ON tasks (company_id);
CREATE INDEX tasks_status ON tasks (status, company_id);
CREATE INDEX tasks_assignee ON tasks (assignee_agent_id);
CREATE INDEX tasks_parent ON tasks (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX tasks_project ON tasks (project_id) WHERE project_id IS NOT NULL;
CREATE INDEX tasks_queue ON tasks (assignee_agent_id, urgency) WHERE status = 'todo';

CREATE TABLE blockers (
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  blocker_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  PRIMARY KEY (task_id, blocker_id),
  CHECK (task_id <> blocker_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX blockers_blocker ON blockers (blocker_id);

CREATE TABLE comments (
  -- Never reused, because sessions remember the last one that they were shown.
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  author TEXT NOT NULL,
  author_name TEXT NOT NULL,
  body TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX comments_task ON comments (task_id);

CREATE TABLE operations (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  status TEXT NOT NULL CHECK (status IN ('running', 'stopping', 'stopped', 'completed', 'failed')),
  epoch INTEGER NOT NULL DEFAULT 1,
  deadline TEXT,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX operations_task ON operations (task_id);
CREATE UNIQUE INDEX operations_one_open ON operations (task_id) WHERE status IN ('running', 'stopping');

CREATE TABLE sessions (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  connector_id TEXT NOT NULL,
  folder TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('active', 'rotated')),
  rotation_reason TEXT,
  cli_session_id TEXT NOT NULL DEFAULT '',
  cli_state TEXT NOT NULL DEFAULT '',
  run_count INTEGER NOT NULL DEFAULT 0,
  token_count INTEGER NOT NULL DEFAULT 0,
  comments_seen INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX sessions_task ON sessions (task_id);
CREATE INDEX sessions_agent ON sessions (agent_id);
CREATE UNIQUE INDEX sessions_one_active ON sessions (task_id) WHERE status = 'active';

CREATE TABLE runs (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  kind TEXT NOT NULL CHECK (kind IN ('work', 'review', 'reply', 'command')),
  task_id TEXT REFERENCES tasks (id) ON DELETE CASCADE,
  operation_id TEXT REFERENCES operations (id) ON DELETE CASCADE,
  epoch INTEGER NOT NULL,
  session_id TEXT REFERENCES sessions (id) ON DELETE CASCADE,
  agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  agent_name TEXT NOT NULL,
  workspace_id TEXT REFERENCES workspaces (id) ON DELETE SET NULL,
  folder TEXT NOT NULL,
  connector_id TEXT NOT NULL,
  model TEXT NOT NULL,
  status TEXT NOT NULL
    CHECK (status IN ('queued', 'running', 'succeeded', 'failed', 'stopped', 'expired', 'interrupted')),
  reason TEXT,
  -- Why a stop was asked for; set from the request until the run has ended.
  stop_request TEXT,
  attempt INTEGER NOT NULL DEFAULT 1,
  lease_ttl_ms INTEGER NOT NULL,
  token_hash TEXT,
  last_comment INTEGER NOT NULL,
  worker_pid INTEGER,
  journal_offset INTEGER NOT NULL DEFAULT 0,
  base_commit TEXT NOT NULL DEFAULT '',
  exit_code INTEGER,
  input_tokens INTEGER,
  output_tokens INTEGER,
  cached_tokens INTEGER,
  cost_usd REAL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  started_at TEXT,
  ended_at TEXT,
  detail TEXT NOT NULL DEFAULT '',
  stderr TEXT NOT NULL DEFAULT '',
  result TEXT NOT NULL DEFAULT '',
  handoff TEXT,
  CHECK ((status IN ('queued', 'running')) = (ended_at IS NULL))
) STRICT;
CREATE INDEX runs_company ON runs (company_id);
CREATE INDEX runs_task ON runs (task_id);
CREATE INDEX runs_agent ON runs (agent_id);
CREATE INDEX runs_operation ON runs (operation_id);
CREATE INDEX runs_session ON runs (session_id);
CREATE INDEX runs_with_handoff ON runs (id) WHERE handoff IS NOT NULL;
CREATE UNIQUE INDEX runs_token ON runs (token_hash) WHERE token_hash IS NOT NULL;
CREATE UNIQUE INDEX runs_one_live_per_task ON runs (task_id) WHERE ended_at IS NULL;
CREATE UNIQUE INDEX runs_one_live_per_agent ON runs (agent_id) WHERE ended_at IS NULL;
CREATE UNIQUE INDEX runs_one_live_per_session ON runs (session_id) WHERE ended_at IS NULL;
CREATE UNIQUE INDEX runs_one_live_per_folder ON runs (folder) WHERE ended_at IS NULL;

CREATE TABLE leases (
  -- The fencing token. AUTOINCREMENT keeps it rising after rows are deleted.
  token INTEGER PRIMARY KEY AUTOINCREMENT,
  resource TEXT NOT NULL UNIQUE,
  holder TEXT NOT NULL,
  granted_at TEXT NOT NULL
) STRICT;
CREATE INDEX leases_holder ON leases (holder);

-- The audit log, the transcripts and the live stream. It has no foreign keys,
-- so that the record of a removal outlives what was removed.
CREATE TABLE events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  at TEXT NOT NULL,
  type TEXT NOT NULL,
  transcript INTEGER NOT NULL CHECK (transcript IN (0, 1)),
  actor TEXT NOT NULL,
  subject_type TEXT NOT NULL,
  subject_id TEXT NOT NULL,
  company_id TEXT,
  task_id TEXT,
  operation_id TEXT,
  run_id TEXT,
  call_id TEXT,
  tool TEXT,
  is_error INTEGER NOT NULL CHECK (is_error IN (0, 1)),
  text TEXT NOT NULL,
  data TEXT
) STRICT;
CREATE INDEX events_run ON events (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX events_calls ON events (run_id, call_id) WHERE call_id IS NOT NULL;
CREATE INDEX events_state ON events (id) WHERE transcript = 0;
CREATE INDEX events_company_state ON events (company_id) WHERE transcript = 0;

-- +goose StatementBegin
CREATE TRIGGER runs_take_their_transcript AFTER DELETE ON runs BEGIN
  DELETE FROM events WHERE run_id = old.id AND transcript = 1;
END;
-- +goose StatementEnd

CREATE TABLE tokens (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  hash TEXT NOT NULL UNIQUE,
  scopes TEXT NOT NULL CHECK (json_valid(scopes)),
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;

CREATE TABLE settings (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT, WITHOUT ROWID;
