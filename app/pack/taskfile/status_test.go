package taskfile_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/pack/taskfile"
	"github.com/agentco/agentco/db/importer"
	"github.com/agentco/agentco/db/model"
)

// statuses previews a file, and returns the status of each row.
func (c company) statuses(file string) (all []model.TaskStatus) {
	c.t.Helper()
	report, err := taskfile.Preview(c.t.Context(), importer.New(store), c.id, []byte(file), taskfile.Options{})
	require.NoError(c.t, err, file)
	require.Empty(c.t, report.Problem, file)
	for _, row := range report.Rows {
		all = append(all, row.Status)
	}
	return all
}

func TestDoneColumnFinishesATaskOnlyByAPlainYes(t *testing.T) {
	c := newCompany(t)
	nextYear := time.Now().AddDate(1, 0, 0)
	for want, values := range map[model.TaskStatus][]string{
		model.TaskDone: {
			"Yes", "y", "TRUE", "x", "[x]", "✓", "✔️", "✅", "1", "1.0", "100%", "100 %", "Done", "Done!", "Ｙｅｓ", "Sí", "Sim", "Ja", "Oui", "WAHR", "Erledigt",
			"2024-03-02", "2024-03-02T10:00:00.000Z", "31/12/2023", "12/31/23", "2.3.2024", "02/Mär/24 9:00 AM", "6 abr 2024, 0:36", "Mar 2, 2024",
			"Sat Mar 02 2024 10:00:00 GMT+0000 (Coordinated Universal Time)", "1709373600000",
		},
		model.TaskBacklog: {
			"No", "not yet", "Not done", "N/A", "TBD", "maybe", "almost", "?", "Yes?", "Done?", "~done", "❌", "❌ Done", "[ ]", "☐", "-", "0", "-1", "2", "0.5", "3/4",
			"50%", "1%", "10.0%", "1.00%", "99%", "Nein", "Não", "Non", "FALSCH", "nee", "нет", "未完成", "Sam", "by Friday", "due 2024-03-02", "#N/A",
			"0000-00-00", "0001-01-01T00:00:00Z", "1970-01-01", "00/01/1900", "30/02/2024", nextYear.Format(time.DateOnly), nextYear.Format("02/Jan/06"),
		},
		model.TaskTodo: {"In progress", "Pending", "En curso"},
	} {
		for _, value := range values {
			for _, column := range []string{"Done", "Completed", "Erledigt"} {
				assert.Equal(t, []model.TaskStatus{want}, c.statuses(fmt.Sprintf("Task,%s\nA,%q", column, value)), "%s: %s", column, value)
			}
		}
	}
}

func TestOpenWorkNeverArrivesAsFinished(t *testing.T) {
	c := newCompany(t)
	for _, file := range []string{
		"Task,Status\nA,Not done\nB,Done?\nC,-\nD,50% done\nE,Almost done\nF,Pronto\nG,x\nH,Nicht erledigt\nI,❌ Done\nJ,!done\nK,Incomplete",
		"Task,% Done\nA,1\nB,0\nC,99",
		"Task,Done\nA,1\nB,40",
		"Task,Canceled\nA,No\nB,Not yet\nC,N/A",
		"Aufgabe,Termine\nA,02.03.2024",
		"To do,Done\nPaint,Sand",
		"Task,Resolution\nA,Unresolved\nB,Yes\nC,Incomplete\nD,2024-03-02",
		"Task,Status,Done\nA,Open,Yes\nB,Done,No\nC,Not deployed,Yes\nD,Done?,Yes",
		"Summary,Status,Resolution\nA,Reopened,Fixed\nB,Ready for QA,Fixed",
		"Summary,Status,Resolution,Status Category\nA,Staging,Done,In Progress\nB,Merged,,In Progress\nC,Rejected,,To Do",
		"Resumen,Estado,Categoría de estado\nA,Listo,Por hacer",
		`[{"title":"A","done":"false"},{"title":"B","done":0.5},{"title":"C","done":{"name":"no"}},{"title":"D","done":[true,false]},{"title":"E","completed":"later"}]`,
		`[{"title":"A","closed":false,"closedAt":"2024-03-02T10:00:00Z"},{"title":"B","stateReason":"REOPENED","closedAt":"2024-03-02T10:00:00Z"}]`,
		"- [~] A\n- [>] B\n- [?] C\n- [!] D\n- [/] E\n- [✗] F\n- [o] G\n- [ ] [x] H",
		"Legend:\n- [x] Blocked\n- [-] Someone is at it\n- [~] Done (but not tested)\n\n- [x] A\n- [-] B\n- [~] C",
	} {
		statuses := c.statuses(file)
		assert.NotEmpty(t, statuses, file)
		assert.NotContains(t, statuses, model.TaskDone, file)
		assert.NotContains(t, statuses, model.TaskCancelled, file)
	}
}

func TestFinishedWorkIsToldByItsWholeRowAndColumn(t *testing.T) {
	c := newCompany(t)
	for file, want := range map[string]string{
		"Task,Done\nA,✓\nB,x":             "[done backlog]",
		"Task,% Done\nA,100\nB,1":         "[done backlog]",
		"Task,Done,Canceled\nA,No,Yes":    "[cancelled]",
		"Task,Status,% Done\nA,Closed,0":  "[done]",
		"Task,Status,Canceled\nA,Done,No": "[done]",
		"Summary,Status,Resolution\nA,Done,Unresolved\nB,Closed,Incomplete\nC,Live,Fixed": "[done cancelled done]",
		"- [✔️] A\n- [✅] B\n- [X] C":                                                      "[done done done]",
	} {
		assert.Equal(t, want, fmt.Sprint(c.statuses(file)), file)
	}
}

func TestValuesThatAreNotUnderstoodAreNamedAndCanBeMapped(t *testing.T) {
	const file = "Task,Done\nSand,Yes\nPrime,Nearly\nPaint,10.0%\nVarnish,1.00%"
	report := newCompany(t).imports(file)
	require.Equal(t, []taskfile.Value{
		{Field: taskfile.Resolution, Text: "Nearly", To: "backlog", Count: 1},
		{Field: taskfile.Resolution, Text: "10.0%", To: "backlog", Count: 1},
		{Field: taskfile.Resolution, Text: "1.00%", To: "backlog", Count: 1},
		{Field: taskfile.Resolution, Text: "Yes", To: "done", Known: true, Count: 1},
	}, report.Values)

	c := newCompany(t)
	c.imports(file, taskfile.Options{Statuses: []string{"nearly=in_review", "10.0%=todo"}})
	require.Equal(t, []string{"Sand|done|medium", "Prime|in_review|medium", "Paint|todo|medium", "Varnish|backlog|medium"}, c.outline())
	require.Equal(t, `Line 2: its status is "Done", but another cell says "No", so it stays open.`, strings.Join(c.imports("Task,Status,Done\nOil,Done,No").Notes, "\n"))
}
