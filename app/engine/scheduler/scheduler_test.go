package scheduler_test

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/scheduler"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/routine"
)

const day = 24 * time.Hour

type fields = map[string]any

func set[F any](values fields) model.Edit[F] {
	return func(into *F) error { return json.Unmarshal(model.PayloadOf(values), into) }
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// office is a company with a running scheduler, in simulated time that starts at 2000-01-01 00:00 UTC.
type office struct {
	*db.Store
	routines *routine.Store
	t        *testing.T
	dir, id  string
	// skew moves the wall clock without the timers, as a sleep or a person does.
	skew, looks atomic.Int64
}

func simulate(t *testing.T, test func(*testing.T, *office)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		o := &office{t: t, dir: t.TempDir()}
		o.Store = o.start()
		o.routines = routine.New(o.Store)
		require.NoError(t, o.EnsureConnector(t.Context(), "claude_local", "Claude Code"))
		o.id = must(o.CreateCompany(t.Context(), set[model.CompanyFields](fields{"name": "Acme"}))).ID
		test(t, o)
	})
}

// start opens the store, and runs its scheduler until the test ends.
func (o *office) start() *db.Store {
	store := must(db.Open(o.t.Context(), o.dir))
	var running sync.WaitGroup
	running.Go(func() {
		scheduler.Scheduler{
			Store:    store,
			Routines: routine.New(store),
			Now:      func() time.Time { return time.Now().Add(time.Duration(o.skew.Load())) },
			Report: func(ctx context.Context, err error) {
				if o.looks.Add(1); ctx.Err() == nil {
					assert.NoError(o.t, err)
				}
			},
		}.Run(o.t.Context())
	})
	o.t.Cleanup(func() { running.Wait(); assert.NoError(o.t, store.Close()) })
	return store
}

func (o *office) pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (o *office) person() context.Context { return db.WithActor(o.t.Context(), model.User) }

func (o *office) routine(values fields) model.Routine {
	values["title"] = "Sweep"
	return must(o.routines.CreateRoutine(o.person(), o.id, set[model.RoutineFields](values)))
}

// history is a routine's firings in words, oldest first.
func (o *office) history(r model.Routine) (lines []string) {
	for _, f := range slices.Backward(must(o.routines.Firings(o.t.Context(), r.ID, model.Page{})).Items) {
		lines = append(lines, f.DueAt.Time().Format("15:04 ")+string(f.Cause)+" "+string(f.Outcome))
	}
	return lines
}

func (o *office) setCompany(status model.CompanyStatus) {
	must(o.UpdateCompany(o.person(), o.id, set[model.CompanyFields](fields{"status": status})))
}

func TestMissedFiringsGiveOneCatchUpOrNoneAndAClockSetBackDoublesNothing(t *testing.T) {
	simulate(t, func(t *testing.T, o *office) {
		o.pass(time.Second)
		idle := o.looks.Load()
		o.pass(day)
		require.Equal(t, idle, o.looks.Load(), "with nothing scheduled it does not look")

		catching := o.routine(fields{"schedule": "@hourly", "overlap": true})
		dropping := o.routine(fields{"schedule": "@hourly", "overlap": true, "catchUp": false})
		paused := o.routine(fields{"schedule": "@hourly", "status": "paused"})
		o.pass(90 * time.Minute)
		o.skew.Store(int64(5 * time.Hour))
		o.pass(time.Minute)
		require.Equal(t, []string{"01:00 schedule created", "02:00 catch_up created"}, o.history(catching), "a sleep is noticed within a minute")
		require.Equal(t, []string{"01:00 schedule created", "02:00 schedule missed"}, o.history(dropping))

		o.pass(time.Hour)
		o.setCompany(model.CompanyPaused)
		o.pass(149 * time.Minute)
		require.Len(t, o.history(catching), 3)
		o.setCompany(model.CompanyActive)
		o.pass(time.Second)
		require.Equal(t, []string{"07:00 schedule created", "08:00 catch_up created"}, o.history(catching)[2:])
		require.Equal(t, []string{"07:00 schedule created", "08:00 schedule missed", "10:00 schedule created"}, o.history(dropping)[2:], "one that is punctual is not missed")

		o.skew.Store(0)
		must(o.routines.UpdateRoutine(o.person(), dropping.ID, set[model.RoutineFields](fields{"schedule": "0 7,10,11 * * *"})))
		o.pass(6 * time.Hour)
		require.Equal(t, []string{"11:00 schedule created"}, o.history(catching)[4:])
		require.Equal(t, []string{"11:00 schedule created"}, o.history(dropping)[5:])
		require.Empty(t, o.history(paused))
		require.Len(t, must(o.Tasks(t.Context(), o.id, model.TaskFilter{}, model.Page{})).Items, 9)
	})
}

func TestOpenTaskSkipsFiringsAndABlockedOneStaysBlocked(t *testing.T) {
	simulate(t, func(t *testing.T, o *office) {
		ada := o.hire("Ada", fields{"heartbeatSeconds": 600})
		r := o.routine(fields{"schedule": "0 * * * *", "timeZone": "Asia/Kolkata", "assigneeAgentId": ada.ID, "priority": "high", "criteria": []fields{{"text": "It is clean"}}})
		o.pass(time.Hour)
		task := must(o.Task(t.Context(), "ACME-1"))
		require.Equal(t, []any{model.TaskTodo, model.PriorityHigh, "It is clean", model.System}, []any{task.Status, task.Priority, task.Criteria[0].Text, task.CreatedBy})
		o.move(task, model.TaskBlocked)
		o.say(o.person(), task, "Any news?")
		o.pass(2 * time.Hour)
		o.reply(ada, "Any news?", nil)
		require.Equal(t, model.TaskBlocked, must(o.Task(t.Context(), task.ID)).Status)
		require.Empty(t, must(o.Tasks(t.Context(), o.id, model.TaskFilter{Statuses: []model.TaskStatus{model.TaskTodo}}, model.Page{})).Items)
		o.move(task, model.TaskCancelled)
		o.pass(time.Hour)
		require.Equal(t, []string{"00:30 schedule created", "01:30 schedule skipped", "02:30 schedule skipped", "03:30 schedule created"}, o.history(r))
	})
}
