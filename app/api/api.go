// Package api is the REST face of the engine, with its event streams and the
// page. It translates and checks access, and holds no rules of its own.
//
// Each file declares the routes of one subject, with the helpers in route.go and
// records.go. access.go checks the caller of each, and problem.go turns errors into
// answers. docs/openapi.json and the page's types are generated from those declarations.
package api

import (
	"context"
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/app/version"
	"github.com/agentco/agentco/db/model"
)

// Prefix starts the path of every route but /health, /ready and /metrics.
const Prefix = "/api/v1"

// Options are what the API needs from its app.
type Options struct {
	// Token is the admin token of server.json.
	Token string
	// Shutdown asks the app to close.
	Shutdown func()
	// Demo sets the sample company up, and starts its story.
	Demo func(context.Context) (model.Company, error)
}

type api struct {
	*engine.Engine
	options Options
	mux     *http.ServeMux
	// document is set if the routes are described, and not served.
	document huma.API
	links    links
	streams  openStreams
}

// New returns the handler of everything that the app serves. Its streams end
// with their requests' contexts.
func New(e *engine.Engine, options Options) http.Handler {
	mux := http.NewServeMux()
	a := &api{Engine: e, options: options, mux: mux}
	a.declareRoutes()
	mux.HandleFunc("GET "+Prefix+"/openapi.json", a.authenticated(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(describe())
	}))
	mux.HandleFunc("/api/", a.authenticated(unrouted(mux, http.HandlerFunc(noSuchRoute))))
	a.serveA2A(mux)
	mux.Handle("/", unrouted(mux, page()))
	return lingering(ownSiteOnly(func() string { return e.Settings.Get().PublicURL }, mux))
}

// Document returns the OpenAPI document.
func Document() ([]byte, error) { return json.MarshalIndent(describe(), "", "  ") }

func describe() *huma.OpenAPI {
	schemas := newSchemas()
	a := &api{Engine: &engine.Engine{}, document: newHuma(http.NewServeMux(), schemas)}
	a.declareRoutes()
	addEnumsToBodies(schemas)
	return a.document.OpenAPI()
}

const schemaPrefix = "#/components/schemas/"

func newSchemas() huma.Registry {
	schemas := huma.NewMapRegistry(schemaPrefix, schemaName)
	schemas.RegisterTypeAlias(reflect.TypeFor[model.Payload](), reflect.TypeFor[any]())
	return withEnums{schemas}
}

// requestsOnly leaves out the schemas of answers. Only the document needs them.
type requestsOnly struct{ huma.Registry }

func (r requestsOnly) Schema(t reflect.Type, allowRef bool, hint string) *huma.Schema {
	// For a body, huma's hint starts with the name of the type that holds it.
	if strings.HasPrefix(hint, "answer[") {
		return &huma.Schema{}
	}
	return r.Registry.Schema(t, allowRef, hint)
}

// configureHuma sets what huma keeps in variables of its own.
var configureHuma = sync.OnceFunc(func() {
	huma.DefaultArrayNullable = false
	huma.NewError = newProblem
})

func newHuma(mux *http.ServeMux, schemas huma.Registry) huma.API {
	configureHuma()
	config := huma.DefaultConfig("Agentco", version.Number)
	config.OpenAPIPath, config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", "", nil
	config.Components.Schemas = schemas
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"bearer": {Type: "http", Scheme: "bearer"}}
	return humago.New(mux, config)
}

func (a *api) declareRoutes() {
	a.recordRoutes()
	a.taskRoutes()
	a.tryRoutes()
	a.previewRoutes()
	a.takeoverRoutes()
	a.runRoutes()
	a.operationRoutes()
	a.reviewRoutes()
	a.pullRequestRoutes()
	a.changeRoutes()
	a.eventRoutes()
	a.overviewRoutes()
	a.inboxRoutes()
	a.connectorRoutes()
	a.tokenRoutes()
	a.approvalRoutes()
	a.channelRoutes()
	a.controlRoutes()
	a.teamRoutes()
	a.toolRuleRoutes()
	a.costRoutes()
	a.routineRoutes()
	a.secretRoutes()
	a.libraryRoutes()
	a.backupRoutes()
	a.a2aRoutes()
	a.packRoutes()
	a.taskFileRoutes()
	a.webhookRoutes()
	a.appRoutes()
}

// schemaName gives the schemas whose Go names lean on their packages names that stand alone.
func schemaName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	if strings.HasSuffix(t.PkgPath(), "/quickstart") {
		return "QuickTask" + name
	}
	if strings.HasSuffix(t.PkgPath(), "/taskfile") {
		return "TaskFile" + name
	}
	if strings.Contains(t.String(), "clis.View") {
		return strings.Replace(name, "View", "Connector", 1)
	}
	return name
}
