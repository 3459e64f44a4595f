// Wine's powershell.exe does nothing.

//go:build windows && !wine

package windows_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/powershell"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/tests/harness"
)

func TestPowerShellRunsChainsAndItsOwnSyntax(t *testing.T) {
	// Each of these prints its word, and "no" then fails with status 3.
	acts := "& '" + self + "' " + actWord
	words := strings.NewReplacer("yes", acts+" say:yes", "no", acts+" say:no need:nothing")
	for line, want := range map[string]harness.Result{
		"yes && yes":             {Stdout: "yes yes"},
		"no && yes":              {Stdout: "no", Code: 3},
		"yes && no":              {Stdout: "yes no", Code: 3},
		"no && no || yes":        {Stdout: "no yes"},
		"yes || no && yes":       {Stdout: "yes yes"},
		"no && no; yes":          {Stdout: "no yes"},
		"missing-program && yes": {Code: 1},
		"yes; if ($?) { yes }":   {Stdout: "yes yes"},
		`echo "日本語 && $(1 + 1)"`: {Stdout: "日本語 && 2"},
	} {
		command := powershell.Command(words.Replace(line))
		cmd := spawn.Command(t.Context(), command[0], command[1:]...)
		out, _ := cmd.Output()
		require.Equal(t, want, harness.Result{Stdout: strings.Join(strings.Fields(string(out)), " "), Code: cmd.ProcessState.ExitCode()}, line)
	}
}
