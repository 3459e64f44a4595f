-- +goose Up

-- When the person last looked at the status, and from when on it then reported. It has one row at most.
CREATE TABLE last_look (
  id    INTEGER PRIMARY KEY CHECK (id = 1),
  at    TEXT NOT NULL,
  since TEXT NOT NULL
) STRICT;
