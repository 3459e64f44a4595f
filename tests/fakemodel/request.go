package fakemodel

import (
	"cmp"
	"encoding/json"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// Request is what a CLI sent to the model.
type Request struct {
	Path   string
	Header http.Header
	Body   []byte
	// At is when it arrived.
	At time.Time
}

// Contains reports whether any string of the request holds the text.
func (r Request) Contains(text string) bool {
	return r.Count(text) > 0
}

// Count is how often the text stands in the strings of the request.
func (r Request) Count(text string) int {
	return r.count(text, func(object) bool { return true })
}

// wasTold is Contains for all but the model's own tool calls.
func (r Request) wasTold(text string) bool {
	return r.count(text, func(part object) bool {
		return part["type"] != "tool_use" && part["arguments"] == nil && part["functionCall"] == nil
	}) > 0
}

func (r Request) count(text string, searched func(object) bool) int {
	var body any
	_ = json.Unmarshal(r.Body, &body)
	return occurrences(body, text, searched)
}

func occurrences(value any, text string, searched func(object) bool) (n int) {
	switch value := value.(type) {
	case string:
		return strings.Count(value, text)
	case []any:
		for _, item := range value {
			n += occurrences(item, text, searched)
		}
	case object:
		if !searched(value) {
			return 0
		}
		for _, item := range value {
			n += occurrences(item, text, searched)
		}
	}
	return n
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

// Effort is how hard the model was asked to think, or "".
func (r Request) Effort() string {
	var body struct {
		Reasoning struct{ Effort string }
		Output    struct{ Effort string } `json:"output_config"`
		Effort    string                  `json:"reasoning_effort"`
	}
	_ = json.Unmarshal(r.Body, &body)
	return cmp.Or(body.Reasoning.Effort, body.Output.Effort, body.Effort)
}

// imagePart matches the start of an image in any of the formats. In a text its quotes would be escaped.
var imagePart = regexp.MustCompile(`"type":"(image|input_image|image_url)"|"inlineData":`)

// Images counts the images in the conversation.
func (r Request) Images() int { return len(imagePart.FindAll(r.Body, -1)) }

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

// ToolDeclarations returns the JSON that describes the tools, as it was sent.
func (r Request) ToolDeclarations() string {
	var body struct{ Tools json.RawMessage }
	_ = json.Unmarshal(r.Body, &body)
	return string(body.Tools)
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

// toolset is what a CLI calls its tools and their fields.
type toolset struct {
	shell, write, path string
	// background is the shell tool's switch for that. Without one, the shell puts the command there.
	background string
	subagent   func(prompt string) (name string, input object)
}

func (t toolset) resolve(req Request, call Call) (name string, input object) {
	switch {
	case call.Background && t.background != "":
		return t.shell, object{"command": call.Command, "description": "Run a command", t.background: true}
	case call.Background:
		return t.shell, object{"command": "(" + call.Command + ") >/dev/null 2>&1 &", "description": "Run a command"}
	case call.Command != "":
		return t.shell, object{"command": call.Command, "description": "Run a command"}
	case call.Path != "":
		return t.write, object{t.path: call.Path, "content": call.Content}
	case call.Subagent != nil:
		return t.subagent(call.prompt)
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
