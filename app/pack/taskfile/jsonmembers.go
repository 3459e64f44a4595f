package taskfile

import (
	"bytes"
	"encoding/json"
	"strings"
)

// member is a value within an object or a list. Only one of an object has a key.
type member struct {
	key   string
	value json.RawMessage
	// offset is where the value starts in the file.
	offset int
}

// members returns what an object or a list holds, in the order of the file. Its JSON has been checked.
func (m member) members() (all []member) {
	if !m.isObject() && !m.isList() {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(m.value))
	_, _ = decoder.Token()
	for decoder.More() {
		var next member
		if m.isObject() {
			key, _ := decoder.Token()
			next.key, _ = key.(string)
		}
		if err := decoder.Decode(&next.value); err != nil {
			break
		}
		next.offset = m.offset + int(decoder.InputOffset()) - len(next.value)
		all = append(all, next)
	}
	return all
}

func (m member) isList() bool   { return bytes.HasPrefix(m.value, []byte("[")) }
func (m member) isObject() bool { return bytes.HasPrefix(m.value, []byte("{")) }

// jsonObject finds the members of an object by their folded keys.
type jsonObject map[string]member

func (m member) object() jsonObject {
	object := jsonObject{}
	if m.isObject() {
		for _, field := range m.members() {
			object[fold(field.key)] = field
		}
	}
	return object
}

func (o jsonObject) has(key string) bool { return o[key].value != nil }

// id returns a task's id as text.
func (o jsonObject) id() string { return strings.Trim(string(o["id"].value), `" `) }

func (o jsonObject) hasTitle() bool {
	for key := range o {
		if field, _ := usualField(key); field == Title {
			return true
		}
	}
	return false
}

// taskList returns the list of tasks that an object holds, if it holds one.
func (o jsonObject) taskList() (member, bool) {
	for _, key := range []string{"tasks", "issues", "items"} {
		if o[key].isList() {
			return o[key], true
		}
	}
	return member{}, false
}
