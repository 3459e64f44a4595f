-- +goose Up

ALTER TABLE companies ADD budget_monthly_usd REAL;
ALTER TABLE companies ADD budget_monthly_tokens INTEGER;

ALTER TABLE agents ADD budget_monthly_usd REAL;
ALTER TABLE agents ADD budget_monthly_tokens INTEGER;
ALTER TABLE agents ADD fallback_connector_id TEXT REFERENCES connectors (id);
ALTER TABLE agents ADD fallback_model TEXT NOT NULL DEFAULT '';
ALTER TABLE agents ADD heartbeat_seconds INTEGER;

ALTER TABLE tasks ADD budget_usd REAL;
ALTER TABLE tasks ADD budget_tokens INTEGER;
ALTER TABLE tasks ADD goal_id TEXT REFERENCES goals (id) ON DELETE SET NULL;
ALTER TABLE tasks ADD created_by TEXT NOT NULL DEFAULT 'user';
ALTER TABLE tasks ADD created_by_run_id TEXT;
-- How many agents' runs lie between it and something that a person or a routine asked for.
ALTER TABLE tasks ADD delegation INTEGER NOT NULL DEFAULT 0;
-- The task whose run made it, or that run if it had none.
ALTER TABLE tasks ADD delegated_from TEXT;
-- Set while its subtasks may not start before a plan is approved.
ALTER TABLE tasks ADD needs_plan INTEGER NOT NULL DEFAULT 0 CHECK (needs_plan IN (0, 1));
-- 'waiting' if it was stopped before it started, and 'all' if with its whole company.
ALTER TABLE tasks ADD stopped TEXT NOT NULL DEFAULT '';
UPDATE tasks SET stopped = 'waiting' WHERE blocked_reason LIKE 'It was stopped while it waited to start.%';
CREATE INDEX tasks_stopped ON tasks (company_id) WHERE stopped = 'all';
CREATE INDEX tasks_goal ON tasks (goal_id) WHERE goal_id IS NOT NULL;
CREATE INDEX tasks_delegated ON tasks (delegated_from) WHERE delegated_from IS NOT NULL;

CREATE TABLE approvals (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  kind TEXT NOT NULL CHECK (kind IN ('question', 'hire', 'plan', 'resume', 'budget', 'tool', 'conversation')),
  status TEXT NOT NULL CHECK (status IN ('pending', 'approved', 'denied', 'withdrawn')),
  task_id TEXT REFERENCES tasks (id) ON DELETE CASCADE,
  run_id TEXT,
  agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  agent_name TEXT NOT NULL,
  subject_id TEXT NOT NULL,
  -- Set if its task does not start while it is pending.
  holds_task INTEGER NOT NULL CHECK (holds_task IN (0, 1)),
  title TEXT NOT NULL,
  body TEXT NOT NULL,
  details TEXT,
  always INTEGER NOT NULL DEFAULT 0 CHECK (always IN (0, 1)),
  answer TEXT NOT NULL DEFAULT '',
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX approvals_company ON approvals (company_id, status);
CREATE INDEX approvals_task ON approvals (task_id, status) WHERE task_id IS NOT NULL;
CREATE INDEX approvals_run ON approvals (run_id) WHERE run_id IS NOT NULL;

CREATE TABLE channels (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  -- The two actors of a direct conversation, sorted. It is empty for a channel, which is open to all.
  members TEXT NOT NULL CHECK (json_valid(members)),
  -- The last message that the person has seen.
  read_up_to INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX channels_company ON channels (company_id);
CREATE UNIQUE INDEX channels_one_direct ON channels (company_id, members) WHERE members <> '[]';
INSERT INTO channels (id, company_id, name, description, members, created_at, updated_at)
SELECT id, id, 'general', '', '[]', created_at, created_at FROM companies;

CREATE TABLE messages (
  -- Never reused, because readers remember the last one that they have seen.
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  channel_id TEXT NOT NULL REFERENCES channels (id) ON DELETE CASCADE,
  author TEXT NOT NULL,
  author_name TEXT NOT NULL,
  body TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX messages_channel ON messages (channel_id);
CREATE INDEX messages_company ON messages (company_id);

-- A reason to start a reply run. It lasts until that run has ended.
CREATE TABLE wakes (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  agent_id TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
  task_id TEXT REFERENCES tasks (id) ON DELETE CASCADE,
  channel_id TEXT REFERENCES channels (id) ON DELETE CASCADE,
  cause TEXT NOT NULL CHECK (cause IN ('mention', 'blocked', 'heartbeat')),
  note TEXT NOT NULL,
  -- That of the run which caused it, so that the limit on tasks holds through a conversation.
  delegation INTEGER NOT NULL,
  -- The approval that it waits for, once agents have woken each other too often.
  held_by TEXT REFERENCES approvals (id) ON DELETE CASCADE,
  run_id TEXT REFERENCES runs (id) ON DELETE CASCADE,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX wakes_agent ON wakes (agent_id);
CREATE INDEX wakes_task ON wakes (task_id) WHERE task_id IS NOT NULL;
CREATE INDEX wakes_run ON wakes (run_id) WHERE run_id IS NOT NULL;

-- The wakes that agents have caused on a task or in a channel since the person last spoke there.
ALTER TABLE tasks ADD wake_chain INTEGER NOT NULL DEFAULT 0;
ALTER TABLE channels ADD wake_chain INTEGER NOT NULL DEFAULT 0;

ALTER TABLE runs ADD channel_id TEXT REFERENCES channels (id) ON DELETE SET NULL;
ALTER TABLE runs ADD autonomy TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD stop_reason TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD cost_estimated INTEGER NOT NULL DEFAULT 0 CHECK (cost_estimated IN (0, 1));
-- What the agent said when it reported that it cannot go on.
ALTER TABLE runs ADD obstacle TEXT NOT NULL DEFAULT '';
CREATE INDEX runs_channel ON runs (channel_id) WHERE channel_id IS NOT NULL;
-- A CLI's reply only reads, and so shares its folder.
DROP INDEX runs_one_live_per_folder;
CREATE UNIQUE INDEX runs_one_live_per_folder ON runs (folder) WHERE ended_at IS NULL AND kind <> 'reply';
