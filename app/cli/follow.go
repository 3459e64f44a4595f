package cli

import (
	"context"
	"slices"
	"time"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db"
)

// follower prints a task's runs one after another. Cut short, it can be called
// again, and goes on where it was.
type follower struct {
	transcript
	task db.Task
	// printed has the runs that need no more printing, and cursor is the last
	// event printed of the one after them.
	printed map[string]bool
	cursor  int64
}

func (s *session) newFollower(task db.Task, whole bool) *follower {
	s.outlastRestarts()
	return &follower{transcript: transcript{session: s, whole: whole}, task: task, printed: map[string]bool{}}
}

// runsOf returns a task's runs, oldest first.
func (s *session) runsOf(ctx context.Context, taskID string) ([]db.Run, error) {
	runs, err := client.List[db.Run](ctx, s.api, "/tasks/"+taskID+"/runs")
	slices.Reverse(runs)
	return runs, err
}

// followTask returns when the task neither runs nor waits to.
func (f *follower) followTask(ctx context.Context) error {
	for {
		if err := f.wait(ctx); err != nil || !f.hasNewRun() {
			return err
		}
		runs, err := f.runsOf(ctx, f.task.ID)
		if err != nil {
			return err
		}
		for _, run := range runs {
			if err := f.followRun(ctx, run.ID); err != nil {
				return err
			}
		}
	}
}

func (f *follower) hasNewRun() bool { return f.task.LastRunID != nil && !f.printed[*f.task.LastRunID] }

func (f *follower) followRun(ctx context.Context, id string) error {
	if f.printed[id] {
		return nil
	}
	err := f.api.FollowRun(ctx, id, f.cursor, func(event db.Event) (bool, error) {
		f.cursor = event.ID
		f.print(event)
		return false, nil
	})
	if err == nil {
		f.printed[id], f.cursor = true, 0
	}
	return err
}

// slotPatience passes before a wait for a slot is mentioned: every task has one for an instant.
const slotPatience = time.Second

// wait says what the task waits for, until it has a new run or will get none.
func (f *follower) wait(ctx context.Context) error {
	var last db.Waiting
	unsay := func() bool { return false }
	defer func() { unsay() }()
	return f.api.Until(ctx, func() (bool, error) {
		task, err := client.Get[db.Task](ctx, f.api, "/tasks/"+f.task.ID)
		if err != nil {
			return false, err
		}
		if f.task = task; f.hasNewRun() || task.Waiting == nil {
			return true, nil
		}
		if *task.Waiting == last {
			return false, nil
		}
		unsay()
		say := func() {
			f.out.Data(record{"type": "waiting", "for": task.Waiting.For, "text": task.Waiting.Text})
			f.remark(task.Key + " is waiting. " + withLocalTimes(task.Waiting.Text))
		}
		if last = *task.Waiting; last.For == db.WaitSlot {
			unsay = time.AfterFunc(slotPatience, say).Stop
		} else {
			say()
		}
		return false, nil
	})
}
