package db

import (
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// mergesShown bounds the queue that is shown.
const mergesShown = 100

// MergeQueue returns the merges of some companies that have not ended: first those of a group, in the order in which they land.
func (t *Tx) MergeQueue(companyIDs model.Strings) ([]model.QueuedMerge, error) {
	open, err := Operations.Where(t, `r.seq IN (SELECT seq FROM operations INDEXED BY operations_open WHERE `+IsActiveOperation+` AND kind = 'merge'
		AND company_id IN (SELECT value FROM json_each(?))) AND r.task_id IN (SELECT id FROM worktrees WHERE id = r.task_id AND NOT removed)
		ORDER BY r.group_id IS NULL, r.group_id, r.group_place * (r.group_id IS NOT NULL), r.seq LIMIT ?`, companyIDs, mergesShown)
	if err != nil {
		return nil, err
	}
	queue := []model.QueuedMerge{}
	for _, op := range open {
		merge := model.QueuedMerge{TaskKey: op.TaskKey, TaskTitle: op.TaskTitle}
		merge.Target, err = sqlite.Scalar[string](t, "SELECT coalesce("+targetName("r")+", '') FROM worktrees r WHERE id = ?", op.TaskID)
		if err != nil {
			return nil, err
		}
		merge.State, err = t.queueState(op)
		if err != nil {
			return nil, err
		}
		queue = append(queue, merge)
	}
	return queue, nil
}

func (t *Tx) queueState(op model.Operation) (string, error) {
	awake, err := Operations.Find(t, "r.group_id = ? AND r.stage <> 'grouped'", op.GroupID)
	return model.QueueState(op, awake), err
}
