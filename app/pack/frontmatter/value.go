package frontmatter

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Value is what a key has, or one item of a list. One that is missing reads as empty.
type Value struct {
	Key  string
	Line int

	doc *Document
	// node is nil where the value is missing, or is not YAML for the reason in fault.
	node      *yaml.Node
	fault     string
	faultLine int
	// raw are its lines as they are written, where those are known.
	raw []string
}

// parsed returns the value with the node that its own lines make.
func (v Value) parsed() Value {
	var pair *yaml.Node
	pair, v.faultLine, v.fault = parseYAML("v: "+strings.Join(v.raw, "\n"), v.Line)
	if pair != nil && len(pair.Content) > 1 {
		v.node = pair.Content[1]
	}
	return v
}

func (v Value) child(key string, line int, node *yaml.Node) Value {
	return Value{doc: v.doc, Key: key, Line: line, node: cmp.Or(node.Alias, node)}
}

func (v Value) is(kind yaml.Kind) bool { return v.node != nil && v.node.Kind == kind }

// Given reports whether there is a value other than null.
func (v Value) Given() bool { return v.fault != "" || v.node != nil && v.node.ShortTag() != "!!null" }

// IsMap reports whether the value has keys of its own.
func (v Value) IsMap() bool { return v.is(yaml.MappingNode) }

// Place names the file and the line.
func (v Value) Place() string { return fmt.Sprintf("%s, line %d", v.doc.File, v.doc.linesAbove+v.Line) }

// Refuse makes a fault of the value the document's, unless that has one.
func (v Value) Refuse(format string, args ...any) { v.doc.refuse(v.Line, format, args...) }

func (v Value) refuseSyntax() {
	v.doc.refuse(v.faultLine, "%s is not valid YAML (%s). Check its indentation, quotes and brackets.", v.Key, v.fault)
}

func (d *Document) pick(values []Value, key string, line int) Value {
	found := Value{doc: d, Key: key, Line: line}
	for _, value := range values {
		switch {
		case fold(value.Key) != fold(key):
		case found.node == nil && found.fault == "":
			found = value
		case value.raw == nil || value.written() != found.written():
			value.Refuse("%s is given twice, here and on line %d. Keep one.", key, found.Line)
		}
	}
	return found
}

// Get is Document.Get for a value that has keys.
func (v Value) Get(key string) Value { return v.doc.pick(v.Pairs(), key, v.Line) }

// Pairs returns the values of all its keys.
func (v Value) Pairs() (values []Value) {
	switch {
	case v.fault != "":
		v.refuseSyntax()
	case v.IsMap():
		for pair := range slices.Chunk(v.node.Content, 2) {
			values = append(values, v.child(pair[0].Value, pair[0].Line, pair[1]))
		}
	case v.Given():
		v.Refuse("%s must have keys below it, each on an indented line as key: value.", v.Key)
	}
	return values
}

func (v Value) written() string {
	lines := make([]string, len(v.raw))
	for i, line := range v.raw {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), " ")
}

// unclosed reports a quote or bracket that opens a text and has no partner.
func unclosed(text string) bool {
	at := strings.IndexByte(`"'[{`, text[0])
	return at >= 0 && !strings.Contains(text[1:], `"']}`[at:at+1])
}

// Prose returns sentences, in which a colon, a bracket or a # means nothing.
func (v Value) Prose() string {
	text := v.written()
	if !v.Given() || text == "" || v.is(yaml.ScalarNode) && (v.node.Style != 0 || strings.ContainsAny(text[:1], "&*")) {
		return v.Text()
	}
	return text
}

// Text returns one short value, such as a name. A # starts a comment, unless a number follows it.
func (v Value) Text() string {
	text := v.written()
	switch {
	case !v.Given():
		return ""
	case v.is(yaml.ScalarNode):
		if rest, cut := strings.CutPrefix(text, v.node.Value+" #"); cut && strings.IndexAny(rest, "0123456789") == 0 {
			return text
		}
		return strings.TrimSpace(v.node.Value)
	case v.is(yaml.SequenceNode) && len(v.node.Content) == 0:
		return ""
	case v.is(yaml.SequenceNode) && len(v.node.Content) == 1 && v.node.Content[0].Kind == yaml.ScalarNode:
		return v.child(v.Key, v.Line, v.node.Content[0]).Text()
	case v.fault == "":
		v.Refuse("%s must be one value, and not a list or keys. If it is text, put it in quotes.", v.Key)
	case text == "" || text != v.raw[0] || unclosed(text):
		v.refuseSyntax()
	default:
		text, _, _ = strings.Cut(text, " # ")
		return strings.TrimSpace(text)
	}
	return ""
}

// Flat is Text for a value that may have any form, and never fails. Keys or a list become their values, with commas between them.
func (v Value) Flat() string {
	switch {
	case v.is(yaml.ScalarNode):
		return v.Text()
	case v.node == nil:
		return v.written()
	}
	var texts []string
	for i, node := range v.node.Content {
		if isKey := v.IsMap() && i%2 == 0; !isKey && node.Kind == yaml.ScalarNode {
			texts = append(texts, node.Value)
		}
	}
	return strings.Join(texts, ", ")
}

// Items returns the items of a list. Any other value is a list of one.
func (v Value) Items() (items []Value) {
	written := v.dashed()
	switch {
	case !v.Given():
	case v.is(yaml.SequenceNode):
		for i, node := range v.node.Content {
			items = append(items, v.child(v.Key, node.Line, node))
			if len(written) == len(v.node.Content) {
				items[i].raw = written[i].raw
			}
		}
	case len(written) > 0:
		for _, item := range written {
			items = append(items, item.parsed())
		}
	default:
		items = []Value{v}
	}
	return slices.DeleteFunc(items, func(item Value) bool { return !item.Given() })
}

// dashed returns the items of a list with dashes as they are written.
func (v Value) dashed() (items []Value) {
	for i, line := range v.raw {
		line = strings.TrimSpace(line)
		switch item, dash := strings.CutPrefix(line, "- "); {
		case dash:
			items = append(items, Value{doc: v.doc, Key: v.Key, Line: v.Line + i, raw: []string{strings.TrimSpace(item)}})
		case line == "" || line[0] == '#':
		case len(items) == 0:
			return nil
		default:
			items[len(items)-1].raw = append(items[len(items)-1].raw, v.raw[i])
		}
	}
	return items
}

// Words returns a list of names, which may also stand on one line with commas or semicolons between them.
func (v Value) Words() (words []Value) {
	if v.is(yaml.SequenceNode) || len(v.dashed()) > 0 {
		return v.Items()
	}
	for word := range strings.FieldsFuncSeq(v.Text(), func(r rune) bool { return r == ',' || r == ';' }) {
		word = strings.TrimSpace(word)
		if word != "" {
			words = append(words, v.child(v.Key, v.Line, &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: word}))
		}
	}
	return words
}

// Bool returns a yes or a no, or otherwise if there is no value.
func (v Value) Bool(otherwise bool) bool {
	switch text := v.Text(); strings.ToLower(text) {
	case "true", "yes", "y", "on", "1":
		return true
	case "false", "no", "n", "off", "0":
		return false
	case "":
	default:
		v.Refuse("%s is %.60q, and must be true or false.", v.Key, text)
	}
	return otherwise
}

// Number returns a number between zero and 10^15, or nil if there is no value.
func (v Value) Number() *float64 {
	text := v.Text()
	if text == "" {
		return nil
	}
	if number, err := strconv.ParseFloat(text, 64); err == nil && number >= 0 && number <= 1e15 {
		return &number
	}
	v.Refuse("%s is %.60q, and must be a number such as 12.5.", v.Key, text)
	return nil
}

// mostNodes stops aliases that multiply each other or loop.
const mostNodes = 5000

// Any returns a value as maps, lists, booleans and text. Numbers stay text, so that version 1.10 stays 1.10.
func (v Value) Any() any {
	left := mostNodes
	return v.plain(&left)
}

func (v Value) plain(left *int) any {
	switch *left--; {
	case *left < 0:
		v.Refuse("%s holds more than %d values, which is the limit.", v.Key, mostNodes)
		return nil
	case !v.Given():
		return nil
	case v.IsMap():
		values := map[string]any{}
		for _, pair := range v.Pairs() {
			values[pair.Key] = pair.plain(left)
		}
		return values
	case v.is(yaml.SequenceNode):
		values := []any{}
		for _, item := range v.Items() {
			values = append(values, item.plain(left))
		}
		return values
	case v.node != nil && v.node.ShortTag() == "!!bool":
		return v.Bool(false)
	}
	return v.Text()
}
