package model

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

var codeInMarkdown = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s)```.*?```|`[^`\n]*`") })

// Mentioned returns the ids of those whose name follows an @ outside code, in
// any letter case. The longest name wins, and a first name will do if nobody shares it.
func Mentioned(text string, staff []Named) (ids []string) {
	callings, firstNames := map[string][]string{}, map[string][]string{}
	for _, member := range staff {
		words := strings.Fields(strings.ToLower(member.Name))
		full := strings.Join(words, " ")
		callings[full] = append(callings[full], member.ID)
		firstNames[words[0]] = append(firstNames[words[0]], member.ID)
	}
	for name, bearers := range firstNames {
		if len(bearers) == 1 {
			callings[name] = bearers
		}
	}
	parts := strings.Split(strings.Join(strings.Fields(strings.ToLower(codeInMarkdown().ReplaceAllString(text, " "))), " "), "@")
	for i := 1; i < len(parts); i++ {
		if before, _ := utf8.DecodeLastRuneInString(parts[i-1]); continuesName(before) {
			continue
		}
		longest := ""
		for name := range callings {
			if rest, ok := strings.CutPrefix(parts[i], name); ok && len(name) > len(longest) && endsName(rest) {
				longest = name
			}
		}
		ids = append(ids, callings[longest]...)
	}
	return ids
}

// continuesName is false for the scripts that put no space between words.
func continuesName(r rune) bool {
	return unicode.IsDigit(r) || (unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai))
}

// endsName reports whether a name can end before rest, as it does not in @types/node or @ada-bot.
func endsName(rest string) bool {
	if rest != "" && strings.ContainsRune("-_/.", rune(rest[0])) {
		rest = rest[1:]
	}
	next, _ := utf8.DecodeRuneInString(rest)
	return !continuesName(next)
}
