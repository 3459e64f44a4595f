package api

import (
	"context"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/db/model"
)

// HandBack says how a task goes on after a takeover.
type HandBack struct {
	To model.HandBackTo `json:"to"`
}

func (a *api) takeoverRoutes() {
	handle(a, route{"POST /tasks/{id}/open", "open-task", "Open a task's folder in your editor", admins, 0},
		func(ctx context.Context, in *optionalBody[engine.OpenOptions]) (engine.Opened, error) {
			return a.OpenFolder(ctx, target(ctx), in.body())
		})
	handle(a, route{"POST /tasks/{id}/takeover", "take-task-over", "Stop a task's run and hold the task for you, or save your work on one that you hold", writers, 0},
		func(ctx context.Context, _ *Ref) (model.Task, error) { return a.TakeOver(ctx, target(ctx)) })
	handle(a, route{"POST /tasks/{id}/terminal", "open-terminal", `Give "agentco task takeover" what its terminal is to run`, admins, 0},
		func(ctx context.Context, in *bodyOf[engine.TerminalRequest]) (model.Payload, error) {
			// Its form is between the app and its own command, so the document does not describe it.
			job, err := a.TerminalJob(ctx, target(ctx), in.Body)
			return model.PayloadOf(job), err
		})
	handle(a, route{"POST /tasks/{id}/hand-back", "hand-task-back", "End a takeover: the task's agent goes on, or the work goes to review", writers, 0},
		func(ctx context.Context, in *bodyOf[HandBack]) (model.Task, error) {
			return a.HandBack(ctx, target(ctx), in.Body.To)
		})
}
