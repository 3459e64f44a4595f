//go:build unix

package reviews_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestReviewSeesExactlyTheSubmittedWorkAndCannotChangeIt(t *testing.T) {
	s := inGit(t, "shared")
	rex := s.reviewer(`cat a.txt new.txt > "$SHARED/seen"; echo spoilt > a.txt; `)
	harness.Patch[model.Agent](s, "/agents/"+rex.ID, fields{"status": "paused"})
	task := s.Assign(s.Script(keepsPrompt+"echo two > a.txt; echo untracked > new.txt; echo I changed it."), fields{
		"reviewerAgentId": rex.ID,
		"criteria":        []fields{{"text": "It says two."}, {"command": "echo spoilt > new.txt; echo no luck >&2; exit 3"}, {"command": "grep -q untracked new.txt"}},
	})
	harness.Until(t, "the reviewer to be awaited", func() bool { w := s.Task(task.ID).Waiting; return w != nil && w.Text == "Rex is paused." })
	s.rests(s.Assign(s.Script("echo later > a.txt")), model.TaskDone)
	harness.Patch[model.Agent](s, "/agents/"+rex.ID, fields{"status": "idle"})
	s.report(task, verdict(1, true))

	require.Equal(t, model.ReviewFailed, *s.rests(task, model.TaskInReview).ReviewStatus)
	require.Equal(t, "two\nuntracked\n", s.noted("seen"))
	require.Equal(t, "later\nuntracked\n", s.Read("a.txt")+s.Read("new.txt"))
	verdicts := s.reviews(task)[0].Verdicts
	require.Equal(t, []bool{true, false, true}, []bool{*verdicts[0].Passed, *verdicts[1].Passed, *verdicts[2].Passed})
	require.Equal(t, "Rex", verdicts[0].Judge)
	require.Equal(t, "Exit status 3.\nno luck", verdicts[1].Evidence)
	require.Contains(t, s.noted("prompt"), "- It says two.")
	for _, part := range []string{"Criterion 1: It says two.", "> I changed it.", "    +two"} {
		require.Contains(t, s.noted("review-prompt"), part)
	}
	require.Equal(t, model.TaskDone, harness.Post[model.Task](s, "/tasks/"+task.ID+"/accept", nil).Status)
}

func TestWithoutGitTheReviewKeepsTheFolder(t *testing.T) {
	s := plain(t)
	task := s.Assign(s.Script("echo work > a.txt; "+holds("working")), fields{"reviewerAgentId": s.reviewer("").ID, "criteria": []fields{{"command": "grep -q work a.txt"}}})
	s.held(task, "working")
	next := s.Assign(s.Script("echo next > a.txt"), fields{"priority": "urgent"})
	s.release("working")
	s.held(task, "reviewing")
	require.Equal(t, "The folder is held by the review of ACME-1.", s.Task(next.ID).Waiting.Text)
	require.Empty(t, s.Runs(next.ID))

	s.report(task, verdict(2, true))
	require.Equal(t, model.ReviewPassed, *s.rests(task, model.TaskInReview).ReviewStatus)
	s.rests(next, model.TaskDone)
	s.RequireHealthy()
}

func TestReviewTakesOneVerdictForEachCriterion(t *testing.T) {
	s := plain(t)
	task := s.Assign(s.Script("true"), fields{"reviewerAgentId": s.reviewer("").ID, "criteria": []fields{{"text": "First."}, {"text": "Second."}, {"command": "true"}}})
	run, reviewer := s.held(task, "reviewing")
	for detail, verdicts := range map[string][]fields{
		"Criterion 2 has no verdict":   {verdict(1, true)},
		"Criterion 1 has two verdicts": {verdict(1, true), verdict(1, false), verdict(2, true)},
		"There is no criterion 4":      {verdict(1, true), verdict(2, true), verdict(4, true)},
		"Criterion 3 is a command":     {verdict(1, true), verdict(2, true), verdict(3, true)},
		"has no evidence":              {verdict(1, true), {"number": 2, "passed": true, "evidence": " "}},
	} {
		requireRefusal(t, reviewer.Do(http.MethodPost, "/runs/"+run.ID+"/verdicts", fields{"verdicts": verdicts}), model.Invalid, detail)
	}
	requireRefusal(t, reviewer.Do(http.MethodPost, "/runs/"+run.ID+"/submission", fields{"summary": "Mine"}), model.Conflict, "only a work run")
	requireRefusal(t, reviewer.Do(http.MethodPost, "/tasks/"+task.ID+"/accept", nil), model.Forbidden, "run's token")
	s.release("reviewing")

	blocked := s.rests(task, model.TaskBlocked)
	require.Contains(t, *blocked.BlockedReason, "Rex ended its review without reporting")
	require.NotNil(t, blocked.SubmissionID)
	require.Nil(t, s.reviews(task)[0].Verdicts[0].Passed, "a refused report stores nothing")

	s.must(task, "resume", nil)
	s.report(task, verdict(2, false), verdict(1, true))
	require.Equal(t, model.ReviewFailed, *s.rests(task, model.TaskInReview).ReviewStatus)
	require.Len(t, s.reviews(task), 1)

	s.must(task, "review", nil)
	s.report(task, verdict(1, true), verdict(2, true))
	require.Equal(t, model.ReviewPassed, *s.rests(task, model.TaskInReview).ReviewStatus)
	require.Equal(t, "work criterion review review criterion review", s.steps(task))
}

func TestSentencesWithoutAReviewerAreLeftToThePerson(t *testing.T) {
	s := plain(t)
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true})
	task := s.Assign(s.Script("true"), fields{"criteria": []fields{{"text": "It reads well."}, {"command": "true"}}})
	require.Equal(t, model.ReviewUndecided, *s.rests(task, model.TaskInReview).ReviewStatus)
}

func TestSendBackCarriesTheCommentsOnLinesAndWhatFailed(t *testing.T) {
	s := inGit(t, "worktree")
	task := s.rests(s.Assign(s.Script(keepsPrompt+"echo two >> a.txt"), fields{"criteria": []fields{{"command": "echo too short; false"}}}), model.TaskInReview)
	s.must(task, "comments", fields{"body": "Spell it as a digit.", "path": "a.txt", "line": 2, "quote": "two"})
	s.must(task, "send-back", fields{"body": "Nearly there."})
	s.rests(task, model.TaskInReview)
	for _, part := range []string{"From the person, on `a.txt` line 2 (`two`):\n> Spell it as a digit.", "too short", "> Nearly there."} {
		require.Contains(t, s.noted("prompt"), part)
	}
}

func TestCompanyAcceptsAndSendsBackByItselfForABoundedNumberOfRounds(t *testing.T) {
	s := plain(t)
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true, "autoSendBack": true, "maxRounds": 2})
	learns := s.Assign(s.Script("echo x >> tries"), fields{"criteria": []fields{{"command": "test $(wc -l < tries) = 3"}}})
	never := s.Assign(s.Script("true"), fields{"criteria": []fields{{"command": "false"}}})
	s.rests(learns, model.TaskDone)
	require.Equal(t, 2, s.rests(never, model.TaskInReview).Rounds)
	require.Equal(t, "work criterion work criterion work criterion", s.steps(never))
}

func TestSubmissionIsStoredAtOnceAndSurvivesItsRun(t *testing.T) {
	s := inGit(t, "shared")
	other := s.Assign(s.Script(holds("other"), fields{"workspaceId": nil}))
	otherRun, _ := s.held(other, "other")
	task := s.Assign(s.Script("echo x >> runs; "+holds("working")), fields{"criteria": []fields{{"command": "test -e runs"}}})
	run, agent := s.held(task, "working")
	submit := func(runID string, body fields) harness.Response {
		return agent.Do(http.MethodPost, "/runs/"+runID+"/submission", body)
	}
	requireRefusal(t, submit(run.ID, fields{"summary": "A", "artifacts": []fields{{"path": "../../etc/passwd"}}}), model.Invalid, "inside the folder")
	requireRefusal(t, submit(run.ID, fields{"summary": "A", "artifacts": []fields{{"url": "javascript:alert(1)"}}}), model.Invalid, "http")
	requireRefusal(t, submit(otherRun.ID, fields{"summary": "A"}), model.Forbidden, "its own run")
	require.Equal(t, http.StatusOK, submit(run.ID, fields{"summary": "Done.", "artifacts": []fields{{"path": "runs"}}}).Status)
	require.Equal(t, "Done.", harness.List[model.Submission](s, "/tasks/"+task.ID+"/submissions")[0].Summary)

	harness.Kill(t, *run.WorkerPID)
	require.Contains(t, *s.rests(task, model.TaskInReview).Setback, "interrupted")
	require.Equal(t, "work", s.steps(task))

	resumed := harness.Post[model.Operation](s, "/operations/"+run.OperationID+"/resume", nil)
	require.EqualValues(t, 2, resumed.Epoch)
	require.Equal(t, model.OperationCompleted, s.await(run.OperationID).Status)
	require.Equal(t, model.ReviewPassed, *s.Task(task.ID).ReviewStatus)
	require.Equal(t, "x\n", s.Read("runs"))
}

func TestOnlyAnAdminSetsACommand(t *testing.T) {
	s := plain(t)
	writer := s.As(harness.Post[api.IssuedToken](s, "/tokens", fields{"name": "w", "scopes": []string{"write"}}).Secret)
	task := harness.Post[model.Task](s, s.Path("tasks"), fields{"title": "A", "criteria": []fields{{"command": "true"}}})
	harness.Patch[model.Task](writer, "/tasks/"+task.ID, fields{"criteria": []fields{{"text": "Fine."}, {"command": "true"}}})
	for _, refused := range []harness.Response{
		writer.Do(http.MethodPatch, "/tasks/"+task.ID, fields{"criteria": []fields{{"command": "false"}}}),
		writer.Do(http.MethodPost, s.Path("tasks"), fields{"title": "A", "criteria": []fields{{"command": "true"}}}),
		writer.Do(http.MethodPatch, "/workspaces/"+s.Workspace.ID, fields{"checkCommand": "true"}),
		writer.Do(http.MethodPost, s.Path("workspaces"), fields{"localPath": s.Dir, "setupCommand": "true"}),
	} {
		requireRefusal(t, refused, model.Forbidden, "admin scope")
	}
}

func TestCommandThatCrashesHasFailed(t *testing.T) {
	s := plain(t)
	task := s.Assign(s.Script("true"), fields{"criteria": []fields{{"command": "kill -KILL $$"}}})
	require.Equal(t, model.ReviewFailed, *s.rests(task, model.TaskInReview).ReviewStatus)
	require.Contains(t, s.reviews(task)[0].Verdicts[0].Evidence, "Exit status 137.")
}
