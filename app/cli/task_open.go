package cli

import (
	"os"
	"os/exec"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/app/engine/editor"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

func (s *session) openTaskCommand(n noun) *cobra.Command {
	cmd := n.verb("open", "TASK", "Open a task's folder in your editor")
	cmd.Example = "  agentco task open ACME-1\n  cd \"$(agentco task open ACME-1 --print)\""
	onlyPrint := cmd.Flags().Bool("print", false, "only print the folder")
	anyway := cmd.Flags().Bool("anyway", false, "open it also while a sandbox can write it")
	return s.about(n, cmd, func(id string) error {
		// The editor starts here and not in the app, which has neither this terminal nor these variables.
		opened, err := client.Post[engine.Opened](s.ctx, s.api, n.path(id)+"/open", engine.OpenOptions{NoEditor: true, Anyway: *anyway || *onlyPrint})
		if client.CodeOf(err) == model.Busy {
			return model.Errorf(model.Busy, "%v That is what --anyway does.", err)
		}
		if err != nil {
			return err
		}
		if *onlyPrint {
			s.out.Result(opened, opened.Folder)
			return nil
		}
		opened.Editor, err = s.runEditor(opened.Folder)
		if err != nil {
			return err
		}
		s.out.Result(opened, "Opened "+opened.Folder+" in "+opened.Editor+".")
		return nil
	})
}

func (s *session) runEditor(folder string) (name string, err error) {
	settings, err := client.Get[api.Settings](s.ctx, s.api, "/settings")
	if err != nil {
		return "", err
	}
	found, err := editor.Find(editor.Search{Setting: settings.Editor, Getenv: os.Getenv, LookPath: exec.LookPath, HasTerminal: terminal.IsTerminal(os.Stdin, os.Stdout)})
	if err != nil {
		return "", err
	}
	if !found.NeedsTerminal {
		return found.Name, found.Start(folder, os.Environ())
	}
	return found.Name, runInForeground(s.ctx, connectors.Command{Path: found.Path, Args: append(found.Args, folder), Env: os.Environ()}, folder)
}
