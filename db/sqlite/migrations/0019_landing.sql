-- +goose Up

ALTER TABLE workspaces ADD base_branch TEXT NOT NULL DEFAULT '';
ALTER TABLE workspaces ADD merge_method TEXT NOT NULL DEFAULT 'squash' CHECK (merge_method IN ('squash', 'merge', 'rebase'));
ALTER TABLE tasks ADD base_branch TEXT NOT NULL DEFAULT '';

-- base and tip are the ends of the task's change, and reviewed the tip that a review sees.
ALTER TABLE worktrees ADD base TEXT NOT NULL DEFAULT '';
ALTER TABLE worktrees ADD tip TEXT NOT NULL DEFAULT '';
ALTER TABLE worktrees ADD reviewed TEXT NOT NULL DEFAULT '';
ALTER TABLE worktrees ADD merged_tip TEXT NOT NULL DEFAULT '';
ALTER TABLE worktrees ADD pushed TEXT NOT NULL DEFAULT '';
ALTER TABLE worktrees ADD revert_commit TEXT;
-- The task into whose branch it is merged, while that task is open.
ALTER TABLE worktrees ADD parent_id TEXT;
-- Why it holds the only copy of something that was submitted.
ALTER TABLE worktrees ADD only_copy TEXT NOT NULL DEFAULT '';
-- A target is a named branch. An empty one is chosen when it is next needed.
UPDATE worktrees SET target = '', base = 'HEAD' WHERE target = 'HEAD';

ALTER TABLE submissions ADD commit_message TEXT NOT NULL DEFAULT '';
ALTER TABLE submissions ADD notes TEXT NOT NULL DEFAULT '[]' CHECK (json_valid(notes));
-- The path of the submitted artifact that an attachment was made from.
ALTER TABLE attachments ADD artifact TEXT NOT NULL DEFAULT '';

ALTER TABLE operations ADD new_kind TEXT NOT NULL DEFAULT 'work' CHECK (new_kind IN ('work', 'review', 'merge', 'revert'));
UPDATE operations SET new_kind = kind WHERE kind <> 'work';
ALTER TABLE operations DROP COLUMN kind;
ALTER TABLE operations RENAME COLUMN new_kind TO kind;
ALTER TABLE operations ADD has_hooks INTEGER NOT NULL DEFAULT 0;

-- The store in the data folder that has the run's checkpoints. It is named after the workspace, and outlives it.
ALTER TABLE runs ADD store TEXT NOT NULL DEFAULT '';
UPDATE runs SET store = coalesce(workspace_id, 'removed') WHERE origin <> '';
-- Where the folder that it ran in has moved to since.
ALTER TABLE runs ADD moved_to TEXT;
-- Set if the run began in a shared folder in the middle of one of the person's git operations.
ALTER TABLE runs ADD found_underway INTEGER NOT NULL DEFAULT 0;
-- Set if the run was live when the database came from another data folder.
ALTER TABLE runs ADD from_elsewhere INTEGER NOT NULL DEFAULT 0;

-- The runs whose checkpoints are still in the person's repository. A copy of the data folder leaves them there.
CREATE TABLE checkpoints_to_move (
  run_id TEXT PRIMARY KEY,
  origin TEXT NOT NULL,
  store TEXT NOT NULL,
  leave INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
INSERT INTO checkpoints_to_move (run_id, origin, store) SELECT id, origin, store FROM runs WHERE origin <> '' AND kind = 'work' AND NOT pruned;
INSERT OR IGNORE INTO checkpoints_to_move (run_id, origin, store) SELECT run_id, origin, 'removed' FROM unwanted_checkpoints;

DROP TRIGGER runs_take_their_checkpoints;
DROP TABLE unwanted_checkpoints;
CREATE TABLE unwanted_checkpoints (run_id TEXT PRIMARY KEY, store TEXT NOT NULL) STRICT, WITHOUT ROWID;
-- +goose StatementBegin
CREATE TRIGGER runs_take_their_checkpoints AFTER DELETE ON runs WHEN old.store <> '' AND old.kind = 'work' BEGIN
  INSERT OR IGNORE INTO unwanted_checkpoints VALUES (old.id, old.store);
END;
-- +goose StatementEnd
