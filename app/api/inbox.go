package api

import (
	"cmp"
	"context"
	"time"

	"github.com/agentco/agentco/db/model"
)

// OfCompanies narrows what spans companies to one.
type OfCompanies struct {
	CompanyID string `query:"companyId" doc:"By default all that are not archived."`
}

// Look says that the person has seen the status.
type Look struct {
	Clear bool `json:"clear,omitempty" doc:"The status then begins now. Otherwise it keeps its beginning until they have stayed away for half an hour."`
}

func (a *api) inboxRoutes() {
	handle(a, route{"GET /inbox", "list-inbox", "List what needs the person in all companies, the most pressing first", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Paging
			OfCompanies
		}) (model.Inbox, error) {
			companyID := cmp.Or(in.CompanyID, callerOf(ctx).company())
			if companyID != "" {
				if _, err := a.locate(ctx, callerOf(ctx), "companies", companyID); err != nil {
					return model.Inbox{}, err
				}
			}
			inbox, err := a.Inbox.List(ctx, companyID, in.page())
			for _, item := range inbox.Items {
				if item.Approval != nil {
					*item.Approval = shownApproval(ctx, *item.Approval)
				}
			}
			return inbox, err
		})
	handle(a, route{"GET /status", "get-status", "Report what was merged, what needs the person, what healed, what it cost and what is running", readers, 0},
		func(ctx context.Context, in *struct {
			OfCompanies
			Since time.Time `query:"since" timeFormat:"2006-01-02T15:04:05Z07:00" doc:"By default when the person last looked."`
		}) (model.Status, error) {
			var since model.Time
			if !in.Since.IsZero() {
				since = model.At(in.Since)
			}
			return a.Reports.Status(ctx, in.CompanyID, since)
		})
	handleEmpty(a, route{"POST /status/seen", "mark-status-seen", "Note that the person has looked at the status", writers, 0},
		func(ctx context.Context, in *struct{ Body *Look }) error {
			return a.Reports.NoteLook(ctx, model.OrZero(in.Body).Clear)
		})
}
