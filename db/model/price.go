package model

import (
	"cmp"
	"slices"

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

// Price is one of the person's own. It gives a cost to the runs whose CLI reports none.
type Price struct {
	Record
	PriceFields
}

// Rates returns the price as a worker takes it.
func (p Price) Rates() connectors.Price {
	return connectors.Price{Input: p.Input, Cached: OrZero(p.Cached), Output: p.Output}
}

func (p PriceFields) Label() string { return "The price of " + OrZero(cmp.Or(p.Model, p.ConnectorID)) }

// priceListOf keeps the places of own. A connector's price has no model in it, and so fits none.
func priceListOf(own []Price) connectors.PriceList {
	list := make(connectors.PriceList, len(own))
	for i, p := range own {
		list[i] = connectors.ModelPrice{Model: OrZero(p.Model), Price: p.Rates()}
	}
	return list
}

// PriceFor returns the one of the person's prices that fits a run best, or nil.
func PriceFor(own []Price, connectorID, model string) *Price {
	if i := priceListOf(own).Index(model); i >= 0 {
		return &own[i]
	}
	if i := slices.IndexFunc(own, func(p Price) bool { return OrZero(p.ConnectorID) == connectorID }); i >= 0 {
		return &own[i]
	}
	return nil
}

// PricesOf returns all that can price the runs of a connector. own are the person's prices.
func PricesOf(own []Price, connectorID string) connectors.Prices {
	prices := connectors.Prices{Own: priceListOf(own), Shipped: shipped().prices, Dearest: DearestRate(own)}
	if p := PriceFor(own, connectorID, ""); p != nil {
		prices.Connector = new(p.Rates())
	}
	return prices
}

// DearestRate returns the highest of each rate, in the shipped prices and the person's.
func DearestRate(own []Price) (dearest connectors.Price) {
	for _, list := range []connectors.PriceList{shipped().prices, priceListOf(own)} {
		for _, p := range list {
			dearest.Input, dearest.Output = max(dearest.Input, p.Input), max(dearest.Output, p.Output)
			// A price without a discount names no rate for a cache, from which an agent reads most of its input.
			if p.Cached != p.Input {
				dearest.Cached = max(dearest.Cached, p.Cached)
			}
		}
	}
	return dearest
}
