package sessions

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// The most bytes that a prompt has of the evidence for one earlier verdict, and of all earlier verdicts.
const (
	maxEvidence = 4 << 10
	maxVerdicts = 32 << 10
)

// earlierRounds adds a task's comments for its reviewer, and what earlier reviews and the person have found.
func (p *page) earlierRounds(a model.Assignment) {
	verdicts := earlierVerdicts(a)
	resubmitted := a.FirstSubmission != nil && a.FirstSubmission.ID != a.Submission.ID
	var sentBack, others []model.Comment
	for _, comment := range a.Comments {
		switch {
		case comment.Author == model.System && strings.HasPrefix(comment.Body, model.FailuresHeading):
			// The verdicts say the same.
		case comment.Author == model.User && resubmitted && comment.CreatedAt >= a.FirstSubmission.CreatedAt:
			sentBack = append(sentBack, comment)
		default:
			others = append(others, comment)
		}
	}
	p.comments("Comments", others)
	if len(verdicts)+len(sentBack) == 0 {
		return
	}
	p.add("## Earlier rounds")
	p.add("This task has been judged before. Check first that what failed, and what the person asked for, is mended. Hold the work to the same standard as then: " +
		"fail a criterion for a new reason only if the work really does not meet it, and say why that is new.")
	shown := fitting(verdicts, maxVerdicts)
	for _, verdict := range shown {
		p.add("%s", verdict)
	}
	p.leftOut("Older verdicts", len(verdicts)-len(shown))
	p.comments("What the person said of the earlier work", sentBack)
}

// earlierVerdicts returns the failures of earlier reviews, newest first, and what the last one passed.
// It leaves out the criteria that the task no longer has, and gives the others the numbers that they have now.
func earlierVerdicts(a model.Assignment) (texts []string) {
	for i, review := range slices.Backward(a.EarlierReviews) {
		ago := len(a.EarlierReviews) - i
		when := "In the last review"
		if ago > 1 {
			when = fmt.Sprintf("%d reviews ago", ago)
		}
		if review.SubmissionID == a.Submission.ID {
			when += ", of this same work"
		}
		var passed []string
		for _, v := range review.Verdicts {
			at := slices.IndexFunc(a.Review.Verdicts, func(now model.Verdict) bool { return now.Criterion == v.Criterion })
			if at < 0 || v.Passed == nil {
				continue
			}
			number := a.Review.Verdicts[at].Number
			if *v.Passed {
				passed = append(passed, fmt.Sprint(number))
				continue
			}
			texts = append(texts, fmt.Sprintf("%s, criterion %d failed (%s):\n%s", when, number, line(v.Text+v.Command, 300), excerpt(v.Evidence, maxEvidence)))
		}
		if ago == 1 && len(passed) > 0 {
			texts = append(texts, when+", these criteria passed: "+strings.Join(passed, ", ")+".")
		}
	}
	return texts
}
