//go:build unix

// Package rest_test uses the API as a client would.
package rest_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

func start(t *testing.T, env ...string) *harness.Company {
	t.Parallel()
	return harness.Start(t, env...).NewCompany()
}

func requireProblem(t *testing.T, response harness.Response, status int, code model.Code, detail string) {
	t.Helper()
	require.Equal(t, status, response.Status, "%.500s", response.Body)
	require.Equal(t, "application/problem+json", response.Header.Get("Content-Type"))
	require.Equal(t, code, response.Problem().Code)
	require.Contains(t, response.Problem().Detail, detail)
}
