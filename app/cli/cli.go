// Package cli is the command line. Its commands are clients of the data folder's app, but
// for serve and demo, and for those that must work without one: backup, restore and doctor --fix.
//
// A command gets a session (session.go), which finds or starts that app. The commands that
// list, show, create, edit and remove a record are made from a table: nouns.go has the
// records, verbs.go the actions and fields.go the flags. Most other files hold one command.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/version"
	"github.com/agentco/agentco/db/model"
)

// exitStatus is the error of a command that has said all there is to say.
type exitStatus int //nolint:errname // It reads as a status where it is returned.

const (
	errFailed      exitStatus = 1
	errUsage       exitStatus = 2
	errNotDone     exitStatus = 3
	errInterrupted exitStatus = 130
)

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

// codeUsage is the code of a command line that makes no sense.
const codeUsage model.Code = "usage"

func usagef(format string, args ...any) error { return model.Errorf(codeUsage, format, args...) }

// Main runs a command and returns the exit status.
func Main(args []string) int {
	s := &session{ctx: context.Background(), out: &terminal.Printer{Out: os.Stdout, Err: os.Stderr}, labels: map[string]string{}}
	root, began := s.rootCommand(), false
	root.PersistentPreRun = func(*cobra.Command, []string) { began = true }
	root.SetArgs(args)
	if len(args) > 0 && strings.HasPrefix(args[0], cobra.ShellCompRequestCmd) {
		s.addCompletions(root)
	}
	cmd, err := root.ExecuteC()
	// A command that has succeeded still fails if its result could not be printed.
	err = cmp.Or(err, s.out.Failure())
	if err == nil {
		return 0
	}
	if status, said := errors.AsType[exitStatus](err); said {
		return int(status)
	}
	code, status := client.CodeOf(err), errFailed
	if !began {
		// Parsing may have stopped short of the flag.
		code, s.out.JSON = codeUsage, slices.Contains(args, "--json")
	}
	s.out.Data(record{"error": record{"code": code, "detail": err.Error()}})
	s.out.Remark("%v", err)
	if code == codeUsage {
		status = errUsage
		s.out.Remark(`See "%s --help".`, cmd.CommandPath())
	}
	return int(status)
}

// Commands returns the tree of commands, for describing them. They cannot be run.
func Commands() *cobra.Command {
	return (&session{out: &terminal.Printer{}}).rootCommand()
}

func (s *session) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use: "agentco", SilenceUsage: true, SilenceErrors: true,
		Long: "Agentco runs a company of coding agents on this computer, and loses nothing when one crashes.\n\n" +
			"Commands take names and task keys as well as ids, and start the app in the background if it is not running.",
		Example: `  agentco demo                             see a crash and its recovery; needs no account
  agentco run "add a test for the parser"  put an agent to work in this folder
  agentco open                             watch and steer in a browser`,
	}
	root.PersistentFlags().BoolVar(&s.out.JSON, "json", false, "print JSON, one value on each line")
	wantsVersion := root.Flags().Bool("version", false, "print the version")
	root.RunE = func(cmd *cobra.Command, _ []string) error {
		if !*wantsVersion {
			return cmd.Help()
		}
		s.out.Result(record{"version": version.Number}, "agentco "+version.Number)
		return nil
	}
	add := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	add("Work:", s.runCommand(), s.logsCommand(), s.statusCommand(), s.inboxCommand(), s.sandboxCommand(), s.stopAllCommand(), s.demoCommand())
	for _, n := range nouns() {
		cmd := s.nounCommand(n)
		cmd.GroupID = "Records:"
		root.AddCommand(cmd)
	}
	add("Records:", append(s.libraryCommands(), s.operationCommand(), s.approvalCommand(), s.messageCommand(), s.toolRuleCommand(),
		s.budgetCommand(), s.costsCommand(), s.priceCommand(), s.routineCommand(), s.secretCommand())...)
	add("The app:", s.openCommand(), s.phoneCommand(), s.doctorCommand(), s.settingsCommand(), s.backupCommand(), s.restoreCommand(),
		s.serveCommand(), s.serviceCommand(), s.mcpCommand(), s.shutdownCommand(), s.completionCommand())
	add("In and out:", append(s.a2aCommands(), s.importCommand(), s.exportCommand(), s.webhookCommand())...)
	root.AddCommand(demoAgentCommand())
	return root
}

// group returns a command that only holds others, and refuses one that it does not have.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() }}
	cmd.AddCommand(commands...)
	return cmd
}

// takes checks the number of arguments, and shows them if it is wrong. A most of -1 is no limit.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usagef("An argument is missing: %s", cmd.UseLine())
		case most >= 0 && len(args) > most:
			return usagef("There are too many arguments; a name with spaces needs quotes: %s", cmd.UseLine())
		}
		return nil
	}
}
