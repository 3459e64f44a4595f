-- +goose Up

-- With these the inbox finds its first items without reading the others.
CREATE INDEX tasks_halted ON tasks (company_id, status, urgency, updated_at, id) WHERE status IN ('blocked', 'in_review');
CREATE INDEX tasks_waiting ON tasks (company_id, assignee_agent_id, urgency, updated_at, id) WHERE status = 'todo';
CREATE INDEX runs_reason ON runs (company_id, reason, step, task_id) WHERE reason IS NOT NULL;

ALTER TABLE workspaces ADD COLUMN setup_inputs TEXT NOT NULL DEFAULT '[]';

-- A digest of the files that a command ran on, and of their set-up.
ALTER TABLE runs ADD COLUMN files_key TEXT NOT NULL DEFAULT '';
-- The name of the throwaway that its folder is in.
ALTER TABLE runs ADD COLUMN throwaway TEXT NOT NULL DEFAULT '';
UPDATE runs SET throwaway = operation_id || '.' || epoch WHERE ended_at IS NULL AND checkout <> '';

CREATE TABLE warm_folders (
  -- A row for each throwaway, and for each worktree that waits for another task. See db/workspace_warm.go.
  seq INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  workspace_id TEXT NOT NULL,
  -- The task that had it last, and for a throwaway the epoch of an operation.
  task_id TEXT NOT NULL,
  operation_id TEXT,
  epoch INTEGER NOT NULL DEFAULT 0,
  -- Its size, once it is parked.
  bytes INTEGER,
  used_at TEXT NOT NULL
) STRICT;
INSERT INTO warm_folders (name, workspace_id, task_id, operation_id, epoch, used_at)
  SELECT o.id || '.' || o.epoch, max(r.store), o.task_id, o.id, o.epoch, o.updated_at
  FROM operations o JOIN runs r ON r.operation_id = o.id AND r.epoch = o.epoch AND r.checkout <> ''
  WHERE o.status = 'running' GROUP BY o.id;
CREATE INDEX worktrees_root ON worktrees (root);
