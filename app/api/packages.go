package api

import (
	"context"
	"mime"

	"github.com/agentco/agentco/app/pack"
	"github.com/agentco/agentco/db/model"
)

func (a *api) packRoutes() {
	s := a.Store
	teams := kind[model.Team, model.TeamFields]{"team", "teams", s.Team, s.UpdateTeam, s.RemoveTeam, nil}
	listRoute(a, "/companies/{id}/teams", "List a company's teams, oldest first", s.Teams)
	teams.createRoute(a, "companies", writers, s.CreateTeam)
	teams.itemRoutes(a)

	// These two read any folder of this computer, and fetch with the person's credentials.
	handle(a, route{"POST /imports", "import-package", "Import a company package or agent definitions, or preview that", admins, 0},
		func(ctx context.Context, in *struct{ Body pack.Import }) (pack.Imported, error) {
			return in.Body.Run(ctx, a.Engine)
		})
	handle(a, route{"GET /definitions", "list-definitions", "List the agents that a repository defines in .claude/agents", admins, 0},
		func(ctx context.Context, in *struct {
			Source string `query:"source" required:"true" doc:"The absolute path of a repository, or its git URL."`
		}) (model.List[pack.Definition], error) {
			found, err := pack.Definitions(ctx, a.Engine, pack.Source{Source: in.Source})
			return model.List[pack.Definition]{Items: found}, err
		})
	handleDownload(a, route{"GET /companies/{id}/package", "export-package", "Download a company as a package, in a zip", readers, 0}, []string{"application/zip"},
		func(ctx context.Context, in *struct {
			Ref
			Tasks string `query:"tasks" enum:"all,open,none" default:"all"`
		}) (*download, error) {
			slug, zipped, err := pack.Export(ctx, a.Engine, target(ctx), in.Tasks)
			return &download{"application/zip", mime.FormatMediaType("attachment", map[string]string{"filename": slug + ".zip"}), "sandbox", len(zipped), zipped}, err
		})
}
