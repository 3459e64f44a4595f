// Package schedule says when a cron expression fires in a time zone.
package schedule

import (
	"errors"
	"fmt"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no database of time zones that Go can read.

	cron "github.com/netresearch/go-cron"
)

// Schedule is a cron expression in a time zone.
type Schedule struct {
	// dial knows only the readings of a clock, which it is given as UTC. In a
	// real zone the library fires twice at a reading that occurs twice.
	dial *cron.SpecSchedule
	zone *time.Location
}

const (
	maxLength = 500
	allHours  = 1<<24 - 1
	// largestShift is more than any zone moves its clocks by for the summer.
	largestShift = 3 * time.Hour
)

// Zone returns the zone of an IANA name.
func Zone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, fmt.Errorf("%.60q is not an IANA time zone, such as Europe/Berlin or UTC", name)
	}
	return zone, nil
}

// Parse reads five fields, or a word such as @daily.
func Parse(expression string, zone *time.Location) (Schedule, error) {
	switch {
	case len(expression) > maxLength:
		return Schedule{}, fmt.Errorf("it is longer than %d characters", maxLength)
	case strings.Contains(expression, "="):
		return Schedule{}, errors.New("the time zone is a field of its own")
	}
	parsed, err := cron.MustNewParser(cron.Minute | cron.Hour | cron.Dom | cron.Month | cron.Dow | cron.Descriptor |
		// These make it read as in crontab.
		cron.DowOrDom | cron.StepWildcard | cron.LenientSteps).Parse(expression)
	if err != nil {
		return Schedule{}, err
	}
	dial, ok := parsed.(*cron.SpecSchedule)
	if !ok {
		return Schedule{}, errors.New("it names no time of day")
	}
	// The 29th of February can be eight years away.
	dial.Location, dial.MaxSearchYears = time.UTC, 9
	if dial.Next(time.Unix(0, 0).UTC()).IsZero() {
		return Schedule{}, errors.New("there is no such day")
	}
	return Schedule{dial, zone}, nil
}

// Next returns the first firing after an instant.
func (s Schedule) Next(after time.Time) (next time.Time) {
	// Around a change of the clocks, readings and instants are in different orders.
	for reading := s.dial.Next(s.reading(after).Add(-largestShift)); !reading.IsZero(); reading = s.dial.Next(reading) {
		if !next.IsZero() && reading.After(s.reading(next).Add(largestShift)) {
			break
		}
		for _, at := range s.firings(reading) {
			if at.After(after) && (next.IsZero() || at.Before(next)) {
				next = at
			}
		}
	}
	return next
}

// Upcoming returns some firings, starting with first.
func (s Schedule) Upcoming(first time.Time, count int) []time.Time {
	all := []time.Time{first}
	for len(all) < count {
		all = append(all, s.Next(all[len(all)-1]))
	}
	return all
}

func (s Schedule) offset(at time.Time) time.Duration {
	_, seconds := at.In(s.zone).Zone()
	return time.Duration(seconds) * time.Second
}

func (s Schedule) reading(at time.Time) time.Time { return at.UTC().Add(s.offset(at)) }

// firings returns the instants that a reading of the clock stands for. One that
// the clocks jump over comes when it would have without the jump. One that they
// repeat counts once, except in a schedule that fires in every hour.
func (s Schedule) firings(reading time.Time) []time.Time {
	const day = 24 * time.Hour
	byOld, byNew := reading.Add(-s.offset(reading.Add(-day))), reading.Add(-s.offset(reading.Add(day)))
	oldHolds, newHolds := s.reading(byOld).Equal(reading), s.reading(byNew).Equal(reading)
	switch {
	case newHolds && !oldHolds:
		return []time.Time{byNew}
	case newHolds && s.dial.Hour&allHours == allHours:
		return []time.Time{byOld, byNew}
	default:
		return []time.Time{byOld}
	}
}
