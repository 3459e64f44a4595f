package report_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestSearchFollowsTasksCommentsAndHandoffs(t *testing.T) {
	f := dbtest.New(t)
	titled := f.AddTask(dbtest.Fields{"title": "Fix the café parser"})
	described := f.AddTask(dbtest.Fields{"title": "Other", "description": "The PARSER drops <b>quotes</b>."})
	comment := dbtest.Must(f.CreateComment(t.Context(), described.ID, dbtest.Set[model.CommentFields](dbtest.Fields{"body": "Parsers are hard."})))
	run := f.StartRun(f.NewTask(f.NewWorkspace()))
	dbtest.Must(f.EndRun(t.Context(), run.ID, dbtest.Lost, func(model.HandoffFacts) (string, error) { return "Edited parser.go", nil }))
	foreign := dbtest.Must(f.CreateCompany(t.Context(), dbtest.Set[model.CompanyFields](dbtest.Fields{"name": "Other"})))
	dbtest.Must(f.CreateTask(t.Context(), foreign.ID, dbtest.Set[model.TaskFields](dbtest.Fields{"title": "Their parser"})))

	require.Equal(t, []string{"task ACME-1", "task ACME-2", "comment ACME-2", "handoff ACME-3"}, f.Found("pars"))
	require.Equal(t, []string{"task ACME-1"}, f.Found("parser CAFE"))
	require.Equal(t, []string{"The ", "PARSER", " drops <b>quotes</b>."}, dbtest.Must(f.Reports.Search(t.Context(), f.Acme.ID, "parser", 10))[1].Excerpt)
	require.Len(t, dbtest.Must(f.Tasks(t.Context(), f.Acme.ID, model.TaskFilter{Text: "pars", AssigneeAgentID: model.NoAssignee}, model.Page{})).Items, 2)

	dbtest.Must(f.UpdateTask(t.Context(), titled.ID, dbtest.Set[model.TaskFields](dbtest.Fields{"title": "Fix the lexer"})))
	dbtest.Must(f.UpdateComment(t.Context(), comment.ID, dbtest.Set[model.CommentFields](dbtest.Fields{"body": "So are lexers."})))
	require.Equal(t, []string{"task ACME-1", "comment ACME-2"}, f.Found("lexer"))
	require.NoError(t, f.RemoveTask(t.Context(), described.ID))
	require.NoError(t, f.RemoveTask(t.Context(), run.TaskID))
	require.Empty(t, f.Found("pars"))
	require.Empty(t, dbtest.Must(f.Doctor.Audit(t.Context())))
}

func TestSearchTakesAnyTextAndPutsAKeyFirst(t *testing.T) {
	f := dbtest.New(t)
	for range 12 {
		f.AddTask(dbtest.Fields{"title": "Either this OR that"})
	}
	require.Equal(t, []string{"task ACME-1", "task ACME-12", "task ACME-11", "task ACME-10"}, f.Found(" acme-1 "))
	for _, text := range []string{`"this" OR`, "(this", "this*", "-this ^that", "this\x00that"} {
		require.Len(t, f.Found(text), 10, text)
	}
	for _, text := range []string{"", `"`, "* -", "title:this", "NEAR(a b)"} {
		require.Empty(t, f.Found(text), text)
	}
}

func TestExactHitsComeFirstOnEveryPageSize(t *testing.T) {
	f := dbtest.New(t)
	for _, title := range []string{"Plain", "ACME-1", "Ошибка входа", "Follow ACME-1", "acme-1", "Ошибка входа в 1С"} {
		f.AddTask(dbtest.Fields{"title": title})
	}
	for range 6 {
		f.AddTask(dbtest.Fields{"title": "Plain 2", "status": "backlog"})
	}
	dbtest.Must(f.CreateCompany(t.Context(), dbtest.Set[model.CompanyFields](dbtest.Fields{"name": "Other"})))
	listed := func(by model.TaskFilter, size int) (numbers []string) {
		for page := (model.Page{Limit: size}); ; {
			list := dbtest.Must(f.Tasks(t.Context(), f.Acme.ID, by, page))
			require.NotEmpty(t, list.Items)
			for _, task := range list.Items {
				numbers = append(numbers, strings.TrimPrefix(task.Key, "ACME-"))
			}
			if list.Next == nil {
				return numbers
			}
			require.Len(t, list.Items, size)
			page.After = *list.Next
		}
	}
	for _, c := range []struct {
		by   model.TaskFilter
		want string
	}{
		{model.TaskFilter{Text: "ACME-1", NewestFirst: true}, "1 5 2 12 11 10 4"},
		{model.TaskFilter{Text: "acme-1"}, "1 2 5 4 10 11 12"},
		{model.TaskFilter{Text: "Acme 2", NewestFirst: true}, "2 12 11 10 9 8 7"},
		{model.TaskFilter{Text: "#2", NewestFirst: true}, "2 12 11 10 9 8 7"},
		{model.TaskFilter{Text: "8"}, "8"},
		{model.TaskFilter{Text: " plain ", NewestFirst: true}, "1 12 11 10 9 8 7"},
		{model.TaskFilter{Text: "ошибка входа", NewestFirst: true}, "3 6"},
	} {
		want := strings.Fields(c.want)
		for size := 1; size <= len(want)+1; size++ {
			require.Equal(t, want, listed(c.by, size), "%q in pages of %d", c.by.Text, size)
		}
		require.Equal(t, "task ACME-"+want[0], f.Found(c.by.Text)[0], c.by.Text)
	}

	dbtest.Must(f.UpdateTask(t.Context(), dbtest.Must(f.Task(t.Context(), "ACME-10")).ID, dbtest.Set[model.TaskFields](dbtest.Fields{"priority": "urgent"})))
	require.Equal(t, []string{"10"}, listed(model.TaskFilter{Text: "ACME-1", Priority: "urgent"}, 5), "an exact hit meets the other filters too")
	_, err := f.Tasks(t.Context(), f.Acme.ID, model.TaskFilter{Text: "plain"}, model.Page{After: "7:1"})
	require.ErrorContains(t, err, "not a cursor")

	dbtest.Must(f.Library.CreateDocument(t.Context(), f.Acme.ID, dbtest.Set[model.DocumentFields](dbtest.Fields{"title": "Follow", "body": "Text"})))
	first := dbtest.Must(f.Reports.Search(t.Context(), f.Acme.ID, "follow", 10))[0]
	require.Equal(t, []any{"document", true}, []any{first.Kind, first.Exact})
}

func TestSearchFindsThePartsOfNames(t *testing.T) {
	f := dbtest.New(t)
	ctx := t.Context()
	task := f.AddTask(dbtest.Fields{"title": "Mend useRefreshToken.ts", "description": strings.Repeat("Some words. ", 20) + "parseHTTPResponse reads max_retry_count and app.config.path."})
	for _, text := range []string{"Token", "tok", "refresh token", "RefreshToken", "useRefreshToken", "token.ts", "http", "response", "retry", "max_retry_count", "config", "app.config.path"} {
		require.Equal(t, []string{"task ACME-1"}, f.Found(text), text)
		require.Len(t, dbtest.Must(f.Tasks(ctx, f.Acme.ID, model.TaskFilter{Text: text}, model.Page{})).Items, 1, text)
	}
	require.Empty(t, f.Found("oken"))
	require.Contains(t, dbtest.Must(f.Reports.Search(ctx, f.Acme.ID, "response", 1))[0].Excerpt[0], "parseHTTPResponse")
	dbtest.Must(f.UpdateTask(ctx, task.ID, dbtest.Set[model.TaskFields](dbtest.Fields{"title": "Mend the sessionCookie"})))
	require.Empty(t, f.Found("token"))

	comment := dbtest.Must(f.CreateComment(ctx, task.ID, dbtest.Set[model.CommentFields](dbtest.Fields{"body": "See setCookie."})))
	dbtest.Must(f.EndRun(ctx, f.StartRun(f.NewTask(f.NewWorkspace())).ID, dbtest.Lost, func(model.HandoffFacts) (string, error) { return "Edited getCookie", nil }))
	dbtest.Must(f.Library.CreateDocument(ctx, f.Acme.ID, dbtest.Set[model.DocumentFields](dbtest.Fields{"title": "Login", "body": "It calls readCookie."})))
	dbtest.Must(f.Library.CreateSkill(ctx, f.Acme.ID, dbtest.Set[model.SkillFields](dbtest.Fields{"name": "login", "description": "Signing in", "instructions": "Call dropCookie."})))
	dbtest.Must(f.Library.Attach(ctx, task.ID, "myCookie.png", []byte{0, 1}))
	dbtest.Must(f.Post(ctx, dbtest.Must(f.CreateChannel(ctx, f.Acme.ID, dbtest.Set[model.ChannelFields](dbtest.Fields{"name": "zoo"}))).ID, "Who wrote hasCookie?"))
	var kinds []string
	for _, match := range dbtest.Must(f.Reports.Search(ctx, f.Acme.ID, "cookie", 10)) {
		kinds = append(kinds, match.Kind)
	}
	require.Equal(t, []string{"task", "comment", "handoff", "document", "message", "attachment", "skill"}, kinds)

	dbtest.Must(f.UpdateComment(ctx, comment.ID, dbtest.Set[model.CommentFields](dbtest.Fields{"body": "Never mind."})))
	require.NotContains(t, f.Found("cookie"), "comment ACME-1")
	require.Empty(t, dbtest.Must(f.Doctor.Audit(ctx)))
}

func TestSummaryKeepsUnknownCostApartAndFollowsTheTimeZone(t *testing.T) {
	f := dbtest.New(t)
	for _, cost := range []*float64{new(0.25), nil} {
		run := f.StartRun(f.NewTask(f.NewWorkspace()))
		usage := model.Usage{InputTokens: new(int64(100)), OutputTokens: new(int64(20)), CachedTokens: new(int64(50)), CostUSD: cost}
		require.NoError(t, f.Ingest(t.Context(), run.ID, model.JournalBatch{To: 1, Started: &model.WorkerStart{At: run.CreatedAt}, Usage: &usage}))
		f.End(run, model.Ending{})
	}
	late := time.Now().UTC().Truncate(24 * time.Hour).Add(-49 * time.Hour)
	f.Tamper("UPDATE runs SET created_at = '" + string(model.At(late)) + "'")

	for hours, date := range map[int]time.Time{0: late, 2: late.AddDate(0, 0, 1)} {
		summary := dbtest.Must(f.Reports.Summary(t.Context(), f.Acme.ID, 7, time.FixedZone("", hours*3600)))
		require.Equal(t, model.TaskCounts{Done: 2}, summary.Tasks)
		require.Len(t, summary.Days, 7)
		require.Contains(t, summary.Days, model.Day{Date: date.Format(time.DateOnly), Succeeded: 2, Tokens: 240, CostUSD: new(0.25), Unpriced: 1})
		require.Nil(t, summary.Days[6].CostUSD)
	}
}

func TestProgressOfAGoalIncludesTheGoalsBelowIt(t *testing.T) {
	f := dbtest.New(t)
	top := dbtest.Must(f.CreateGoal(t.Context(), f.Acme.ID, dbtest.Set[model.GoalFields](dbtest.Fields{"title": "Top"})))
	sub := dbtest.Must(f.CreateGoal(t.Context(), f.Acme.ID, dbtest.Set[model.GoalFields](dbtest.Fields{"title": "Sub", "parentId": top.ID})))
	for _, goal := range []model.Goal{top, sub} {
		project := dbtest.Must(f.CreateProject(t.Context(), f.Acme.ID, dbtest.Set[model.ProjectFields](dbtest.Fields{"name": "P", "goalId": goal.ID})))
		for _, status := range []string{"done", "backlog", "blocked", "cancelled"} {
			f.AddTask(dbtest.Fields{"title": "T", "projectId": project.ID, "status": status})
		}
		require.Equal(t, model.Progress{Done: 1, Total: 3}, dbtest.Must(f.Project(t.Context(), project.ID)).Progress)
	}
	require.Equal(t, model.Progress{Done: 2, Total: 6}, dbtest.Must(f.Goal(t.Context(), top.ID)).Progress)
	require.Equal(t, model.Progress{Done: 1, Total: 3}, dbtest.Must(f.Goal(t.Context(), sub.ID)).Progress)
}
