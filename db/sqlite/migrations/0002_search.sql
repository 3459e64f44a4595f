-- +goose Up

-- Each index reads its text from the table that it covers, so none is stored twice.
CREATE VIRTUAL TABLE tasks_text USING fts5 (
  key, title, description,
  content = 'tasks', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
CREATE VIRTUAL TABLE comments_text USING fts5 (
  body,
  content = 'comments', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
CREATE VIRTUAL TABLE handoffs_text USING fts5 (
  handoff,
  content = 'runs', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);

INSERT INTO tasks_text (rowid, key, title, description) SELECT seq, key, title, description FROM tasks;
INSERT INTO comments_text (rowid, body) SELECT seq, body FROM comments;
INSERT INTO handoffs_text (rowid, handoff) SELECT seq, handoff FROM runs WHERE handoff IS NOT NULL;

-- +goose StatementBegin
CREATE TRIGGER tasks_text_insert AFTER INSERT ON tasks BEGIN
  INSERT INTO tasks_text (rowid, key, title, description) VALUES (new.seq, new.key, new.title, new.description);
END;
CREATE TRIGGER tasks_text_update AFTER UPDATE OF title, description ON tasks
WHEN new.title <> old.title OR new.description <> old.description BEGIN
  INSERT INTO tasks_text (tasks_text, rowid, key, title, description) VALUES ('delete', old.seq, old.key, old.title, old.description);
  INSERT INTO tasks_text (rowid, key, title, description) VALUES (new.seq, new.key, new.title, new.description);
END;
CREATE TRIGGER tasks_text_delete AFTER DELETE ON tasks BEGIN
  INSERT INTO tasks_text (tasks_text, rowid, key, title, description) VALUES ('delete', old.seq, old.key, old.title, old.description);
END;

CREATE TRIGGER comments_text_insert AFTER INSERT ON comments BEGIN
  INSERT INTO comments_text (rowid, body) VALUES (new.seq, new.body);
END;
CREATE TRIGGER comments_text_update AFTER UPDATE OF body ON comments BEGIN
  INSERT INTO comments_text (comments_text, rowid, body) VALUES ('delete', old.seq, old.body);
  INSERT INTO comments_text (rowid, body) VALUES (new.seq, new.body);
END;
CREATE TRIGGER comments_text_delete AFTER DELETE ON comments BEGIN
  INSERT INTO comments_text (comments_text, rowid, body) VALUES ('delete', old.seq, old.body);
END;

CREATE TRIGGER handoffs_text_update AFTER UPDATE OF handoff ON runs BEGIN
  INSERT INTO handoffs_text (handoffs_text, rowid, handoff) SELECT 'delete', old.seq, old.handoff WHERE old.handoff IS NOT NULL;
  INSERT INTO handoffs_text (rowid, handoff) SELECT new.seq, new.handoff WHERE new.handoff IS NOT NULL;
END;
CREATE TRIGGER handoffs_text_delete AFTER DELETE ON runs WHEN old.handoff IS NOT NULL BEGIN
  INSERT INTO handoffs_text (handoffs_text, rowid, handoff) VALUES ('delete', old.seq, old.handoff);
END;
-- +goose StatementEnd

-- These let the summary, the progress and the list of one status read an index alone.
CREATE INDEX runs_by_day ON runs (company_id, created_at, kind, status, input_tokens, output_tokens, cost_usd, connector_id, started_at);
CREATE INDEX tasks_progress ON tasks (project_id, status) WHERE project_id IS NOT NULL;
