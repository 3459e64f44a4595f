-- +goose Up

-- A connector in trouble starts no run but one probe at a time, from probe_at on. failed_probes makes the pause grow.
ALTER TABLE connectors ADD trouble TEXT NOT NULL DEFAULT '' CHECK (trouble IN ('', 'unavailable', 'auth_required'));
ALTER TABLE connectors ADD trouble_detail TEXT NOT NULL DEFAULT '';
ALTER TABLE connectors ADD trouble_since TEXT;
ALTER TABLE connectors ADD probe_at TEXT;
ALTER TABLE connectors ADD probe_run_id TEXT;
ALTER TABLE connectors ADD failed_probes INTEGER NOT NULL DEFAULT 0;

-- reserved_until is when the weekly quota that has passed weekly_limit_percent is reset.
ALTER TABLE connectors ADD quota TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(quota));
ALTER TABLE connectors ADD weekly_limit_percent INTEGER;
ALTER TABLE connectors ADD reserved_until TEXT;

-- Without a CHECK, since SQLite cannot change one. The kinds are those of model.ApprovalKind.
ALTER TABLE approvals ADD new_kind TEXT NOT NULL DEFAULT 'question';
UPDATE approvals SET new_kind = kind;
ALTER TABLE approvals DROP COLUMN kind;
ALTER TABLE approvals RENAME COLUMN new_kind TO kind;

-- A command that has failed on a merged result is tried again, and then on the target. failure and failure_details are what the agent is told if the target passes.
ALTER TABLE operations ADD failed_stage TEXT NOT NULL DEFAULT '';
ALTER TABLE operations ADD failure TEXT NOT NULL DEFAULT '';
ALTER TABLE operations ADD failure_details TEXT NOT NULL DEFAULT '';
ALTER TABLE operations ADD flaky INTEGER NOT NULL DEFAULT 0;
-- A merge whose target is broken has the approval that says so, and waits until retry_at.
ALTER TABLE operations ADD held_by TEXT;
ALTER TABLE operations ADD retry_at TEXT;
CREATE INDEX operations_held ON operations (held_by) WHERE held_by IS NOT NULL;

-- How often in a row its runs were the first to find the provider in trouble, and until when it lets others go first.
ALTER TABLE tasks ADD false_alarms INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD retry_at TEXT;
CREATE INDEX tasks_retry ON tasks (retry_at) WHERE retry_at IS NOT NULL;
-- The approval without which its agent may make no more tasks.
ALTER TABLE tasks ADD held_by TEXT;
-- For a task that an agent made: the task of the person's, or the run without a task, that it all began with.
ALTER TABLE tasks ADD root_id TEXT;
WITH RECURSIVE made (id, root) AS (
  SELECT id, delegated_from FROM tasks k WHERE delegated_from IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM tasks WHERE id = k.delegated_from AND delegated_from IS NOT NULL)
  UNION SELECT k.id, made.root FROM made JOIN tasks k ON k.delegated_from = made.id
)
UPDATE tasks SET root_id = made.root FROM made WHERE made.id = tasks.id;
CREATE INDEX tasks_root ON tasks (root_id) WHERE root_id IS NOT NULL;

CREATE TABLE notes (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  workspace_id TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
  text TEXT NOT NULL,
  author TEXT NOT NULL,
  author_name TEXT NOT NULL,
  task_key TEXT NOT NULL DEFAULT '',
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX notes_workspace ON notes (workspace_id);
CREATE INDEX notes_company ON notes (company_id);
