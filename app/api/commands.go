package api

import (
	"context"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// onlyAdminsSet refuses others an edit that changes what a record runs unasked, or lets its runs reach.
func onlyAdminsSet[F any](what string, commands func(*F) []string) func(context.Context, model.Edit[F]) model.Edit[F] {
	return func(ctx context.Context, edit model.Edit[F]) model.Edit[F] {
		return func(fields *F) error {
			before := slices.Clone(commands(fields))
			if err := edit(fields); err != nil {
				return err
			}
			if slices.Equal(before, commands(fields)) || callerOf(ctx).Has(model.ScopeAdmin) {
				return nil
			}
			return model.Errorf(model.Forbidden, "Setting %s takes a token with the admin scope.", what)
		}
	}
}

func workspaceCommands(w *model.WorkspaceFields) []string {
	return []string{w.SetupCommand, w.CheckCommand, w.PreviewCommand}
}

func workspaceSandbox(w *model.WorkspaceFields) []string {
	return []string{strings.Join(w.Sandbox.Hosts, "\n"), strings.Join(w.Sandbox.Read, "\n"), strings.Join(w.Sandbox.Write, "\n")}
}

// restrictWorkspace keeps a workspace's commands and its sandbox to admins.
func restrictWorkspace(ctx context.Context, edit model.Edit[model.WorkspaceFields]) model.Edit[model.WorkspaceFields] {
	return onlyAdminsSet("a sandbox", workspaceSandbox)(ctx, onlyAdminsSet("a command", workspaceCommands)(ctx, edit))
}

func taskCommands(task *model.TaskFields) (commands []string) {
	for _, criterion := range task.Criteria {
		if criterion.Command != "" {
			commands = append(commands, criterion.Command)
		}
	}
	return commands
}
