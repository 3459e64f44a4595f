package doctor

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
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
func indexFaults(t *sqlite.Tx, damage []string) (faults []model.Fault, rest []string, err error) {
	indexes, err := sqlite.All[searchIndex](t, "SELECT name, sql AS definition FROM sqlite_schema WHERE sql LIKE 'CREATE VIRTUAL TABLE % fts5 %content = %'")
	if err != nil {
		return nil, nil, err
	}
	for _, index := range indexes {
		before := len(damage)
		damage = slices.DeleteFunc(damage, func(cause string) bool { return sqlite.IsOfIndex(cause) && strings.Contains(cause, index.Name) })
		differs, err := sqlite.Scalar[bool](t, fmt.Sprintf(`SELECT EXISTS (SELECT seq FROM %[1]s EXCEPT SELECT id FROM %[2]s_docsize)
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

func indexed(index string) string { return strings.TrimSuffix(index, "_text") }

func rebuildIndex(t *sqlite.Tx, name string) error {
	if name != handoffIndex {
		return t.ExecScript(fmt.Sprintf("INSERT INTO %[1]s (%[1]s) VALUES ('rebuild')", name))
	}
	// The file may be of an earlier format, in which it has other columns.
	columns, err := sqlite.Scalar[string](t, "SELECT group_concat(name) FROM pragma_table_info('handoffs_text')")
	if err != nil {
		return err
	}
	return t.ExecScript(fmt.Sprintf(`INSERT INTO handoffs_text (handoffs_text) VALUES ('delete-all');
		INSERT INTO handoffs_text (rowid, %[1]s) SELECT seq, %[1]s FROM runs WHERE handoff IS NOT NULL`, columns))
}

// RebuildIndexes is for a database that no app has open, and that Open refuses.
// If nothing is damaged but search indexes it rebuilds those, and says which.
// Otherwise it writes nothing.
func RebuildIndexes(ctx context.Context, dir string) (done []string, err error) {
	path := filepath.Join(dir, sqlite.FileName)
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return nil, err
	}
	file, err := sqlite.New(dir, func() {})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	format, err := file.StoredFormat(ctx)
	if err != nil {
		return nil, err
	}
	if format > sqlite.Format() {
		return nil, nil
	}
	var faults []model.Fault
	err = file.View(ctx, func(t *sqlite.Tx) error {
		faults, err = fileFaults(t, file)
		return err
	})
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(faults, func(f model.Fault) bool { return !f.Repairable() }) {
		return nil, nil
	}
	return rebuildIndexes(ctx, file, faults)
}

// rebuildIndexes takes a transaction for each, so that other writes get a turn between them.
func rebuildIndexes(ctx context.Context, file *sqlite.DB, faults []model.Fault) (done []string, err error) {
	for _, fault := range faults {
		if fault.Kind != model.FaultOfIndex {
			continue
		}
		if err := file.Update(ctx, func(t *sqlite.Tx) error { return rebuildIndex(t, fault.Subject) }); err != nil {
			return done, err
		}
		done = append(done, "Rebuilt the search index of "+indexed(fault.Subject)+".")
	}
	return done, nil
}
