package importer_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestATemplateWithABadAgentStoresNothing(t *testing.T) {
	f := New(t)
	_, err := f.Importer.CreateCompanyFromTemplate(t.Context(), model.CompanyTemplate{
		Company: Set[model.CompanyFields](Fields{"name": "Shop"}),
		Agents: []model.TemplateAgent{
			{Agent: Set[model.AgentFields](Fields{"name": "Ada"})},
			{Agent: Set[model.AgentFields](Fields{"name": "Bo", "connectorId": "unknown"})},
		},
	})
	require.ErrorContains(t, err, "connectorId")
	require.Len(t, Must(f.Companies(t.Context(), model.Page{Limit: 10})).Items, 1)
}
