package api

import (
	"context"
	"net/http"

	"github.com/agentco/agentco/app/engine/quickstart"
	"github.com/agentco/agentco/app/engine/templates"
	"github.com/agentco/agentco/db/model"
)

func (a *api) teamRoutes() {
	s := a.Store
	handle(a, route{"GET /companies/{id}/launch-proposal", "propose-launch", "Propose a budget for the launch of a goal", readers, 0},
		func(ctx context.Context, _ *Ref) (model.LaunchProposal, error) {
			return a.Store.ProposeLaunch(ctx, target(ctx))
		})
	handle(a, route{"POST /goals/{id}/launch", "launch-goal", "Make a goal active, and give its owner a planning task", writers, http.StatusCreated},
		func(ctx context.Context, in *optionalBody[model.Launch]) (model.Task, error) {
			return s.LaunchGoal(ctx, target(ctx), in.body())
		})
	starter := &quickstart.Starter{Store: s, CLIs: a.CLIs, Folders: a.Folders, Importer: a.Importer, CreateTask: a.GitHub.CreateTask}
	handle(a, route{"GET /folder-defaults", "get-folder-defaults", "Propose a name, an isolation and a check for a folder", admins, 0},
		func(ctx context.Context, in *struct {
			LocalPath string `query:"localPath" required:"true"`
		}) (quickstart.FolderDefaults, error) {
			return starter.Defaults(ctx, in.LocalPath)
		})
	handle(a, route{"POST /quick-companies", "create-quick-company", "Add a company for a folder, with one agent and its first task", admins, http.StatusCreated},
		func(ctx context.Context, in *struct{ Body quickstart.CompanyRequest }) (quickstart.CompanyResult, error) {
			return starter.StartCompany(ctx, in.Body)
		})
	handle(a, route{"GET /templates", "list-templates", "List the company templates", readers, 0},
		func(context.Context, *struct{}) (model.List[templates.Template], error) {
			return model.List[templates.Template]{Items: templates.All()}, nil
		})
	handle(a, route{"POST /templates/{template}/companies", "found-company", "Add a company with the agents of a template", writers, http.StatusCreated},
		func(ctx context.Context, in *struct {
			Template string `path:"template"`
			Body     templates.Founding
		}) (model.Company, error) {
			ready, err := starter.Usable(ctx)
			if err != nil {
				return model.Company{}, err
			}
			plan, err := templates.Company(in.Template, in.Body, ready)
			if err != nil {
				return model.Company{}, err
			}
			return a.Importer.CreateCompanyFromTemplate(ctx, plan)
		})
}
