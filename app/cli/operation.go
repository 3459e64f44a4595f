package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func operationNoun() noun {
	return noun{
		name: "operation", plural: "operations", owner: "company", title: "taskKey",
		fields: []field{
			{"task", "taskKey", kind{}, ""},
			{"kind", "kind", kind{}, ""},
			{"status", "status", kind{}, ""},
			{"stage", "stage", kind{}, ""},
			{"deadline", "deadline", instant(), ""},
			{"detail", "detail", sentence(), ""},
			{"run", "runId", kind{}, ""},
			{"batch", "batchId", kind{}, ""},
		},
		columns:  []string{"id", "task", "kind", "status", "stage", "deadline", "detail"},
		examples: map[string]string{"await": "ACME-1 ACME-2", "resume": "ACME-1 --deadline 1h --wait"},
	}
}

func (s *session) operationCommand() *cobra.Command {
	n := operationNoun()
	list := n.verb("list", "[TASK]", "List the operations, or those of one task, newest first", "ls")
	list.Args, list.RunE = takes(0, 1), s.online(s.listOperations)

	show := s.aboutOperations(n.verb("show", "OPERATION", "Show one operation", "get", "view"), 1, func(ops []model.Operation) error {
		r, err := client.Get[record](s.ctx, s.api, n.path(ops[0].ID))
		if err != nil {
			return err
		}
		s.out.Result(r, s.describe(r, n.all()))
		return nil
	})
	await := n.verb("await", "OPERATION...", "Wait until operations have ended; fails unless all completed and no review failed", "wait")
	s.aboutOperations(await, -1, func(ops []model.Operation) error { return s.conclude(ops, true) })
	stop := s.aboutOperations(n.verb("stop", "OPERATION", "Stop one operation; those queued behind it go on"), 1, func(ops []model.Operation) error {
		return s.steer(ops[0], "stop", nil, false)
	})
	resume := n.verb("resume", "OPERATION", "Reopen an operation that was cut short, where that repeats no work")
	flags, wait := newForm(resume, deadlineField()), waitFlag(resume)
	s.aboutOperations(resume, 1, func(ops []model.Operation) error {
		body, err := flags.body(s)
		if err != nil {
			return err
		}
		return s.steer(ops[0], "resume", body, *wait)
	})

	cmd := group(n.name, "Operations, which take a task through its work and review, or its merge", list, show, await, stop, resume)
	cmd.Long = cmd.Short + ".\n\n\"agentco task start\" starts one. An OPERATION is its id, or a task for that task's newest."
	cmd.Aliases = []string{n.plural}
	s.addCompanyFlag(cmd)
	return cmd
}

// operationsOf returns a task's operations, newest first.
func (s *session) operationsOf(ctx context.Context, taskID string) ([]model.Operation, error) {
	return client.List[model.Operation](ctx, s.api, "/tasks/"+taskID+"/operations")
}

func (s *session) listOperations(args []string) error {
	ops, err := s.operationRecords(args)
	if err != nil {
		return err
	}
	n := operationNoun()
	s.tabulate(ops, n.pick(n.columns...), `There are no operations to list. "agentco task start" starts one.`)
	return nil
}

// operationRecords returns the operations of the task that args name, or all if they name none.
func (s *session) operationRecords(args []string) ([]record, error) {
	if len(args) == 0 {
		return s.list(operationNoun(), s.companyID, "")
	}
	id, err := s.idOf("task", args[0])
	if err != nil {
		return nil, err
	}
	return client.List[record](s.ctx, s.api, "/tasks/"+id+"/operations")
}

// aboutOperations makes a command of a function of the operations that its arguments name.
func (s *session) aboutOperations(cmd *cobra.Command, most int, run func([]model.Operation) error) *cobra.Command {
	cmd.Args = takes(1, most)
	cmd.RunE = s.online(func(args []string) (err error) {
		ops, company := make([]model.Operation, len(args)), s.companyID
		for i, ref := range args {
			// They need not be of one company.
			s.companyID = company
			ops[i], err = s.operationNamed(ref)
			if err != nil {
				return err
			}
		}
		return run(ops)
	})
	return cmd
}

func (s *session) operationNamed(ref string) (model.Operation, error) {
	if couldBeID(ref) {
		if op, err := client.Get[model.Operation](s.ctx, s.api, "/operations/"+ref); client.CodeOf(err) != model.NotFound {
			return op, err
		}
	}
	id, err := s.idOf("task", ref)
	if client.CodeOf(err) == model.NotFound {
		return model.Operation{}, model.Errorf(model.NotFound, `There is no operation or task %q. "agentco operation list" shows those there are.`, ref)
	}
	if err != nil {
		return model.Operation{}, err
	}
	ops, err := s.operationsOf(s.ctx, id)
	if len(ops) > 0 {
		return ops[0], nil
	}
	if err != nil {
		return model.Operation{}, err
	}
	return model.Operation{}, model.Errorf(model.NotFound, `%s has had no operation. "agentco task start %[1]s" starts one.`, s.label("task", id))
}

func (s *session) steer(op model.Operation, action string, body any, wait bool) error {
	op, err := client.Post[model.Operation](s.ctx, s.api, "/operations/"+op.ID+"/"+action, body)
	if err != nil {
		return err
	}
	return s.conclude([]model.Operation{op}, wait)
}

// conclude prints operations: as they are, or once they have ended, and then with their reviews.
func (s *session) conclude(ops []model.Operation, wait bool) (outcome error) {
	s.outlastRestarts()
	for _, op := range ops {
		if !wait {
			s.out.Result(op, operationText(op))
			continue
		}
		for op.Open() {
			var err error
			op, err = client.Get[model.Operation](s.ctx, s.api, "/operations/"+op.ID+"?wait=3600")
			if err != nil {
				return err
			}
		}
		review, err := s.reviewIn(s.ctx, op)
		if err != nil {
			return err
		}
		s.out.Result(op, operationText(op))
		if review != nil {
			s.out.Text(reviewText(*review))
		}
		if op.Status != model.OperationCompleted || (review != nil && review.Status == model.ReviewFailed) {
			outcome = errNotDone
		}
	}
	return outcome
}

func operationText(op model.Operation) string {
	state := "is " + string(op.Status)
	switch {
	case op.Status == model.OperationRunning && op.Stage == model.StageQueued:
		state = "is queued"
	case op.Status == model.OperationFailed, op.Status == model.OperationCompleted:
		state = "has " + string(op.Status)
	}
	if op.Open() && op.Deadline != nil {
		state += ", with the deadline " + localTime(*op.Deadline)
	}
	return strings.TrimSpace(fmt.Sprintf("The %s of %s (operation %s) %s. %s", op.Kind, op.TaskKey, op.ID, state, withLocalTimes(op.Detail)))
}
