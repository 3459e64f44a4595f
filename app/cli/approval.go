package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *session) approvalCommand() *cobra.Command {
	show := &cobra.Command{Use: "show APPROVAL", Aliases: []string{"get", "view"}, Short: "Show one in full", Args: takes(1, 1), Example: "  agentco approval show ACME-1"}
	show.RunE = s.online(func(args []string) error {
		a, err := s.findApproval(args[0], true)
		if err != nil {
			return err
		}
		return s.showApproval(a)
	})
	cmd := group("approval", "Approvals and questions, which only you can answer", s.approvalListCommand(), show, s.approveCommand(), s.denyCommand(), s.answerCommand())
	cmd.Aliases = []string{"approvals"}
	cmd.Long = cmd.Short + ".\n\nAn APPROVAL is the start or end of its id, or the key of a task that has just one pending."
	s.addCompanyFlag(cmd)
	return cmd
}

// shortID is the end of an id, since those that were made together start alike.
func shortID(id string) string { return id[max(0, len(id)-8):] }

func (s *session) approvals(query url.Values) ([]record, error) {
	return s.list(noun{plural: "approvals", owner: "company"}, s.companyID, "?"+query.Encode())
}

func (s *session) approvalListCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the pending ones, newest first", Args: takes(0, 0),
		Example: "  agentco approval list\n  agentco approval list --all --kind tool --task ACME-1",
	}
	all := cmd.Flags().BoolP("all", "a", false, "also those that were answered or withdrawn")
	flags := newForm(cmd,
		field{"kind", "kind", word("kind"), "only question, hire, plan, resume, budget, tool, host, connector, target, more_tasks or conversation"},
		field{"task", "taskId", reference("task"), "only those of this task"})
	cmd.RunE = s.online(func([]string) error {
		wanted, err := flags.body(s)
		if err != nil {
			return err
		}
		query := url.Values{"kind": {wanted.text("kind")}, "taskId": {wanted.text("taskId")}}
		if !*all {
			query.Set("status", string(model.ApprovalPending))
		}
		found, err := s.approvals(query)
		if err != nil {
			return flags.explain(err)
		}
		short := kind{show: func(_ *session, id any) string { return shortID(fmt.Sprint(id)) }}
		s.tabulate(found, []field{
			{"id", "id", short, ""}, {"kind", "kind", kind{}, ""}, {"status", "status", kind{}, ""}, {"asked", "createdAt", instant(), ""},
			{"from", "agentName", kind{}, ""}, {"task", "taskKey", kind{}, ""}, {"title", "title", kind{}, ""},
		}, "There are no approvals to list.")
		return nil
	})
	return cmd
}

// findApproval returns the approval that ref names. A task's key names a closed one only if that is wanted.
func (s *session) findApproval(ref string, closed bool) (record, error) {
	byID := func(a record) bool {
		id, part := a.text("id"), strings.ToLower(ref)
		return len(part) >= 4 && (strings.HasPrefix(id, part) || strings.HasSuffix(id, part))
	}
	for _, status := range []string{string(model.ApprovalPending), ""} {
		found, err := s.approvals(url.Values{"status": {status}})
		if err != nil {
			return nil, err
		}
		found = slices.DeleteFunc(found, func(a record) bool {
			return !byID(a) && (ref == "" || !strings.EqualFold(a.text("taskKey"), ref) || (status == "" && !closed))
		})
		if len(found) == 1 {
			return found[0], nil
		}
		var lines []string
		for _, a := range found {
			lines = append(lines, fmt.Sprintf("  %s  %s", shortID(a.text("id")), terminal.Fit(a.text("title"), previewWidth)))
		}
		if len(found) > 1 {
			return nil, model.Errorf(model.Invalid, "%q fits %d approvals. Name one by what starts its line:\n%s", ref, len(found), strings.Join(lines, "\n"))
		}
	}
	return nil, model.Errorf(model.NotFound, `There is no approval %q, and none is pending on a task with that key. "agentco approval list" shows those there are.`, ref)
}

func optionsOf(a record) []any {
	details, _ := a["details"].(map[string]any)
	options, _ := details["options"].([]any)
	return options
}

func (s *session) showApproval(a record) error {
	// What is approved must be seen as it is, with nothing hidden by an escape sequence.
	exact := kind{show: func(_ *session, value any) string { return terminal.Visible(fmt.Sprint(value)) }}
	details := kind{show: func(_ *session, value any) string {
		var lines []string
		for i, option := range optionsOf(a) {
			lines = append(lines, fmt.Sprintf("%d. %v", i+1, option))
		}
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "  ")
		_ = encoder.Encode(value)
		return terminal.Visible(cmp.Or(strings.Join(lines, "\n"), text.String()))
	}}
	text := s.describe(a, []field{
		{"title", "title", exact, ""}, {"kind", "kind", kind{}, ""}, {"status", "status", kind{}, ""}, {"from", "agentName", kind{}, ""}, {"task", "taskKey", kind{}, ""},
		{"body", "body", exact, ""}, {"details", "details", details, ""}, {"answer", "answer", kind{}, ""}, {"always", "always", onOff(), ""},
		{"asked", "createdAt", instant(), ""}, {"id", "id", kind{}, ""},
	})
	if a.text("kind") == string(model.ApprovalHire) && a.text("status") == string(model.ApprovalPending) && !s.out.JSON {
		n := agentNoun()
		agent, err := client.Get[record](s.ctx, s.api, n.path(a.text("subjectId")))
		if err != nil {
			return err
		}
		text += "\nThe agent to hire:\n" + s.describe(agent, n.pick("name", "role", "title", "reports-to", "capabilities", "instructions", "connector", "model", "autonomy"))
	}
	s.out.Result(a, text)
	return nil
}

// deciding makes a command that answers an approval. complete may change the answer that its flags make.
func (s *session) deciding(cmd *cobra.Command, decision model.Decision, flags form, complete func(a, answer record, words []string) error) *cobra.Command {
	cmd.RunE = s.online(func(args []string) error {
		a, err := s.findApproval(args[0], false)
		if err != nil {
			return err
		}
		answer, err := flags.body(s)
		if err != nil {
			return err
		}
		answer["decision"] = decision
		if complete != nil {
			if err := complete(a, answer, args[1:]); err != nil {
				return err
			}
		}
		a, err = client.Post[record](s.ctx, s.api, "/approvals/"+a.text("id")+"/answer", answer)
		if err != nil {
			return flags.explain(err)
		}
		done := map[string]string{"approve": "Approved", "deny": "Denied", "answer": "Answered"}[cmd.Name()]
		s.out.Result(a, done+": "+a.text("title"))
		return nil
	})
	return cmd
}

func (s *session) approveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "approve APPROVAL", Aliases: []string{"allow"}, Short: "Approve a hire, a plan, a resume, a budget, a tool call or a host", Args: takes(1, 1),
		Example: "  agentco approval approve ACME-1\n  agentco approval approve 5f3c9a1e --always\n  agentco approval approve 77b0d2c4 --amount 40",
	}
	always := cmd.Flags().Bool("always", false, "for a tool call: allow it for this agent from now on; for a host: add it to the workspace")
	flags := newForm(cmd,
		field{"text", "text", prose(), "a remark, which the agent is told" + fromStdin},
		field{"amount", "amount", simple("number", func(text string) (any, error) { return amountOf(text) }), "for a budget: the new limit, instead of the one proposed"})
	return s.deciding(cmd, model.DecisionApprove, flags, func(_, answer record, _ []string) error {
		if *always {
			answer["decision"] = model.DecisionAlways
		}
		return nil
	})
}

func (s *session) denyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "deny APPROVAL", Aliases: []string{"reject"}, Short: "Deny it, or leave a question unanswered", Args: takes(1, 1),
		Example: `  agentco approval deny ACME-1 --text "Use the engineers we have"`,
	}
	return s.deciding(cmd, model.DecisionDeny, newForm(cmd, field{"text", "text", prose(), "the reason, which the agent is told" + fromStdin}), nil)
}

func (s *session) answerCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "answer APPROVAL [TEXT]", Short: "Answer a question", Args: takes(1, -1),
		Example: "  agentco approval answer ACME-1 \"Use SQLite\"\n  agentco approval answer ACME-1 --option 2",
	}
	option := cmd.Flags().Int("option", 0, "answer with the option of this `number`")
	return s.deciding(cmd, model.DecisionApprove, nil, func(a, answer record, words []string) (err error) {
		switch options := optionsOf(a); {
		case a.text("kind") != string(model.ApprovalQuestion):
			// "No" would approve it.
			return usagef("%q is not a question. Approve or deny it.", a.text("title"))
		case (len(words) > 0) == cmd.Flags().Changed("option"):
			return usagef("Give the answer as text, or with --option.")
		case len(words) > 0:
			answer["text"], err = orStdin(strings.Join(words, " "))
		case *option < 1 || *option > len(options):
			return usagef("--option is %d, and the question has %s.", *option, count(len(options), "option"))
		default:
			answer["text"] = options[*option-1]
		}
		return err
	})
}
