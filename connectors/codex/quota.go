package codex

import (
	"cmp"
	"time"

	"github.com/agentco/agentco/connectors"
)

// planLimit is the id of the limit that all models share. Any other limit is one model's own.
const planLimit = "codex"

// rateLimits comes after each model call. Without a subscription it has no windows.
type rateLimits struct {
	LimitID, LimitName string
	Primary, Secondary *window
}

type window struct {
	UsedPercent        float64
	WindowDurationMins int64
	// ResetsAt is in Unix seconds.
	ResetsAt int64
}

func (r rateLimits) quota() []connectors.QuotaWindow {
	var model string
	if r.LimitID != planLimit {
		model = cmp.Or(r.LimitName, r.LimitID)
	}
	var quota []connectors.QuotaWindow
	for _, w := range []*window{r.Primary, r.Secondary} {
		if w == nil {
			continue
		}
		quota = append(quota, connectors.QuotaWindow{
			Name: connectors.WindowName(w.WindowDurationMins, model), Minutes: w.WindowDurationMins,
			UsedPercent: w.UsedPercent, ResetAt: time.Unix(w.ResetsAt, 0),
		})
	}
	return quota
}
