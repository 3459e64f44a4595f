package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func priceFields() []field {
	return []field{
		{"model", "model", word("name"), ""},
		{"connector", "connectorId", reference("connector"), "instead of a model: this connector's default model, and any other of its models that has no price"},
		{"input", "input", quantity("dollars"), "for a million input tokens"},
		{"cached", "cached", quantity("dollars"), "for a million that were read from a cache; by default as --input"},
		{"output", "output", quantity("dollars"), "for a million output tokens"},
	}
}

func (s *session) priceCommand() *cobra.Command {
	n := noun{name: "price", examples: map[string]string{
		"list":   "--json",
		"set":    "my-model --input 2 --cached 0.20 --output 10\n--connector codex --input 2 --output 10",
		"remove": "my-model\ncodex",
	}}
	list := n.verb("list", "", "List your prices and the shipped ones, in dollars for a million tokens", "ls")
	list.Args, list.RunE = takes(0, 0), s.online(func([]string) error { return s.listPrices() })
	set := n.verb("set", "[MODEL]", "Set a price, which also prices this month's runs", "add", "edit")
	flags := newForm(set, priceFields()...)
	set.Args, set.RunE = takes(0, 1), s.online(func(args []string) error { return flags.explain(s.setPrice(flags, args)) })
	remove := n.verb("remove", "MODEL|CONNECTOR", "Remove a price; what was estimated with it stays", "rm", "delete")
	remove.Args, remove.RunE = takes(1, 1), s.online(func(args []string) error { return s.removePrice(args[0]) })
	return group(n.name, "The prices by which a cost is estimated where a CLI reports none", list, set, remove)
}

func (s *session) listPrices() error {
	own, err := client.List[record](s.ctx, s.api, "/prices")
	if err != nil {
		return err
	}
	shipped, err := client.Get[model.ShippedPrices](s.ctx, s.api, "/prices/shipped")
	if err != nil {
		return err
	}
	if s.out.JSON {
		s.out.Data(record{"items": append([]record{}, own...), "next": nil, "shipped": shipped})
		return nil
	}
	row := func(name string, r model.Rates) []string {
		return []string{name, fmt.Sprint(r.Input), fmt.Sprint(r.Cached), fmt.Sprint(r.Output)}
	}
	rows := [][]string{{"MODEL", "INPUT", "CACHED", "OUTPUT"}}
	for _, price := range shipped.Models {
		rows = append(rows, row(price.Model, price.Rates))
	}
	rows = append(rows, row("any other, under a dollar limit", shipped.Dearest))
	s.out.Text(fmt.Sprintf("Shipped prices of %s, from %s:\n%s", shipped.Date, shipped.Source, terminal.Table(rows)))
	// The person's own come last, where they stay in view.
	if len(own) > 0 {
		s.out.Text("\nYour prices, which win over those:")
	}
	s.tabulate(own, priceFields(), `You have no prices of your own. "agentco price set" adds one.`)
	return nil
}

func (s *session) setPrice(flags form, args []string) error {
	body, err := flags.body(s)
	switch {
	case err != nil:
		return err
	case (len(args) == 1) == (body["connectorId"] != nil):
		return usagef("Name either a model or a --connector.")
	case body["input"] == nil || body["output"] == nil:
		return usagef("A price takes both --input and --output.")
	case len(args) == 1:
		body["model"] = args[0]
	}
	price, err := client.Put[record](s.ctx, s.api, "/prices", body)
	if err != nil {
		return err
	}
	s.out.Result(price, "Set the price of "+s.pricedName(price)+".")
	return nil
}

func (s *session) pricedName(price record) string {
	return cmp.Or(price.text("model"), reference("connector").display(s, price["connectorId"]))
}

func (s *session) removePrice(ref string) error {
	prices, err := client.List[record](s.ctx, s.api, "/prices")
	if err != nil {
		return err
	}
	i := slices.IndexFunc(prices, func(price record) bool {
		name := s.pricedName(price)
		return price.text("id") == ref || strings.EqualFold(name, ref) || name == client.BuiltIn(ref)
	})
	if i < 0 {
		return model.Errorf(model.NotFound, `You have set no price of %q. "agentco price list" shows yours. A shipped one cannot be removed, only overridden.`, ref)
	}
	if err := client.Delete(s.ctx, s.api, "/prices/"+prices[i].text("id")); err != nil {
		return err
	}
	s.out.Result(prices[i], "Removed the price of "+s.pricedName(prices[i])+".")
	return nil
}
