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

// Prices lists the person's own prices, oldest first.
func (s *Store) Prices(ctx context.Context, page model.Page) (model.List[model.Price], error) {
	return prices.Page(ctx, s, sqlite.Filter{}, page)
}

// ShippedPrices returns the prices that come with Agentco.
func (s *Store) ShippedPrices(ctx context.Context) (model.ShippedPrices, error) {
	return Reading(ctx, s, func(t *Tx) (model.ShippedPrices, error) {
		own, err := t.OwnPrices()
		return model.Shipped(own), err
	})
}

// OwnPrices returns all of the person's own prices.
func (t *Tx) OwnPrices() ([]model.Price, error) { return prices.Where(t, "1 ORDER BY r.seq") }

func (t *Tx) pricesOf(connectorID string) (connectors.Prices, error) {
	own, err := t.OwnPrices()
	return model.PricesOf(own, connectorID), err
}

// estimateAt sets an entry's cost by a price.
func (e *ledgerEntry) estimateAt(price connectors.Price) {
	used := connectors.Usage{InputTokens: model.OrZero(e.InputTokens), OutputTokens: model.OrZero(e.OutputTokens), CachedTokens: model.OrZero(e.CachedTokens)}
	e.CostUSD, e.CostEstimated = new(price.Of(used)), true
}

// estimate sets an entry's cost by its model's price. Without one the cost is unknown, or at the dearest rate under a dollar limit.
func (t *Tx) estimate(e *ledgerEntry) error {
	known, err := t.pricesOf(e.ConnectorID)
	if err != nil {
		return err
	}
	if price := known.For(e.Model); price != nil {
		e.estimateAt(*price)
		return nil
	}
	limited, err := t.underDollarLimit(*e)
	if err != nil {
		return err
	}
	e.CostUSD, e.CostEstimated = nil, false
	if limited {
		e.estimateAt(known.Dearest)
	}
	return nil
}

// estimateAnew gives a stored entry, and its run, the cost by a price.
func (t *Tx) estimateAnew(old ledgerEntry, price connectors.Price) error {
	e := old
	e.estimateAt(price)
	if err := t.replaceEntry(&old, e); err != nil {
		return err
	}
	return Runs.Update(t, e.RunID, sqlite.ColumnsOf(e.Usage))
}

// pricedModel returns the name by which a CLI's run is priced. named is the model of its latest report.
// The first one that was named stays, as it does in the worker.
func (t *Tx) pricedModel(run model.Run, named string) (string, error) {
	booked, err := sqlite.Scalar[string](t, "SELECT model FROM spend WHERE run_id = ?", run.ID)
	if err != nil || booked != "" {
		return booked, err
	}
	known, err := t.pricesOf(run.ConnectorID)
	return known.ModelOf(run.Model, named), err
}

// SetPrice adds a price, or replaces that of the same model or connector. It
// applies to this month's runs that reported no cost, too.
func (s *Store) SetPrice(ctx context.Context, fields model.PriceFields) (model.Price, error) {
	return Writing(ctx, s, func(t *Tx) (model.Price, error) { return t.setPrice(fields) })
}

func (t *Tx) setPrice(fields model.PriceFields) (price model.Price, err error) {
	name := model.OrZero(fields.Model)
	if err := model.CheckModel(&name); err != nil {
		return model.Price{}, err
	}
	fields.Model, fields.ConnectorID, fields.Cached = model.OrNil(name), model.OrNil(model.OrZero(fields.ConnectorID)), cmp.Or(fields.Cached, &fields.Input)
	if (fields.Model == nil) == (fields.ConnectorID == nil) {
		return model.Price{}, model.ErrorAt("model", "is required.",
			model.Errorf(model.Invalid, "A price is for either a model or a connectorId. Give one of them."))
	}
	connector, err := Connectors.Optional(t, fields.ConnectorID)
	if err != nil {
		return price, err
	}
	if connector == nil && fields.ConnectorID != nil {
		return price, model.ErrorAt("connectorId", "has been removed. Choose another.",
			model.Errorf(model.Invalid, "connectorId: there is no connector %q.", *fields.ConnectorID))
	}
	id, err := sqlite.Scalar[string](t, "SELECT id FROM prices WHERE model = ? OR connector_id = ?", fields.Model, fields.ConnectorID)
	if err != nil {
		return price, err
	}
	before, err := t.OwnPrices()
	if err != nil {
		return price, err
	}
	price, err = prices.SaveSaying(t, id, sqlite.ColumnsOf(fields), fields.Label()+" was set", model.Event{})
	if err != nil {
		return price, err
	}
	return price, t.reprice(price, before)
}

// reprice estimates anew the runs that a price is for: this month's, and earlier ones that had no price.
// before are the person's prices as they were without it.
func (t *Tx) reprice(price model.Price, before []model.Price) error {
	own, err := t.OwnPrices()
	if err != nil {
		return err
	}
	// An earlier month still counts for a task's budget, so its runs at the dearest rate are corrected too.
	entries, err := sqlite.All[ledgerEntry](t, `SELECT * FROM spend WHERE input_tokens + output_tokens > 0
		AND iif(at >= ?, cost_usd IS NULL OR cost_estimated, `+IsDearEstimate()+`)`, model.Month(t.Now))
	if err != nil {
		return err
	}
	owners := map[string][]string{}
	for _, e := range entries {
		if model.OrZero(model.PriceFor(own, e.ConnectorID, e.Model)).ID != price.ID {
			continue
		}
		if model.Month(e.At) < model.Month(t.Now) && model.PricesOf(before, e.ConnectorID).For(e.Model) != nil {
			continue
		}
		owners[e.CompanyID] = append(owners[e.CompanyID], e.owners()...)
		if err := t.estimateAnew(e, price.Rates()); err != nil {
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
