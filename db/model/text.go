package model

import (
	"strings"
	"unicode"

	"github.com/agentco/agentco/connectors/ansi"
)

// Indented makes text a code block, whatever it contains.
func Indented(text string) string {
	return "       " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n       ")
}

func IsBlank(text string) bool { return strings.TrimSpace(text) == "" }

// OneLine makes one line of a text, and cuts that after some characters.
func OneLine(text string, most int) string {
	line := []rune(strings.Join(strings.FieldsFunc(ansi.Strip(text), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " "))
	if len(line) > most {
		return string(line[:most]) + "…"
	}
	return string(line)
}

// Headline makes a title of the start of a text.
func Headline(text string) string { return OneLine(text, 200) }
