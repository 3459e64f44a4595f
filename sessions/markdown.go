package sessions

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/agentco/agentco/connectors/ansi"
)

// page collects paragraphs of markdown.
type page struct{ strings.Builder }

func (p *page) add(format string, args ...any) {
	if p.Len() > 0 {
		p.WriteString("\n")
	}
	fmt.Fprintf(p, format+"\n", args...)
}

// addIf adds a paragraph that ends in value, unless that is blank.
func (p *page) addIf(prefix, value string) {
	value = strings.TrimSpace(value)
	if value != "" {
		p.add("%s%s", prefix, value)
	}
}

// list adds a section of bullets, unless there are none.
func (p *page) list(heading string, items []string) {
	if len(items) > 0 {
		p.add("## %s\n\n- %s", heading, strings.Join(items, "\n- "))
	}
}

// clip cuts text to at most limit bytes, and marks the cut.
func clip(text string, limit int) string {
	const mark = "…"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(mark)], "") + mark
}

// line puts text on one clipped line, where it cannot open a section of its own.
func line(text string, limit int) string {
	text = ansi.Strip(text)
	return clip(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "), limit)
}

// code is line as a code span, whatever backticks the text has.
func code(text string, limit int) string {
	text = line(text, limit)
	if !strings.Contains(text, "`") {
		return "`" + text + "`"
	}
	fence := "``"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + " " + text + " " + fence
}

// block sets text off as code, which no fence in it can end.
// It keeps carriage returns, which may be what a patch is about.
func block(text string) string {
	return "    " + strings.NewReplacer("\r\n", "\r\n    ", "\r", "\r    ", "\n", "\n    ").Replace(text)
}

// quote sets text off as a block quote.
func quote(text string) string {
	text = strings.TrimSpace(text)
	if text == "" {
		return ""
	}
	return "> " + quotedBreaks.Replace(text)
}

// quotedBreaks carries a quote on after whatever a reader could take for a line break.
var quotedBreaks = strings.NewReplacer("\r\n", "\n> ", "\r", "\n> ", "\n", "\n> ", "\u0085", "\n> ", "\u2028", "\n> ", "\u2029", "\n> ")

// excerpt is quote in at most limit bytes. It leaves out the middle, since an answer or an error stands at the end.
func excerpt(text string, limit int) string {
	const mark = "\n\n(The middle of this text is left out, since it is too long.)\n\n> …"
	quoted := quote(text)
	if len(quoted) <= limit {
		return quoted
	}
	half := (limit - len(mark)) / 2
	return strings.ToValidUTF8(quoted[:half]+mark+quoted[len(quoted)-half:], "")
}

// fitting returns the first texts, as many as fit in room bytes.
func fitting(texts []string, room int) []string {
	for i, text := range texts {
		room -= len(text)
		if room < 0 {
			return texts[:i]
		}
	}
	return texts
}

// leftOut says how many of some things the page has no room for, if any.
func (p *page) leftOut(things string, count int) {
	if count > 0 {
		p.add("%s left out for lack of room: %d.", things, count)
	}
}
