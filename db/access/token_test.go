package access_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	. "github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestATokenGivesItsScopesUntilItIsRevoked(t *testing.T) {
	f := New(t)
	token := Must(f.Access.CreateToken(t.Context(), "CI", "secret", []model.Scope{model.ScopeRead}))
	require.EqualValues(t, []model.Scope{model.ScopeRead}, Must(f.Access.Bearer(t.Context(), "secret")).Scopes)

	require.NoError(t, f.Access.RemoveToken(t.Context(), token.ID))
	_, err := f.Access.Bearer(t.Context(), "secret")
	require.Equal(t, model.Unauthorized, model.CodeOf(err))
}

func TestARunsTokenEndsWithTheRun(t *testing.T) {
	f := New(t)
	claim := NewClaim()
	run := Must(f.Claim(t.Context(), f.NewTask(f.NewWorkspace()).ID, claim))
	require.Equal(t, run.ID, Must(f.Access.Bearer(t.Context(), claim.Token)).Run.ID)

	f.End(run, Lost)
	_, err := f.Access.Bearer(t.Context(), claim.Token)
	require.Equal(t, model.Unauthorized, model.CodeOf(err))
}
