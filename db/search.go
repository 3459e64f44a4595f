package db

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Match is a record that a search found.
type Match struct {
	Kind    string     `json:"kind" enum:"task,comment,handoff"`
	ID      string     `json:"id" doc:"That of the task, of the comment, or of the run that the handoff follows."`
	TaskID  string     `json:"taskId"`
	TaskKey string     `json:"taskKey"`
	Title   string     `json:"title" doc:"The task's."`
	Status  TaskStatus `json:"status" enum:"backlog,todo,in_progress,in_review,blocked,done,cancelled" doc:"The task's."`
	Excerpt []string   `json:"excerpt" db:"-" doc:"Text around the match, in pieces: the second, fourth and so on are the words that matched."`
	Marked  string     `json:"-"`
}

// matchMark stands on both sides of a matched word. It is a noncharacter, which no text should have.
const matchMark = "\ufdd0"

// textQuery turns what someone typed into an FTS5 query for all of its words,
// each as the start of one. Nothing that they type is an operator.
func textQuery(text string) string {
	var phrases []string
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '"' || unicode.IsSpace(r) || unicode.IsControl(r) }) {
		if strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }) {
			phrases = append(phrases, `"`+word+`"*`)
		}
	}
	return strings.Join(phrases, " ")
}

// Search returns up to limit matches of each kind: the task with that key, then
// tasks by title, other tasks, comments and handoffs. Within each the newest
// come first, which unlike a ranking costs no more as the company grows.
func (s *Store) Search(ctx context.Context, companyID, text string, limit int) ([]Match, error) {
	query, matches := textQuery(text), []Match{}
	if query == "" {
		return matches, nil
	}
	sources := []struct {
		kind, index, table, task, query, only string
		column                                int
	}{
		{"task", "tasks_text", "tasks", "r.id", "key: (" + strings.ReplaceAll(query, `"*`, `"`) + ")", "AND r.key = upper(trim(?4))", 2},
		{"task", "tasks_text", "tasks", "r.id", "{key title}: (" + query + ")", "", 2},
		{"task", "tasks_text", "tasks", "r.id", query, "", 2},
		{"comment", "comments_text", "comments", "r.task_id", query, "", 0},
		{"handoff", "handoffs_text", "runs", "r.task_id", query, "AND r.rewind_id IS NULL", 0},
	}
	return reading(ctx, s, func(t *tx) ([]Match, error) {
		counts := map[string]int{}
		for _, source := range sources {
			found, err := all[Match](t, fmt.Sprintf(`
				SELECT '%[1]s' AS kind, r.id, k.id AS task_id, k.key AS task_key, k.title, k.status,
					snippet(%[2]s, %[5]d, ?5, ?5, '…', 16) AS marked
				FROM %[2]s CROSS JOIN %[3]s r ON r.seq = %[2]s.rowid CROSS JOIN tasks k ON k.id = %[4]s
				WHERE %[2]s MATCH ?1 AND r.company_id = ?2 %[6]s ORDER BY %[2]s.rowid DESC LIMIT ?3`,
				source.kind, source.index, source.table, source.task, source.column, source.only),
				source.query, companyID, limit, text, matchMark)
			if err != nil {
				return nil, err
			}
			for _, match := range found {
				if counts[match.Kind] < limit && !slices.ContainsFunc(matches, func(m Match) bool { return m.ID == match.ID }) {
					match.Excerpt = strings.Split(match.Marked, matchMark)
					matches, counts[match.Kind] = append(matches, match), counts[match.Kind]+1
				}
			}
		}
		return matches, nil
	})
}
