//go:build unix

// Package runs_test checks when a task starts, and what its agent is given.
package runs_test

import (
	"testing"

	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

func start(t *testing.T, env ...string) *harness.Company {
	t.Parallel()
	return harness.Start(t, env...).NewCompany()
}
