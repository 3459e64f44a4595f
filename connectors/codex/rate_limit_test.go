package codex

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestResetTimeIsLocalAndNeverEarly(t *testing.T) {
	zone := time.FixedZone("east", 2*60*60)
	now := time.Date(2026, 3, 30, 9, 0, 0, 0, zone)
	for message, want := range map[string]time.Time{
		"Usage limit. Try again at 3:04 PM.":               time.Date(2026, 3, 30, 15, 5, 0, 0, zone),
		"Upgrade or try again at Apr 2nd, 2026 12:30 AM.":  time.Date(2026, 4, 2, 0, 31, 0, 0, zone),
		"Upgrade or try again at Aug 21st, 2026 11:59 PM.": time.Date(2026, 8, 22, 0, 0, 0, 0, zone),
		"Usage limit. Try again later.":                    {},
	} {
		assert.Equal(t, want, resetTime(message, now), message)
	}
}
