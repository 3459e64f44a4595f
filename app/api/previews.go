package api

import (
	"context"

	"github.com/agentco/agentco/app/engine/preview"
)

func (a *api) previewRoutes() {
	handle(a, route{"POST /tasks/{id}/preview", "start-preview", "Serve a task's work with its workspace's preview command, unless that is running", writers, 0},
		func(ctx context.Context, _ *Ref) (preview.Preview, error) { return a.Previews.Start(ctx, target(ctx)) })
	handle(a, route{"GET /tasks/{id}/preview", "get-preview", "Get a task's preview, which does not count as using it", readers, 0},
		func(ctx context.Context, _ *Ref) (preview.Preview, error) { return a.Previews.Get(ctx, target(ctx)) })
	handleEmpty(a, route{"DELETE /tasks/{id}/preview", "stop-preview", "End a task's preview, and wait until its processes are gone", writers, 0},
		func(ctx context.Context, _ *Ref) error {
			a.Previews.Stop(ctx, target(ctx))
			return nil
		})
}
