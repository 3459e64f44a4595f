package codex

import (
	"strings"
	"time"
)

// resetTime reads the end of a usage limit from Codex's message, which says
// "try again at 3:04 PM." for today and "try again at Jan 2nd, 2006 3:04 PM."
// otherwise, in local time. It returns zero if there is none.
func resetTime(message string, now time.Time) time.Time {
	_, when, _ := strings.Cut(message, "ry again at ")
	when, _, _ = strings.Cut(when, ".")
	when = strings.NewReplacer("st,", ",", "nd,", ",", "rd,", ",", "th,", ",").Replace(when)
	if !strings.Contains(when, ",") {
		when = now.Format("Jan 2, 2006 ") + when
	}
	reset, err := time.ParseInLocation("Jan 2, 2006 3:04 PM", when, now.Location())
	if err != nil {
		return time.Time{}
	}
	// The seconds were dropped, so the limit may last to the end of that minute.
	return reset.Add(time.Minute)
}
