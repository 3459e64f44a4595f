package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine/confine"
	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/sandbox"
)

func (s *session) sandboxCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "sandbox [-- COMMAND...]", Short: "Run a shell or a command in this folder's sandbox, to see what agents see",
		Long: `Run a shell or a command in this folder's sandbox, to see what agents see.

It has the hosts, paths and caches of the workspace that the current folder is in, or else the
defaults. It has no agent's login or secrets. The exit status is the command's.`,
		Example: "  agentco sandbox\n  agentco sandbox -- npm test\n  agentco sandbox -- curl -I https://example.com",
	}
	cmd.Flags().SetInterspersed(false)
	s.addCompanyFlag(cmd)
	cmd.RunE = s.online(func(args []string) error {
		if s.dir == "" {
			return model.Errorf(model.Conflict, "This needs the data folder, and the environment names an app by its address. Unset AGENTCO_URL and AGENTCO_TOKEN.")
		}
		here, err := os.Getwd()
		if err != nil {
			return model.Errorf(model.Invalid, "The current folder cannot be used: %v.", err)
		}
		here, err = filepath.EvalSymlinks(here)
		if err != nil {
			return err
		}
		w, err := s.workspaceAround(here)
		if err != nil {
			return err
		}
		if len(args) == 0 {
			args = []string{cmp.Or(os.Getenv("SHELL"), "/bin/sh")}
			s.out.Remark("This is the sandbox of %s. Leave it with exit.", w.RealPath)
		}
		return s.runInSandbox(w, here, args)
	})
	return cmd
}

// workspaceAround returns the innermost workspace that a folder is in, or else one for that folder that is not stored.
func (s *session) workspaceAround(here string) (model.Workspace, error) {
	paths, err := s.companyPaths(s.companyID, "workspaces")
	if err != nil {
		return model.Workspace{}, err
	}
	var found model.Workspace
	for _, path := range paths {
		all, err := client.List[model.Workspace](s.ctx, s.api, path)
		if err != nil {
			return found, err
		}
		for _, w := range all {
			if sandbox.Contains(w.RealPath, here) && len(w.RealPath) > len(found.RealPath) {
				found = w
			}
		}
	}
	if found.ID != "" {
		return found, nil
	}
	if data := string(s.dir); sandbox.Contains(data, here) || sandbox.Contains(here, data) {
		return found, model.Errorf(model.Invalid, "%s is in no workspace, and holds or is a part of Agentco's data folder. Go to the project's own folder: its sandbox allows what that of a task's worktree does.", here)
	}
	found.RealPath = here
	return found, nil
}

func (s *session) runInSandbox(w model.Workspace, here string, args []string) (err error) {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	tool, err := sandbox.Check(s.ctx, exec.LookPath, executable)
	if err != nil {
		return model.Errorf(model.Conflict, "No sandbox can start: %v.", err)
	}
	path, err := exec.LookPath(args[0])
	if err != nil {
		return model.Errorf(model.Invalid, "%q cannot be run: %v.", args[0], errors.Unwrap(err))
	}
	path, err = filepath.Abs(path)
	if err != nil {
		return err
	}
	// Among Agentco's own variables there may be a token.
	program := connectors.Program{Path: path, Env: slices.DeleteFunc(os.Environ(), func(entry string) bool { return strings.HasPrefix(entry, model.OwnPrefix) })}
	if err := confine.CheckFolder(w.RealPath, program); err != nil {
		return err
	}
	// The guard has to be ended, so a signal only ends the sandbox.
	ctx, stop := signal.NotifyContext(s.ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	git := workspace.Git{Data: string(s.dir), Env: program.Env}
	holder, release, err := git.HoldShell()
	if err != nil {
		return err
	}
	defer release()
	defer func() {
		notes, failure := git.EndGuard(s.ctx, holder)
		for _, note := range notes {
			s.out.Remark("%s", note)
		}
		err = cmp.Or(failure, err)
	}()
	view, err := git.GuardFolder(ctx, holder, workspace.FolderUse{
		Dir: w.RealPath, Writable: true, Private: append(confine.Homes(program), string(s.dir)), CanReplace: sandbox.CanReplace,
	})
	if err != nil {
		return err
	}
	plan, env, err := confine.Plan(confine.Request{
		Program: program, Dir: here, View: view, Writable: true, Allowed: w.Sandbox, Project: w.RealPath, Owner: cmp.Or(w.ID, confine.NoOwner),
		Data: string(s.dir), Tool: tool, Executable: executable,
	})
	if err != nil {
		return err
	}
	scratch, err := git.ScratchOf(holder)
	if err != nil {
		return err
	}
	return runAttached(ctx, plan, sandbox.Options{
		Folder:  scratch,
		Command: connectors.Command{Path: path, Args: args[1:], Env: env}, Dir: here, Executable: executable,
		MoreHosts: func() []string { return w.Sandbox.Hosts },
		// The terminal may be raw, and a refusal has only the characters of a host's name.
		Refused: func(refusal sandbox.RefusalError) { fmt.Fprint(os.Stderr, refusal.Error()+"\r\n") },
	})
}

// runAttached runs a sandbox on this command's input and output, and returns its exit status as an error.
func runAttached(ctx context.Context, plan sandbox.Plan, options sandbox.Options) error {
	detach, err := attach(&options)
	if err != nil {
		return err
	}
	status, err := sandbox.Run(ctx, plan, options)
	detach()
	if err != nil || status == 0 {
		return err
	}
	return exitStatus(status)
}
