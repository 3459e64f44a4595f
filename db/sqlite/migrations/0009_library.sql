-- +goose Up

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
  UNIQUE (company_id, folded_title)
) STRICT;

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
  UNIQUE (task_id, name)
) STRICT;

CREATE TABLE skills (
  seq INTEGER PRIMARY KEY,
  id TEXT NOT NULL UNIQUE,
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  name TEXT NOT NULL,
  description TEXT NOT NULL,
  created_at TEXT NOT NULL,
  updated_at TEXT NOT NULL,
  instructions TEXT NOT NULL,
  UNIQUE (company_id, name)
) STRICT;

-- All but SKILL.md, which is made from the skill's own columns.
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
  UNIQUE (company_id, date)
) STRICT;

-- A digest is built from the changes of state in a span of time. Its own event is not one of them.
CREATE INDEX events_by_time ON events (company_id, at) WHERE transcript = 0 AND subject_type <> 'digest';
CREATE INDEX events_of_task ON events (subject_id) WHERE subject_type = 'task';

CREATE VIRTUAL TABLE documents_text USING fts5 (
  title, body,
  content = 'documents', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
CREATE VIRTUAL TABLE skills_text USING fts5 (
  name, description, instructions,
  content = 'skills', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
CREATE VIRTUAL TABLE messages_text USING fts5 (
  body,
  content = 'messages', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
CREATE VIRTUAL TABLE attachments_text USING fts5 (
  name, searchable,
  content = 'attachments', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
CREATE VIRTUAL TABLE digests_text USING fts5 (
  date, searchable,
  content = 'digests', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);

INSERT INTO messages_text (rowid, body) SELECT seq, body FROM messages;

-- +goose StatementBegin
CREATE TRIGGER documents_text_insert AFTER INSERT ON documents BEGIN
  INSERT INTO documents_text (rowid, title, body) VALUES (new.seq, new.title, new.body);
END;
CREATE TRIGGER documents_text_update AFTER UPDATE OF title, body ON documents BEGIN
  INSERT INTO documents_text (documents_text, rowid, title, body) VALUES ('delete', old.seq, old.title, old.body);
  INSERT INTO documents_text (rowid, title, body) VALUES (new.seq, new.title, new.body);
END;
CREATE TRIGGER documents_text_delete AFTER DELETE ON documents BEGIN
  INSERT INTO documents_text (documents_text, rowid, title, body) VALUES ('delete', old.seq, old.title, old.body);
END;

CREATE TRIGGER skills_text_insert AFTER INSERT ON skills BEGIN
  INSERT INTO skills_text (rowid, name, description, instructions) VALUES (new.seq, new.name, new.description, new.instructions);
END;
CREATE TRIGGER skills_text_update AFTER UPDATE OF name, description, instructions ON skills BEGIN
  INSERT INTO skills_text (skills_text, rowid, name, description, instructions) VALUES ('delete', old.seq, old.name, old.description, old.instructions);
  INSERT INTO skills_text (rowid, name, description, instructions) VALUES (new.seq, new.name, new.description, new.instructions);
END;
CREATE TRIGGER skills_text_delete AFTER DELETE ON skills BEGIN
  INSERT INTO skills_text (skills_text, rowid, name, description, instructions) VALUES ('delete', old.seq, old.name, old.description, old.instructions);
END;

CREATE TRIGGER messages_text_insert AFTER INSERT ON messages BEGIN
  INSERT INTO messages_text (rowid, body) VALUES (new.seq, new.body);
END;
CREATE TRIGGER messages_text_update AFTER UPDATE OF body ON messages BEGIN
  INSERT INTO messages_text (messages_text, rowid, body) VALUES ('delete', old.seq, old.body);
  INSERT INTO messages_text (rowid, body) VALUES (new.seq, new.body);
END;
CREATE TRIGGER messages_text_delete AFTER DELETE ON messages BEGIN
  INSERT INTO messages_text (messages_text, rowid, body) VALUES ('delete', old.seq, old.body);
END;

CREATE TRIGGER attachments_text_insert AFTER INSERT ON attachments BEGIN
  INSERT INTO attachments_text (rowid, name, searchable) VALUES (new.seq, new.name, new.searchable);
END;
CREATE TRIGGER attachments_text_delete AFTER DELETE ON attachments BEGIN
  INSERT INTO attachments_text (attachments_text, rowid, name, searchable) VALUES ('delete', old.seq, old.name, old.searchable);
END;

CREATE TRIGGER digests_text_insert AFTER INSERT ON digests BEGIN
  INSERT INTO digests_text (rowid, date, searchable) VALUES (new.seq, new.date, new.searchable);
END;
CREATE TRIGGER digests_text_delete AFTER DELETE ON digests BEGIN
  INSERT INTO digests_text (digests_text, rowid, date, searchable) VALUES ('delete', old.seq, old.date, old.searchable);
END;
-- +goose StatementEnd
