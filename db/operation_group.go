package db

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// The merge queue. Merges that wait for one target form a group, and share one set-up and one check.
//
// Each in turn makes its commit on top of the one before, and then rests at StageGrouped. The last is woken to be
// checked, and lands those before it too. If that fails, the first half is checked, and so on, until a merge fails with
// none before it: that one is dealt with as any merge is (operation_blame.go). Those behind a merge that leaves start over.
//
// One merge of a group is awake at any time, and holds the repository's lock.

func (t *Tx) groupMembers(groupID *string) ([]model.Operation, error) {
	return Operations.Where(t, "r.group_id = ? ORDER BY r.group_place", groupID)
}

func isAwake(op model.Operation) bool { return op.Stage != model.StageGrouped }

// beginGroup makes a merge that has been drafted the first of a group, if there is a check to share and another merge to share it with.
func (t *Tx) beginGroup(op *model.Operation, task model.Task) error {
	if op.GroupID != nil || op.Alone || op.Kind != model.KindMerge || op.Pushes || op.MergeOnto == op.MergeCommit {
		return nil
	}
	at, err := t.siteOf(*op)
	if err != nil || at.workspace.CheckCommand == "" {
		return err
	}
	// On a target that is broken they would all fail, and be halved in vain.
	broken, err := t.brokenTarget(task)
	if err != nil || broken != nil {
		return err
	}
	next, err := t.nextInQueue(*op)
	if err != nil || next == nil {
		return err
	}
	op.GroupID = &op.ID
	return Operations.Update(t, op.ID, sqlite.Columns{"group_id": op.ID, "group_place": 0})
}

// nextInQueue returns the oldest waiting merge that can share a check with op, or nil.
func (t *Tx) nextInQueue(op model.Operation) (*model.Operation, error) {
	waiting, err := Operations.Where(t, "r."+IsOpenOperation+` AND r.stage = 'merge' AND r.kind = 'merge' AND r.group_id IS NULL AND r.id <> ?1
		AND NOT (r.in_job OR r.alone OR r.pushes) AND r.held_by IS NULL AND coalesce(r.deadline > ?3, 1)
		AND (SELECT workspace_id FROM worktrees WHERE id = r.task_id) = (SELECT workspace_id FROM worktrees WHERE id = ?2)
		AND NOT EXISTS (SELECT 1 FROM leases WHERE resource = 'task:' || r.task_id AND holder NOT IN (SELECT id FROM runs WHERE operation_id = r.id))
		ORDER BY r.seq`, op.ID, op.TaskID, t.Now)
	if err != nil || len(waiting) == 0 {
		return nil, err
	}
	wanted, err := t.conditionsOfCheck(op)
	if err != nil {
		return nil, err
	}
	for _, other := range waiting {
		conditions, err := t.conditionsOfCheck(other)
		if err != nil {
			return nil, err
		}
		if conditions == wanted {
			return &other, nil
		}
	}
	return nil, nil //nolint:nilnil // None can.
}

// checkConditions must be the same for the merges of a group. Otherwise one task's files could run outside the sandbox that it is due.
type checkConditions struct {
	origin, target, hosts string
	confinement           model.Confinement
	confinedAuthor        bool
}

func (t *Tx) conditionsOfCheck(op model.Operation) (checkConditions, error) {
	task, err := Tasks.Get(t, op.TaskID)
	if err != nil {
		return checkConditions{}, err
	}
	worktree, err := worktrees.Get(t, op.TaskID)
	if err != nil {
		return checkConditions{}, err
	}
	var a model.Assignment
	a.Task = task
	a.Previous, err = Runs.Find(t, "r.task_id = ? AND "+standingWork+" ORDER BY r.seq DESC", task.ID)
	if err != nil {
		return checkConditions{}, err
	}
	check := model.Run{Step: model.StepCheck, TaskID: task.ID, WorkspaceID: &worktree.WorkspaceID}
	if err := t.addConfinement(&a, check); err != nil {
		return checkConditions{}, err
	}
	hosts, err := t.allowedHosts(check)
	return checkConditions{worktree.Origin, worktree.Target, strings.Join(hosts, " "), a.Confinement, a.ConfinedAuthor}, err
}

// rest lets a merge that has made its commit, or whose group has failed, wait for its group.
// Its epoch ends, so its folder can serve the next, and what a failed command has left there is gone when it is woken.
func (t *Tx) rest(op *model.Operation, values sqlite.Columns) error {
	if err := t.release(op.ID); err != nil {
		return err
	}
	if err := t.moveOperation(op, values.With("stage", model.StageGrouped).With("committed", true).With("epoch", op.Epoch+1)); err != nil {
		return err
	}
	return t.advanceGroup(op.GroupID)
}

// advanceGroup does nothing while a merge of the group is awake. Otherwise it takes in the next that waits, or wakes one to be checked.
func (t *Tx) advanceGroup(groupID *string) error {
	group, err := t.groupMembers(groupID)
	if err != nil || len(group) == 0 || slices.ContainsFunc(group, isAwake) {
		return err
	}
	// It was stopped while the group tried to land. Its end advances the group.
	if i := slices.IndexFunc(group, func(op model.Operation) bool { return op.Status == model.OperationStopping }); i >= 0 {
		return t.startOver(&group[i], sqlite.Columns{})
	}
	last := group[len(group)-1]
	if !last.Suspect && len(group) < model.MaxGroup {
		next, err := t.nextInQueue(last)
		if err != nil {
			return err
		}
		if next != nil {
			return t.wake(next, sqlite.Columns{"group_id": groupID, "group_place": last.GroupPlace + 1, "merge_onto": last.MergeCommit})
		}
	}
	return t.wakeForCheck(&group[model.NextToCheck(group)])
}

func (t *Tx) wakeForCheck(op *model.Operation) error {
	task, err := Tasks.Get(t, op.TaskID)
	if err != nil {
		return err
	}
	facts, err := t.stageFacts(*op, task)
	if err != nil {
		return err
	}
	return t.wake(op, sqlite.Columns{"stage": model.StageAfter(model.RouteMerge, model.StageMerge, facts)})
}

func (t *Tx) wake(op *model.Operation, values sqlite.Columns) error {
	at, err := t.siteOf(*op)
	if err != nil {
		return err
	}
	if err := t.takeOver(repositoryResource(at.origin), op.ID, op.ID, op.LeaseLabel()); err != nil {
		return err
	}
	return t.moveOperation(op, values)
}

// doubtGroup follows a failure of a merge that rests on others.
func (t *Tx) doubtGroup(op *model.Operation, task model.Task) error {
	if !op.Committed || op.Orphaned {
		return t.stepOut(op)
	}
	group, err := t.groupMembers(op.GroupID)
	if err != nil {
		return err
	}
	// Those behind it rest on the culprit.
	if err := t.dropFromGroup(group[op.Ahead+1:]); err != nil {
		return err
	}
	if err := t.Exec("UPDATE operations SET suspect = 1 WHERE group_id = ?", op.GroupID); err != nil {
		return err
	}
	comment := fmt.Sprintf("The work on %s has failed together. That does not count against %s: they are checked in halves, to find which is to blame.", keysOf(group[:op.Ahead+1]), task.Key)
	if err := t.addComment(task, model.System, comment); err != nil {
		return err
	}
	return t.rest(op, sqlite.Columns{})
}

// stepOut takes a merge that does not fit on top of the others out of its group. It gets a turn of its own, in which only the target counts.
func (t *Tx) stepOut(op *model.Operation) error {
	return t.startOver(op, sqlite.Columns{"alone": !op.Orphaned})
}

// startOver puts a merge that has no run or job back in the queue, or ends it if it has been stopped.
func (t *Tx) startOver(op *model.Operation, values sqlite.Columns) error {
	if op.Status == model.OperationStopping {
		if err := t.CloseOperation(op, op.StopReason.OperationStatus(), op.Detail); err != nil {
			return err
		}
		return t.AdvanceQueue(op.TaskID)
	}
	if err := t.release(op.ID); err != nil {
		return err
	}
	if err := t.moveOperation(op, forgetFailure(values).With("stage", model.StageMerge).With("epoch", op.Epoch+1)); err != nil {
		return err
	}
	return t.leaveGroup(op.ID)
}

func outOfGroup() sqlite.Columns {
	return sqlite.Columns{"group_id": nil, "committed": false, "suspect": false, "orphaned": false}
}

// leaveGroup takes a merge that does not land out of its group, if it is in one, and lets the others go on.
// By now it holds no lock, and has ended or gone back to StageMerge.
func (t *Tx) leaveGroup(id string) error {
	op, err := Operations.Find(t, "r.id = ? AND r.group_id IS NOT NULL", id)
	if err != nil || op == nil {
		return err
	}
	group, err := t.groupMembers(op.GroupID)
	if err != nil {
		return err
	}
	if err := Operations.Update(t, id, outOfGroup()); err != nil {
		return err
	}
	if err := t.dropFromGroup(group[op.Ahead+1:]); err != nil {
		return err
	}
	return t.advanceGroup(op.GroupID)
}

// dropFromGroup has merges start over whose commits can no longer land. One whose job is under way does so when that has ended.
// So does one with a run, which is stopped: it has no use any more, and may hang on the very work that has left.
func (t *Tx) dropFromGroup(ops []model.Operation) error {
	var idle []model.Operation
	for _, op := range ops {
		values := sqlite.Columns{"orphaned": true}
		if op.RunID == nil && !op.InJob {
			values, idle = outOfGroup(), append(idle, op)
		}
		if err := Operations.Update(t, op.ID, values); err != nil {
			return err
		}
		why := "It was stopped because a merge before " + op.TaskKey + " has left their group. The merge starts over."
		if err := t.Exec("UPDATE runs SET stop_request = ? WHERE id = ? AND stop_request IS NULL", why, op.RunID); err != nil {
			return err
		}
	}
	for _, op := range idle {
		if err := t.startOver(&op, sqlite.Columns{}); err != nil {
			return err
		}
	}
	return nil
}

// LandsOnto returns where a merge expects its target to be: under the first of the merges that land with it.
func (s *Store) LandsOnto(ctx context.Context, op model.Operation) (string, error) {
	return Reading(ctx, s, func(t *Tx) (string, error) {
		group, err := t.groupMembers(op.GroupID)
		if len(group) == 0 {
			return op.MergeOnto, err
		}
		return group[0].MergeOnto, nil
	})
}

// holdThoseAhead says whether the merges that op rests on are being landed with it. Meanwhile a stop comes too late for them too.
func (t *Tx) holdThoseAhead(op model.Operation, landing bool) error {
	if op.Ahead == 0 {
		return nil
	}
	return t.Exec("UPDATE operations SET in_job = ? WHERE group_id = ? AND group_place < ?", landing, op.GroupID, op.GroupPlace)
}

// breakUpGroup has all of a group start over, since it could not land. Those that op would have landed get values.
func (t *Tx) breakUpGroup(op model.Operation, values func(model.Operation) sqlite.Columns) error {
	group, err := t.groupMembers(op.GroupID)
	if err != nil {
		return err
	}
	for _, member := range group[:op.Ahead+1] {
		if err := Operations.Update(t, member.ID, values(member)); err != nil {
			return err
		}
	}
	return t.dropFromGroup(group)
}

// landGroup finishes a merge of a group that has landed, and those that it rested on.
func (t *Tx) landGroup(op model.Operation) error {
	group, err := t.groupMembers(op.GroupID)
	if err != nil {
		return err
	}
	// The end of a task can cancel one that is behind, which wakes another.
	if err := t.release(op.ID); err != nil {
		return err
	}
	landed := group[:op.Ahead+1]
	for _, member := range landed {
		if err := Operations.Update(t, member.ID, outOfGroup()); err != nil {
			return err
		}
	}
	for _, member := range landed {
		member, task, err := t.operationAndTask(member.ID)
		if err != nil {
			return err
		}
		if member.ID != op.ID {
			comment := fmt.Sprintf("The work on %s was checked and merged together. %s has the run of the check.", keysOf(landed), op.TaskKey)
			if err := t.addComment(task, model.System, comment); err != nil {
				return err
			}
		}
		if err := t.finishLanding(&member, task); err != nil {
			return err
		}
		if err := t.AdvanceQueue(task.ID); err != nil {
			return err
		}
	}
	return t.advanceGroup(op.GroupID)
}

func keysOf(ops []model.Operation) string {
	keys := make([]string, len(ops))
	for i, op := range ops {
		keys[i] = op.TaskKey
	}
	return strings.Join(keys, ", ")
}
