-- +goose Up

-- A reply that is on no task counts against the task whose run asked for it. That task may since have been removed.
ALTER TABLE wakes ADD charged_task_id TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD charged_task_id TEXT NOT NULL DEFAULT '';
