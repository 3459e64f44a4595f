package db_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

func (f *fixture) add(values fields) model.Task {
	return must(f.CreateTask(f.t.Context(), f.company.ID, set[model.TaskFields](values)))
}

func (f *fixture) found(text string) (found []string) {
	for _, match := range must(f.reports.Search(f.t.Context(), f.company.ID, text, 10)) {
		found = append(found, match.Kind+" "+match.TaskKey)
	}
	return found
}

func TestSearchFollowsTasksCommentsAndHandoffs(t *testing.T) {
	f := newFixture(t)
	titled := f.add(fields{"title": "Fix the café parser"})
	described := f.add(fields{"title": "Other", "description": "The PARSER drops <b>quotes</b>."})
	comment := must(f.CreateComment(t.Context(), described.ID, set[model.CommentFields](fields{"body": "Parsers are hard."})))
	run := f.claim(f.task(f.workspace()))
	must(f.EndRun(t.Context(), run.ID, lost, func(model.HandoffFacts) (string, error) { return "Edited parser.go", nil }))
	foreign := must(f.CreateCompany(t.Context(), set[model.CompanyFields](fields{"name": "Other"})))
	must(f.CreateTask(t.Context(), foreign.ID, set[model.TaskFields](fields{"title": "Their parser"})))

	require.Equal(t, []string{"task ACME-1", "task ACME-2", "comment ACME-2", "handoff ACME-3"}, f.found("pars"))
	require.Equal(t, []string{"task ACME-1"}, f.found("parser CAFE"))
	require.Equal(t, []string{"The ", "PARSER", " drops <b>quotes</b>."}, must(f.reports.Search(t.Context(), f.company.ID, "parser", 10))[1].Excerpt)
	require.Len(t, must(f.Tasks(t.Context(), f.company.ID, model.TaskFilter{Text: "pars", AssigneeAgentID: model.NoAssignee}, model.Page{})).Items, 2)

	must(f.UpdateTask(t.Context(), titled.ID, set[model.TaskFields](fields{"title": "Fix the lexer"})))
	must(f.UpdateComment(t.Context(), comment.ID, set[model.CommentFields](fields{"body": "So are lexers."})))
	require.Equal(t, []string{"task ACME-1", "comment ACME-2"}, f.found("lexer"))
	require.NoError(t, f.RemoveTask(t.Context(), described.ID))
	require.NoError(t, f.RemoveTask(t.Context(), run.TaskID))
	require.Empty(t, f.found("pars"))
	require.Empty(t, must(f.doctor.Audit(t.Context())))
}

func TestSearchTakesAnyTextAndPutsAKeyFirst(t *testing.T) {
	f := newFixture(t)
	for range 12 {
		f.add(fields{"title": "Either this OR that"})
	}
	require.Equal(t, []string{"task ACME-1", "task ACME-12", "task ACME-11", "task ACME-10"}, f.found(" acme-1 "))
	for _, text := range []string{`"this" OR`, "(this", "this*", "-this ^that", "this\x00that"} {
		require.Len(t, f.found(text), 10, text)
	}
	for _, text := range []string{"", `"`, "* -", "title:this", "NEAR(a b)"} {
		require.Empty(t, f.found(text), text)
	}
}

func TestSummaryKeepsUnknownCostApartAndFollowsTheTimeZone(t *testing.T) {
	f := newFixture(t)
	for _, cost := range []*float64{new(0.25), nil} {
		run := f.claim(f.task(f.workspace()))
		usage := model.Usage{InputTokens: new(int64(100)), OutputTokens: new(int64(20)), CachedTokens: new(int64(50)), CostUSD: cost}
		require.NoError(t, f.Ingest(t.Context(), run.ID, model.JournalBatch{To: 1, Started: &model.WorkerStart{At: run.CreatedAt}, Usage: &usage}))
		f.end(run, model.Ending{})
	}
	late := time.Now().UTC().Truncate(24 * time.Hour).Add(-49 * time.Hour)
	f.tamper("UPDATE runs SET created_at = '" + string(model.At(late)) + "'")

	for hours, date := range map[int]time.Time{0: late, 2: late.AddDate(0, 0, 1)} {
		summary := must(f.reports.Summary(t.Context(), f.company.ID, 7, time.FixedZone("", hours*3600)))
		require.Equal(t, model.TaskCounts{Done: 2}, summary.Tasks)
		require.Len(t, summary.Days, 7)
		require.Contains(t, summary.Days, model.Day{Date: date.Format(time.DateOnly), Succeeded: 2, Tokens: 240, CostUSD: new(0.25), Unpriced: 1})
		require.Nil(t, summary.Days[6].CostUSD)
	}
}

func TestProgressOfAGoalIncludesTheGoalsBelowIt(t *testing.T) {
	f := newFixture(t)
	top := must(f.CreateGoal(t.Context(), f.company.ID, set[model.GoalFields](fields{"title": "Top"})))
	sub := must(f.CreateGoal(t.Context(), f.company.ID, set[model.GoalFields](fields{"title": "Sub", "parentId": top.ID})))
	for _, goal := range []model.Goal{top, sub} {
		project := must(f.CreateProject(t.Context(), f.company.ID, set[model.ProjectFields](fields{"name": "P", "goalId": goal.ID})))
		for _, status := range []string{"done", "backlog", "blocked", "cancelled"} {
			f.add(fields{"title": "T", "projectId": project.ID, "status": status})
		}
		require.Equal(t, model.Progress{Done: 1, Total: 3}, must(f.Project(t.Context(), project.ID)).Progress)
	}
	require.Equal(t, model.Progress{Done: 2, Total: 6}, must(f.Goal(t.Context(), top.ID)).Progress)
	require.Equal(t, model.Progress{Done: 1, Total: 3}, must(f.Goal(t.Context(), sub.ID)).Progress)
}
