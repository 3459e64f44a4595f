package cli

import (
	"context"
	"slices"
	"time"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

// follower prints a task's runs one after another. Cut short, it can be called
// again, and goes on where it was.
type follower struct {
	transcript
	task  model.Task
	calls *waitingCalls
	// printed has the runs that need no more printing, and cursor is the last
	// event printed of the one after them.
	printed map[string]bool
	cursor  int64
}

func (s *session) newFollower(task model.Task, whole bool) *follower {
	s.outlastRestarts()
	return &follower{transcript: transcript{session: s, whole: whole}, task: task, calls: &waitingCalls{session: s}, printed: map[string]bool{}}
}

// runsOf returns a task's runs, oldest first.
func (s *session) runsOf(ctx context.Context, taskID string) ([]model.Run, error) {
	runs, err := client.List[model.Run](ctx, s.api, "/tasks/"+taskID+"/runs")
	slices.Reverse(runs)
	return runs, err
}

// followTask returns when nothing is under way on the task, or waits to be.
func (f *follower) followTask(ctx context.Context) error {
	for {
		err := f.wait(ctx, func() (bool, error) {
			return f.hasNewRun() || (f.task.Waiting == nil && f.task.OperationID == nil) || waitsForMending(f.task), nil
		})
		if err != nil || !f.hasNewRun() {
			return err
		}
		if err := f.followRuns(ctx, ""); err != nil {
			return err
		}
	}
}

// waitsForMending reports whether a task goes on only once the person has signed in or mended its target, which may take all night.
func waitsForMending(task model.Task) bool {
	return task.Waiting != nil && (task.Waiting.For == model.WaitSignIn || task.Waiting.For == model.WaitTarget || task.Waiting.For == model.WaitRemote)
}

// followOperation prints the runs of one of the task's operations, and returns it when it has ended or waitsForMending.
func (f *follower) followOperation(ctx context.Context, id string) (op model.Operation, err error) {
	for {
		err = f.wait(ctx, func() (done bool, err error) {
			op, err = client.Get[model.Operation](ctx, f.api, "/operations/"+id)
			return !op.Open() || waitsForMending(f.task) || (op.RunID != nil && !f.printed[*op.RunID]), err
		})
		if err != nil {
			return op, err
		}
		if err := f.followRuns(ctx, id); err != nil {
			return op, err
		}
		if !op.Open() || waitsForMending(f.task) {
			return op, nil
		}
	}
}

// followRuns prints the runs that the task has now: those of one operation, or all.
func (f *follower) followRuns(ctx context.Context, operationID string) error {
	runs, err := f.runsOf(ctx, f.task.ID)
	if err != nil {
		return err
	}
	for _, run := range runs {
		if operationID != "" && run.OperationID != operationID {
			continue
		}
		if err := f.followRun(ctx, run); err != nil {
			return err
		}
	}
	return nil
}

func (f *follower) hasNewRun() bool { return f.task.LastRunID != nil && !f.printed[*f.task.LastRunID] }

func (f *follower) followRun(ctx context.Context, run model.Run) error {
	if f.printed[run.ID] {
		return nil
	}
	if run.Step == model.StepWork && f.run.ID != "" && f.run.OperationID != run.OperationID {
		if err := f.explainReturn(ctx, run); err != nil {
			return err
		}
	}
	f.run = run
	err := f.api.FollowRun(ctx, run.ID, f.cursor, func(event model.Event) (bool, error) {
		f.cursor = event.ID
		f.print(event)
		return false, f.calls.follow(ctx, event)
	})
	if err != nil {
		return err
	}
	f.printed[run.ID], f.cursor = true, 0
	return nil
}

// explainReturn says why the task is worked on again, if a merge or a review has failed just before.
func (f *follower) explainReturn(ctx context.Context, run model.Run) error {
	ops, err := f.operationsOf(ctx, run.TaskID)
	i := slices.IndexFunc(ops, func(op model.Operation) bool { return op.ID == run.OperationID }) + 1
	if i == 0 || i == len(ops) {
		return err
	}
	review, err := f.reviewIn(ctx, ops[i])
	switch back := run.TaskKey + " goes back to its agent."; {
	case (ops[i].Kind == model.KindMerge || ops[i].Stage == model.StageCheck) && ops[i].Status == model.OperationFailed:
		f.remark(ops[i].Detail + " " + back)
	case review != nil && review.Status == model.ReviewFailed:
		f.remark(reviewText(*review) + "\n" + back)
	}
	return err
}

// slotTimeout passes before a wait for a slot is mentioned: every task has one for an instant.
const slotTimeout = time.Second

// wait says what the task waits for, until it is over.
func (f *follower) wait(ctx context.Context, over func() (bool, error)) error {
	var last model.Waiting
	unsay := func() bool { return false }
	defer func() { unsay() }()
	return f.api.Until(ctx, func() (bool, error) {
		task, err := client.Get[model.Task](ctx, f.api, "/tasks/"+f.task.ID)
		if err != nil {
			return false, err
		}
		f.task = task
		if done, err := over(); done || err != nil {
			return done, err
		}
		if task.Waiting != nil && task.Waiting.For == model.WaitAnswer || f.calls.any() {
			if err := f.calls.refresh(ctx, task.CompanyID, task.ID); err != nil {
				return false, err
			}
		}
		if task.Waiting == nil || *task.Waiting == last {
			return false, nil
		}
		unsay()
		say := func() {
			f.out.Data(record{"type": "waiting", "for": task.Waiting.For, "text": task.Waiting.Text})
			f.remark(task.Key + " is waiting. " + withLocalTimes(task.Waiting.Text))
		}
		last = *task.Waiting
		if last.For == model.WaitSlot {
			unsay = time.AfterFunc(slotTimeout, say).Stop
		} else {
			say()
		}
		return false, nil
	})
}
