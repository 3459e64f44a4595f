package sqlite

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// indexedPrefix is the length up to which the search indexes hold the starts of words.
	indexedPrefix = 3
	// mostCompletions is how many whole words may stand in for the start of one.
	mostCompletions = 12
)

// growingIndexes are the search indexes that grow with a company's work. Each has a view of its words.
var growingIndexes = []string{"titles_text", "tasks_text", "comments_text", "handoffs_text", "messages_text"}

// SearchWords returns the words of what someone typed. None has a quote, so nothing that they type is an operator.
func SearchWords(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return r == '"' || unicode.IsSpace(r) || unicode.IsControl(r) })
	return slices.DeleteFunc(words, func(word string) bool {
		return !strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
	})
}

// TextQuery returns an FTS5 query of an index for all of some words, each as the start of one.
//
// For a start that it has not indexed, FTS5 gathers every match before it returns the
// first. It reads those of whole words as it goes, so the query names these where it can.
func (t *Tx) TextQuery(index string, words []string) (string, error) {
	phrases := make([]string, len(words))
	for i, word := range words {
		phrases[i] = `"` + word + `"*`
		// Only of ASCII is it plain what the tokenizer makes.
		head := strings.TrimRightFunc(word, func(r rune) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) })
		start := strings.ToLower(word[len(head):])
		if len(start) <= indexedPrefix || head != "" && head[len(head)-1] >= utf8.RuneSelf || !slices.Contains(growingIndexes, index) {
			continue
		}
		// The number of a key is rare, and each completion would read its company's prefix again.
		if head != "" && !strings.ContainsFunc(start, unicode.IsLetter) {
			continue
		}
		whole, err := t.completions(index, start)
		switch {
		case err != nil:
			return "", err
		case len(whole) > 0 && len(whole) <= mostCompletions:
			phrases[i] = `("` + head + strings.Join(whole, `" OR "`+head) + `")`
		}
	}
	return strings.Join(phrases, " AND "), nil
}

// completions returns the words of an index that have a start, up to one more than mostCompletions.
func (t *Tx) completions(index, start string) ([]string, error) {
	// The view seeks only for >= and <=. It would find a > by reading every instance of the last word.
	return All[string](t, fmt.Sprintf(`WITH RECURSIVE found (word) AS (
			SELECT (SELECT term FROM %[1]s_words WHERE term >= ?1 AND term <= ?2)
			UNION ALL SELECT (SELECT term FROM %[1]s_words WHERE term >= word || char(1) AND term <= ?2) FROM found WHERE word IS NOT NULL LIMIT %[2]d)
		SELECT word FROM found WHERE word IS NOT NULL`, index, mostCompletions+1), start, start+string(unicode.MaxRune))
}
