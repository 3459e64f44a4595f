package access_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestATokenGivesItsScopesUntilItIsRevoked(t *testing.T) {
	f := dbtest.New(t)
	token := dbtest.Must(f.Access.CreateToken(t.Context(), "CI", "secret", []model.Scope{model.ScopeRead}))
	require.ElementsMatch(t, []model.Scope{model.ScopeRead}, dbtest.Must(f.Access.Bearer(t.Context(), "secret")).Scopes)

	require.NoError(t, f.Access.RemoveToken(t.Context(), token.ID))
	_, err := f.Access.Bearer(t.Context(), "secret")
	require.Equal(t, model.Unauthorized, model.CodeOf(err))
}

func TestARunsTokenEndsWithTheRun(t *testing.T) {
	f := dbtest.New(t)
	claim := dbtest.NewClaim()
	run := dbtest.Must(f.Claim(t.Context(), f.NewTask(f.NewWorkspace()).ID, claim))
	require.Equal(t, run.ID, dbtest.Must(f.Access.Bearer(t.Context(), claim.Token)).Run.ID)

	f.End(run, dbtest.Lost)
	_, err := f.Access.Bearer(t.Context(), claim.Token)
	require.Equal(t, model.Unauthorized, model.CodeOf(err))
}
