package report

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestDayWhoseMidnightIsSkippedBeginsWhenTheClocksChange(t *testing.T) {
	santiago, err := time.LoadLocation("America/Santiago")
	require.NoError(t, err)
	require.Equal(t, daySpan{date: "2024-09-07", start: "2024-09-07T04:00:00.000Z", end: "2024-09-08T04:00:00.000Z"}, spanOf(2024, time.September, 7, santiago))
	require.Equal(t, daySpan{date: "2024-09-08", start: "2024-09-08T04:00:00.000Z", end: "2024-09-09T03:00:00.000Z"}, spanOf(2024, time.August, 39, santiago))
}
