package db

import (
	"context"
	"path/filepath"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var Connectors = NewTable[model.Connector]("connectors", "connector", "SELECT r.* FROM connectors r").WithFill(func(t *Tx, c *model.Connector) error {
	if model.OrZero(c.PausedUntil) <= t.Now {
		c.PausedUntil = nil
	}
	c.Quota = model.MergeQuota(c.Quota, nil, t.Now)
	c.ReservedUntil = c.ReservedTill()
	stale, err := t.troubleIsStale(*c)
	if stale {
		c.Trouble, c.TroubleSince, c.ProbeAt, c.FailedProbes = "", nil, nil, 0
	}
	return err
})

// Connector returns one connector.
func (s *Store) Connector(ctx context.Context, id string) (model.Connector, error) {
	return Connectors.Read(ctx, s, id)
}

// Connectors lists the connectors, the built-in ones first.
func (s *Store) Connectors(ctx context.Context, page model.Page) (model.List[model.Connector], error) {
	return Connectors.Page(ctx, s, sqlite.Filter{}, page)
}

// EnsureConnector stores the built-in connector of a kind if it is missing.
func (s *Store) EnsureConnector(ctx context.Context, kind, name string) error {
	if _, err := s.Connector(ctx, kind); model.CodeOf(err) != model.NotFound {
		return err
	}
	return s.Write(ctx, func(t *Tx) error {
		_, err := Connectors.Insert(t, sqlite.Columns{"id": kind, "kind": kind, "name": name})
		return err
	})
}

// CreateConnector stores a further connector of a kind. stored is called with
// it before the commit, and can still fail the whole change.
func (s *Store) CreateConnector(ctx context.Context, kind string, edit model.Edit[model.ConnectorFields], stored func(model.Connector) error) (model.Connector, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Connector, error) {
		return t.saveConnector(model.Connector{Kind: kind}, edit, stored)
	})
}

// UpdateConnector changes a connector, with stored as in CreateConnector. That
// lifts its pause, since the change may be to an account that is not limited.
func (s *Store) UpdateConnector(ctx context.Context, id string, edit model.Edit[model.ConnectorFields], stored func(model.Connector) error) (model.Connector, error) {
	return Updating(ctx, s, Connectors, id, edit, func(t *Tx, c model.Connector, edit model.Edit[model.ConnectorFields]) (model.Connector, error) {
		return t.saveConnector(c, edit, stored)
	})
}

func (t *Tx) saveConnector(c model.Connector, edit model.Edit[model.ConnectorFields], stored func(model.Connector) error) (model.Connector, error) {
	oldModel := c.Model
	if err := edit(&c.ConnectorFields); err != nil {
		return c, err
	}
	if err := model.CheckName("name", &c.Name); err != nil {
		return c, err
	}
	if err := model.CheckModel(&c.Model); err != nil {
		return c, err
	}
	if err := t.noteModelChange("connector_id", c.ID, oldModel, c.Model); err != nil {
		return c, err
	}
	if c.Command != "" && !filepath.IsAbs(c.Command) {
		return c, model.FieldErrorf("command", "is %q, and must be the absolute path of the CLI, or empty to look it up on PATH.", c.Command)
	}
	if limit := c.WeeklyLimitPercent; limit != nil && (*limit < 1 || *limit > 100) {
		return c, model.ErrorAt("weeklyLimitPercent", "must be between 1 and 100 percent, or empty for no limit.",
			model.Errorf(model.Invalid, "weeklyLimitPercent is %d, and must be between 1 and 100. To have no limit, set it to null, or with the flag to none.", *limit))
	}
	if err := t.TryConnectorNow(c.ID); err != nil {
		return c, err
	}
	values := sqlite.ColumnsOf(c.ConnectorFields).With("kind", c.Kind).With("reserved_until", c.ReservedTill())
	c, err := Connectors.Save(t, c.ID, values, "The set-up of "+c.Name, model.Event{})
	if err != nil {
		return c, err
	}
	return c, stored(c)
}

// RemoveConnector deletes a connector that was added and that no agent uses.
func (s *Store) RemoveConnector(ctx context.Context, id string) error {
	return Removing(ctx, s, Connectors, id, func(t *Tx, c model.Connector) error {
		if c.ID == c.Kind {
			return model.Errorf(model.Conflict, "Connector %s is built in and cannot be removed. Clear its command, model and env instead.", id)
		}
		if err := t.RefuseIfAny(model.Conflict, "SELECT name FROM agents WHERE ? IN (connector_id, fallback_connector_id)", id,
			"%s is still used by %s. Give them another CLI first.", c.Name); err != nil {
			return err
		}
		if err := t.withdrawTroubleApprovals(id); err != nil {
			return err
		}
		return Connectors.Remove(t, id, "The set-up of "+c.Name, model.Event{})
	})
}

// AnnounceConnector tells the streams that what is known of a connector's CLI has changed.
func (s *Store) AnnounceConnector(ctx context.Context, id, text string) error {
	return s.Write(ctx, func(t *Tx) error { return t.Announce("connector", id, "updated", text, model.Event{}) })
}
