package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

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
	list := n.verb("list", "", "List the prices, in dollars for a million tokens", "ls")
	list.Args, list.RunE = takes(0, 0), s.online(func([]string) error {
		prices, err := client.List[record](s.ctx, s.api, "/prices")
		if err != nil {
			return err
		}
		s.tabulate(prices, priceFields(), `There are no prices. "agentco price set" adds one.`)
		return nil
	})
	set := n.verb("set", "[MODEL]", "Set a price, which also prices this month's runs", "add", "edit")
	flags := newForm(set, priceFields()...)
	set.Args, set.RunE = takes(0, 1), s.online(func(args []string) error { return flags.explain(s.setPrice(flags, args)) })
	remove := n.verb("remove", "MODEL|CONNECTOR", "Remove a price; what was estimated with it stays", "rm", "delete")
	remove.Args, remove.RunE = takes(1, 1), s.online(func(args []string) error { return s.removePrice(args[0]) })
	return group(n.name, "The prices by which a cost is estimated where a CLI reports none", list, set, remove)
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
		return model.Errorf(model.NotFound, `There is no price of %q. "agentco price list" shows those there are.`, ref)
	}
	if err := client.Delete(s.ctx, s.api, "/prices/"+prices[i].text("id")); err != nil {
		return err
	}
	s.out.Result(prices[i], "Removed the price of "+s.pricedName(prices[i])+".")
	return nil
}
