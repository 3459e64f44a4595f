package api

import (
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
)

// checkedByTheirRecords are the texts that have a check of their own. tests/limits goes past each.
var checkedByTheirRecords = []string{
	"Commit.message", "ConnectorFields.env", "Criterion.command", "DocumentFields.body", "NewConnectorFields.env", "NewSecret.value",
	"NoteChange.text", "NoteFields.text", "QuickTaskCompanyRequest.checkCommand", "QuickTaskCompanyRequest.setupCommand", "SecretValue.value",
	"SkillFields.description", "SkillFields.instructions", "SubmissionFields.commitMessage", "SubmissionFields.pullRequestBody",
	"WorkspaceFields.checkCommand", "WorkspaceFields.previewCommand", "WorkspaceFields.setupCommand",
}

// bodySchemas returns the references of all the schemas in the bodies of requests.
func bodySchemas(document *huma.OpenAPI) map[string]bool {
	refs := map[string]bool{}
	var visit func(*huma.Schema)
	visit = func(schema *huma.Schema) {
		if schema == nil || refs[schema.Ref] {
			return
		}
		if schema.Ref != "" {
			refs[schema.Ref] = true
			schema = document.Components.Schemas.SchemaFromRef(schema.Ref)
		}
		visit(schema.Items)
		for _, property := range schema.Properties {
			visit(property)
		}
	}
	for _, path := range document.Paths {
		for _, op := range []*huma.Operation{path.Post, path.Put, path.Patch, path.Delete} {
			if op != nil && op.RequestBody != nil && op.RequestBody.Content["application/json"] != nil {
				visit(op.RequestBody.Content["application/json"].Schema)
			}
		}
	}
	return refs
}

// filledWith returns a value of a schema that holds a text, or nil if the schema has no place for a text of any length.
func filledWith(text string, schema *huma.Schema) any {
	entries, _ := schema.AdditionalProperties.(*huma.Schema)
	switch {
	case schema.Type == huma.TypeString && schema.MaxLength == nil && schema.Enum == nil && schema.Format != "date-time" && schema.ContentEncoding == "":
		return text
	case schema.Items != nil && filledWith(text, schema.Items) != nil:
		return []string{text}
	case entries != nil && filledWith(text, entries) != nil:
		return map[string]string{"NAME": text}
	}
	return nil
}

func TestEveryTextThatCanBeSetHasALimit(t *testing.T) {
	document, tooLong := describe(), strings.Repeat("x", model.MaxDocumentBytes+1)
	schemas := document.Components.Schemas
	var taken []string
	for ref := range bodySchemas(document) {
		for name, property := range schemas.SchemaFromRef(ref).Properties {
			value := filledWith(tooLong, property)
			if value == nil {
				continue
			}
			body := reflect.New(schemas.TypeFromRef(ref)).Interface()
			require.NoError(t, json.Unmarshal(model.PayloadOf(map[string]any{name: value}), body))
			err := model.CheckTexts(body)
			if err == nil {
				taken = append(taken, strings.TrimPrefix(ref, schemaPrefix)+"."+name)
				continue
			}
			var refusal *model.Error
			require.ErrorAs(t, err, &refusal)
			assert.Equal(t, name, strings.TrimSuffix(refusal.Fault.Field, "[0]"))
		}
	}
	assert.ElementsMatch(t, checkedByTheirRecords, taken)
}

func TestEveryListThatCanBeSetHasALimit(t *testing.T) {
	document := describe()
	schemas := document.Components.Schemas
	tooLong := map[string]any{huma.TypeArray: make([]any, model.MaxEntries+1)}
	entries := map[string]any{}
	for n := range model.MaxEntries + 1 {
		entries[strconv.Itoa(n)] = nil
	}
	tooLong[huma.TypeObject] = entries
	var refused []string
	for ref := range bodySchemas(document) {
		for name, property := range schemas.SchemaFromRef(ref).Properties {
			value := tooLong[property.Type]
			if value == nil || property.MaxItems != nil {
				continue
			}
			body := reflect.New(schemas.TypeFromRef(ref)).Interface()
			require.NoError(t, json.Unmarshal(model.PayloadOf(map[string]any{name: value}), body))
			assert.ErrorContains(t, model.CheckTexts(body), name+" has more than 5000 entries", ref)
			refused = append(refused, name)
		}
	}
	assert.Subset(t, refused, []string{"copyFiles", "env"})
}
