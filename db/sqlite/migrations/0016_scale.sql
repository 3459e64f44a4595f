-- +goose Up

-- These keep the lists, the dashboard and the search as fast in a large company as in a small one.

CREATE INDEX tasks_priority ON tasks (priority, company_id);
CREATE INDEX runs_status ON runs (status, company_id);

CREATE TABLE task_counts (
  company_id TEXT NOT NULL REFERENCES companies (id) ON DELETE CASCADE,
  status TEXT NOT NULL,
  tasks INTEGER NOT NULL,
  PRIMARY KEY (company_id, status)
) STRICT, WITHOUT ROWID;
INSERT INTO task_counts SELECT company_id, status, count(*) FROM tasks WHERE company_id IN (SELECT id FROM companies) GROUP BY 1, 2;

-- In tasks_text, looking for a word in titles alone would read every description's match too.
CREATE VIRTUAL TABLE titles_text USING fts5 (
  key, title, description UNINDEXED,
  content = 'tasks', content_rowid = 'seq', tokenize = 'unicode61 remove_diacritics 2', prefix = '1 2 3'
);
INSERT INTO titles_text (rowid, key, title) SELECT seq, key, title FROM tasks;

-- +goose StatementBegin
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

CREATE TRIGGER titles_text_insert AFTER INSERT ON tasks BEGIN
  INSERT INTO titles_text (rowid, key, title) VALUES (new.seq, new.key, new.title);
END;
CREATE TRIGGER titles_text_update AFTER UPDATE OF title ON tasks WHEN new.title <> old.title BEGIN
  INSERT INTO titles_text (titles_text, rowid, key, title) VALUES ('delete', old.seq, old.key, old.title);
  INSERT INTO titles_text (rowid, key, title) VALUES (new.seq, new.key, new.title);
END;
CREATE TRIGGER titles_text_delete AFTER DELETE ON tasks BEGIN
  INSERT INTO titles_text (titles_text, rowid, key, title) VALUES ('delete', old.seq, old.key, old.title);
END;
-- +goose StatementEnd

-- Each of these is a view of the words of an index, and stores nothing.
CREATE VIRTUAL TABLE titles_text_words USING fts5vocab (titles_text, instance);
CREATE VIRTUAL TABLE tasks_text_words USING fts5vocab (tasks_text, instance);
CREATE VIRTUAL TABLE comments_text_words USING fts5vocab (comments_text, instance);
CREATE VIRTUAL TABLE handoffs_text_words USING fts5vocab (handoffs_text, instance);
CREATE VIRTUAL TABLE messages_text_words USING fts5vocab (messages_text, instance);
