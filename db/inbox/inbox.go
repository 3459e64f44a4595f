// Package inbox finds what needs the person. The page, the commands, the badge and the notices all read it here.
//
// group.go joins the approvals and the tasks that have one cause, order.go puts the most
// pressing first, and item.go gives a page of them their records and their words. Nothing is stored.
package inbox

import (
	"context"
	"slices"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Store reads the inbox.
type Store struct{ core *db.Store }

// New returns the Store that works on the database of core.
func New(core *db.Store) *Store { return &Store{core: core} }

// List returns a page of the inbox of one company, or without companyID of all that are not archived.
func (s *Store) List(ctx context.Context, companyID string, page model.Page) (model.Inbox, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.Inbox, error) { return Page(t, companyID, page) })
}

// Page is List in a transaction. A cursor is a place in the order, so an item that goes meanwhile moves no other.
func Page(t *db.Tx, companyID string, page model.Page) (model.Inbox, error) {
	after, err := placeOf(page.After)
	if err != nil {
		return model.Inbox{}, err
	}
	// One more may be the cursor's own, and another tells whether a page follows.
	groups, total, err := findGroups(t, companyID, db.HoldupChoice{Lone: loneFrom(after, page.Size()+2)})
	if err != nil {
		return model.Inbox{}, err
	}
	inbox := model.Inbox{Total: total, List: model.List[model.InboxItem]{Items: []model.InboxItem{}}}
	groups = slices.DeleteFunc(groups, func(g *Group) bool { return g.place.compare(after) <= 0 })
	room := model.NewPageRoom(page.Size())
	for i, g := range groups {
		if room.Full() {
			inbox.Next = new(groups[i-1].place.cursor())
			break
		}
		item, err := g.Item(t)
		if err != nil {
			return inbox, err
		}
		inbox.Items = append(inbox.Items, item)
		room.Add(item)
	}
	return inbox, nil
}

// GroupsOf returns groups of all companies, among which is each that has one of some approvals, channels or tasks.
func GroupsOf(t *db.Tx, subjectIDs []string) ([]*Group, error) {
	groups, _, err := findGroups(t, "", db.HoldupChoice{TaskIDs: subjectIDs})
	return groups, err
}

// findGroups returns the inbox in its order, but for the lone tasks that are not chosen. The total counts those too.
func findGroups(t *db.Tx, companyID string, choice db.HoldupChoice) (groups []*Group, total int, err error) {
	companyIDs, err := CompanyIDs(t, companyID)
	if err != nil {
		return nil, 0, err
	}
	var found facts
	for _, id := range companyIDs {
		approvals, err := db.Approvals.Where(t, "r.company_id = ? AND r.status = 'pending'", id)
		if err != nil {
			return nil, 0, err
		}
		holdups, leftOut, err := t.Holdups(id, choice)
		if err != nil {
			return nil, 0, err
		}
		unread, err := t.UnreadChannels(id)
		if err != nil {
			return nil, 0, err
		}
		found.approvals = append(found.approvals, approvals...)
		found.holdups = append(found.holdups, holdups...)
		found.unread = append(found.unread, unread...)
		total += leftOut
	}
	groups = inOrder(found.groups())
	return groups, total + len(groups), nil
}

// CompanyIDs returns the one that is given, if that company exists, or else those of all that are not archived.
func CompanyIDs(t *db.Tx, given string) ([]string, error) {
	if given == "" {
		return sqlite.All[string](t, "SELECT id FROM companies WHERE status <> 'archived' ORDER BY seq")
	}
	_, err := db.Companies.Get(t, given)
	return []string{given}, err
}
