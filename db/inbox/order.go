package inbox

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"

	"github.com/agentco/agentco/db"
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

// place sorts an item: by rank, then by the highest priority among its tasks, and then by age. The zero place is before all others.
type place struct {
	Rank    int         `json:"rank"`
	Urgency int         `json:"urgency"`
	Since   model.Time  `json:"since"`
	Cause   model.Cause `json:"cause"`
}

func (p place) compare(other place) int {
	return cmp.Or(cmp.Compare(p.Rank, other.Rank), cmp.Compare(p.Urgency, other.Urgency), cmp.Compare(p.Since, other.Since),
		cmp.Compare(p.Cause.ID, other.Cause.ID), cmp.Compare(p.Cause.Kind, other.Cause.Kind))
}

func (p place) cursor() string { return base64.RawURLEncoding.EncodeToString(model.PayloadOf(p)) }

func placeOf(cursor string) (p place, err error) {
	if cursor == "" {
		return p, nil
	}
	text, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || json.Unmarshal(text, &p) != nil || p.Cause.Kind == "" {
		return p, model.NoCursor(cursor)
	}
	return p, nil
}

// loneRanks has the rank of a task that is an item by itself.
var loneRanks = map[model.TaskStatus]int{model.TaskBlocked: rankBlocked, model.TaskInReview: rankReview}

// loneFrom returns the ranges that hold the first count of such tasks at or after a place.
func loneFrom(p place, count int) (ranges []db.LoneRange) {
	for status, rank := range loneRanks {
		switch {
		case rank > p.Rank:
			ranges = append(ranges, db.LoneRange{Status: status, Limit: count})
		case rank == p.Rank:
			ranges = append(ranges, db.LoneRange{Status: status, Urgency: p.Urgency, Since: p.Since, TaskID: p.Cause.ID, Limit: count})
		}
	}
	return ranges
}

func inOrder(groups []*Group) []*Group {
	for _, g := range groups {
		g.place = place{g.rank(), g.urgency(), g.since, g.cause}
	}
	slices.SortFunc(groups, func(a, b *Group) int { return a.place.compare(b.place) })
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
