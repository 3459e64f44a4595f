package db

import (
	"context"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var locations = map[string]struct{ noun, query string }{
	"companies":  {"company", "SELECT id, id AS company_id FROM companies WHERE id = ?"},
	"contexts":   {"context", "SELECT context_id AS id, company_id FROM tasks WHERE context_id = ?"},
	"connectors": {"connector", "SELECT id, '' AS company_id FROM connectors WHERE id = ?"},
	"tokens":     {"token", "SELECT id, '' AS company_id FROM tokens WHERE id = ?"},
	"webhooks":   {"webhook", "SELECT id, '' AS company_id FROM webhooks WHERE id = ?"},
	"tasks":      {"task", "SELECT id, company_id FROM tasks WHERE id = ?1 OR key = upper(?1)"},
}

// Locate finds a record of a collection, such as "agents", by its id, or a task by its key.
func (s *Store) Locate(ctx context.Context, collection, id string) (model.Location, error) {
	how, special := locations[collection]
	if !special {
		how.noun, how.query = strings.TrimSuffix(collection, "s"), "SELECT id, company_id FROM "+collection+" WHERE id = ?"
	}
	return Reading(ctx, s, func(t *Tx) (model.Location, error) {
		location, found, err := sqlite.First[model.Location](t, how.query, id)
		if err != nil {
			return location, err
		}
		if !found {
			return location, model.Errorf(model.NotFound, "There is no %s %q.", how.noun, id)
		}
		return location, nil
	})
}
