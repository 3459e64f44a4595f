package access

import (
	"context"
	"maps"
	"slices"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

const bindingsWhere = `SELECT s.name AS secret, b.variable, b.agent_id, b.connector_id, coalesce(a.name, c.name) AS holder_name
	FROM secret_bindings b JOIN secrets s ON s.id = b.secret_id
	LEFT JOIN agents a ON a.id = b.agent_id LEFT JOIN connectors c ON c.id = b.connector_id WHERE `

var secrets = db.NewTable[model.Secret]("secrets", "secret", "SELECT r.* FROM secrets r").WithFill(func(t *db.Tx, s *model.Secret) (err error) {
	s.Bindings, err = sqlite.All[model.Binding](t, bindingsWhere+"s.id = ? ORDER BY holder_name, variable", s.ID)
	return err
})

// Secrets lists the secrets, oldest first.
func (s *Store) Secrets(ctx context.Context, page model.Page) (model.List[model.Secret], error) {
	return secrets.Page(ctx, s.core, sqlite.Filter{}, page)
}

// Secret returns one secret, by its name in any case.
func (s *Store) Secret(ctx context.Context, name string) (model.Secret, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.Secret, error) { return secretNamed(t, name) })
}

func secretNamed(t *db.Tx, name string) (model.Secret, error) {
	secret, err := secrets.Find(t, "r.name = ?", name)
	if err != nil {
		return model.Secret{}, err
	}
	if secret == nil {
		return model.Secret{}, model.Errorf(model.NotFound, `There is no secret %q. "agentco secret list" shows those there are.`, name)
	}
	return *secret, nil
}

// CreateSecret stores a new name. stored is called before the commit, and can still fail the change.
func (s *Store) CreateSecret(ctx context.Context, name string, stored func() error) (model.Secret, error) {
	return db.Writing(ctx, s.core, func(t *db.Tx) (model.Secret, error) {
		if err := t.RefuseIfAny(model.Conflict, "SELECT name FROM secrets WHERE name = ?", name,
			"There is a secret %s already. Replace its value, or choose another name."); err != nil {
			return model.Secret{}, model.ErrorAt("name", "", err)
		}
		secret, err := secrets.Save(t, "", sqlite.Columns{"name": name}, "Secret "+name, model.Event{})
		if err != nil {
			return secret, err
		}
		return secret, stored()
	})
}

// UpdateSecret records that a secret has a new value, with stored as in CreateSecret.
func (s *Store) UpdateSecret(ctx context.Context, id string, stored func() error) (model.Secret, error) {
	return db.Writing(ctx, s.core, func(t *db.Tx) (model.Secret, error) {
		secret, err := secrets.Get(t, id)
		if err != nil {
			return secret, err
		}
		secret, err = secrets.SaveSaying(t, id, sqlite.Columns{}, "Secret "+secret.Name+" has a new value", model.Event{})
		if err != nil {
			return secret, err
		}
		for _, b := range secret.Bindings {
			if b.ConnectorID == nil {
				continue
			}
			if err := secretsChanged(t, model.Holder{ConnectorID: *b.ConnectorID}); err != nil {
				return secret, err
			}
		}
		return secret, stored()
	})
}

// RemoveSecret deletes a name that is not bound, with stored as in CreateSecret.
func (s *Store) RemoveSecret(ctx context.Context, id string, stored func() error) error {
	return db.Removing(ctx, s.core, secrets, id, func(t *db.Tx, secret model.Secret) error {
		if len(secret.Bindings) > 0 {
			return model.Errorf(model.Conflict, "Secret %s is still given to %s. Take it back first.", secret.Name, secret.Bindings[0].HolderName)
		}
		if err := secrets.Remove(t, id, "Secret "+secret.Name, model.Event{}); err != nil {
			return err
		}
		return stored()
	})
}

// Bindings returns the secrets of a holder, by variable.
func (s *Store) Bindings(ctx context.Context, h model.Holder) ([]model.Binding, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) ([]model.Binding, error) { return BindingsOf(t, h) })
}

func BindingsOf(t *db.Tx, h model.Holder) ([]model.Binding, error) {
	return sqlite.All[model.Binding](t, bindingsWhere+"b.agent_id = ? OR b.connector_id = ? ORDER BY variable", h.AgentID, h.ConnectorID)
}

// BindSecrets gives variables of a holder the secrets with some names, and unbinds those whose name is nil.
func (s *Store) BindSecrets(ctx context.Context, h model.Holder, variables map[string]*string) ([]model.Binding, error) {
	return db.Writing(ctx, s.core, func(t *db.Tx) ([]model.Binding, error) {
		if err := secretsChanged(t, h); err != nil {
			return nil, err
		}
		for _, variable := range slices.Sorted(maps.Keys(variables)) {
			if err := bindSecret(t, h, variable, variables[variable]); err != nil {
				return nil, err
			}
		}
		return BindingsOf(t, h)
	})
}

func bindSecret(t *db.Tx, h model.Holder, variable string, name *string) error {
	if err := model.CheckVariable("variables", variable); err != nil {
		return err
	}
	err := t.Exec("DELETE FROM secret_bindings WHERE (agent_id = ? OR connector_id = ?) AND variable = ?", h.AgentID, h.ConnectorID, variable)
	if err != nil {
		return err
	}
	if name == nil {
		return nil
	}
	secret, err := secretNamed(t, *name)
	if model.CodeOf(err) == model.NotFound {
		// The name is not repeated: it may be the value.
		return model.Errorf(model.Invalid, `variables: %s must be given the name of a secret. "agentco secret list" shows those there are.`, variable)
	}
	if err != nil {
		return err
	}
	return t.Exec("INSERT INTO secret_bindings VALUES (?, ?, ?, ?)", secret.ID, model.OrNil(h.AgentID), model.OrNil(h.ConnectorID), variable)
}

// secretsChanged announces a change of a holder's secrets. For a connector it
// lifts the pause, since the new key may be of an account that is not limited.
func secretsChanged(t *db.Tx, h model.Holder) error {
	if h.AgentID != "" {
		a, err := db.Agents.Get(t, h.AgentID)
		if err != nil {
			return err
		}
		return t.Announce("agent", a.ID, "updated", "The secrets of "+a.Name+" were changed", model.OfCompany(a.CompanyID))
	}
	c, err := db.Connectors.Get(t, h.ConnectorID)
	if err != nil {
		return err
	}
	if err := t.TryConnectorNow(c.ID); err != nil {
		return err
	}
	_, err = db.Connectors.SaveSaying(t, c.ID, sqlite.Columns{}, "The secrets of "+c.Name+" were changed", model.Event{})
	return err
}
