//go:build linux

package bench_test

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

// spent returns the CPU time that the app and its ended children use for some work, and for all that follows from it.
func (a *agentco) spent(work func()) time.Duration {
	app := []proctree.ID{harness.Process(a.t, a.serve.Process.Pid)}
	before := processorTime(app)
	work()
	for last := before; ; time.Sleep(10 * time.Millisecond) {
		now := processorTime(app)
		if now-last < 100*time.Microsecond {
			return now - before
		}
		last = now
	}
}

// crowded is an app in which tasks wait in every way.
type crowded struct {
	*agentco
	// idle is an agent that nothing holds back, and chainEnd the last task of a chain of blockers.
	idle, chainEnd string
}

// withWaitingTasks makes one task for each way to wait, and copies those while the app is stopped until there are count.
// Those that need the person are in a company of their own, since its inbox has to name them all.
func withWaitingTasks(b *testing.B, count int) crowded {
	a := runningAgentco(b)
	add := func(title string, values fields) {
		values["title"], values["status"] = title, "todo"
		a.create(a.company+"/tasks", values)
	}
	paused, _ := a.hire("true")
	a.send(http.MethodPatch, "/agents/"+paused, fields{"status": "paused"})
	add("agent_paused", fields{"assigneeAgentId": paused})
	add("assignee", fields{})
	spender, _ := a.hire("true")
	spent := a.create(a.company+"/tasks", fields{"title": "Spent", "budgetTokens": 1})
	a.sql(fmt.Sprintf("PRAGMA busy_timeout = 5000; INSERT INTO spend_totals SELECT id, '', company_id, 1, 0, 0, 0, 0 FROM tasks WHERE id = '%s';", spent))
	add("budget", fields{"assigneeAgentId": spender, "parentId": spent})

	a.company = "/companies/" + a.create("/companies", fields{"name": "Busy"})
	busy, _ := a.hire("sleep 600")
	idle, _ := a.hire("true")
	running := a.assign(busy)
	await(b, "the run to start", func() bool { return len(a.liveRuns()) == 1 })
	add("agent", fields{"assigneeAgentId": busy, "workspaceId": a.create(a.company+"/workspaces", fields{"localPath": harness.TempDir(b)})})
	add("folder", fields{"assigneeAgentId": idle, "workspaceId": a.app.Task(running).EffectiveWorkspaceID})
	add("blockers", fields{"assigneeAgentId": idle, "blockerIds": []string{running}})
	add("blockers in a chain", fields{"assigneeAgentId": idle, "blockerIds": []string{running}})
	planner := a.assign(busy)
	a.sql(fmt.Sprintf("PRAGMA busy_timeout = 5000; UPDATE tasks SET needs_plan = 1 WHERE id = '%s';", planner))
	add("plan", fields{"assigneeAgentId": idle, "parentId": planner})
	a.stop(syscall.SIGTERM)

	const ways = 8
	const copied = "company_id, title, status, priority, parent_id, workspace_id, assignee_agent_id, created_at, updated_at, description"
	a.sql(fmt.Sprintf(`PRAGMA synchronous = OFF; PRAGMA cache_size = -500000; BEGIN;
		CREATE TEMP TABLE originals AS SELECT * FROM tasks WHERE title = lower(title);
		INSERT INTO tasks (id, key, %[1]s) SELECT printf('%%08x', value) || substr(id, 9), key || '-' || value, %[1]s FROM originals, generate_series(1, %[2]d);
		INSERT OR IGNORE INTO blockers SELECT id, coalesce(iif(title = 'blockers', NULL, lag(id) OVER (PARTITION BY title ORDER BY seq)), '%[3]s')
			FROM tasks WHERE title LIKE 'blockers%%';
		COMMIT;`, copied, count/ways-1, running))
	chainEnd := a.sql("SELECT id FROM tasks WHERE title = 'blockers in a chain' ORDER BY seq DESC LIMIT 1;")
	newest := a.sql("SELECT id FROM tasks WHERE seq IN (SELECT max(seq) FROM tasks WHERE title = lower(title) GROUP BY title);")
	a.start()
	require.Len(b, strings.Fields(newest), ways)
	for id := range strings.FieldsSeq(newest) {
		task := a.app.Task(id)
		require.EqualValues(b, strings.Fields(task.Title)[0], task.Waiting.For)
	}
	return crowded{a, idle, chainEnd}
}

// backlog measures two apps in turn, so that a slow spell of the machine falls on both.
func backlog(b *testing.B, r *report) {
	short, long := withWaitingTasks(b, 16), withWaitingTasks(b, 50_000)
	both := func(what string, count int, work func(crowded)) {
		var ofShort, ofLong []time.Duration
		for range count {
			ofShort = append(ofShort, short.spent(func() { work(short) }))
			ofLong = append(ofLong, long.spent(func() { work(long) }))
		}
		r.flat("CPU time of | 16 tasks waiting | 50,000 tasks waiting", what, middle(ofShort), middle(ofLong))
	}
	both("a new task", 41, func(a crowded) { a.addTasks(1) })
	both("a new task at the end of a chain of blockers", 21, func(a crowded) {
		a.create(a.company+"/tasks", fields{"title": "Last", "assigneeAgentId": a.idle, "blockerIds": []string{a.chainEnd}})
	})
	both("a task from assigned to done", 21, func(a crowded) { a.runToEnd(a.assign(a.idle)) })
	both("the inbox", 21, func(a crowded) { a.get("/inbox?companyId=" + strings.TrimPrefix(a.company, "/companies/")) })
}

// runToEnd waits until a task has no run and waits for none. It asks seldom, since asking costs CPU time too.
func (a *agentco) runToEnd(taskID string) {
	await(a.t, "the task's run to end", func() bool {
		time.Sleep(50 * time.Millisecond)
		status := a.app.Task(taskID).Status
		return status != model.TaskTodo && status != model.TaskInProgress
	})
}

// flat adds a row for a cost that should not grow.
func (r *report) flat(header, what string, small, large figure) {
	ratio := large.value / small.value
	r.row(header+" | ratio | target", what, small.String(), large.String(), number(ratio), verdict("1.3", ratio <= 1.3))
}
