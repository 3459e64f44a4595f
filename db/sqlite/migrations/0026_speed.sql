-- +goose Up

-- The merges that share one check are a group, which has the id of the first. Each is made on top of the one in the place before it.
ALTER TABLE operations ADD COLUMN group_id TEXT;
ALTER TABLE operations ADD COLUMN group_place INTEGER NOT NULL DEFAULT 0;
ALTER TABLE operations ADD COLUMN committed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE operations ADD COLUMN suspect INTEGER NOT NULL DEFAULT 0;
ALTER TABLE operations ADD COLUMN orphaned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE operations ADD COLUMN alone INTEGER NOT NULL DEFAULT 0;
CREATE INDEX operations_group ON operations (group_id, group_place) WHERE group_id IS NOT NULL;

-- Set if the files that a command ran on had other tasks' work too, so that its failure blames no one task.
ALTER TABLE runs ADD COLUMN with_others INTEGER NOT NULL DEFAULT 0;

CREATE TABLE todo_tasks (
  -- A row for each task that is todo, derived from the other tables. See db/task_queue.go.
  seq INTEGER PRIMARY KEY REFERENCES tasks (seq) ON DELETE CASCADE,
  company_id TEXT NOT NULL,
  agent_id TEXT,
  -- What it waits for that can last long and is its own, such as a blocker, or ''.
  wait TEXT NOT NULL,
  -- One agent's tasks in one lane need the same folder.
  lane TEXT NOT NULL,
  urgency INTEGER NOT NULL,
  -- Set if that wait is for a budget, or for a task in the backlog.
  stuck INTEGER NOT NULL
) STRICT;
CREATE INDEX todo_tasks_queue ON todo_tasks (company_id, agent_id, wait, lane, urgency);
CREATE INDEX todo_tasks_stuck ON todo_tasks (company_id) WHERE stuck;
CREATE INDEX tasks_held ON tasks (held_by) WHERE held_by IS NOT NULL;
CREATE INDEX tasks_planning ON tasks (company_id) WHERE needs_plan AND status = 'todo';

CREATE TABLE todo_changes (
  -- The tasks whose row in todo_tasks may be out of date. Triggers add them, and the same transaction takes them out.
  task_id TEXT,
  -- Set if that also holds for the tasks that are a part of it or were delegated from it, at any depth.
  and_below INTEGER NOT NULL DEFAULT 0
) STRICT;
INSERT INTO todo_changes (task_id) SELECT id FROM tasks WHERE status = 'todo';

-- +goose StatementBegin
CREATE TRIGGER todo_task_insert AFTER INSERT ON tasks WHEN new.status = 'todo' OR new.parent_id IS NOT NULL BEGIN
  INSERT INTO todo_changes (task_id) VALUES (new.id), (new.parent_id);
END;
CREATE TRIGGER todo_task_update
AFTER UPDATE OF status, priority, assignee_agent_id, workspace_id, project_id, try_of, held_by, awaits_subtasks, context_id, context_agent_id ON tasks
WHEN 'todo' IN (old.status, new.status) BEGIN
  INSERT INTO todo_changes (task_id) VALUES (new.id);
END;
CREATE TRIGGER todo_task_awaited AFTER UPDATE OF status ON tasks
WHEN (old.status = 'backlog', old.status IN ('done', 'cancelled')) <> (new.status = 'backlog', new.status IN ('done', 'cancelled')) BEGIN
  INSERT INTO todo_changes VALUES (new.id, new.needs_plan), (new.parent_id, 0);
  INSERT INTO todo_changes (task_id) SELECT task_id FROM blockers WHERE blocker_id = new.id;
END;
CREATE TRIGGER todo_task_above AFTER UPDATE OF parent_id, delegated_from, needs_plan, budget_usd, budget_tokens ON tasks
WHEN (old.parent_id, old.delegated_from, old.needs_plan, old.budget_usd, old.budget_tokens)
  IS NOT (new.parent_id, new.delegated_from, new.needs_plan, new.budget_usd, new.budget_tokens) BEGIN
  INSERT INTO todo_changes VALUES (new.id, 1), (old.parent_id, 0), (new.parent_id, 0);
END;
CREATE TRIGGER todo_task_in_context AFTER UPDATE OF status ON tasks WHEN new.context_id IS NOT NULL BEGIN
  INSERT INTO todo_changes (task_id) SELECT id FROM tasks
    WHERE context_id = new.context_id AND context_agent_id = new.context_agent_id AND seq > new.seq AND +status = 'todo' ORDER BY seq LIMIT 1;
END;
CREATE TRIGGER todo_task_delete AFTER DELETE ON tasks BEGIN
  INSERT INTO todo_changes VALUES (old.id, 1), (old.parent_id, 0);
  INSERT INTO todo_changes (task_id) SELECT id FROM tasks
    WHERE context_id = old.context_id AND context_agent_id = old.context_agent_id AND seq > old.seq AND +status = 'todo' ORDER BY seq LIMIT 1;
END;
CREATE TRIGGER todo_blocker_insert AFTER INSERT ON blockers BEGIN
  INSERT INTO todo_changes (task_id) VALUES (new.task_id);
END;
CREATE TRIGGER todo_blocker_delete AFTER DELETE ON blockers BEGIN
  INSERT INTO todo_changes (task_id) VALUES (old.task_id);
END;
CREATE TRIGGER todo_approval_insert AFTER INSERT ON approvals WHEN new.holds_task BEGIN
  INSERT INTO todo_changes (task_id) VALUES (new.task_id);
END;
CREATE TRIGGER todo_approval_update AFTER UPDATE OF status, holds_task, task_id ON approvals BEGIN
  INSERT INTO todo_changes (task_id) VALUES (old.task_id), (new.task_id) UNION ALL SELECT id FROM tasks WHERE held_by = new.id;
END;
CREATE TRIGGER todo_approval_delete AFTER DELETE ON approvals WHEN old.status = 'pending' BEGIN
  INSERT INTO todo_changes (task_id) VALUES (old.task_id) UNION ALL SELECT id FROM tasks WHERE held_by = old.id;
END;
CREATE TRIGGER todo_spend_insert AFTER INSERT ON spend_totals BEGIN
  INSERT INTO todo_changes SELECT id, 1 FROM tasks WHERE id = new.owner_id AND (round(budget_usd * 1e6) <= new.micro_usd OR budget_tokens <= new.tokens);
END;
CREATE TRIGGER todo_spend_update AFTER UPDATE ON spend_totals BEGIN
  INSERT INTO todo_changes SELECT id, 1 FROM tasks WHERE id = new.owner_id
    AND (round(budget_usd * 1e6) <= new.micro_usd OR budget_tokens <= new.tokens) IS NOT (round(budget_usd * 1e6) <= old.micro_usd OR budget_tokens <= old.tokens);
END;
CREATE TRIGGER todo_spend_delete AFTER DELETE ON spend_totals BEGIN
  INSERT INTO todo_changes VALUES (old.owner_id, 1);
END;
CREATE TRIGGER todo_project_update AFTER UPDATE OF workspace_id ON projects WHEN old.workspace_id IS NOT new.workspace_id BEGIN
  INSERT INTO todo_changes (task_id) SELECT id FROM tasks WHERE project_id = new.id AND status = 'todo';
END;
CREATE TRIGGER todo_worktree_insert AFTER INSERT ON worktrees BEGIN
  INSERT INTO todo_changes (task_id) VALUES (new.id);
END;
CREATE TRIGGER todo_worktree_update AFTER UPDATE OF removed, branch ON worktrees BEGIN
  INSERT INTO todo_changes (task_id) VALUES (new.id);
END;
CREATE TRIGGER todo_worktree_delete AFTER DELETE ON worktrees BEGIN
  INSERT INTO todo_changes (task_id) VALUES (old.id);
END;
-- +goose StatementEnd
