// Package frontmatter reads the YAML at the top of a markdown file as people
// write it, which is not always YAML: a sentence may have a colon or a # in it.
package frontmatter

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Document is a file that has been split. Reading a value never fails: the first fault is kept for Err.
type Document struct {
	File string
	// HasFront is false for a file that is all Body.
	HasFront bool
	Body     string

	values []Value
	err    error
	// linesAbove are those of the file that come before the document.
	linesAbove int
}

// Err returns the first fault found so far, which names the file, the line and the cause.
func (d *Document) Err() error { return d.err }

func (d *Document) refuse(line int, format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("%s, line %d: %s", d.File, d.linesAbove+line, fmt.Sprintf(format, args...))
	}
}

// Get returns the value of a key, whose letter case, hyphens and underscores do not count.
func (d *Document) Get(key string) Value { return d.pick(d.values, key, 1) }

// Pairs returns the values of all its keys.
func (d *Document) Pairs() []Value { return d.values }

var lineEndings = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// CleanUp returns a text as it reads when it is a Body.
func CleanUp(text string) string {
	return strings.TrimSpace(strings.ReplaceAll(lineEndings.Replace(text), "\x00", ""))
}

func (d *Document) lines(content []byte) []string {
	text := lineEndings.Replace(strings.TrimLeft(string(content), "\ufeff"))
	lines := strings.Split(text, "\n")
	if at := slices.IndexFunc(lines, func(line string) bool { return !utf8.ValidString(line) || strings.Contains(line, "\x00") }); at >= 0 {
		d.refuse(at+1, "this is not UTF-8 text. Save the file as UTF-8.")
		return nil
	}
	return lines
}

func isFence(line string) bool {
	line = strings.TrimRightFunc(line, unicode.IsSpace)
	return len(line) >= 3 && strings.Trim(line, "-") == ""
}

// Parse splits a markdown file.
func Parse(file string, content []byte) *Document { return ParseAt(file, content, 1) }

// ParseAt is Parse for a part of a file that starts on a line, from which its faults are counted.
func ParseAt(file string, content []byte, line int) *Document {
	d := &Document{File: file, linesAbove: line - 1}
	lines := d.lines(content)
	start := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if start < 0 {
		return d
	}
	if !isFence(strings.TrimSpace(lines[start])) {
		d.refuseMisplaced(lines, start)
		d.Body = CleanUp(strings.Join(lines, "\n"))
		return d
	}
	rest := lines[start+1:]
	end := slices.IndexFunc(rest, func(line string) bool { return isFence(line) || strings.TrimRight(line, " \t") == "..." })
	if end < 0 {
		d.refuse(start+1, "the front matter is never closed. End it with a line of ---.")
		return d
	}
	d.HasFront, d.Body = true, CleanUp(strings.Join(rest[end+1:], "\n"))
	d.read(rest[:end], start+2)
	return d
}

// refuseMisplaced keeps front matter that is not at the top, or not opened, from passing for text.
func (d *Document) refuseMisplaced(lines []string, start int) {
	// Further down, a line of --- is a rule.
	const near = 10
	lines = slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return strings.TrimSpace(line) == "" })
	fence := slices.IndexFunc(lines, isFence)
	if fence < 0 {
		return
	}
	above, below := lines[:fence], lines[fence+1:]
	if end := slices.IndexFunc(below, isFence); end >= 0 {
		below = below[:end]
	}
	switch {
	case fence < near && slices.ContainsFunc(below, isUsualKey) && (isKey(below[0]) || isKey(below[len(below)-1])):
		d.refuse(start+1, "there is text above the front matter. Move it below the second line of ---.")
	case slices.ContainsFunc(above, isUsualKey) && (fence < near || isKey(above[0])):
		d.refuse(start+1, "the front matter is never opened. Put a line of --- above it.")
	}
}

func isKey(line string) bool {
	_, _, found := cutKey(line)
	return found
}

func isUsualKey(line string) bool {
	key, _, _ := cutKey(line)
	return slices.Contains([]string{"name", "title", "description", "reportsto", "assignee"}, fold(key))
}

// ParseText reads markdown that needs no front matter. What does not read as that stays in its Body.
func ParseText(file string, content []byte) *Document {
	if d := Parse(file, content); d.err == nil && len(d.values) > 0 {
		return d
	}
	d := &Document{File: file}
	d.Body = CleanUp(strings.Join(d.lines(content), "\n"))
	return d
}

// ParseYAML reads a file that is nothing but keys and values.
func ParseYAML(file string, content []byte) *Document {
	d := &Document{File: file, HasFront: true}
	d.read(d.lines(content), 1)
	return d
}

// indentation is spaces in YAML, and also tabs and no-break spaces in what is typed or pasted.
var indentation = strings.NewReplacer("\t", "  ", "\u00a0", " ")

// read takes lines, of which the first has the number first. Where they are not
// YAML as a whole, each key is read by itself, and its fault counts only if it is asked for.
func (d *Document) read(lines []string, first int) {
	for i, line := range lines {
		rest := strings.TrimLeft(line, "\t\u00a0 -")
		lines[i] = strings.TrimRightFunc(indentation.Replace(line[:len(line)-len(rest)])+rest, unicode.IsSpace)
	}
	written, stray := d.split(lines, first)
	whole, _, _ := parseYAML(strings.Join(lines, "\n"), first)
	if whole == nil || whole.Kind != yaml.MappingNode {
		if stray > 0 {
			d.refuse(stray, "%.60q is not a key with a value. Write it as key: value, or indent it under its key.", lines[stray-first])
		}
		for _, value := range written {
			d.values = append(d.values, value.parsed())
		}
		return
	}
	d.values = Value{doc: d, node: whole}.Pairs()
	for i, value := range d.values {
		if at, found := slices.BinarySearchFunc(written, value.Line, func(v Value, line int) int { return v.Line - line }); found {
			d.values[i].raw = written[at].raw
		}
	}
}

// split returns each key with its value as it is written, and the first line that belongs to none.
func (d *Document) split(lines []string, first int) (values []Value, stray int) {
	// The description of an agent definition may quote a dialogue, whose speakers look like keys.
	quoting := false
	for i, line := range lines {
		key, rest, keyed := cutKey(line)
		last := len(values) - 1
		inProse := last >= 0 && fold(values[last].Key) == "description"
		switch {
		case keyed && !quoting:
			values, inProse = append(values, Value{doc: d, Key: key, Line: first + i, raw: []string{rest}}), fold(key) == "description"
		case line != "" && !inProse && !strings.ContainsAny(line[:1], " -#]}") && stray == 0:
			stray = first + i
		case last < 0:
		case strings.HasPrefix(line, "#") && !quoting:
			values[last].raw = append(values[last].raw, "")
		default:
			values[last].raw = append(values[last].raw, line)
		}
		if opens, closes := strings.LastIndex(line, "<example>"), strings.LastIndex(line, "</example>"); inProse && opens != closes {
			quoting = opens > closes && slices.ContainsFunc(lines[i+1:], func(later string) bool { return strings.Contains(later, "</example>") })
		}
	}
	return values, stray
}

func cutKey(line string) (key, rest string, found bool) {
	key, rest, found = strings.Cut(line, ":")
	key = strings.Trim(strings.TrimRight(key, " \t"), `"'`)
	isOdd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-.$", r)
	}
	if !found || key == "" || key[0] == '-' || strings.HasPrefix(rest, "//") || strings.ContainsFunc(key, isOdd) {
		return "", "", false
	}
	return key, strings.TrimSpace(rest), true
}

func fold(key string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' || r == ' ' {
			return -1
		}
		return unicode.ToLower(r)
	}, key)
}

// parseYAML numbers the lines of its nodes, and of its fault, from first.
func parseYAML(text string, first int) (node *yaml.Node, faultLine int, fault string) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text+"\n"), &root); err != nil {
		fault, faultLine = strings.TrimPrefix(err.Error(), "yaml: "), first
		if number, cause, found := strings.Cut(strings.TrimPrefix(fault, "line "), ": "); found {
			if n, err := strconv.Atoi(number); err == nil {
				fault, faultLine = cause, first+min(n-1, strings.Count(strings.TrimRight(text, "\n"), "\n"))
			}
		}
		return nil, faultLine, fault
	}
	if len(root.Content) == 0 {
		return nil, 0, ""
	}
	for todo := []*yaml.Node{root.Content[0]}; len(todo) > 0; todo = append(todo[1:], todo[0].Content...) {
		todo[0].Line += first - 1
	}
	return root.Content[0], 0, ""
}
