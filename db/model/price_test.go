package model_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

func TestTheShippedPricesNameTheirSourceAndPriceEachModelOnce(t *testing.T) {
	table := model.Shipped(nil)
	assert.NotEmpty(t, table.Source)
	_, err := time.Parse(time.DateOnly, table.Date)
	require.NoError(t, err)
	require.NotEmpty(t, table.Models)
	seen := map[string]bool{}
	for _, p := range table.Models {
		assert.False(t, seen[strings.ToLower(p.Model)], p.Model)
		seen[strings.ToLower(p.Model)] = true
		assert.LessOrEqual(t, p.Cached, p.Input, p.Model)
		assert.Equal(t, strings.HasPrefix(p.Model, "opencode/"), min(p.Input, p.Cached, p.Output) == 0, "only what is free costs 0: %s", p.Model)
	}
}

func TestThePersonsPricesWinOverTheShippedOnes(t *testing.T) {
	shipped := model.Shipped(nil).Models[0]
	byModel := model.Price{PriceFields: model.PriceFields{Model: &shipped.Model, Input: 1001}}
	byConnector := model.Price{PriceFields: model.PriceFields{ConnectorID: new("mine"), Input: 1002}}
	for name, row := range map[string]struct {
		own   []model.Price
		model string
		input float64
	}{
		"shipped":                 {nil, shipped.Model, shipped.Input},
		"with a provider and end": {nil, "maker/" + shipped.Model + "-20260401[1m]", shipped.Input},
		"by connector":            {[]model.Price{byConnector}, shipped.Model, 1002},
		"by model":                {[]model.Price{byConnector, byModel}, shipped.Model, 1001},
		"the dearest is theirs":   {[]model.Price{byModel}, "unheard-of", 1001},
	} {
		assert.Equal(t, row.input, model.PricesOf(row.own, "mine").OrDearest(row.model).Input, name)
	}
	assert.Equal(t, connectors.Price(shipped.Rates), model.PricesOf([]model.Price{byConnector}, "another").OrDearest(shipped.Model))
}

func TestARunIsPricedAsItsCLINamesItUnlessItsOwnModelHasAPrice(t *testing.T) {
	prices := model.PricesOf([]model.Price{{PriceFields: model.PriceFields{Model: new("priced")}}}, "mine")
	for _, row := range [][3]string{{"", "named", "named"}, {"alias", "named", "named"}, {"alias", "", "alias"}, {"priced", "named", "priced"}} {
		assert.Equal(t, row[2], prices.ModelOf(row[0], row[1]), row)
	}
}
