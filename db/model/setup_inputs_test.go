package model

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestInputsAreProposedOnlyForASetUpThatJustInstalls(t *testing.T) {
	for command, want := range map[string]string{
		"npm ci":                          "package-lock.json",
		" pnpm install --frozen-lockfile": "pnpm-lock.yaml",
		"uv sync && npm install":          "uv.lock",
		"python3 -m venv .venv && .venv/bin/pip install -r requirements.txt": "requirements*.txt",
	} {
		inputs := UsualSetupInputs(command)
		require.Contains(t, inputs, want, command)
		require.NoError(t, checkSetupInputs(inputs))
	}
	for _, command := range []string{"", "make", "npm ci && npm run build", "npm ci; make", "npm ci --prefix web", "npm ci --prefix=web", "cd web && npm ci", "npm ci\nmake"} {
		require.Empty(t, UsualSetupInputs(command), command)
	}
}

func TestSetupInputsAreRelativePatterns(t *testing.T) {
	inputs := Strings{" ../lock ", "src/**/*.{a,b}"}
	require.NoError(t, checkSetupInputs(inputs))
	require.Equal(t, "../lock", inputs[0])
	for _, input := range []string{"", "/lock", "~/lock", "!lock", "{a"} {
		require.Equal(t, Invalid, CodeOf(checkSetupInputs(Strings{input})), input)
	}
}
