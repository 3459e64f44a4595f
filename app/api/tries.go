package api

import (
	"context"
	"net/http"

	"github.com/agentco/agentco/db/model"
)

// TriesRequest says who is to try a task.
type TriesRequest struct {
	Tries []model.TryFields `json:"tries" doc:"Two or three. A task that has begun is one try already, and takes one or two more."`
}

func (a *api) tryRoutes() {
	handle(a, route{"POST /tasks/{id}/tries", "start-tries", "Give a task to two or three agents or models, each on its own branch", writers, http.StatusCreated},
		func(ctx context.Context, in *bodyOf[TriesRequest]) (model.List[model.Try], error) {
			tries, err := a.Store.StartTries(ctx, target(ctx), in.Body.Tries)
			return model.List[model.Try]{Items: tries}, err
		})
	handle(a, route{"GET /tasks/{id}/tries", "list-tries", "List a task's tries with what each has spent, oldest first", readers, 0},
		func(ctx context.Context, _ *Ref) (model.List[model.Try], error) {
			tries, err := a.Store.Tries(ctx, target(ctx))
			return model.List[model.Try]{Items: tries}, err
		})
}
