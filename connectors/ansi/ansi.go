// Package ansi removes the escape sequences of terminals from text.
package ansi

import (
	"regexp"
	"strings"
	"sync"
)

var sequences = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(\x07|\x1b\\)`)
})

// Strip drops the colours, cursor moves and titles that programs print. Other control characters stay.
func Strip(text string) string {
	if !strings.Contains(text, "\x1b") {
		return text
	}
	return sequences().ReplaceAllString(text, "")
}
