package db

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentco/agentco/connectors"
)

// PriceFields say what a model costs, in dollars for a million tokens.
type PriceFields struct {
	Model       *string  `json:"model" required:"false" maxLength:"200" doc:"The model's name. Case, a provider before a slash and a date at the end need not match."`
	ConnectorID *string  `json:"connectorId" required:"false" doc:"Instead of a model: this connector's default model, and any other of its models that has no price."`
	Input       float64  `json:"input" minimum:"0" maximum:"100000"`
	Cached      *float64 `json:"cached" required:"false" minimum:"0" maximum:"100000" doc:"For input that was read from a cache. By default that of other input."`
	Output      float64  `json:"output" minimum:"0" maximum:"100000"`
}

// Price gives a cost to the runs whose CLI reports none.
type Price struct {
	Record
	PriceFields
}

// Rates returns the price as a worker takes it.
func (p Price) Rates() connectors.Price {
	return connectors.Price{Input: p.Input, Cached: orZero(p.Cached), Output: p.Output}
}

func (p PriceFields) label() string { return "The price of " + orZero(cmp.Or(p.Model, p.ConnectorID)) }

var prices = table[Price]{name: "prices", noun: "price", query: "SELECT r.* FROM prices r"}

// Prices lists the price table, oldest first.
func (s *Store) Prices(ctx context.Context, page Page) (List[Price], error) {
	return prices.page(ctx, s, filter{}, page)
}

func (t *tx) allPrices() ([]Price, error) { return prices.where(t, "1 ORDER BY r.seq") }

var modelDate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[-@](\d{8}|\d{4}-\d\d-\d\d|latest)$`) })

func withoutProvider(model string) string { return model[strings.LastIndex(model, "/")+1:] }

// priceFor returns the price that fits a run best, or nil. A name is never
// matched by its start, since gpt-5-mini does not cost what gpt-5 does.
func priceFor(known []Price, connectorID, model string) *Price {
	undated := modelDate().ReplaceAllString(model, "")
	for _, fits := range []func(name string) bool{
		func(name string) bool { return strings.EqualFold(name, model) },
		func(name string) bool { return strings.EqualFold(name, undated) },
		func(name string) bool { return strings.EqualFold(name, withoutProvider(model)) },
		func(name string) bool { return strings.EqualFold(name, withoutProvider(undated)) },
		func(name string) bool { return strings.EqualFold(withoutProvider(name), model) },
		func(name string) bool { return strings.EqualFold(withoutProvider(name), undated) },
	} {
		if i := slices.IndexFunc(known, func(p Price) bool { return p.Model != nil && model != "" && fits(*p.Model) }); i >= 0 {
			return &known[i]
		}
	}
	if i := slices.IndexFunc(known, func(p Price) bool { return orZero(p.ConnectorID) == connectorID }); i >= 0 {
		return &known[i]
	}
	return nil
}

// estimate sets an entry's cost by its price, or to unknown.
func (e *entry) estimate(known []Price) {
	e.CostUSD, e.CostEstimated = nil, false
	if price := priceFor(known, e.ConnectorID, e.Model); price != nil {
		used := connectors.Usage{InputTokens: orZero(e.InputTokens), OutputTokens: orZero(e.OutputTokens), CachedTokens: orZero(e.CachedTokens)}
		e.CostUSD, e.CostEstimated = new(price.Rates().Of(used)), true
	}
}

// SetPrice adds a price, or replaces that of the same model or connector. It
// applies to this month's runs that reported no cost, too.
func (s *Store) SetPrice(ctx context.Context, fields PriceFields) (Price, error) {
	model := orZero(fields.Model)
	if err := checkModel(&model); err != nil {
		return Price{}, err
	}
	fields.Model, fields.ConnectorID, fields.Cached = orNull(model), orNull(orZero(fields.ConnectorID)), cmp.Or(fields.Cached, &fields.Input)
	if (fields.Model == nil) == (fields.ConnectorID == nil) {
		return Price{}, Errorf(Invalid, "A price is for either a model or a connectorId. Give one of them.")
	}
	return writing(ctx, s, func(t *tx) (price Price, err error) {
		connector, err := connectorTable.optional(t, fields.ConnectorID)
		if err == nil && connector == nil && fields.ConnectorID != nil {
			err = Errorf(Invalid, "connectorId: there is no connector %q.", *fields.ConnectorID)
		}
		if err != nil {
			return price, err
		}
		id, err := scalar[string](t, "SELECT id FROM prices WHERE model = ? OR connector_id = ?", fields.Model, fields.ConnectorID)
		if err == nil {
			price, err = prices.saveSaying(t, id, columnsOf(fields), fields.label()+" was set", Event{})
		}
		if err != nil {
			return price, err
		}
		return price, t.reprice(price)
	})
}

// reprice estimates anew this month's runs that a price is for.
func (t *tx) reprice(price Price) error {
	known, err := t.allPrices()
	if err != nil {
		return err
	}
	entries, err := all[entry](t, `SELECT * FROM spend WHERE company_id IN (SELECT id FROM companies) AND at >= ?
		AND (cost_usd IS NULL OR cost_estimated) AND input_tokens + output_tokens > 0`, month(t.now))
	if err != nil {
		return err
	}
	owners := map[string][]string{}
	for _, old := range entries {
		if orZero(priceFor(known, old.ConnectorID, old.Model)).ID != price.ID {
			continue
		}
		e := old
		e.estimate(known)
		owners[e.CompanyID] = append(owners[e.CompanyID], e.owners()...)
		if err := t.book(&old, e); err != nil {
			return err
		}
		if err := runs.update(t, e.RunID, columnsOf(e.Usage)); err != nil {
			return err
		}
	}
	for _, companyID := range slices.Sorted(maps.Keys(owners)) {
		if err := t.enforce("", owners[companyID]...); err != nil {
			return err
		}
	}
	return nil
}

// RemovePrice deletes a price. What was estimated with it stays, so that no budget is reset.
func (s *Store) RemovePrice(ctx context.Context, id string) error {
	return removing(ctx, s, prices, id, func(t *tx, p Price) error { return prices.remove(t, id, p.label(), Event{}) })
}
