package mcp

import (
	"context"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentco/agentco/db/model"
)

// The list of tools is sent with every request to the model, and the person pays for it. So it leaves out the
// tools and fields that a run has no use for. A call is still checked against the whole schema, and reaches
// any tool of the caller's roles: a resumed session may remember a longer list.

// uselessIf has the tools that a run is not shown if it lacks something. For a field, the tag "needs" says the same.
var uselessIf = map[string]model.Lack{
	"get_org_chart":  model.LacksColleagues,
	"list_channels":  model.LacksMessages,
	"read_messages":  model.LacksMessages,
	"request_budget": model.LacksBudget,
	"save_note":      model.LacksWorkspace,
	"propose_resume": model.LacksTask,
}

// list notes what a model is shown of a tool, if anything.
func list[In any](s *server, described sdk.Tool) {
	if slices.Contains(s.lacks, string(uselessIf[described.Name])) {
		return
	}
	schema := described.InputSchema.(*jsonschema.Schema).CloneSchemas()
	for _, field := range reflect.VisibleFields(reflect.TypeFor[In]()) {
		if slices.Contains(s.lacks, field.Tag.Get("needs")) {
			delete(schema.Properties, jsonName(field))
		}
	}
	dropChecks(schema)
	described.InputSchema = schema
	s.listed[described.Name] = &described
}

// dropChecks removes what only serves to check a call: that no other field is taken, and the range of a Go integer.
func dropChecks(schema *jsonschema.Schema) {
	schema.AdditionalProperties, schema.Minimum, schema.Maximum = nil, nil, nil
	if schema.Items != nil {
		dropChecks(schema.Items)
	}
	for _, field := range schema.Properties {
		dropChecks(field)
	}
}

// listUseful is middleware that answers tools/list with the listed tools, in the SDK's order, which is by name.
func (s *server) listUseful(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if err != nil {
			return nil, err
		}
		all, isList := result.(*sdk.ListToolsResult)
		if !isList {
			return result, nil
		}
		var useful []*sdk.Tool
		for _, tool := range all.Tools {
			if listed, ok := s.listed[tool.Name]; ok {
				useful = append(useful, listed)
			}
		}
		all.Tools = useful
		return all, nil
	}
}
