package api

import (
	"encoding/json"
	"reflect"
	"slices"
	"time"
	_ "time/tzdata" // Windows has no database of time zones that Go can read.

	"github.com/danielgtaylor/huma/v2"

	"github.com/agentco/agentco/db/model"
)

// huma reads parameters only from embedded structs that are exported.

// Ref is a path with an id. The guard has looked it up: see target.
type Ref struct {
	ID string `path:"id"`
}

// Paging selects a page of a list.
type Paging struct {
	Limit int    `query:"limit" minimum:"1" maximum:"500" default:"100" doc:"A page of large items holds fewer. Only a next of null ends the list."`
	After string `query:"after" doc:"The next of the page before."`
}

func (p Paging) page() model.Page { return model.Page{Limit: p.Limit, After: p.After} }

type pageOf struct {
	Ref
	Paging
}

// changes is a body with any of the fields of F. Those that it leaves out keep
// their values, or their defaults in a new record.
type changes[F any] struct{ text json.RawMessage }

// UnmarshalJSON implements json.Unmarshaler.
func (c *changes[F]) UnmarshalJSON(text []byte) error {
	c.text = slices.Clone(text)
	return json.Unmarshal(text, new(F))
}

// Schema implements huma.SchemaProvider.
func (*changes[F]) Schema(registry huma.Registry) *huma.Schema {
	fields := registry.Schema(reflect.TypeFor[F](), false, "")
	fields.Required = nil
	fields.PrecomputeMessages()
	return registry.Schema(reflect.TypeFor[F](), true, "")
}

// apply is a model.Edit.
func (c *changes[F]) apply(fields *F) error { return model.WithinLimits(c.decode)(fields) }

// decode is apply without the limits of texts, which depend on what is stored.
func (c *changes[F]) decode(fields *F) error { return json.Unmarshal(c.text, fields) }

// checkBody holds the texts in a request's body to their limits. Those of changes are checked when they are applied.
func checkBody(request any) error {
	body := reflect.ValueOf(request).Elem().FieldByName("Body")
	if !body.IsValid() {
		return nil
	}
	return model.CheckTexts(body.Interface())
}

type edit[F any] struct{ Body changes[F] }

type editOf[F any] struct {
	Ref
	Body changes[F]
}

// bodyOf is a path with an id, and a body.
type bodyOf[B any] struct {
	Ref
	Body B
}

// optionalBody is a path with an id, and a body that may be left out.
type optionalBody[B any] struct {
	Ref
	Body *B
}

func (in optionalBody[B]) body() (body B) {
	if in.Body != nil {
		return *in.Body
	}
	return body
}

// zoneOf reads the parameter timeZone.
func zoneOf(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, model.FieldErrorf("timeZone", "is %q, and must be a name such as Europe/Paris.", name)
	}
	return zone, nil
}
