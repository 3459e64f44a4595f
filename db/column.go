package db

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"time"
	"unicode"
)

// Time is an instant as it is stored and sent: RFC 3339 in UTC, with milliseconds.
type Time string

// At returns t as a Time.
func At(t time.Time) Time { return Time(t.UTC().Format("2006-01-02T15:04:05.000Z")) }

// Time returns the instant, or the zero time for an empty Time.
func (t Time) Time() time.Time {
	parsed, _ := time.Parse(time.RFC3339, string(t))
	return parsed
}

// JSONList is a list that is stored as a JSON array.
type JSONList[T any] []T

// Strings is the commonest JSONList.
type Strings = JSONList[string]

// Value implements driver.Valuer.
func (l JSONList[T]) Value() (driver.Value, error) {
	text, err := json.Marshal(append([]T{}, l...))
	return string(text), err
}

// Scan implements sql.Scanner.
func (l *JSONList[T]) Scan(src any) error { return json.Unmarshal(fmt.Append(nil, src), l) }

// UnmarshalJSON replaces the list. By default its elements would be merged into the old ones.
func (l *JSONList[T]) UnmarshalJSON(text []byte) error {
	*l = nil
	return json.Unmarshal(text, (*[]T)(l))
}

// Payload is a JSON object, kept as text.
type Payload json.RawMessage

// PayloadOf encodes v, which must be a struct or map of plain values.
func PayloadOf(v any) Payload {
	text, _ := json.Marshal(v) //nolint:errchkjson // Plain values always encode.
	return text
}

// Value implements driver.Valuer.
func (p Payload) Value() (driver.Value, error) {
	if len(p) == 0 {
		return nil, nil //nolint:nilnil // This is SQL's NULL.
	}
	return string(p), nil
}

// Scan implements sql.Scanner.
func (p *Payload) Scan(src any) error {
	text, _ := src.(string)
	*p = Payload(text)
	return nil
}

// MarshalJSON implements json.Marshaler.
func (p Payload) MarshalJSON() ([]byte, error) { return json.RawMessage(p).MarshalJSON() }

// UnmarshalJSON implements json.Unmarshaler.
func (p *Payload) UnmarshalJSON(text []byte) error { return (*json.RawMessage)(p).UnmarshalJSON(text) }

// columnName turns a field's name into its column's: OwnerAgentID is owner_agent_id.
func columnName(field string) string {
	var name strings.Builder
	afterLower := false
	for _, r := range field {
		if afterLower && unicode.IsUpper(r) {
			name.WriteByte('_')
		}
		afterLower = unicode.IsLower(r)
		name.WriteRune(unicode.ToLower(r))
	}
	return name.String()
}

// columns maps column names to values.
type columns map[string]any

// columnsOf returns the fields of a struct as columns, but for those that are
// tagged `stored:"apart"`.
func columnsOf(fields any) columns {
	values := columns{}
	for field, value := range reflect.ValueOf(fields).Fields() {
		if field.Tag.Get("stored") != "apart" {
			values[columnName(field.Name)] = value.Interface()
		}
	}
	return values
}

func (c columns) with(name string, value any) columns {
	c[name] = value
	return c
}

// orZero returns what p points at, or the zero value for nil.
func orZero[T any](p *T) (value T) {
	if p != nil {
		return *p
	}
	return value
}

// orNull is the reverse of orZero.
func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
