package model

import (
	"crypto/rand"
	"errors"
)

// Outage is a time in which the database takes no writes.
type Outage struct {
	Reference string `json:"reference" doc:"It is also in the log."`
	Since     Time   `json:"since" format:"date-time"`
	Detail    string `json:"detail"`
	// Damaged is set for one that does not pass by itself.
	Damaged bool `json:"damaged"`
}

func (o *Outage) Refusal() error {
	return &Error{Code: Unavailable, Message: o.Detail + " Reference: " + o.Reference + ".", Reference: o.Reference}
}

// InOutage reports whether an error is that of an outage.
func InOutage(err error) bool {
	refusal, ok := errors.AsType[*Error](err)
	return ok && refusal.Reference != ""
}

// NewReference returns an id by which a person finds a fault in the log.
func NewReference() string { return rand.Text()[:10] }
