package opencode

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// rule says what happens to a call of a tool whose path or command matches a pattern.
type rule struct{ tool, pattern, action string }

// rules is a "permission" setting. The last rule that matches decides, so it keeps the order that a map would lose.
type rules []rule

// UnmarshalJSON reads an action, or an object that maps a tool to an action or to patterns and their actions.
func (r *rules) UnmarshalJSON(text []byte) error {
	return eachAction(text, func(tool string, patterns json.RawMessage) error {
		return eachAction(patterns, func(pattern string, action json.RawMessage) error {
			*r = append(*r, rule{tool: tool, pattern: pattern})
			return json.Unmarshal(action, &(*r)[len(*r)-1].action)
		})
	})
}

// eachAction goes through the fields of an object in order. A bare action stands for the one field "*".
func eachAction(text json.RawMessage, each func(key string, value json.RawMessage) error) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	first, err := decoder.Token()
	if _, bare := first.(string); bare {
		return each("*", text)
	}
	if err != nil || first != json.Delim('{') {
		return errors.New("a permission is neither an action nor an object")
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		if err := each(key.(string), value); err != nil {
			return err
		}
	}
	return nil
}

// MarshalJSON puts each tool where its last rule stands, and leaves out the rules that a later one replaces.
func (r rules) MarshalJSON() ([]byte, error) {
	var tools []string
	patterns := map[string][]string{}
	for i, one := range r {
		if slices.ContainsFunc(r[i+1:], one.replacedBy) {
			continue
		}
		tools = append(slices.DeleteFunc(tools, func(tool string) bool { return tool == one.tool }), one.tool)
		patterns[one.tool] = append(patterns[one.tool], quote(one.pattern)+":"+quote(one.action))
	}
	fields := make([]string, len(tools))
	for i, tool := range tools {
		fields[i] = quote(tool) + ":{" + strings.Join(patterns[tool], ",") + "}"
		// Some tools take no patterns.
		if action, whole := strings.CutPrefix(patterns[tool][0], `"*":`); whole && len(patterns[tool]) == 1 {
			fields[i] = quote(tool) + ":" + action
		}
	}
	return []byte("{" + strings.Join(fields, ",") + "}"), nil
}

func (one rule) replacedBy(later rule) bool {
	return (later.tool == "*" || later.tool == one.tool) && (later.pattern == "*" || later.pattern == one.pattern)
}

// quote writes a JSON string in which OpenCode substitutes no {file:…} or {env:…}.
func quote(text string) string {
	quoted, _ := json.Marshal(strings.ReplaceAll(text, "{env:HOME}", "$HOME"))
	return strings.ReplaceAll(string(quoted), "{", `\u007b`)
}

// about returns the rules that apply to a tool, each under that tool's own name.
func (r rules) about(tool string) (own rules) {
	for _, one := range r {
		if matches(one.tool, tool) {
			own = append(own, rule{tool, one.pattern, one.action})
		}
	}
	return own
}

// restricting returns one file's rules without what they allow. An exception
// to an earlier rule becomes a question, which the agent's autonomy then answers.
func (r rules) restricting() (kept rules) {
	for _, one := range r {
		if one.action == "deny" || one.action == "ask" {
			kept = append(kept, one)
		} else if slices.ContainsFunc(kept, func(earlier rule) bool { return matches(earlier.tool, one.tool) || matches(one.tool, earlier.tool) }) {
			kept = append(kept, rule{one.tool, one.pattern, "ask"})
		}
	}
	return kept
}

// guards reports whether the rules forbid reading a file, or ask about it by name.
func (r rules) guards(paths ...string) bool {
	for _, one := range slices.Backward(r) {
		if matches(one.tool, "read") && slices.ContainsFunc(paths, func(path string) bool { return matches(one.pattern, path) }) {
			return one.action == "deny" || one.action == "ask" && one.pattern != "*"
		}
	}
	return false
}

// matches takes * for any text and ? for any character.
func matches(pattern, text string) bool {
	expression := strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern))
	matched, _ := regexp.MatchString("(?s)^"+expression+"$", text)
	return matched
}
