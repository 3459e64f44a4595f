package model

import "time"

// Heartbeat is an agent that is shown its news at intervals.
type Heartbeat struct {
	AgentID, AgentName, CompanyID       string
	Seconds                             int64
	LookedAt                            Time
	LastEvent, LastComment, LastMessage int64
	Streak                              int
}

// Due returns the time of the next beat. After the clock was set back, that is now.
func (h Heartbeat) Due(now time.Time) time.Time {
	if now.Before(h.LookedAt.Time().Add(-time.Minute)) {
		return now
	}
	return h.LookedAt.Time().Add(time.Duration(h.Seconds) * time.Second)
}
