package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/pack/taskfile"
	"github.com/agentco/agentco/db/model"
)

// taskFileCommands are verbs of "agentco task".
func (s *session) taskFileCommands() []*cobra.Command {
	return []*cobra.Command{s.taskImportCommand(), s.taskExportCommand()}
}

// taskImport is what a command line says about a task file. With its zero value, the person is shown a preview and asked.
type taskImport struct {
	yes, dryRun                           bool
	format                                string
	columns, statuses, priorities, agents []string
}

func (s *session) taskImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Add tasks from CSV (Jira, Linear), JSON (gh, Task Master) or markdown", Args: takes(1, 1),
		Long: "Show how a file's columns and values are read, ask, and add its tasks: all, or none. \"-\" reads standard input.\n" +
			"Tasks that the company has already stay as they are, and none starts by itself.\n\n" +
			"A column can be mapped to:\n  " + strings.Join(taskfile.Fields()[:9], ", ") + ",\n  " + strings.Join(taskfile.Fields()[9:], ", "),
		Example: `  agentco task import jira.csv
  agentco task import plan.csv --map Headline=title --status QA=in_review --assignee "Sam Lee=Ada"
  gh issue list --limit 1000 --json number,url,title,body,state,labels | agentco task import - --yes`,
	}
	var how taskImport
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.BoolVarP(&how.yes, "yes", "y", false, "import without a preview or a question")
	flags.BoolVar(&how.dryRun, "dry-run", false, "only show the preview")
	flags.StringVar(&how.format, "format", "", "the `format`: csv, json or markdown (default by its name, or else its content)")
	flags.StringArrayVar(&how.columns, "map", nil, "say what a column is, as `COLUMN=FIELD`")
	flags.StringArrayVar(&how.statuses, "status", nil, "say what a status, or a value such as Yes, is, as `VALUE=STATUS`")
	flags.StringArrayVar(&how.priorities, "priority", nil, "say what a priority of the file is, as `VALUE=PRIORITY`")
	flags.StringArrayVar(&how.agents, "assignee", nil, "give a person's tasks to an agent, as `NAME=AGENT`")
	cmd.RunE = func(_ *cobra.Command, args []string) error { return s.importTaskFile(args[0], how) }
	return cmd
}

// isTaskFile reports whether the argument of an import is for importTaskFile: "-", or a file with the name of a task file.
func isTaskFile(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || (err == nil && !info.IsDir() && taskfile.FormatOf(path) != "")
}

// importTaskFile is all of "agentco task import FILE". Through it "agentco import FILE" does the
// same, for a path that isTaskFile. It connects if the session has not, and heeds --company.
func (s *session) importTaskFile(path string, how taskImport) error {
	content, err := readFile(path, taskfile.MaxBytes)
	if err != nil {
		return err
	}
	if err := taskfile.CheckSize(int64(len(content))); err != nil {
		return err
	}
	if s.api == nil {
		if err := s.connect(); err != nil {
			return err
		}
	}
	company, err := s.company()
	if err != nil {
		return err
	}
	query := url.Values{
		"format": {cmp.Or(strings.ToLower(how.format), string(taskfile.FormatOf(path)))},
		"column": how.columns, "status": how.statuses, "priority": how.priorities, "assignee": how.agents,
	}
	send := func(doing string, dryRun bool) (taskfile.Report, error) {
		defer s.out.Progress(doing)()
		query.Set("dryRun", strconv.FormatBool(dryRun))
		return client.Upload[taskfile.Report](s.ctx, s.api, "/companies/"+company+"/task-file?"+query.Encode(), content)
	}
	if !how.yes || how.dryRun {
		preview, err := send("Reading the file", true)
		if err != nil {
			return err
		}
		if agreed, err := s.offerTasks(preview, s.label("company", company), how.dryRun); !agreed {
			return err
		}
	}
	report, err := send("Importing the tasks", false)
	if err != nil {
		return err
	}
	if how.yes && !s.out.JSON {
		if missed := paragraphs(strings.Join(append(unknownValues(report), report.Notes...), "\n"), skippedText(report)); missed != "" {
			s.out.Remark("%s", missed)
		}
	}
	s.out.Result(report, importedText(report))
	return nil
}

// offerTasks shows a preview, and reports whether the person wants it imported.
func (s *session) offerTasks(preview taskfile.Report, company string, dryRun bool) (bool, error) {
	s.out.Result(preview, previewText(preview, company))
	switch {
	case preview.Problem != "":
		return false, model.Errorf(model.Invalid, "%s\nIf a column is read wrongly, say what it is with --map COLUMN=FIELD.", preview.Problem)
	case dryRun || preview.New == 0:
		return false, nil
	}
	if err := s.confirmImport("Import " + count(preview.New, "task") + "?"); err != nil {
		return false, err
	}
	return true, nil
}

func (s *session) taskExportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "export [FILE]", Short: "Write the tasks as CSV or JSON, to a file or standard output", Args: takes(0, 1),
		Long: "Write a company's tasks in a form that \"agentco task import\" reads. Only JSON has their comments.\n" +
			"In CSV, a cell that starts like a formula gets an apostrophe, which an import takes off again.",
		Example: "  agentco task export tasks.csv\n  agentco task export --format json --status backlog,todo",
	}
	format := cmd.Flags().String("format", "", "the `format`: csv or json (default by the file's name, or else csv)")
	statuses := cmd.Flags().StringSlice("status", nil, "only tasks with any of these `statuses`")
	force := cmd.Flags().Bool("force", false, "replace FILE if it exists")
	cmd.RunE = s.online(func(args []string) error {
		path := strings.Join(args, "")
		chosen, toFile := cmp.Or(taskfile.Format(strings.ToLower(*format)), taskfile.FormatOf(path)), path != "" && path != "-"
		if s.out.JSON && !toFile {
			chosen = cmp.Or(chosen, taskfile.JSON)
			if chosen != taskfile.JSON {
				return usagef("Give either --format %s or --json, or name a file.", chosen)
			}
		}
		chosen = cmp.Or(chosen, taskfile.CSV)
		if chosen != taskfile.CSV && chosen != taskfile.JSON {
			return usagef("Tasks are exported as csv or json, not as %s.", chosen)
		}
		company, err := s.company()
		if err != nil {
			return err
		}
		done := s.out.Progress("Exporting the tasks")
		query := url.Values{"format": {string(chosen)}, "status": {strings.Join(*statuses, ",")}}
		content, err := client.Download(s.ctx, s.api, "/companies/"+company+"/task-file?"+query.Encode())
		done()
		if err != nil {
			return err
		}
		if toFile {
			return s.saveExport(path, content, *force)
		}
		if s.out.JSON || terminal.IsTerminal(os.Stdout) {
			s.out.Result(json.RawMessage(content), string(content))
			return nil
		}
		_, err = s.out.Out.Write(content)
		return err
	})
	return cmd
}

func (s *session) saveExport(path string, content []byte, replace bool) error {
	if _, err := os.Lstat(path); err == nil && !replace {
		return model.Errorf(model.Conflict, "There is a file %s already. Name another, or add --force to replace it.", path)
	}
	if err := os.WriteFile(path, content, 0o666); err != nil {
		return model.Errorf(model.Invalid, "The tasks were not saved: %v.", err)
	}
	s.out.Result(record{"path": path}, fmt.Sprintf("Saved %s.", path))
	return nil
}
