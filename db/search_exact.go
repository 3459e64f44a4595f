package db

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// typedKey matches BIG-12, big 12, #12 and 12.
var typedKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^#?(?:([A-Za-z]+\d*)(?:-|\s+#?))?(\d+)$`) })

// ExactHits says which records a search's text names outright. They come before its other matches.
type ExactHits struct {
	// Key is that of a task, or "" if the text has no key's form.
	Key string
	// Titles is a JSON list of spellings of the text, to compare with COLLATE NOCASE.
	Titles string
}

// ExactHitsOf returns what a text names in a company.
func (t *Tx) ExactHitsOf(companyID, text string) (ExactHits, error) {
	text = strings.TrimSpace(text)
	// NOCASE knows only A to Z, so the usual cases of other letters are spelled out.
	lower := strings.ToLower(text)
	first, size := utf8.DecodeRuneInString(lower)
	exact := ExactHits{Titles: string(model.PayloadOf([]string{text, lower, string(unicode.ToUpper(first)) + lower[size:]}))}

	parts := typedKey().FindStringSubmatch(text)
	if parts == nil {
		return exact, nil
	}
	prefix, number := strings.ToUpper(parts[1]), parts[2]
	if prefix == "" {
		company, err := Companies.Get(t, companyID)
		if err != nil {
			return exact, err
		}
		prefix = company.KeyPrefix
	}
	exact.Key = prefix + "-" + number
	return exact, nil
}

// taskGroups divides the tasks that meet a filter and a query of tasks_text into those with the key, those with the title, and the rest.
func (exact ExactHits) taskGroups(f sqlite.Filter, query string) []sqlite.Filter {
	const hasTitle = "r.title COLLATE NOCASE IN (SELECT value FROM json_each(?))"
	group := func(from, seq, condition string, args ...any) sqlite.Filter {
		return sqlite.Filter{
			Conditions: slices.Concat(f.Conditions, []string{condition}), Args: slices.Concat(f.Args, args),
			NewestFirst: f.NewestFirst, From: from, Seq: seq,
		}
	}
	return []sqlite.Filter{
		group("tasks r", "", "r.key = ?", exact.Key),
		group("tasks r INDEXED BY tasks_title", "", "r.key <> ? AND "+hasTitle, exact.Key, exact.Titles),
		group("tasks_text CROSS JOIN tasks r ON r.seq = tasks_text.rowid", "tasks_text.rowid",
			"tasks_text MATCH ? AND r.key <> ? AND NOT "+hasTitle, query, exact.Key, exact.Titles),
	}
}
