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
func block(text string) string { return "    " + strings.ReplaceAll(text, "\n", "\n    ") }

// quote sets text off as a block quote.
func quote(text string) string {
	text = strings.TrimSpace(text)
	if text == "" {
		return ""
	}
	return "> " + strings.NewReplacer("\r\n", "\n> ", "\r", "\n> ", "\n", "\n> ").Replace(text)
}
