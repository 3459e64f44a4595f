package model_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

func TestHostHasOneSpellingHoweverItIsTyped(t *testing.T) {
	for typed, want := range map[string]string{
		"API.Example.com": "api.example.com", "https://example.com/": "example.com", "example.com.": "example.com", "*.example.com": "*.example.com",
		"http://localhost:05432": "localhost:5432", "[2001:DB8:0::1]": "2001:db8::1", "[::1]:80": "[::1]:80", "192.0.2.1": "192.0.2.1",
	} {
		got, err := model.CheckHost(typed)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
	for typed, cause := range map[string]string{
		"*": "no host", "a b": "no host", "a.*.com": "no host", "example.com/docs": "no host", "https://example.com/docs": "leave the path",
		"https://pat:word@example.com": "leave the path and the user out", "example.com:0": "port", "localhost": "every server", "127.0.0.2": "every server", "0.0.0.0": "every server",
	} {
		_, err := model.CheckHost(typed)
		assert.ErrorContains(t, err, cause, typed)
	}
}

func TestSandboxTakesOnlyPathsThatMeanTheSameEverywhere(t *testing.T) {
	s := model.Sandbox{Read: model.Strings{" ~/data/ ", "", "~/data", "/srv/../opt"}}
	require.NoError(t, s.Check("/data"))
	assert.Equal(t, model.Strings{"~/data", "/opt"}, s.Read)
	for path, cause := range map[string]string{"data": "absolute", "~pat/data": "absolute", "/data/worktrees": "data folder"} {
		assert.ErrorContains(t, (&model.Sandbox{Write: model.Strings{path}}).Check("/data"), cause)
	}
}

func TestWhichStepsAreConfined(t *testing.T) {
	const never, ifPossible, always = model.Unconfined, model.ConfinedIfPossible, model.Confined
	for _, test := range []struct {
		autonomy            connectors.Autonomy
		isCLI               bool
		work, check, review model.Confinement
	}{
		{connectors.Sandboxed, true, always, always, always},
		{connectors.Sandboxed, false, always, always, always},
		{connectors.ReadOnly, true, ifPossible, ifPossible, ifPossible},
		{connectors.Ask, true, never, ifPossible, ifPossible},
		{connectors.Auto, true, never, never, ifPossible},
		{connectors.Ask, false, never, never, never},
	} {
		for step, want := range map[model.Step]model.Confinement{model.StepWork: test.work, model.StepCheck: test.check, model.StepReview: test.review} {
			assert.Equal(t, want, model.ConfinementOf(step, test.autonomy, test.isCLI), "%s of %+v", step, test)
		}
	}
}
