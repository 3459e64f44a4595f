package engine

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

func TestPendingStopsAreStoredInOrderOnceTheDatabaseIsBack(t *testing.T) {
	var stops pendingStops
	var stored []string
	away := true
	stops.add(func() error { return model.Errorf(model.NotFound, "The task has gone.") })
	for _, name := range []string{"first", "second"} {
		stops.add(func() error {
			if away {
				return model.Errorf(model.Unavailable, "The database is locked.")
			}
			stored = append(stored, name)
			return nil
		})
	}
	require.Error(t, stops.flush())
	away = false
	require.NoError(t, stops.flush())
	require.NoError(t, stops.flush())
	require.Equal(t, []string{"first", "second"}, stored)
}
