-- +goose Up

ALTER TABLE comments ADD COLUMN delivery TEXT NOT NULL DEFAULT '' CHECK (delivery IN ('', 'sent', 'delivered'));
ALTER TABLE comments ADD COLUMN delivered_run_id TEXT;
ALTER TABLE comments ADD COLUMN now INTEGER NOT NULL DEFAULT 0;
CREATE INDEX comments_sent ON comments (task_id) WHERE delivery = 'sent';

-- The person's attachments that a run has been told of. A row outlasts its attachment, because an
-- image stays in the conversation.
CREATE TABLE shown_attachments (
  run_id TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
  attachment_id TEXT NOT NULL,
  -- The size of the image that goes to the model, or 0 if it is only told where the file is.
  image_bytes INTEGER NOT NULL,
  -- Unset for one that came during the run.
  in_prompt INTEGER NOT NULL,
  -- Set once the CLI has put it into its conversation.
  delivered INTEGER NOT NULL DEFAULT 0,
  PRIMARY KEY (run_id, attachment_id)
) STRICT, WITHOUT ROWID;
