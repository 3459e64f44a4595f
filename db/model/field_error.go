package model

import (
	"cmp"
	"errors"
	"fmt"
)

// FieldFault says which field of a request an Error is about, so that a form can show it there in its own words.
type FieldFault struct {
	Field   string   `json:"field,omitempty" doc:"The field or parameter that was refused, such as title or criteria[1].command."`
	Reason  string   `json:"reason,omitempty" doc:"What is wrong with it, in words that follow its label in a form. Without it, show detail."`
	Minimum *float64 `json:"minimum,omitempty" doc:"For a number that is out of range: the least that it may be."`
	Maximum *float64 `json:"maximum,omitempty" doc:"For a number that is out of range: the most that it may be."`
}

// FieldErrorf refuses a field as Invalid. The message is the field's name and then the reason, which names no other field.
func FieldErrorf(field, format string, args ...any) error {
	reason := fmt.Sprintf(format, args...)
	return &Error{Code: Invalid, Message: field + " " + reason, Fault: FieldFault{Field: field, Reason: reason}}
}

// RangeError refuses a number that is not between least and most, which are whole.
func RangeError(field string, value any, least, most float64) error {
	reason := fmt.Sprintf("must be between %.0f and %.0f.", least, most)
	return &Error{
		Code:    Invalid,
		Message: fmt.Sprintf("%s is %v, and %s", field, value, reason),
		Fault:   FieldFault{Field: field, Reason: reason, Minimum: &least, Maximum: &most},
	}
}

// ErrorAt says which field a refusal is about, and leaves its message as it is. Give it a reason
// if that message is not fit for a form. It returns nil, and an error that is no refusal, unchanged.
func ErrorAt(field, reason string, err error) error {
	refusal, ok := errors.AsType[*Error](err)
	if !ok {
		return err
	}
	marked := *refusal
	marked.Fault.Field = field
	marked.Fault.Reason = cmp.Or(reason, refusal.Fault.Reason)
	return &marked
}
