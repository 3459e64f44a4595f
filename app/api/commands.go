package api

import (
	"context"
	"slices"

	"github.com/agentco/agentco/db/model"
)

// onlyAdminsSet refuses others an edit that changes a record's commands, which run with no limit on their autonomy.
func onlyAdminsSet[F any](commands func(*F) []string) func(context.Context, model.Edit[F]) model.Edit[F] {
	return func(ctx context.Context, edit model.Edit[F]) model.Edit[F] {
		return func(fields *F) error {
			before := slices.Clone(commands(fields))
			if err := edit(fields); err != nil {
				return err
			}
			if slices.Equal(before, commands(fields)) || callerOf(ctx).Has(model.ScopeAdmin) {
				return nil
			}
			return model.Errorf(model.Forbidden, "Setting a command takes a token with the admin scope.")
		}
	}
}

func workspaceCommands(w *model.WorkspaceFields) []string {
	return []string{w.SetupCommand, w.CheckCommand}
}

func taskCommands(task *model.TaskFields) (commands []string) {
	for _, criterion := range task.Criteria {
		if criterion.Command != "" {
			commands = append(commands, criterion.Command)
		}
	}
	return commands
}
