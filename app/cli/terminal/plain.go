package terminal

import (
	"math"
	"os"
	"strings"
	"sync"
	"unicode"

	"github.com/agentco/agentco/connectors/ansi"
)

// steers reports whether a terminal would act on a character instead of showing it.
func steers(r rune) bool {
	return r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r))
}

// Plain returns text that can only be shown. Escape sequences are dropped, a
// carriage return starts a new line, and any other control becomes U+FFFD.
func Plain(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case steers(r):
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(ansi.Strip(text), "\r\n", "\n"))
}

// Visible is for text of which nothing may be hidden, such as a diff. It puts a
// picture, such as ␛, in the place of each control that Plain would act on.
func Visible(text string) string {
	return strings.Map(func(r rune) rune {
		if r < ' ' && steers(r) {
			return '␀' + r
		}
		return r
	}, text)
}

// Line returns Plain text on one line of at most so many characters.
func Line(text string, most int) string {
	text = strings.Join(strings.Fields(Plain(text)), " ")
	return Clip(text, most)
}

var onScreen = sync.OnceValue(func() bool { return IsTerminal(os.Stdout) })

// Fit is Line where standard output is a terminal. A pipe or a file gets the whole text.
func Fit(text string, most int) string {
	if !onScreen() {
		most = math.MaxInt
	}
	return Line(text, most)
}

// Clip cuts text to so many characters, and marks the cut.
func Clip(text string, most int) string {
	if letters := []rune(text); len(letters) > most {
		return string(letters[:most-1]) + "…"
	}
	return text
}

// Indent puts a prefix before each line of Plain text.
func Indent(prefix, text string) string {
	return prefix + strings.ReplaceAll(strings.TrimRight(Plain(text), "\n"), "\n", "\n"+prefix)
}
