package connectors

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Price is what a model costs, in dollars for a million tokens.
type Price struct {
	Input float64 `json:"input"`
	// Cached is for the input that was read from a cache.
	Cached float64 `json:"cached"`
	Output float64 `json:"output"`
}

// Of returns the cost of some usage in dollars.
func (p Price) Of(u Usage) float64 {
	return (float64(u.InputTokens-u.CachedTokens)*p.Input + float64(u.CachedTokens)*p.Cached + float64(u.OutputTokens)*p.Output) / 1e6
}

// ModelPrice is a price with the name of its model.
type ModelPrice struct {
	Model string `json:"model"`
	Price
}

// PriceList is prices by model.
type PriceList []ModelPrice

// modelEnding matches a date, and the [1m] with which Claude Code names a larger context.
var modelEnding = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([-@](\d{8}|\d{4}-\d\d-\d\d|latest))?(\[1m\])?$`)
})

func withoutProvider(model string) string { return model[strings.LastIndex(model, "/")+1:] }

// Index returns the place of the price that fits a model best, or -1. A name is
// never matched by its start, since gpt-5-mini does not cost what gpt-5 does.
func (l PriceList) Index(model string) int {
	if model == "" {
		return -1
	}
	undated := modelEnding().ReplaceAllString(model, "")
	for _, fits := range []func(name string) bool{
		func(name string) bool { return strings.EqualFold(name, model) },
		func(name string) bool { return strings.EqualFold(name, undated) },
		func(name string) bool { return strings.EqualFold(name, withoutProvider(model)) },
		func(name string) bool { return strings.EqualFold(name, withoutProvider(undated)) },
		func(name string) bool { return strings.EqualFold(withoutProvider(name), model) },
		func(name string) bool { return strings.EqualFold(withoutProvider(name), undated) },
	} {
		if i := slices.IndexFunc(l, func(p ModelPrice) bool { return p.Model != "" && fits(p.Model) }); i >= 0 {
			return i
		}
	}
	return -1
}

func (l PriceList) find(model string) *Price {
	if i := l.Index(model); i >= 0 {
		return &l[i].Price
	}
	return nil
}

// Prices are all that can price the runs of one connector. The app and the worker both go by them,
// so that they agree on when a budget is spent.
type Prices struct {
	// Own and Connector are the person's, and win over Shipped.
	Own       PriceList `json:"own"`
	Connector *Price    `json:"connector"`
	Shipped   PriceList `json:"shipped"`
	// Dearest is what a model with no price counts at under a dollar limit.
	Dearest Price `json:"dearest"`
}

// For returns the price of a model, or nil if it has none.
func (p Prices) For(model string) *Price {
	return cmp.Or(p.Own.find(model), p.Connector, p.Shipped.find(model))
}

// OrDearest returns what a model counts at under a dollar limit.
func (p Prices) OrDearest(model string) Price { return *cmp.Or(p.For(model), &p.Dearest) }

// ModelOf returns the name that a run is priced by. asked is the model that it was started with, which
// may be empty or an alias such as sonnet. named is the first model that its CLI has named, if any.
func (p Prices) ModelOf(asked, named string) string {
	if named == "" || p.Own.find(asked) != nil || p.Shipped.find(asked) != nil {
		return asked
	}
	return named
}
