package db

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// searchIndex is a full-text index, whose text is all in another table.
type searchIndex struct{ Name, Definition string }

// handoffIndex is the one index that has only some rows of its table.
const handoffIndex = "handoffs_text"

// rows is the SQL for the rows that it should have.
func (index searchIndex) rows() string {
	if index.Name == handoffIndex {
		return "runs WHERE handoff IS NOT NULL"
	}
	_, rest, _ := strings.Cut(index.Definition, "content = '")
	table, _, _ := strings.Cut(rest, "'")
	return table
}

// indexFaults finds the indexes that lack rows, have too many, or are named in
// what SQLite found damaged. It returns the rest of that damage.
func (t *tx) indexFaults(damage []string) (faults []model.Fault, rest []string, err error) {
	indexes, err := all[searchIndex](t, "SELECT name, sql AS definition FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE % fts5 %content = %'")
	if err != nil {
		return nil, nil, err
	}
	for _, index := range indexes {
		before := len(damage)
		damage = slices.DeleteFunc(damage, func(cause string) bool { return isOfIndex(cause) && strings.Contains(cause, index.Name) })
		differs, err := scalar[bool](t, fmt.Sprintf(`SELECT EXISTS (SELECT seq FROM %[1]s EXCEPT SELECT id FROM %[2]s_docsize)
			OR EXISTS (SELECT id FROM %[2]s_docsize EXCEPT SELECT seq FROM %[1]s)`, index.rows(), index.Name))
		if err != nil {
			return nil, nil, err
		}
		if differs || len(damage) < before {
			faults = append(faults, model.Fault{Kind: model.FaultOfIndex, Subject: index.Name, Text: fmt.Sprintf("The search index of %s does not match them.", indexed(index.Name))})
		}
	}
	return faults, damage, nil
}

// isOfIndex reports whether what SQLite's check said is about a search index.
func isOfIndex(damage string) bool { return strings.Contains(strings.ToLower(damage), "fts5") }

func indexed(index string) string { return strings.TrimSuffix(index, "_text") }

func (t *tx) rebuildIndex(name string) (done string, err error) {
	query := fmt.Sprintf("INSERT INTO %[1]s (%[1]s) VALUES ('rebuild')", name)
	if name == handoffIndex {
		query = `INSERT INTO handoffs_text (handoffs_text) VALUES ('delete-all');
			INSERT INTO handoffs_text (rowid, handoff) SELECT seq, handoff FROM runs WHERE handoff IS NOT NULL`
	}
	_, err = t.sql.ExecContext(t.ctx, query)
	return "Rebuilt the search index of " + indexed(name) + ".", err
}

// RebuildIndexes is for a database that no app has open, and that Open refuses.
// If nothing is damaged but search indexes it rebuilds those, and says which.
// Otherwise it writes nothing.
func RebuildIndexes(ctx context.Context, dir string) (done []string, err error) {
	path := filepath.Join(dir, FileName)
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return nil, err
	}
	s, err := newStore(dir)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	if format, err := formatOf(ctx, s.readers.DB); err != nil || format > Format() {
		return nil, err
	}
	faults, err := reading(ctx, s, (*tx).fileFaults)
	if err != nil || slices.ContainsFunc(faults, func(f model.Fault) bool { return !f.Repairable() }) {
		return nil, err
	}
	return s.rebuildIndexes(ctx, faults)
}

// rebuildIndexes takes a transaction for each, so that other writes get a turn between them.
func (s *Store) rebuildIndexes(ctx context.Context, faults []model.Fault) (done []string, err error) {
	for _, fault := range faults {
		if fault.Kind != model.FaultOfIndex {
			continue
		}
		text, err := writing(ctx, s, func(t *tx) (string, error) { return t.rebuildIndex(fault.Subject) })
		if err != nil {
			return done, err
		}
		done = append(done, text)
	}
	return done, nil
}
