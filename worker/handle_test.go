//go:build unix

package worker

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/worker/proctree"
)

// TestMain makes the test binary a worker when a pool starts it as one.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == Subcommand {
		os.Exit(Main(os.Args[2:]))
	}
	os.Exit(m.Run())
}

const testTick = 10 * time.Millisecond

// memoryStore is a JournalStore that keeps the texts of the events.
type memoryStore struct {
	mu     sync.Mutex
	offset int64
	texts  []string
	// failures is how many of the next calls of Append store their batch and still report an error.
	failures int
}

var errCommit = errors.New("the commit reported an error")

func (s *memoryStore) Offset(context.Context) (int64, bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.offset, true, nil
}

func (s *memoryStore) Append(_ context.Context, from int64, batch Batch) (bool, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if from != s.offset {
		return false, nil
	}
	s.offset = batch.End
	for _, record := range batch.Records {
		if record.Event != nil {
			s.texts = append(s.texts, record.Event.Text)
		}
	}
	if s.failures > 0 {
		s.failures--
		return false, errCommit
	}
	return true, nil
}

func (s *memoryStore) stored() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.texts)
}

func newTestPool(t *testing.T) *Pool {
	executable, err := os.Executable()
	require.NoError(t, err)
	pool, err := NewPool(t.TempDir(), executable)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, pool.Close()) })
	return pool
}

// startScript starts a worker whose agent is a shell script.
func startScript(t *testing.T, pool *Pool, script string) *Handle {
	runID := uuid.NewString()
	handle := pool.Handle(runID, 1)
	t.Cleanup(func() { assert.NoError(t, handle.Discard(context.WithoutCancel(t.Context()))) })
	require.NoError(t, handle.Start(Spec{
		RunID: runID, Connector: process.Kind,
		Request: connectors.Request{
			Program: connectors.Program{Path: "/bin/sh", Env: []string{"PATH=" + os.Getenv("PATH")}},
			Args:    []string{"-c", script}, Dir: t.TempDir(),
		},
		Limits: Limits{Time: time.Hour, Idle: time.Hour, Lease: time.Hour, Orphan: time.Hour, StopGrace: time.Second},
	}))
	return handle
}

// startSleeper returns once the agent runs, with the ids of the worker and the agent.
func startSleeper(t *testing.T, pool *Pool) (handle *Handle, worker, agent proctree.ID) {
	handle = startScript(t, pool, "echo working; exec sleep 600")
	var head Batch
	waitUntil(t, func() bool {
		head, _ = readJournal(handle.folder.path(journalFile), 0, 3)
		return len(head.Records) == 3
	})
	return handle, head.Records[0].Started.Worker, *head.Records[1].Agent
}

func waitUntil(t *testing.T, done func() bool) {
	t.Helper()
	require.Eventually(t, done, time.Minute, time.Millisecond)
}

// inBackground runs a job until the returned function is called or the test ends.
func inBackground(t *testing.T, job func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { job(ctx) })
	stop = func() {
		cancel()
		running.Wait()
	}
	t.Cleanup(stop)
	return stop
}

func ignoreResult(context.Context, error) {}

var untilExit = WatchOptions{Tick: testTick, Lease: time.Hour}

func TestEachLineIsStoredOnceThoughFollowAndFinishOverlap(t *testing.T) {
	const lines = 3 * liveBatch
	handle, store := startScript(t, newTestPool(t), "seq "+strconv.Itoa(lines)), &memoryStore{}
	inBackground(t, func(ctx context.Context) { handle.Follow(ctx, testTick, store, ignoreResult) })

	require.False(t, handle.Watch(t.Context(), untilExit))
	end, err := handle.Finish(t.Context(), store, false)

	require.NoError(t, err)
	assert.Equal(t, End{Outcome: &Outcome{ExitCode: new(0)}}, end)
	var want []string
	for n := range lines {
		want = append(want, strconv.Itoa(n+1))
	}
	assert.Equal(t, want, store.stored())
}

func TestFollowReportsAnErrorAndGoesOn(t *testing.T) {
	handle, _, _ := startSleeper(t, newTestPool(t))
	store := &memoryStore{failures: 1}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var results []error

	handle.Follow(ctx, testTick, store, func(_ context.Context, err error) {
		results = append(results, err)
		if len(results) == 2 {
			cancel()
		}
	})

	assert.Equal(t, []error{errCommit, nil}, results[:2])
	assert.Equal(t, []string{"working"}, store.stored())
}

func TestFinishCanBeRepeatedByTheSameAppAndTheNext(t *testing.T) {
	pool := newTestPool(t)
	handle, store := startScript(t, pool, "echo once; exit 3"), &memoryStore{failures: 1}
	handle.Watch(t.Context(), untilExit)
	_, err := handle.Finish(t.Context(), store, false)
	require.ErrorIs(t, err, errCommit)

	for _, h := range []*Handle{handle, pool.Handle(handle.runID, 1)} {
		end, err := h.Finish(t.Context(), store, false)
		h.Close()
		require.NoError(t, err)
		assert.Equal(t, &Outcome{Reason: "agent_error", Message: "exit status 3", ExitCode: new(3)}, end.Outcome)
		assert.Equal(t, []string{"once"}, store.stored())
	}
}

func TestAnotherAppCanStopAWorkerThatItDidNotStart(t *testing.T) {
	pool := newTestPool(t)
	first, _, agent := startSleeper(t, pool)
	adopted := pool.Handle(first.runID, 1)
	defer adopted.Close()
	require.True(t, adopted.Alive())
	stop := make(chan struct{})
	close(stop)

	frozen := adopted.Watch(t.Context(), WatchOptions{Tick: testTick, Lease: time.Hour, Stop: stop, StopGrace: func() time.Duration { return time.Minute }})
	end, err := adopted.Finish(t.Context(), &memoryStore{}, false)

	require.NoError(t, err)
	assert.False(t, frozen)
	assert.Equal(t, &Outcome{Reason: StopRequested}, end.Outcome)
	assert.False(t, agent.Alive())
}

func TestSilentWorkerLosesItsLeaseAndFinishEndsIt(t *testing.T) {
	handle, worker, agent := startSleeper(t, newTestPool(t))
	worker.Signal(syscall.SIGSTOP)
	store := &memoryStore{}

	require.True(t, handle.Watch(t.Context(), WatchOptions{Tick: testTick, Lease: 3 * testTick}))
	end, err := handle.Finish(t.Context(), store, false)

	require.NoError(t, err)
	assert.Zero(t, end)
	assert.Equal(t, []string{"working"}, store.stored())
	assert.False(t, worker.Alive())
	assert.False(t, agent.Alive())
}

func TestFinishTellsWhatAWorkerLeftOutsideItsJournal(t *testing.T) {
	handle := newTestPool(t).Handle(uuid.NewString(), 1)
	defer handle.Close()
	require.NoError(t, handle.folder.create())
	require.NoError(t, handle.folder.overwrite(logFile, []byte("panic: no room\n\ngoroutine 1\n")))
	require.NoError(t, handle.folder.reserveSpace())

	end, err := handle.Finish(t.Context(), &memoryStore{}, false)
	require.NoError(t, err)
	assert.Equal(t, End{Log: "panic: no room"}, end)

	handle.folder.writeFallbackOutcome(Outcome{Reason: DiskFull})
	end, err = handle.Finish(t.Context(), &memoryStore{}, false)
	require.NoError(t, err)
	assert.Equal(t, End{Outcome: &Outcome{Reason: DiskFull}}, end)
}

func TestFinishInAnotherDataFolderLeavesTheProcessesAlone(t *testing.T) {
	original, worker, agent := startSleeper(t, newTestPool(t))
	copied := newTestPool(t).Handle(original.runID, 1)
	require.NoError(t, os.CopyFS(string(copied.folder), os.DirFS(string(original.folder))))
	withoutJournal := newTestPool(t).Handle(original.runID, 1)

	for _, handle := range []*Handle{copied, withoutJournal} {
		_, err := handle.Finish(t.Context(), &memoryStore{}, true)
		require.NoError(t, err)
		require.NoError(t, handle.Discard(t.Context()))
		assert.True(t, worker.Alive() && agent.Alive())
	}
}

func TestDiscardingAStrayEndsItsProcessesAndDeletesItsFolder(t *testing.T) {
	pool := newTestPool(t)
	_, worker, agent := startSleeper(t, pool)
	strays, err := pool.Strays(nil)
	require.NoError(t, err)
	require.Len(t, strays, 1)

	require.NoError(t, strays[0].Discard(t.Context()))

	assert.False(t, worker.Alive())
	assert.False(t, agent.Alive())
	left, err := filepath.Glob(filepath.Join(pool.dir, "*"))
	require.NoError(t, err)
	assert.Empty(t, left)
}

func TestPermitsAreSentAtOnceAfterAnErrorOnAChangeAndOnAPoll(t *testing.T) {
	handle := newTestPool(t).Handle(uuid.NewString(), 1)
	require.NoError(t, handle.folder.create())
	changed, calls := make(chan struct{}), 0
	source := func(context.Context) (Permits, <-chan struct{}, error) {
		calls++
		if calls == 1 {
			return Permits{}, nil, errCommit
		}
		return Permits{Answers: []Answer{{Number: calls}}}, changed, nil
	}
	waitForPermits := func(number int, poll int64) {
		want := Permits{Answers: []Answer{{Number: number}}, Polled: poll}
		waitUntil(t, func() bool { return assert.ObjectsAreEqual(want, handle.folder.permits()) })
	}
	inBackground(t, func(ctx context.Context) { handle.Answer(ctx, testTick, source, ignoreResult) })

	waitForPermits(2, 0)
	changed <- struct{}{}
	waitForPermits(3, 0)
	handle.folder.set(pollFile, 7)
	waitForPermits(4, 7)
}

// The race detector is what fails this.
func TestAnAnswerMayArriveWhileItsWorkerIsFinished(t *testing.T) {
	pool := newTestPool(t)
	source := func(context.Context) (Permits, <-chan struct{}, error) {
		return Permits{Answers: []Answer{{Number: 1}}}, nil, nil
	}
	for range 10 {
		handle := startScript(t, pool, "true")
		stop := inBackground(t, func(ctx context.Context) { handle.Answer(ctx, testTick, source, ignoreResult) })
		_, err := handle.Finish(t.Context(), &memoryStore{}, false)
		stop()
		require.NoError(t, err)
	}
}

func TestSpawnedWorkerWithoutAJobLeavesNothing(t *testing.T) {
	pool := newTestPool(t)
	for name, end := range map[string]func(handle *Handle, dismiss func()){
		"the run cannot start": func(_ *Handle, dismiss func()) { dismiss() },
		"the app has gone":     func(handle *Handle, _ func()) { assert.NoError(t, handle.spawned.stdin.Close()) },
	} {
		handle := pool.Handle(uuid.NewString(), 1)
		dismiss := handle.Spawn()
		require.NotNil(t, handle.spawned, name)
		worker, found := proctree.Identify(handle.spawned.cmd.Process.Pid)
		require.True(t, found, name)

		end(handle, dismiss)
		waitUntil(t, func() bool { return !worker.Alive() })
		dismiss()
		ended, err := handle.Finish(t.Context(), &memoryStore{}, false)
		require.NoError(t, err, name)
		assert.Equal(t, End{}, ended, name)
		require.NoError(t, handle.Discard(t.Context()), name)
	}
}
