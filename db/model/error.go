package model

import (
	"errors"
	"fmt"
)

// Code is the machine-readable kind of an Error.
type Code string

// The kinds of error. Any other error is Internal.
const (
	Invalid       Code = "invalid"
	NotFound      Code = "not_found"
	Busy          Code = "busy"
	Conflict      Code = "conflict"
	Stale         Code = "stale"
	ResumeNotSafe Code = "resume_not_safe"
	Unauthorized  Code = "unauthorized"
	Forbidden     Code = "forbidden"
	TooLarge      Code = "too_large"
	Unavailable   Code = "unavailable"
	Internal      Code = "internal"
)

// Error is a refusal with a message for people.
type Error struct {
	Code    Code
	Message string
	// Reference, if set, is that of an outage.
	Reference string
	// Fault is set if it is about one field.
	Fault FieldFault
}

func (e *Error) Error() string { return e.Message }

// Errorf returns an Error whose message names the thing, the cause and the way out.
func Errorf(code Code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// CodeOf returns the code of err, or "" for nil.
func CodeOf(err error) Code {
	if err == nil {
		return ""
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return Internal
}
