package opencode

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
)

func TestModelsAreReadWithTheirVariantsInOrder(t *testing.T) {
	models, err := parseModels("A warning\nacme/big\n{\n  \"name\": \"Big\",\n  \"variants\": {\"low\": {}, \"high\": {}}\n}\nacme/small\n{}\n")
	require.NoError(t, err)
	assert.Equal(t, []connectors.Model{{ID: "acme/big", Name: "Big", Efforts: []string{"low", "high"}}, {ID: "acme/small", Name: "acme/small"}}, models)

	_, err = parseModels("acme/big\n{\"name\":")
	assert.ErrorContains(t, err, "acme/big")
}
