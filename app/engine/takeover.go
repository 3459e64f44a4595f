package engine

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/app/engine/takeover"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
)

// takeoverTimeout is how long a takeover waits for the run that it has stopped, whose work git has to record.
const takeoverTimeout = 6 * time.Minute

// lockTakeover lets one thing at a time happen to the takeover of a task.
func (e *Engine) lockTakeover(taskID string) (unlock func()) {
	stored, _ := e.takeoverLocks.LoadOrStore(taskID, new(sync.Mutex))
	mu := stored.(*sync.Mutex)
	mu.Lock()
	return mu.Unlock
}

// TakeOver stops what is under way on a task, and holds it for the person. If they hold it already, it saves what they have changed.
func (e *Engine) TakeOver(ctx context.Context, taskID string) (model.Task, error) {
	// A caller that goes away must not leave the folder without its first checkpoint.
	ctx = context.WithoutCancel(ctx)
	defer e.lockTakeover(taskID)()
	if err := e.Store.TakeOver(ctx, taskID); err != nil {
		return model.Task{}, err
	}
	if err := e.saveUnlessInTerminal(ctx, taskID); err != nil {
		return model.Task{}, err
	}
	return e.Store.Task(ctx, taskID)
}

// saveUnlessInTerminal readies the folder of a new takeover, or saves the work in that of an older one.
func (e *Engine) saveUnlessInTerminal(ctx context.Context, taskID string) error {
	run, err := e.Store.PersonsRun(ctx, taskID)
	if err != nil {
		return err
	}
	if run.StartedAt == nil {
		return e.startPersonsRun(ctx, run)
	}
	if takeover.TerminalOf(e.Home, taskID).IsOpen() {
		return nil
	}
	_, err = e.savePersonsRun(ctx, run)
	return err
}

// startPersonsRun waits for the run that was stopped, and then readies the folder as for any work run.
func (e *Engine) startPersonsRun(ctx context.Context, run model.Run) error {
	stopped := false
	if err := e.until(ctx, takeoverTimeout, func() (bool, error) {
		task, err := e.Store.Task(ctx, run.TaskID)
		stopped = task.CheckoutRunID == nil
		return stopped, err
	}); err != nil {
		return err
	}
	if !stopped {
		return model.Errorf(model.Busy, "%s is held for you, and its run is still stopping. Take it over again in a moment.", run.TaskKey)
	}
	a, err := e.Store.Assignment(ctx, run)
	if err != nil {
		return err
	}
	start, err := e.Folders.Ready(ctx, run, a)
	if err != nil {
		return model.Errorf(model.Conflict, "%s Fix that and take it over again, or hand it back to its agent.", folders.Sentence(run.TaskKey+" is held for you, and its folder could not be made", err))
	}
	if err := e.Store.StartPersonsRun(ctx, run, start.Checkpoint); err != nil {
		return err
	}
	return e.Folders.ReadyForEditor(ctx, run.TaskID)
}

// savePersonsRun records the folder of a takeover in which no terminal is at work, as the end of a run does.
func (e *Engine) savePersonsRun(ctx context.Context, run model.Run) (ending model.Ending, err error) {
	if err := takeover.TerminalOf(e.Home, run.TaskID).ClearUp(ctx); err != nil {
		return ending, err
	}
	if err := e.Folders.RecordRunEnd(ctx, run, &ending); err != nil {
		return ending, err
	}
	if err := e.Store.SavePersonsRun(ctx, run, ending); err != nil {
		return ending, err
	}
	return ending, e.Folders.ReadyForEditor(ctx, run.TaskID)
}

// HandBack saves the work of a takeover, and ends the hold.
func (e *Engine) HandBack(ctx context.Context, taskID string, to model.HandBackTo) (model.Task, error) {
	if task, replayed, err := db.Replay[model.Task](ctx, e.Store); replayed || err != nil {
		return task, err
	}
	ctx = context.WithoutCancel(ctx)
	defer e.lockTakeover(taskID)()
	run, err := e.Store.PersonsRun(ctx, taskID)
	if err != nil {
		return model.Task{}, err
	}
	terminal := takeover.TerminalOf(e.Home, taskID)
	if terminal.IsOpen() {
		return model.Task{}, model.Errorf(model.Busy, "%s is still open in a terminal. Leave that first.", run.TaskKey)
	}
	var ending model.Ending
	if run.StartedAt != nil {
		ending, err = e.savePersonsRun(ctx, run)
		if err != nil {
			return model.Task{}, err
		}
		run.EndCommit = ending.Checkpoint
	} else if to == model.HandBackToReview {
		return model.Task{}, model.Errorf(model.Conflict, "The folder of %s was never ready for you. Take it over again, or hand it back to its agent.", run.TaskKey)
	}
	task, err := e.Store.HandBack(ctx, taskID, to, ending, model.TakeoverInWords(e.Folders.ChangedBy(ctx, run)))
	if err != nil {
		return task, err
	}
	// What cannot be removed now is in the way of no later takeover.
	_ = os.RemoveAll(string(terminal))
	return task, nil
}

// terminalLookEvery is how often the app looks whether an open terminal is still there.
const terminalLookEvery = 500 * time.Millisecond

// saveAfterTerminal saves a takeover's work as soon as it has no terminal, so that none that is killed leaves a sandbox's files unguarded.
func (e *Engine) saveAfterTerminal(ctx context.Context, taskID string) {
	for terminal := takeover.TerminalOf(e.Home, taskID); terminal.IsOpen(); {
		select {
		case <-time.After(terminalLookEvery):
		case <-ctx.Done():
			return
		}
	}
	defer e.lockTakeover(taskID)()
	// A conflict says that it has been handed back meanwhile.
	if err := e.saveUnlessInTerminal(ctx, taskID); err != nil && model.CodeOf(err) != model.Conflict && ctx.Err() == nil {
		e.Log.Warn("cannot save the work of a takeover until it is handed back", "task", taskID, "error", err)
	}
}

// recoverTakeovers goes on with those of the last app.
func (e *Engine) recoverTakeovers(ctx context.Context) error {
	taskIDs, err := e.Store.TakenOver(ctx)
	for _, id := range taskIDs {
		e.running.Go(func() { e.saveAfterTerminal(ctx, id) })
	}
	return err
}
