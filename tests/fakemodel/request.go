package fakemodel

import (
	"encoding/json"
	"net/http"
	"strings"
)

// Request is what a CLI sent to the model.
type Request struct {
	Path   string
	Header http.Header
	Body   []byte
}

// Contains reports whether any string of the request holds the text.
func (r Request) Contains(text string) bool {
	var body any
	return json.Unmarshal(r.Body, &body) == nil && holds(body, text)
}

func holds(value any, text string) bool {
	switch value := value.(type) {
	case string:
		return strings.Contains(value, text)
	case []any:
		for _, item := range value {
			if holds(item, text) {
				return true
			}
		}
	case object:
		for _, item := range value {
			if holds(item, text) {
				return true
			}
		}
	}
	return false
}

// Model is the name of the model that was asked.
func (r Request) Model() string {
	if _, rest, inPath := strings.Cut(r.Path, "/models/"); inPath {
		name, _, _ := strings.Cut(rest, ":")
		return name
	}
	var body struct{ Model string }
	_ = json.Unmarshal(r.Body, &body)
	return body.Model
}

// declaration is a tool, or a group of tools, in any of the formats.
type declaration struct {
	Name                 string
	Function             *declaration
	FunctionDeclarations []declaration
	Tools                []declaration
}

// offer is a tool that the model may call. Only the Responses format has namespaces.
type offer struct{ namespace, name string }

func (d declaration) offers(namespace string) []offer {
	if d.Function != nil {
		return d.Function.offers(namespace)
	}
	var all []offer
	for _, member := range append(d.Tools, d.FunctionDeclarations...) {
		all = append(all, member.offers(d.Name)...)
	}
	if all == nil && d.Name != "" {
		return []offer{{namespace, d.Name}}
	}
	return all
}

func (r Request) offers() []offer {
	var body struct{ Tools, Input []declaration }
	_ = json.Unmarshal(r.Body, &body)
	// For some models Codex sends its tools as an item of the input.
	for _, item := range body.Input {
		body.Tools = append(body.Tools, item.Tools...)
	}
	return declaration{Tools: body.Tools}.offers("")
}

// Tools names the tools that the CLI offered.
func (r Request) Tools() []string {
	var names []string
	for _, tool := range r.offers() {
		names = append(names, tool.name)
	}
	return names
}

// find returns the offered tool that has a name, or else one whose name ends
// with it. A tool that was not offered is called all the same, as a model might.
func (r Request) find(name string) offer {
	tool := offer{name: name}
	for _, candidate := range r.offers() {
		if candidate.name == name {
			return candidate
		}
		if strings.HasSuffix(candidate.name, "_"+name) {
			tool = candidate
		}
	}
	return tool
}

// toolset is what a CLI calls its shell and write tools, and the latter's path.
type toolset struct{ shell, write, path string }

func (t toolset) resolve(req Request, call Call) (name string, input object) {
	switch {
	case call.Command != "":
		return t.shell, object{"command": call.Command, "description": "Run a command"}
	case call.Path != "":
		return t.write, object{t.path: call.Path, "content": call.Content}
	}
	tool := req.find(call.Tool)
	return tool.name, call.arguments()
}

func (c Call) arguments() object {
	if c.Input == nil {
		return object{}
	}
	return c.Input
}
