package model

import (
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// CheckModel refuses a model name that a CLI could take for an option.
func CheckModel(model *string) error {
	*model = strings.TrimSpace(*model)
	if strings.HasPrefix(*model, "-") || strings.ContainsFunc(*model, unicode.IsControl) {
		return FieldErrorf("model", "is %q, which is not the name of a model.", *model)
	}
	return nil
}

// The years that a date may have. One outside them is a slip of the keys, such as 27 for 2027.
const (
	FirstYear = 1970
	LastYear  = 9999
)

// CheckYear refuses a date whose year is not between FirstYear and LastYear.
func CheckYear(field string, date time.Time) error {
	if year := date.Year(); year < FirstYear || year > LastYear {
		return FieldErrorf(field, "has the year %d. Write all four digits of a year from %d to %d.", year, FirstYear, LastYear)
	}
	return nil
}

func CheckDay(field string, day **string) error {
	*day = OrNil(OrZero(*day))
	if *day == nil {
		return nil
	}
	if _, err := time.Parse(time.DateOnly, **day); err != nil {
		return FieldErrorf(field, "is %q, and must be a day such as 2027-03-31.", **day)
	}
	return nil
}

const (
	MaxNameLength = 500
	// MaxDepth bounds the nesting of tasks, goals and reporting lines.
	MaxDepth = 64
)

// CheckName trims a name or title, and refuses one that is not a line of text.
func CheckName(field string, name *string) error {
	*name = strings.TrimSpace(*name)
	switch {
	case *name == "":
		return FieldErrorf(field, "is required.")
	case utf8.RuneCountInString(*name) > MaxNameLength:
		return FieldErrorf(field, "is longer than %d characters.", MaxNameLength)
	case strings.ContainsFunc(*name, func(r rune) bool { return r != '\t' && unicode.IsControl(r) }):
		return FieldErrorf(field, "must be one line, without control characters.")
	}
	return nil
}

func CheckGiven(field, text string) error {
	if IsBlank(text) {
		return FieldErrorf(field, "is required.")
	}
	return nil
}

// CheckEffort takes any one word, since each CLI and model has levels of its own.
func CheckEffort(effort *string) error {
	*effort = strings.ToLower(strings.TrimSpace(*effort))
	if len(*effort) > 40 || strings.ContainsFunc(*effort, func(r rune) bool { return r < 'a' || r > 'z' }) {
		return FieldErrorf("effort", "is %q, and must be one word, such as low or high.", OneLine(*effort, 100))
	}
	return nil
}
