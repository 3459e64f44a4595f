// Package clis knows the agent CLIs of this computer: where each is, what
// environment it gets, whether it is signed in, and which models it offers.
package clis

import (
	"context"
	"strings"
	"sync"

	"github.com/agentco/agentco/app/secrets"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/catalog"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/access"
	"github.com/agentco/agentco/db/model"
)

// Registry joins the stored connectors to their secrets and their CLIs.
type Registry struct {
	store   *db.Store
	access  *access.Store
	secrets *secrets.Vault
	// life ends the inspections, which outlive the request that starts them.
	life  context.Context //nolint:containedctx // See above.
	shell *loginShell

	mu          sync.Mutex
	inspections map[string]*inspection
	modelLists  map[string]*modelList
}

// Open stores the built-in connectors that are missing. No CLI is run until
// someone asks about it.
func Open(life context.Context, store *db.Store, secrets *secrets.Vault) (*Registry, error) {
	for _, connector := range catalog.All() {
		about := connector.Describe()
		if err := store.EnsureConnector(life, about.Kind, about.Name); err != nil {
			return nil, err
		}
	}
	return &Registry{
		store: store, access: access.New(store), secrets: secrets, life: life, shell: newLoginShell(life),
		inspections: map[string]*inspection{}, modelLists: map[string]*modelList{},
	}, nil
}

// readPath asks the login shell again. Meanwhile, runs go by its last answer.
func (r *Registry) readPath(ctx context.Context) {
	select {
	case <-r.shell.refresh(r.life):
	case <-ctx.Done():
	}
}

// Describe returns what is known of a kind of connector.
func Describe(kind string) connectors.Description {
	if connector, ok := catalog.Find(kind); ok {
		return connector.Describe()
	}
	return connectors.Description{Kind: kind, Name: kind}
}

// Bindings are changes to a connector's variables. A nil value removes one.
type Bindings = secrets.Changes

// bind changes a connector's variables together with what save stores.
func (r *Registry) bind(ctx context.Context, env Bindings, save func(stored func(model.Connector) error) (model.Connector, error)) (View, error) {
	for name, value := range env {
		if err := model.CheckVariable("env", name); err != nil {
			return View{}, err
		}
		if value == nil {
			continue
		}
		if err := checkPassable("env: the value of "+name, *value); err != nil {
			return View{}, model.ErrorAt("env.value", "", err)
		}
	}
	var saved model.Connector
	if err := r.secrets.Change(env, func(commit func(string) error) (err error) {
		saved, err = save(func(c model.Connector) error { return commit(c.ID) })
		return err
	}); err != nil {
		return View{}, err
	}
	return r.view(ctx, saved)
}

// Create stores a further connector of a kind.
func (r *Registry) Create(ctx context.Context, kind string, edit model.Edit[model.ConnectorFields], env Bindings) (View, error) {
	if _, ok := catalog.Find(kind); !ok {
		var kinds []string
		for _, connector := range catalog.All() {
			kinds = append(kinds, connector.Describe().Kind)
		}
		return View{}, model.FieldErrorf("kind", "is %q, and must be one of %s.", kind, strings.Join(kinds, ", "))
	}
	return r.bind(ctx, env, func(stored func(model.Connector) error) (model.Connector, error) {
		return r.store.CreateConnector(ctx, kind, edit, stored)
	})
}

// Update changes a connector and its variables.
func (r *Registry) Update(ctx context.Context, id string, edit model.Edit[model.ConnectorFields], env Bindings) (View, error) {
	return r.bind(ctx, env, func(stored func(model.Connector) error) (model.Connector, error) {
		return r.store.UpdateConnector(ctx, id, edit, stored)
	})
}

// Remove deletes a connector that was added, with its variables.
func (r *Registry) Remove(ctx context.Context, id string) error {
	if err := r.store.RemoveConnector(ctx, id); err != nil {
		return err
	}
	r.forget(id)
	return r.secrets.Forget(id)
}
