package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/connectors/acp"
)

// checkTools checks the person's shell, git, sandbox and agent CLIs. bound names the
// variables that named secrets are bound to.
func (e *Engine) checkTools(ctx context.Context, report *Report, callerKeys, bound []string) error {
	// This asks the shell again, so it comes before all that goes by the shell's PATH.
	views, err := e.CLIs.Recheck(ctx)
	if err != nil {
		return err
	}
	if problem := e.CLIs.ShellProblem(); problem != "" {
		report.add("shell", Warn, "%s Have those files skip what waits or takes over when there is no terminal.", problem)
	}
	e.checkGit(ctx, report)
	e.checkSandbox(ctx, report)
	e.checkAwake(ctx, report)
	for _, view := range views {
		bound = append(bound, view.EnvNames...)
		switch {
		case view.Detail != "":
			report.add(view.ID, Warn, "%s", view.Detail)
		case view.Path != "":
			report.add(view.ID, Pass, "%s %s at %s is signed in.", view.Name, view.Version, view.Path)
		case view.Kind == acp.Kind:
			if err := e.checkACP(ctx, report, view.Connector); err != nil {
				return err
			}
		}
	}
	checkProviders(report, views, append(clis.ProviderVariablesSet(), callerKeys...), bound)
	return nil
}

func (e *Engine) checkGit(ctx context.Context, report *Report) {
	git, err := e.Folders.InstalledGit(ctx)
	switch {
	case err != nil:
		report.add("git", Warn, "There are no worktrees, checkpoints or diffs: %v.", err)
	case git.TooOld():
		report.add("git", Warn, "%s Workspaces that are shared work as usual. %s.", git.Shortfall(), git.Upgrade())
	default:
		report.add("git", Pass, "git %s at %s", git.Version, git.Path)
	}
}

// checkProviders names the keys and addresses that are set and reach no agent.
// The command that it gives binds all of a CLI's that are set, so that following
// it never parts an address from its key.
func checkProviders(report *Report, views []clis.View, set, bound []string) {
	thatAreSet := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(set, name) })
	}
	// A variable that several CLIs read is named once.
	dealtWith := slices.Clone(bound)
	for _, view := range views {
		provider := clis.Describe(view.Kind).Provider
		withheld := thatAreSet(provider.Withheld())
		unbound := slices.DeleteFunc(slices.Clone(withheld), func(name string) bool { return slices.Contains(dealtWith, name) })
		if len(unbound) == 0 {
			continue
		}
		dealtWith = append(dealtWith, unbound...)
		toBind := withheld
		if len(thatAreSet(provider.Routes)) > 0 {
			toBind = append(toBind, thatAreSet(provider.Settings)...)
		}
		verb, them := "is", "it"
		if len(unbound) > 1 {
			verb, them = "are", "them"
		}
		report.add("keys", Warn, "%s %s set and bound to no connector, so no agent gets %s. To have %s use %[3]s, run: agentco connector edit %[5]s --env %[6]s",
			strings.Join(unbound, ", "), verb, them, view.Name, view.ID, strings.Join(toBind, " --env "))
	}
}
