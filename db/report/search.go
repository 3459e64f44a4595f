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

// searchSource is one query of one index. It calls the indexed table r, and the
// table that it joins k. With columns it looks only in those. ?4 is the text as typed, and ?6 the actor who searches.
type searchSource struct {
	kind, index, table, join, fields, columns, only string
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
	)
	return []searchSource{
		{"task", "titles_text", "tasks", itself, task + "k.title", "", "AND titles_text.rowid = coalesce((SELECT seq FROM tasks WHERE key = upper(trim(?4))), 0)", "description", 2},
		{"task", "titles_text", "tasks", itself, task + "k.title", "", "", "description", 2},
		{"task", "tasks_text", "tasks", itself, task + "k.title", "", "", "description", 2},
		{"comment", "comments_text", "comments", itsTask, task + "k.title", "", "", "body", 0},
		{"handoff", "handoffs_text", "runs", itsTask, task + "k.title", "", "AND r.rewind_id IS NULL", "handoff", 0},
		{"document", "documents_text", "documents", itsCompany, "r.title", "title", "", "body", 1},
		{"document", "documents_text", "documents", itsCompany, "r.title", "", "", "body", 1},
		{"message", "messages_text", "messages", "channels k ON k.id = r.channel_id", message, "", mayRead, "body", 0},
		{"attachment", "attachments_text", "attachments", itsTask, task + "r.name AS title", "", "", "searchable", 1},
		{"skill", "skills_text", "skills", itsCompany, "r.name AS title", "name description", "", "description", 1},
		{"skill", "skills_text", "skills", itsCompany, "r.name AS title", "", "", "instructions", 2},
		{"digest", "digests_text", "digests", itsCompany, "r.date AS title", "", "", "searchable", 1},
	}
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
		counts := map[string]int{}
		for _, source := range searchSources() {
			if counts[source.kind] == limit {
				continue
			}
			query, err := t.TextQuery(source.index, words)
			if err != nil {
				return nil, err
			}
			if source.columns != "" {
				query = "{" + source.columns + "}: (" + query + ")"
			}
			found, err := sqlite.All[model.Match](t, fmt.Sprintf(`
				SELECT '%[1]s' AS kind, r.id, %[7]s, iif(octet_length(r.%[8]s) <= %[9]d, snippet(%[2]s, %[5]d, ?5, ?5, '…', 16),
					'…' || substr(r.%[8]s, max(1, instr(lower(r.%[8]s), lower(?7)) - 40), 140) || '…') AS marked
				FROM %[2]s CROSS JOIN %[3]s r ON r.seq = %[2]s.rowid CROSS JOIN %[4]s
				WHERE %[2]s MATCH ?1 AND r.company_id = ?2 %[6]s ORDER BY %[2]s.rowid DESC LIMIT ?3`,
				source.kind, source.index, source.table, source.join, source.column, source.only, source.fields, source.text, longestSnipped),
				query, companyID, limit, text, matchMark, t.Actor, words[0])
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
