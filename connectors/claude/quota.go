package claude

import (
	"time"

	"github.com/agentco/agentco/connectors"
)

// rateLimit is what Claude Code has read from the headers of an answer to a subscription. Its own
// fields are about the window that is nearest to its limit, which RateLimitType names.
type rateLimit struct {
	Status        string
	RateLimitType string
	ResetsAt      int64
	Utilization   *float64

	UnifiedWindows map[string]window
}

type window struct {
	// Utilization is a fraction, and ResetsAt is in Unix seconds.
	Utilization *float64
	ResetsAt    int64
}

// knownWindows leaves out "overage", which is money spent beyond the subscription.
var knownWindows = []struct {
	key     string
	minutes int64
	model   string
}{
	{"five_hour", connectors.FiveHours, ""},
	{"seven_day", connectors.Week, ""},
	{"seven_day_opus", connectors.Week, "Opus"},
	{"seven_day_sonnet", connectors.Week, "Sonnet"},
	// Claude Code does not say which model has this limit.
	{"seven_day_overage_included", connectors.Week, "one model"},
}

func (r rateLimit) quota() []connectors.QuotaWindow {
	var quota []connectors.QuotaWindow
	for _, known := range knownWindows {
		w := r.window(known.key)
		if w.Utilization == nil {
			continue
		}
		quota = append(quota, connectors.QuotaWindow{
			Name: connectors.WindowName(known.minutes, known.model), Minutes: known.minutes,
			UsedPercent: *w.Utilization * 100, ResetAt: time.Unix(w.ResetsAt, 0),
		})
	}
	return quota
}

func (r rateLimit) window(key string) window {
	if w, listed := r.UnifiedWindows[key]; listed || key != r.RateLimitType {
		return w
	}
	if r.Status == "rejected" {
		return window{Utilization: new(1.0), ResetsAt: r.ResetsAt}
	}
	return window{Utilization: r.Utilization, ResetsAt: r.ResetsAt}
}
