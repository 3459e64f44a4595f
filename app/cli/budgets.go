package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

// limitOrNone is a quantity, or null for "none". Empty text is refused: an unset shell variable must not lift a limit.
func limitOrNone(placeholder string) kind {
	return simple(placeholder, func(text string) (any, error) {
		if text == "none" {
			return nil, nil //nolint:nilnil // This is JSON's null.
		}
		return quantity(placeholder).parse(nil, text, nil)
	})
}

func (s *session) budgetCommand() *cobra.Command {
	n := noun{name: "budget", examples: map[string]string{
		"list": "--closed",
		"set":  "--usd 200\n--agent Ada --usd 50 --tokens 20M\n--task ACME-12 --usd none",
	}}
	list := n.verb("list", "", "List the budgets, and what is spent of them", "ls", "show")
	closed := list.Flags().Bool("closed", false, "also those of terminated agents and finished tasks")
	list.Args, list.RunE = takes(0, 0), s.online(func([]string) error {
		budgets, err := s.budgets(*closed)
		if err != nil {
			return err
		}
		s.printBudgets(record{"items": budgets, "next": nil}, budgets...)
		return nil
	})
	cmd := group(n.name, "What a company, an agent or a task may spend", list, s.setBudgetCommand(n))
	s.addCompanyFlag(cmd)
	return cmd
}

func (s *session) budgets(closed bool) ([]model.Budget, error) {
	id, err := s.company()
	if err != nil {
		return nil, err
	}
	return client.List[model.Budget](s.ctx, s.api, "/companies/"+id+"/budgets?closed="+strconv.FormatBool(closed))
}

func (s *session) setBudgetCommand(n noun) *cobra.Command {
	cmd := n.verb("set", "", "Set the company's monthly budget, an agent's, or a task's whole budget", "edit")
	flags := newForm(cmd,
		field{"agent", "agent", reference("agent"), "set this agent's"},
		field{"task", "task", reference("task"), "set this task's, which covers its subtasks"},
		field{"usd", "Usd", limitOrNone("dollars"), "the limit in dollars, or none"},
		field{"tokens", "Tokens", limitOrNone("tokens"), "the limit in input and output tokens, or none"})
	cmd.Args, cmd.RunE = takes(0, 0), s.online(func([]string) error {
		given, err := flags.body(s)
		if err != nil {
			return err
		}
		owner, prefix, id := "companies", "budgetMonthly", cmp.Or(given.text("agent"), given.text("task"))
		switch {
		case given["agent"] != nil && given["task"] != nil:
			return usagef("Give either --agent or --task.")
		case given["agent"] != nil:
			owner = "agents"
		case given["task"] != nil:
			owner, prefix = "tasks", "budget"
		default:
			id, err = s.company()
			if err != nil {
				return err
			}
		}
		body := record{}
		for _, flag := range flags[2:] {
			value, set := given[flag.key]
			flag.key = prefix + flag.key
			if set {
				body[flag.key] = value
			}
		}
		if len(body) == 0 {
			return usagef("Give a limit with --usd or --tokens.")
		}
		if _, err := client.Patch[record](s.ctx, s.api, "/"+owner+"/"+id, body); err != nil {
			return flags.explain(err)
		}
		return s.showBudget(id)
	})
	return cmd
}

func (s *session) showBudget(ownerID string) error {
	budgets, err := s.budgets(true)
	if err != nil {
		return err
	}
	for _, b := range budgets {
		if b.OwnerID == ownerID {
			s.printBudgets(b, b)
			return nil
		}
	}
	s.out.Result(record{"scope": model.BudgetOfTask, "ownerId": ownerID}, s.label("task", ownerID)+" has no budget of its own.")
	return nil
}

func (s *session) printBudgets(data any, budgets ...model.Budget) {
	rows := [][]string{{"BUDGET", "PERIOD", "DOLLARS", "TOKENS"}}
	for _, b := range budgets {
		rows = append(rows, []string{
			string(b.Scope) + " " + b.Name, cmp.Or(b.Period, "in all"), costInWords(&b.USD.Spent, b.Gaps) + ofLimit(b.USD, model.UnitUSD),
			strings.TrimSuffix(model.UnitTokens.Amount(b.Tokens.Spent), " tokens") + ofLimit(b.Tokens, model.UnitTokens),
		})
	}
	s.out.Result(data, terminal.Table(rows))
	for _, b := range budgets {
		if b.USD.Limit != nil {
			b.EstimatedRuns = 0
			s.remarkOnGaps("the budget of "+b.Name, b.Gaps)
		}
	}
}

func ofLimit(g model.Gauge, unit model.Unit) string {
	if g.Limit == nil {
		return ""
	}
	state := map[model.BudgetState]string{model.BudgetWarning: ", warning", model.BudgetSpent: ", spent"}[g.State]
	return fmt.Sprintf(" of %s (%d%%%s)", strings.TrimSuffix(unit.Amount(*g.Limit), " tokens"), *g.Percent, state)
}
