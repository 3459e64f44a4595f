package sqlite

import (
	"database/sql/driver"
	"maps"
	"reflect"
	"slices"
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

// Columns maps column names to values.
type Columns map[string]any

// ColumnsOf returns the fields of a struct as columns, but for those that are
// tagged `stored:"apart"`.
func ColumnsOf(fields any) Columns {
	values := Columns{}
	for field, value := range reflect.ValueOf(fields).Fields() {
		if field.Tag.Get("stored") != "apart" {
			values[columnName(field.Name)] = value.Interface()
		}
	}
	return values
}

func (c Columns) With(name string, value any) Columns {
	c[name] = value
	return c
}

// jsonColumn is a value that is stored as JSON text.
type jsonColumn interface {
	// JSONText returns "" for NULL.
	JSONText() (string, error)
}

// jsonValue hands a jsonColumn to the driver, of which the records know nothing.
type jsonValue struct{ column jsonColumn }

// Value implements driver.Valuer.
func (v jsonValue) Value() (driver.Value, error) {
	text, err := v.column.JSONText()
	if err != nil {
		return nil, err
	}
	if text == "" {
		return nil, nil //nolint:nilnil // This is SQL's NULL.
	}
	return text, nil
}

// bind returns the arguments of a statement as the driver takes them.
func bind(args []any) []any {
	bound := slices.Clone(args)
	for i, arg := range bound {
		if column, ok := arg.(jsonColumn); ok {
			bound[i] = jsonValue{column}
		}
	}
	return bound
}

// Blob keeps an empty file from being stored as NULL.
func Blob(content []byte) []byte {
	if content == nil {
		return []byte{}
	}
	return content
}

func (c Columns) split() (names []string, values []any) {
	names = slices.Sorted(maps.Keys(c))
	for _, name := range names {
		values = append(values, c[name])
	}
	return names, values
}
