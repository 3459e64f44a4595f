package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/qrcode"
	"github.com/agentco/agentco/db/model"
)

func (s *session) phoneCommand() *cobra.Command {
	n := noun{name: "phone", examples: map[string]string{"pair": "Pixel", "revoke": "Pixel"}}
	pair := n.verb("pair", "[NAME]", "Draw a QR code that lets one phone in, within ten minutes", "add")
	pair.Args, pair.RunE = takes(0, 1), s.online(s.pairPhone)
	list := n.verb("list", "", "List the paired phones", "ls")
	list.Args, list.RunE = takes(0, 0), s.online(s.listPhones)
	revoke := s.about(tokenNoun(), n.verb("revoke", "NAME", "End a phone's access at once", "remove", "rm"), s.revokePhone)
	return group(n.name, "Phones, which reach the app through your own proxy or tunnel", pair, list, revoke)
}

func (s *session) pairPhone(args []string) error {
	var fields api.PairingFields
	if len(args) > 0 {
		fields.Name = args[0]
	}
	pairing, err := client.Post[api.Pairing](s.ctx, s.api, "/pairings", fields)
	if err != nil {
		return err
	}
	picture, err := qrcode.New(pairing.URL)
	if err != nil {
		return err
	}
	s.out.Picture(picture.Lines())
	s.out.Result(pairing, fmt.Sprintf("Link: %s\nCode: %s", pairing.URL, pairing.Code))
	s.out.Remark("Scan this with the phone's camera, or open Agentco there and type the code. It works once, within ten minutes.")
	return nil
}

func (s *session) phones() ([]record, error) {
	tokens, err := s.list(tokenNoun(), "", "")
	return slices.DeleteFunc(tokens, func(token record) bool {
		scopes, _ := token["scopes"].([]any)
		return !slices.Contains(scopes, any(string(model.ScopePhone)))
	}), err
}

func (s *session) listPhones([]string) error {
	phones, err := s.phones()
	if err != nil {
		return err
	}
	s.tabulate(phones, tokenNoun().pick("name", "created"), `No phone is paired. "agentco phone pair" pairs one.`)
	return nil
}

func (s *session) revokePhone(id string) error {
	phones, err := s.phones()
	if err != nil {
		return err
	}
	name := s.label("token", id)
	if !slices.ContainsFunc(phones, func(phone record) bool { return phone.text("id") == id }) {
		return model.Errorf(model.Invalid, `%s is not a phone. "agentco token remove" revokes any token.`, name)
	}
	return s.remove(tokenNoun(), id, name)
}
