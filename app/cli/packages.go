package cli

import (
	"cmp"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/pack"
	"github.com/agentco/agentco/db/model"
)

func teamNoun() noun {
	return noun{
		name: "team", plural: "teams", short: "Teams: named groups of agents, which the org chart shows",
		owner: "company", title: "name", subject: "name", subjectUsage: "NAME",
		fields: []field{
			nameField(),
			{"manager", "managerAgentId", link("agent"), "who leads it"},
			{"agents", "agentIds", several(reference("agent")), "all its members, separated by commas"},
			descriptionField(),
		},
		columns:  []string{"name", "manager", "agents"},
		examples: map[string]string{"add": "Platform --manager Ada --agents Rex,Lin", "edit": "Platform --agents Rex"},
	}
}

// importing is the flags that an import and a hire share.
type importing struct {
	yes, dryRun bool
	flags       form
}

func newImporting(cmd *cobra.Command, more ...field) *importing {
	how := &importing{}
	cmd.Flags().BoolVarP(&how.yes, "yes", "y", false, "go ahead without a preview or a question")
	cmd.Flags().BoolVar(&how.dryRun, "dry-run", false, "only show the preview")
	how.flags = newForm(cmd, append([]field{
		{"on-collision", "onCollision", word("choice"), "skip (the default), rename or replace what has the name of a record that is there"},
		{"connector", "connectorId", reference("connector"), "the CLI of the agents that name none (default the first that is ready)"},
		{"folder", "localPath", folder(), "where the new agents work; in git each task gets a worktree"},
		{"reports-to", "reportsTo", reference("agent"), "a manager for the agents that have none"},
	}, more...)...)
	return how
}

// sourceOf makes a path absolute, since the app has another working folder.
func sourceOf(given string) (string, error) {
	if isRepositoryURL(given) {
		return given, nil
	}
	return filepath.Abs(given)
}

func (s *session) importCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import PATH", Short: "Import a company package, a repository's agent definitions, or a task file", Args: takes(1, 1),
		Long: "Show what a company package holds, ask, and import it: all, or nothing. PATH is a folder, a zip or a git URL.\n" +
			"It makes a new company, unless --company names one or one has the package's name. Nothing starts by itself.\n\n" +
			"From a repository without a COMPANY.md, this hires the agents of .claude/agents.\n" +
			`For a CSV, JSON or markdown file, it is "agentco task import".`,
		Example: `  agentco import ./studio --folder ~/code/shop
  agentco import studio.zip --company Acme --on-collision rename --yes
  agentco import https://example.com/companies.git --subfolder studio --ref v2 --dry-run`,
	}
	s.addCompanyFlag(cmd)
	how := newImporting(cmd,
		field{"name", "name", word("text"), "what to call the new company (default the package's name)"},
		field{"subfolder", "subfolder", word("path"), "the package's folder within PATH"},
		field{"ref", "ref", word("ref"), "for a git URL: a branch, tag or commit"})
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		source, err := sourceOf(args[0])
		switch {
		case err != nil:
			return err
		case cmd.Flags().Changed("name") && s.companyFlag != "":
			return usagef("--name is for a new company, and --company for one that is there. Give one of them.")
		case isTaskFile(args[0]) && !pack.IsEntry(source):
			for _, flag := range how.flags {
				if len(flag.given) > 0 {
					return usagef(`--%s is for a package, and %s is a task file. "agentco task import --help" has the flags for that.`, flag.name, args[0])
				}
			}
			return s.importTaskFile(args[0], taskImport{yes: how.yes, dryRun: how.dryRun})
		}
		if err := s.connect(); err != nil {
			return err
		}
		return s.importPackage(how, record{"source": source})
	}
	return cmd
}

func (s *session) importPackage(how *importing, request record) error {
	chosen, err := how.flags.body(s)
	if err != nil {
		return err
	}
	maps.Copy(request, chosen)
	request["companyId"] = s.companyID
	send := func(doing string, dryRun bool) (pack.Imported, error) {
		if pack.IsURL(request.text("source")) {
			doing = "Fetching the repository"
		}
		defer s.out.Progress(doing)()
		request["dryRun"] = dryRun
		result, err := client.Post[pack.Imported](s.ctx, s.api, "/imports", request)
		return result, how.flags.explain(err)
	}
	if !how.yes || how.dryRun {
		preview, err := send("Reading the package", true)
		if err != nil {
			return err
		}
		s.out.Result(preview, packagePreview(preview))
		if how.dryRun || !changesAnything(preview) {
			return nil
		}
		if err := s.confirmImport("Import this?"); err != nil {
			return err
		}
		request["digest"] = preview.Digest
	}
	result, err := send("Importing the package", false)
	if err != nil {
		return err
	}
	if notes := packageNotes(result); how.yes && !s.out.JSON && notes != "" {
		s.out.Remark("%s\n", notes)
	}
	s.out.Result(result, packageOutcome(result))
	return nil
}

// definitionCommands are verbs of "agentco agent".
func (s *session) definitionCommands() []*cobra.Command {
	list := &cobra.Command{
		Use: "definitions [REPOSITORY]", Short: "List the agents that a repository defines in .claude/agents", Args: takes(0, 1),
		Example: "  agentco agent definitions\n  agentco agent definitions ~/code/shop",
		RunE:    s.online(func(args []string) error { return s.listDefinitions(cmp.Or(strings.Join(args, ""), ".")) }),
	}
	hire := &cobra.Command{
		Use: "hire [NAME...]", Short: "Hire agents that a repository defines in .claude/agents: those named, or all", Args: takes(0, -1),
		Long: "Hire agents that a repository defines in .claude/agents. They work in that repository. One whose tools\n" +
			"can change nothing gets the autonomy read_only, and any other the default. Without names, all are shown first.",
		Example: "  agentco agent hire code-reviewer --reports-to Ada\n  agentco agent hire --from ~/code/shop",
	}
	from := hire.Flags().String("from", ".", "the `repository`: a folder or a git URL")
	how := newImporting(hire)
	hire.RunE = s.online(func(names []string) error {
		source, err := sourceOf(*from)
		if err != nil {
			return err
		}
		// Without any company, the hire founds one.
		s.companyID, err = s.company()
		if err != nil && client.CodeOf(err) != model.NotFound {
			return err
		}
		how.yes = how.yes || len(names) > 0
		return s.importPackage(how, record{"source": source, "definitions": true, "only": append([]string{}, names...)})
	})
	return []*cobra.Command{list, hire}
}

func (s *session) listDefinitions(repository string) error {
	source, err := sourceOf(repository)
	if err != nil {
		return err
	}
	done := s.out.Progress("Reading the repository")
	found, err := client.Get[model.List[pack.Definition]](s.ctx, s.api, "/definitions?source="+url.QueryEscape(source))
	done()
	if err != nil {
		return err
	}
	rows := [][]string{{"NAME", "MODEL", "AUTONOMY", "DESCRIPTION"}}
	var notes []string
	for _, d := range found.Items {
		for _, note := range d.Notes {
			notes = append(notes, "Note: "+terminal.Line(note, 600))
		}
		autonomy := map[bool]string{true: "read_only", false: "default"}[d.ReadOnly]
		rows = append(rows, []string{d.Name, d.Model, autonomy, cmp.Or(d.Problem, terminal.Line(d.Description, 100))})
	}
	if len(found.Items) == 0 {
		s.out.Data(found)
		s.out.Remark("No agent is defined there. A definition is a markdown file in .claude/agents that starts with front matter.")
		return nil
	}
	s.out.Result(found, terminal.Table(rows))
	if len(notes) > 0 && !s.out.JSON {
		s.out.Remark("%s", strings.Join(notes, "\n"))
	}
	return nil
}

// savePackage downloads a company's package, and writes it to path.
func (s *session) savePackage(companyID, tasks, path string) (pack.Saved, error) {
	zipped, err := client.Download(s.ctx, s.api, "/companies/"+companyID+"/package?tasks="+url.QueryEscape(tasks))
	if err != nil {
		return pack.Saved{}, err
	}
	return pack.Save(zipped, path)
}

func (s *session) exportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export [PATH]", Short: "Write a company as a package, to a new folder or a zip", Args: takes(0, 1),
		Long: "Write a company as a package that \"agentco import\" reads. PATH is a new or empty folder, or ends in .zip;\n" +
			"by default it is a folder here that is named after the company. Nothing that is there is replaced.\n" +
			"A package has no secrets, commands, ids, paths of this computer, runs or comments.",
		Example: "  agentco export\n  agentco export acme.zip --company Acme --tasks none",
	}
	s.addCompanyFlag(cmd)
	flags := newForm(cmd, field{"tasks", "tasks", word("which"), "all (the default), open or none"})
	cmd.RunE = s.online(func(args []string) error {
		chosen, err := flags.body(s)
		if err != nil {
			return err
		}
		company, err := s.company()
		if err != nil {
			return err
		}
		done := s.out.Progress("Exporting")
		saved, err := s.savePackage(company, cmp.Or(chosen.text("tasks"), "all"), strings.Join(args, ""))
		done()
		if err != nil {
			return flags.explain(err)
		}
		s.out.Result(saved, fmt.Sprintf("Exported %s to %s (%s).", s.label("company", company), saved.Path, count(saved.Files, "file")))
		return nil
	})
	return cmd
}
