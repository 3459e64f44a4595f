package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db"
)

func (s *session) acceptCommand(n noun) *cobra.Command {
	cmd := n.verb("accept", "TASK", "Accept submitted work, and merge its branch")
	cmd.Long = cmd.Short + `.

It streams the workspace's check command, and waits for the merge; Ctrl-C leaves that going on.
The exit status is 0 only if the task is done, and 3 if the work went back to its agent.`
	consent := allowSecretsFlag(cmd, "merge it although its files have secrets in them")
	return s.about(n, cmd, func(id string) error { return s.accept(id, consent()) })
}

func (s *session) accept(id, consent string) error {
	before, err := client.Get[db.Task](s.ctx, s.api, "/tasks/"+id)
	if err != nil {
		return err
	}
	merge, err := s.merge(before, consent)
	if err != nil {
		return err
	}
	task, err := client.Get[db.Task](s.ctx, s.api, "/tasks/"+id)
	switch {
	case err != nil:
		return err
	case merge.Status == db.OperationFailed && task.Setback != nil && *task.Setback == merge.Detail:
		return db.Errorf(db.Conflict, "%s", merge.Detail)
	}
	s.out.Data(record{"type": "outcome", "status": task.Status, "task": task, "operation": merge})
	switch {
	case task.Status == db.TaskDone && before.Branch != nil && before.Target != nil:
		s.out.Text(fmt.Sprintf("%s is merged into %s, and done.", task.Key, *before.Target))
		return nil
	case task.Status == db.TaskDone:
		s.out.Text(task.Key + " is done.")
		return nil
	case task.BlockedReason != nil:
		s.out.Remark("%s is blocked. %s", task.Key, *task.BlockedReason)
	case merge.Status == db.OperationFailed:
		s.out.Remark(`%s It went back to its agent: "agentco logs -f %s" follows it.`, merge.Detail, task.Key)
	default:
		s.out.Remark("%s is %s. %s", task.Key, statusWords(task.Status), merge.Detail)
	}
	return errNotDone
}

// merge accepts a task, and follows its merge to the end.
func (s *session) merge(task db.Task, consent string) (db.Operation, error) {
	if _, err := client.Post[db.Task](s.ctx, s.api, "/tasks/"+task.ID+"/accept?wait=0&"+consent, nil); err != nil {
		return db.Operation{}, err
	}
	f := s.newFollower(task, true)
	if err := f.skipPast(); err != nil {
		return db.Operation{}, err
	}
	ops, err := s.operationsOf(s.ctx, task.ID)
	i := slices.IndexFunc(ops, func(op db.Operation) bool { return op.Kind == db.KindMerge })
	if i < 0 {
		return db.Operation{}, err
	}
	return f.followOperation(s.ctx, ops[i].ID)
}
