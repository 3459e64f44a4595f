package api

import (
	"context"
	"net/http"

	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/db/model"
)

// Tools says which of the optional programs this computer has.
type Tools struct {
	GH bool `json:"gh" doc:"GitHub's CLI, which opens pull requests."`
}

// DiffSince chooses a part of a task's changes.
type DiffSince struct {
	Since string `query:"since" enum:"review" doc:"Only what has changed since you last sent the task back, or sent comments on its lines together."`
}

func (in DiffSince) view(ctx context.Context) folders.DiffView {
	return folders.DiffView{Live: callerOf(ctx).Run == nil, SinceReview: in.Since != ""}
}

// ViewedMark is the person's mark on one file of a diff.
type ViewedMark struct {
	Path    string `json:"path" minLength:"1" maxLength:"4096"`
	Version string `json:"version" maxLength:"64" doc:"That of the file as you saw it. Empty takes the mark away."`
}

func (a *api) changeRoutes() {
	handle(a, route{"GET /tasks/{id}/diff", "get-diff", "List the files that a task's work changes", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Ref
			DiffSince
		}) (folders.Diff, error) {
			return a.Folders.Diff(ctx, target(ctx), in.view(ctx))
		})
	handle(a, route{"GET /tasks/{id}/patch", "get-patch", "Get the change to one file of a task's diff", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Ref
			DiffSince
			Path string `query:"path" required:"true"`
		}) (folders.Patch, error) {
			return a.Folders.Patch(ctx, target(ctx), in.Path, in.view(ctx))
		})
	handleEmpty(a, route{"PUT /tasks/{id}/viewed", "mark-viewed", "Mark a file of a task's diff as viewed, until it changes", writers, 0},
		func(ctx context.Context, in *bodyOf[ViewedMark]) error {
			return a.Store.MarkViewed(ctx, target(ctx), in.Body.Path, in.Body.Version)
		})
	listRoute(a, "/workspaces/{id}/worktrees", "List the worktrees that a workspace has, oldest first", a.Store.Worktrees)
	handle(a, route{"GET /tools", "get-tools", "Say which optional programs are installed", readers, 0},
		func(context.Context, *struct{}) (Tools, error) {
			return Tools{GH: a.GitHub.Forge.Installed()}, nil
		})

	handle(a, route{"GET /runs/{id}/rewind", "plan-rewind", "Show what rewinding to before a run would do", readers, 0},
		func(ctx context.Context, _ *Ref) (folders.RewindPlan, error) {
			return a.Folders.PlanRewind(ctx, target(ctx))
		})
	handle(a, route{"POST /runs/{id}/rewind", "rewind", "Take a task's files and transcript back to before a run", writers, http.StatusCreated},
		func(ctx context.Context, _ *Ref) (model.Rewind, error) { return a.Folders.Rewind(ctx, target(ctx)) })
	listRoute(a, "/tasks/{id}/rewinds", "List a task's rewinds, newest first", a.Store.Rewinds)
	handle(a, route{"POST /rewinds/{id}/undo", "undo-rewind", "Bring back what a rewind took", writers, 0},
		func(ctx context.Context, _ *Ref) (model.Rewind, error) { return a.Folders.Undo(ctx, target(ctx)) })
}
