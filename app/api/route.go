package api

import (
	"context"
	"net/http"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
)

// MaxBody is the largest request body, in bytes.
const MaxBody = 8 << 20

// MaxBodyWithFiles takes its place where a body holds a skill's folder or a package's zip. 50 MB fit in it as base64.
const MaxBodyWithFiles = 70 << 20

func bodyLimitOf(operationID string) int64 {
	switch operationID {
	case "create-skill", "update-skill", "import-package":
		return MaxBodyWithFiles
	}
	return MaxBody
}

// route is one operation.
type route struct {
	// pattern is a method and a path below Prefix. In a path with an {id}, the
	// first segment names the collection of that record.
	pattern, id, summary string
	access               access
	// status is that of success, if not 200 (or 204, with no body).
	status int
}

// answer is a response with a JSON body.
type answer[T any] struct{ Body T }

// handle registers a route that answers with JSON.
func handle[I, O any](a *api, r route, handler func(context.Context, *I) (O, error)) {
	register(a, r, inJSON(handler))
}

func inJSON[I, O any](handler func(context.Context, *I) (O, error)) func(context.Context, *I) (*answer[O], error) {
	return func(ctx context.Context, in *I) (*answer[O], error) {
		body, err := handler(ctx, in)
		return &answer[O]{body}, err
	}
}

// handleEmpty registers a route that answers with no body.
func handleEmpty[I any](a *api, r route, handler func(context.Context, *I) error) {
	register(a, r, func(ctx context.Context, in *I) (*struct{}, error) { return nil, handler(ctx, in) })
}

// register registers a route whose answer sets its own headers or body.
func register[I, O any](a *api, r route, handler func(context.Context, *I) (*O, error)) {
	registerOperation(a, a.operation(r), handler)
}

func (a *api) operation(r route) huma.Operation {
	method, path, _ := strings.Cut(r.pattern, " ")
	op := huma.Operation{
		OperationID: r.id, Method: method, Path: path, Summary: r.summary, DefaultStatus: r.status, MaxBodyBytes: bodyLimitOf(r.id),
	}
	if r.access != anyone {
		r.access.phones = r.admitsPhones()
		op.Path = Prefix + path
		op.Description, op.Security = r.access.describe(), []map[string][]string{{"bearer": {}}}
		op.Middlewares = huma.Middlewares{a.guard(r.access, collectionOf(path))}
	}
	return op
}

func registerOperation[I, O any](a *api, op huma.Operation, handler func(context.Context, *I) (*O, error)) {
	checked := func(ctx context.Context, in *I) (*O, error) {
		if err := checkBody(in); err != nil {
			return nil, a.problem(ctx, err)
		}
		out, err := handler(ctx, in)
		if err != nil {
			return nil, a.problem(ctx, err)
		}
		if who := callerOf(ctx); who.once != nil && who.once.Replayed {
			who.header.Set(replayedHeader, "true")
		}
		return out, nil
	}
	if a.document != nil {
		huma.Register(a.document, op, checked)
		return
	}
	// A route's schemas are built at its first request. Most apps use few of the routes,
	// and building all would slow every start and fill most of the idle heap.
	built := sync.OnceValue(func() http.Handler {
		own, schemas := http.NewServeMux(), requestsOnly{newSchemas()}
		huma.Register(newHuma(own, schemas), op, checked)
		addEnumsToBodies(schemas)
		return own
	})
	a.mux.HandleFunc(op.Method+" "+op.Path, func(w http.ResponseWriter, r *http.Request) { built().ServeHTTP(w, r) })
}

// amendDocument adds to the document what huma must not know while it serves.
func (a *api) amendDocument(amend func(*huma.OpenAPI)) {
	if a.document != nil {
		amend(a.document.OpenAPI())
	}
}

func collectionOf(path string) string {
	if collection, _, found := strings.Cut(path[1:], "/{id}"); found {
		return collection
	}
	return ""
}
