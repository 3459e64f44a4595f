package db_test

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func (f *fixture) keys(by model.TaskFilter, limit int) (keys []string) {
	for _, task := range dbtest.Must(model.All(func(page model.Page) (model.List[model.Task], error) {
		page.Limit = limit
		return f.Tasks(f.T.Context(), f.Acme.ID, by, page)
	})) {
		keys = append(keys, task.Key)
	}
	return keys
}

func TestTheStartOfAWordFindsEveryWordThatHasIt(t *testing.T) {
	f := newFixture(t)
	for _, title := range []string{"Parse it", "PARSERS", "see src/parser.go", "Parsécs away", "sparse", "naïveté"} {
		f.AddTask(dbtest.Fields{"title": title})
	}
	for text, want := range map[string][]string{
		"parse": {"ACME-1", "ACME-2", "ACME-3", "ACME-4"}, "Parser": {"ACME-2", "ACME-3"}, "src/pars": {"ACME-3"}, "pars away": {"ACME-4"},
		"parsé": {"ACME-1", "ACME-2", "ACME-3", "ACME-4"}, "naïvete": {"ACME-6"}, "naive": {"ACME-6"}, "parsley": nil, "lib/parser": nil,
	} {
		require.Equal(t, want, f.keys(model.TaskFilter{Text: text}, 1), text)
		require.Len(t, f.Found(text), len(want), text)
	}
	// On both sides of the number of words that are named one by one.
	for n := 1; n <= 15; n++ {
		f.AddTask(dbtest.Fields{"title": fmt.Sprint("Ticket", n)})
		require.Len(t, f.keys(model.TaskFilter{Text: "tick", NewestFirst: true}, 4), n)
	}
}

func TestFiltersOfTasksCombineAndPage(t *testing.T) {
	f := newFixture(t)
	project := dbtest.Must(f.CreateProject(t.Context(), f.Acme.ID, dbtest.Set[model.ProjectFields](dbtest.Fields{"name": "P"})))
	parent, blocker := f.AddTask(dbtest.Fields{"title": "Parent"}), f.AddTask(dbtest.Fields{"title": "Blocker"})
	for _, status := range []string{"todo", "done", "todo"} {
		f.AddTask(dbtest.Fields{"title": "Child", "status": status, "priority": "high", "parentId": parent.ID, "projectId": project.ID, "blockerIds": []string{blocker.ID}})
	}
	filters := []func(*model.TaskFilter){
		func(by *model.TaskFilter) { by.Statuses = []model.TaskStatus{model.TaskBlocked, model.TaskTodo} },
		func(by *model.TaskFilter) { by.WaitingFor = []model.WaitKind{model.WaitAssignee} },
		func(by *model.TaskFilter) { by.ParentID = parent.ID },
		func(by *model.TaskFilter) { by.BlockerID = blocker.ID },
		func(by *model.TaskFilter) { by.ProjectID = project.ID },
		func(by *model.TaskFilter) { by.Priority = model.PriorityHigh },
		func(by *model.TaskFilter) { by.Text = "child" },
	}
	for i, one := range filters {
		for _, other := range filters[i:] {
			by, want := model.TaskFilter{NewestFirst: true, AssigneeAgentID: model.NoAssignee}, []string{"ACME-5", "ACME-4", "ACME-3"}
			one(&by)
			other(&by)
			if i < 2 {
				want = []string{"ACME-5", "ACME-3"}
			}
			require.Equal(t, want, f.keys(by, 1), "%+v", by)
		}
	}
}

func TestCountsFollowTasks(t *testing.T) {
	f := newFixture(t)
	counts := func() model.TaskCounts {
		return dbtest.Must(f.Reports.Summary(t.Context(), f.Acme.ID, 1, time.UTC)).Tasks
	}
	first, second := f.AddTask(dbtest.Fields{"title": "One"}), f.AddTask(dbtest.Fields{"title": "Two"})
	run := f.StartRun(f.NewTask(f.NewWorkspace()))
	require.Equal(t, model.TaskCounts{Backlog: 2, InProgress: 1}, counts())
	f.End(run, dbtest.Lost)
	f.changeTask(first, dbtest.Fields{"status": "done"})
	f.changeTask(first, dbtest.Fields{"title": "Still done"})
	require.NoError(t, f.RemoveTask(t.Context(), second.ID))
	require.Equal(t, model.TaskCounts{Done: 1, Blocked: 1}, counts())
}

func TestALongBatchIsStoredWholeAndInOrder(t *testing.T) {
	f := newFixture(t)
	run := f.StartRun(f.NewTask(f.NewWorkspace()))
	events := make([]model.Event, 123)
	for n := range events {
		events[n] = model.Event{Type: model.EventToolCall, Text: strconv.Itoa(n), CallID: new(strconv.Itoa(n)), IsError: n%2 == 0, Data: model.PayloadOf(dbtest.Fields{"n": n})}
	}
	require.NoError(t, f.Ingest(t.Context(), run.ID, model.JournalBatch{To: 1, Events: events}))
	stored := dbtest.Must(f.History(t.Context(), run.ID, model.HistoryPage{})).Items[1:]
	require.Len(t, stored, len(events))
	for n, event := range stored {
		want := events[n]
		require.Equal(t, []any{want.Text, want.CallID, want.IsError, want.Data, &run.TaskID}, []any{event.Text, event.CallID, event.IsError, event.Data, event.TaskID})
	}
}
