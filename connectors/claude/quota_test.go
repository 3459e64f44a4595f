package claude

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
)

func TestLimitOfOneModelIsAWindowOfItsOwn(t *testing.T) {
	reset := time.Unix(time.Now().Add(time.Hour).Unix(), 0)
	events := talk(t, newRequest(t, connectors.Auto), fmt.Sprintf(`{"type":"rate_limit_event","rate_limit_info":{"status":"rejected",`+
		`"rateLimitType":"seven_day_opus","resetsAt":%[1]d,"unifiedWindows":{"seven_day":{"utilization":0.57,"resetsAt":%[1]d}}}}`, reset.Unix()),
	).events[connectors.EventQuota]
	require.Len(t, events, 1)
	assert.Equal(t, []connectors.QuotaWindow{
		{Name: "week", Minutes: connectors.Week, UsedPercent: 57, ResetAt: reset},
		{Name: "week, Opus", Minutes: connectors.Week, UsedPercent: 100, ResetAt: reset},
	}, events[0].Quota)
}
