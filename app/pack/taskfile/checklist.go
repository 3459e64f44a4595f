package taskfile

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agentco/agentco/connectors/ansi"
	"github.com/agentco/agentco/db/model"
)

// bullet returns what follows the marker of a list's item.
func bullet(line string) (rest string, ok bool) {
	line = strings.TrimLeftFunc(line, func(r rune) bool { return unicode.IsSpace(r) || r == '>' })
	markers := "-*+•–"
	if rest = strings.TrimLeft(line, "0123456789"); rest != line {
		markers = ".)"
	}
	marker, size := utf8.DecodeRuneInString(rest)
	next, _ := utf8.DecodeRuneInString(rest[size:])
	if !strings.ContainsRune(markers, marker) || (!unicode.IsSpace(next) && next != '[') {
		return line, false
	}
	return strings.TrimSpace(rest[size:]), true
}

// checkbox reads an item such as "- [x] Title". mark is "" for an empty box.
func checkbox(line string) (mark, title string, ok bool) {
	rest, listed := bullet(line)
	inside, opened := strings.CutPrefix(rest, "[")
	mark, title, closed := strings.Cut(inside, "]")
	mark = strings.TrimSpace(strings.ReplaceAll(mark, emojiSelector, ""))
	isLink := strings.IndexAny(title, "([:") == 0
	isBox := mark == "" || mark == "x" || mark == "X" || (listed && utf8.RuneCountInString(mark) == 1 && !strings.ContainsAny(mark, "0123456789"))
	return mark, strings.TrimSpace(title), opened && closed && isBox && !isLink
}

// indentOf counts the columns before a line's text, with a tab stop at every fourth.
func indentOf(line string) (columns int) {
	for _, r := range line {
		switch {
		case r == '\t':
			columns += 4 - columns%4
		case unicode.IsSpace(r) || r == '>':
			columns++
		default:
			return columns
		}
	}
	return columns
}

type checklistItem struct {
	// under is the line of the item that it is nested in.
	line, under, indent  int
	mark, title, heading string
	// label is the last heading or other text above its list, which is on labelLine.
	label     string
	labelLine int
	// below is the text that is indented under it, and margin the indent of that text's first line.
	below  []string
	margin string
}

type checklist struct {
	items []*checklistItem
	// open are the items that the next line can be nested in, outermost first.
	open      []*checklistItem
	heading   string
	label     string
	labelLine int
	// until ends the code block or the comment that the line is in.
	until string
	notes notes
}

func readChecklist(text string) (*sheet, error) {
	var list checklist
	number := 0
	for line := range strings.Lines(ansi.Strip(text)) {
		number++
		list.take(number, strings.TrimRightFunc(line, unicode.IsSpace))
		// Items that turn out to be a legend must not hide that the file goes on.
		if len(list.items) > MaxRows {
			return nil, tooManyRows(number)
		}
	}
	s := newSheet(Markdown)
	s.notes = list.notes
	s.marks = map[string]model.TaskStatus{notTicked: model.TaskBacklog, ticked: model.TaskDone, "/": model.TaskTodo, "-": model.TaskCancelled}
	items := s.takeLegends(list.items)
	if len(items) == 0 {
		return nil, model.Errorf(model.Invalid, `The file has no checklist. Write each task on a line such as "- [ ] Fix the parser".`)
	}
	title, box, description, heading := s.column("Item"), s.column("Box"), s.column("Text below"), s.column("Heading")
	rowAt := map[int]int{}
	for _, item := range items {
		r := row{line: item.line, under: rowAt[item.under]}
		r.put(title, item.title)
		r.put(box, boxWord(item.mark))
		r.put(description, strings.Join(item.below, "\n"))
		r.put(heading, item.heading)
		if err := s.add(r); err != nil {
			return nil, err
		}
		rowAt[item.line] = len(s.rows)
	}
	return s, nil
}

// What the preview calls the two usual boxes.
const notTicked, ticked = "not ticked", "ticked"

func boxWord(mark string) string {
	switch mark {
	case "":
		return notTicked
	case "x", "X":
		return ticked
	}
	return mark
}

func (c *checklist) take(number int, line string) {
	text, indent := strings.TrimSpace(line), indentOf(line)
	if c.until != "" || text == "" {
		if strings.Contains(text, c.until) {
			c.until = ""
		}
		c.describe(line)
		return
	}
	// One space does not nest, in markdown or to the eye.
	for len(c.open) > 0 && indent < c.open[len(c.open)-1].indent+2 {
		c.open = c.open[:len(c.open)-1]
	}
	mark, title, isItem := checkbox(line)
	_, isBullet := bullet(line)
	if len(c.open) == 0 && !isItem {
		c.label, c.labelLine = text, number
	}
	switch {
	case isItem && title == "":
		c.notes.add(number, "this item has no text, and is left out.")
	case isItem:
		item := &checklistItem{line: number, indent: indent, mark: mark, title: title, heading: c.heading, label: c.label, labelLine: c.labelLine}
		if len(c.open) > 0 {
			item.under = c.open[len(c.open)-1].line
		}
		c.items, c.open = append(c.items, item), append(c.open, item)
	case len(c.open) == 0 && isBullet:
		c.notes.add(number, "this item has no box, and is left out.")
	case len(c.open) == 0 && strings.HasPrefix(strings.TrimLeft(text, "#"), " "):
		c.heading = strings.Trim(text, "# ")
	default:
		c.until = blockEnd(text)
		c.describe(line)
	}
}

// blockEnd returns what ends the code block or the comment that a line opens, or "".
func blockEnd(text string) string {
	for _, mark := range []string{"`", "~"} {
		rest := strings.TrimLeft(text, mark)
		if fence := text[:len(text)-len(rest)]; len(fence) >= 3 && !strings.Contains(rest, mark) {
			return fence
		}
	}
	if strings.HasPrefix(text, "<!--") && !strings.Contains(text, "-->") {
		return "-->"
	}
	return ""
}

// describe adds a line to the item that it is nested in, if there is one.
func (c *checklist) describe(line string) {
	if len(c.open) == 0 {
		return
	}
	item := c.open[len(c.open)-1]
	if item.margin == "" {
		item.margin = line[:len(line)-len(strings.TrimLeftFunc(line, unicode.IsSpace))]
	}
	item.below = append(item.below, strings.TrimPrefix(line, item.margin))
}
