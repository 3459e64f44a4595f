package worker

import (
	"strings"
	"unicode"
)

// partialSecret is a secret whose first bytes were at the end of a line, so that the next line may go
// on with the rest. seen counts those bytes.
type partialSecret struct {
	form
	seen int
}

// isRecognisable reports whether enough has been seen to tell the secret from
// ordinary text. The scheme of an address does not count: "postgres" is a word.
func (b partialSecret) isRecognisable() bool {
	scheme, _, isAddress := strings.Cut(b.text, "://")
	if isAddress && !strings.ContainsFunc(scheme, func(r rune) bool { return !isInWord(r) && r != '+' }) {
		return b.seen >= len(scheme+"://")+minSecret
	}
	return b.seen >= minSecret
}

// ReplaceCut is Replace for a line that may have been cut off in the middle of a secret.
func (r *Redactor) ReplaceCut(line string) string {
	line, _ = r.remove(line, nil)
	return line
}

// remove returns a text without secrets, including those that are wrapped over lines. It also returns
// the secrets that the text may end in.
//
// Output is never held back to see what follows. So if a secret is split within its first few bytes,
// those bytes stay.
func (r *Redactor) remove(text string, before []partialSecret) (string, []partialSecret) {
	var cleaned strings.Builder
	for line := range strings.Lines(r.Replace(text)) {
		if words := strings.TrimSpace(line); words != "" {
			var hidden string
			hidden, before = r.removeEdges(words, before)
			if hidden != words {
				indent := len(line) - len(strings.TrimLeftFunc(line, unicode.IsSpace))
				line = line[:indent] + hidden + line[indent+len(words):]
			}
		}
		cleaned.WriteString(line)
	}
	return cleaned.String(), before
}

// removeEdges removes the rest of a secret from the start of a line, and the start of one from its end.
func (r *Redactor) removeEdges(line string, before []partialSecret) (_ string, after []partialSecret) {
	var head, tail form
	for _, b := range before {
		rest := strings.TrimLeftFunc(b.text[b.seen:], unicode.IsSpace)
		switch {
		case strings.HasPrefix(line, rest):
			if len(rest) > len(head.text) {
				head = form{rest, b.name}
			}
		case strings.HasPrefix(rest, line):
			b.seen = len(b.text) - len(rest) + len(line)
			after = append(after, b)
			if b.isRecognisable() {
				head = form{line, b.name}
			}
		}
	}
	line = line[len(head.text):]
	for _, f := range r.long {
		for seen := min(len(line), len(f.text)-1); seen > 0; seen-- {
			if end := line[len(line)-seen:]; end[0] == f.text[0] && end == f.text[:seen] {
				b := partialSecret{f, seen}
				after = append(after, b)
				if b.isRecognisable() && seen > len(tail.text) {
					tail = form{end, f.name}
				}
			}
		}
	}
	if tail.text != "" {
		line = strings.TrimSuffix(line, tail.text) + placeholderFor(tail.name)
	}
	if head.text != "" {
		line = placeholderFor(head.name) + line
	}
	return line, after
}
