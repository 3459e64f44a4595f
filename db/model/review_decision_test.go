package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/db/model"
)

func TestReviewedWorkNeedsThePersonUnlessTheCompanyOrItsParentSaysOtherwise(t *testing.T) {
	manual := model.Company{CompanyFields: model.CompanyFields{MaxRounds: 3}}
	auto := model.Company{CompanyFields: model.CompanyFields{MaxRounds: 3, AutoAccept: true, AutoSendBack: true}}
	const passed, failed, undecided = model.ReviewPassed, model.ReviewFailed, model.ReviewUndecided
	for name, c := range map[string]struct {
		facts model.ReviewFacts
		want  model.ReviewDecision
	}{
		"passed":                   {model.ReviewFacts{Company: manual, Result: passed}, model.LeaveToPerson},
		"failed":                   {model.ReviewFacts{Company: manual, Result: failed}, model.LeaveToPerson},
		"passed, auto":             {model.ReviewFacts{Company: auto, Result: passed}, model.AcceptWork},
		"undecided, auto":          {model.ReviewFacts{Company: auto, Result: undecided}, model.LeaveToPerson},
		"more work is queued":      {model.ReviewFacts{Company: auto, Result: passed, MoreQueued: true}, model.LeaveToPerson},
		"failed, last round":       {model.ReviewFacts{Company: auto, Result: failed, Rounds: 2}, model.SendWorkBack},
		"failed, out of rounds":    {model.ReviewFacts{Company: auto, Result: failed, Rounds: 3}, model.LeaveToPerson},
		"a subtask, undecided":     {model.ReviewFacts{Company: manual, Result: undecided, HasParentBranch: true, ParentOpen: true}, model.AcceptWork},
		"a subtask, failed":        {model.ReviewFacts{Company: manual, Result: failed, HasParentBranch: true, ParentOpen: true}, model.SendWorkBack},
		"a subtask, parent closed": {model.ReviewFacts{Company: auto, Result: passed, HasParentBranch: true}, model.LeaveToPerson},
	} {
		assert.Equal(t, c.want, model.DecideAfterReview(c.facts), name)
	}
}
