package inbox

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// The ranks, the most pressing first.
const (
	// An agent is running, and does nothing until it has an answer.
	rankAgentWaits = iota
	// Nothing gets done by some agent, company or branch.
	rankStopsMuch
	rankAsked
	rankBlocked
	rankReview
	rankStalled
	// A manager is still looking at it.
	rankWithManager
	rankUnread
)

// inOrder sorts by rank, then by the highest priority among an item's tasks, and then by age.
func inOrder(groups []*Group) []*Group {
	for _, g := range groups {
		g.place = fmt.Sprintf("%d %d %s %s", g.rank(), g.urgency(), g.since, g.ID())
	}
	slices.SortFunc(groups, func(a, b *Group) int { return strings.Compare(a.place, b.place) })
	return groups
}

func (g *Group) rank() int {
	if g.approval != nil {
		switch g.approval.Kind {
		case model.ApprovalTool:
			return rankAgentWaits
		case model.ApprovalConnector, model.ApprovalBudget, model.ApprovalTarget, model.ApprovalGitHub:
			return rankStopsMuch
		default:
			return rankAsked
		}
	}
	switch g.cause.Kind {
	case model.InboxCompany, model.InboxConnector, model.InboxBudget:
		return rankStopsMuch
	case model.InboxBlocked, model.InboxFailure:
		if slices.ContainsFunc(g.holdups, func(h model.Holdup) bool { return !h.WithManager }) {
			return rankBlocked
		}
		return rankWithManager
	case model.InboxReview:
		return rankReview
	case model.InboxMessages:
		return rankUnread
	default:
		return rankStalled
	}
}

// urgency counts from 0 for urgent. Approvals keep the order in which they were asked.
func (g *Group) urgency() int {
	if g.approval != nil || len(g.holdups) == 0 {
		return 0
	}
	return slices.MinFunc(g.holdups, func(a, b model.Holdup) int { return a.Urgency - b.Urgency }).Urgency
}
