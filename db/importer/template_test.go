package importer_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestATemplateWithABadAgentStoresNothing(t *testing.T) {
	f := dbtest.New(t)
	_, err := f.Importer.CreateCompanyFromTemplate(t.Context(), model.CompanyTemplate{
		Company: dbtest.Set[model.CompanyFields](dbtest.Fields{"name": "Shop"}),
		Agents: []model.TemplateAgent{
			{Agent: dbtest.Set[model.AgentFields](dbtest.Fields{"name": "Ada"})},
			{Agent: dbtest.Set[model.AgentFields](dbtest.Fields{"name": "Bo", "connectorId": "unknown"})},
		},
	})
	require.ErrorContains(t, err, "connectorId")
	require.Len(t, dbtest.Must(f.Companies(t.Context(), model.Page{Limit: 10})).Items, 1)
}
