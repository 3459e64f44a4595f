package api

import (
	"bytes"
	"context"
	"encoding/csv"
	"math"
	"net/http"
	"strconv"

	"github.com/agentco/agentco/app/pack/taskfile"
	"github.com/agentco/agentco/db/model"
)

type costQuery struct {
	Ref
	From     string `query:"from" doc:"The first day, such as 2026-01-01. By default the first of the last day's month."`
	To       string `query:"to" doc:"The last day; by default today. A range has at most 366 days."`
	TimeZone string `query:"timeZone" default:"Local" doc:"A name such as Europe/Paris."`
}

type csvFile struct {
	ContentType string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte `contentType:"text/csv"`
}

func (a *api) costRoutes() {
	s := a.Store
	handle(a, route{"GET /companies/{id}/budgets", "list-companies-budgets", "List the budgets of a company, its agents and its tasks, each with its spend", readersAndRuns, 0},
		func(ctx context.Context, in *struct {
			Ref
			Paging
			Closed bool `query:"closed" doc:"Also those of terminated agents and finished tasks."`
		}) (model.List[model.Budget], error) {
			return s.Budgets(ctx, target(ctx), in.Closed, in.page())
		})
	handle(a, route{"POST /companies/{id}/budget-raises", "raise-budget", "Raise a limit, and resume the tasks that it has stopped", writers, 0},
		func(ctx context.Context, in *bodyOf[model.BudgetRaise]) (model.Budget, error) {
			return s.RaiseBudget(ctx, target(ctx), in.Body)
		})
	handle(a, route{"POST /companies/{id}/budget-previews", "preview-limits", "Say what new limits would stop, and change nothing", writers, 0},
		func(ctx context.Context, in *bodyOf[model.NewLimits]) (model.BudgetEffect, error) {
			return s.PreviewLimits(ctx, target(ctx), in.Body)
		})
	handle(a, route{"GET /companies/{id}/costs", "get-costs", "Sum up a company's spend by day, agent, project and model", readersAndRuns, 0}, a.costs)
	register(a, route{"GET /companies/{id}/costs.csv", "export-costs", "The same as CSV, with a row for each day, agent, project and model", readersAndRuns, 0},
		func(ctx context.Context, in *costQuery) (*csvFile, error) {
			costs, err := a.costs(ctx, in)
			return &csvFile{"text/csv; charset=utf-8", `attachment; filename="costs.csv"`, costsCSV(costs.Lines)}, err
		})

	runRequest(a, "usage", "report-usage", "Store what a process agent's live run has used so far", 0, s.ReportUsage)
	runRequest(a, "budget-request", "request-budget", "Ask the person to raise a budget that a live run is under", http.StatusCreated, s.RequestRaise)

	handle(a, route{"GET /prices", "list-prices", "List the person's own prices, which win over the shipped ones", readers, 0},
		func(ctx context.Context, in *Paging) (model.List[model.Price], error) {
			return s.Prices(ctx, in.page())
		})
	handle(a, route{"GET /prices/shipped", "get-shipped-prices", "Get the prices that come with Agentco, with their source and date", readers, 0},
		func(ctx context.Context, _ *struct{}) (model.ShippedPrices, error) { return s.ShippedPrices(ctx) })
	handle(a, route{"PUT /prices", "set-price", "Set the price of a model or a connector, for this month's runs too", admins, 0},
		func(ctx context.Context, in *struct{ Body model.PriceFields }) (model.Price, error) {
			return s.SetPrice(ctx, in.Body)
		})
	handle(a, route{"POST /price-previews", "preview-price", "Say what a price would stop, and change nothing", admins, 0},
		func(ctx context.Context, in *struct{ Body model.PriceFields }) (model.BudgetEffect, error) {
			return s.PreviewPrice(ctx, in.Body)
		})
	handleEmpty(a, route{"DELETE /prices/{priceId}", "remove-price", "Remove one price", admins, 0},
		func(ctx context.Context, in *struct {
			ID string `path:"priceId"`
		}) error {
			return s.RemovePrice(ctx, in.ID)
		})
}

func (a *api) costs(ctx context.Context, in *costQuery) (model.Costs, error) {
	zone, err := zoneOf(in.TimeZone)
	if err != nil {
		return model.Costs{}, err
	}
	return a.Reports.Costs(ctx, target(ctx), in.From, in.To, zone)
}

// costsCSV leaves empty what is unknown.
func costsCSV(lines []model.CostLine) []byte {
	rows := [][]string{{
		"date", "agent", "project", "connector", "model", "runs", "input_tokens", "cached_tokens", "output_tokens",
		"cost_usd", "estimated_runs", "unpriced_runs", "unreported_runs",
	}}
	for _, line := range lines {
		cost, tokens := "", func(count int64) string {
			if line.UnreportedRuns == line.Runs {
				return ""
			}
			return strconv.FormatInt(count, 10)
		}
		if line.CostUSD != nil {
			cost = strconv.FormatFloat(math.Round(*line.CostUSD*1e9)/1e9, 'f', -1, 64)
		}
		rows = append(rows, []string{
			line.Date, taskfile.TextCell(line.Agent), taskfile.TextCell(line.Project), taskfile.TextCell(line.Connector), taskfile.TextCell(line.Model), strconv.Itoa(line.Runs),
			tokens(line.InputTokens), tokens(line.CachedTokens), tokens(line.OutputTokens),
			cost, strconv.Itoa(line.EstimatedRuns), strconv.Itoa(line.UnpricedRuns), strconv.Itoa(line.UnreportedRuns),
		})
	}
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows)
	return text.Bytes()
}
