package pack

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/agentco/agentco/app/pack/frontmatter"
)

// keys are YAML keys and their values by turns, in the order in which they are written. Empty values are left out.
type keys []any

// null is a value that is written although there is none.
type null struct{}

// nodeOf returns nil for a value that is empty.
func nodeOf(value any) *yaml.Node {
	node := &yaml.Node{}
	switch value := value.(type) {
	case nil:
	case null:
		return &yaml.Node{Kind: yaml.ScalarNode, Value: "null"}
	case keys:
		node.Kind = yaml.MappingNode
		for pair := range slices.Chunk(value, 2) {
			if key, child := nodeOf(pair[0]), nodeOf(pair[1]); key != nil && child != nil {
				node.Content = append(node.Content, key, child)
			}
		}
	case map[string]any:
		var sorted keys
		for _, key := range slices.Sorted(maps.Keys(value)) {
			sorted = append(sorted, key, value[key])
		}
		return nodeOf(sorted)
	case string:
		return textNode(frontmatter.CleanUp(value))
	default:
		return reflectedNode(reflect.ValueOf(value))
	}
	if len(node.Content) == 0 {
		return nil
	}
	return node
}

func reflectedNode(value reflect.Value) *yaml.Node {
	node := &yaml.Node{Kind: yaml.SequenceNode}
	switch value.Kind() {
	case reflect.Pointer:
		if value.IsNil() {
			return nil
		}
		return nodeOf(value.Elem().Interface())
	case reflect.String:
		return nodeOf(value.String())
	case reflect.Slice:
		for i := range value.Len() {
			if child := nodeOf(value.Index(i).Interface()); child != nil {
				node.Content = append(node.Content, child)
			}
		}
		if len(node.Content) == 0 {
			return nil
		}
	default:
		// A number or a boolean always encodes.
		_ = node.Encode(value.Interface())
	}
	return node
}

// textNode keeps a text to one line, so that none of it can pass for the end of the front matter.
func textNode(text string) *yaml.Node {
	if text == "" {
		return nil
	}
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\ufffd")}
	// An older YAML takes these words for booleans.
	if strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsPrint(r) }) || slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "<<"}, strings.ToLower(text)) {
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// unless returns a value, or nil if it is one that goes without saying.
func unless[T comparable](value T, usual ...T) any {
	if slices.Contains(usual, value) {
		return nil
	}
	return value
}
