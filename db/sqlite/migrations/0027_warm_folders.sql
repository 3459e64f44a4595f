-- +goose Up

-- With these the inbox finds its first items without reading the others.
CREATE INDEX tasks_halted ON tasks (company_id, status, urgency, updated_at, id) WHERE status IN ('blocked', 'in_review');
CREATE INDEX tasks_waiting ON tasks (company_id, assignee_agent_id, urgency, updated_at, id) WHERE status = 'todo';
CREATE INDEX runs_reason ON runs (company_id, reason, step, task_id) WHERE reason IS NOT NULL;
