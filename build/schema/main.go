// Command schema prints the whole schema that the migrations add up to, for reading.
// Run it from the top of the repository.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/agentco/agentco/db/sqlite"
)

// statements selects what the migrations made, with each table before its indexes and triggers.
const statements = `SELECT s.type, s.name, s.sql FROM sqlite_schema s JOIN sqlite_schema owner ON owner.name = s.tbl_name
	WHERE s.sql IS NOT NULL AND s.tbl_name NOT IN ('goose_db_version', 'sqlite_sequence')
		AND s.tbl_name NOT IN (SELECT name FROM pragma_table_list WHERE type = 'shadow')
	ORDER BY owner.rowid, s.rowid`

type statement struct {
	Type, Name string
	SQL        string `db:"sql"`
}

func main() {
	if err := printSchema(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func printSchema(ctx context.Context) error {
	found, err := readSchema(ctx)
	if err != nil {
		return err
	}
	comments, err := commentsOfAddedColumns()
	if err != nil {
		return err
	}
	fmt.Printf("-- Format %d, as sqlite/migrations adds up to. It is only for reading: \"make generate\" writes it, and nothing runs it.\n", sqlite.Format())
	for _, s := range found {
		if s.Type == "table" || s.Type == "view" {
			fmt.Println()
		}
		if s.Type == "table" && !strings.HasPrefix(s.SQL, "CREATE VIRTUAL") {
			s.SQL = oneColumnPerLine(s.SQL, comments[s.Name])
		}
		fmt.Println(s.SQL + ";")
	}
	return nil
}

func readSchema(ctx context.Context) (found []statement, err error) {
	dir, err := os.MkdirTemp("", "agentco-schema")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	file, err := sqlite.New(dir, func() {})
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := file.Migrate(ctx); err != nil {
		return nil, err
	}
	err = file.View(ctx, func(t *sqlite.Tx) error {
		found, err = sqlite.All[statement](t, statements)
		return err
	})
	return found, err
}

var addedColumn = regexp.MustCompile(`(?m)((?:^--.*\n)+)ALTER TABLE (\w+) ADD (?:COLUMN )?(\w+)`)

// commentsOfAddedColumns returns, by table and column, the comments that SQLite does not keep.
func commentsOfAddedColumns() (map[string]map[string]string, error) {
	paths, err := filepath.Glob("db/sqlite/migrations/*.sql")
	if err != nil {
		return nil, err
	}
	comments := map[string]map[string]string{}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for _, match := range addedColumn.FindAllStringSubmatch(strings.ReplaceAll(string(text), "-- +goose Up\n", ""), -1) {
			comment, table, column := match[1], match[2], match[3]
			if comments[table] == nil {
				comments[table] = map[string]string{}
			}
			comments[table][column] = comment
		}
	}
	return comments, nil
}

// token matches the parts of a CREATE TABLE that matter for its layout: a comment, a
// string, a parenthesis, and a comma with the name that follows it on the same line.
var token = regexp.MustCompile(`--.*|'[^']*'|[()]|\n?, \w+`)

// oneColumnPerLine lays out the columns that SQLite has appended to the last line of a table.
func oneColumnPerLine(table string, comments map[string]string) string {
	depth := 0
	laidOut := token.ReplaceAllStringFunc(table, func(part string) string {
		column, isComma := strings.CutPrefix(strings.TrimPrefix(part, "\n"), ", ")
		switch {
		case part == "(":
			depth++
		case part == ")":
			depth--
			if depth == 0 {
				return "\n)"
			}
		case isComma && depth == 1:
			return ",\n  " + strings.ReplaceAll(comments[column], "\n", "\n  ") + column
		}
		return part
	})
	return strings.ReplaceAll(laidOut, "\n\n)", "\n)")
}
