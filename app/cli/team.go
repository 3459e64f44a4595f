package cli

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *session) templatesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "templates", Short: "List the teams that a company can start with", Args: takes(0, 0),
		Example: "  agentco company templates\n  agentco company add Acme --template software-team --folder .",
		RunE: s.online(func([]string) error {
			templates, err := client.List[record](s.ctx, s.api, "/templates")
			if err != nil {
				return err
			}
			member := kind{show: func(_ *session, value any) string { m, _ := value.(map[string]any); return record(m).text("name") }}
			s.tabulate(templates, []field{{"template", "id", kind{}, ""}, {"agents", "agents", several(member), ""}, {"description", "description", kind{}, ""}}, "")
			return nil
		}),
	}
}

type poster func(path string, body record) (record, error)

// orFromTemplate gives "company add" the flags of a template, and returns how it then makes the company.
func (s *session) orFromTemplate(cmd *cobra.Command, post poster) poster {
	template := cmd.Flags().String("template", "", "start with the agents of a `template`; \"agentco company templates\" lists them")
	flags := newForm(cmd,
		field{"folder", "localPath", folder(), "with a template: where its agents work; in git each task gets a worktree"},
		field{"connector", "connectorId", reference("connector"), "with a template: its agents' CLI (default the first that is ready)"},
		field{"autonomy", "autonomy", word("level"), "with a template: sandboxed (the default), ask or auto, for the agents that change files"})
	return func(path string, body record) (record, error) {
		founding, err := flags.body(s)
		switch {
		case err != nil:
			return nil, err
		case *template == "" && len(founding) > 0:
			return nil, usagef("--folder, --connector and --autonomy take a --template.")
		case *template == "":
			return post(path, body)
		}
		rest := maps.Clone(body)
		for _, key := range []string{"name", "mission", "autoAccept", "budgetMonthlyUsd"} {
			delete(rest, key)
			if body[key] != nil {
				founding[key] = body[key]
			}
		}
		company, err := post("/templates/"+url.PathEscape(*template)+"/companies", founding)
		if err != nil || len(rest) == 0 {
			return company, flags.explain(err)
		}
		changed, err := s.patch(path+"/"+company.text("id"), rest)
		if err != nil {
			s.out.Remark(`%s was added, but without some of the flags. Set those with "agentco company edit".`, company.text("name"))
		}
		return changed, err
	}
}

// aboutTeam says which agents a new company has from its template, and where they work. The company is there even if that cannot be read.
func (s *session) aboutTeam(companyID string) string {
	agents, _ := client.List[model.Agent](s.ctx, s.api, "/companies/"+companyID+"/agents")
	if len(agents) == 0 {
		return ""
	}
	var names []string
	for _, agent := range agents {
		names = append(names, agent.Name)
	}
	connector, _ := client.Get[record](s.ctx, s.api, "/connectors/"+agents[0].ConnectorID)
	text := fmt.Sprintf("\nIts agents run on %s: %s.", cmp.Or(connector.text("name"), agents[0].ConnectorID), strings.Join(names, ", "))
	workspaces, _ := client.List[model.Workspace](s.ctx, s.api, "/companies/"+companyID+"/workspaces")
	switch {
	case len(workspaces) == 0:
		return text + "\nThey have no folder yet. \"agentco workspace add FOLDER --primary\" gives them one."
	case workspaces[0].Isolation == model.IsolationWorktree && workspaces[0].Git:
		return text + "\nEach task gets its own worktree of " + workspaces[0].LocalPath + "."
	}
	return text + "\nThey work directly in " + workspaces[0].LocalPath + "."
}

func (s *session) launchCommand(n noun) *cobra.Command {
	cmd := n.verb("launch", "GOAL", "Have a goal's owner plan it, delegate it and see it through")
	cmd.Long = cmd.Short + ". A title that no goal has makes a new one."
	cmd.Args = takes(1, -1)
	cmd.Example = "  agentco goal launch \"Add CSV export\" --budget 20\n  agentco goal launch \"Release 1.0\" --approve-plan --description - < notes.md"
	about := newForm(cmd, descriptionField())
	flags := newForm(cmd,
		field{"owner", "ownerAgentId", reference("agent"), "who plans it (default its owner, else the CEO)"},
		field{"workspace", "workspaceId", reference("workspace"), "where it is worked on"},
		field{"approve-plan", "approvePlan", onOff(), "start no subtask until you have approved the plan"},
		field{"budget", "budgetUsd", dollars(), "the dollars that all its tasks may spend"},
		field{"budget-tokens", "budgetTokens", quantity("tokens"), "the same in input and output tokens"})
	cmd.RunE = s.online(func(args []string) error {
		launch, err := flags.body(s)
		if err != nil {
			return err
		}
		fields, err := about.body(s)
		if err != nil {
			return err
		}
		goal, err := s.goalToLaunch(n, strings.Join(args, " "), fields)
		if err != nil {
			return about.explain(err)
		}
		proposed, err := s.proposeBudget(n.path(goal), launch)
		if err != nil {
			return err
		}
		task, err := client.Post[record](s.ctx, s.api, n.path(goal)+"/launch", launch)
		if err != nil {
			return flags.explain(err)
		}
		if proposed > 0 {
			defer s.out.Remark("It has no budget of its own. To give it one: agentco task edit %s --budget %v", task.text("key"), proposed)
		}
		s.out.Result(task, fmt.Sprintf("Launched %s: %s plans it in %s. %s",
			s.label(n.name, goal), s.label("agent", task.text("assigneeAgentId")), task.text("key"), standing(task)))
		return nil
	})
	return cmd
}

// proposeBudget offers one for a launch that names none, and adds it if the person agrees. It returns the dollars if nobody could be asked.
func (s *session) proposeBudget(goalPath string, launch record) (unasked float64, err error) {
	_, hasDollars := launch["budgetUsd"]
	if _, hasTokens := launch["budgetTokens"]; hasDollars || hasTokens {
		return 0, nil
	}
	goal, err := client.Get[model.Goal](s.ctx, s.api, goalPath)
	if err != nil {
		return 0, err
	}
	proposal, err := client.Get[model.LaunchProposal](s.ctx, s.api, "/companies/"+goal.CompanyID+"/launch-proposal")
	if err != nil || s.out.JSON || !terminal.CanAsk() {
		return proposal.BudgetUSD, err
	}
	if s.out.Confirm("Give it a budget of " + model.UnitUSD.Amount(proposal.BudgetUSD) + "? You are asked before it spends more.") {
		launch["budgetUsd"] = proposal.BudgetUSD
	}
	return 0, nil
}

// goalToLaunch returns the id of the goal that ref names, with fields set, or else of a new one.
func (s *session) goalToLaunch(n noun, ref string, fields record) (string, error) {
	found, err := s.search(n, ref, s.companyID)
	if err != nil {
		return "", err
	}
	if len(found) > 0 {
		id, err := s.idOf(n.name, ref)
		if err != nil {
			return "", err
		}
		if len(fields) > 0 {
			if _, err := s.patch(n.path(id), fields); err != nil {
				return "", err
			}
		}
		return id, nil
	}
	if uuid.Validate(ref) == nil {
		return "", model.Errorf(model.NotFound, `There is no goal %q. "agentco goal list" shows those there are.`, ref)
	}
	path, err := s.listPath(n, "")
	if err != nil {
		return "", err
	}
	fields["title"] = ref
	goal, err := client.Post[record](s.ctx, s.api, path, fields)
	if err != nil {
		return "", err
	}
	s.out.Remark("Added goal %s.", n.label(goal))
	return goal.text("id"), nil
}
