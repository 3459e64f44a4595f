-- +goose Up

-- Set on a task that came over A2A: its context, and the agent that was addressed, whoever has the task now.
ALTER TABLE tasks ADD context_id TEXT;
ALTER TABLE tasks ADD context_agent_id TEXT REFERENCES agents (id) ON DELETE SET NULL;
CREATE INDEX tasks_context ON tasks (context_id, context_agent_id) WHERE context_id IS NOT NULL;
CREATE INDEX tasks_context_agent ON tasks (context_agent_id, updated_at) WHERE context_agent_id IS NOT NULL;

-- The messages that made or answered such a task.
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
