package cli

import (
	"reflect"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
)

func TestEveryFieldThatTheAPICanSetHasAFlag(t *testing.T) {
	check := func(body any, fields []field) {
		var want, flagged []string
		for _, f := range reflect.VisibleFields(reflect.TypeOf(body)) {
			if !f.Anonymous {
				want = append(want, f.Tag.Get("json"))
			}
		}
		for _, f := range fields {
			if (f.help != "" || f.key == commandKey) && !slices.Contains(flagged, f.key) {
				flagged = append(flagged, f.key)
			}
		}
		require.ElementsMatch(t, want, flagged, "%T", body)
	}
	bodies := map[string]any{
		"company": model.CompanyFields{}, "goal": model.GoalFields{}, "project": model.ProjectFields{}, "agent": model.AgentFields{},
		"workspace": model.WorkspaceFields{}, "connector": api.NewConnectorFields{}, "task": model.TaskFields{},
		"comment": model.CommentFields{}, "token": api.TokenFields{}, "channel": model.ChannelFields{}, "team": model.TeamFields{},
	}
	for _, n := range nouns() {
		check(bodies[n.name], n.all())
	}
	check(api.SettingsFields{}, settingsFields())
}

func TestANameInASuggestedCommandCannotBecomeShell(t *testing.T) {
	for name, want := range map[string]string{"Ada": "Ada", "Claude Code 2": `"Claude Code 2"`, "a$(b)": "id", `a" b`: "id", "a;b": "id", "--help": "id"} {
		require.Equal(t, want, argument(name, "id"))
	}
}
