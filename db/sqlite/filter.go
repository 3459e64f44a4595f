package sqlite

import "strings"

// Filter is a conjunction of conditions.
type Filter struct {
	Conditions  []string
	Args        []any
	NewestFirst bool
	// From, if set, is the FROM clause through which a page's rows r are found. seq is their position in it, if not r.seq.
	From, Seq string
}

// And adds a condition with one parameter, unless value is empty.
func (f Filter) And(condition, value string) Filter {
	if value != "" {
		f.Conditions, f.Args = append(f.Conditions, condition), append(f.Args, value)
	}
	return f
}

// AndOneOf adds the condition that a column has one of some values, unless there are none.
func AndOneOf[T ~string](f Filter, column string, values []T) Filter {
	if len(values) > 0 {
		f.Conditions = append(f.Conditions, column+" IN (?"+strings.Repeat(", ?", len(values)-1)+")")
		for _, value := range values {
			f.Args = append(f.Args, value)
		}
	}
	return f
}
