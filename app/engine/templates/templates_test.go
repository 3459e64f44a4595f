package templates_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/templates"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestEveryTemplateMakesItsCompanyWithThePersonsChoices(t *testing.T) {
	for _, template := range templates.All() {
		t.Run(template.ID, func(t *testing.T) {
			f := dbtest.New(t)
			plan := dbtest.Must(templates.Company(template.ID, templates.Founding{Name: "Shop", Autonomy: connectors.Auto}, []string{"claude_local"}))
			company := dbtest.Must(f.Importer.CreateCompanyFromTemplate(t.Context(), plan))
			agents := dbtest.Must(model.All(func(page model.Page) (model.List[model.Agent], error) { return f.Agents(t.Context(), company.ID, page) }))
			require.Len(t, agents, len(template.Agents))
			names := map[string]string{}
			for i, member := range template.Agents {
				names[agents[i].ID] = agents[i].Name
				require.Equal(t, member.ReportsTo, names[model.OrZero(agents[i].ReportsTo)], member.Name)
				require.Equal(t, member.ReadOnly, agents[i].Autonomy == connectors.ReadOnly, member.Name)
				require.Equal(t, !member.ReadOnly, agents[i].Autonomy == connectors.Auto, member.Name)
			}
		})
	}
}

func TestAnUnknownTemplateIsRefusedWithTheKnownOnes(t *testing.T) {
	_, err := templates.Company("bakery", templates.Founding{}, nil)
	require.ErrorContains(t, err, templates.All()[0].ID)
}
