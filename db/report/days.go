package report

import (
	"time"

	"github.com/agentco/agentco/db/model"
)

// daySpan is a date, from its start up to its end.
type daySpan struct {
	date       string
	start, end model.Time
}

// dayOf returns the day that has t, in t's time zone.
func dayOf(t time.Time) daySpan {
	year, month, day := t.Date()
	return spanOf(year, month, day, t.Location())
}

// spanOf returns a date of a time zone. Its day may be outside the month, as for time.Date.
func spanOf(year int, month time.Month, day int, zone *time.Location) daySpan {
	begins := func(day int) model.Time {
		midnight := time.Date(year, month, day, 0, 0, 0, 0, zone)
		if midnight.Hour() == 23 {
			// The clocks skip this midnight, and the day begins when they do.
			_, midnight = midnight.ZoneBounds()
		}
		return model.At(midnight)
	}
	return daySpan{time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), begins(day), begins(day + 1)}
}

// noonOf returns an instant of a date, which every time zone has.
func noonOf(date string, zone *time.Location) (time.Time, error) {
	return time.ParseInLocation(time.DateTime, date+" 12:00:00", zone)
}
