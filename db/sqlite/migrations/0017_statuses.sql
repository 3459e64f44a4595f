-- +goose Up

-- Set while a status is the person's choice, and does not come from the tasks.
ALTER TABLE goals ADD status_by_hand INTEGER NOT NULL DEFAULT 0 CHECK (status_by_hand IN (0, 1));
ALTER TABLE projects ADD status_by_hand INTEGER NOT NULL DEFAULT 0 CHECK (status_by_hand IN (0, 1));
CREATE INDEX goals_parent ON goals (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX projects_goal ON projects (goal_id) WHERE goal_id IS NOT NULL;

-- Format 16 set a status by itself only for a launch, so every other one was chosen.
UPDATE goals SET status_by_hand = 1 WHERE status = 'cancelled'
  OR status <> 'planned' AND NOT EXISTS (SELECT 1 FROM tasks WHERE goal_id = goals.id);
UPDATE projects SET status_by_hand = 1 WHERE status IN ('completed', 'cancelled')
  OR status = 'active' AND NOT EXISTS (SELECT 1 FROM tasks WHERE project_id = projects.id AND goal_id IS NOT NULL);

-- The projects whose status has yet to be worked out from their tasks. Opening the database does that.
CREATE TABLE unchecked_projects (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
INSERT INTO unchecked_projects SELECT id FROM projects;

-- Set once what the task asks for is no longer what this review judges.
ALTER TABLE reviews ADD outdated INTEGER NOT NULL DEFAULT 0 CHECK (outdated IN (0, 1));
WITH
  asked AS (
    SELECT r.id, c.value ->> 'text' AS text, c.value ->> 'command' AS command
    FROM reviews r JOIN tasks k ON k.id = r.task_id, json_each(k.criteria) c),
  judged AS (
    SELECT r.id, v.value ->> 'text' AS text, v.value ->> 'command' AS command
    FROM reviews r, json_each(r.verdicts) v)
UPDATE reviews SET outdated = 1
WHERE (status = 'passed' OR seq = (SELECT max(seq) FROM reviews last WHERE last.task_id = reviews.task_id)) AND id IN (
  SELECT id FROM (SELECT * FROM asked EXCEPT SELECT * FROM judged)
  UNION SELECT id FROM (SELECT * FROM judged WHERE text IS NOT 'The work does what the task asks.' EXCEPT SELECT * FROM asked));

-- The set-up command that last succeeded in the workspace's own folder. Those that are
-- stored were written for worktrees, and an upgrade must not run them among the person's files.
ALTER TABLE workspaces ADD set_up_with TEXT NOT NULL DEFAULT '';
UPDATE workspaces SET set_up_with = setup_command;
