package api

import (
	"context"
	"net/http"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// kind is one kind of record R, whose fields F can be set. Its functions are
// methods of the store.
type kind[R, F any] struct {
	noun, plural string
	get          func(context.Context, string) (R, error)
	update       func(context.Context, string, model.Edit[F]) (R, error)
	remove       func(context.Context, string) error
	// restrict, if set, wraps an edit in what only some callers may do.
	restrict func(context.Context, model.Edit[F]) model.Edit[F]
}

func (k kind[R, F]) edit(ctx context.Context, in *editOf[F]) model.Edit[F] {
	if k.restrict == nil {
		return in.Body.apply
	}
	return k.restrict(ctx, in.Body.apply)
}

// itemRoutes registers the routes of one record.
func (k kind[R, F]) itemRoutes(a *api) {
	path := "/" + k.plural + "/{id}"
	handle(a, route{"GET " + path, "get-" + k.noun, "Get one " + k.noun, readersAndRuns, 0},
		func(ctx context.Context, _ *Ref) (R, error) { return k.get(ctx, target(ctx)) })
	handle(a, route{"PATCH " + path, "update-" + k.noun, "Change some fields of one " + k.noun, writers, 0},
		func(ctx context.Context, in *editOf[F]) (R, error) {
			return k.update(ctx, target(ctx), k.edit(ctx, in))
		})
	handleEmpty(a, route{"DELETE " + path, "remove-" + k.noun, "Remove one " + k.noun, writers, 0},
		func(ctx context.Context, _ *Ref) error { return k.remove(ctx, target(ctx)) })
}

func (k kind[R, F]) createRoute(a *api, owner string, who access, create func(context.Context, string, model.Edit[F]) (R, error)) {
	handle(a, route{"POST /" + owner + "/{id}/" + k.plural, "create-" + k.noun, "Add one " + k.noun, who, http.StatusCreated},
		func(ctx context.Context, in *editOf[F]) (R, error) { return create(ctx, target(ctx), k.edit(ctx, in)) })
}

// listRoute registers the list of a record's children, such as "/tasks/{id}/comments".
func listRoute[R any](a *api, path, summary string, list func(context.Context, string, model.Page) (model.List[R], error)) {
	handle(a, route{"GET " + path, "list" + strings.NewReplacer("/{id}", "", "/", "-").Replace(path), summary, readersAndRuns, 0},
		func(ctx context.Context, in *pageOf) (model.List[R], error) { return list(ctx, target(ctx), in.page()) })
}

// companyRoutes registers every route of a kind of record that belongs to a company.
func (k kind[R, F]) companyRoutes(a *api, list func(context.Context, string, model.Page) (model.List[R], error), create func(context.Context, string, model.Edit[F]) (R, error)) {
	listRoute(a, "/companies/{id}/"+k.plural, "List a company's "+k.plural+", oldest first", list)
	k.createRoute(a, "companies", writers, create)
	k.itemRoutes(a)
}

func (a *api) recordRoutes() {
	s := a.Store
	handle(a, route{"GET /companies", "list-companies", "List the companies, oldest first", readersAndRuns, 0}, a.listCompanies)
	handle(a, route{"POST /companies", "create-company", "Add one company", writers, http.StatusCreated},
		func(ctx context.Context, in *edit[model.CompanyFields]) (model.Company, error) {
			return s.CreateCompany(ctx, in.Body.apply)
		})
	kind[model.Company, model.CompanyFields]{"company", "companies", s.Company, s.UpdateCompany, s.RemoveCompany, nil}.itemRoutes(a)
	kind[model.Goal, model.GoalFields]{"goal", "goals", s.Goal, s.UpdateGoal, s.RemoveGoal, nil}.
		companyRoutes(a, s.Goals, s.CreateGoal)
	kind[model.Project, model.ProjectFields]{"project", "projects", s.Project, s.UpdateProject, s.RemoveProject, nil}.
		companyRoutes(a, s.Projects, s.CreateProject)
	kind[model.Workspace, model.WorkspaceFields]{"workspace", "workspaces", s.Workspace, a.Folders.UpdateWorkspace, s.RemoveWorkspace, restrictWorkspace}.
		companyRoutes(a, s.Workspaces, a.Folders.CreateWorkspace)
	kind[model.Agent, model.AgentFields]{"agent", "agents", s.Agent, s.UpdateAgent, s.RemoveAgent, onlyAdminsSet("a command", func(agent *model.AgentFields) []string { return agent.Command })}.
		companyRoutes(a, s.Agents, s.CreateAgent)
}

func (a *api) listCompanies(ctx context.Context, in *Paging) (model.List[model.Company], error) {
	if own := callerOf(ctx).company(); own != "" {
		company, err := a.Store.Company(ctx, own)
		return model.List[model.Company]{Items: []model.Company{company}}, err
	}
	return a.Store.Companies(ctx, in.page())
}
