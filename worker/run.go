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
	// leftoverGrace is the stop grace of what an agent leaves behind.
	leftoverGrace = 500 * time.Millisecond
	// startupTime is when a worker has done with starting, and only copies lines.
	startupTime = 250 * time.Millisecond
	// steadyGCPercent is the percentage by which its heap may grow from then on.
	steadyGCPercent = 25
	// killPatience is how long a worker tries to kill, before it leaves that to the app.
	killPatience = 5 * time.Second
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
	outputLimit outputLimit
	signals     <-chan os.Signal
	tree        *proctree.Tree
	// finished is set from the CLI's result until it does further work.
	finished atomic.Bool
	// reminded is set from its reminder until it does.
	reminded atomic.Bool
	// ending is set once the worker has stopped watching the agent.
	ending atomic.Bool
	// openCalls counts the tool calls without a result, and abandoned is set
	// when the worker starts to end their processes.
	openCalls atomic.Int64
	abandoned atomic.Bool
	// spent says how the budget was reached, and overspent that the agent goes on all the same.
	spent     atomic.Pointer[string]
	overspent chan struct{}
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
	conversation, a, err := r.start()
	if err != nil {
		return Outcome{Reason: StartFailed, Message: err.Error()}
	}
	defer time.AfterFunc(startupTime, func() {
		debug.SetGCPercent(steadyGCPercent)
		debug.FreeOSMemory()
	}).Stop()
	cutShort, exited := r.watch(a, tick)

	r.ending.Store(true)
	r.journal.runAhead.Store(true)
	r.approvals.close()
	if cutShort != nil || exited && a.status.Signaled() {
		r.abandonCalls(a, exited)
	}
	grace := limits.StopGrace
	// Some CLIs go on calling the model while they shut down.
	if exited || cutShort != nil && cutShort.Reason == BudgetSpent {
		grace = min(grace, leftoverGrace)
	}
	if asked, ok := conversation.(connectors.Canceller); ok && cutShort != nil {
		grace /= 2
		select {
		case <-asked.Cancel():
		case <-time.After(grace):
		}
	}
	ctx, cancel := context.WithTimeout(context.Background(), grace+killPatience)
	defer cancel()
	// What has the run's marker without descending from it is ended by the app.
	if !exited || !proctree.Childless() {
		if err := r.tree.End(ctx, grace); err != nil {
			return Outcome{Reason: ProcessLost, Message: err.Error()}
		}
	}
	a.drain()
	for _, event := range r.outputLimit.lastMessages() {
		_ = r.journal.append(Record{Event: event}, false)
	}
	switch {
	case cutShort != nil && cutShort.Reason == BudgetSpent && r.finished.Load() && !r.abandoned.Load() && outcomeOf(conversation, a, 0).Reason == "":
		// Its result overtook the stop.
		return outcomeOf(conversation, a, 0)
	case cutShort != nil:
		return *cutShort
	case !exited:
		return outcomeOf(conversation, a, 0)
	case !a.status.Signaled() && a.status.ExitStatus() == 0 && r.reminded.Load():
		return Outcome{ExitCode: new(0)}
	case !a.status.Signaled():
		return outcomeOf(conversation, a, a.status.ExitStatus())
	case r.finished.Load():
		return outcomeOf(conversation, a, 0)
	default:
		return Outcome{Reason: ProcessLost, Message: fmt.Sprintf("its process was ended by signal %d (%v)", int(a.status.Signal()), a.status.Signal())}
	}
}

// abandonCalls leaves the open tool calls without a result. A CLI would give
// one when its tool is ended, and so hide that the call's effect is unknown.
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
	request.ScratchDir, request.Progress = r.folder.path(scratchDir), r.progress
	// An older app may start a newer binary, and would never show a question.
	if r.spec.Limits.Approval > 0 {
		request.Asker = r.approvals.ask
	}
	if budget := r.spec.Budget; budget.USD != nil && budget.Price == nil {
		request.MaxUSD = *budget.USD
	}
	if err := os.Mkdir(request.ScratchDir, 0o700); err != nil {
		return nil, nil, err
	}
	conversation, err := connector.Prepare(request)
	if err != nil {
		return nil, nil, err
	}
	a, err := startAgent(conversation.Command(), request.Dir)
	if err != nil {
		return nil, nil, err
	}
	_ = r.journal.append(Record{Agent: &a.id}, false)
	a.overLimit = &r.outputLimit.full
	a.listen(conversation, r.emit, func(line string) string {
		return r.write(connectors.Event{Type: connectors.EventStderr, Text: line}).Text
	})
	return conversation, a, nil
}

func outcomeOf(conversation connectors.Conversation, a *agent, code int) Outcome {
	verdict := conversation.Outcome(connectors.Exit{Code: code, Stderr: string(a.tail)})
	return Outcome{Reason: Reason(verdict.Failure), Message: verdict.Message, ResetAt: verdict.ResetAt, Refused: verdict.Refused, ExitCode: &code}
}
