package db

import (
	"context"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/agentco/agentco/connectors/acp"
	"github.com/agentco/agentco/connectors/process"
)

// ConnectorFields are the stored fields of a connector that can be set.
type ConnectorFields struct {
	Name    string `json:"name"`
	Command string `json:"command" doc:"The absolute path of the CLI. When it is empty, the CLI is looked up on the login shell's PATH."`
	Model   string `json:"model" doc:"For agents that name no model."`
	Notes   string `json:"notes"`
}

// Connector is one way to run one kind of CLI. Each kind has a built-in one
// whose id is the kind, and more can be added, such as for a second account.
type Connector struct {
	Record
	ConnectorFields
	Kind        string `json:"kind"`
	PausedUntil *Time  `json:"pausedUntil" format:"date-time" doc:"When its rate limit lifts."`
	RateLimits  int    `json:"-"`
}

// TakesCommand reports whether each of its agents brings its own program.
func (c Connector) TakesCommand() bool { return c.Kind == process.Kind || c.Kind == acp.Kind }

var connectorTable = table[Connector]{
	name: "connectors", noun: "connector", query: "SELECT r.* FROM connectors r",
	fill: func(t *tx, c *Connector) error {
		if orZero(c.PausedUntil) <= t.now {
			c.PausedUntil = nil
		}
		return nil
	},
}

// Connector returns one connector.
func (s *Store) Connector(ctx context.Context, id string) (Connector, error) {
	return connectorTable.read(ctx, s, id)
}

// Connectors lists the connectors, the built-in ones first.
func (s *Store) Connectors(ctx context.Context, page Page) (List[Connector], error) {
	return connectorTable.page(ctx, s, filter{}, page)
}

// EnsureConnector stores the built-in connector of a kind if it is missing.
func (s *Store) EnsureConnector(ctx context.Context, kind, name string) error {
	if _, err := s.Connector(ctx, kind); CodeOf(err) != NotFound {
		return err
	}
	return s.write(ctx, func(t *tx) error {
		_, err := connectorTable.insert(t, columns{"id": kind, "kind": kind, "name": name})
		return err
	})
}

// CreateConnector stores a further connector of a kind. stored is called with
// it before the commit, and can still fail the whole change.
func (s *Store) CreateConnector(ctx context.Context, kind string, edit Edit[ConnectorFields], stored func(Connector) error) (Connector, error) {
	return writingOnce(ctx, s, func(t *tx) (Connector, error) {
		return t.saveConnector(Connector{Kind: kind}, edit, stored)
	})
}

// UpdateConnector changes a connector, with stored as in CreateConnector. That
// lifts its pause, since the change may be to an account that is not limited.
func (s *Store) UpdateConnector(ctx context.Context, id string, edit Edit[ConnectorFields], stored func(Connector) error) (Connector, error) {
	return updating(ctx, s, connectorTable, id, edit, func(t *tx, c Connector, edit Edit[ConnectorFields]) (Connector, error) {
		return t.saveConnector(c, edit, stored)
	})
}

func (t *tx) saveConnector(c Connector, edit Edit[ConnectorFields], stored func(Connector) error) (Connector, error) {
	if err := edit(&c.ConnectorFields); err != nil {
		return c, err
	}
	if err := checkName("name", &c.Name); err != nil {
		return c, err
	}
	if err := checkModel(&c.Model); err != nil {
		return c, err
	}
	if c.Command != "" && !filepath.IsAbs(c.Command) {
		return c, Errorf(Invalid, "command is %q, and must be the absolute path of the CLI, or empty to look it up on PATH.", c.Command)
	}
	values := columnsOf(c.ConnectorFields).with("kind", c.Kind).with("paused_until", nil)
	c, err := connectorTable.save(t, c.ID, values, "Connector "+c.Name, Event{})
	if err != nil {
		return c, err
	}
	return c, stored(c)
}

// checkModel refuses a model name that a CLI could take for an option.
func checkModel(model *string) error {
	*model = strings.TrimSpace(*model)
	if strings.HasPrefix(*model, "-") || strings.ContainsFunc(*model, unicode.IsControl) {
		return Errorf(Invalid, "model is %q, which is not the name of a model.", *model)
	}
	return nil
}

// RemoveConnector deletes a connector that was added and that no agent uses.
func (s *Store) RemoveConnector(ctx context.Context, id string) error {
	return removing(ctx, s, connectorTable, id, func(t *tx, c Connector) error {
		if c.ID == c.Kind {
			return Errorf(Conflict, "Connector %s is built in and cannot be removed. Clear its command, model and env instead.", id)
		}
		if err := t.refuseIfAny(Conflict, "SELECT name FROM agents WHERE ? IN (connector_id, fallback_connector_id)", id,
			"Connector %s is still used by %s. Give them another connector first.", c.Name); err != nil {
			return err
		}
		return connectorTable.remove(t, id, "Connector "+c.Name, Event{})
	})
}

// AnnounceConnector tells the streams that what is known of a connector's CLI has changed.
func (s *Store) AnnounceConnector(ctx context.Context, id, text string) error {
	return s.write(ctx, func(t *tx) error { return t.announce("connector", id, "updated", text, Event{}) })
}

const (
	shortestPause = time.Minute
	longestPause  = 4 * time.Hour
)

// pauseConnector holds back every agent of a rate-limited connector until the
// reset. Where the CLI named none, the pause doubles with each limit in a row.
func (t *tx) pauseConnector(id string, resetAt time.Time) error {
	c, err := connectorTable.optional(t, &id)
	if c == nil {
		return err
	}
	if !resetAt.After(t.now.Time()) {
		if c.PausedUntil != nil {
			return nil
		}
		resetAt = t.now.Time().Add(min(shortestPause<<min(c.RateLimits, 10), longestPause))
	}
	until := max(At(resetAt), orZero(c.PausedUntil))
	if err := connectorTable.update(t, id, columns{"paused_until": until, "rate_limits": c.RateLimits + 1}); err != nil {
		return err
	}
	return t.announce("connector", id, "updated", c.Name+" is rate limited until "+string(until), Event{})
}

// NextUnpause returns when the first paused connector is free again, or the zero time.
func (s *Store) NextUnpause(ctx context.Context, after time.Time) (time.Time, error) {
	return reading(ctx, s, func(t *tx) (time.Time, error) {
		next, err := scalar[Time](t, "SELECT paused_until FROM connectors WHERE paused_until > ? ORDER BY 1", At(after))
		return next.Time(), err
	})
}
