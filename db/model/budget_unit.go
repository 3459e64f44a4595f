package model

import (
	"fmt"
	"math"
	"strings"

	"github.com/dustin/go-humanize"
)

// Unit is what a limit counts.
//
//agentco:enum
type Unit string

// The units.
const (
	UnitUSD    Unit = "usd"
	UnitTokens Unit = "tokens"
)

const (
	mostUSD    = 1e9
	mostTokens = 1e13
)

// Amount writes dollars or tokens for people.
func (u Unit) Amount(value float64) string {
	switch {
	case u == UnitTokens:
		return humanize.Commaf(math.Round(value)) + " tokens"
	case value > 0 && value < 0.01:
		return "$" + strings.TrimRight(fmt.Sprintf("%.6f", max(value, 1e-6)), "0")
	default:
		return fmt.Sprintf("$%.2f", value)
	}
}

// CheckBudget refuses limits that make no sense. Its fields' names start with prefix.
func CheckBudget(prefix string, usd *float64, tokens *int64) error {
	if err := UnitUSD.Check(prefix+"Usd", OrZero(usd)); err != nil {
		return err
	}
	return UnitTokens.Check(prefix+"Tokens", float64(OrZero(tokens)))
}

func (u Unit) most() float64 {
	if u == UnitTokens {
		return mostTokens
	}
	return mostUSD
}

// Check refuses a value that cannot be a limit.
func (u Unit) Check(field string, value float64) error {
	switch {
	case !(value >= 0 && value <= u.most()):
		return RangeError(field, value, 0, u.most())
	case u == UnitTokens && value != math.Trunc(value):
		return FieldErrorf(field, "is %v, and must be a whole number of tokens.", value)
	}
	return nil
}
