package model

import (
	"reflect"
	"slices"
	"strings"
)

// Enum is a string type with a fixed set of values. Mark such a type with the line
// "//agentco:enum", and "make generate" writes its Values from its constants.
type Enum interface{ Values() []string }

// CheckEnum refuses a value that its type does not have, or that is one of except.
func CheckEnum[T interface {
	~string
	Enum
}](field string, value T, except ...T) error {
	allowed := slices.DeleteFunc(value.Values(), func(name string) bool { return slices.Contains(except, T(name)) })
	if !slices.Contains(allowed, string(value)) {
		return FieldErrorf(field, "is %q, and must be one of %s.", value, strings.Join(allowed, ", "))
	}
	return nil
}

// ValuesOf returns the values of an Enum, or of what a pointer or a list holds. For any other type it returns nil.
func ValuesOf(t reflect.Type) []string {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	if t.Kind() != reflect.String {
		return nil
	}
	enum, ok := reflect.Zero(t).Interface().(Enum)
	if !ok {
		return nil
	}
	return enum.Values()
}

// ValuesOfField returns what a field of a request or an answer may hold, or nil for anything.
// Those are the values of its type, unless a tag says otherwise:
//
//	except:"a,b"  all but these
//	enum:"a,b"    only these
//	enum:""       anything
func ValuesOfField(field reflect.StructField) []string {
	if only, tagged := field.Tag.Lookup("enum"); tagged {
		if only == "" {
			return nil
		}
		return strings.Split(only, ",")
	}
	except := strings.Split(field.Tag.Get("except"), ",")
	return slices.DeleteFunc(ValuesOf(field.Type), func(value string) bool { return slices.Contains(except, value) })
}
