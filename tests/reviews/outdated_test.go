//go:build unix

package reviews_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func (s *studio) edit(task model.Task, values fields) model.Task {
	return harness.Patch[model.Task](s, "/tasks/"+task.ID, values)
}

func commands(lines ...string) fields {
	criteria := []fields{}
	for _, line := range lines {
		criteria = append(criteria, fields{"command": line})
	}
	return fields{"criteria": criteria}
}

func (s *studio) acceptByItself() {
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true})
}

func TestAReviewIsOutdatedOnceItsCriteriaChange(t *testing.T) {
	s := inGit(t, "worktree")
	task := s.rests(s.Assign(s.Script("touch new"), commands("test -e new", "true")), model.TaskInReview)
	require.Equal(t, model.ReviewPassed, *s.edit(task, fields{"title": "Renamed", "priority": "low"}).ReviewStatus)
	require.Equal(t, model.ReviewPassed, *s.edit(task, commands("true", "test -e new")).ReviewStatus, "their order says nothing")

	require.Equal(t, model.ReviewOutdated, *s.edit(task, commands("true", "test -e other")).ReviewStatus)
	require.Equal(t, model.ReviewOutdated, s.reviews(task)[0].Status)
	s.must(task, "review", nil)
	require.Equal(t, model.ReviewFailed, *s.rests(task, model.TaskInReview).ReviewStatus)
}

func TestAReviewOfTheWholeTaskIsOutdatedByANewDescription(t *testing.T) {
	s := plain(t)
	task := s.Assign(s.Script("true"), fields{"reviewerAgentId": s.reviewer("").ID})
	s.report(task, verdict(1, true))
	require.Equal(t, model.ReviewPassed, *s.rests(task, model.TaskInReview).ReviewStatus)
	require.Equal(t, model.ReviewOutdated, *s.edit(task, fields{"description": "Also in French."}).ReviewStatus)
}

func TestCriteriaThatChangeDuringAReviewMergeNothingUnreviewed(t *testing.T) {
	for name, c := range map[string]struct {
		criteria fields
		review   model.ReviewStatus
		task     model.TaskStatus
	}{
		"to one that fails":  {commands("test -e other"), model.ReviewFailed, model.TaskInReview},
		"to none":            {commands(), model.ReviewOutdated, model.TaskInReview},
		"to one that passes": {commands("test -e new"), model.ReviewPassed, model.TaskDone},
	} {
		t.Run(name, func(t *testing.T) {
			s := inGit(t, "worktree")
			s.acceptByItself()
			task := s.Assign(s.Script("touch new"), commands(holds("judging")+"true"))
			s.held(task, "judging")
			s.edit(task, c.criteria)
			s.release("judging")

			require.Equal(t, c.review, *s.rests(task, c.task).ReviewStatus)
			require.Equal(t, c.task == model.TaskDone, s.git("ls-files", "new") == "new")
			s.RequireHealthy()
		})
	}
}

func TestCriteriaThatChangeDuringAMergeStopIt(t *testing.T) {
	s := inGit(t, "worktree")
	s.acceptByItself()
	s.configure(fields{"checkCommand": holds("checking")})
	task := s.Assign(s.Script("touch new"), commands("true"))
	s.held(task, "checking")
	s.edit(task, commands("test -e other"))
	s.release("checking")
	require.Contains(t, *s.rests(task, model.TaskInReview).Setback, "its criteria have changed")

	s.must(task, "resume", nil)
	require.Equal(t, model.ReviewOutdated, *s.rests(task, model.TaskInReview).ReviewStatus)
	require.NoFileExists(t, s.Dir+"/new")

	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
	require.FileExists(t, s.Dir+"/new")
}
