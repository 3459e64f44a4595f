package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/db/model"
)

func (s *session) acceptCommand(n noun) *cobra.Command {
	cmd := n.verb("accept", "TASK...", "Accept submitted work, and merge its branch or push it for a pull request")
	cmd.Long = cmd.Short + `.

It streams the workspace's check command, and waits for the merge; Ctrl-C leaves that going on.
Several tasks that go into one branch share their set-up and their check.
The exit status is 0 only if each task is done or pushed, and 3 if the work went back to its agent, or waits for a broken target or its remote.`
	cmd.Example = `  agentco task accept ACME-1 -m "fix(parser): keep trailing commas"
  agentco task accept ACME-2 ACME-3 ACME-4`
	consent := allowSecretsFlag(cmd, "merge it although its files have secrets in them")
	message := commitMessageFlag(cmd)
	cmd.Args, cmd.RunE = takes(1, -1), s.online(func(refs []string) error {
		if len(refs) > 1 && cmd.Flags().Changed("message") {
			return usagef("--message is for one task, and %d are named.", len(refs))
		}
		return s.acceptAll(refs, consent(), message)
	})
	return cmd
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
		if err := s.beginLanding(before, "revert?wait=0", message); err != nil {
			return err
		}
		op, err := s.followLanding(before, model.KindRevert)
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

// acceptAll accepts every task before it follows any, so that they wait together. One that fails does not hold up the rest.
func (s *session) acceptAll(refs []string, consent string, message form) error {
	var tasks []model.Task
	for _, ref := range refs {
		id, err := s.idOf("task", ref)
		if err != nil {
			return err
		}
		task, err := client.Get[model.Task](s.ctx, s.api, "/tasks/"+id)
		if err != nil {
			return err
		}
		s.sayNotes(task)
		tasks = append(tasks, task)
	}
	var accepted []model.Task
	var failures []error
	for _, task := range tasks {
		if err := s.beginLanding(task, "accept?wait=0&"+consent, message); err != nil {
			failures = append(failures, err)
			continue
		}
		accepted = append(accepted, task)
	}
	var notDone error
	// The last one has the check that they share.
	for _, task := range slices.Backward(accepted) {
		if err := s.followAccept(task); errors.Is(err, errNotDone) {
			notDone = err
		} else if err != nil {
			failures = append(failures, err)
		}
	}
	return cmp.Or(errors.Join(failures...), notDone)
}

func (s *session) followAccept(before model.Task) error {
	merge, err := s.followLanding(before, model.KindMerge)
	if err != nil {
		return err
	}
	task, err := client.Get[model.Task](s.ctx, s.api, "/tasks/"+before.ID)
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

// beginLanding posts to a route that begins a merge or a revert.
func (s *session) beginLanding(task model.Task, route string, message form) error {
	body, err := message.body(s)
	if err != nil {
		return err
	}
	_, err = client.Post[model.Task](s.ctx, s.api, "/tasks/"+task.ID+"/"+route, body)
	return err
}

// followLanding follows a task's last merge or revert to its end.
func (s *session) followLanding(task model.Task, kind model.OperationKind) (model.Operation, error) {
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
