package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

type server struct {
	*sdk.Server
	roles map[string]bool
	lacks []string
	open  func(context.Context) (*callContext, error)
	// listed has what a model is shown of each tool that is of use to it, by name.
	listed map[string]*sdk.Tool
	// declared has every tool, also those that the caller is not offered.
	declared []tool
}

// serves reports whether the caller has any of some roles, which spaces separate.
func (s *server) serves(roles string) bool {
	return slices.ContainsFunc(strings.Fields(roles), func(role string) bool { return s.roles[role] })
}

// tool describes one. Its description is sent with every request to the model, so it is short.
type tool struct {
	name, roles string
	effect      effect
	description string
}

// effect tells a CLI what a tool does to the app's records.
type effect int

const (
	reads effect = iota
	adds
	changes
)

// noCompany is embedded in the input of a tool that is not about one company, or finds it from a task or an id.
type noCompany struct{}

func (noCompany) needsNoCompany() {}

// add registers a tool if the caller is offered it. Its errors are results, which the model reads.
func add[In any](s *server, t tool, call func(*callContext, In) (any, error)) {
	s.declared = append(s.declared, t)
	if !s.serves(t.roles) {
		return
	}
	hints := &sdk.ToolAnnotations{ReadOnlyHint: t.effect == reads, DestructiveHint: new(t.effect == changes), OpenWorldHint: new(false)}
	described := &sdk.Tool{Name: t.name, Description: t.description, Annotations: hints, InputSchema: schemaOf[In](s)}
	list[In](s, *described)
	sdk.AddTool(s.Server, described, func(ctx context.Context, request *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		out, err := invoke(ctx, s, request, in, call)
		if err != nil {
			return nil, nil, fmt.Errorf("%s: %w", client.CodeOf(err), err)
		}
		// The SDK would write < > and & as escapes, which cost tokens and which a model copies into documents.
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(out)
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: strings.TrimSpace(text.String())}}}, out, err
	})
}

// invoke runs a tool with a context of its own. The company field is read from
// the raw arguments, since schemaOf adds it and no input type has it.
func invoke[In any](ctx context.Context, s *server, request *sdk.CallToolRequest, in In, call func(*callContext, In) (any, error)) (any, error) {
	cc, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	var named struct{ Company string }
	_ = json.Unmarshal(request.Params.Arguments, &named)
	cc.companyRef = named.Company
	return call(cc, in)
}

// schemaOf gives each field the values of its enumeration. A field with the tag "only" is
// offered to the roles that this names. The SDK refuses a call with a field that the schema lacks.
func schemaOf[In any](s *server) *jsonschema.Schema {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err)
	}
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[In]()) {
		name := jsonName(field)
		for _, value := range model.ValuesOfField(field) {
			schema.Properties[name].Enum = append(schema.Properties[name].Enum, value)
		}
		if roles, limited := field.Tag.Lookup("only"); limited && !s.serves(roles) {
			delete(schema.Properties, name)
		}
	}
	if _, none := any(new(In)).(interface{ needsNoCompany() }); s.serves(person) && !none {
		schema.Properties["company"] = &jsonschema.Schema{Type: "string", Description: "Needed if there are several."}
	}
	dropNull(schema)
	return schema
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// dropNull leaves each field one type, which is all that some models' APIs take. Go's lists and pointers would also have null.
func dropNull(schema *jsonschema.Schema) {
	if len(schema.Types) > 0 {
		schema.Type, schema.Types = schema.Types[len(schema.Types)-1], nil
	}
	if schema.Items != nil {
		dropNull(schema.Items)
	}
	for _, field := range schema.Properties {
		dropNull(field)
	}
}
