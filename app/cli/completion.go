package cli

import (
	"cmp"
	"context"
	"net/url"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine/templates"
	"github.com/agentco/agentco/app/pack/taskfile"
	"github.com/agentco/agentco/connectors/catalog"
	"github.com/agentco/agentco/db/model"
)

func (s *session) completionCommand() *cobra.Command {
	shells := []string{"bash", "zsh", "fish", "powershell"}
	return &cobra.Command{
		Use: "completion " + strings.Join(shells, "|"), Short: "Print the script that lets a shell complete commands, flags and names",
		Long: "Print the script that lets a shell complete commands, flags and their values. While the app runs, it also\n" +
			"completes task keys and the names of records; it never starts the app. bash needs the package bash-completion.",
		Example: `  source <(agentco completion bash)    in ~/.bashrc
  source <(agentco completion zsh)     in ~/.zshrc, after compinit
  agentco completion fish | source     in ~/.config/fish/config.fish
  agentco completion powershell | Out-String | Invoke-Expression    in $PROFILE`,
		Args: takes(1, 1), ValidArgsFunction: cobra.FixedCompletions(shells, cobra.ShellCompDirectiveNoFileComp),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var script strings.Builder
			switch root := cmd.Root(); args[0] {
			case "bash":
				err = root.GenBashCompletionV2(&script, true)
			case "zsh":
				err = root.GenZshCompletion(&script)
			case "fish":
				err = root.GenFishCompletion(&script, true)
			case "powershell":
				err = root.GenPowerShellCompletionWithDesc(&script)
			default:
				err = usagef("The shell is %q, and must be one of %s.", args[0], strings.Join(shells, ", "))
			}
			if err != nil {
				return err
			}
			s.out.Result(record{"shell": args[0], "script": script.String()}, script.String())
			return nil
		},
	}
}

// addCompletions teaches a command, and those below it, to complete by the placeholders that its help shows.
func (s *session) addCompletions(cmd *cobra.Command) {
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		if f.NoOptDefVal != "" {
			return
		}
		_ = cmd.RegisterFlagCompletionFunc(f.Name, func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
			return s.completeFlag(cmd, f, typed)
		})
	})
	if cmd.ValidArgsFunction == nil && !cmd.HasSubCommands() {
		cmd.ValidArgsFunction = s.completeArgument
	}
	for _, below := range cmd.Commands() {
		s.addCompletions(below)
	}
}

func (s *session) completeArgument(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var placeholder string
	switch placeholders := strings.Fields(cmd.Use)[1:]; {
	case slices.Contains(placeholders, "[--") && len(args) > 0:
		// A process agent's command.
		return nil, cobra.ShellCompDirectiveDefault
	case len(args) < len(placeholders):
		placeholder = placeholders[len(args)]
	case len(placeholders) > 0 && strings.Contains(placeholders[len(placeholders)-1], "..."):
		placeholder = placeholders[len(placeholders)-1]
	}
	placeholder = strings.ToLower(strings.Trim(placeholder, "[]."))
	switch placeholder {
	case "operation", "task-or-run":
		placeholder = "task"
	case "where":
		agents, _ := s.complete("agent", "@", strings.TrimPrefix(typed, "@"))
		channels, directive := s.complete("channel", "", typed)
		return append(agents, channels...), directive
	}
	return s.complete(placeholder, "", typed)
}

func (s *session) completeFlag(cmd *cobra.Command, f *pflag.Flag, typed string) ([]string, cobra.ShellCompDirective) {
	placeholder, _ := pflag.UnquoteUsage(f)
	// Of a list, the last item is completed.
	before := typed[:strings.LastIndexByte(typed, ',')+1]
	if words := wordsOf(cmd, f.Name); words != nil && !strings.Contains(placeholder, "=") {
		return startingWith(before, typed[len(before):], words), cobra.ShellCompDirectiveNoFileComp
	}
	if one, several := strings.CutSuffix(placeholder, "s"); several {
		return s.complete(one, before, typed[len(before):])
	}
	return s.complete(placeholder, "", typed)
}

// complete returns what can stand for a placeholder and starts as typed, each behind a prefix.
func (s *session) complete(placeholder, prefix, typed string) ([]string, cobra.ShellCompDirective) {
	if placeholder == "folder" {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	if slices.ContainsFunc([]string{"file", "folder", "path", "program", "source"}, func(word string) bool { return strings.Contains(placeholder, word) }) {
		return nil, cobra.ShellCompDirectiveDefault
	}
	var names []string
	if placeholder == "connector" {
		for _, connector := range catalog.All() {
			names = append(names, strings.TrimSuffix(connector.Describe().Kind, "_local"))
		}
	}
	for _, n := range allNouns() {
		if n.name == placeholder && n.owner != "task" {
			names = append(names, s.namesOf(n, typed)...)
		}
	}
	return startingWith(prefix, typed, names), cobra.ShellCompDirectiveNoFileComp
}

func startingWith(prefix, typed string, words []string) (found []string) {
	for _, word := range words {
		if strings.HasPrefix(strings.ToLower(word), strings.ToLower(typed)) && !slices.Contains(found, prefix+word) {
			found = append(found, prefix+word)
		}
	}
	return found
}

// completionTimeout is how long a shell may be kept waiting by an app that does not answer.
const completionTimeout = 3 * time.Second

// namesOf returns completions for a noun's records. It starts no app, and without one it returns none.
func (s *session) namesOf(n noun, typed string) (names []string) {
	outer := s.ctx
	ctx, cancel := context.WithTimeout(outer, completionTimeout)
	defer func() { cancel(); s.ctx = outer }()
	s.ctx = ctx
	if err := s.attach(); err != nil {
		return nil
	}
	if n.owner == "company" {
		if err := s.resolveCompanyFlag(); err != nil {
			return nil
		}
	}
	var records []record
	if n.name == "task" {
		records = s.newestTasks(typed)
	} else {
		records, _ = s.list(n, s.companyID, "")
	}
	for _, r := range records {
		name, about := n.label(r), cmp.Or(r.text("title"), r.text("role"))
		// A shell does not quote all that it inserts, and an agent may have chosen the name.
		if strings.ContainsAny(name, "$`\"'\\;&|<>(){}*?!\t") || strings.HasPrefix(name, "-") || terminal.Plain(name) != name {
			name, about = r.text("id"), name
		}
		if about != "" && about != name {
			name += "\t" + terminal.Line(about, 60)
		}
		if name != "" && client.BuiltIn(r.text("id")) == "" {
			names = append(names, name)
		}
	}
	return names
}

// newestTasks reads one page of each company, however many tasks it has.
func (s *session) newestTasks(typed string) (tasks []record) {
	paths, _ := s.companyPaths(s.companyID, "tasks")
	for _, path := range paths {
		page, _ := client.Get[model.List[record]](s.ctx, s.api, path+"?order=newest&limit=500&q="+url.QueryEscape(typed))
		tasks = append(tasks, page.Items...)
	}
	return tasks
}

// enumOf returns the values that the API allows for a field.
func enumOf[T any](name string) []string {
	field, _ := reflect.TypeFor[T]().FieldByName(name)
	return model.ValuesOfField(field)
}

// wordsOf returns the values of a flag that has only a few, or nil.
func wordsOf(cmd *cobra.Command, flag string) []string {
	path := strings.Fields(cmd.CommandPath())[1:]
	words := map[string][]string{
		"company status": enumOf[model.CompanyFields]("Status"), "goal status": enumOf[model.GoalFields]("Status"),
		"project status": enumOf[model.ProjectFields]("Status"), "routine status": enumOf[model.RoutineFields]("Status"),
		"task status": enumOf[model.TaskFields]("Status"), "agent status": {"idle", "paused", "terminated"},
		"approval kind": enumOf[model.Approval]("Kind"), "costs by": {"day", "agent", "project", "model"},
		"webhook events": enumOf[model.WebhookFields]("Events"), "webhook format": enumOf[model.WebhookFields]("Format"),
		"task import format": enumOf[taskfile.Report]("Format"), "task export format": {"csv", "json"},
		"priority": enumOf[model.TaskFields]("Priority"), "autonomy": enumOf[model.AgentFields]("Autonomy"),
		"isolation": enumOf[model.WorkspaceFields]("Isolation"), "scope": enumOf[api.TokenFields]("Scopes"),
		"on-busy": enumOf[model.StartOptions]("OnBusy"),
	}
	for _, template := range templates.All() {
		words["template"] = append(words["template"], template.ID)
	}
	// The entry of the longest command wins.
	for length := len(path); length >= 0; length-- {
		if found := words[strings.Join(append(path[:length:length], flag), " ")]; found != nil {
			return found
		}
	}
	return nil
}
