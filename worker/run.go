package worker

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/catalog"
	"github.com/agentco/agentco/worker/proctree"
)

const (
	// lingerGrace is how long a CLI may stay quiet, and alive, after its result.
	lingerGrace = 2 * time.Second
	// leftoverGrace is how long the processes that an agent leaves behind have to exit, before they are
	// killed.
	leftoverGrace = 500 * time.Millisecond
	// startupTime is how long after the agent's start the worker shrinks its heap. By then it only copies
	// lines.
	startupTime = 250 * time.Millisecond
	// steadyGCPercent is the GOGC from then on.
	steadyGCPercent = 25
	// killTimeout is how long a worker tries to kill, before it leaves that to the app.
	killTimeout = 5 * time.Second
	// catchUp is how long the output of a killed agent may take to be read.
	catchUp = 250 * time.Millisecond
)

// run is the worker's side of a run.
type run struct {
	spec        Spec
	folder      folder
	journal     *journal
	clean       *cleaner
	approvals   *approvalGate
	inbox       *connectors.Inbox
	outputLimit outputLimit
	signals     <-chan os.Signal
	tree        *proctree.Tree
	// confinement is nil for a run without a sandbox.
	confinement *confinement
	// worked is set once the model has said or done anything.
	worked atomic.Bool
	// finished is set from the CLI's result until it does further work.
	finished atomic.Bool
	// reminded is set from a reminder to conclude the run until the CLI does further work.
	reminded atomic.Bool
	// ending is set once the worker has stopped watching the agent.
	ending atomic.Bool
	// openCalls counts the tool calls without a result. abandoned is set if there were any when the worker
	// began to end the agent.
	openCalls atomic.Int64
	abandoned atomic.Bool
	// spent, once set, says how the budget was reached. overspent tells watch that the agent has gone on
	// working after that, and must be stopped.
	spent     atomic.Pointer[string]
	overspent chan struct{}
	// appAway is set while no app watches the run, and so none adds up what all runs spend.
	appAway atomic.Bool
	// firstModel is the first model that the CLI has named.
	firstModel atomic.Pointer[string]
}

// execute runs the agent, and returns when all of its processes are gone.
func (r *run) execute() Outcome {
	limits := r.spec.Limits
	tick := Tick(limits.Time, limits.Idle, limits.Lease, limits.Orphan, cmp.Or(limits.Approval, limits.Time))
	go func() {
		for range time.Tick(tick) {
			r.folder.beat(workerBeatFile)
			r.journal.retry()
		}
	}()
	if r.folder.has(stopFile) {
		return Outcome{Reason: StopRequested}
	}
	r.tree.Follow(r.folder.path(lineageFile))
	conversation, a, err := r.start()
	if err != nil {
		return Outcome{Reason: StartFailed, Message: err.Error()}
	}
	shrinking := time.AfterFunc(startupTime, shrinkHeap)
	defer shrinking.Stop()
	cutShort, exited := r.watch(a, tick)
	err = r.endAgent(conversation, a, cutShort, exited)
	if r.confinement != nil {
		r.confinement.close()
	}
	if err != nil {
		return Outcome{Reason: ProcessLost, Message: err.Error()}
	}
	a.drain()
	for _, event := range r.outputLimit.lastMessages() {
		_ = r.journal.append(Record{Event: event}, false)
	}
	return r.outcome(conversation, a, cutShort, exited)
}

// shrinkHeap gives back the memory that starting took, and keeps the heap small from then on.
func shrinkHeap() {
	debug.SetGCPercent(steadyGCPercent)
	debug.FreeOSMemory()
}

// endAgent ends the agent, if it has not exited, and all that it started. cutShort and exited are what watch returned.
func (r *run) endAgent(conversation connectors.Conversation, a *agent, cutShort *Outcome, exited bool) error {
	r.ending.Store(true)
	r.journal.runAhead.Store(true)
	r.approvals.close()
	r.inbox.Close()
	if cutShort != nil || (exited && a.status.Signaled()) {
		r.abandonCalls(a, exited)
	}
	grace := r.spec.Limits.StopGrace
	// A spent budget gets the short grace too, since some CLIs go on calling the model while they shut down.
	if exited || (cutShort != nil && cutShort.Reason == BudgetSpent) {
		grace = min(grace, leftoverGrace)
	}
	// A CLI that can be asked to stop gets half of the grace for that, and the other half after the signal.
	if canceller, ok := conversation.(connectors.Canceller); ok && cutShort != nil {
		grace /= 2
		select {
		case <-canceller.Cancel():
		case <-time.After(grace):
		}
	}
	// With no descendant left, the worker skips the scan of the process table. The
	// app makes one anyway, and ends any other process that has the run's marker.
	if exited && proctree.Childless() {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), grace+killTimeout)
	defer cancel()
	return r.tree.End(ctx, grace)
}

// outcome decides how the run ended, once all of the agent's output has been read.
func (r *run) outcome(conversation connectors.Conversation, a *agent, cutShort *Outcome, exited bool) Outcome {
	if cutShort != nil {
		// An agent that finished its work before the budget's stop reached it has succeeded.
		if cutShort.Reason == BudgetSpent && r.finished.Load() && !r.abandoned.Load() {
			if outcome := r.outcomeOf(conversation, a, 0); outcome.Reason == "" {
				return outcome
			}
		}
		return *cutShort
	}
	switch {
	case !exited:
		// It gave its result, and then had to be ended.
		return r.outcomeOf(conversation, a, 0)
	case !a.status.Signaled() && a.status.ExitStatus() == 0 && r.reminded.Load():
		// It exited cleanly instead of answering a reminder.
		return Outcome{ExitCode: new(0)}
	case !a.status.Signaled():
		return r.outcomeOf(conversation, a, a.status.ExitStatus())
	case r.finished.Load():
		// The signal came after its result.
		return r.outcomeOf(conversation, a, 0)
	default:
		return Outcome{Reason: ProcessLost, Message: fmt.Sprintf("its process was ended by signal %d (%v)", int(a.status.Signal()), a.status.Signal())}
	}
}

// abandonCalls makes sure that the open tool calls get no result. A CLI reports one when its tool is
// killed, which would hide that the call's effect is unknown. If the agent is already dead, the
// results that it did print are read first.
func (r *run) abandonCalls(a *agent, exited bool) {
	deadline := time.Now().Add(catchUp)
	for exited && r.openCalls.Load() > 0 && !a.stdoutParsed.Load() && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
	}
	r.abandoned.Store(r.openCalls.Load() > 0 && !a.stdoutParsed.Load())
}

func (r *run) start() (connectors.Conversation, *agent, error) {
	connector, ok := catalog.Find(r.spec.Connector)
	if !ok {
		return nil, nil, fmt.Errorf("this build has no connector %q", r.spec.Connector)
	}
	request := r.spec.Request
	request.ScratchDir, request.Progress, request.Inbox = r.folder.path(scratchDir), r.progress, r.inbox
	r.offerComments()
	// An app from before approvals sets no such limit. It may start a newer binary, and could not show its
	// questions.
	if r.spec.Limits.Approval > 0 {
		request.Asker = r.approvals.ask
	}
	// Without a price the worker may have to guess at dollars, so the CLI is given the limit too.
	if budget := r.spec.Budget; budget.USD != nil && budget.Price == nil {
		request.MaxUSD = *budget.USD
	}
	if err := os.Mkdir(request.ScratchDir, 0o700); err != nil {
		return nil, nil, err
	}
	if r.spec.Sandbox != nil {
		r.confinement = &confinement{run: r, journaled: make(chan struct{})}
		request.Inside = r.confinement
	}
	conversation, err := connector.Prepare(request)
	if err != nil {
		return nil, nil, err
	}
	start := unconfined(conversation.Command(), request.Dir)
	if r.confinement != nil {
		start = r.confinement.starter(conversation.Command())
	}
	a, err := startAgent(start, r.tree)
	if err != nil {
		return nil, nil, err
	}
	_ = r.journal.append(Record{Agent: &a.id}, false)
	if r.confinement != nil {
		r.confinement.began(a.id)
	}
	a.overLimit = &r.outputLimit.full
	a.listen(conversation, r.emit, func(line string) string {
		return r.write(connectors.Event{Type: connectors.EventStderr, Text: line}).Text
	})
	return conversation, a, nil
}

// outcomeOf asks the connector what an exit with some code means.
func (r *run) outcomeOf(conversation connectors.Conversation, a *agent, code int) Outcome {
	verdict := conversation.Outcome(connectors.Exit{Code: code, Stderr: string(a.tail)})
	if r.confinement != nil {
		verdict = r.confinement.explain(verdict)
	}
	return Outcome{Reason: Reason(verdict.Failure), Message: verdict.Message, ResetAt: verdict.ResetAt, Refused: verdict.Refused, ExitCode: &code}
}
