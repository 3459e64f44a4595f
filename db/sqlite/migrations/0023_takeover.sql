-- +goose Up

ALTER TABLE workspaces ADD COLUMN preview_command TEXT NOT NULL DEFAULT '';

-- A takeover is recorded as a work run that has no agent and no worker. It holds its leases for as long as its task names it.
ALTER TABLE runs ADD COLUMN by_person INTEGER NOT NULL DEFAULT 0 CHECK (by_person IN (0, 1));
ALTER TABLE tasks ADD COLUMN takeover_run_id TEXT;
CREATE INDEX tasks_taken_over ON tasks (takeover_run_id) WHERE takeover_run_id IS NOT NULL;
