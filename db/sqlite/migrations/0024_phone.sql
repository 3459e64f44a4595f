-- +goose Up

-- Each searched column gets one for the parts of its camelCase names (name_parts.go), and the
-- search indexes are made anew with those.

DROP TRIGGER tasks_text_insert; DROP TRIGGER tasks_text_update; DROP TRIGGER tasks_text_delete;
DROP TABLE tasks_text;
DROP TRIGGER titles_text_insert; DROP TRIGGER titles_text_update; DROP TRIGGER titles_text_delete;
DROP TABLE titles_text;
DROP TRIGGER comments_text_insert; DROP TRIGGER comments_text_update; DROP TRIGGER comments_text_delete;
DROP TABLE comments_text;
DROP TRIGGER handoffs_text_update; DROP TRIGGER handoffs_text_delete;
DROP TABLE handoffs_text;
DROP TRIGGER documents_text_insert; DROP TRIGGER documents_text_update; DROP TRIGGER documents_text_delete;
DROP TABLE documents_text;
DROP TRIGGER skills_text_insert; DROP TRIGGER skills_text_update; DROP TRIGGER skills_text_delete;
DROP TABLE skills_text;
DROP TRIGGER messages_text_insert; DROP TRIGGER messages_text_update; DROP TRIGGER messages_text_delete;
DROP TABLE messages_text;
DROP TRIGGER attachments_text_insert; DROP TRIGGER attachments_text_delete;
DROP TABLE attachments_text;
DROP TRIGGER digests_text_insert; DROP TRIGGER digests_text_delete;
DROP TABLE digests_text;

-- Like every column that ends in _parts, it holds what sqlite.NameParts makes of a text, for search.
ALTER TABLE tasks ADD COLUMN title_parts TEXT NOT NULL DEFAULT '';
ALTER TABLE tasks ADD COLUMN description_parts TEXT NOT NULL DEFAULT '';
UPDATE tasks SET title_parts = name_parts(title), description_parts = name_parts(description)
  WHERE name_parts(title) <> '' OR name_parts(description) <> '';
ALTER TABLE comments ADD COLUMN body_parts TEXT NOT NULL DEFAULT '';
UPDATE comments SET body_parts = name_parts(body) WHERE name_parts(body) <> '';
ALTER TABLE runs ADD COLUMN handoff_parts TEXT NOT NULL DEFAULT '';
UPDATE runs SET handoff_parts = name_parts(handoff) WHERE name_parts(handoff) <> '';
ALTER TABLE documents ADD COLUMN title_parts TEXT NOT NULL DEFAULT '';
ALTER TABLE documents ADD COLUMN body_parts TEXT NOT NULL DEFAULT '';
UPDATE documents SET title_parts = name_parts(title), body_parts = name_parts(body)
  WHERE name_parts(title) <> '' OR name_parts(body) <> '';
ALTER TABLE skills ADD COLUMN name_parts TEXT NOT NULL DEFAULT '';
ALTER TABLE skills ADD COLUMN description_parts TEXT NOT NULL DEFAULT '';
ALTER TABLE skills ADD COLUMN instructions_parts TEXT NOT NULL DEFAULT '';
UPDATE skills SET name_parts = name_parts(name), description_parts = name_parts(description), instructions_parts = name_parts(instructions)
  WHERE name_parts(name) <> '' OR name_parts(description) <> '' OR name_parts(instructions) <> '';
ALTER TABLE messages ADD COLUMN body_parts TEXT NOT NULL DEFAULT '';
UPDATE messages SET body_parts = name_parts(body) WHERE name_parts(body) <> '';
ALTER TABLE attachments ADD COLUMN name_parts TEXT NOT NULL DEFAULT '';
ALTER TABLE attachments ADD COLUMN searchable_parts TEXT NOT NULL DEFAULT '';
UPDATE attachments SET name_parts = name_parts(name), searchable_parts = name_parts(searchable)
  WHERE name_parts(name) <> '' OR name_parts(searchable) <> '';
ALTER TABLE digests ADD COLUMN searchable_parts TEXT NOT NULL DEFAULT '';
UPDATE digests SET searchable_parts = name_parts(searchable) WHERE name_parts(searchable) <> '';

CREATE VIRTUAL TABLE tasks_text USING fts5 (
  key, title, description, title_parts, description_parts,
  content = 'tasks', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
INSERT INTO tasks_text (tasks_text) VALUES ('rebuild');

CREATE VIRTUAL TABLE titles_text USING fts5 (
  key, title, description UNINDEXED, title_parts,
  content = 'tasks', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
INSERT INTO titles_text (titles_text) VALUES ('rebuild');

CREATE VIRTUAL TABLE comments_text USING fts5 (
  body, body_parts,
  content = 'comments', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
INSERT INTO comments_text (comments_text) VALUES ('rebuild');

CREATE VIRTUAL TABLE handoffs_text USING fts5 (
  handoff, handoff_parts,
  content = 'runs', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
INSERT INTO handoffs_text (rowid, handoff, handoff_parts) SELECT seq, handoff, handoff_parts FROM runs WHERE handoff IS NOT NULL;

CREATE VIRTUAL TABLE documents_text USING fts5 (
  title, body, title_parts, body_parts,
  content = 'documents', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
INSERT INTO documents_text (documents_text) VALUES ('rebuild');

CREATE VIRTUAL TABLE skills_text USING fts5 (
  name, description, instructions, name_parts, description_parts, instructions_parts,
  content = 'skills', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
INSERT INTO skills_text (skills_text) VALUES ('rebuild');

CREATE VIRTUAL TABLE messages_text USING fts5 (
  body, body_parts,
  content = 'messages', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
INSERT INTO messages_text (messages_text) VALUES ('rebuild');

CREATE VIRTUAL TABLE attachments_text USING fts5 (
  name, searchable, name_parts, searchable_parts,
  content = 'attachments', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
INSERT INTO attachments_text (attachments_text) VALUES ('rebuild');

CREATE VIRTUAL TABLE digests_text USING fts5 (
  date, searchable, searchable_parts,
  content = 'digests', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
INSERT INTO digests_text (digests_text) VALUES ('rebuild');

-- +goose StatementBegin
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

CREATE TRIGGER handoffs_text_update AFTER UPDATE OF handoff, handoff_parts ON runs BEGIN
  INSERT INTO handoffs_text (handoffs_text, rowid, handoff, handoff_parts) SELECT 'delete', old.seq, old.handoff, old.handoff_parts WHERE old.handoff IS NOT NULL;
  INSERT INTO handoffs_text (rowid, handoff, handoff_parts) SELECT new.seq, new.handoff, new.handoff_parts WHERE new.handoff IS NOT NULL;
END;
CREATE TRIGGER handoffs_text_delete AFTER DELETE ON runs WHEN old.handoff IS NOT NULL BEGIN
  INSERT INTO handoffs_text (handoffs_text, rowid, handoff, handoff_parts) VALUES ('delete', old.seq, old.handoff, old.handoff_parts);
END;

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

CREATE TRIGGER attachments_text_insert AFTER INSERT ON attachments BEGIN
  INSERT INTO attachments_text (rowid, name, searchable, name_parts, searchable_parts)
    VALUES (new.seq, new.name, new.searchable, new.name_parts, new.searchable_parts);
END;
CREATE TRIGGER attachments_text_delete AFTER DELETE ON attachments BEGIN
  INSERT INTO attachments_text (attachments_text, rowid, name, searchable, name_parts, searchable_parts)
    VALUES ('delete', old.seq, old.name, old.searchable, old.name_parts, old.searchable_parts);
END;

CREATE TRIGGER digests_text_insert AFTER INSERT ON digests BEGIN
  INSERT INTO digests_text (rowid, date, searchable, searchable_parts) VALUES (new.seq, new.date, new.searchable, new.searchable_parts);
END;
CREATE TRIGGER digests_text_delete AFTER DELETE ON digests BEGIN
  INSERT INTO digests_text (digests_text, rowid, date, searchable, searchable_parts) VALUES ('delete', old.seq, old.date, old.searchable, old.searchable_parts);
END;
-- +goose StatementEnd

-- A search puts first what has exactly the title that was typed.
CREATE INDEX tasks_title ON tasks (title COLLATE NOCASE, company_id);
CREATE INDEX attachments_name ON attachments (name COLLATE NOCASE, company_id);

-- SQLite cannot change a CHECK, so the column is replaced.
ALTER TABLE webhooks RENAME COLUMN format TO old_format;
ALTER TABLE webhooks ADD COLUMN format TEXT NOT NULL DEFAULT 'json' CHECK (format IN ('json', 'text', 'ntfy', 'slack', 'discord'));
UPDATE webhooks SET format = old_format;
ALTER TABLE webhooks DROP COLUMN old_format;
-- When it was last sent anything but a test.
ALTER TABLE webhooks ADD COLUMN sent_at TEXT;
-- Its receiver's rate limit allows no request before this.
ALTER TABLE webhooks ADD COLUMN held_until TEXT;
-- The page's address when it was queued, so that a program gets the same body at each attempt.
ALTER TABLE deliveries ADD COLUMN page_url TEXT NOT NULL DEFAULT '';
