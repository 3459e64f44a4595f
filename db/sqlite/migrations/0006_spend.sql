-- +goose Up

-- What each run has spent. Only its company's removal takes a row away, so
-- that removing a task, an agent or a project resets no budget.
CREATE TABLE spend (
  run_id TEXT PRIMARY KEY,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  -- The time of its last report, which decides its day and its month.
  at TEXT NOT NULL,
  agent_id TEXT NOT NULL,
  agent_name TEXT NOT NULL,
  project_id TEXT NOT NULL,
  project_name TEXT NOT NULL,
  connector_id TEXT NOT NULL,
  model TEXT NOT NULL,
  -- Its task and those above that, as they were when it reported.
  task_ids TEXT NOT NULL CHECK (json_valid(task_ids)),
  input_tokens INTEGER,
  output_tokens INTEGER,
  cached_tokens INTEGER,
  cost_usd REAL,
  cost_estimated INTEGER NOT NULL CHECK (cost_estimated IN (0, 1))
) STRICT, WITHOUT ROWID;
CREATE INDEX spend_company ON spend (company_id, at);

-- The sums of spend for a company or an agent in a month (2026-01), and for a
-- task in all (''). Dollars are whole millionths, so that adding and taking away is exact.
CREATE TABLE spend_totals (
  owner_id TEXT NOT NULL,
  period TEXT NOT NULL,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  tokens INTEGER NOT NULL,
  micro_usd INTEGER NOT NULL,
  estimated_runs INTEGER NOT NULL,
  unpriced_runs INTEGER NOT NULL,
  unreported_runs INTEGER NOT NULL,
  PRIMARY KEY (owner_id, period)
) STRICT, WITHOUT ROWID;

-- What has been announced of a limit, so that it is said once.
CREATE TABLE budget_marks (
  owner_id TEXT NOT NULL,
  unit TEXT NOT NULL CHECK (unit IN ('usd', 'tokens')),
  period TEXT NOT NULL,
  amount REAL NOT NULL,
  state TEXT NOT NULL CHECK (state IN ('warning', 'spent')),
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  -- The last event before it.
  event_id INTEGER NOT NULL,
  PRIMARY KEY (owner_id, unit, period, amount, state)
) STRICT, WITHOUT ROWID;

CREATE TABLE prices (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  model TEXT UNIQUE COLLATE NOCASE,
  connector_id TEXT UNIQUE REFERENCES connectors (id) ON DELETE CASCADE,
  input REAL NOT NULL,
  cached REAL NOT NULL,
  output REAL NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  CHECK ((model IS NULL) <> (connector_id IS NULL))
) STRICT;

CREATE INDEX tasks_budgeted ON tasks (company_id) WHERE budget_usd IS NOT NULL OR budget_tokens IS NOT NULL;

INSERT INTO spend
SELECT r.id, r.company_id, coalesce(r.ended_at, r.updated_at), coalesce(r.agent_id, ''), r.agent_name,
  coalesce(p.id, ''), coalesce(p.name, ''), r.connector_id, r.model,
  (WITH RECURSIVE up (id) AS (SELECT r.task_id UNION SELECT parent_id FROM tasks JOIN up USING (id))
    SELECT json_group_array(id) FROM up WHERE id IS NOT NULL),
  r.input_tokens, r.output_tokens, r.cached_tokens, nullif(r.cost_usd, 0), 0
FROM runs r LEFT JOIN tasks k ON k.id = r.task_id LEFT JOIN projects p ON p.id = k.project_id
WHERE r.input_tokens IS NOT NULL OR (r.started_at IS NOT NULL AND r.ended_at IS NOT NULL
  AND r.connector_id NOT IN (SELECT id FROM connectors WHERE kind = 'process'));

INSERT INTO spend_totals
SELECT o.value, iif(o.key < 2, substr(s.at, 1, 7), ''), s.company_id,
  sum(coalesce(input_tokens + output_tokens, 0)), sum(CAST(round(coalesce(cost_usd, 0) * 1e6) AS INTEGER)), 0,
  sum(cost_usd IS NULL AND coalesce(input_tokens + output_tokens, 0) > 0),
  sum(cost_usd IS NULL AND coalesce(input_tokens + output_tokens, 0) = 0)
FROM spend s, json_each(replace('["' || s.company_id || '","' || s.agent_id || '",' || substr(s.task_ids, 2), ',]', ']')) o
WHERE o.value <> '' GROUP BY 1, 2;
