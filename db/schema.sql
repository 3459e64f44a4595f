-- Format 27, as sqlite/migrations adds up to. It is only for reading: "make generate" writes it, and nothing runs it.

CREATE TABLE companies (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  mission TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('active', 'paused', 'archived')),
  key_prefix TEXT NOT NULL UNIQUE,
  last_task_number INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  auto_accept INTEGER NOT NULL DEFAULT 0 CHECK (auto_accept IN (0, 1)),
  auto_send_back INTEGER NOT NULL DEFAULT 0 CHECK (auto_send_back IN (0, 1)),
  max_rounds INTEGER NOT NULL DEFAULT 3,
  budget_monthly_usd REAL,
  budget_monthly_tokens INTEGER
) STRICT;

CREATE TABLE connectors (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  command TEXT NOT NULL DEFAULT '',
  model TEXT NOT NULL DEFAULT '',
  notes TEXT NOT NULL DEFAULT '',
  paused_until TEXT,
  rate_limits INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  -- A connector in trouble starts no run but one probe at a time, from probe_at on. failed_probes makes the pause grow.
  trouble TEXT NOT NULL DEFAULT '' CHECK (trouble IN ('', 'unavailable', 'auth_required')),
  trouble_detail TEXT NOT NULL DEFAULT '',
  trouble_since TEXT,
  probe_at TEXT,
  probe_run_id TEXT,
  failed_probes INTEGER NOT NULL DEFAULT 0,
  -- reserved_until is when the weekly quota that has passed weekly_limit_percent is reset.
  quota TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(quota)),
  weekly_limit_percent INTEGER,
  reserved_until TEXT
) STRICT;

CREATE TABLE workspaces (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  local_path TEXT NOT NULL,
  real_path TEXT NOT NULL,
  -- The lease resource that stands for real_path.
  resource TEXT NOT NULL,
  repo_url TEXT NOT NULL,
  repo_ref TEXT NOT NULL,
  is_primary INTEGER NOT NULL CHECK (is_primary IN (0, 1)),
  isolation TEXT NOT NULL CHECK (isolation IN ('shared', 'worktree')),
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  setup_command TEXT NOT NULL DEFAULT '',
  check_command TEXT NOT NULL DEFAULT '',
  copy_files TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(copy_files)),
  -- The top of the git work tree that held real_path when it was last looked at, or ''.
  repository TEXT NOT NULL DEFAULT '',
  -- The set-up command that last succeeded in the workspace's own folder. Those that are
  -- stored were written for worktrees, and an upgrade must not run them among the person's files.
  set_up_with TEXT NOT NULL DEFAULT '',
  base_branch TEXT NOT NULL DEFAULT '',
  merge_method TEXT NOT NULL DEFAULT 'squash' CHECK (merge_method IN ('squash', 'merge', 'rebase')),
  sandbox TEXT NOT NULL DEFAULT '{"hosts":[],"read":[],"write":[]}' CHECK (json_valid(sandbox)),
  preview_command TEXT NOT NULL DEFAULT '',
  delivery TEXT NOT NULL DEFAULT 'merge' CHECK (delivery IN ('merge', 'pull_request')),
  draft_pull_requests INTEGER NOT NULL DEFAULT 0,
  issue_label TEXT NOT NULL DEFAULT '',
  issue_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  setup_inputs TEXT NOT NULL DEFAULT '[]'
) STRICT;
CREATE INDEX workspaces_company ON workspaces (company_id);
CREATE UNIQUE INDEX workspaces_one_primary ON workspaces (company_id) WHERE is_primary;

CREATE TABLE agents (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  role TEXT NOT NULL,
  title TEXT NOT NULL,
  reports_to TEXT REFERENCES agents (id) ON DELETE SET NULL,
  capabilities TEXT NOT NULL,
  instructions TEXT NOT NULL,
  connector_id TEXT NOT NULL REFERENCES connectors (id),
  command TEXT NOT NULL CHECK (json_valid(command)),
  model TEXT NOT NULL,
  workspace_id TEXT REFERENCES workspaces (id) ON DELETE SET NULL,
  auto_resume INTEGER NOT NULL CHECK (auto_resume IN (0, 1)),
  published INTEGER NOT NULL CHECK (published IN (0, 1)),
  time_limit_seconds INTEGER NOT NULL CHECK (time_limit_seconds > 0),
  idle_limit_seconds INTEGER NOT NULL CHECK (idle_limit_seconds > 0),
  session_max_runs INTEGER,
  session_max_tokens INTEGER,
  session_max_age_hours INTEGER,
  -- 'running' is derived from runs, so that it cannot go stale.
  status TEXT NOT NULL CHECK (status IN ('idle', 'paused', 'pending_approval', 'terminated')),
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  budget_monthly_usd REAL,
  budget_monthly_tokens INTEGER,
  fallback_connector_id TEXT REFERENCES connectors (id),
  fallback_model TEXT NOT NULL DEFAULT '',
  heartbeat_seconds INTEGER,
  autonomy TEXT NOT NULL DEFAULT 'ask' CHECK (autonomy IN ('read_only', 'ask', 'sandboxed', 'auto')),
  effort TEXT NOT NULL DEFAULT '',
  concurrency INTEGER NOT NULL DEFAULT 1 CHECK (concurrency > 0)
) STRICT;
CREATE INDEX agents_company ON agents (company_id);
CREATE INDEX agents_manager ON agents (reports_to);
CREATE TRIGGER heartbeats_begin AFTER INSERT ON agents WHEN new.heartbeat_seconds IS NOT NULL BEGIN
  INSERT INTO heartbeats SELECT new.id, new.updated_at, newest.*, 0 FROM newest;
END;
CREATE TRIGGER heartbeats_switch AFTER UPDATE OF heartbeat_seconds ON agents
WHEN (old.heartbeat_seconds IS NULL) <> (new.heartbeat_seconds IS NULL) BEGIN
  DELETE FROM heartbeats WHERE agent_id = new.id;
  INSERT INTO heartbeats SELECT new.id, new.updated_at, newest.*, 0 FROM newest WHERE new.heartbeat_seconds IS NOT NULL;
END;

CREATE TABLE goals (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  title TEXT NOT NULL,
  description TEXT NOT NULL,
  parent_id TEXT REFERENCES goals (id) ON DELETE SET NULL,
  owner_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  status TEXT NOT NULL CHECK (status IN ('planned', 'active', 'achieved', 'cancelled')),
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  -- Set while a status is the person's choice, and does not come from the tasks.
  status_by_hand INTEGER NOT NULL DEFAULT 0 CHECK (status_by_hand IN (0, 1))
) STRICT;
CREATE INDEX goals_company ON goals (company_id);
CREATE INDEX goals_parent ON goals (parent_id) WHERE parent_id IS NOT NULL;

CREATE TABLE projects (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  goal_id TEXT REFERENCES goals (id) ON DELETE SET NULL,
  lead_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  workspace_id TEXT REFERENCES workspaces (id) ON DELETE SET NULL,
  target_date TEXT,
  status TEXT NOT NULL CHECK (status IN ('planned', 'active', 'completed', 'cancelled')),
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  status_by_hand INTEGER NOT NULL DEFAULT 0 CHECK (status_by_hand IN (0, 1))
) STRICT;
CREATE INDEX projects_company ON projects (company_id);
CREATE INDEX projects_goal ON projects (goal_id) WHERE goal_id IS NOT NULL;
CREATE TRIGGER todo_project_update AFTER UPDATE OF workspace_id ON projects WHEN old.workspace_id IS NOT new.workspace_id BEGIN
  INSERT INTO todo_changes (task_id) SELECT id FROM tasks WHERE project_id = new.id AND status = 'todo';
END;

CREATE TABLE tasks (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  key TEXT NOT NULL UNIQUE,
  title TEXT NOT NULL,
  status TEXT NOT NULL
    CHECK (status IN ('backlog', 'todo', 'in_progress', 'in_review', 'blocked', 'done', 'cancelled')),
  priority TEXT NOT NULL CHECK (priority IN ('urgent', 'high', 'medium', 'low')),
  urgency INTEGER NOT NULL GENERATED ALWAYS AS
    (CASE priority WHEN 'urgent' THEN 0 WHEN 'high' THEN 1 WHEN 'medium' THEN 2 ELSE 3 END),
  project_id TEXT REFERENCES projects (id) ON DELETE SET NULL,
  parent_id TEXT REFERENCES tasks (id) ON DELETE SET NULL,
  workspace_id TEXT REFERENCES workspaces (id) ON DELETE SET NULL,
  assignee_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  awaits_subtasks INTEGER NOT NULL DEFAULT 0 CHECK (awaits_subtasks IN (0, 1)),
  auto_resumes INTEGER NOT NULL DEFAULT 0,
  blocked_reason TEXT,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  description TEXT NOT NULL,
  reviewer_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  criteria TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(criteria)),
  -- How often in a row it went back to its agent with no person deciding so.
  rounds INTEGER NOT NULL DEFAULT 0,
  budget_usd REAL,
  budget_tokens INTEGER,
  goal_id TEXT REFERENCES goals (id) ON DELETE SET NULL,
  created_by TEXT NOT NULL DEFAULT 'user',
  created_by_run_id TEXT,
  -- How many agents' runs lie between it and something that a person or a routine asked for.
  delegation INTEGER NOT NULL DEFAULT 0,
  -- The task whose run made it, or that run if it had none.
  delegated_from TEXT,
  -- Set while its subtasks may not start before a plan is approved.
  needs_plan INTEGER NOT NULL DEFAULT 0 CHECK (needs_plan IN (0, 1)),
  -- 'waiting' if it was stopped before it started, and 'all' if with its whole company.
  stopped TEXT NOT NULL DEFAULT '',
  -- The wakes that agents have caused on a task or in a channel since the person last spoke there.
  wake_chain INTEGER NOT NULL DEFAULT 0,
  -- Set on a task that came over A2A: its context, and the agent that was addressed, whoever has the task now.
  context_id TEXT,
  context_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  base_branch TEXT NOT NULL DEFAULT '',
  -- How often in a row its runs were the first to find the provider in trouble, and until when it lets others go first.
  false_alarms INTEGER NOT NULL DEFAULT 0,
  retry_at TEXT,
  -- The approval without which its agent may make no more tasks.
  held_by TEXT,
  -- For a task that an agent made: the task of the person's, or the run without a task, that it all began with.
  root_id TEXT,
  model TEXT NOT NULL DEFAULT '',
  effort TEXT NOT NULL DEFAULT '',
  -- The tries of one piece of work all have the id of the task that they were made from. That task is one of them.
  try_of TEXT,
  takeover_run_id TEXT,
  issue_url TEXT,
  -- Like every column that ends in _parts, it holds what sqlite.NameParts makes of a text, for search.
  title_parts TEXT NOT NULL DEFAULT '',
  description_parts TEXT NOT NULL DEFAULT '',
  CHECK ((status = 'blocked') = (blocked_reason IS NOT NULL))
) STRICT;
CREATE INDEX tasks_company ON tasks (company_id);
CREATE INDEX tasks_status ON tasks (status, company_id);
CREATE INDEX tasks_assignee ON tasks (assignee_agent_id);
CREATE INDEX tasks_parent ON tasks (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX tasks_project ON tasks (project_id) WHERE project_id IS NOT NULL;
CREATE INDEX tasks_queue ON tasks (assignee_agent_id, urgency) WHERE status = 'todo';
CREATE INDEX tasks_progress ON tasks (project_id, status) WHERE project_id IS NOT NULL;
CREATE INDEX tasks_reviewer ON tasks (reviewer_agent_id) WHERE reviewer_agent_id IS NOT NULL;
CREATE INDEX tasks_stopped ON tasks (company_id) WHERE stopped = 'all';
CREATE INDEX tasks_goal ON tasks (goal_id) WHERE goal_id IS NOT NULL;
CREATE INDEX tasks_delegated ON tasks (delegated_from) WHERE delegated_from IS NOT NULL;
CREATE INDEX tasks_budgeted ON tasks (company_id) WHERE budget_usd IS NOT NULL OR budget_tokens IS NOT NULL;
CREATE INDEX tasks_context ON tasks (context_id, context_agent_id) WHERE context_id IS NOT NULL;
CREATE INDEX tasks_context_agent ON tasks (context_agent_id, updated_at) WHERE context_agent_id IS NOT NULL;
CREATE INDEX tasks_priority ON tasks (priority, company_id);
CREATE TRIGGER task_counts_insert AFTER INSERT ON tasks BEGIN
  INSERT INTO task_counts VALUES (new.company_id, new.status, 1) ON CONFLICT DO UPDATE SET tasks = tasks + 1;
END;
CREATE TRIGGER task_counts_update AFTER UPDATE OF status ON tasks WHEN new.status <> old.status BEGIN
  UPDATE task_counts SET tasks = tasks - 1 WHERE company_id = old.company_id AND status = old.status;
  INSERT INTO task_counts VALUES (new.company_id, new.status, 1) ON CONFLICT DO UPDATE SET tasks = tasks + 1;
END;
CREATE TRIGGER task_counts_delete AFTER DELETE ON tasks BEGIN
  UPDATE task_counts SET tasks = tasks - 1 WHERE company_id = old.company_id AND status = old.status;
END;
CREATE INDEX tasks_retry ON tasks (retry_at) WHERE retry_at IS NOT NULL;
CREATE INDEX tasks_root ON tasks (root_id) WHERE root_id IS NOT NULL;
CREATE INDEX tasks_tries ON tasks (try_of) WHERE try_of IS NOT NULL;
CREATE INDEX tasks_taken_over ON tasks (takeover_run_id) WHERE takeover_run_id IS NOT NULL;
CREATE INDEX tasks_issue ON tasks (issue_url) WHERE issue_url IS NOT NULL;
CREATE TRIGGER tasks_text_insert AFTER INSERT ON tasks BEGIN
  INSERT INTO tasks_text (rowid, key, title, description, title_parts, description_parts)
    VALUES (new.seq, new.key, new.title, new.description, new.title_parts, new.description_parts);
END;
CREATE TRIGGER tasks_text_update AFTER UPDATE OF title, description, title_parts, description_parts ON tasks
WHEN (new.title, new.description, new.title_parts, new.description_parts) <> (old.title, old.description, old.title_parts, old.description_parts) BEGIN
  INSERT INTO tasks_text (tasks_text, rowid, key, title, description, title_parts, description_parts)
    VALUES ('delete', old.seq, old.key, old.title, old.description, old.title_parts, old.description_parts);
  INSERT INTO tasks_text (rowid, key, title, description, title_parts, description_parts)
    VALUES (new.seq, new.key, new.title, new.description, new.title_parts, new.description_parts);
END;
CREATE TRIGGER tasks_text_delete AFTER DELETE ON tasks BEGIN
  INSERT INTO tasks_text (tasks_text, rowid, key, title, description, title_parts, description_parts)
    VALUES ('delete', old.seq, old.key, old.title, old.description, old.title_parts, old.description_parts);
END;
CREATE TRIGGER titles_text_insert AFTER INSERT ON tasks BEGIN
  INSERT INTO titles_text (rowid, key, title, title_parts) VALUES (new.seq, new.key, new.title, new.title_parts);
END;
CREATE TRIGGER titles_text_update AFTER UPDATE OF title, title_parts ON tasks
WHEN (new.title, new.title_parts) <> (old.title, old.title_parts) BEGIN
  INSERT INTO titles_text (titles_text, rowid, key, title, title_parts) VALUES ('delete', old.seq, old.key, old.title, old.title_parts);
  INSERT INTO titles_text (rowid, key, title, title_parts) VALUES (new.seq, new.key, new.title, new.title_parts);
END;
CREATE TRIGGER titles_text_delete AFTER DELETE ON tasks BEGIN
  INSERT INTO titles_text (titles_text, rowid, key, title, title_parts) VALUES ('delete', old.seq, old.key, old.title, old.title_parts);
END;
CREATE INDEX tasks_title ON tasks (title COLLATE NOCASE, company_id);
CREATE INDEX tasks_held ON tasks (held_by) WHERE held_by IS NOT NULL;
CREATE INDEX tasks_planning ON tasks (company_id) WHERE needs_plan AND status = 'todo';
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
CREATE INDEX tasks_halted ON tasks (company_id, status, urgency, updated_at, id) WHERE status IN ('blocked', 'in_review');
CREATE INDEX tasks_waiting ON tasks (company_id, assignee_agent_id, urgency, updated_at, id) WHERE status = 'todo';

CREATE TABLE blockers (
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  blocker_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  PRIMARY KEY (task_id, blocker_id),
  CHECK (task_id <> blocker_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX blockers_blocker ON blockers (blocker_id);
CREATE TRIGGER todo_blocker_insert AFTER INSERT ON blockers BEGIN
  INSERT INTO todo_changes (task_id) VALUES (new.task_id);
END;
CREATE TRIGGER todo_blocker_delete AFTER DELETE ON blockers BEGIN
  INSERT INTO todo_changes (task_id) VALUES (old.task_id);
END;

CREATE TABLE comments (
  -- Never reused, because sessions remember the last one that they were shown.
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  author TEXT NOT NULL,
  author_name TEXT NOT NULL,
  body TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  path TEXT NOT NULL DEFAULT '',
  line INTEGER NOT NULL DEFAULT 0,
  quote TEXT NOT NULL DEFAULT '',
  end_line INTEGER NOT NULL DEFAULT 0,
  delivery TEXT NOT NULL DEFAULT '' CHECK (delivery IN ('', 'sent', 'delivered')),
  delivered_run_id TEXT,
  now INTEGER NOT NULL DEFAULT 0,
  body_parts TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX comments_task ON comments (task_id);
CREATE INDEX comments_sent ON comments (task_id) WHERE delivery = 'sent';
CREATE TRIGGER comments_text_insert AFTER INSERT ON comments BEGIN
  INSERT INTO comments_text (rowid, body, body_parts) VALUES (new.seq, new.body, new.body_parts);
END;
CREATE TRIGGER comments_text_update AFTER UPDATE OF body, body_parts ON comments BEGIN
  INSERT INTO comments_text (comments_text, rowid, body, body_parts) VALUES ('delete', old.seq, old.body, old.body_parts);
  INSERT INTO comments_text (rowid, body, body_parts) VALUES (new.seq, new.body, new.body_parts);
END;
CREATE TRIGGER comments_text_delete AFTER DELETE ON comments BEGIN
  INSERT INTO comments_text (comments_text, rowid, body, body_parts) VALUES ('delete', old.seq, old.body, old.body_parts);
END;

CREATE TABLE operations (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  status TEXT NOT NULL CHECK (status IN ('running', 'stopping', 'stopped', 'completed', 'failed')),
  epoch INTEGER NOT NULL DEFAULT 1,
  deadline TEXT,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  -- The next thing to do. It moves in the transaction that ends the last one, so a crash repeats no step that ended.
  stage TEXT NOT NULL DEFAULT 'work',
  batch_id TEXT,
  detail TEXT NOT NULL DEFAULT '',
  stop_reason TEXT NOT NULL DEFAULT '',
  message TEXT NOT NULL DEFAULT '',
  requested_by TEXT NOT NULL DEFAULT 'system',
  rollback_run_id TEXT,
  -- Set while the app itself is at a stage that has no run.
  in_job INTEGER NOT NULL DEFAULT 0,
  set_up INTEGER NOT NULL DEFAULT 0,
  merge_onto TEXT NOT NULL DEFAULT '',
  merge_commit TEXT NOT NULL DEFAULT '',
  merge_tries INTEGER NOT NULL DEFAULT 0,
  kind TEXT NOT NULL DEFAULT 'work' CHECK (kind IN ('work', 'review', 'merge', 'revert')),
  has_hooks INTEGER NOT NULL DEFAULT 0,
  -- A command that has failed on a merged result is tried again, and then on the target. failure and failure_details are what the agent is told if the target passes.
  failed_stage TEXT NOT NULL DEFAULT '',
  failure TEXT NOT NULL DEFAULT '',
  failure_details TEXT NOT NULL DEFAULT '',
  flaky INTEGER NOT NULL DEFAULT 0,
  -- A merge whose target is broken has the approval that says so, and waits until retry_at.
  held_by TEXT,
  retry_at TEXT,
  -- A merge that pushes its result. While its remote is in trouble it waits until retry_at.
  pushes INTEGER NOT NULL DEFAULT 0,
  has_push_hook INTEGER NOT NULL DEFAULT 0,
  brings_nothing INTEGER NOT NULL DEFAULT 0,
  remote_trouble TEXT NOT NULL DEFAULT '',
  remote_tries INTEGER NOT NULL DEFAULT 0,
  -- The merges that share one check are a group, which has the id of the first. Each is made on top of the one in the place before it.
  group_id TEXT,
  group_place INTEGER NOT NULL DEFAULT 0,
  committed INTEGER NOT NULL DEFAULT 0,
  suspect INTEGER NOT NULL DEFAULT 0,
  orphaned INTEGER NOT NULL DEFAULT 0,
  alone INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX operations_task ON operations (task_id);
CREATE UNIQUE INDEX operations_one_active ON operations (task_id) WHERE status IN ('running', 'stopping') AND stage <> 'queued';
CREATE INDEX operations_open ON operations (stage) WHERE status IN ('running', 'stopping');
CREATE INDEX operations_deadline ON operations (deadline) WHERE status = 'running' AND deadline IS NOT NULL;
CREATE INDEX operations_company ON operations (company_id);
CREATE INDEX operations_batch ON operations (batch_id) WHERE batch_id IS NOT NULL;
CREATE INDEX operations_held ON operations (held_by) WHERE held_by IS NOT NULL;
CREATE INDEX operations_retry ON operations (retry_at) WHERE retry_at IS NOT NULL;
CREATE INDEX operations_group ON operations (group_id, group_place) WHERE group_id IS NOT NULL;

CREATE TABLE sessions (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  connector_id TEXT NOT NULL,
  folder TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('active', 'rotated')),
  rotation_reason TEXT,
  cli_session_id TEXT NOT NULL DEFAULT '',
  cli_state TEXT NOT NULL DEFAULT '',
  run_count INTEGER NOT NULL DEFAULT 0,
  token_count INTEGER NOT NULL DEFAULT 0,
  comments_seen INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  -- How often the model's provider has refused the conversation since it last ended well.
  refusals INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX sessions_task ON sessions (task_id);
CREATE INDEX sessions_agent ON sessions (agent_id);
CREATE UNIQUE INDEX sessions_one_active ON sessions (task_id) WHERE status = 'active';

CREATE TABLE runs (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  kind TEXT NOT NULL CHECK (kind IN ('work', 'review', 'reply', 'command')),
  task_id TEXT REFERENCES tasks (id) ON DELETE CASCADE,
  operation_id TEXT REFERENCES operations (id) ON DELETE CASCADE,
  epoch INTEGER NOT NULL,
  session_id TEXT REFERENCES sessions (id) ON DELETE CASCADE,
  agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  agent_name TEXT NOT NULL,
  workspace_id TEXT REFERENCES workspaces (id) ON DELETE SET NULL,
  folder TEXT NOT NULL,
  connector_id TEXT NOT NULL,
  model TEXT NOT NULL,
  status TEXT NOT NULL
    CHECK (status IN ('queued', 'running', 'succeeded', 'failed', 'stopped', 'expired', 'interrupted')),
  reason TEXT,
  -- Why a stop was asked for; set from the request until the run has ended.
  stop_request TEXT,
  attempt INTEGER NOT NULL DEFAULT 1,
  lease_ttl_ms INTEGER NOT NULL,
  token_hash TEXT,
  last_comment INTEGER NOT NULL,
  worker_pid INTEGER,
  journal_offset INTEGER NOT NULL DEFAULT 0,
  base_commit TEXT NOT NULL DEFAULT '',
  exit_code INTEGER,
  input_tokens INTEGER,
  output_tokens INTEGER,
  cached_tokens INTEGER,
  cost_usd REAL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  started_at TEXT,
  ended_at TEXT,
  detail TEXT NOT NULL DEFAULT '',
  stderr TEXT NOT NULL DEFAULT '',
  result TEXT NOT NULL DEFAULT '',
  handoff TEXT,
  step TEXT NOT NULL DEFAULT 'work',
  command TEXT NOT NULL DEFAULT '',
  -- The workspace's own folder if it is in git, which outlives a worktree of it.
  origin TEXT NOT NULL DEFAULT '',
  -- What a throwaway worktree is to hold for this run.
  checkout TEXT NOT NULL DEFAULT '',
  -- base_commit and end_commit are the run's two checkpoints.
  end_commit TEXT NOT NULL DEFAULT '',
  rewind_id TEXT,
  -- Set if what the run left in its worktree could not be committed.
  uncommitted INTEGER NOT NULL DEFAULT 0,
  channel_id TEXT REFERENCES channels (id) ON DELETE SET NULL,
  autonomy TEXT NOT NULL DEFAULT '',
  stop_reason TEXT NOT NULL DEFAULT '',
  cost_estimated INTEGER NOT NULL DEFAULT 0 CHECK (cost_estimated IN (0, 1)),
  -- What the agent said when it reported that it cannot go on.
  obstacle TEXT NOT NULL DEFAULT '',
  -- Set once retention has removed the run's transcript and checkpoints.
  pruned INTEGER NOT NULL DEFAULT 0 CHECK (pruned IN (0, 1)),
  charged_task_id TEXT NOT NULL DEFAULT '',
  -- The store in the data folder that has the run's checkpoints. It is named after the workspace, and outlives it.
  store TEXT NOT NULL DEFAULT '',
  -- Where the folder that it ran in has moved to since.
  moved_to TEXT,
  -- Set if the run began in a shared folder in the middle of one of the person's git operations.
  found_underway INTEGER NOT NULL DEFAULT 0,
  -- Set if the run was live when the database came from another data folder.
  from_elsewhere INTEGER NOT NULL DEFAULT 0,
  sandboxed INTEGER NOT NULL DEFAULT 0,
  effort TEXT NOT NULL DEFAULT '',
  -- A takeover is recorded as a work run that has no agent and no worker. It holds its leases for as long as its task names it.
  by_person INTEGER NOT NULL DEFAULT 0 CHECK (by_person IN (0, 1)),
  handoff_parts TEXT NOT NULL DEFAULT '',
  -- Set if the files that a command ran on had other tasks' work too, so that its failure blames no one task.
  with_others INTEGER NOT NULL DEFAULT 0,
  -- A digest of the files that a command ran on, and of their set-up.
  files_key TEXT NOT NULL DEFAULT '',
  -- The name of the throwaway that its folder is in.
  throwaway TEXT NOT NULL DEFAULT '',
  CHECK ((status IN ('queued', 'running')) = (ended_at IS NULL))
) STRICT;
CREATE INDEX runs_company ON runs (company_id);
CREATE INDEX runs_task ON runs (task_id);
CREATE INDEX runs_agent ON runs (agent_id);
CREATE INDEX runs_operation ON runs (operation_id);
CREATE INDEX runs_session ON runs (session_id);
CREATE INDEX runs_with_handoff ON runs (id) WHERE handoff IS NOT NULL;
CREATE UNIQUE INDEX runs_token ON runs (token_hash) WHERE token_hash IS NOT NULL;
CREATE UNIQUE INDEX runs_one_live_per_task ON runs (task_id) WHERE ended_at IS NULL;
CREATE UNIQUE INDEX runs_one_live_per_session ON runs (session_id) WHERE ended_at IS NULL;
CREATE TRIGGER runs_take_their_transcript AFTER DELETE ON runs BEGIN
  DELETE FROM events WHERE run_id = old.id AND transcript = 1;
END;
CREATE INDEX runs_by_day ON runs (company_id, created_at, kind, status, input_tokens, output_tokens, cost_usd, connector_id, started_at);
CREATE INDEX runs_channel ON runs (channel_id) WHERE channel_id IS NOT NULL;
CREATE UNIQUE INDEX runs_one_live_per_folder ON runs (folder) WHERE ended_at IS NULL AND kind <> 'reply';
CREATE INDEX runs_unpruned ON runs (ended_at) WHERE NOT pruned;
CREATE INDEX runs_status ON runs (status, company_id);
CREATE TRIGGER runs_take_their_checkpoints AFTER DELETE ON runs WHEN old.store <> '' AND old.kind = 'work' BEGIN
  INSERT OR IGNORE INTO unwanted_checkpoints VALUES (old.id, old.store);
END;
CREATE INDEX runs_live_by_agent ON runs (agent_id) WHERE ended_at IS NULL;
CREATE TRIGGER runs_within_concurrency BEFORE INSERT ON runs
WHEN new.ended_at IS NULL AND (SELECT count(*) FROM runs INDEXED BY runs_live_by_agent WHERE agent_id = new.agent_id AND ended_at IS NULL)
  >= (SELECT concurrency FROM agents WHERE id = new.agent_id) BEGIN
  SELECT RAISE(ABORT, 'the agent has as many live runs as its concurrency allows');
END;
CREATE TRIGGER handoffs_text_update AFTER UPDATE OF handoff, handoff_parts ON runs BEGIN
  INSERT INTO handoffs_text (handoffs_text, rowid, handoff, handoff_parts) SELECT 'delete', old.seq, old.handoff, old.handoff_parts WHERE old.handoff IS NOT NULL;
  INSERT INTO handoffs_text (rowid, handoff, handoff_parts) SELECT new.seq, new.handoff, new.handoff_parts WHERE new.handoff IS NOT NULL;
END;
CREATE TRIGGER handoffs_text_delete AFTER DELETE ON runs WHEN old.handoff IS NOT NULL BEGIN
  INSERT INTO handoffs_text (handoffs_text, rowid, handoff, handoff_parts) VALUES ('delete', old.seq, old.handoff, old.handoff_parts);
END;
CREATE INDEX runs_reason ON runs (company_id, reason, step, task_id) WHERE reason IS NOT NULL;

CREATE TABLE leases (
  -- The fencing token. AUTOINCREMENT keeps it rising after rows are deleted.
  token INTEGER PRIMARY KEY AUTOINCREMENT,
  resource TEXT NOT NULL UNIQUE,
  holder TEXT NOT NULL,
  granted_at TEXT NOT NULL,
  label TEXT NOT NULL DEFAULT 'another run'
) STRICT;
CREATE INDEX leases_holder ON leases (holder);

CREATE TABLE events (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  at TEXT NOT NULL,
  type TEXT NOT NULL,
  transcript INTEGER NOT NULL CHECK (transcript IN (0, 1)),
  actor TEXT NOT NULL,
  subject_type TEXT NOT NULL,
  subject_id TEXT NOT NULL,
  company_id TEXT,
  task_id TEXT,
  operation_id TEXT,
  run_id TEXT,
  call_id TEXT,
  tool TEXT,
  is_error INTEGER NOT NULL CHECK (is_error IN (0, 1)),
  text TEXT NOT NULL,
  data TEXT
) STRICT;
CREATE INDEX events_run ON events (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX events_calls ON events (run_id, call_id) WHERE call_id IS NOT NULL;
CREATE INDEX events_state ON events (id) WHERE transcript = 0;
CREATE INDEX events_company_state ON events (company_id) WHERE transcript = 0;
CREATE INDEX events_by_time ON events (company_id, at) WHERE transcript = 0 AND subject_type <> 'digest';
CREATE INDEX events_of_task ON events (subject_id) WHERE subject_type = 'task';

CREATE TABLE tokens (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  hash TEXT NOT NULL UNIQUE,
  scopes TEXT NOT NULL CHECK (json_valid(scopes)),
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;

CREATE TABLE settings (
  name TEXT PRIMARY KEY,
  value TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE worktrees (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_key TEXT NOT NULL,
  workspace_id TEXT NOT NULL,
  origin TEXT NOT NULL,
  root TEXT NOT NULL,
  folder TEXT NOT NULL,
  branch TEXT NOT NULL DEFAULT '',
  target TEXT NOT NULL DEFAULT '',
  set_up INTEGER NOT NULL DEFAULT 0,
  behind INTEGER NOT NULL DEFAULT 0,
  removed INTEGER NOT NULL DEFAULT 0,
  kept TEXT,
  merge_onto TEXT NOT NULL DEFAULT '',
  merge_commit TEXT NOT NULL DEFAULT '',
  merged_run INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  -- base and tip are the ends of the task's change, and reviewed the tip that a review sees.
  base TEXT NOT NULL DEFAULT '',
  tip TEXT NOT NULL DEFAULT '',
  reviewed TEXT NOT NULL DEFAULT '',
  merged_tip TEXT NOT NULL DEFAULT '',
  revert_commit TEXT,
  -- The task into whose branch it is merged, while that task is open.
  parent_id TEXT,
  -- Why it holds the only copy of something that was submitted.
  only_copy TEXT NOT NULL DEFAULT '',
  -- Set if it goes by pull request whatever its workspace says. Its target is then upstream_branch of upstream_remote.
  wants_pull_request INTEGER NOT NULL DEFAULT 0,
  upstream_remote TEXT NOT NULL DEFAULT '',
  upstream_branch TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX worktrees_present ON worktrees (workspace_id) WHERE NOT removed;
CREATE TRIGGER todo_worktree_insert AFTER INSERT ON worktrees BEGIN
  INSERT INTO todo_changes (task_id) VALUES (new.id);
END;
CREATE TRIGGER todo_worktree_update AFTER UPDATE OF removed, branch ON worktrees BEGIN
  INSERT INTO todo_changes (task_id) VALUES (new.id);
END;
CREATE TRIGGER todo_worktree_delete AFTER DELETE ON worktrees BEGIN
  INSERT INTO todo_changes (task_id) VALUES (old.id);
END;
CREATE INDEX worktrees_root ON worktrees (root);

CREATE TABLE submissions (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  run_id TEXT NOT NULL UNIQUE REFERENCES runs (id) ON DELETE CASCADE,
  summary TEXT NOT NULL,
  artifacts TEXT NOT NULL CHECK (json_valid(artifacts)),
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  -- Set if a CLI agent did not submit, and its last text stands in. Such a submission is made as its run ends.
  from_last_text INTEGER NOT NULL DEFAULT 0,
  commit_message TEXT NOT NULL DEFAULT '',
  notes TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(notes)),
  pull_request_title TEXT NOT NULL DEFAULT '',
  pull_request_body TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX submissions_task ON submissions (task_id);

CREATE TABLE reviews (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  submission_id TEXT NOT NULL REFERENCES submissions (id) ON DELETE CASCADE,
  operation_id TEXT NOT NULL UNIQUE REFERENCES operations (id) ON DELETE CASCADE,
  status TEXT NOT NULL CHECK (status IN ('running', 'passed', 'failed', 'undecided', 'incomplete')),
  verdicts TEXT NOT NULL CHECK (json_valid(verdicts)),
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  -- Set once what the task asks for is no longer what this review judges.
  outdated INTEGER NOT NULL DEFAULT 0 CHECK (outdated IN (0, 1))
) STRICT;
CREATE INDEX reviews_task ON reviews (task_id);
CREATE INDEX reviews_submission ON reviews (submission_id);

CREATE TABLE rewinds (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  run_id TEXT NOT NULL,
  last_run INTEGER NOT NULL,
  file_count INTEGER NOT NULL,
  prior_status TEXT NOT NULL,
  prior_reason TEXT,
  undone_at TEXT,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX rewinds_task ON rewinds (task_id);

CREATE TABLE idempotency_keys (
  actor TEXT NOT NULL,
  key TEXT NOT NULL,
  request TEXT NOT NULL,
  result TEXT NOT NULL,
  created_at TEXT NOT NULL,
  PRIMARY KEY (actor, key)
) STRICT;
CREATE INDEX idempotency_keys_age ON idempotency_keys (created_at);

CREATE TABLE approvals (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  status TEXT NOT NULL CHECK (status IN ('pending', 'approved', 'denied', 'withdrawn')),
  task_id TEXT REFERENCES tasks (id) ON DELETE CASCADE,
  run_id TEXT,
  agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  agent_name TEXT NOT NULL,
  subject_id TEXT NOT NULL,
  -- Set if its task does not start while it is pending.
  holds_task INTEGER NOT NULL CHECK (holds_task IN (0, 1)),
  title TEXT NOT NULL,
  body TEXT NOT NULL,
  details TEXT,
  always INTEGER NOT NULL DEFAULT 0 CHECK (always IN (0, 1)),
  answer TEXT NOT NULL DEFAULT '',
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  kind TEXT NOT NULL DEFAULT 'question'
) STRICT;
CREATE INDEX approvals_company ON approvals (company_id, status);
CREATE INDEX approvals_task ON approvals (task_id, status) WHERE task_id IS NOT NULL;
CREATE INDEX approvals_run ON approvals (run_id) WHERE run_id IS NOT NULL;
CREATE INDEX approvals_github ON approvals (subject_id) WHERE kind = 'github';
CREATE TRIGGER todo_approval_insert AFTER INSERT ON approvals WHEN new.holds_task BEGIN
  INSERT INTO todo_changes (task_id) VALUES (new.task_id);
END;
CREATE TRIGGER todo_approval_update AFTER UPDATE OF status, holds_task, task_id ON approvals BEGIN
  INSERT INTO todo_changes (task_id) VALUES (old.task_id), (new.task_id) UNION ALL SELECT id FROM tasks WHERE held_by = new.id;
END;
CREATE TRIGGER todo_approval_delete AFTER DELETE ON approvals WHEN old.status = 'pending' BEGIN
  INSERT INTO todo_changes (task_id) VALUES (old.task_id) UNION ALL SELECT id FROM tasks WHERE held_by = old.id;
END;

CREATE TABLE channels (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  -- The two actors of a direct conversation, sorted. It is empty for a channel, which is open to all.
  members TEXT NOT NULL CHECK (json_valid(members)),
  -- The last message that the person has seen.
  read_up_to INTEGER NOT NULL DEFAULT 0,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  wake_chain INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX channels_company ON channels (company_id);
CREATE UNIQUE INDEX channels_one_direct ON channels (company_id, members) WHERE members <> '[]';

CREATE TABLE messages (
  -- Never reused, because readers remember the last one that they have seen.
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  channel_id TEXT NOT NULL REFERENCES channels (id) ON DELETE CASCADE,
  author TEXT NOT NULL,
  author_name TEXT NOT NULL,
  body TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  body_parts TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX messages_channel ON messages (channel_id);
CREATE INDEX messages_company ON messages (company_id);
CREATE TRIGGER messages_text_insert AFTER INSERT ON messages BEGIN
  INSERT INTO messages_text (rowid, body, body_parts) VALUES (new.seq, new.body, new.body_parts);
END;
CREATE TRIGGER messages_text_update AFTER UPDATE OF body, body_parts ON messages BEGIN
  INSERT INTO messages_text (messages_text, rowid, body, body_parts) VALUES ('delete', old.seq, old.body, old.body_parts);
  INSERT INTO messages_text (rowid, body, body_parts) VALUES (new.seq, new.body, new.body_parts);
END;
CREATE TRIGGER messages_text_delete AFTER DELETE ON messages BEGIN
  INSERT INTO messages_text (messages_text, rowid, body, body_parts) VALUES ('delete', old.seq, old.body, old.body_parts);
END;

CREATE TABLE wakes (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  agent_id TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
  task_id TEXT REFERENCES tasks (id) ON DELETE CASCADE,
  channel_id TEXT REFERENCES channels (id) ON DELETE CASCADE,
  cause TEXT NOT NULL CHECK (cause IN ('mention', 'blocked', 'heartbeat')),
  note TEXT NOT NULL,
  -- That of the run which caused it, so that the limit on tasks holds through a conversation.
  delegation INTEGER NOT NULL,
  -- The approval that it waits for, once agents have woken each other too often.
  held_by TEXT REFERENCES approvals (id) ON DELETE CASCADE,
  run_id TEXT REFERENCES runs (id) ON DELETE CASCADE,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  -- A reply that is on no task counts against the task whose run asked for it. That task may since have been removed.
  charged_task_id TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX wakes_agent ON wakes (agent_id);
CREATE INDEX wakes_task ON wakes (task_id) WHERE task_id IS NOT NULL;
CREATE INDEX wakes_run ON wakes (run_id) WHERE run_id IS NOT NULL;
CREATE TRIGGER heartbeat_runs_begin AFTER UPDATE OF run_id ON wakes WHEN new.cause = 'heartbeat' AND new.run_id IS NOT NULL BEGIN
  INSERT OR IGNORE INTO heartbeat_runs VALUES (new.run_id);
END;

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

CREATE TABLE waiting_calls (
  id TEXT PRIMARY KEY REFERENCES approvals (id) ON DELETE CASCADE,
  -- The worker's own name for it.
  number INTEGER NOT NULL,
  tool TEXT NOT NULL
) STRICT;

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

CREATE TABLE routines (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  title TEXT NOT NULL,
  description TEXT NOT NULL,
  status TEXT NOT NULL CHECK (status IN ('active', 'paused')),
  schedule TEXT NOT NULL,
  time_zone TEXT NOT NULL,
  catch_up INTEGER NOT NULL CHECK (catch_up IN (0, 1)),
  overlap INTEGER NOT NULL CHECK (overlap IN (0, 1)),
  priority TEXT NOT NULL CHECK (priority IN ('urgent', 'high', 'medium', 'low')),
  assignee_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  reviewer_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  project_id TEXT REFERENCES projects (id) ON DELETE SET NULL,
  workspace_id TEXT REFERENCES workspaces (id) ON DELETE SET NULL,
  criteria TEXT NOT NULL CHECK (json_valid(criteria)),
  token_hash TEXT,
  -- The first firing that has not been dealt with. It moves with that firing's transaction.
  next_at TEXT,
  last_task_id TEXT REFERENCES tasks (id) ON DELETE SET NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  CHECK ((next_at IS NOT NULL) = (status = 'active' AND schedule <> ''))
) STRICT;
CREATE INDEX routines_company ON routines (company_id);
CREATE INDEX routines_next ON routines (next_at) WHERE next_at IS NOT NULL;
CREATE INDEX routines_last_task ON routines (last_task_id) WHERE last_task_id IS NOT NULL;

CREATE TABLE firings (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  routine_id TEXT NOT NULL REFERENCES routines (id) ON DELETE CASCADE,
  cause TEXT NOT NULL CHECK (cause IN ('schedule', 'catch_up', 'webhook', 'manual')),
  outcome TEXT NOT NULL CHECK (outcome IN ('created', 'skipped', 'missed', 'failed')),
  due_at TEXT,
  task_id TEXT REFERENCES tasks (id) ON DELETE SET NULL,
  detail TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX firings_routine ON firings (routine_id);
CREATE INDEX firings_task ON firings (task_id) WHERE task_id IS NOT NULL;
CREATE UNIQUE INDEX firings_once ON firings (routine_id, due_at) WHERE due_at IS NOT NULL;

CREATE TABLE heartbeats (
  agent_id TEXT PRIMARY KEY REFERENCES agents (id) ON DELETE CASCADE,
  looked_at TEXT NOT NULL,
  last_event INTEGER NOT NULL,
  last_comment INTEGER NOT NULL,
  last_message INTEGER NOT NULL,
  -- How many beats have woken it since the person or a routine last did something.
  streak INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE VIEW newest AS SELECT
  (SELECT coalesce(max(id), 0) FROM events) AS last_event,
  (SELECT coalesce(max(seq), 0) FROM comments) AS last_comment,
  (SELECT coalesce(max(seq), 0) FROM messages) AS last_message;

CREATE TABLE heartbeat_runs (run_id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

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

CREATE TABLE documents (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  title TEXT NOT NULL,
  -- The title in lower case, which SQLite can make only of ASCII.
  folded_title TEXT NOT NULL,
  version INTEGER NOT NULL,
  author TEXT NOT NULL,
  author_name TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  body TEXT NOT NULL,
  title_parts TEXT NOT NULL DEFAULT '',
  body_parts TEXT NOT NULL DEFAULT '',
  UNIQUE (company_id, folded_title)
) STRICT;
CREATE TRIGGER documents_text_insert AFTER INSERT ON documents BEGIN
  INSERT INTO documents_text (rowid, title, body, title_parts, body_parts)
    VALUES (new.seq, new.title, new.body, new.title_parts, new.body_parts);
END;
CREATE TRIGGER documents_text_update AFTER UPDATE OF title, body, title_parts, body_parts ON documents BEGIN
  INSERT INTO documents_text (documents_text, rowid, title, body, title_parts, body_parts)
    VALUES ('delete', old.seq, old.title, old.body, old.title_parts, old.body_parts);
  INSERT INTO documents_text (rowid, title, body, title_parts, body_parts)
    VALUES (new.seq, new.title, new.body, new.title_parts, new.body_parts);
END;
CREATE TRIGGER documents_text_delete AFTER DELETE ON documents BEGIN
  INSERT INTO documents_text (documents_text, rowid, title, body, title_parts, body_parts)
    VALUES ('delete', old.seq, old.title, old.body, old.title_parts, old.body_parts);
END;

CREATE TABLE document_versions (
  seq INTEGER PRIMARY KEY,
  document_id TEXT NOT NULL REFERENCES documents (id) ON DELETE CASCADE,
  version INTEGER NOT NULL,
  title TEXT NOT NULL,
  author TEXT NOT NULL,
  author_name TEXT NOT NULL,
  created_at TEXT NOT NULL,
  body TEXT NOT NULL,
  UNIQUE (document_id, version)
) STRICT;

CREATE TABLE attachments (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  size INTEGER NOT NULL,
  author TEXT NOT NULL,
  author_name TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  -- The start of its content, if that is text.
  searchable TEXT NOT NULL,
  -- Last, so that reading the other columns does not page through it.
  content BLOB NOT NULL,
  -- The path of the submitted artifact that an attachment was made from.
  artifact TEXT NOT NULL DEFAULT '',
  name_parts TEXT NOT NULL DEFAULT '',
  searchable_parts TEXT NOT NULL DEFAULT '',
  UNIQUE (task_id, name)
) STRICT;
CREATE TRIGGER attachments_text_insert AFTER INSERT ON attachments BEGIN
  INSERT INTO attachments_text (rowid, name, searchable, name_parts, searchable_parts)
    VALUES (new.seq, new.name, new.searchable, new.name_parts, new.searchable_parts);
END;
CREATE TRIGGER attachments_text_delete AFTER DELETE ON attachments BEGIN
  INSERT INTO attachments_text (attachments_text, rowid, name, searchable, name_parts, searchable_parts)
    VALUES ('delete', old.seq, old.name, old.searchable, old.name_parts, old.searchable_parts);
END;
CREATE INDEX attachments_name ON attachments (name COLLATE NOCASE, company_id);

CREATE TABLE skills (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  instructions TEXT NOT NULL,
  name_parts TEXT NOT NULL DEFAULT '',
  description_parts TEXT NOT NULL DEFAULT '',
  instructions_parts TEXT NOT NULL DEFAULT '',
  UNIQUE (company_id, name)
) STRICT;
CREATE TRIGGER skills_text_insert AFTER INSERT ON skills BEGIN
  INSERT INTO skills_text (rowid, name, description, instructions, name_parts, description_parts, instructions_parts)
    VALUES (new.seq, new.name, new.description, new.instructions, new.name_parts, new.description_parts, new.instructions_parts);
END;
CREATE TRIGGER skills_text_update AFTER UPDATE OF name, description, instructions, name_parts, description_parts, instructions_parts ON skills BEGIN
  INSERT INTO skills_text (skills_text, rowid, name, description, instructions, name_parts, description_parts, instructions_parts)
    VALUES ('delete', old.seq, old.name, old.description, old.instructions, old.name_parts, old.description_parts, old.instructions_parts);
  INSERT INTO skills_text (rowid, name, description, instructions, name_parts, description_parts, instructions_parts)
    VALUES (new.seq, new.name, new.description, new.instructions, new.name_parts, new.description_parts, new.instructions_parts);
END;
CREATE TRIGGER skills_text_delete AFTER DELETE ON skills BEGIN
  INSERT INTO skills_text (skills_text, rowid, name, description, instructions, name_parts, description_parts, instructions_parts)
    VALUES ('delete', old.seq, old.name, old.description, old.instructions, old.name_parts, old.description_parts, old.instructions_parts);
END;

CREATE TABLE skill_files (
  skill_id TEXT NOT NULL REFERENCES skills (id) ON DELETE CASCADE,
  path TEXT NOT NULL,
  executable INTEGER NOT NULL CHECK (executable IN (0, 1)),
  content BLOB NOT NULL,
  PRIMARY KEY (skill_id, path)
) STRICT;

CREATE TABLE agent_skills (
  agent_id TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
  skill_id TEXT NOT NULL REFERENCES skills (id) ON DELETE CASCADE,
  PRIMARY KEY (agent_id, skill_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX agent_skills_skill ON agent_skills (skill_id);

CREATE TABLE digests (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  date TEXT NOT NULL,
  -- Where the next one begins, even if the time zone has changed by then.
  ends_at TEXT NOT NULL,
  headline TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  body TEXT NOT NULL,
  -- Its body without headings and markup.
  searchable TEXT NOT NULL,
  searchable_parts TEXT NOT NULL DEFAULT '',
  UNIQUE (company_id, date)
) STRICT;
CREATE TRIGGER digests_text_insert AFTER INSERT ON digests BEGIN
  INSERT INTO digests_text (rowid, date, searchable, searchable_parts) VALUES (new.seq, new.date, new.searchable, new.searchable_parts);
END;
CREATE TRIGGER digests_text_delete AFTER DELETE ON digests BEGIN
  INSERT INTO digests_text (digests_text, rowid, date, searchable, searchable_parts) VALUES ('delete', old.seq, old.date, old.searchable, old.searchable_parts);
END;

CREATE TABLE probe (filler BLOB NOT NULL
) STRICT;

CREATE TABLE webhooks (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  name TEXT NOT NULL,
  url TEXT NOT NULL,
  events TEXT NOT NULL CHECK (json_valid(events)),
  paused INTEGER NOT NULL CHECK (paused IN (0, 1)),
  -- The last event that has been looked at for it.
  cursor INTEGER NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  format TEXT NOT NULL DEFAULT 'json' CHECK (format IN ('json', 'text', 'ntfy', 'slack', 'discord')),
  -- When it was last sent anything but a test.
  sent_at TEXT,
  -- Its receiver's rate limit allows no request before this.
  held_until TEXT
) STRICT;

CREATE TABLE deliveries (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  webhook_id TEXT NOT NULL REFERENCES webhooks (id) ON DELETE CASCADE,
  notice TEXT NOT NULL CHECK (json_valid(notice)),
  status TEXT NOT NULL CHECK (status IN ('pending', 'delivered', 'failed')),
  attempts INTEGER NOT NULL DEFAULT 0,
  next_at TEXT,
  error TEXT NOT NULL DEFAULT '',
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  -- The page's address when it was queued, so that a program gets the same body at each attempt.
  page_url TEXT NOT NULL DEFAULT '',
  CHECK ((status = 'pending') = (next_at IS NOT NULL))
) STRICT;
CREATE INDEX deliveries_webhook ON deliveries (webhook_id);
CREATE INDEX deliveries_due ON deliveries (next_at) WHERE next_at IS NOT NULL;

CREATE TABLE sent_messages (
  seq INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  agent_id TEXT NOT NULL,
  -- The sender's id for it, and what tells a repeat from another message with that id.
  message_id TEXT NOT NULL,
  digest TEXT NOT NULL,
  created_at TEXT NOT NULL,
  parts TEXT NOT NULL CHECK (json_valid(parts)),
  UNIQUE (agent_id, message_id)
) STRICT;
CREATE INDEX sent_messages_task ON sent_messages (task_id);

CREATE TABLE task_sources (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id) ON DELETE CASCADE,
  source TEXT NOT NULL CHECK (json_valid(source))
) STRICT, WITHOUT ROWID;

CREATE TABLE teams (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  manager_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX teams_company ON teams (company_id);
CREATE INDEX teams_manager ON teams (manager_agent_id);

CREATE TABLE team_members (
  team_id TEXT NOT NULL REFERENCES teams (id) ON DELETE CASCADE,
  agent_id TEXT NOT NULL REFERENCES agents (id) ON DELETE CASCADE,
  PRIMARY KEY (team_id, agent_id)
) STRICT;
CREATE INDEX team_members_agent ON team_members (agent_id);

CREATE TABLE origins (
  record_id TEXT PRIMARY KEY,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  origin TEXT NOT NULL CHECK (json_valid(origin))
) STRICT;
CREATE INDEX origins_company ON origins (company_id);

CREATE TABLE package_files (
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  path TEXT NOT NULL COLLATE NOCASE,
  content BLOB NOT NULL,
  PRIMARY KEY (company_id, path)
) STRICT;

CREATE TABLE task_counts (
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  status TEXT NOT NULL,
  tasks INTEGER NOT NULL,
  PRIMARY KEY (company_id, status)
) STRICT, WITHOUT ROWID;

CREATE VIRTUAL TABLE titles_text_words USING fts5vocab (titles_text, instance);

CREATE VIRTUAL TABLE tasks_text_words USING fts5vocab (tasks_text, instance);

CREATE VIRTUAL TABLE comments_text_words USING fts5vocab (comments_text, instance);

CREATE VIRTUAL TABLE handoffs_text_words USING fts5vocab (handoffs_text, instance);

CREATE VIRTUAL TABLE messages_text_words USING fts5vocab (messages_text, instance);

CREATE TABLE unchecked_projects (id TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

CREATE TABLE checkpoints_to_move (
  run_id TEXT PRIMARY KEY,
  origin TEXT NOT NULL,
  store TEXT NOT NULL,
  leave INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

CREATE TABLE unwanted_checkpoints (run_id TEXT PRIMARY KEY,
  store TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE refused_hosts (
  asker_id TEXT NOT NULL,
  approval_id TEXT NOT NULL REFERENCES approvals (id) ON DELETE CASCADE,
  host TEXT NOT NULL,
  PRIMARY KEY (asker_id, approval_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX refused_hosts_approval ON refused_hosts (approval_id);

CREATE TABLE notes (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  workspace_id TEXT NOT NULL REFERENCES workspaces (id) ON DELETE CASCADE,
  text TEXT NOT NULL,
  author TEXT NOT NULL,
  author_name TEXT NOT NULL,
  task_key TEXT NOT NULL DEFAULT '',
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL
) STRICT;
CREATE INDEX notes_workspace ON notes (workspace_id);
CREATE INDEX notes_company ON notes (company_id);

CREATE TABLE viewed_files (
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  path TEXT NOT NULL,
  version TEXT NOT NULL,
  PRIMARY KEY (task_id, path)
) STRICT, WITHOUT ROWID;

CREATE TABLE seen_changes (
  task_id TEXT PRIMARY KEY REFERENCES tasks (id) ON DELETE CASCADE,
  base TEXT NOT NULL,
  tip TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE shown_attachments (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  attachment_id TEXT NOT NULL,
  -- The size of the image that goes to the model, or 0 if it is only told where the file is.
  image_bytes INTEGER NOT NULL,
  -- Unset for one that came during the run.
  in_prompt INTEGER NOT NULL,
  -- Set once the CLI has put it into its conversation.
  delivered INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (run_id, attachment_id)
) STRICT, WITHOUT ROWID;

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

CREATE TABLE taken_feedback (
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  key TEXT NOT NULL,
  PRIMARY KEY (task_id, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE taken_issues (
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  key TEXT NOT NULL,
  PRIMARY KEY (company_id, key)
) STRICT, WITHOUT ROWID;

CREATE VIRTUAL TABLE tasks_text USING fts5 (
  key, title, description, title_parts, description_parts,
  content = 'tasks', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);

CREATE VIRTUAL TABLE titles_text USING fts5 (
  key, title, description UNINDEXED, title_parts,
  content = 'tasks', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);

CREATE VIRTUAL TABLE comments_text USING fts5 (
  body, body_parts,
  content = 'comments', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);

CREATE VIRTUAL TABLE handoffs_text USING fts5 (
  handoff, handoff_parts,
  content = 'runs', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);

CREATE VIRTUAL TABLE documents_text USING fts5 (
  title, body, title_parts, body_parts,
  content = 'documents', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);

CREATE VIRTUAL TABLE skills_text USING fts5 (
  name, description, instructions, name_parts, description_parts, instructions_parts,
  content = 'skills', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);

CREATE VIRTUAL TABLE messages_text USING fts5 (
  body, body_parts,
  content = 'messages', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);

CREATE VIRTUAL TABLE attachments_text USING fts5 (
  name, searchable, name_parts, searchable_parts,
  content = 'attachments', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);

CREATE VIRTUAL TABLE digests_text USING fts5 (
  date, searchable, searchable_parts,
  content = 'digests', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);

CREATE TABLE last_look (
  id    INTEGER PRIMARY KEY CHECK (id = 1),
  at    TEXT NOT NULL,
  since TEXT NOT NULL
) STRICT;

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

CREATE TABLE todo_changes (
  -- The tasks whose row in todo_tasks may be out of date. Triggers add them, and the same transaction takes them out.
  task_id TEXT,
  -- Set if that also holds for the tasks that are a part of it or were delegated from it, at any depth.
  and_below INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE TABLE warm_folders (
  -- A row for each throwaway, and for each worktree that waits for another task. See db/workspace_warm.go.
  seq INTEGER PRIMARY KEY,
  name TEXT NOT NULL UNIQUE,
  workspace_id TEXT NOT NULL,
  -- The task that had it last, and for a throwaway the epoch of an operation.
  task_id TEXT NOT NULL,
  operation_id TEXT,
  epoch INTEGER NOT NULL DEFAULT 0,
  -- Its size, once it is parked.
  bytes INTEGER,
  used_at TEXT NOT NULL
) STRICT;
