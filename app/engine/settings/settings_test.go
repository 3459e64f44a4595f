package settings

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestTheEnvironmentIsOverWhatIsStoredAndThatOverTheDefault(t *testing.T) {
	t.Setenv("AGENTCO_MAX_RUNS", "3")
	t.Setenv("AGENTCO_LEASE_TTL", "")
	t.Setenv("AGENTCO_STOP_GRACE", "")
	values, err := resolve(map[string]string{"maxRuns": "5", "leaseTtl": "1m"})
	require.NoError(t, err)
	require.Equal(t, 3, values.MaxRuns)
	require.Equal(t, "AGENTCO_MAX_RUNS", values.Overridden["maxRuns"])
	require.Equal(t, time.Minute, values.LeaseTTL)
	require.Equal(t, 5*time.Second, values.StopGrace)
}

func TestABadValueIsRefusedByTheNameOfItsSource(t *testing.T) {
	t.Setenv("AGENTCO_LEASE_TTL", "")
	_, err := resolve(map[string]string{"leaseTtl": "30"})
	require.ErrorContains(t, err, `leaseTtl is "30", and must be a duration`)

	t.Setenv("AGENTCO_MAX_RUNS", "-1")
	_, err = resolve(nil)
	require.ErrorContains(t, err, `AGENTCO_MAX_RUNS is "-1"`)
}
