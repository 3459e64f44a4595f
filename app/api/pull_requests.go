package api

import (
	"context"

	"github.com/agentco/agentco/app/engine/github"
	"github.com/agentco/agentco/db/model"
)

// PullRequestOptions say how a pull request is opened.
type PullRequestOptions struct {
	Draft *bool `json:"draft,omitempty" doc:"By default as its workspace's draftPullRequests says. It changes none that is open."`
}

func (a *api) pullRequestRoutes() {
	handle(a, route{"POST /tasks/{id}/pull-request", "open-pull-request", "Accept a task's work as a pull request, whatever its workspace's delivery, and wait until that is open", writers, 0},
		func(ctx context.Context, in *struct {
			Ref
			SecretsConsent
			Body *PullRequestOptions
		}) (model.Task, error) {
			if err := in.checkScope(ctx); err != nil {
				return model.Task{}, err
			}
			if err := a.Folders.CheckAccept(ctx, target(ctx), in.AllowSecrets, true); err != nil {
				return model.Task{}, err
			}
			if err := a.Folders.CheckRemote(ctx, target(ctx)); err != nil {
				return model.Task{}, err
			}
			return a.OpenPullRequest(ctx, target(ctx), model.OrZero(in.Body).Draft)
		})
	handle(a, route{"POST /tasks/{id}/pull-request/refresh", "refresh-pull-request", "Ask GitHub now how a task's pull request stands", writers, 0},
		func(ctx context.Context, _ *Ref) (model.Task, error) { return a.GitHub.Refresh(ctx, target(ctx)) })
	handle(a, route{"GET /workspaces/{id}/remote", "get-remote", "Say whether a workspace's repository is on GitHub", readers, 0},
		func(ctx context.Context, _ *Ref) (github.Remote, error) { return a.GitHub.RemoteOf(ctx, target(ctx)) })
}
