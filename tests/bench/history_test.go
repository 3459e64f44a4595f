//go:build linux

package bench_test

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"
	"syscall"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// tasksPerDay makes a company with more tasks an older one.
const tasksPerDay = 100

// sql has the sqlite3 program run statements on the app's database.
func (a *agentco) sql(statements string) string {
	cmd := spawn.Command(a.t.Context(), "sqlite3", "-bail", "-init", "/dev/null", a.app.Home.Path(sqlite.FileName))
	cmd.Stdin = strings.NewReader(statements)
	out, err := cmd.CombinedOutput()
	require.NoError(a.t, err, "%s", out)
	return strings.TrimSpace(string(out))
}

// live gives the company a past of count tasks. Running them all would take too long, so
// one that succeeds and one that fails are run, and their records copied while the app is stopped.
// Of a hundred, 5 are blocked with a handoff, 5 in the backlog, 2 in review, 2 with a paused agent and 86 done.
func (a *agentco) live(count int) {
	worker, _ := a.hire("echo Reading the code; echo Running the tests; echo Done")
	failer, _ := a.hire("echo Reading the code; echo Running the tests; exit 1")
	done, blocked := a.assign(worker), a.assign(failer)
	a.app.Settled(done, model.TaskDone)
	a.app.Settled(blocked, model.TaskBlocked)
	a.send(http.MethodPatch, "/agents/"+worker, fields{"status": "paused"})
	a.stop(syscall.SIGTERM)

	script := fmt.Sprintf(`PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF; PRAGMA cache_size = -500000; BEGIN;
		CREATE TEMP TABLE copies (n INTEGER PRIMARY KEY, original, prefix, moment);
		INSERT INTO copies SELECT value, iif(value %% 20 = 0, '%s', '%s'), printf('%%08x', value),
			strftime('%%Y-%%m-%%dT%%H:%%M:%%fZ', julianday() - (%d - value) / %d.0) FROM generate_series(3, %[3]d);`, blocked, done, count, tasksPerDay)
	var copies strings.Builder
	for _, table := range []string{"tasks", "operations", "sessions", "runs", "submissions", "events"} {
		copies.WriteString(a.copying(table))
	}
	a.sql(script + copies.String() + fmt.Sprintf(`UPDATE runs SET handoff = (SELECT handoff FROM runs WHERE task_id = '%s') WHERE status = 'failed';
		INSERT INTO digests (id, company_id, date, ends_at, headline, body, searchable, created_at, updated_at)
			SELECT id, id, date('now', 'localtime', '-1 day'), strftime('%%Y-%%m-%%dT%%H:%%M:%%fZ', 'now', 'localtime', 'start of day', 'utc'), '', '', '', created_at, created_at FROM companies;
		UPDATE companies SET last_task_number = %d; COMMIT; PRAGMA journal_mode = WAL;`, blocked, count))
	require.Equal(a.t, "1", a.sql("SELECT (SELECT count(*) FROM events) >= 10 * (SELECT count(*) FROM tasks);"), "a task has fewer than ten events")

	// The app writes the files of the handoffs. With yesterday's digest there, it makes none of the days before.
	a.start()
}

// copying returns the statement that copies the originals' rows of a table.
func (a *agentco) copying(table string) string {
	link, special := "task_id", map[string]string{"handoff": "NULL"}
	if table == "tasks" {
		link, special = "id", map[string]string{
			"key":         "'ACME-' || n",
			"title":       "printf('Fix fault %d in the %s', n, json_extract('[\"parser\", \"scheduler\", \"importer\", \"website\", \"billing\", \"installer\", \"search\"]', '$[' || (n % 7) || ']'))",
			"description": "'A customer found that it drops the last line of a file. Find the cause, mend it, and add a regression test.'",
			"status":      "CASE WHEN n % 20 = 1 THEN 'backlog' WHEN n % 50 = 2 THEN 'in_review' WHEN n % 50 = 3 THEN 'todo' ELSE status END",
		}
	}
	var names, values []string
	for name := range strings.FieldsSeq(a.sql("SELECT name FROM pragma_table_info('" + table + "') WHERE NOT pk;")) {
		value := "r." + name
		switch name {
		case "id", "task_id", "charged_task_id", "operation_id", "session_id", "run_id", "subject_id":
			value = "prefix || substr(" + value + ", 9)"
		case "at", "created_at", "updated_at", "started_at", "ended_at":
			value = "moment"
		}
		names, values = append(names, name), append(values, cmp.Or(special[name], value))
	}
	return fmt.Sprintf(`CREATE TEMP TABLE original_%[1]s AS SELECT * FROM %[1]s;
		INSERT INTO %[1]s (%[2]s) SELECT %[3]s FROM copies CROSS JOIN original_%[1]s r ON r.%[4]s = original;`,
		table, strings.Join(names, ", "), strings.Join(values, ", "), link)
}
