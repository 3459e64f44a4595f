package report

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// costLines returns the lines of a day. What has been removed keeps its last name.
func costLines(t *db.Tx, companyID string, day daySpan, own []model.Price) ([]model.CostLine, error) {
	lines, err := sqlite.All[model.CostLine](t, `
		SELECT agent_id, coalesce((SELECT name FROM agents WHERE id = agent_id), max(agent_name)) AS agent,
			project_id, coalesce((SELECT name FROM projects WHERE id = project_id), max(project_name)) AS project,
			connector_id, coalesce((SELECT name FROM connectors WHERE id = connector_id), 'A removed connector') AS connector, model,
			count(*) AS runs, coalesce(sum(input_tokens), 0) AS input_tokens, coalesce(sum(output_tokens), 0) AS output_tokens,
			coalesce(sum(cached_tokens), 0) AS cached_tokens, sum(cost_usd) AS cost_usd, sum(cost_estimated) AS estimated_runs,
			count(*) FILTER (WHERE `+db.IsDearEstimate()+`) AS dearest_runs,
			sum(cost_usd IS NULL AND coalesce(input_tokens + output_tokens, 0) > 0) AS unpriced_runs,
			sum(cost_usd IS NULL AND coalesce(input_tokens + output_tokens, 0) = 0) AS unreported_runs
		FROM spend WHERE company_id = ? AND at >= ? AND at < ?
		GROUP BY agent_id, iif(agent_id = '', agent_name, ''), project_id, connector_id, model ORDER BY 2, 4, 6, 7`, companyID, day.start, day.end)
	for i, line := range lines {
		if line.DearestRuns > 0 && model.PricesOf(own, line.ConnectorID).For(line.Model) != nil {
			lines[i].DearestRuns = 0
		}
	}
	return lines, err
}

// Costs returns a company's spend from one date to another, both included, in a time
// zone. By default to is today, and from the first of its month.
func (s *Store) Costs(ctx context.Context, companyID, from, to string, zone *time.Location) (model.Costs, error) {
	last, err := time.Parse(time.DateOnly, cmp.Or(to, time.Now().In(zone).Format(time.DateOnly)))
	if err != nil {
		return model.Costs{}, model.FieldErrorf("to", "is %q, and must be a date such as 2026-01-31.", to)
	}
	day, err := time.Parse(time.DateOnly, cmp.Or(from, last.Format("2006-01")+"-01"))
	if err != nil {
		return model.Costs{}, model.FieldErrorf("from", "is %q, and must be a date such as 2026-01-01.", from)
	}
	if err := cmp.Or(model.CheckYear("to", last), model.CheckYear("from", day)); err != nil {
		return model.Costs{}, err
	}
	switch {
	case day.After(last):
		return model.Costs{}, model.FieldErrorf("from", "is %s, which is after the last day, %s.", from, last.Format(time.DateOnly))
	case !day.AddDate(0, 0, model.MaxCostDays).After(last):
		return model.Costs{}, model.FieldErrorf("from", "is %s, which makes more than %d days. Ask for a year at a time.", from, model.MaxCostDays)
	}
	return db.Reading(ctx, s.core, func(t *db.Tx) (costs model.Costs, err error) {
		own, err := t.OwnPrices()
		if err != nil {
			return costs, err
		}
		for ; !day.After(last); day = day.AddDate(0, 0, 1) {
			span := spanOf(day.Year(), day.Month(), day.Day(), zone)
			lines, err := costLines(t, companyID, span, own)
			if err != nil {
				return costs, err
			}
			sum := model.CostGroup{ID: span.date, Name: span.date}
			for _, line := range lines {
				line.Date = span.date
				costs.Lines = append(costs.Lines, line)
				sum.Add(line.Cost)
			}
			costs.Total.Add(sum.Cost)
			costs.Days = append(costs.Days, sum)
		}
		costs.Agents = grouped(costs.Lines, func(l model.CostLine) model.CostGroup { return model.CostGroup{ID: l.AgentID, Name: l.Agent} })
		costs.Projects = grouped(costs.Lines, func(l model.CostLine) model.CostGroup {
			return model.CostGroup{ID: l.ProjectID, Name: cmp.Or(l.Project, "No project")}
		})
		costs.Models = grouped(costs.Lines, func(l model.CostLine) model.CostGroup {
			if l.Model == "" {
				return model.CostGroup{Name: "Default of " + l.Connector, ConnectorID: l.ConnectorID}
			}
			return model.CostGroup{ID: l.Model, Name: l.Model}
		})
		return costs, nil
	})
}

func grouped(lines []model.CostLine, groupOf func(model.CostLine) model.CostGroup) []model.CostGroup {
	groups, places := []model.CostGroup{}, map[string]int{}
	for _, line := range lines {
		group := groupOf(line)
		key := cmp.Or(group.ID, group.ConnectorID+"\n"+group.Name)
		if _, seen := places[key]; !seen {
			places[key], groups = len(groups), append(groups, group)
		}
		groups[places[key]].Add(line.Cost)
	}
	slices.SortStableFunc(groups, func(a, b model.CostGroup) int {
		return cmp.Or(cmp.Compare(model.OrZero(b.CostUSD), model.OrZero(a.CostUSD)), cmp.Compare(b.InputTokens+b.OutputTokens, a.InputTokens+a.OutputTokens))
	})
	return groups
}
