package db_test

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/agentco/agentco/db/dbtest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fixture lets the tests of this package add methods of their own.
type fixture struct{ *dbtest.Fixture }

func newFixture(t *testing.T) *fixture { return &fixture{dbtest.New(t)} }
