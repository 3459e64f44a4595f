package model_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

func TestARefusedValueIsToldWhichAreAllowed(t *testing.T) {
	require.NoError(t, model.CheckEnum("priority", model.PriorityLow))
	require.EqualError(t, model.CheckEnum("priority", model.Priority("asap")), `priority is "asap", and must be one of urgent, high, medium, low.`)
	require.EqualError(t, model.CheckEnum("priority", model.PriorityLow, model.PriorityLow), `priority is "low", and must be one of urgent, high, medium.`)
}

func TestAFieldHasTheValuesOfItsTypeUnlessATagNarrowsThem(t *testing.T) {
	type request struct {
		Plain   model.Unit
		Pointer *model.Unit
		List    []model.Unit
		Except  model.Priority `except:"urgent,low"`
		Only    model.Priority `enum:"low"`
		Open    model.Priority `enum:""`
		Text    string
	}
	found := map[string][]string{}
	for field := range reflect.TypeFor[request]().Fields() {
		found[field.Name] = model.ValuesOfField(field)
	}
	units := []string{"usd", "tokens"}
	require.Equal(t, map[string][]string{
		"Plain": units, "Pointer": units, "List": units, "Except": {"high", "medium"}, "Only": {"low"}, "Open": nil, "Text": nil,
	}, found)
}
