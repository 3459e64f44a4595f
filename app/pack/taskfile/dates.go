package taskfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// dateForms match a whole cell that is a date, with or without a time.
var dateForms = sync.OnceValue(func() (forms []*regexp.Regexp) {
	const year, month, day, monthName = `(?P<year>\d{4}|\d\d)`, `(?P<month>\d\d?)`, `(?P<day>\d\d?)`, `(?P<month>\pL+)\.?`
	for _, form := range []string{
		`(?P<year>\d{4})[-/.]?(?P<month>\d\d)[-/.]?(?P<day>\d\d)`,
		`(?P<year>\d{4})[-/.]` + month + `[-/.]` + day,
		day + `[-/.]` + month + `[-/.]` + year,
		month + `/` + day + `/` + year,
		`(?:\pL+,? )?` + day + `[-/. ]+(?:de )?` + monthName + `[-/, ]+(?:de )?` + year,
		`(?:\pL{3,},? )?` + monthName + ` ` + day + `,? ` + year,
	} {
		forms = append(forms, regexp.MustCompile(`^`+form+`(?:[T, ]+\d\d?:\d\d.*)?$`))
	}
	return forms
})

// monthStarts are how the names of each month begin, folded, in the languages of the vocabulary.
var monthStarts = [12]string{
	"jan ene", "feb fev", "mar mrz", "apr abr avr", "may mai", "jun juin", "jul juil", "aug ago aou", "sep set", "oct okt out", "nov", "dec dez dic",
}

// isPastDate reports whether a text is a day that has come, by any order of day and month.
// A later day is a plan, and one up to 1970 is how programs write that there is no date.
func isPastDate(text string, now time.Time) bool {
	// Elsewhere it may be tomorrow already.
	latest := now.AddDate(0, 0, 1)
	return slices.ContainsFunc(datesIn(text), func(date time.Time) bool { return date.Year() > 1970 && date.Before(latest) })
}

// datesIn returns each day that a text can stand for.
func datesIn(text string) (dates []time.Time) {
	if number, err := strconv.ParseInt(text, 10, 64); err == nil {
		switch len(text) {
		case 10:
			return []time.Time{time.Unix(number, 0)}
		case 13:
			return []time.Time{time.UnixMilli(number)}
		}
	}
	for _, form := range dateForms() {
		parts := form.FindStringSubmatch(text)
		if parts == nil {
			continue
		}
		year, _ := strconv.Atoi(parts[form.SubexpIndex("year")])
		day, _ := strconv.Atoi(parts[form.SubexpIndex("day")])
		month := monthOf(parts[form.SubexpIndex("month")])
		if len(parts[form.SubexpIndex("year")]) == 2 {
			year += 2000
		}
		// time.Date carries a day or a month that does not exist over into the next.
		if date := time.Date(year, month, day, 0, 0, 0, 0, time.UTC); date.Month() == month && date.Day() == day {
			dates = append(dates, date)
		}
	}
	return dates
}

// monthOf takes a number or a name, and returns 0 for anything else.
func monthOf(text string) time.Month {
	if number, err := strconv.Atoi(text); err == nil {
		return time.Month(number)
	}
	name := fold(text)
	for i, starts := range monthStarts {
		if slices.ContainsFunc(strings.Fields(starts), func(start string) bool { return strings.HasPrefix(name, start) }) {
			return time.Month(i + 1)
		}
	}
	return 0
}
