-- +goose Up

CREATE TABLE tool_rules (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  agent_id TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
  tool TEXT NOT NULL,
  target TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  UNIQUE (agent_id, tool, target)
) STRICT;

-- The approval of a tool call, for as long as no run has taken its answer.
CREATE TABLE waiting_calls (
  id TEXT PRIMARY KEY REFERENCES approvals (id) ON DELETE CASCADE,
  -- The worker's own name for it.
  number INTEGER NOT NULL,
  tool TEXT NOT NULL
) STRICT;
