-- +goose Up

-- How often the model's provider has refused the conversation since it last ended well.
ALTER TABLE sessions ADD COLUMN refusals INTEGER NOT NULL DEFAULT 0;

-- Set if a CLI agent did not submit, and its last text stands in. Such a submission is made as its run ends.
ALTER TABLE submissions ADD COLUMN from_last_text INTEGER NOT NULL DEFAULT 0;
UPDATE submissions SET from_last_text = 1 WHERE EXISTS (
  SELECT 1 FROM runs r WHERE r.id = submissions.run_id AND r.ended_at = submissions.created_at AND r.result = submissions.summary
    AND r.connector_id <> 'process');
