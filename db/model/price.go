package model

import (
	"cmp"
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
	return connectors.Price{Input: p.Input, Cached: OrZero(p.Cached), Output: p.Output}
}

func (p PriceFields) Label() string { return "The price of " + OrZero(cmp.Or(p.Model, p.ConnectorID)) }

var modelDate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[-@](\d{8}|\d{4}-\d\d-\d\d|latest)$`) })

func withoutProvider(model string) string { return model[strings.LastIndex(model, "/")+1:] }

// PriceFor returns the price that fits a run best, or nil. A name is never
// matched by its start, since gpt-5-mini does not cost what gpt-5 does.
func PriceFor(known []Price, connectorID, model string) *Price {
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
	if i := slices.IndexFunc(known, func(p Price) bool { return OrZero(p.ConnectorID) == connectorID }); i >= 0 {
		return &known[i]
	}
	return nil
}
