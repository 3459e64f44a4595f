package db_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/doctor"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// The command line overrides these: -rapid.seed=0 -rapid.checks=1000 searches for new cases.
func init() {
	for name, value := range map[string]string{"seed": "1", "checks": "6", "steps": "60", "nofailfile": "true"} {
		if err := flag.Set("rapid."+name, value); err != nil {
			panic(err)
		}
	}
}

// scene is a store that one sequence of transitions has to itself.
type scene struct {
	*db.Store
	ctx          context.Context //nolint:containedctx // It lives for one sequence.
	dir, company string
}

// scenes returns what gives each sequence a copy of a database that is migrated already.
func scenes(t *testing.T) func(*rapid.T) *scene {
	f := newFixture(t)
	require.NoError(t, f.EnsureConnector(t.Context(), "process", "Process"))
	blank := dbtest.Must(sqlite.BackUp(t.Context(), f.Folder, model.BackupUpgrade, ""))
	return func(rt *rapid.T) *scene {
		s := &scene{ctx: t.Context(), dir: dbtest.Must(filepath.EvalSymlinks(t.TempDir())), company: f.Acme.ID}
		require.NoError(rt, os.WriteFile(filepath.Join(s.folder("data"), sqlite.FileName), dbtest.Must(os.ReadFile(blank.Path)), 0o600))
		s.open()
		rt.Cleanup(func() { require.NoError(rt, s.Close()) })
		return s
	}
}

func (s *scene) open() { s.Store = dbtest.Must(db.Open(s.ctx, s.folder("data"))) }

func (s *scene) folder(path string) string {
	path = filepath.Join(s.dir, path)
	return dbtest.Must(path, os.MkdirAll(path, 0o700))
}

// operations returns those of a task, oldest first.
func (s *scene) operations(taskID string) []model.Operation {
	ops := dbtest.Must(model.All(func(page model.Page) (model.List[model.Operation], error) {
		return s.Operations(s.ctx, model.OperationFilter{TaskID: taskID}, page)
	}))
	slices.Reverse(ops)
	return ops
}

// line stores one line of a run's journal, with the worker's first record if from is 0.
func (s *scene) line(runID string, from int64) error {
	batch := model.JournalBatch{From: from, To: from + 1, Events: []model.Event{{Type: model.EventText, Text: strconv.FormatInt(from, 10)}}}
	if from == 0 {
		batch.Started = &model.WorkerStart{At: "2030-01-01T00:00:00.000Z", WorkerPID: 2}
	}
	return s.Ingest(s.ctx, runID, batch)
}

func pick[T any](t *rapid.T, label string, from ...T) T {
	t.Helper()
	if len(from) == 0 {
		t.Skip("there is no " + label)
	}
	return from[rapid.IntRange(0, len(from)-1).Draw(t, label)]
}

// weighted repeats the actions that make progress, so that sequences reach the later stages.
func weighted(actions map[string]func(*rapid.T), weights map[string]int) map[string]func(*rapid.T) {
	for name, weight := range weights {
		for i := 2; i <= weight; i++ {
			actions[fmt.Sprint(name, i)] = actions[name]
		}
	}
	return actions
}

// machine makes each transition in the store and in the model, and compares them.
type machine struct {
	*scene
	want reference
	// tokens has the leases of the last step, and highest is the highest token there has been.
	tokens  []int64
	highest int64
}

func TestStoreAgreesWithAModelOfItsTransitions(t *testing.T) {
	newScene := scenes(t)
	rapid.Check(t, func(t *rapid.T) {
		m := &machine{scene: newScene(t)}
		m.populate(t)
		t.Repeat(weighted(map[string]func(*rapid.T){
			"": m.compare, "claim": m.claim, "claimStep": m.claimStep, "ingest": m.ingest, "submit": m.submit, "end": m.end,
			"stop": m.stop, "resume": m.resume, "resumeOperation": m.resumeOperation, "start": m.start, "setStatus": m.setStatus,
			"accept": m.accept, "reserve": m.reserve, "release": m.release, "restart": m.restart,
		}, map[string]int{"claim": 4, "claimStep": 2, "end": 4, "resume": 2, "release": 2}))
		for _, r := range m.want.runs {
			m.requireTranscript(t, r)
		}
	})
}

func (m *machine) populate(t *rapid.T) {
	var agents []*modelAgent
	for _, autoResume := range []bool{false, true, false} {
		agent := dbtest.Must(m.CreateAgent(m.ctx, m.company, dbtest.Set[model.AgentFields](dbtest.Fields{"name": fmt.Sprint("Ada ", len(agents)), "autoResume": autoResume})))
		agents = append(agents, &modelAgent{agent.ID, autoResume})
	}
	for range rapid.IntRange(1, 4).Draw(t, "tasks") {
		task := &modelTask{
			folder: m.folder(pick(t, "folder", "a", "a/x", "a/y", "ab")), agent: pick(t, "agent", agents...),
			status: model.TaskTodo, checked: rapid.Bool().Draw(t, "checked"),
		}
		workspace := dbtest.Must(m.CreateWorkspace(m.ctx, m.company, dbtest.Set[model.WorkspaceFields](dbtest.Fields{"localPath": task.folder})))
		values := dbtest.Fields{"title": "Work", "assigneeAgentId": task.agent.id, "workspaceId": workspace.ID}
		if task.checked {
			values["criteria"] = []dbtest.Fields{{"command": "true"}}
		}
		task.id = dbtest.Must(m.CreateTask(m.ctx, m.company, dbtest.Set[model.TaskFields](values))).ID
		m.want.tasks = append(m.want.tasks, task)
	}
}

func answers(t *rapid.T, want model.Code, err error) {
	t.Helper()
	require.Equal(t, want, model.CodeOf(err), "%v", err)
}

func (m *machine) task(t *rapid.T) *modelTask { return pick(t, "task", m.want.tasks...) }

// run is mostly a live run, and sometimes one that has ended.
func (m *machine) run(t *rapid.T) *modelRun {
	late := rapid.IntRange(0, 7).Draw(t, "late") == 7
	return pick(t, "run", slices.DeleteFunc(slices.Clone(m.want.runs), func(r *modelRun) bool { return r.live() == late })...)
}

// operation is one of a task's, and most often its last.
func (m *machine) operation(t *rapid.T) (op *modelOp, id string) {
	task := m.task(t)
	newestFirst := slices.Clone(task.ops)
	slices.Reverse(newestFirst)
	op = pick(t, "operation", newestFirst...)
	return op, m.operations(task.id)[slices.Index(task.ops, op)].ID
}

func (m *machine) claim(t *rapid.T) {
	task := m.task(t)
	run, err := m.Claim(m.ctx, task.id, dbtest.NewClaim())
	answers(t, m.want.claim(task, run.ID), err)
}

func (m *machine) claimStep(t *rapid.T) {
	op, id := m.operation(t)
	run, err := m.ClaimStage(m.ctx, id, dbtest.NewClaim())
	if run == nil {
		run = &model.Run{}
	}
	answers(t, m.want.claimStep(op, run.ID), err)
}

// ingest also offers a batch again, and one from too far on.
func (m *machine) ingest(t *rapid.T) {
	r := m.run(t)
	from := r.lines + pick[int64](t, "slip", 0, 0, -1, 1)
	answers(t, r.ingest(from), m.line(r.id, from))
}

// begin stores a live run's start, as the engine does before it believes anything of the agent.
func (m *machine) begin(t *rapid.T, r *modelRun) {
	if r.status == model.RunQueued {
		answers(t, r.ingest(0), m.line(r.id, 0))
	}
}

func (m *machine) submit(t *rapid.T) {
	r := m.run(t)
	m.begin(t, r)
	_, err := m.Submit(m.ctx, r.id, model.SubmissionFields{Summary: "Done."})
	answers(t, r.submit(), err)
}

func (m *machine) end(t *rapid.T) {
	r, reason := m.run(t), pick(t, "reason", "", model.ReasonProcessLost, model.ReasonAgentError, model.ReasonTimeLimit, model.ReasonApprovalWait)
	if reason == model.ReasonApprovalWait && r.step != model.StepWork {
		t.Skip("a command asks for no approval")
	}
	if reason != model.ReasonAgentError {
		m.begin(t, r)
	}
	ended := dbtest.Must(m.EndRun(m.ctx, r.id, model.Ending{Reason: reason, Detail: string(reason)}, dbtest.Handoff))
	require.Equal(t, r.end(reason), ended)
	stored := dbtest.Must(m.Run(m.ctx, r.id))
	cutShort := r.status == model.RunInterrupted || r.step == model.StepWork && r.status != model.RunSucceeded
	require.Equal(t, cutShort, stored.HandoffPath != nil, "a handoff")
}

func (m *machine) stop(t *rapid.T) {
	task := m.task(t)
	dbtest.Must(m.RequestStop(m.ctx, task.id))
	task.stop()
}

func (m *machine) resume(t *rapid.T) {
	task := m.task(t)
	_, err := m.Resume(m.ctx, task.id, model.Resumption{})
	answers(t, m.want.resume(task), err)
}

func (m *machine) resumeOperation(t *rapid.T) {
	op, id := m.operation(t)
	_, err := m.ResumeOperation(m.ctx, id, nil)
	answers(t, m.want.resumeOperation(op), err)
}

func (m *machine) start(t *rapid.T) {
	task, onBusy := m.task(t), pick(t, "onBusy", model.OnBusyQueue, model.OnBusyReject, model.OnBusyInterrupt)
	_, err := m.StartOperation(m.ctx, task.id, model.StartOptions{OnBusy: onBusy})
	answers(t, m.want.start(task, onBusy), err)
}

var statusesByHand = []model.TaskStatus{model.TaskTodo, model.TaskBlocked, model.TaskInReview, model.TaskDone, model.TaskCancelled, model.TaskBacklog}

func (m *machine) setStatus(t *rapid.T) {
	task, status := m.task(t), pick(t, "status", statusesByHand...)
	dbtest.Must(m.UpdateTask(m.ctx, task.id, dbtest.Set[model.TaskFields](dbtest.Fields{"status": status})))
	task.setStatus(status)
}

func (m *machine) accept(t *rapid.T) {
	task := m.task(t)
	_, err := m.Accept(m.ctx, task.id, "")
	answers(t, m.want.accept(task), err)
}

func (m *machine) reserve(t *rapid.T) {
	task := m.task(t)
	reservation := db.NewReservation(task.id, task.folder, "a rewind")
	answers(t, m.want.reserve(task, reservation.Holder), m.Reserve(m.ctx, reservation, nil))
}

// release also repeats a release, which must not touch a successor.
func (m *machine) release(t *rapid.T) {
	newestFirst := slices.Clone(m.want.reservations)
	slices.Reverse(newestFirst)
	reservation := pick(t, "reservation", newestFirst...)
	require.NoError(t, m.Release(m.ctx, reservation.holder))
	reservation.held = false
}

func (m *machine) restart(t *rapid.T) {
	if rapid.IntRange(0, 3).Draw(t, "restart") < 3 {
		t.Skip("a restart is slow, so it is rare")
	}
	require.NoError(t, m.Close())
	m.open()
}

func (m *machine) compare(t *rapid.T) {
	require.Empty(t, dbtest.Must(doctor.New(m.Store).Audit(m.ctx)))
	anyReady := false
	for _, task := range m.want.tasks {
		stored := dbtest.Must(m.Task(m.ctx, task.id))
		require.Equal(t, task.status, stored.Status, stored.Key)
		require.Equal(t, task.submitted, stored.SubmissionID != nil, "a submission of %s", stored.Key)
		require.Equal(t, m.want.ready(task), stored.WaitsFor == model.WaitSlot, "%s waits for %q", stored.Key, stored.WaitsFor)
		anyReady = anyReady || m.want.ready(task)
		var want, got []string
		for _, op := range task.ops {
			want = append(want, fmt.Sprintln(op.kind, op.status, op.stage, op.epoch, op.run != nil))
		}
		for _, op := range m.operations(task.id) {
			got = append(got, fmt.Sprintln(op.Kind, op.Status, op.Stage, op.Epoch, op.RunID != nil))
		}
		require.Equal(t, want, got, "the operations of %s", stored.Key)
	}
	require.Equal(t, anyReady, dbtest.Must(m.NextReady(m.ctx, nil)) != "")
	m.requireSoundQueue(t)
	runs := dbtest.Must(model.All(func(page model.Page) (model.List[model.Run], error) { return m.Runs(m.ctx, model.RunFilter{}, page) }))
	require.Len(t, runs, len(m.want.runs))
	for i, r := range m.want.runs {
		require.Equal(t, r.status, runs[len(runs)-1-i].Status)
	}
	m.compareLeases(t)
}

func (m *machine) compareLeases(t *rapid.T) {
	var held []string
	var tokens []int64
	for _, lease := range dbtest.Must(m.Leases(m.ctx)) {
		held, tokens = append(held, strings.ToLower(lease.Resource)), append(tokens, lease.Token)
		if !slices.Contains(m.tokens, lease.Token) {
			require.Greater(t, lease.Token, m.highest, "the fencing token of %s", lease.Resource)
			m.highest = lease.Token
		}
	}
	m.tokens = tokens
	want := m.want.leases(nil)
	// Some systems take no notice of case.
	for i := range want {
		want[i] = strings.ToLower(want[i])
	}
	require.ElementsMatch(t, want, held)
}

func (m *machine) requireTranscript(t *rapid.T, r *modelRun) {
	var lines, ends int64
	for _, event := range dbtest.Must(m.History(m.ctx, r.id, model.HistoryPage{Page: model.Page{Limit: 500}})).Items {
		switch event.Type {
		case model.EventText:
			require.Equal(t, strconv.FormatInt(lines, 10), event.Text)
			lines++
		case "run.ended":
			ends++
		}
	}
	require.Equal(t, r.lines, lines)
	require.Equal(t, map[bool]int64{false: 1}[r.live()], ends)
}
