package cli

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *session) costsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "costs", Aliases: []string{"cost"}, Short: "What was spent, by day, agent, project or model", Args: takes(0, 0),
		Example: `  agentco costs
  agentco costs --by model --from 2026-01-01 --to 2026-03-31
  agentco costs --csv > costs.csv`,
	}
	s.addCompanyFlag(cmd)
	flags := newForm(cmd,
		field{"from", "from", word("date"), "the first day; by default the first of the month"},
		field{"to", "to", word("date"), "the last day; by default today"},
		field{"time-zone", "timeZone", word("zone"), "where days begin, such as UTC; by default this computer's zone"})
	by := cmd.Flags().String("by", "agent", "the `rows`: day, agent, project or model")
	asCSV := cmd.Flags().Bool("csv", false, "print CSV, with a row for each day, agent, project and model")
	cmd.RunE = s.online(func([]string) error {
		given, err := flags.body(s)
		if err != nil {
			return err
		}
		query := url.Values{}
		for key := range given {
			query.Set(key, given.text(key))
		}
		id, err := s.company()
		if err != nil {
			return err
		}
		path := "/companies/" + id + "/costs"
		switch {
		case *asCSV && s.out.JSON:
			return usagef("Give either --csv or --json.")
		case *asCSV:
			text, err := client.Download(s.ctx, s.api, path+".csv?"+query.Encode())
			s.out.Result(nil, string(text))
			return flags.explain(err)
		default:
			return flags.explain(s.printCosts(path+"?"+query.Encode(), *by))
		}
	})
	return cmd
}

func (s *session) printCosts(path, by string) error {
	costs, err := client.Get[model.Costs](s.ctx, s.api, path)
	if err != nil {
		return err
	}
	groups, known := map[string][]model.CostGroup{"day": costs.Days, "agent": costs.Agents, "project": costs.Projects, "model": costs.Models}[by]
	if !known {
		return usagef("--by is %q, and must be day, agent, project or model.", by)
	}
	days := costs.Days[0].Name + " to " + costs.Days[len(costs.Days)-1].Name
	if costs.Total.Runs == 0 {
		s.out.Result(costs, "No usage was reported from "+days+".")
		return nil
	}
	rows := [][]string{{strings.ToUpper(by), "RUNS", "INPUT", "CACHED", "OUTPUT", "COST"}}
	for _, g := range append(groups, model.CostGroup{Name: "Total, " + days, Cost: costs.Total}) {
		count := func(tokens int64) string {
			if g.UnreportedRuns == g.Runs {
				return "unknown"
			}
			return strings.TrimSuffix(model.UnitTokens.Amount(float64(tokens)), " tokens")
		}
		cost := costInWords(g.CostUSD, g.Gaps)
		if g.DearestRuns > 0 {
			cost += fmt.Sprintf(" (%d at the dearest rate)", g.DearestRuns)
		}
		if g.Runs > 0 {
			rows = append(rows, []string{g.Name, strconv.Itoa(g.Runs), count(g.InputTokens), count(g.CachedTokens), count(g.OutputTokens), cost})
		}
	}
	s.out.Result(costs, terminal.Table(rows))
	s.remarkOnGaps("these costs", costs.Total.Gaps)
	return nil
}

// costInWords never gives an unknown cost as zero, nor a part as the whole.
func costInWords(usd *float64, gaps model.Gaps) string {
	missing := gaps.UnpricedRuns+gaps.UnreportedRuns > 0
	if usd == nil || (missing && *usd == 0) {
		return "unknown"
	}
	text := model.UnitUSD.Amount(*usd)
	if gaps.EstimatedRuns > 0 {
		text = "~" + text
	}
	if missing {
		text = "at least " + text
	}
	return text
}

func (s *session) remarkOnGaps(of string, gaps model.Gaps) {
	if gaps.EstimatedRuns > 0 {
		s.out.Remark("~ is estimated from the price table.")
	}
	if gaps.DearestRuns > 0 {
		s.out.Remark(`Runs with no price, which count at the dearest known rate in %s: %d. "agentco price set" corrects them.`, of, gaps.DearestRuns)
	}
	if gaps.UnpricedRuns > 0 {
		s.out.Remark(`Runs with no price, whose dollars are missing from %s: %d. "agentco price set" gives them one.`, of, gaps.UnpricedRuns)
	}
	if gaps.UnreportedRuns > 0 {
		s.out.Remark("Runs that ended without reporting usage, and are missing from %s: %d.", of, gaps.UnreportedRuns)
	}
}
