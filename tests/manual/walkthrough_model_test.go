//go:build linux

package manual_test

import (
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// Each agent's conversations are known by a phrase of its instructions in the template.
const (
	ceo     = "You plan and delegate"
	tester  = "Test what a user would notice"
	backend = ""
)

// steering is the comment that the page writes to a live run.
const steering = "Accept codes in lower case too"

// team is the model of every agent in the walkthrough.
type team struct {
	scripts map[string][]fakemodel.Step
	// hasDraft says that the first task has written its first file. Its next answer waits for goesOn.
	hasDraft, goesOn atomic.Bool
	steered          bool
}

func submit(summary, commitMessage string) fakemodel.Step {
	return fakemodel.Tool("submit_work", harness.Fields{"summary": summary, "commitMessage": commitMessage})
}

func newTeam() *team {
	m := &team{}
	done := fakemodel.Text("Done.")
	m.scripts = map[string][]fakemodel.Step{
		backend: {
			fakemodel.Shell(`echo 'exports.discount = (cents, code) => code === "TEN" ? cents * 0.9 : cents' > discount.js`),
			fakemodel.Shell(`sed -i 's/code ===/code.toUpperCase() ===/' discount.js`),
			submit("The code TEN takes 10% off, in either case.", "Add discount codes"), done,

			fakemodel.Shell(`sed -i 's/cents \* 0.9/Math.round(&)/' discount.js`),
			submit("The code TEN takes 10% off, rounded to whole cents.", "Add discount codes"), done,

			fakemodel.Shell(`echo 'exports.redeem = (cents, card) => Math.max(0, cents - card)' > giftcard.js`),
			submit("A card pays up to its balance.", "Redeem gift cards"), done,
		},
		ceo: {
			fakemodel.Tool("create_task", harness.Fields{"title": "Redeem a gift card", "assignee": "Backend", "reviewer": "Reviewer"}),
			fakemodel.Tool("create_task", harness.Fields{"title": "Test gift cards", "assignee": "Tester", "reviewer": "Reviewer", "blockedBy": []string{"SHOP-3"}}),
			fakemodel.Text("I have delegated both parts."),

			submit("Gift cards can be redeemed, and have a test.", "Sell gift cards"), done,
		},
		tester: {
			fakemodel.Shell(`echo 'require("assert").equal(require("./giftcard").redeem(500, 800), 0)' > giftcard.test.js`),
			submit("A card never pays more than the price.", "Test gift cards"), done,
		},
	}
	return m
}

// respond is called for one request at a time.
func (m *team) respond(request fakemodel.Request) fakemodel.Step {
	if slices.ContainsFunc(request.Tools(), func(name string) bool { return strings.HasSuffix(name, "report_review") }) {
		return review(request)
	}
	m.steered = m.steered || request.Contains(steering)
	if !m.steered && request.Contains("> discount.js") {
		// The agent keeps busy until the comment has reached it, however long that takes.
		m.hasDraft.Store(true)
		return fakemodel.Shell("node --check discount.js").When(m.goesOn.Load)
	}
	agent := backend
	for _, other := range []string{ceo, tester} {
		if request.Contains(other) {
			agent = other
		}
	}
	script := m.scripts[agent]
	if len(script) == 0 {
		return fakemodel.Step{Status: http.StatusBadRequest, Text: "The agent's script has no step left."}
	}
	m.scripts[agent] = script[1:]
	return script[0]
}

func review(request fakemodel.Request) fakemodel.Step {
	const evidence = "The diff does what the task asks."
	if request.Contains(evidence) {
		return fakemodel.Text("It passes.")
	}
	return fakemodel.Tool("report_review", harness.Fields{"verdicts": []harness.Fields{{"number": 1, "passed": true, "evidence": evidence}}})
}
