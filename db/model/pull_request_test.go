package model_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/db/model"
)

func TestAPullRequestsTextFitsGitHubWhateverItsParts(t *testing.T) {
	long := strings.Repeat("é\n", 50_000)
	review := &model.Review{}
	for range 100 {
		review.Verdicts = append(review.Verdicts, model.Verdict{Criterion: model.Criterion{Text: long}, Passed: new(false), Evidence: long})
	}
	d := model.Description{
		Task: model.Task{TaskFields: model.TaskFields{Title: long}}, Submissions: []model.Submission{{SubmissionFields: model.SubmissionFields{Summary: long}}},
		Review: review, Closes: "#7", Clean: strings.TrimSpace,
	}
	assert.LessOrEqual(t, len([]rune(d.Title())), 256)
	assert.LessOrEqual(t, len([]rune(d.Body())), 65_536)
	assert.Contains(t, d.Body(), "**Failed:** é é")
	assert.True(t, strings.HasSuffix(d.Body(), "\n\nCloses #7"))
}

func TestAFixOfAPullRequestNeedsThePersonOnlyWhenItsRoundsAreUsedUp(t *testing.T) {
	facts := model.ReviewFacts{MendsPullRequest: true, Rounds: 2, Result: model.ReviewUndecided}
	facts.Company.MaxRounds = 3
	assert.Equal(t, model.AcceptWork, model.DecideAfterReview(facts))
	facts.Result = model.ReviewFailed
	assert.Equal(t, model.SendWorkBack, model.DecideAfterReview(facts))
	facts.Rounds = 3
	assert.Equal(t, model.LeaveToPerson, model.DecideAfterReview(facts))
}
