-- +goose Up

-- Names only. No value is ever in the database.
CREATE TABLE secrets (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL COLLATE NOCASE UNIQUE,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;

CREATE TABLE secret_bindings (
  secret_id TEXT NOT NULL REFERENCES secrets (id),
  agent_id TEXT REFERENCES agents (id) ON DELETE CASCADE,
  connector_id TEXT REFERENCES connectors (id) ON DELETE CASCADE,
  variable TEXT NOT NULL,
  CHECK ((agent_id IS NULL) <> (connector_id IS NULL)),
  UNIQUE (agent_id, variable),
  UNIQUE (connector_id, variable)
) STRICT;
CREATE INDEX secret_bindings_secret ON secret_bindings (secret_id);
