package model

import "time"

func Month(at Time) string { return string(at[:len("2006-01")]) }

// Time is an instant as it is stored and sent: RFC 3339 in UTC, with milliseconds.
type Time string

// Never is later than any real Time.
const Never Time = "9999-01-01T00:00:00.000Z"

// At returns t as a Time.
func At(t time.Time) Time { return Time(t.UTC().Format("2006-01-02T15:04:05.000Z")) }

// Time returns the instant, or the zero time for an empty Time.
func (t Time) Time() time.Time {
	parsed, _ := time.Parse(time.RFC3339, string(t))
	return parsed
}
