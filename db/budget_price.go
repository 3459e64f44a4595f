package db

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var prices = NewTable[model.Price]("prices", "price", "SELECT r.* FROM prices r")

// Prices lists the price table, oldest first.
func (s *Store) Prices(ctx context.Context, page model.Page) (model.List[model.Price], error) {
	return prices.Page(ctx, s, sqlite.Filter{}, page)
}

func (t *Tx) allPrices() ([]model.Price, error) { return prices.Where(t, "1 ORDER BY r.seq") }

// estimate sets an entry's cost by its price, or to unknown.
func (e *ledgerEntry) estimate(known []model.Price) {
	e.CostUSD, e.CostEstimated = nil, false
	if price := model.PriceFor(known, e.ConnectorID, e.Model); price != nil {
		used := connectors.Usage{InputTokens: model.OrZero(e.InputTokens), OutputTokens: model.OrZero(e.OutputTokens), CachedTokens: model.OrZero(e.CachedTokens)}
		e.CostUSD, e.CostEstimated = new(price.Rates().Of(used)), true
	}
}

// SetPrice adds a price, or replaces that of the same model or connector. It
// applies to this month's runs that reported no cost, too.
func (s *Store) SetPrice(ctx context.Context, fields model.PriceFields) (model.Price, error) {
	name := model.OrZero(fields.Model)
	if err := model.CheckModel(&name); err != nil {
		return model.Price{}, err
	}
	fields.Model, fields.ConnectorID, fields.Cached = model.OrNil(name), model.OrNil(model.OrZero(fields.ConnectorID)), cmp.Or(fields.Cached, &fields.Input)
	if (fields.Model == nil) == (fields.ConnectorID == nil) {
		return model.Price{}, model.Errorf(model.Invalid, "A price is for either a model or a connectorId. Give one of them.")
	}
	return Writing(ctx, s, func(t *Tx) (price model.Price, err error) {
		connector, err := Connectors.Optional(t, fields.ConnectorID)
		if err != nil {
			return price, err
		}
		if connector == nil && fields.ConnectorID != nil {
			return price, model.Errorf(model.Invalid, "connectorId: there is no connector %q.", *fields.ConnectorID)
		}
		id, err := sqlite.Scalar[string](t, "SELECT id FROM prices WHERE model = ? OR connector_id = ?", fields.Model, fields.ConnectorID)
		if err != nil {
			return price, err
		}
		price, err = prices.SaveSaying(t, id, sqlite.ColumnsOf(fields), fields.Label()+" was set", model.Event{})
		if err != nil {
			return price, err
		}
		return price, t.reprice(price)
	})
}

// reprice estimates anew this month's runs that a price is for.
func (t *Tx) reprice(price model.Price) error {
	known, err := t.allPrices()
	if err != nil {
		return err
	}
	entries, err := sqlite.All[ledgerEntry](t, `SELECT * FROM spend WHERE company_id IN (SELECT id FROM companies) AND at >= ?
		AND (cost_usd IS NULL OR cost_estimated) AND input_tokens + output_tokens > 0`, model.Month(t.Now))
	if err != nil {
		return err
	}
	owners := map[string][]string{}
	for _, old := range entries {
		if model.OrZero(model.PriceFor(known, old.ConnectorID, old.Model)).ID != price.ID {
			continue
		}
		e := old
		e.estimate(known)
		owners[e.CompanyID] = append(owners[e.CompanyID], e.owners()...)
		if err := t.replaceEntry(&old, e); err != nil {
			return err
		}
		if err := Runs.Update(t, e.RunID, sqlite.ColumnsOf(e.Usage)); err != nil {
			return err
		}
	}
	for _, companyID := range slices.Sorted(maps.Keys(owners)) {
		if err := t.enforceBudgets("", owners[companyID]...); err != nil {
			return err
		}
	}
	return nil
}

// RemovePrice deletes a price. What was estimated with it stays, so that no budget is reset.
func (s *Store) RemovePrice(ctx context.Context, id string) error {
	return Removing(ctx, s, prices, id, func(t *Tx, p model.Price) error { return prices.Remove(t, id, p.Label(), model.Event{}) })
}
