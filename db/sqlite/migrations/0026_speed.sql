-- +goose Up

-- The merges that share one check are a group, which has the id of the first. Each is made on top of the one in the place before it.
ALTER TABLE operations ADD COLUMN group_id TEXT;
ALTER TABLE operations ADD COLUMN group_place INTEGER NOT NULL DEFAULT 0;
ALTER TABLE operations ADD COLUMN committed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE operations ADD COLUMN suspect INTEGER NOT NULL DEFAULT 0;
ALTER TABLE operations ADD COLUMN orphaned INTEGER NOT NULL DEFAULT 0;
ALTER TABLE operations ADD COLUMN alone INTEGER NOT NULL DEFAULT 0;
CREATE INDEX operations_group ON operations (group_id, group_place) WHERE group_id IS NOT NULL;

-- Set if the files that a command ran on had other tasks' work too, so that its failure blames no one task.
ALTER TABLE runs ADD COLUMN with_others INTEGER NOT NULL DEFAULT 0;
