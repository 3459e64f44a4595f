//go:build unix

// Package limits_test goes past each limit, and checks the refusal and what it costs.
package limits_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

func start(t *testing.T) *harness.Company {
	t.Parallel()
	return harness.Start(t).NewCompany()
}

func assertRefused(t *testing.T, response harness.Response, status int, code model.Code, detail string) {
	t.Helper()
	assert.Equal(t, status, response.Status, "%.300s", response.Body)
	assert.Equal(t, code, response.Problem().Code)
	assert.Contains(t, response.Problem().Detail, detail)
}

// liveRun returns a run that waits, and a client with its token.
func liveRun(c *harness.Company) (model.Run, harness.Client) {
	run := c.Said(c.Assign(c.Script(`printf %s "$AGENTCO_TOKEN" > token; echo working; sleep 600`)).ID, "working")
	return run, c.As(c.Read("token"))
}
