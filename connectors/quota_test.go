package connectors

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func reported(reports ...[]QuotaWindow) (events []Event) {
	var reporter QuotaReporter
	for _, windows := range reports {
		reporter.Report(func(event Event) { events = append(events, event) }, windows)
	}
	return events
}

func TestQuotaThatCannotBeTrueIsNotReported(t *testing.T) {
	soon := time.Now().Add(time.Hour)
	for _, window := range []QuotaWindow{
		{Name: "", ResetAt: soon},
		{Name: strings.Repeat("x", maxWindowName+1), ResetAt: soon},
		{Name: "we\x1bek", ResetAt: soon},
		{Name: "week", ResetAt: soon, Minutes: -1},
		{Name: "week", ResetAt: soon, Minutes: math.MaxInt64},
		{Name: "week", ResetAt: soon, UsedPercent: -1},
		{Name: "week", ResetAt: soon, UsedPercent: math.NaN()},
		{Name: "week", ResetAt: time.Unix(0, 0)},
		{Name: "week", ResetAt: time.Unix(math.MaxInt64, 0)},
		{Name: "week", ResetAt: soon.Add(longestWindow)},
	} {
		assert.Empty(t, reported([]QuotaWindow{window}), "%+v", window)
	}
}

func TestQuotaIsBoundedAndReportedOnlyWhenItChanges(t *testing.T) {
	soon := time.Now().Add(time.Hour)
	var many []QuotaWindow
	for n := range 100 {
		many = append(many, QuotaWindow{Name: strconv.Itoa(n / 2), UsedPercent: math.Inf(1), ResetAt: soon})
	}
	events := reported(many, many, nil, many[:1])
	require.Len(t, events, 2)
	require.Len(t, events[0].Quota, maxWindows)
	assert.Equal(t, QuotaWindow{Name: "1", UsedPercent: 100, ResetAt: soon}, events[0].Quota[1])
}

func TestWindowIsNamedByItsLength(t *testing.T) {
	for minutes, want := range map[int64]string{0: "quota", 15: "15 minutes", 60: "hour", 300: "5 hours", 1440: "day", 10080: "week", 43200: "30 days"} {
		assert.Equal(t, want, WindowName(minutes, ""))
	}
}
