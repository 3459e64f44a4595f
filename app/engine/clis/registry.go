// Package clis knows the agent CLIs of this computer: where each is, what
// environment it gets, and whether it is signed in.
package clis

import (
	"context"
	"regexp"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agentco/agentco/app/secrets"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/catalog"
	"github.com/agentco/agentco/db"
)

// Registry joins the stored connectors to their secrets and their CLIs.
type Registry struct {
	store   *db.Store
	secrets *secrets.File
	// life ends the inspections, which outlive the request that starts them.
	life context.Context //nolint:containedctx // See above.
	// path waits for the login shell's PATH.
	path atomic.Pointer[func() string]

	mu          sync.Mutex
	inspections map[string]*inspection
}

// Open stores the built-in connectors that are missing. No CLI is run until
// someone asks about it.
func Open(life context.Context, store *db.Store, secrets *secrets.File) (*Registry, error) {
	for _, connector := range catalog.All() {
		about := connector.Describe()
		if err := store.EnsureConnector(life, about.Kind, about.Name); err != nil {
			return nil, err
		}
	}
	r := &Registry{store: store, secrets: secrets, life: life, inspections: map[string]*inspection{}}
	r.readPath()
	return r, nil
}

func (r *Registry) readPath() {
	path := sync.OnceValue(searchPath)
	r.path.Store(&path)
	go path()
}

// Describe returns what is known of a kind of connector.
func Describe(kind string) connectors.Description {
	if connector, ok := catalog.Find(kind); ok {
		return connector.Describe()
	}
	return connectors.Description{Kind: kind, Name: kind}
}

// Bindings are changes to a connector's variables. A nil value removes one.
type Bindings = map[string]*string

var variableName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]*$`) })

func (r *Registry) binder(env Bindings) func(db.Connector) error {
	return func(c db.Connector) error {
		for name, value := range env {
			switch {
			case !variableName().MatchString(name):
				// The name is not repeated: it may be a pasted NAME=secret.
				return db.Errorf(db.Invalid, "env: a variable's name may have only letters, digits and underscores, and cannot start with a digit.")
			case strings.HasPrefix(strings.ToUpper(name), ownPrefix):
				return db.Errorf(db.Invalid, "env: %s cannot be bound, since Agentco sets the variables that start with %s.", name, ownPrefix)
			case value != nil && strings.ContainsRune(*value, 0):
				return db.Errorf(db.Invalid, "env: the value of %s contains a NUL character, which no program can be given.", name)
			}
		}
		return r.secrets.Bind(c.ID, env)
	}
}

// Create stores a further connector of a kind.
func (r *Registry) Create(ctx context.Context, kind string, edit db.Edit[db.ConnectorFields], env Bindings) (View, error) {
	if _, ok := catalog.Find(kind); !ok {
		var kinds []string
		for _, connector := range catalog.All() {
			kinds = append(kinds, connector.Describe().Kind)
		}
		return View{}, db.Errorf(db.Invalid, "kind is %q, and must be one of %s.", kind, strings.Join(kinds, ", "))
	}
	c, err := r.store.CreateConnector(ctx, kind, edit, r.binder(env))
	if err != nil {
		return View{}, err
	}
	return r.view(ctx, c)
}

// Update changes a connector and its variables.
func (r *Registry) Update(ctx context.Context, id string, edit db.Edit[db.ConnectorFields], env Bindings) (View, error) {
	c, err := r.store.UpdateConnector(ctx, id, edit, r.binder(env))
	if err != nil {
		return View{}, err
	}
	return r.view(ctx, c)
}

// Remove deletes a connector that was added, with its variables.
func (r *Registry) Remove(ctx context.Context, id string) error {
	if err := r.store.RemoveConnector(ctx, id); err != nil {
		return err
	}
	r.forget(id)
	return r.secrets.Forget(id)
}
