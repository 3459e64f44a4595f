package powershell

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestChainsBecomeConditions(t *testing.T) {
	short := strings.NewReplacer(
		noteResult+" }"+restoreResult+" ", "}",
		noteResult+conditions["&&"], "AND{", noteResult+" }"+conditions["&&"], "}AND{",
		noteResult+conditions["||"], "OR{", noteResult+" }"+conditions["||"], "}OR{",
	)
	for line, want := range map[string]string{
		"npm ci && npm test":          "npm ci AND{npm test}",
		"a&&b||c":                     "aAND{b}OR{c}",
		"a || b; c && d\ne":           "a OR{b}; c AND{d}\ne",
		"a &&\n  b 2>&1 |\n c # note": "a AND{b 2>&1 |\n c }# note",
		"a && # note\n b":             "a AND{# note\n b}",
		"a && b 'x;y' c#d":            "a AND{b 'x;y' c#d}",
		"a && % { b; c }":             "a AND{% { b; c }}",
	} {
		require.Equal(t, want, short.Replace(rewriteChains(line)), line)
	}
}

func TestScriptsWithoutAChainStayAsTheyAre(t *testing.T) {
	for _, line := range []string{
		"", "npm ci; if ($?) { npm test }", `& "C:\a b\x.exe" 2>&1 | Out-Null`, `cmd /c "a && b"`, "echo 'it''s && more'",
		"echo \"a `\" && b\"", "a `&`& b", "a # b && c", "<# a\n&& #> b", "@'\nit's && more\n'@", "cmd /c --% a && b", "a &&", "echo 日本語",
	} {
		require.Equal(t, line, rewriteChains(line))
	}
}
