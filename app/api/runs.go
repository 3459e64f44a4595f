package api

import (
	"context"
	"math"

	"github.com/agentco/agentco/db/model"
)

type runQuery struct {
	Ref
	Paging
	Status  model.RunStatus `query:"status"`
	Rewound bool            `query:"rewound" doc:"Also the runs that a rewind took back."`
}

// Handoff is the markdown from which any agent can carry a task on.
type Handoff struct {
	Markdown string `json:"markdown"`
}

func (a *api) runRoutes() {
	list := func(owners string, by func(id string) model.RunFilter) {
		handle(a, route{"GET /" + owners + "/{id}/runs", "list-" + owners + "-runs", "List its runs, newest first", readersAndRuns, 0},
			func(ctx context.Context, in *runQuery) (model.List[model.Run], error) {
				filter := by(target(ctx))
				filter.Status, filter.Rewound = in.Status, in.Rewound
				return a.Store.Runs(ctx, filter, in.page())
			})
	}
	list("companies", func(id string) model.RunFilter { return model.RunFilter{CompanyID: id} })
	list("agents", func(id string) model.RunFilter { return model.RunFilter{AgentID: id} })
	list("tasks", func(id string) model.RunFilter { return model.RunFilter{TaskID: id} })

	handle(a, route{"GET /runs/{id}", "get-run", "Get one run", readersAndRuns, 0},
		func(ctx context.Context, _ *Ref) (model.Run, error) { return a.Store.Run(ctx, target(ctx)) })
	handle(a, route{"GET /runs/{id}/handoff", "get-handoff", "Get the handoff that follows a run", readersAndRuns, 0},
		func(ctx context.Context, _ *Ref) (Handoff, error) {
			markdown, err := a.Store.HandoffOf(ctx, target(ctx))
			return Handoff{markdown}, err
		})
	handle(a, route{"GET /runs/{id}/history", "get-history", "List a run's events, oldest first", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Ref
			Limit  int    `query:"limit" minimum:"1" maximum:"500" default:"500" doc:"A page of large events holds fewer."`
			After  string `query:"after" doc:"The next of the page before, or the id of an event."`
			Tail   bool   `query:"tail" doc:"The run's last page instead of its first."`
			Before int64  `query:"before" minimum:"1" doc:"The page that ends before this event."`
			Text   string `query:"q" maxLength:"500" doc:"Only events whose text contains this, ignoring the case of A to Z."`
		}) (model.History, error) {
			if in.Tail && in.Before == 0 {
				in.Before = math.MaxInt64
			}
			return a.Store.History(ctx, target(ctx), model.HistoryPage{Page: model.Page{Limit: in.Limit, After: in.After}, Before: in.Before, Text: in.Text})
		})
}

// runRequest registers a route by which a live run speaks for itself.
func runRequest[B, R any](a *api, path, id, summary string, status int, store func(ctx context.Context, runID string, body B) (R, error)) {
	handle(a, route{"POST /runs/{id}/" + path, id, summary, writersAndRuns, status},
		func(ctx context.Context, in *bodyOf[B]) (result R, err error) {
			if who := callerOf(ctx); who.Run != nil && who.Run.ID != who.target {
				return result, model.Errorf(model.Forbidden, "A run's token speaks only for its own run.")
			}
			return store(ctx, target(ctx), in.Body)
		})
}
