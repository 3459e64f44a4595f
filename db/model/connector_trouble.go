package model

import (
	"fmt"
	"slices"
	"time"

	"github.com/agentco/agentco/connectors"
)

// DefaultOutagePause is the first pause before a connector in trouble is tried again.
const DefaultOutagePause = 5 * time.Second

// OutagePause is a first pause. All the times of waiting for something to be mended are multiples of it.
type OutagePause time.Duration

// After returns the pause after so many tries in vain. It doubles, and by default ends at five minutes.
func (p OutagePause) After(failures int) time.Duration {
	return min(time.Duration(p)<<min(failures, 10), 60*time.Duration(p))
}

// AfterRateLimit returns the pause for a rate limit that names no reset, after so many in a row: by default from a minute to four hours.
func (p OutagePause) AfterRateLimit(limits int) time.Duration {
	return min(12*time.Duration(p)<<min(limits, 10), 2880*time.Duration(p))
}

// Turn is how long a task whose probe has failed lets others go first, in case the fault is in its own conversation.
func (p OutagePause) Turn() time.Duration { return time.Duration(p) / 5 }

// Patience is how long an outage lasts before the person is told: by default an hour.
func (p OutagePause) Patience() time.Duration { return 720 * time.Duration(p) }

// Recheck is how long a broken target that has not moved rests before it is tried again: by default a quarter of an hour.
func (p OutagePause) Recheck() time.Duration { return 180 * time.Duration(p) }

// CallsOfProgress is how many tool calls show that a run has got on before it met a trouble. One that only looks around,
// and then fails at the same answer as the last, makes fewer.
const CallsOfProgress = 10

// MaxFalseAlarms is how often in a row a task may find a trouble that other tasks do not have. With its pauses, that of an outage takes about an hour.
func (t Trouble) MaxFalseAlarms() int {
	if t == TroubleSignIn {
		return 3
	}
	return 16
}

// TroubleInWords says what is wrong with a connector, and what follows.
func (c Connector) TroubleInWords() string {
	if c.Trouble == TroubleSignIn {
		return c.TroubleDetail
	}
	return fmt.Sprintf("The model of %s has been unavailable since %s. It is tried again at %s.", c.Name, OrZero(c.TroubleSince), OrZero(c.ProbeAt))
}

// TroubleApproval returns the inbox item that tells a company of a connector's trouble.
func (c Connector) TroubleApproval(companyID string) Approval {
	a := Approval{CompanyID: companyID, Kind: ApprovalConnector, SubjectID: c.ID, Details: PayloadOf(map[string]Trouble{"status": c.Trouble})}
	a.Title, a.Body = "Sign in to "+c.Name, c.TroubleDetail
	if c.Trouble == TroubleUnavailable {
		a.Title = c.Name + " has been unavailable for a long time"
	}
	a.Body += "\n\nIt is tried again every few minutes, and this goes when it works. Approve to try it now."
	return a
}

const minutesInWeek = 7 * 24 * 60

// MergeQuota returns the windows that have not been reset, each as it was reported last.
func MergeQuota(known, reported []connectors.QuotaWindow, now Time) JSONList[connectors.QuotaWindow] {
	merged := JSONList[connectors.QuotaWindow]{}
	for _, window := range slices.Concat(known, reported) {
		if i := slices.IndexFunc(merged, func(old connectors.QuotaWindow) bool { return old.Name == window.Name }); i >= 0 {
			merged[i] = window
		} else {
			merged = append(merged, window)
		}
	}
	return slices.DeleteFunc(merged, func(window connectors.QuotaWindow) bool { return At(window.ResetAt) <= now })
}

// ReservedTill returns when the last weekly quota that has reached the person's limit is reset, or nil.
func (c Connector) ReservedTill() (until *Time) {
	for _, window := range c.Quota {
		// A CLI may give the length of a week a minute short.
		if c.WeeklyLimitPercent != nil && window.Minutes >= minutesInWeek-1 && window.UsedPercent >= float64(*c.WeeklyLimitPercent) {
			until = new(max(OrZero(until), At(window.ResetAt)))
		}
	}
	return until
}

// ReservedInWords says why a connector that has passed the person's limit starts nothing.
func (c Connector) ReservedInWords() string {
	return fmt.Sprintf("%s has used %d%% of its week or more, and the rest is kept for you until %s.", c.Name, OrZero(c.WeeklyLimitPercent), OrZero(c.ReservedUntil))
}
