package agentcli

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/tests/fakemodel"
)

// answerUSD is what one answer of the fake model costs, for the CLIs that report a price.
var answerUSD = map[string]float64{Claude: 0.0004995, OpenCode: 0.00164}

// AssertUsage checks that a run was charged for just so many answers of the fake model.
func AssertUsage(t testing.TB, kind string, answers int64, usage *connectors.Usage) {
	t.Helper()
	require.NotNil(t, usage)
	assert.Equal(t, answers*fakemodel.InputTokens, usage.InputTokens)
	assert.Equal(t, answers*fakemodel.CachedTokens, usage.CachedTokens)
	assert.Equal(t, answers*fakemodel.OutputTokens, usage.OutputTokens)
	price, priced := answerUSD[kind]
	if !priced {
		assert.Nil(t, usage.CostUSD)
		return
	}
	require.NotNil(t, usage.CostUSD)
	assert.InEpsilon(t, float64(answers)*price, *usage.CostUSD, 1e-9)
}
