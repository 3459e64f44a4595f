package db_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/report"
	"github.com/agentco/agentco/db/sqlite"
)

func (f *fixture) addGoal(values dbtest.Fields) model.Goal {
	values["title"] = "Grow"
	return dbtest.Must(f.CreateGoal(f.T.Context(), f.Acme.ID, dbtest.Set[model.GoalFields](values)))
}

func (f *fixture) addProject(goal model.Goal) model.Project {
	return dbtest.Must(f.CreateProject(f.T.Context(), f.Acme.ID, dbtest.Set[model.ProjectFields](dbtest.Fields{"name": "Shop", "goalId": goal.ID})))
}

// statuses returns that of a goal, followed by those of some projects.
func (f *fixture) statuses(goalID string, projectIDs ...string) string {
	words := []string{string(dbtest.Must(f.Goal(f.T.Context(), goalID)).Status)}
	for _, id := range projectIDs {
		words = append(words, string(dbtest.Must(f.Project(f.T.Context(), id)).Status))
	}
	return strings.Join(words, " ")
}

func TestALaunchedGoalAndItsProjectFollowThePlanningTask(t *testing.T) {
	f := newFixture(t)
	goal, planning, _ := f.launched(model.Launch{})
	task := f.End(planning, model.Ending{})
	now := func() string { return f.statuses(goal.ID, *task.ProjectID) }
	assert.Equal(t, "achieved completed", now())

	for _, step := range [][2]string{
		{"todo", "active active"}, {"cancelled", "cancelled cancelled"}, {"todo", "active active"}, {"done", "achieved completed"},
	} {
		f.changeTask(task, dbtest.Fields{"status": step[0]})
		assert.Equal(t, step[1], now(), "once its task is %s", step[0])
	}

	again := dbtest.Must(f.LaunchGoal(t.Context(), goal.ID, model.Launch{}))
	assert.Equal(t, task.ProjectID, again.ProjectID)
	assert.Equal(t, "active active", now())
	dbtest.Must(f.UpdateGoal(t.Context(), goal.ID, dbtest.Set[model.GoalFields](dbtest.Fields{"status": "cancelled"})))
	assert.Equal(t, "cancelled cancelled", now())
	f.changeTask(again, dbtest.Fields{"status": "todo"})
	assert.Equal(t, "active active", now())
}

func TestAGoalThatIsGivenUpHalfWayIsNotAchieved(t *testing.T) {
	for name, giveUp := range map[string]func(*fixture, model.Task){
		"cancelled": func(f *fixture, task model.Task) { f.changeTask(task, dbtest.Fields{"status": "cancelled"}) },
		"removed":   func(f *fixture, task model.Task) { require.NoError(f.T, f.RemoveTask(f.T.Context(), task.ID)) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			goal, planning, _ := f.launched(model.Launch{})
			above := f.addGoal(dbtest.Fields{})
			dbtest.Must(f.UpdateGoal(t.Context(), goal.ID, dbtest.Set[model.GoalFields](dbtest.Fields{"parentId": above.ID})))
			f.changeTask(f.addBy(planning, dbtest.Fields{"parentId": planning.TaskID}), dbtest.Fields{"status": "done"})
			f.addBy(planning, dbtest.Fields{"parentId": planning.TaskID})
			task := f.End(planning, model.Ending{})

			giveUp(f, task)
			assert.Equal(t, "cancelled cancelled", f.statuses(goal.ID, *task.ProjectID))
			assert.Equal(t, "cancelled", f.statuses(above.ID))
			for _, notice := range dbtest.Must(f.Reports.Notices(t.Context(), 0)).Items {
				assert.NotEqual(t, "goal", notice.SubjectType, notice.Body)
			}
		})
	}
}

func TestGoalsAndProjectsFollowEveryChangeOfTheirTasks(t *testing.T) {
	f, ctx := newFixture(t), t.Context()
	top := f.addGoal(dbtest.Fields{})
	goal := f.addGoal(dbtest.Fields{"parentId": top.ID})
	shop, other := f.addProject(goal), f.addProject(goal)
	expect := func(want, after string) {
		t.Helper()
		assert.Equal(t, want, f.statuses(goal.ID, shop.ID, other.ID), after)
		assert.Equal(t, f.statuses(goal.ID), f.statuses(top.ID), after)
	}

	first := f.AddTask(dbtest.Fields{"title": "First", "projectId": shop.ID})
	expect("planned planned planned", "a task in the backlog")
	f.changeTask(first, dbtest.Fields{"status": "todo"})
	expect("active active planned", "a task to do")
	f.changeTask(first, dbtest.Fields{"status": "done"})
	expect("active completed planned", "one project of two is done")
	second := f.AddTask(dbtest.Fields{"title": "Second", "projectId": other.ID, "status": "done"})
	expect("achieved completed completed", "a task that is created done")

	third := f.AddTask(dbtest.Fields{"title": "Third", "projectId": shop.ID})
	expect("active active completed", "a new task")
	f.changeTask(third, dbtest.Fields{"projectId": other.ID})
	expect("active completed active", "a move")
	require.NoError(t, f.RemoveTask(ctx, third.ID))
	expect("achieved completed completed", "a removal")
	f.changeTask(second, dbtest.Fields{"status": "cancelled"})
	expect("achieved completed cancelled", "a cancellation")

	dbtest.Must(f.Importer.ImportTasks(ctx, f.Acme.ID, func(model.ImportTarget) (model.TaskImport, error) {
		return model.TaskImport{Tasks: []model.ImportedTask{{ID: "new", Title: "New", Status: model.TaskTodo, Priority: model.PriorityLow, ProjectID: other.ID}}}, nil
	}))
	expect("active completed active", "an import")
	dbtest.Must(f.UpdateProject(ctx, other.ID, dbtest.Set[model.ProjectFields](dbtest.Fields{"goalId": nil})))
	expect("achieved completed active", "the open project leaves")
	require.NoError(t, f.RemoveProject(ctx, shop.ID))
	assert.Equal(t, "planned", f.statuses(top.ID), "nothing is left")
}

func TestARewindReopensTheGoalAndItsUndoAchievesItAgain(t *testing.T) {
	f := newFixture(t)
	goal, planning, _ := f.launched(model.Launch{})
	project := *f.End(planning, model.Ending{}).ProjectID
	rewind := dbtest.Must(f.RecordRewind(t.Context(), planning, 0))
	assert.Equal(t, "active active", f.statuses(goal.ID, project))
	dbtest.Must(f.RecordUndo(t.Context(), rewind.ID))
	assert.Equal(t, "achieved completed", f.statuses(goal.ID, project))
}

func TestAStatusThatThePersonChoseOutlastsTheWorkThatWasThere(t *testing.T) {
	f := newFixture(t)
	goal := f.addGoal(dbtest.Fields{})
	project := f.addProject(goal)
	choose := func(status string) {
		dbtest.Must(f.UpdateProject(t.Context(), project.ID, dbtest.Set[model.ProjectFields](dbtest.Fields{"status": status})))
	}
	choose("active")
	left := f.AddTask(dbtest.Fields{"title": "Left over", "projectId": project.ID})
	assert.Equal(t, "active active", f.statuses(goal.ID, project.ID))

	choose("completed")
	f.changeTask(left, dbtest.Fields{"status": "todo"})
	assert.Equal(t, "achieved completed", f.statuses(goal.ID, project.ID))
	more := f.AddTask(dbtest.Fields{"title": "More", "projectId": project.ID})
	assert.Equal(t, "active active", f.statuses(goal.ID, project.ID), "new work opens it again")

	choose("cancelled")
	f.changeTask(left, dbtest.Fields{"status": "done"})
	f.changeTask(more, dbtest.Fields{"status": "done"})
	assert.Equal(t, "cancelled cancelled", f.statuses(goal.ID, project.ID))
}

func TestAPlanThatCameToNothingAchievesNoGoal(t *testing.T) {
	deny := func(f *fixture) {
		pending := dbtest.Must(f.Approvals(f.T.Context(), f.Acme.ID, model.ApprovalFilter{Status: model.ApprovalPending}, model.Page{})).Items
		dbtest.Must(f.AnswerApproval(f.T.Context(), pending[0].ID, model.Answer{Decision: model.DecisionDeny}))
	}
	for name, c := range map[string]struct {
		plan func(*fixture, model.Run)
		why  string
	}{
		"the plan is denied": {func(f *fixture, run model.Run) { dbtest.Must(f.ProposePlan(f.T.Context(), run.ID, "We use Rust.")) }, "was denied"},
		"the hire for its work is denied": {func(f *fixture, run model.Run) {
			hire := dbtest.Must(f.ProposeHire(f.T.Context(), run.ID, model.Hire{Name: "Rusty", Reason: "Knows Rust."}))
			f.addBy(run, dbtest.Fields{"parentId": run.TaskID, "assigneeAgentId": hire.SubjectID})
		}, "was cancelled"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			goal, planning, _ := f.launched(model.Launch{})
			c.plan(f, planning)
			task := f.End(planning, model.Ending{})
			deny(f)

			again := f.StartRun(task)
			require.NoError(t, f.Ingest(t.Context(), again.ID, model.JournalBatch{To: 1, Started: &model.WorkerStart{At: again.CreatedAt}}))
			task = f.End(again, model.Ending{})
			require.Equal(t, model.TaskBlocked, task.Status)
			assert.Contains(t, *task.BlockedReason, c.why)
			assert.Equal(t, "active active", f.statuses(goal.ID, *task.ProjectID))
			dbtest.Must(f.Accept(t.Context(), task.ID, ""))
			assert.Equal(t, "achieved completed", f.statuses(goal.ID, *task.ProjectID), "the person has the last word")
		})
	}
}

func TestTheUpgradeCorrectsStatusesThatFormat16LeftBehind(t *testing.T) {
	t.Parallel()
	f := &fixture{&dbtest.Fixture{T: t, Folder: t.TempDir()}}
	raw := dbtest.Must(sql.Open("sqlite", filepath.Join(f.Folder, sqlite.FileName)))
	dbtest.Must(dbtest.Must(goose.NewProvider(goose.DialectSQLite3, raw, os.DirFS("sqlite/migrations"))).UpTo(t.Context(), 16))
	const then = "'2026-01-01T00:00:00.000Z', '2026-01-01T00:00:00.000Z'"
	dbtest.Must(raw.Exec(`INSERT INTO companies (id, name, description, mission, status, key_prefix, created_at, updated_at) VALUES ('c', 'Acme', '', '', 'active', 'ACME', ` + then + `)`))
	cases := []struct{ id, goal, project, task, want string }{
		{"reopened", "achieved", "active", "todo", "active active"},
		{"given up", "active", "active", "cancelled", "cancelled cancelled"},
		{"finished", "achieved", "active", "done", "achieved completed"},
		{"closed by hand", "cancelled", "cancelled", "done", "cancelled cancelled"},
	}
	for _, c := range cases {
		dbtest.Must(raw.Exec(`INSERT INTO goals (id, company_id, title, description, status, created_at, updated_at) VALUES (?1, 'c', ?1, '', ?2, `+then+`)`, c.id, c.goal))
		dbtest.Must(raw.Exec(`INSERT INTO projects (id, company_id, name, description, goal_id, status, created_at, updated_at) VALUES (?1, 'c', ?1, '', ?1, ?2, `+then+`)`, c.id, c.project))
		dbtest.Must(raw.Exec(`INSERT INTO tasks (id, company_id, key, title, description, priority, project_id, goal_id, status, criteria, created_at, updated_at)
			VALUES (?1, 'c', ?1, ?1, '', 'low', ?1, ?1, ?2, '[{"command":"true"}]', `+then+`)`, c.id, c.task))
	}
	reviewed := map[string]string{"finished": "true", "reopened": "make test"}
	for id, command := range reviewed {
		dbtest.Must(raw.Exec(`INSERT INTO operations (id, company_id, task_id, status, created_at, updated_at) VALUES (?1, 'c', ?1, 'completed', `+then+`)`, id))
		dbtest.Must(raw.Exec(`INSERT INTO runs (id, company_id, kind, task_id, epoch, agent_name, folder, connector_id, model, status, lease_ttl_ms, last_comment, ended_at, created_at, updated_at)
			VALUES (?1, 'c', 'work', ?1, 1, 'Ada', '', 'process', '', 'succeeded', 1, 0, '2026-01-01T00:00:00.000Z', `+then+`)`, id))
		dbtest.Must(raw.Exec(`INSERT INTO submissions (id, company_id, task_id, run_id, summary, artifacts, created_at, updated_at) VALUES (?1, 'c', ?1, ?1, '', '[]', `+then+`)`, id))
		dbtest.Must(raw.Exec(`INSERT INTO reviews (id, company_id, task_id, submission_id, operation_id, status, verdicts, created_at, updated_at)
			VALUES (?1, 'c', ?1, ?1, ?1, 'passed', json_array(json_object('command', ?2), json_object('text', 'The work does what the task asks.')), `+then+`)`, id, command))
	}
	require.NoError(t, raw.Close())

	f.Store = f.OpenAgain()
	for _, c := range cases {
		assert.Equal(t, c.want, f.statuses(c.id, c.id), c.id)
	}
	assert.Empty(t, dbtest.Must(report.New(f.Store).Notices(t.Context(), 0)).Items)
	assert.Equal(t, model.ReviewPassed, *dbtest.Must(f.Operation(t.Context(), "finished")).ReviewStatus)
	assert.Equal(t, model.ReviewOutdated, *dbtest.Must(f.Operation(t.Context(), "reopened")).ReviewStatus)
}
