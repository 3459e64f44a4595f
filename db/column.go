package db

import (
	"reflect"
	"strings"
	"unicode"
)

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
