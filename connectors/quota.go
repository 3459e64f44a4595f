package connectors

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
	"unicode"
)

// The lengths of the usual windows of a quota, in minutes.
const (
	FiveHours = 5 * 60
	Week      = 7 * 24 * 60
)

// The most that is believed of a quota.
const (
	maxWindows    = 8
	maxWindowName = 60
	longestWindow = 366 * 24 * time.Hour
)

// WindowName names a window by its length, and by its model if it limits only one: "5 hours", "week, Opus".
func WindowName(minutes int64, model string) string {
	const hour, day = 60, 24 * 60
	var name string
	switch {
	case minutes <= 0:
		name = "quota"
	case minutes == Week:
		name = "week"
	case minutes == day:
		name = "day"
	case minutes == hour:
		name = "hour"
	case minutes%day == 0:
		name = fmt.Sprintf("%d days", minutes/day)
	case minutes%hour == 0:
		name = fmt.Sprintf("%d hours", minutes/hour)
	default:
		name = fmt.Sprintf("%d minutes", minutes)
	}
	if model != "" {
		name += ", " + model
	}
	return name
}

// QuotaReporter emits a run's EventQuota. Its zero value is ready, and one goroutine uses it.
type QuotaReporter struct {
	last []QuotaWindow
}

// Report emits the windows that can be true, unless there are none or they are those of the last report.
// Of two with one name the first counts.
func (q *QuotaReporter) Report(emit func(Event), windows []QuotaWindow) {
	var kept []QuotaWindow
	for _, window := range windows {
		repeated := slices.ContainsFunc(kept, func(other QuotaWindow) bool { return other.Name == window.Name })
		if repeated || len(kept) == maxWindows || !window.believable(time.Now()) {
			continue
		}
		// Use can run past a limit. The rounding removes what multiplying a fraction by 100 leaves.
		window.UsedPercent = math.Round(min(window.UsedPercent, 100)*100) / 100
		kept = append(kept, window)
	}
	if len(kept) == 0 || slices.Equal(kept, q.last) {
		return
	}
	q.last = kept
	emit(Event{Type: EventQuota, Quota: slices.Clone(kept)})
}

// believable wants a reset that is yet to come, since a window without one could hold work back for ever.
// A long name is not cut, which could leave half of a secret.
func (w QuotaWindow) believable(now time.Time) bool {
	return w.Name != "" && len(w.Name) <= maxWindowName && !strings.ContainsFunc(w.Name, unicode.IsControl) &&
		0 <= w.Minutes && w.Minutes <= int64(longestWindow.Minutes()) &&
		w.UsedPercent >= 0 && // This way round it also catches NaN.
		w.ResetAt.After(now) && w.ResetAt.Before(now.Add(longestWindow))
}
