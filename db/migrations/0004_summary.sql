-- +goose Up
-- The summary leaves out the runs of commands, and still reads nothing but this index.
DROP INDEX runs_by_day;
CREATE INDEX runs_by_day ON runs (company_id, created_at, kind, status, input_tokens, output_tokens, cost_usd, connector_id, started_at);
