package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/secrets"
	"github.com/agentco/agentco/db/model"
)

func (s *session) secretCommand() *cobra.Command {
	n := noun{name: "secret", examples: map[string]string{
		"set":    "GITHUB_TOKEN\ndeploy-key < key.pem",
		"list":   "--json",
		"remove": "deploy-key",
		"bind":   "GITHUB_TOKEN --agent Ada\nwork-key --connector claude --as ANTHROPIC_API_KEY",
		"unbind": "GITHUB_TOKEN --agent Ada",
	}}
	set := n.verb("set", "NAME", "Store a value, from standard input or a hidden prompt", "add")
	set.Args, set.RunE = onlyASecretsName, s.online(s.setSecret)
	list := n.verb("list", "", "List the secrets, and what each is bound to", "ls")
	list.Args, list.RunE = takes(0, 0), s.online(s.listSecrets)
	remove := n.verb("remove", "NAME", "Delete a secret that is not bound", "rm", "delete")
	remove.Args, remove.RunE = onlyASecretsName, s.online(func(args []string) error {
		err := client.Delete(s.ctx, s.api, secretPath(args[0]))
		if err != nil {
			return err
		}
		s.out.Result(record{"name": args[0], "removed": true}, "Removed secret "+args[0]+".")
		return nil
	})
	cmd := group("secret", "Secrets, which reach runs as variables and are never shown", set, list, remove,
		s.bindingCommand(n.verb("bind", "NAME", "Give a secret to an agent's or a connector's runs"), s.bindSecret),
		s.bindingCommand(n.verb("unbind", "NAME", "Take a secret from an agent or a connector"), s.unbindSecret))
	cmd.Aliases = []string{"secrets"}
	s.addCompanyFlag(cmd)
	return cmd
}

func secretPath(name string) string { return "/secrets/" + url.PathEscape(name) }

func onlyASecretsName(cmd *cobra.Command, args []string) error {
	if len(args) > 1 || (len(args) == 1 && strings.Contains(args[0], "=")) {
		return usagef("Give only the secret's name. A value is never an argument, which the shell's history and other programs can see.")
	}
	if err := takes(1, 1)(cmd, args); err != nil {
		return err
	}
	return model.CheckSecretName(args[0])
}

func readSecret(name string) (string, error) {
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		return orStdin("-")
	}
	fmt.Fprintf(os.Stderr, "Value of %s (not shown): ", name)
	defer fmt.Fprintln(os.Stderr)
	value, err := term.ReadPassword(int(os.Stdin.Fd()))
	return string(value), err
}

func (s *session) setSecret(args []string) error {
	value, err := readSecret(args[0])
	if err != nil {
		return err
	}
	if strings.ToValidUTF8(value, "") != value {
		return model.Errorf(model.Invalid, "The value is not UTF-8 text. Encode it first, as with base64.")
	}
	done := "Replaced the value of"
	secret, err := client.Patch[clis.Secret](s.ctx, s.api, secretPath(args[0]), record{"value": value})
	if client.CodeOf(err) == model.NotFound {
		done = "Added"
		secret, err = client.Post[clis.Secret](s.ctx, s.api, "/secrets", record{"name": args[0], "value": value})
	}
	if err != nil {
		return err
	}
	s.out.Result(secret, done+" secret "+secret.Name+".")
	return s.warnOfStorage()
}

func (s *session) warnOfStorage() error {
	storage, err := client.Get[secrets.Storage](s.ctx, s.api, "/secret-storage")
	if storage.Warning != "" {
		s.out.Remark("Warning: %s", storage.Warning)
	}
	return err
}

func (s *session) listSecrets([]string) error {
	all, err := client.List[record](s.ctx, s.api, "/secrets")
	if err != nil {
		return err
	}
	bound := kind{show: func(_ *session, value any) string {
		b, _ := value.(map[string]any)
		return record(b).text("holderName") + " as " + record(b).text("variable")
	}}
	s.tabulate(all, []field{nameField(), {"kept-in", "place", kind{}, ""}, {"set", "updatedAt", instant(), ""}, {"bound-to", "bindings", several(bound), ""}},
		`There are no secrets to list. "agentco secret set" adds one.`)
	return s.warnOfStorage()
}

// secretHolder is the agent or connector that a command's flags name.
type secretHolder struct{ noun, id, variable string }

func (s *session) bindingCommand(cmd *cobra.Command, run func(name string, h secretHolder) error) *cobra.Command {
	agent := cmd.Flags().String("agent", "", "the `agent`")
	connector := cmd.Flags().String("connector", "", "the `connector`")
	variable := cmd.Flags().String("as", "", "the `variable`, if it is not named as the secret is")
	cmd.Args, cmd.RunE = onlyASecretsName, s.online(func(args []string) (err error) {
		if (*agent == "") == (*connector == "") {
			return usagef("Give either --agent or --connector.")
		}
		h := secretHolder{noun: "agent", variable: *variable}
		if *connector != "" {
			h.noun = "connector"
		}
		h.id, err = s.idOf(h.noun, *agent+*connector)
		if err != nil {
			return err
		}
		return run(args[0], h)
	})
	return cmd
}

func (s *session) changeBindings(h secretHolder, variables record, text string) error {
	bindings, err := s.patch(nounNamed(h.noun).path(h.id)+"/secrets", record{"variables": variables})
	if err != nil {
		return err
	}
	s.out.Result(bindings, text)
	return nil
}

func (s *session) bindSecret(name string, h secretHolder) error {
	variable := cmp.Or(h.variable, name)
	if err := model.CheckVariable("--as", variable); err != nil {
		return err
	}
	return s.changeBindings(h, record{variable: name}, fmt.Sprintf("From its next run, %s gets %s as %s.", s.label(h.noun, h.id), name, variable))
}

func (s *session) unbindSecret(name string, h secretHolder) error {
	all, err := client.List[clis.Secret](s.ctx, s.api, "/secrets")
	if err != nil {
		return err
	}
	variables := record{}
	for _, secret := range all {
		for _, b := range secret.Bindings {
			if strings.EqualFold(secret.Name, name) && *cmp.Or(b.AgentID, b.ConnectorID) == h.id && cmp.Or(h.variable, b.Variable) == b.Variable {
				variables[b.Variable] = nil
			}
		}
	}
	if len(variables) == 0 {
		return model.Errorf(model.NotFound, `%s is not bound to %s like that. "agentco secret list" shows the bindings.`, name, s.label(h.noun, h.id))
	}
	return s.changeBindings(h, variables, fmt.Sprintf("From its next run, %s no longer gets %s.", s.label(h.noun, h.id), name))
}
