-- +goose Up

ALTER TABLE workspaces ADD delivery TEXT NOT NULL DEFAULT 'merge' CHECK (delivery IN ('merge', 'pull_request'));
ALTER TABLE workspaces ADD draft_pull_requests INTEGER NOT NULL DEFAULT 0;
ALTER TABLE workspaces ADD issue_label TEXT NOT NULL DEFAULT '';
ALTER TABLE workspaces ADD issue_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL;

-- Set if it goes by pull request whatever its workspace says. Its target is then upstream_branch of upstream_remote.
ALTER TABLE worktrees ADD wants_pull_request INTEGER NOT NULL DEFAULT 0;
ALTER TABLE worktrees ADD upstream_remote TEXT NOT NULL DEFAULT '';
ALTER TABLE worktrees ADD upstream_branch TEXT NOT NULL DEFAULT '';

-- A merge that pushes its result. While its remote is in trouble it waits until retry_at.
ALTER TABLE operations ADD pushes INTEGER NOT NULL DEFAULT 0;
ALTER TABLE operations ADD has_push_hook INTEGER NOT NULL DEFAULT 0;
ALTER TABLE operations ADD brings_nothing INTEGER NOT NULL DEFAULT 0;
ALTER TABLE operations ADD remote_trouble TEXT NOT NULL DEFAULT '';
ALTER TABLE operations ADD remote_tries INTEGER NOT NULL DEFAULT 0;
CREATE INDEX operations_retry ON operations (retry_at) WHERE retry_at IS NOT NULL;

ALTER TABLE submissions ADD pull_request_title TEXT NOT NULL DEFAULT '';
ALTER TABLE submissions ADD pull_request_body TEXT NOT NULL DEFAULT '';

ALTER TABLE tasks ADD issue_url TEXT;
CREATE INDEX tasks_issue ON tasks (issue_url) WHERE issue_url IS NOT NULL;

-- The last pull request of a task, whose id it has. model.PullRequest explains the columns.
CREATE TABLE pull_requests (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE REFERENCES tasks (id) ON DELETE CASCADE,
  state TEXT NOT NULL DEFAULT '' CHECK (state IN ('', 'pushed', 'open', 'merged', 'closed')),
  url TEXT NOT NULL DEFAULT '',
  draft INTEGER NOT NULL DEFAULT 0,
  conflict INTEGER NOT NULL DEFAULT 0,
  checks TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(checks)),
  reviews TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(reviews)),
  left_to_do TEXT NOT NULL DEFAULT '',
  problem TEXT NOT NULL DEFAULT '',
  remote TEXT NOT NULL DEFAULT '',
  branch TEXT NOT NULL DEFAULT '',
  mending INTEGER NOT NULL DEFAULT 0,
  wants_draft INTEGER,
  description TEXT NOT NULL DEFAULT '',
  submission_id TEXT NOT NULL DEFAULT '',
  fetched TEXT NOT NULL DEFAULT '',
  replaced TEXT NOT NULL DEFAULT '',
  pushing TEXT NOT NULL DEFAULT '',
  pushing_from TEXT NOT NULL DEFAULT '',
  pushed TEXT NOT NULL DEFAULT '',
  pushed_from TEXT NOT NULL DEFAULT '',
  pushed_run INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX pull_requests_open ON pull_requests (state) WHERE state = 'open';

-- Nothing says which submission an earlier pull request has, so its task stays in the inbox until it is accepted.
INSERT INTO pull_requests (id, state, url, branch, pushed, submission_id, created_at, updated_at)
  SELECT w.id, 'open', w.pull_request_url, w.branch, w.pushed, iif(k.status IN ('done', 'cancelled'), '', 'unknown'), w.updated_at, w.updated_at
  FROM worktrees w JOIN tasks k ON k.id = w.id WHERE w.pull_request_url IS NOT NULL;
UPDATE worktrees SET wants_pull_request = 1 WHERE pull_request_url IS NOT NULL AND merge_commit = '';
ALTER TABLE worktrees DROP COLUMN pull_request_url;
ALTER TABLE worktrees DROP COLUMN pushed;

-- What a task has been given from GitHub, or has asked the person about, so that nothing comes twice.
CREATE TABLE taken_feedback (
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  key TEXT NOT NULL,
  PRIMARY KEY (task_id, key)
) STRICT, WITHOUT ROWID;

-- The issues that have become tasks. A row outlasts its task, which the label would otherwise bring back.
CREATE TABLE taken_issues (
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  key TEXT NOT NULL,
  PRIMARY KEY (company_id, key)
) STRICT, WITHOUT ROWID;

CREATE INDEX approvals_github ON approvals (subject_id) WHERE kind = 'github';
