package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// matchMark stands on both sides of a matched word. It is a noncharacter, which no text should have.
const matchMark = "\ufdd0"

// longestSnipped bounds the text that snippet is given, whose time is the square of the
// number of matches. The excerpt of a longer one is what stands round the first word, unmarked.
const longestSnipped = 16 << 10

// searchSource is one query for one kind of match. It calls the searched table r, and the table that it joins k.
type searchSource struct {
	kind, table, join, fields string
	// index is the search index to ask, and columns, if set, are the only ones to look in.
	// A source without an index finds exact hits, by its condition alone.
	index, columns string
	// only is a further condition. ?4 and ?8 are the Key and Titles of db.ExactHits, and ?6 is the actor who searches.
	only string
	// text is the column that the excerpt comes from, and column its place in the index.
	text   string
	column int
}

func searchSources() []searchSource {
	const (
		itself, itsTask = "tasks k ON k.id = r.id", "tasks k ON k.id = r.task_id"
		itsCompany      = "companies k ON k.id = r.company_id"
		task            = "k.id AS task_id, k.key AS task_key, k.status, "
		message         = `k.id AS channel_id,
			iif(r.author = 'user', 'You', r.author_name) || ' in ' || iif(k.members = '[]', '#' || k.name, 'a direct conversation') AS title`
		mayRead = "AND (k.members = '[]' OR ?6 NOT LIKE '" + model.AgentActorPrefix + "%' OR ?6 IN (SELECT value FROM json_each(k.members)))"
		isTyped = " COLLATE NOCASE IN (SELECT value FROM json_each(?8))"
	)
	return []searchSource{
		{"task", "tasks", itself, task + "k.title", "", "", "AND r.key = ?4", "description", 0},
		{"task", "tasks", itself, task + "k.title", "", "", "AND r.title" + isTyped, "description", 0},
		{"document", "documents", itsCompany, "r.title", "", "", "AND r.folded_title" + isTyped, "body", 0},
		{"skill", "skills", itsCompany, "r.name AS title", "", "", "AND r.name" + isTyped, "description", 0},
		{"attachment", "attachments", itsTask, task + "r.name AS title", "", "", "AND r.name" + isTyped, "searchable", 0},
		{"digest", "digests", itsCompany, "r.date AS title", "", "", "AND r.date = ?8 ->> 0", "searchable", 0},

		{"task", "tasks", itself, task + "k.title", "titles_text", "", "", "description", 2},
		{"task", "tasks", itself, task + "k.title", "tasks_text", "", "", "description", 2},
		{"comment", "comments", itsTask, task + "k.title", "comments_text", "", "", "body", 0},
		{"handoff", "runs", itsTask, task + "k.title", "handoffs_text", "", "AND r.rewind_id IS NULL", "handoff", 0},
		{"document", "documents", itsCompany, "r.title", "documents_text", "title title_parts", "", "body", 1},
		{"document", "documents", itsCompany, "r.title", "documents_text", "", "", "body", 1},
		{"message", "messages", "channels k ON k.id = r.channel_id", message, "messages_text", "", mayRead, "body", 0},
		{"attachment", "attachments", itsTask, task + "r.name AS title", "attachments_text", "", "", "searchable", 1},
		{"skill", "skills", itsCompany, "r.name AS title", "skills_text", "name name_parts description description_parts", "", "description", 1},
		{"skill", "skills", itsCompany, "r.name AS title", "skills_text", "", "", "instructions", 2},
		{"digest", "digests", itsCompany, "r.date AS title", "digests_text", "", "", "searchable", 1},
	}
}

// statement returns the source's SQL. ?1 is the query of its index, ?2 the company, ?3 the limit, ?5 the mark and ?7 the first word.
func (source searchSource) statement() string {
	if source.index == "" {
		// The plus sign keeps SQLite from walking the company's rows in order, in place of looking up the few hits.
		return fmt.Sprintf(`SELECT '%[1]s' AS kind, r.id, %[2]s, 1 AS exact, substr(r.%[3]s, 1, 140) || iif(length(r.%[3]s) > 140, '…', '') AS marked
			FROM %[4]s r CROSS JOIN %[5]s WHERE r.company_id = ?2 %[6]s ORDER BY +r.seq DESC LIMIT ?3`,
			source.kind, source.fields, source.text, source.table, source.join, source.only)
	}
	// snippet does not see the parts of names, so a text that has the first word as one gets the unmarked excerpt too.
	return fmt.Sprintf(`SELECT '%[1]s' AS kind, r.id, %[7]s,
			iif(octet_length(r.%[8]s) <= %[9]d AND NOT instr(' ' || lower(r.%[8]s_parts), ' ' || lower(?7)), snippet(%[2]s, %[5]d, ?5, ?5, '…', 16),
				iif(instr(lower(r.%[8]s), lower(?7)) > 41, '…', '') || substr(r.%[8]s, max(1, instr(lower(r.%[8]s), lower(?7)) - 40), 140) || '…') AS marked
		FROM %[2]s CROSS JOIN %[3]s r ON r.seq = %[2]s.rowid CROSS JOIN %[4]s
		WHERE %[2]s MATCH ?1 AND r.company_id = ?2 %[6]s ORDER BY %[2]s.rowid DESC LIMIT ?3`,
		source.kind, source.index, source.table, source.join, source.column, source.only, source.fields, source.text, longestSnipped)
}

// indexQuery returns what the source's index is asked, or "" if it has none.
func (source searchSource) indexQuery(t *db.Tx, words []string) (string, error) {
	if source.index == "" {
		return "", nil
	}
	query, err := t.TextQuery(source.index, words)
	if err != nil {
		return "", err
	}
	if source.columns == "" {
		return query, nil
	}
	return "{" + source.columns + "}: (" + query + ")", nil
}

// Search returns up to limit matches of each kind, in the order of searchSources.
// Within each the newest come first, which unlike a ranking costs no more as the
// company grows. An agent finds no direct conversation but its own.
func (s *Store) Search(ctx context.Context, companyID, text string, limit int) ([]model.Match, error) {
	words, matches := sqlite.SearchWords(text), []model.Match{}
	if len(words) == 0 {
		return matches, nil
	}
	return db.Reading(ctx, s.core, func(t *db.Tx) ([]model.Match, error) {
		exact, err := t.ExactHitsOf(companyID, text)
		if err != nil {
			return nil, err
		}
		counts := map[string]int{}
		for _, source := range searchSources() {
			if counts[source.kind] == limit {
				continue
			}
			query, err := source.indexQuery(t, words)
			if err != nil {
				return nil, err
			}
			found, err := sqlite.All[model.Match](t, source.statement(), query, companyID, limit, exact.Key, matchMark, t.Actor, words[0], exact.Titles)
			if err != nil {
				return nil, err
			}
			for _, match := range found {
				if counts[match.Kind] < limit && !slices.ContainsFunc(matches, func(m model.Match) bool { return m.ID == match.ID }) {
					match.Excerpt = strings.Split(match.Marked, matchMark)
					matches, counts[match.Kind] = append(matches, match), counts[match.Kind]+1
				}
			}
		}
		return matches, nil
	})
}
