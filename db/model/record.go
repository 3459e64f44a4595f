package model

// Location is a record's id and its company's, which is empty where it has none.
type Location struct{ ID, CompanyID string }

// Record is what every stored record has.
type Record struct {
	Seq       int64  `json:"-"`
	ID        string `json:"id"`
	CreatedAt Time   `json:"createdAt" format:"date-time"`
	UpdatedAt Time   `json:"updatedAt" format:"date-time"`
}

func (r Record) Position() int64 { return r.Seq }

type Positioned interface{ Position() int64 }

// Edit changes a record's fields inside the transaction that stores them. For
// a new record it starts from the defaults.
type Edit[F any] func(*F) error

// Named is a record's id with its name.
type Named struct{ ID, Name string }
