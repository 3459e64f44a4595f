package codex

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyRulesThatRestrictAreKept(t *testing.T) {
	kept, err := restrictingRules("a.rules", `
# A rule without a decision allows.
prefix_rule(pattern = ["sh"], justification = 'decision="forbidden"')
prefix_rule(pattern = ["make"], decision = "allow")
prefix_rule(
    pattern = ["git", ["push", 'reset']],
    decision = "forbidden",
)
prefix_rule(pattern = ["rm"], decision = "prompt")
`)
	require.NoError(t, err)
	assert.Equal(t, `prefix_rule(pattern=["git", ["push", "reset"]], decision="forbidden")
prefix_rule(pattern=["rm"], decision="prompt")
`, kept)

	_, err = restrictingRules("a.rules", "\nprefix_rule(pattern = [\"sh\"], decision = \"al\" + \"low\")")
	assert.ErrorContains(t, err, "line 2: it is not a call with named arguments")
}

func TestCommandLosesOnlyTheSystemsShell(t *testing.T) {
	assert.Equal(t, `echo 'a b' > "c"`, script(`/bin/bash -lc "echo 'a b' > \"c\""`))
	for _, whole := range []string{"./bash -lc 'make test'", "/work/bin/sh -c 'make test'", "/bin/sh -c make extra", "/bin/sh -c 'open"} {
		assert.Equal(t, whole, script(whole))
	}
}
