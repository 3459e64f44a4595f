package mcp

import (
	"fmt"
	"maps"
	"net/url"
	"reflect"
	"strconv"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

// What one answer may hold: items of a list, and characters of a line, a message and a whole text.
const (
	pageSize  = 25
	lineSize  = 300
	noteSize  = 2000
	wholeSize = 20_000
)

type object map[string]any

// given leaves out the fields that are empty, which in an answer only cost tokens, and in a request keep their values.
func (o object) given() object {
	maps.DeleteFunc(o, func(_ string, field any) bool {
		value := reflect.ValueOf(field)
		return !value.IsValid() || value.IsZero() || (value.Kind() == reflect.Slice && value.Len() == 0)
	})
	return o
}

// receipt spares the model a copy of what it has just written. next says what to do now.
func receipt(next string) object { return object{"stored": true, "next": next}.given() }

func clip(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return fmt.Sprintf("%s… (%d more characters)", string(runes[:most]), len(runes)-most)
	}
	return text
}

func orZero[T any](value *T) (zero T) {
	if value != nil {
		return *value
	}
	return zero
}

func each[T any](records []T, view func(T) object) []object {
	views := make([]object, len(records))
	for i, record := range records {
		views[i] = view(record).given()
	}
	return views
}

type paging struct {
	After string `json:"after,omitempty" jsonschema:"The last answer's next."`
}

// page answers with a page of one of the API's lists, which has fewer items if they are long.
func page[T any](cc *callContext, path string, query url.Values, at paging, view func(T) object) (object, error) {
	query.Set("after", at.After)
	for limit := pageSize; ; limit /= 2 {
		query.Set("limit", strconv.Itoa(limit))
		list, err := client.Get[model.List[T]](cc.ctx, cc.api, path+"?"+query.Encode())
		if err != nil {
			return nil, err
		}
		answer := object{"next": list.Next}.given()
		answer["items"] = each(list.Items, view)
		if limit == 1 || len(model.PayloadOf(answer)) <= wholeSize {
			return answer, nil
		}
	}
}

// companyPage is page for a list of the company.
func companyPage[T any](cc *callContext, list string, query url.Values, at paging, view func(T) object) (object, error) {
	path, err := cc.path(list)
	if err != nil {
		return nil, err
	}
	return page(cc, path, query, at, view)
}
