package model

import "reflect"

// MaxPageBytes ends a page of large records early, which bounds the memory of each reader.
const MaxPageBytes = 2 << 20

// PageRoom counts what a page holds. A new one has room, so a page takes one item of any size.
type PageRoom struct{ itemsLeft, bytes int }

// NewPageRoom returns the room of a page of at most limit items.
func NewPageRoom(limit int) *PageRoom { return &PageRoom{itemsLeft: limit} }

// Full reports whether the page has all its items, or has grown large.
func (r *PageRoom) Full() bool { return r.itemsLeft <= 0 || r.bytes > MaxPageBytes }

// Add counts an item.
func (r *PageRoom) Add(item any) {
	r.itemsLeft--
	r.bytes += textBytes(reflect.ValueOf(item))
}

// textBytes adds up the strings and byte slices in a value's exported fields.
func textBytes(v reflect.Value) (total int) {
	switch kind := v.Kind(); {
	case kind == reflect.String, kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		return v.Len()
	case kind == reflect.Pointer, kind == reflect.Interface:
		return textBytes(v.Elem())
	case kind == reflect.Slice:
		for i := range v.Len() {
			total += textBytes(v.Index(i))
		}
	case kind == reflect.Map:
		for key, value := range v.Seq2() {
			total += textBytes(key) + textBytes(value)
		}
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			if field.CanInterface() {
				total += textBytes(field)
			}
		}
	}
	return total
}
