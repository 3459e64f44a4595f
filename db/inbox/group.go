package inbox

import (
	"cmp"
	"slices"
	"time"

	"github.com/agentco/agentco/db/model"
)

// Group is an item before its records are read.
type Group struct {
	cause     model.Cause
	companyID string
	since     model.Time
	approval  *model.Approval
	channel   *model.Channel
	holdups   []model.Holdup
	place     place
}

// ID returns that of its item.
func (g *Group) ID() string { return string(g.cause.Kind) + ":" + g.cause.ID }

// FirstSubject returns the id of the approval, the channel or the task with which the item came into the inbox.
func (g *Group) FirstSubject() string {
	switch {
	case g.approval != nil:
		return g.approval.ID
	case g.channel != nil:
		return g.channel.ID
	}
	return g.holdups[0].TaskID
}

// Has reports whether an id is that of its approval, its channel or one of the tasks that it was found with.
func (g *Group) Has(id string) bool {
	return g.FirstSubject() == id || slices.ContainsFunc(g.holdups, func(h model.Holdup) bool { return h.TaskID == id })
}

// facts are all that the inbox is made from.
type facts struct {
	approvals []model.Approval
	holdups   []model.Holdup
	unread    []model.Channel
}

type groupsByCause map[model.Cause]*Group

func (f facts) groups() (all []*Group) {
	byCause := groupsByCause{}
	slices.SortFunc(f.approvals, func(a, b model.Approval) int { return cmp.Compare(a.Seq, b.Seq) })
	for i, a := range f.approvals {
		if !slices.ContainsFunc(f.approvals[:i], a.IsTwinOf) {
			byCause.addApproval(a)
		}
	}
	byCause.addHoldups(f.holdups)
	for _, g := range byCause {
		if g.cause.Kind == model.InboxFailure && len(g.holdups) == 1 {
			g.cause = g.holdups[0].OwnCause()
		}
		all = append(all, g)
	}
	for _, c := range f.unread {
		all = append(all, &Group{cause: model.Cause{Kind: model.InboxMessages, ID: c.ID}, companyID: c.CompanyID, since: model.OrZero(c.LastMessageAt), channel: &c})
	}
	return all
}

func (byCause groupsByCause) addApproval(a model.Approval) {
	cause := a.Cause()
	if byCause[cause] != nil {
		// It takes an answer of its own, as a budget's tokens do beside its dollars.
		cause = model.Cause{Kind: model.InboxApproval, ID: a.ID}
	}
	byCause[cause] = &Group{cause: cause, companyID: a.CompanyID, since: a.CreatedAt, approval: &a}
}

// together is how close in time the runs end that one event, such as a reboot, has interrupted.
const together = 10 * time.Second

func (byCause groupsByCause) addHoldups(holdups []model.Holdup) {
	slices.SortFunc(holdups, model.Holdup.CompareAge)
	var interruption model.Cause
	var lastInterrupted time.Time
	for _, h := range holdups {
		cause := h.Cause()
		if h.Reason.Status() == model.RunInterrupted && cause == h.OwnCause() {
			if h.Since.Time().Sub(lastInterrupted) > together {
				interruption = model.Cause{Kind: model.InboxFailure, ID: "interrupted:" + h.TaskID}
			}
			cause, lastInterrupted = interruption, h.Since.Time()
		}
		// A manager's proposal is about this task alone.
		if byCause[h.OwnCause()] != nil {
			cause = h.OwnCause()
		}
		g := byCause[cause]
		if g == nil && !h.NeedsYou {
			continue
		}
		if g == nil {
			g = &Group{cause: cause, companyID: h.CompanyID, since: h.Since}
			byCause[cause] = g
		}
		g.holdups = append(g.holdups, h)
	}
}
