package db_test

import (
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// reference is the rules for tasks, operations, runs and leases in folders without
// git, in memory. Each method returns the code with which the store must answer.
type reference struct {
	tasks        []*modelTask
	runs         []*modelRun
	reservations []*modelReservation
}

type modelAgent struct {
	id         string
	autoResume bool
}

type modelTask struct {
	id, folder string
	agent      *modelAgent
	status     model.TaskStatus
	ops        []*modelOp
	// checked is set if it has a criterion, which is a command.
	checked, submitted, stoppedWaiting bool
	autoResumes                        int
}

type modelOp struct {
	task   *modelTask
	kind   model.OperationKind
	status model.OperationStatus
	stage  model.Stage
	epoch  int64
	run    *modelRun
	// began and submitted tell of its work runs, and reviewed that a review was opened.
	began, submitted, reviewed, holdsFolder bool
}

type modelRun struct {
	id        string
	op        *modelOp
	step      model.Step
	status    model.RunStatus
	epoch     int64
	lines     int64
	submitted bool
}

type modelReservation struct {
	holder string
	task   *modelTask
	held   bool
}

func (op *modelOp) open() bool {
	return op.status == model.OperationRunning || op.status == model.OperationStopping
}

func (r *modelRun) live() bool { return r.op.run == r }

func (t *modelTask) active() *modelOp {
	for _, op := range t.ops {
		if op.open() && op.stage != model.StageQueued {
			return op
		}
	}
	return nil
}

func (t *modelTask) add(kind model.OperationKind, stage model.Stage) *modelOp {
	op := &modelOp{task: t, kind: kind, status: model.OperationRunning, stage: stage, epoch: 1}
	t.ops = append(t.ops, op)
	return op
}

func (t *modelTask) becomeTodo() {
	t.status, t.stoppedWaiting, t.autoResumes = model.TaskTodo, false, 0
}

// advance lets the queued operations in, oldest first, for as long as the task is free.
func (t *modelTask) advance() {
	for _, op := range t.ops {
		switch {
		case !op.open() || t.active() != nil:
		case op.kind == model.KindWork:
			op.stage = model.StageWork
			t.becomeTodo()
		case t.status == model.TaskInReview || t.status == model.TaskBlocked:
			op.stage, op.status, t.status, t.stoppedWaiting = model.StageMerge, model.OperationCompleted, model.TaskDone, false
		default:
			op.status = model.OperationStopped
		}
	}
}

func (op *modelOp) close(status model.OperationStatus) { op.status, op.holdsFolder = status, false }

func (t *modelTask) stopOperations() {
	for _, op := range t.ops {
		if op.status == model.OperationRunning {
			if op.epoch++; op.run != nil {
				op.status = model.OperationStopping
			} else {
				op.close(model.OperationStopped)
			}
		}
	}
}

// leases returns the resources that are held, without their holders.
func (m *reference) leases(except *modelOp) (held []string) {
	for _, t := range m.tasks {
		op := t.active()
		if op != nil && op.run != nil || m.reserved(t) {
			held = append(held, "task:"+t.id, "folder:"+t.folder+"/")
		}
		if op != nil && op != except && op.holdsFolder {
			held = append(held, "folder:"+t.folder+"/")
		}
	}
	return held
}

func (m *reference) reserved(t *modelTask) bool {
	return slices.ContainsFunc(m.reservations, func(r *modelReservation) bool { return r.held && r.task == t })
}

func (m *reference) folderTaken(t *modelTask, except *modelOp) bool {
	wanted := "folder:" + t.folder + "/"
	return slices.ContainsFunc(m.leases(except), func(held string) bool { return strings.HasPrefix(held, wanted) || strings.HasPrefix(wanted, held) })
}

func (m *reference) ready(t *modelTask) bool {
	agentBusy := slices.ContainsFunc(m.runs, func(r *modelRun) bool { return r.live() && r.step == model.StepWork && r.op.task.agent == t.agent })
	return t.status == model.TaskTodo && !agentBusy && !m.folderTaken(t, nil)
}

func (m *reference) addRun(id string, op *modelOp, step model.Step) {
	op.run, op.holdsFolder = &modelRun{id: id, op: op, step: step, status: model.RunQueued, epoch: op.epoch}, false
	m.runs = append(m.runs, op.run)
}

func (m *reference) claim(t *modelTask, runID string) model.Code {
	if !m.ready(t) {
		return model.Busy
	}
	op := t.active()
	if op == nil {
		op = t.add(model.KindWork, model.StageWork)
	}
	t.status = model.TaskInProgress
	m.addRun(runID, op, model.StepWork)
	return ""
}

func (m *reference) claimStep(op *modelOp, runID string) model.Code {
	switch {
	case op.status != model.OperationRunning:
		return model.Stale
	case op.stage != model.StageCriteria || op.run != nil || m.folderTaken(op.task, op):
		return model.Busy
	}
	m.addRun(runID, op, model.StepCriterion)
	return ""
}

func (r *modelRun) ingest(from int64) model.Code {
	if !r.live() || from != r.lines {
		return model.Stale
	}
	if r.lines++; r.status == model.RunQueued && r.step == model.StepWork {
		r.op.began, r.op.task.submitted = true, false
	}
	r.status = model.RunRunning
	return ""
}

func (r *modelRun) submit() model.Code {
	switch {
	case r.step != model.StepWork:
		return model.Conflict
	case !r.live() || r.epoch != r.op.epoch:
		return model.Stale
	}
	r.submitted, r.op.submitted, r.op.task.submitted = true, true, true
	return ""
}

// outcomes has the status of a run and of its operation for the reasons that the test uses.
var outcomes = map[model.Reason]struct {
	run model.RunStatus
	op  model.OperationStatus
}{
	"":                        {model.RunSucceeded, model.OperationCompleted},
	model.ReasonProcessLost:   {model.RunInterrupted, model.OperationStopped},
	model.ReasonAgentError:    {model.RunFailed, model.OperationFailed},
	model.ReasonTimeLimit:     {model.RunExpired, model.OperationStopped},
	model.ReasonApprovalWait:  {model.RunStopped, model.OperationStopped},
	model.ReasonStopRequested: {model.RunStopped, model.OperationStopped},
}

// end reports whether the run was live.
func (r *modelRun) end(reason model.Reason) bool {
	if !r.live() {
		return false
	}
	op, t := r.op, r.op.task
	if op.status == model.OperationStopping {
		reason = model.ReasonStopRequested
	}
	r.status, op.run = outcomes[reason].run, nil
	switch {
	case r.step == model.StepWork && t.status == model.TaskInProgress:
		r.settleWork(reason)
	case r.step == model.StepWork || reason == model.ReasonStopRequested || reason == model.ReasonProcessLost:
		op.close(outcomes[reason].op)
	default:
		// A command that fails has judged the work as much as one that passes.
		op.close(model.OperationCompleted)
	}
	t.advance()
	return true
}

func (r *modelRun) settleWork(reason model.Reason) {
	op, t := r.op, r.op.task
	switch {
	case reason == "":
		op.submitted, t.submitted, t.autoResumes = true, true, 0
		if t.checked {
			op.review()
			op.holdsFolder = true
		} else {
			op.close(model.OperationCompleted)
			t.status = model.TaskDone
		}
	case r.submitted:
		op.stage, op.reviewed, t.status = model.StageReview, t.checked, model.TaskInReview
		op.close(outcomes[reason].op)
	case reason == model.ReasonApprovalWait:
		t.status = model.TaskTodo
	default:
		op.close(outcomes[reason].op)
		if t.status = model.TaskBlocked; reason == model.ReasonProcessLost && t.agent.autoResume && t.autoResumes < 3 {
			t.add(model.KindWork, model.StageWork)
			t.status, t.autoResumes = model.TaskTodo, t.autoResumes+1
		}
	}
}

func (op *modelOp) review() {
	switch t := op.task; {
	case !t.submitted:
		op.close(model.OperationFailed)
	case !t.checked:
		t.status = model.TaskInReview
		op.close(model.OperationCompleted)
	default:
		t.status, op.stage, op.reviewed = model.TaskInReview, model.StageCriteria, true
	}
}

func (t *modelTask) stop() {
	if t.stopOperations(); t.status == model.TaskTodo {
		t.status, t.stoppedWaiting = model.TaskBlocked, true
	}
}

func (t *modelTask) setStatus(status model.TaskStatus) {
	if status != t.status {
		t.status, t.stoppedWaiting, t.autoResumes = status, false, 0
		t.stopOperations()
	}
}

func (t *modelTask) closed() bool {
	return t.status == model.TaskDone || t.status == model.TaskCancelled
}

// latest returns the operation that is under way, or else the last that had its turn.
func (t *modelTask) latest() (latest *modelOp) {
	for _, op := range t.ops {
		if op.stage != model.StageQueued && (latest == nil || !latest.open()) {
			latest = op
		}
	}
	return latest
}

func (m *reference) resume(t *modelTask) model.Code {
	switch op := t.latest(); {
	case t.closed():
		return model.Conflict
	case op != nil && op.status == model.OperationStopping:
		return model.Busy
	case t.status == model.TaskTodo || op != nil && op.open():
	case op != nil && op.reviewed && op.status != model.OperationCompleted && !t.stoppedWaiting:
		return m.reopen(op)
	default:
		t.becomeTodo()
	}
	return ""
}

func (m *reference) resumeOperation(op *modelOp) model.Code {
	t := op.task
	overtaken := slices.ContainsFunc(t.ops[slices.Index(t.ops, op)+1:], func(later *modelOp) bool { return later.stage != model.StageQueued })
	switch {
	case op.status == model.OperationRunning:
		return ""
	case op.status == model.OperationStopping:
		return model.Busy
	case op.status == model.OperationCompleted:
		return model.Conflict
	case op.began && (!op.submitted || op.stage == model.StageWork):
		return model.ResumeNotSafe
	case t.active() != nil:
		return model.Busy
	case overtaken || t.closed():
		return model.Conflict
	}
	return m.reopen(op)
}

func (m *reference) reopen(op *modelOp) model.Code {
	if m.reserved(op.task) {
		return model.Busy
	}
	op.status, op.epoch, op.task.stoppedWaiting = model.OperationRunning, op.epoch+1, false
	if op.reviewed || op.stage == model.StageReview {
		op.review()
	} else {
		op.stage = model.StageQueued
	}
	op.task.advance()
	return ""
}

func (m *reference) start(t *modelTask, onBusy model.OnBusy) model.Code {
	if onBusy != model.OnBusyQueue && m.reserved(t) || onBusy == model.OnBusyReject && t.active() != nil {
		return model.Busy
	}
	if onBusy == model.OnBusyInterrupt {
		t.stopOperations()
	}
	t.add(model.KindWork, model.StageQueued)
	t.advance()
	return ""
}

func (m *reference) accept(t *modelTask) model.Code {
	again := slices.ContainsFunc(t.ops, func(op *modelOp) bool {
		return op.kind == model.KindMerge && (op.status == model.OperationRunning || op.status == model.OperationCompleted && t.status == model.TaskDone)
	})
	switch {
	case again:
		return ""
	case t.status != model.TaskInReview && (t.status != model.TaskBlocked || !t.submitted):
		return model.Conflict
	case m.reserved(t):
		return model.Busy
	}
	t.stopOperations()
	t.add(model.KindMerge, model.StageQueued)
	t.advance()
	return ""
}

func (m *reference) reserve(t *modelTask, holder string) model.Code {
	if t.active() != nil || m.folderTaken(t, nil) {
		return model.Busy
	}
	m.reservations = append(m.reservations, &modelReservation{holder, t, true})
	return ""
}
