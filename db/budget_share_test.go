package db_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/dbtest"
	"github.com/agentco/agentco/db/model"
)

func TestTheSharesOfLiveRunsAddUpToTheBudget(t *testing.T) {
	f := newFixture(t)
	first := f.Spend(f.StartRun(f.NewTask(f.NewWorkspace())), 200, 2)
	require.Zero(t, dbtest.Must(f.Share(t.Context(), first)))

	dbtest.Must(f.UpdateCompany(t.Context(), f.Acme.ID, dbtest.Set[model.CompanyFields](dbtest.Fields{"budgetMonthlyUsd": 10, "budgetMonthlyTokens": 1000})))
	second := f.StartRun(f.NewTask(f.NewWorkspace()))
	require.Equal(t, model.Allowance{Tokens: new(int64(600)), USD: new(6.0)}, dbtest.Must(f.Share(t.Context(), first)))
	require.Equal(t, model.Allowance{Tokens: new(int64(400)), USD: new(4.0)}, dbtest.Must(f.Share(t.Context(), second)))
}
