package api

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"github.com/agentco/agentco/db/model"
)

// Huma learns a field's values only from an enum tag. This file gives it those of
// each model.Enum instead, for validation and for the OpenAPI document alike.

// withEnums gives each parameter the values of its type.
type withEnums struct{ huma.Registry }

func (r withEnums) Schema(t reflect.Type, allowRef bool, hint string) *huma.Schema {
	schema := r.Registry.Schema(t, allowRef, hint)
	setValues(schema, model.ValuesOf(t))
	return schema
}

// MarshalJSON writes the schemas, as the registry within would.
func (r withEnums) MarshalJSON() ([]byte, error) { return json.Marshal(r.Map()) }

// addEnumsToBodies does the same for the fields of bodies, which huma does not ask
// withEnums about. It is called once every route is registered.
func addEnumsToBodies(schemas huma.Registry) {
	for name, schema := range schemas.Map() {
		for _, field := range reflect.VisibleFields(schemas.TypeFromRef(schemaPrefix + name)) {
			property, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			setValues(schema.Properties[property], model.ValuesOfField(field))
		}
	}
}

func setValues(schema *huma.Schema, values []string) {
	if schema == nil || len(values) == 0 {
		return
	}
	if schema.Items != nil {
		schema = schema.Items
	}
	schema.Enum = nil
	for _, value := range values {
		schema.Enum = append(schema.Enum, value)
	}
	if schema.Nullable {
		schema.Enum = append(schema.Enum, nil)
	}
	schema.PrecomputeMessages()
}
