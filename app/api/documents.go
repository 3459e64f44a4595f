package api

import (
	"context"
	"net/http"

	"github.com/agentco/agentco/db/model"
)

// VersionRef is a path with a document's id and one of its versions.
type VersionRef struct {
	Ref
	Version int `path:"version" minimum:"1"`
}

func (a *api) documentRoutes() {
	s := a.Library
	listRoute(a, "/companies/{id}/documents", "List a company's documents without their bodies, oldest first", s.Documents)
	handle(a, route{"POST /companies/{id}/documents", "create-document", "Add one document", writersAndRuns, http.StatusCreated},
		func(ctx context.Context, in *editOf[model.DocumentFields]) (model.Document, error) {
			return s.CreateDocument(ctx, target(ctx), in.Body.apply)
		})
	handle(a, route{"GET /documents/{id}", "get-document", "Get one document", readersAndRuns, 0},
		func(ctx context.Context, _ *Ref) (model.Document, error) { return s.Document(ctx, target(ctx)) })
	handle(a, route{"PATCH /documents/{id}", "update-document", "Save a new version of one document", writersAndRuns, 0},
		func(ctx context.Context, in *editOf[model.DocumentFields]) (model.Document, error) {
			return s.UpdateDocument(ctx, target(ctx), in.Body.apply)
		})
	handleEmpty(a, route{"DELETE /documents/{id}", "remove-document", "Remove one document with its versions", writers, 0},
		func(ctx context.Context, _ *Ref) error { return s.RemoveDocument(ctx, target(ctx)) })

	listRoute(a, "/documents/{id}/versions", "List a document's versions without their bodies, newest first", s.DocumentVersions)
	handle(a, route{"GET /documents/{id}/versions/{version}", "get-document-version", "Get a document as one save left it", readersAndRuns, 0},
		func(ctx context.Context, in *VersionRef) (model.DocumentVersion, error) {
			return s.DocumentVersion(ctx, target(ctx), in.Version)
		})
	handle(a, route{"POST /documents/{id}/versions/{version}/restore", "restore-document", "Save an earlier version as the next one", writersAndRuns, 0},
		func(ctx context.Context, in *VersionRef) (model.Document, error) {
			return s.RestoreDocument(ctx, target(ctx), in.Version)
		})
	handle(a, route{"GET /documents/{id}/diff", "compare-document", "Compare two versions of a document", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Ref
			From int `query:"from" minimum:"1" doc:"By default the one before to."`
			To   int `query:"to" minimum:"1" doc:"By default the latest."`
		}) (model.Comparison, error) {
			return s.CompareDocument(ctx, target(ctx), in.From, in.To)
		})
}
