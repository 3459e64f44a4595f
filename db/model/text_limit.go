package model

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxProseLength is the most characters of a comment, a reason and the like.
const MaxProseLength = 100_000

// maxLineLength is the most characters of a path, an address or a criterion.
const maxLineLength = 10_000

// MaxEntries is the most that any list or map holds. Some have a lower limit of their own.
const MaxEntries = 5000

// textLimit bounds a text in characters or in bytes, or a list or a map in entries.
type textLimit struct{ characters, bytes, entries int }

// textLimits has the limit for each value of a field's `text` tag, which also holds for the texts of a list or a map.
// A field without the tag is as short as a name, so that none is without a limit.
var textLimits = map[string]textLimit{
	"":         {characters: MaxNameLength},
	"line":     {characters: maxLineLength},
	"prose":    {characters: MaxProseLength},
	"document": {bytes: MaxDocumentBytes},
	// The check of its record bounds it, with a refusal that says more. A `maxLength` tag counts as this.
	"own": {},
}

// excess returns by how much a text is too long, or at most 0 if it is not.
func (l textLimit) excess(text string) int {
	switch {
	case l.bytes > 0:
		return len(text) - l.bytes
	case l.characters > 0:
		return utf8.RuneCountInString(text) - l.characters
	}
	return 0
}

func (l textLimit) refuse(field string) error {
	const advice = "Shorten it, or put the text in a file and refer to that."
	switch {
	case l.entries > 0:
		return FieldErrorf(field, "has more than %d entries.", l.entries)
	case l.bytes > 0:
		return FieldErrorf(field, "is larger than the limit of %d MB. %s", l.bytes>>20, advice)
	case l.characters >= MaxProseLength:
		return FieldErrorf(field, "is longer than %d characters. %s", l.characters, advice)
	}
	return FieldErrorf(field, "is longer than %d characters.", l.characters)
}

// CheckTexts refuses the first text, list or map in a struct of fields that is over its limit. It is for what
// comes from outside: what the app writes itself, such as a routine's task with its webhook's body, may be longer.
func CheckTexts(fields any) error {
	if found := longTexts(fields); len(found) > 0 {
		return found[0].limit.refuse(found[0].field)
	}
	return nil
}

// WithinLimits returns an edit that also refuses what is over its limit. A field
// that was over it already may stay so, as long as it does not grow.
func WithinLimits[F any](edit Edit[F]) Edit[F] {
	return func(fields *F) error {
		before := longTexts(fields)
		if err := edit(fields); err != nil {
			return err
		}
		for _, long := range longTexts(fields) {
			wasSo := func(old longText) bool {
				return old.name() == long.name() && old.limit == long.limit && old.excess >= long.excess
			}
			if !slices.ContainsFunc(before, wasSo) {
				return long.limit.refuse(long.field)
			}
		}
		return nil
	}
}

// longText is a text, a list or a map that is over its limit.
type longText struct {
	// field is its place, such as criteria[1].text.
	field  string
	limit  textLimit
	excess int
}

// name is the field without its place in a list, since an edit may reorder that.
func (t longText) name() string {
	name, _, _ := strings.Cut(t.field, "[")
	return name
}

func longTexts(fields any) []longText {
	return longTextsIn(reflect.ValueOf(fields), "", textLimits[""])
}

func longTextsIn(v reflect.Value, field string, limit textLimit) (found []longText) {
	switch kind := v.Kind(); {
	case kind == reflect.String:
		if excess := limit.excess(v.String()); excess > 0 {
			found = append(found, longText{field, limit, excess})
		}
	case kind == reflect.Pointer:
		return longTextsIn(v.Elem(), field, limit)
	case kind == reflect.Slice && v.Type().Elem().Kind() != reflect.Uint8:
		found = longList(v, field)
		for i := range v.Len() {
			found = append(found, longTextsIn(v.Index(i), fmt.Sprintf("%s[%d]", field, i), limit)...)
		}
	case kind == reflect.Map:
		found = longList(v, field)
		for key, value := range v.Seq2() {
			found = append(found, longTextsIn(key, field, textLimits[""])...)
			found = append(found, longTextsIn(value, field, limit)...)
		}
	case kind == reflect.Struct:
		for member, value := range v.Fields() {
			if member.IsExported() {
				found = append(found, longTextsIn(value, placeOf(member, field), limitOf(member))...)
			}
		}
	}
	return found
}

func longList(list reflect.Value, field string) []longText {
	if list.Len() <= MaxEntries {
		return nil
	}
	return []longText{{field, textLimit{entries: MaxEntries}, list.Len() - MaxEntries}}
}

// placeOf names a member of the struct at a place, as JSON does.
func placeOf(member reflect.StructField, place string) string {
	if member.Anonymous {
		return place
	}
	name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
	return strings.TrimPrefix(place+"."+cmp.Or(name, strings.ToLower(member.Name)), ".")
}

func limitOf(member reflect.StructField) textLimit {
	if member.Tag.Get("maxLength") != "" {
		return textLimits["own"]
	}
	return textLimits[member.Tag.Get("text")]
}
