package db_test

import (
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

func (f *fixture) keys(by model.TaskFilter, limit int) (keys []string) {
	for _, task := range must(model.All(func(page model.Page) (model.List[model.Task], error) {
		page.Limit = limit
		return f.Tasks(f.t.Context(), f.company.ID, by, page)
	})) {
		keys = append(keys, task.Key)
	}
	return keys
}

func TestTheStartOfAWordFindsEveryWordThatHasIt(t *testing.T) {
	f := newFixture(t)
	for _, title := range []string{"Parse it", "PARSERS", "see src/parser.go", "Parsécs away", "sparse", "naïveté"} {
		f.add(fields{"title": title})
	}
	for text, want := range map[string][]string{
		"parse": {"ACME-1", "ACME-2", "ACME-3", "ACME-4"}, "Parser": {"ACME-2", "ACME-3"}, "src/pars": {"ACME-3"}, "pars away": {"ACME-4"},
		"parsé": {"ACME-1", "ACME-2", "ACME-3", "ACME-4"}, "naïvete": {"ACME-6"}, "naive": {"ACME-6"}, "parsley": nil, "lib/parser": nil,
	} {
		require.Equal(t, want, f.keys(model.TaskFilter{Text: text}, 1), text)
		require.Len(t, f.found(text), len(want), text)
	}
	// On both sides of the number of words that are named one by one.
	for n := 1; n <= 15; n++ {
		f.add(fields{"title": fmt.Sprint("Ticket", n)})
		require.Len(t, f.keys(model.TaskFilter{Text: "tick", NewestFirst: true}, 4), n)
	}
}

func TestFiltersOfTasksCombineAndPage(t *testing.T) {
	f := newFixture(t)
	project := must(f.CreateProject(t.Context(), f.company.ID, set[model.ProjectFields](fields{"name": "P"})))
	parent, blocker := f.add(fields{"title": "Parent"}), f.add(fields{"title": "Blocker"})
	for _, status := range []string{"todo", "done", "todo"} {
		f.add(fields{"title": "Child", "status": status, "priority": "high", "parentId": parent.ID, "projectId": project.ID, "blockerIds": []string{blocker.ID}})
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
	counts := func() model.TaskCounts { return must(f.reports.Summary(t.Context(), f.company.ID, 1, time.UTC)).Tasks }
	first, second := f.add(fields{"title": "One"}), f.add(fields{"title": "Two"})
	run := f.claim(f.task(f.workspace()))
	require.Equal(t, model.TaskCounts{Backlog: 2, InProgress: 1}, counts())
	f.end(run, lost)
	f.changeTask(first, fields{"status": "done"})
	f.changeTask(first, fields{"title": "Still done"})
	require.NoError(t, f.RemoveTask(t.Context(), second.ID))
	require.Equal(t, model.TaskCounts{Done: 1, Blocked: 1}, counts())
}

func TestALongBatchIsStoredWholeAndInOrder(t *testing.T) {
	f := newFixture(t)
	run := f.claim(f.task(f.workspace()))
	events := make([]model.Event, 123)
	for n := range events {
		events[n] = model.Event{Type: model.EventToolCall, Text: strconv.Itoa(n), CallID: new(strconv.Itoa(n)), IsError: n%2 == 0, Data: model.PayloadOf(fields{"n": n})}
	}
	require.NoError(t, f.Ingest(t.Context(), run.ID, model.JournalBatch{To: 1, Events: events}))
	stored := must(f.History(t.Context(), run.ID, model.HistoryPage{})).Items[1:]
	require.Len(t, stored, len(events))
	for n, event := range stored {
		want := events[n]
		require.Equal(t, []any{want.Text, want.CallID, want.IsError, want.Data, &run.TaskID}, []any{event.Text, event.CallID, event.IsError, event.Data, event.TaskID})
	}
}
