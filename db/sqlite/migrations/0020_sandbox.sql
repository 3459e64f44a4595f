-- +goose Up

-- SQLite cannot change a CHECK, so each of these two columns gives way to a new one.
ALTER TABLE agents ADD new_autonomy TEXT NOT NULL DEFAULT 'ask' CHECK (new_autonomy IN ('read_only', 'ask', 'sandboxed', 'auto'));
UPDATE agents SET new_autonomy = autonomy;
ALTER TABLE agents DROP COLUMN autonomy;
ALTER TABLE agents RENAME COLUMN new_autonomy TO autonomy;

ALTER TABLE approvals ADD new_kind TEXT NOT NULL DEFAULT 'question' CHECK (new_kind IN ('question', 'hire', 'plan', 'resume', 'budget', 'tool', 'conversation', 'host'));
UPDATE approvals SET new_kind = kind;
ALTER TABLE approvals DROP COLUMN kind;
ALTER TABLE approvals RENAME COLUMN new_kind TO kind;

ALTER TABLE workspaces ADD sandbox TEXT NOT NULL DEFAULT '{"hosts":[],"read":[],"write":[]}' CHECK (json_valid(sandbox));
ALTER TABLE runs ADD sandboxed INTEGER NOT NULL DEFAULT 0;

-- Who has been refused the host of an approval: a task, or a run that has none. "Allow once" is for these.
CREATE TABLE refused_hosts (
  asker_id TEXT NOT NULL,
  approval_id TEXT NOT NULL REFERENCES approvals (id) ON DELETE CASCADE,
  host TEXT NOT NULL,
  PRIMARY KEY (asker_id, approval_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX refused_hosts_approval ON refused_hosts (approval_id);
