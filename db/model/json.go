package model

import (
	"encoding/json"
	"fmt"
)

// JSONList is a list that is stored as a JSON array.
type JSONList[T any] []T

// Strings is the commonest JSONList.
type Strings = JSONList[string]

// JSONText returns the list as it is stored. A nil list is an empty array.
func (l JSONList[T]) JSONText() (string, error) {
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

// JSONText returns the object as it is stored, or "" for none.
func (p Payload) JSONText() (string, error) { return string(p), nil }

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
