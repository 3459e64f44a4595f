package model

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
	"sync"

	"github.com/agentco/agentco/connectors"
)

//go:embed price_shipped.csv
var shippedCSV string

// Rates are dollars for a million tokens.
type Rates struct {
	Input  float64 `json:"input"`
	Cached float64 `json:"cached" doc:"For input that was read from a cache."`
	Output float64 `json:"output"`
}

// ShippedPrice is the price of a model that comes with Agentco.
type ShippedPrice struct {
	Model string `json:"model"`
	Rates
}

// ShippedPrices is the table that comes with Agentco.
type ShippedPrices struct {
	Source  string         `json:"source" doc:"The public table that they were taken from."`
	URL     string         `json:"url"`
	Date    string         `json:"date" doc:"The day of that table, such as 2026-01-31."`
	Models  []ShippedPrice `json:"models"`
	Dearest Rates          `json:"dearest" doc:"What a model with no price counts at under a dollar limit: the highest of each rate, in these prices and in yours."`
}

type shippedTable struct {
	source, url, date string
	prices            connectors.PriceList
}

// shipped is parsed at its first use, since every worker would pay for that at its start.
var shipped = sync.OnceValue(func() (table shippedTable) {
	for line := range strings.Lines(shippedCSV) {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		switch name, rest, _ := strings.Cut(line, ","); name {
		case "source":
			table.source = rest
		case "url":
			table.url = rest
		case "date":
			table.date = rest
		default:
			table.prices = append(table.prices, connectors.ModelPrice{Model: name, Price: mustParsePrice(rest)})
		}
	}
	return table
})

// mustParsePrice reads "input,cached,output". The text is part of the program, so a fault in it is a bug.
func mustParsePrice(text string) connectors.Price {
	var rates []float64
	for field := range strings.SplitSeq(text, ",") {
		rate, err := strconv.ParseFloat(field, 64)
		if err != nil {
			panic(fmt.Sprintf("price_shipped.csv: %v", err))
		}
		rates = append(rates, rate)
	}
	return connectors.Price{Input: rates[0], Cached: rates[1], Output: rates[2]}
}

// Shipped returns the table that comes with Agentco. own are the person's prices.
func Shipped(own []Price) ShippedPrices {
	table := shipped()
	all := ShippedPrices{Source: table.source, URL: table.url, Date: table.date, Dearest: Rates(DearestRate(own))}
	for _, p := range table.prices {
		all.Models = append(all.Models, ShippedPrice{p.Model, Rates(p.Price)})
	}
	return all
}
