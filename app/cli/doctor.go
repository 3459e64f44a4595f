package cli

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/home"
)

func (s *session) doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the records, the workers and the agent CLIs", Args: takes(0, 0),
		Long: `Check the records, the workers, the data folder, the secrets, your shell, git, the sandbox and
the agent CLIs. It fails if a check does; a warning is only advice.

--fix disturbs no live run. It closes runs that have lost their worker, and frees what ended runs
still hold. It moves on tasks and operations that wait for nothing. It rebuilds the queue, the search
indexes and missing handoff files, and closes the data folder to other users. For any other damage
to the database it names the backup to restore.`,
		Example: "  agentco doctor\n  agentco doctor --fix",
	}
	fix := cmd.Flags().Bool("fix", false, "first repair what can be repaired without losing work")
	cmd.RunE = func(*cobra.Command, []string) error {
		examine := s.examine
		if *fix {
			examine = s.repair
		}
		report, err := examine()
		if err != nil {
			report.OK, report.Checks = false, []engine.Check{{Name: "app", Status: engine.Fail, Detail: err.Error()}}
		}
		var rows [][]string
		for _, repair := range report.Repairs {
			rows = append(rows, []string{"fixed", "", repair})
		}
		for _, check := range report.Checks {
			rows = append(rows, []string{string(check.Status), check.Name, withLocalTimes(check.Detail)})
		}
		s.out.Result(report, terminal.Table(rows)+doctorsAdvice(report, *fix))
		if !report.OK {
			return errFailed
		}
		return nil
	}
	return cmd
}

func doctorsAdvice(report engine.Report, fixed bool) string {
	switch {
	case fixed && !report.OK:
		return "\n\nWhat is marked fail cannot be repaired by this command. Its line says what to do."
	case fixed && len(report.Repairs) == 0:
		return "\n\nThere was nothing that this command repairs."
	case !fixed && slices.ContainsFunc(report.Checks, func(check engine.Check) bool { return check.Repairable }):
		return "\n\n" + `"agentco doctor --fix" repairs leftovers, missing files and the search index.`
	default:
		return ""
	}
}

func doctorPath() string {
	return "/doctor?keys=" + strings.Join(clis.ProviderVariablesSet(), ",")
}

func (s *session) examine() (engine.Report, error) {
	if err := s.connect(); err != nil {
		return engine.Report{}, err
	}
	return client.Get[engine.Report](s.ctx, s.api, doctorPath())
}

func (s *session) repair() (engine.Report, error) {
	var before home.Server
	unread := fs.ErrNotExist
	var done []string
	if given, _ := givenApp(); given.Token == "" {
		if dir, err := home.Default(); err == nil {
			before, unread = dir.Server()
		}
	}
	err := s.connect()
	if err != nil && s.dir != "" && !s.dir.Held() {
		// If this fails too, the app's own refusal says more.
		done, _ = engine.FixClosed(s.ctx, s.dir)
		if len(done) > 0 {
			err = s.connect()
		}
	}
	if err != nil {
		return engine.Report{Repairs: done}, err
	}
	if now, _ := s.dir.Server(); now != before && !errors.Is(unread, fs.ErrNotExist) {
		done = append(done, "server.json named an app that is not running, or none. It now names the one that is.")
	}
	report, err := client.Post[engine.Report](s.ctx, s.api, doctorPath(), nil)
	report.Repairs = append(done, report.Repairs...)
	return report, err
}
