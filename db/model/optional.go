package model

// OrZero returns what p points at, or the zero value for nil.
func OrZero[T any](p *T) (value T) {
	if p != nil {
		return *p
	}
	return value
}

// OrNil is the reverse of orZero.
func OrNil[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
