package api

import (
	"context"
	"net/http"
	"time"

	"github.com/agentco/agentco/db/model"
)

// BatchRequest starts several tasks.
type BatchRequest struct {
	TaskIDs []string `json:"taskIds" minItems:"1" maxItems:"500" doc:"Ids or keys."`
	model.StartOptions
}

// Reopening says how an operation goes on.
type Reopening struct {
	Deadline *time.Time `json:"deadline,omitempty" doc:"Replaces its deadline."`
}

func (a *api) operationRoutes() {
	s := a.Store
	handle(a, route{"POST /tasks/{id}/start", "start-task", "Start an operation that takes a task through its work and review", writers, http.StatusCreated},
		func(ctx context.Context, in *optionalBody[model.StartOptions]) (model.Operation, error) {
			return s.StartOperation(ctx, target(ctx), in.body())
		})
	handle(a, route{"POST /companies/{id}/operations", "start-batch", "Start an operation for each of several tasks, or for none", writers, http.StatusCreated},
		func(ctx context.Context, in *struct {
			Ref
			Body BatchRequest
		}) (model.OperationBatch, error) {
			return s.StartBatch(ctx, target(ctx), in.Body.TaskIDs, in.Body.StartOptions)
		})
	handle(a, route{"GET /companies/{id}/operations", "list-companies-operations", "List a company's operations, newest first", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Ref
			Paging
			BatchID string `query:"batchId"`
			Open    bool   `query:"open" doc:"Only those that have yet to end."`
		}) (model.List[model.Operation], error) {
			return s.Operations(ctx, model.OperationFilter{CompanyID: target(ctx), BatchID: in.BatchID, Open: in.Open}, in.page())
		})
	listRoute(a, "/tasks/{id}/operations", "List a task's operations, newest first",
		func(ctx context.Context, id string, page model.Page) (model.List[model.Operation], error) {
			return s.Operations(ctx, model.OperationFilter{TaskID: id}, page)
		})
	handle(a, route{"GET /operations/{id}", "get-operation", "Get one operation, or await its end", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Ref
			Wait int `query:"wait" minimum:"0" maximum:"3600" doc:"Answer when it has ended, or after this many seconds."`
		}) (model.Operation, error) {
			return a.Await(ctx, target(ctx), time.Duration(in.Wait)*time.Second)
		})
	handle(a, route{"POST /operations/{id}/stop", "stop-operation", "Stop one operation, and wait until its processes are gone", writers, 0},
		func(ctx context.Context, _ *Ref) (model.Operation, error) { return a.StopOperation(ctx, target(ctx)) })
	handle(a, route{"POST /operations/{id}/resume", "resume-operation", "Reopen an operation that was cut short, where that repeats no work", writers, 0},
		func(ctx context.Context, in *optionalBody[Reopening]) (model.Operation, error) {
			return s.ResumeOperation(ctx, target(ctx), in.body().Deadline)
		})
}
