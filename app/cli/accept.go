package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/db/model"
)

func (s *session) acceptCommand(n noun) *cobra.Command {
	cmd := n.verb("accept", "TASK", "Accept submitted work, and merge its branch or push it for a pull request")
	cmd.Long = cmd.Short + `.

It streams the workspace's check command, and waits for the merge; Ctrl-C leaves that going on.
The exit status is 0 only if the task is done or pushed, and 3 if the work went back to its agent, or waits for a broken target or its remote.`
	cmd.Example = `  agentco task accept ACME-1 -m "fix(parser): keep trailing commas"`
	consent := allowSecretsFlag(cmd, "merge it although its files have secrets in them")
	message := commitMessageFlag(cmd)
	return s.about(n, cmd, func(id string) error { return s.accept(id, consent(), message) })
}

func commitMessageFlag(cmd *cobra.Command) form {
	message := &flag{field: field{"message", "message", prose(), "the commit's message, instead of the one that it would have" + fromStdin}}
	cmd.Flags().VarP(message, message.name, "m", message.help)
	return form{message}
}

func (s *session) revertCommand(n noun) *cobra.Command {
	cmd := n.verb("revert", "TASK", "Take a merged task back with a new commit, and cancel it")
	cmd.Long = cmd.Short + ".\n\nThe commit hooks and the workspace's check command run first, as for a merge."
	message := commitMessageFlag(cmd)
	return s.about(n, cmd, func(id string) error {
		before, err := client.Get[model.Task](s.ctx, s.api, "/tasks/"+id)
		if err != nil {
			return err
		}
		op, err := s.land(before, model.KindRevert, "revert?wait=0", message)
		if err != nil {
			return err
		}
		task, err := client.Get[model.Task](s.ctx, s.api, "/tasks/"+id)
		if err != nil {
			return err
		}
		if task.RevertCommit == nil {
			return model.Errorf(model.Conflict, "%s", op.Detail)
		}
		s.out.Result(task, fmt.Sprintf("%s is taken back with the commit %.12s, and cancelled.", task.Key, *task.RevertCommit))
		return nil
	})
}

// sayNotes prints what the person should know of a task's work. Where git fails, the merge says why.
func (s *session) sayNotes(task model.Task) {
	if task.Branch == nil || task.SubmissionID == nil {
		return
	}
	diff, _ := client.Get[folders.Diff](s.ctx, s.api, "/tasks/"+task.ID+"/diff")
	s.printNotes(diff.Notes)
}

func (s *session) printNotes(notes []string) {
	for _, note := range notes {
		s.out.Remark("Note: %s", note)
	}
}

func (s *session) accept(id, consent string, message form) error {
	before, err := client.Get[model.Task](s.ctx, s.api, "/tasks/"+id)
	if err != nil {
		return err
	}
	s.sayNotes(before)
	merge, err := s.land(before, model.KindMerge, "accept?wait=0&"+consent, message)
	if err != nil {
		return err
	}
	task, err := client.Get[model.Task](s.ctx, s.api, "/tasks/"+id)
	switch {
	case err != nil:
		return err
	case merge.Status == model.OperationFailed && task.Setback != nil && *task.Setback == merge.Detail:
		return model.Errorf(model.Conflict, "%s", merge.Detail)
	}
	s.out.Data(record{"type": "outcome", "status": task.Status, "task": task, "operation": merge})
	switch {
	case merge.Pushes && merge.Status == model.OperationCompleted && task.Status != model.TaskDone:
		s.out.Text(pushedText(task))
		return nil
	case task.Status == model.TaskDone && before.Branch != nil && before.Target != nil && !merge.Pushes:
		s.out.Text(fmt.Sprintf("%s is merged into %s, and done.", task.Key, *before.Target))
		return nil
	case task.Status == model.TaskDone:
		s.out.Text(task.Key + " is done.")
		return nil
	case task.BlockedReason != nil:
		s.out.Remark("%s is blocked. %s", task.Key, *task.BlockedReason)
	case waitsForMending(task):
		s.out.Remark("%s", task.Waiting.Text)
	case merge.Status == model.OperationFailed:
		s.out.Remark(`%s It went back to its agent: "agentco logs -f %s" follows it.`, merge.Detail, task.Key)
	default:
		s.out.Remark("%s is %s. %s", task.Key, statusWords(task.Status), merge.Detail)
	}
	return errNotDone
}

// land posts to a route that begins a merge or a revert, and follows that to its end.
func (s *session) land(task model.Task, kind model.OperationKind, route string, message form) (model.Operation, error) {
	body, err := message.body(s)
	if err != nil {
		return model.Operation{}, err
	}
	if _, err := client.Post[model.Task](s.ctx, s.api, "/tasks/"+task.ID+"/"+route, body); err != nil {
		return model.Operation{}, err
	}
	f := s.newFollower(task, true)
	if err := f.skipPast(); err != nil {
		return model.Operation{}, err
	}
	ops, err := s.operationsOf(s.ctx, task.ID)
	if err != nil {
		return model.Operation{}, err
	}
	i := slices.IndexFunc(ops, func(op model.Operation) bool { return op.Kind == kind })
	if i < 0 {
		return model.Operation{}, nil
	}
	return f.followOperation(s.ctx, ops[i].ID)
}
