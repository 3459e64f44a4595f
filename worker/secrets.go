package worker

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

const (
	// minSecret is the length from which a value is removed wherever it shows. A
	// shorter one may be part of an ordinary word, so it is removed only where it stands alone.
	minSecret = 8
	// minWord keeps a value such as "1" or "on" from being removed everywhere.
	minWord = 4
)

// Agentco's own tokens are known by their shape. A worker cannot be given their
// values: most are stored only as a hash, and the admin token may be replaced while it runs.
const (
	tokenPrefix = "agc_"
	tokenName   = "Agentco token"
)

var tokenPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(tokenPrefix + `[A-Z2-7]{8,}`) })

// Redactor replaces the values of secrets by "[NAME removed]".
type Redactor struct {
	// long and short are the forms of at least minSecret bytes, and the others.
	long, short  []form
	replaceLong  *strings.Replacer
	fingerprints fingerprints
}

// form is one way in which the value of a secret shows in text.
type form struct{ text, name string }

// placeholderFor returns what takes the place of a secret.
func placeholderFor(name string) string { return "[" + name + " removed]" }

// NewRedactor returns a Redactor for some values, by name, and for Agentco's own tokens.
func NewRedactor(values map[string]string) *Redactor {
	r := &Redactor{}
	for name, value := range values {
		if word := strings.TrimSpace(value); len(word) >= minWord && len(word) < minSecret {
			r.short = append(r.short, form{word, name})
		}
		for _, text := range longFormsOf(value) {
			r.long = append(r.long, form{text, name})
		}
	}
	r.long, r.short = longestFirst(r.long), longestFirst(r.short)
	var pairs []string
	for _, f := range r.long {
		pairs = append(pairs, f.text, placeholderFor(f.name))
	}
	r.replaceLong = strings.NewReplacer(pairs...)
	return r
}

// longFormsOf returns a value as it is, line by line, and as it shows inside JSON.
func longFormsOf(value string) (forms []string) {
	texts := append(strings.Split(value, "\n"), value)
	// Only some encoders escape what HTML would misread.
	for _, html := range []bool{false, true} {
		var quoted strings.Builder
		encoder := json.NewEncoder(&quoted)
		encoder.SetEscapeHTML(html)
		_ = encoder.Encode(value)
		texts = append(texts, quoted.String()[1:quoted.Len()-len("\"\n")])
	}
	for _, text := range texts {
		text = strings.TrimSpace(text)
		if len(text) >= minSecret && !slices.Contains(forms, text) {
			forms = append(forms, text)
		}
	}
	return forms
}

// longestFirst sorts forms and drops the repeated ones. One secret may start with another.
func longestFirst(forms []form) []form {
	slices.SortFunc(forms, func(a, b form) int {
		return cmp.Or(cmp.Compare(len(b.text), len(a.text)), cmp.Compare(a.text, b.text), cmp.Compare(a.name, b.name))
	})
	return slices.CompactFunc(forms, func(a, b form) bool { return a.text == b.text })
}

// Replace returns a text without secrets.
func (r *Redactor) Replace(text string) string {
	text = r.fingerprints.replace(r.replaceLong.Replace(text))
	if strings.Contains(text, tokenPrefix) {
		text = tokenPattern().ReplaceAllLiteralString(text, placeholderFor(tokenName))
	}
	for _, f := range r.short {
		text = replaceWord(text, f)
	}
	return text
}

// Names returns the names of the secrets that a text has in it, sorted.
func (r *Redactor) Names(text string) (names []string) {
	for _, f := range r.long {
		if strings.Contains(text, f.text) {
			// The match is taken out, so that a shorter secret inside it is not named too.
			names, text = append(names, f.name), strings.ReplaceAll(text, f.text, "\n")
		}
	}
	if strings.Contains(text, tokenPrefix) && tokenPattern().MatchString(text) {
		names = append(names, tokenName)
	}
	for _, f := range r.short {
		if replaceWord(text, f) != text {
			names = append(names, f.name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// replaceWord replaces a form wherever no letter or digit touches it.
func replaceWord(text string, f form) string {
	if !strings.Contains(text, f.text) {
		return text
	}
	var replaced strings.Builder
	copied := 0
	for from := 0; ; {
		found := strings.Index(text[from:], f.text)
		if found < 0 {
			return replaced.String() + text[copied:]
		}
		start, end := from+found, from+found+len(f.text)
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[end:])
		if isInWord(before) || isInWord(after) {
			from = start + 1
			continue
		}
		replaced.WriteString(text[copied:start] + placeholderFor(f.name))
		from, copied = end, end
	}
}

func isInWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// ReplaceInJSON removes secrets from each string of some JSON, however that is escaped.
func (r *Redactor) ReplaceInJSON(text []byte) []byte { return editStrings(text, r.Replace) }

// editStrings applies edit to each string of some JSON, and leaves all else as it is written.
func editStrings(input []byte, edit func(string) string) []byte {
	var output bytes.Buffer
	var copied int64
	decoder := json.NewDecoder(bytes.NewReader(input))
	// Otherwise a number that no float can hold would end the search.
	decoder.UseNumber()
	for {
		from := decoder.InputOffset()
		token, err := decoder.Token()
		if err != nil {
			output.Write(input[copied:])
			return output.Bytes()
		}
		text, isString := token.(string)
		if !isString {
			continue
		}
		if edited := edit(text); edited != text {
			quoted, _ := json.Marshal(edited)
			output.Write(input[copied : from+int64(bytes.IndexByte(input[from:], '"'))])
			output.Write(quoted)
			copied = decoder.InputOffset()
		}
	}
}
