-- +goose Up

-- Written to during an outage, to find out whether it is over. It is empty otherwise.
CREATE TABLE probe (filler BLOB NOT NULL) STRICT;

-- Set once retention has removed the run's transcript and checkpoints.
ALTER TABLE runs ADD pruned INTEGER NOT NULL DEFAULT 0 CHECK (pruned IN (0, 1));
CREATE INDEX runs_unpruned ON runs (ended_at) WHERE NOT pruned;
