package inbox_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/inbox"
	"github.com/agentco/agentco/db/model"
)

type (
	fields  = dbtest.Fields
	fixture struct{ *dbtest.Fixture }
)

func newFixture(t *testing.T) *fixture {
	f := &fixture{dbtest.New(t)}
	f.OutagePause = func() time.Duration { return time.Hour }
	return f
}

// beside returns a fixture for a further company in the same database.
func (f *fixture) beside(name string) *fixture {
	other := *f.Fixture
	other.Acme = dbtest.Must(f.CreateCompany(f.T.Context(), dbtest.Set[model.CompanyFields](fields{"name": name})))
	return &fixture{&other}
}

func (f *fixture) page(page model.Page) model.Inbox {
	return dbtest.Must(inbox.New(f.Store).List(f.T.Context(), "", page))
}

// shown returns each item as its kind and the keys of its tasks.
func (f *fixture) shown() (lines []string) {
	for _, item := range f.page(model.Page{}).Items {
		require.NotEmpty(f.T, item.Title)
		require.NotEmpty(f.T, item.Why)
		words := []string{string(item.Kind)}
		for _, task := range item.Tasks {
			words = append(words, task.Key)
		}
		lines = append(lines, strings.Join(words, " "))
	}
	return lines
}

// told returns the titles of the notices that need the person, and requires each to be of an item.
func (f *fixture) told() (titles []string) {
	var ids []string
	for _, item := range f.page(model.Page{}).Items {
		ids = append(ids, item.ID)
	}
	for _, n := range dbtest.Must(f.Reports.Notices(f.T.Context(), 0)).Items {
		if n.Type == model.NoticeNeedsYou && n.SubjectType != "budget" {
			require.Contains(f.T, ids, n.ItemID)
			titles = append(titles, n.Title)
		}
	}
	return titles
}

func (f *fixture) ready() model.Task { return f.NewTask(f.NewWorkspace()) }

func (f *fixture) ends(reason model.Reason) model.Task {
	return f.End(f.StartRun(f.ready()), model.Ending{Reason: reason, Detail: "It ended with " + string(reason) + "."})
}

func (f *fixture) change(task model.Task, values fields) {
	dbtest.Must(f.UpdateTask(f.T.Context(), task.ID, dbtest.Set[model.TaskFields](values)))
}

func (f *fixture) answerFirst(decision model.Decision) {
	dbtest.Must(f.AnswerApproval(db.WithActor(f.T.Context(), model.User), f.page(model.Page{}).Items[0].SubjectID, model.Answer{Decision: decision}))
}

func TestTheInboxHasAllCompaniesWithTheMostPressingFirst(t *testing.T) {
	f := newFixture(t)
	beta, old := f.beside("Beta"), f.beside("Old")
	f.AddTask(fields{"title": "Nobody's", "status": "todo"})
	f.AddTask(fields{"title": "An idea"})
	f.change(f.ready(), fields{"status": "in_review"})
	f.ends(model.ReasonAgentError)
	beta.change(beta.ends(model.ReasonAgentError), fields{"priority": "urgent"})
	old.ends(model.ReasonAgentError)
	beta.ends(model.ReasonAuthRequired)
	require.NoError(t, f.ControlCompany(t.Context(), old.Acme.ID, model.Terminate))

	assert.Equal(t, []string{"approval BETA-2", "blocked BETA-1", "blocked ACME-4", "review ACME-3", "unassigned ACME-1"}, f.shown())
	assert.Equal(t, 3, dbtest.Must(inbox.New(f.Store).List(t.Context(), f.Acme.ID, model.Page{})).Total)
	assert.Equal(t, 1, dbtest.Must(inbox.New(f.Store).List(t.Context(), old.Acme.ID, model.Page{})).Total)
}

func TestAPageGoesOnWhereTheLastEndedThoughItsItemsAreGone(t *testing.T) {
	f := newFixture(t)
	tasks := []model.Task{f.ends(model.ReasonAgentError), f.ends(model.ReasonAgentError), f.ends(model.ReasonAgentError)}
	first := f.page(model.Page{Limit: 2})
	assert.Equal(t, 3, first.Total)
	f.change(tasks[0], fields{"status": "cancelled"})
	f.change(tasks[1], fields{"status": "cancelled"})
	second := f.page(model.Page{Limit: 2, After: *first.Next})
	require.Len(t, second.Items, 1)
	assert.Equal(t, tasks[2].ID, second.Items[0].SubjectID)
	assert.Nil(t, second.Next)

	_, err := inbox.New(f.Store).List(t.Context(), "", model.Page{After: "12"})
	assert.Equal(t, model.Invalid, model.CodeOf(err))
}

func TestPagesOfAnySizeHaveTheSameItemsAndTotal(t *testing.T) {
	f := newFixture(t)
	for _, company := range []*fixture{f, f.beside("Beta")} {
		priorities := model.Priority("").Values()
		paused := company.ready()
		require.NoError(t, f.ControlAgent(t.Context(), *paused.AssigneeAgentID, model.Pause))
		for n := range 24 {
			task := fields{"title": "Work", "priority": priorities[n/4%len(priorities)], "status": []string{"blocked", "in_review", "todo", "todo"}[n%4]}
			if n%4 == 3 {
				task["assigneeAgentId"] = paused.AssigneeAgentID
			}
			company.AddTask(task)
		}
		for _, reason := range []model.Reason{model.ReasonProcessLost, model.ReasonProcessLost, model.ReasonDiskFull, model.ReasonNotInstalled, model.ReasonNotInstalled} {
			company.ends(reason)
		}
	}
	// As after an import, many have one time.
	f.Tamper("UPDATE tasks SET updated_at = '2020-01-01T00:00:0' || (seq % 3) || '.000Z'")

	whole := f.page(model.Page{})
	require.Len(t, whole.Items, whole.Total)
	tasks := 0
	for _, item := range whole.Items {
		tasks += len(item.TaskIDs)
	}
	assert.Equal(t, 60, tasks)
	for _, limit := range []int{1, 2, 7} {
		paged := dbtest.Must(model.All(func(page model.Page) (model.List[model.InboxItem], error) {
			found := f.page(model.Page{Limit: limit, After: page.After})
			assert.Equal(t, whole.Total, found.Total)
			return found.List, nil
		}))
		assert.Equal(t, whole.Items, paged, "in pages of %d", limit)
	}
}

func TestOneLoginIsOneItemAndOneAnswerForAllCompanies(t *testing.T) {
	f := newFixture(t)
	beta := f.beside("Beta")
	beta.ready()
	f.ready()
	f.ends(model.ReasonAuthRequired)
	assert.Equal(t, []string{"approval BETA-1 ACME-1 ACME-2"}, f.shown())
	assert.Len(t, f.told(), 1)

	f.answerFirst(model.DecisionDeny)
	assert.Equal(t, []string{"connector BETA-1 ACME-1 ACME-2"}, f.shown(), "the tasks would still wait for ever")
}

func TestASpentBudgetIsOneItemAlsoAfterItsRaiseIsDenied(t *testing.T) {
	f := newFixture(t)
	dbtest.Must(f.UpdateCompany(t.Context(), f.Acme.ID, dbtest.Set[model.CompanyFields](fields{"budgetMonthlyUsd": 1})))
	runs := []model.Run{f.StartRun(f.ready()), f.StartRun(f.ready())}
	f.Spend(runs[0], 10, 2)
	for _, run := range runs {
		f.End(run, model.Ending{Reason: model.ReasonBudgetSpent, Detail: "Spent."})
	}
	f.ready()
	assert.Equal(t, []string{"approval ACME-1 ACME-2 ACME-3"}, f.shown())
	assert.Len(t, f.told(), 1)

	f.answerFirst(model.DecisionDeny)
	assert.Equal(t, []string{"budget ACME-1 ACME-2 ACME-3"}, f.shown())
	dbtest.Must(f.UpdateCompany(t.Context(), f.Acme.ID, dbtest.Set[model.CompanyFields](fields{"budgetMonthlyUsd": 5})))
	assert.Equal(t, []string{"failure ACME-1 ACME-2"}, f.shown())
}

func TestTasksThatOneFailureHasHitAreOneItemAndOneNotice(t *testing.T) {
	f := newFixture(t)
	for _, reason := range []model.Reason{model.ReasonProcessLost, model.ReasonNotInstalled, model.ReasonAgentError} {
		f.ends(reason)
		f.ends(reason)
	}
	assert.Equal(t, []string{"failure ACME-1 ACME-2", "failure ACME-3 ACME-4", "blocked ACME-5", "blocked ACME-6"}, f.shown())
	assert.Equal(t, []string{"2 tasks were interrupted together", "2 tasks need a program that is not installed", "ACME-5 is blocked", "ACME-6 is blocked"}, f.told())

	f.Tamper("UPDATE tasks SET updated_at = '2020-01-01T00:00:00.000Z' WHERE key = 'ACME-1'")
	assert.Equal(t, []string{"blocked ACME-1", "blocked ACME-2"}, f.shown()[:2], "these were two events")
}

func TestTasksThatWaitForOneThingAreOneItem(t *testing.T) {
	f := newFixture(t)
	first := f.ready()
	idea := f.AddTask(fields{"title": "An idea"})
	other := f.ready()
	f.change(other, fields{"blockerIds": []string{idea.ID}})
	f.AddTask(fields{"title": "Too", "assigneeAgentId": other.AssigneeAgentID, "blockerIds": []string{idea.ID}})
	for n := range model.TasksOfItem + 1 {
		f.AddTask(fields{"title": fmt.Sprint(n), "assigneeAgentId": first.AssigneeAgentID})
	}
	assert.Equal(t, []string{"backlog ACME-3 ACME-4"}, f.shown())

	run := f.StartRun(first)
	require.NoError(t, f.StopAll(t.Context()))
	f.End(run, model.Ending{Reason: model.ReasonStopRequested, Detail: "Stopped."})
	item := f.page(model.Page{}).Items[0]
	assert.Equal(t, "Acme is paused", item.Title)
	assert.Equal(t, "12 tasks wait until you resume the company.", item.Why)
	assert.Contains(t, item.TaskIDs, first.ID, "the resume of the company resumes it")
	assert.Len(t, item.Tasks, model.TasksOfItem)
	assert.Len(t, f.shown(), 2)

	require.NoError(t, f.ControlCompany(t.Context(), f.Acme.ID, model.Resume))
	require.NoError(t, f.ControlAgent(t.Context(), *first.AssigneeAgentID, model.Terminate))
	items := f.page(model.Page{}).Items
	require.Len(t, items, 2)
	assert.Equal(t, "Ada is terminated", items[1].Title)
}

func TestATaskThatStallsWithoutThePersonsDoingIsNotified(t *testing.T) {
	f := newFixture(t)
	dbtest.Must(f.CreateTask(db.WithActor(t.Context(), model.System), f.Acme.ID, dbtest.Set[model.TaskFields](fields{"title": "Nobody's", "status": "todo"})))
	assert.Equal(t, []string{"ACME-1 cannot start"}, f.told())
}

func TestEveryKindOfApprovalSaysWhyItIsThere(t *testing.T) {
	f := newFixture(t)
	kinds := model.ApprovalKind("").Values()
	for _, kind := range kinds {
		f.Tamper(fmt.Sprintf(`INSERT INTO approvals (id, company_id, kind, status, agent_name, subject_id, holds_task, title, body, created_at, updated_at)
			VALUES ('%s', '%s', '%[1]s', 'pending', 'Ada', '', 0, 'Title', '', '', '')`, kind, f.Acme.ID))
	}
	items := f.page(model.Page{}).Items
	require.Len(t, items, len(kinds))
	assert.Equal(t, model.ApprovalTool, items[0].Approval.Kind)
	for _, item := range items {
		assert.NotContains(t, item.Why, "%!", item.Approval.Kind)
	}
}
