package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db/model"
)

func (s *session) nounCommand(n noun) *cobra.Command {
	cmd := group(n.name, n.short, s.addCommand(n), s.listCommand(n), s.removeCommand(n))
	cmd.Aliases = []string{n.plural}
	if n.examples["edit"] != "" {
		cmd.AddCommand(s.showCommand(n), s.editCommand(n))
	}
	if n.owner != "" {
		s.addCompanyFlag(cmd)
	}
	switch n.name {
	case "company":
		cmd.AddCommand(append(s.controlCommands(n, "Stop its runs, and archive it"), s.templatesCommand())...)
	case "agent":
		cmd.AddCommand(append(s.controlCommands(n, "Stop its run, and give it no more work"), s.runsCommand(n))...)
		cmd.AddCommand(s.definitionCommands()...)
	case "goal":
		cmd.AddCommand(s.launchCommand(n))
	case "task":
		cmd.AddCommand(append(s.taskCommands(), s.taskFileCommands()...)...)
	case "workspace":
		cmd.AddCommand(s.about(n, n.verb("worktrees", "WORKSPACE", "List the worktrees that a workspace's tasks have"), s.listWorktrees))
	case "connector":
		cmd.AddCommand(s.checkCommand(n), s.about(n, n.verb("models", n.placeholder(), "List the models that a connector's CLI offers"), s.listModels))
	}
	return cmd
}

// verb returns a command of a noun, with its examples.
func (n noun) verb(name, arguments, short string, aliases ...string) *cobra.Command {
	cmd := &cobra.Command{Use: strings.TrimSpace(name + " " + arguments), Short: short, Aliases: aliases}
	for line := range strings.Lines(n.examples[name]) {
		cmd.Example += fmt.Sprintf("  agentco %s %s %s", n.name, name, line)
	}
	return cmd
}

// placeholder stands for a record in help.
func (n noun) placeholder() string {
	if n.title == "" {
		return "ID"
	}
	return strings.ToUpper(n.name)
}

// changes is the form of add or edit, which for an agent goes on after "--".
type changes struct {
	form
	command []string
}

func (n noun) newChanges(cmd *cobra.Command, least, most int, fields []field) *changes {
	c := &changes{form: newForm(cmd, fields...)}
	cmd.Args = takes(least, most)
	if n.name != "agent" {
		return c
	}
	cmd.Use += " [flags] [-- PROGRAM [ARGUMENT...]]"
	cmd.Long = cmp.Or(cmd.Long, cmd.Short+".") + "\n\nWhat follows \"--\" is the agent's own command, which runs in its workspace. A process agent gets the\n" +
		"prompt on standard input. With --connector acp the program speaks the Agent Client Protocol, as\n" +
		`"gemini --acp" does. A "--" with nothing after it clears the command.`
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, c.command = args[:dash], append([]string{}, args[dash:]...)
		}
		return takes(least, most)(cmd, args)
	}
	return c
}

// read returns the body, in which the words fill the noun's subject.
func (c *changes) read(s *session, n noun, words []string) (record, error) {
	key := n.subject
	if n.name == "workspace" && len(words) == 1 && isRepositoryURL(words[0]) {
		key = repoURLKey
	}
	if err := c.fill(key, words[:len(words)-len(c.command)]); err != nil {
		return nil, err
	}
	body, err := c.body(s)
	if err != nil {
		return nil, err
	}
	if c.command != nil {
		body[commandKey] = c.command
	}
	return body, nil
}

// listPath returns where a noun's records are added. ref names the task of comments.
func (s *session) listPath(n noun, ref string) (path string, err error) {
	var id string
	switch n.owner {
	case "company":
		id, err = s.company()
	case "task":
		id, err = s.idOf("task", ref)
	default:
		return "/" + n.plural, nil
	}
	return nounNamed(n.owner).path(id) + "/" + n.plural, err
}

// ownerArguments is how many arguments of add and list name the owner.
func (n noun) ownerArguments() int {
	if n.owner == "task" {
		return 1
	}
	return 0
}

func (s *session) addCommand(n noun) *cobra.Command {
	cmd := n.verb("add", n.subjectUsage, "Add one "+n.name, "create", "new")
	c := n.newChanges(cmd, n.ownerArguments(), -1, slices.Concat(n.fixed, n.fields))
	post := func(path string, body record) (record, error) { return client.Post[record](s.ctx, s.api, path, body) }
	switch n.name {
	case "company":
		post = s.orFromTemplate(cmd, post)
	case "workspace":
		post = s.addWorkspace
	case "comment":
		post = s.withImages(cmd, post)
	}
	cmd.RunE = s.online(func(args []string) error {
		body, err := c.read(s, n, args[n.ownerArguments():])
		if err != nil {
			return err
		}
		if _, given := body[n.subject]; !given && body.text(repoURLKey) == "" {
			return takes(1, 1)(cmd, nil)
		}
		path, err := s.listPath(n, strings.Join(args[:n.ownerArguments()], ""))
		if err != nil {
			return err
		}
		added, err := post(path, body)
		if err != nil {
			return c.explain(err)
		}
		s.confirm("Added", n, added)
		return nil
	})
	return cmd
}

func (s *session) editCommand(n noun) *cobra.Command {
	cmd := n.verb("edit", n.placeholder(), "Change one "+n.name, "update", "set")
	cmd.Long = cmd.Short + `. What has no flag stays as it is; an empty value ("") clears a field.`
	c := n.newChanges(cmd, 1, 1, n.fields)
	cmd.RunE = s.online(func(args []string) error {
		id, err := s.idOf(n.name, args[0])
		if err != nil {
			return err
		}
		body, err := c.read(s, n, args[1:])
		if err != nil {
			return err
		}
		if err := c.keepOtherCriteria(s, n.path(id), body); err != nil {
			return err
		}
		changed, err := s.patch(n.path(id), body)
		if err != nil {
			return c.explain(err)
		}
		s.confirm("Changed", n, changed)
		return nil
	})
	return cmd
}

func (s *session) patch(path string, body record) (record, error) {
	if len(body) == 0 {
		return nil, usagef("There is nothing to change: give at least one flag.")
	}
	return client.Patch[record](s.ctx, s.api, path, body)
}

// confirm says what was done to a record, and what there is to know about it now.
func (s *session) confirm(done string, n noun, r record) {
	text := fmt.Sprintf("%s %s %s.", done, n.name, cmp.Or(n.label(r), r.text("id")))
	switch n.name {
	case "task":
		text += " " + standing(r)
	case "workspace":
		text += aboutFolder(r)
	case "connector":
		text += " " + cmp.Or(withLocalTimes(r.text("detail")), "It is "+r.text("status")+".")
	case "comment":
		if done == "Added" {
			text = fmt.Sprintf("Added a comment to %s. %s", s.label("task", r.text("taskId")), whereCommentGoes(r))
		}
	case "company":
		if done == "Added" && !s.out.JSON {
			text += s.aboutTeam(r.text("id"))
		}
	case "token":
		s.out.Remark("%s Its secret is shown only this once.", text)
		text = r.text("token")
	case "webhook":
		text = s.confirmWebhook(text, r)
	}
	s.out.Result(r, text)
}

func (s *session) listCommand(n noun) *cobra.Command {
	cmd := n.verb("list", strings.Repeat("TASK", n.ownerArguments()), "List the "+n.plural, "ls")
	cmd.Args = takes(n.ownerArguments(), n.ownerArguments())
	fields := n.pick(n.filters...)
	for i, f := range fields {
		fields[i].help = "only those with this " + f.name
		if f.key == "status" {
			fields[i].help += ", or any of several with commas between"
		}
	}
	filters := newForm(cmd, fields...)
	cmd.RunE = s.online(func(args []string) error {
		records, err := s.filtered(n, filters, args)
		if err != nil {
			return filters.explain(err)
		}
		columns := n.pick(n.columns...)
		if slices.ContainsFunc(records, func(r record) bool { return r["companyId"] != records[0]["companyId"] }) {
			columns = append(n.pick("company"), columns...)
		}
		s.tabulate(records, columns, fmt.Sprintf(`There are no %s to list. "agentco %s add" adds one.`, n.plural, n.name))
		return nil
	})
	return cmd
}

func (s *session) filtered(n noun, filters form, args []string) ([]record, error) {
	if n.owner == "task" {
		path, err := s.listPath(n, args[0])
		if err != nil {
			return nil, err
		}
		return client.List[record](s.ctx, s.api, path)
	}
	wanted, err := filters.body(s)
	if err != nil {
		return nil, err
	}
	query := url.Values{}
	for key := range wanted {
		query.Set(key, wanted.text(key))
	}
	return s.list(n, s.companyID, "?"+query.Encode())
}

// about makes a command of a function of the one record that its argument names.
func (s *session) about(n noun, cmd *cobra.Command, run func(id string) error) *cobra.Command {
	return s.aboutAnd(n, cmd, 0, 0, func(id string, _ []string) error { return run(id) })
}

// aboutAnd is about, with some more arguments.
func (s *session) aboutAnd(n noun, cmd *cobra.Command, least, most int, run func(id string, more []string) error) *cobra.Command {
	cmd.Args = takes(1+least, 1+most)
	cmd.RunE = s.online(func(args []string) error {
		id, err := s.idOf(n.name, args[0])
		if err != nil {
			return err
		}
		return run(id, args[1:])
	})
	return cmd
}

func (s *session) showCommand(n noun) *cobra.Command {
	return s.about(n, n.verb("show", n.placeholder(), "Show one "+n.name, "get", "view"), func(id string) error {
		r, err := client.Get[record](s.ctx, s.api, n.path(id))
		if err != nil {
			return err
		}
		text := s.describe(r, n.all())
		if r["submissionId"] != nil {
			return s.showSubmitted(r, text)
		}
		s.out.Result(r, text)
		return nil
	})
}

func (s *session) removeCommand(n noun) *cobra.Command {
	cmd := n.verb("remove", n.placeholder(), "Remove one "+n.name, "rm", "delete")
	yes := cmd.Flags().BoolP("yes", "y", false, "confirm that this also deletes "+n.destroys)
	cmd.Flag("yes").Hidden = n.destroys == ""
	return s.about(n, cmd, func(id string) error {
		label := s.label(n.name, id)
		if n.destroys != "" && !*yes {
			return usagef("Removing %s %s deletes %s for good. Add --yes to do that.", n.name, label, n.destroys)
		}
		return s.remove(n, id, label)
	})
}

func (s *session) remove(n noun, id, label string) error {
	err := client.Delete(s.ctx, s.api, n.path(id))
	if err != nil {
		return err
	}
	s.out.Result(record{"id": id, "removed": true}, fmt.Sprintf("Removed %s %s.", n.name, label))
	return nil
}

func (s *session) checkCommand(n noun) *cobra.Command {
	return s.about(n, n.verb("check", n.placeholder(), "Look for a connector's CLI anew; fails unless it is ready"), func(id string) error {
		r, err := client.Post[record](s.ctx, s.api, n.path(id)+"/check", nil)
		if err != nil {
			return err
		}
		s.confirm("Checked", n, r)
		if r.text("status") != string(clis.Ready) {
			return errFailed
		}
		return nil
	})
}

func (s *session) listModels(id string) error {
	models, err := client.Get[model.List[record]](s.ctx, s.api, "/connectors/"+id+"/models")
	if err != nil {
		return err
	}
	columns := []field{{"model", "id", kind{}, ""}, {"name", "name", kind{}, ""}, {"efforts", "efforts", several(kind{}), ""}}
	s.tabulate(models.Items, columns, s.label("connector", id)+" has no list of models.")
	return nil
}
