package sqlite_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pressly/goose/v3"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/sqlite"
)

func TestNamesAreCutWhereTheirCaseChanges(t *testing.T) {
	for text, want := range map[string]string{
		"Plain words, SHOUTING, snake_case, Dotted.Name and URLs": "",
		"useRefreshToken.ts":             "RefreshToken.ts Token.ts",
		"parseHTTPResponse(oauth2Token)": "HTTPResponse Response Token",
		"getID, setID":                   "ID",
		"größteÄnderung":                 "Änderung",
		strings.Repeat("aB", 60):         "",
	} {
		assert.Equal(t, want, sqlite.NameParts(text), text)
	}
}

func TestAnUpgradeIndexesThePartsOfStoredNames(t *testing.T) {
	dir := t.TempDir()
	old, err := sqlite.Connect(filepath.Join(dir, sqlite.FileName), 1, "_pragma=synchronous(OFF)")
	require.NoError(t, err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, old.DB.DB, os.DirFS("migrations"), goose.WithDisableGlobalRegistry(true))
	require.NoError(t, err)
	_, err = provider.UpTo(t.Context(), 23)
	require.NoError(t, err)
	// One row in each table, with a name in each text. What else a row needs does not matter here.
	_, err = old.Exec("PRAGMA ignore_check_constraints = ON")
	require.NoError(t, err)
	for _, table := range []string{"tasks", "comments", "runs", "documents", "skills", "messages", "attachments", "digests"} {
		var insert string
		require.NoError(t, old.Get(&insert, `SELECT format('INSERT INTO %s (%s) VALUES (%s)', ?1, group_concat(name),
			group_concat(CASE type WHEN 'TEXT' THEN '''old' || upper(substr(name, 1, 1)) || substr(name, 2) || '''' WHEN 'BLOB' THEN 'zeroblob(0)' ELSE '0' END))
			FROM pragma_table_info(?1) WHERE "notnull" AND dflt_value IS NULL`, table))
		_, err = old.Exec(insert)
		require.NoError(t, err, insert)
	}
	_, err = old.Exec("UPDATE runs SET handoff = 'oldHandoff'")
	require.NoError(t, err)
	_, err = provider.Up(t.Context())
	require.NoError(t, err)
	require.NoError(t, old.Close())

	file, err := sqlite.New(dir, func() {})
	require.NoError(t, err)
	defer file.Close()
	require.NoError(t, file.View(t.Context(), func(tx *sqlite.Tx) error {
		for index, words := range map[string]string{
			"tasks_text": "title description oldTitle", "titles_text": "title", "comments_text": "body", "handoffs_text": "handoff", "documents_text": "title body",
			"skills_text": "name description instructions", "messages_text": "body", "attachments_text": "name searchable", "digests_text": "searchable",
		} {
			query, err := tx.TextQuery(index, sqlite.SearchWords(words))
			require.NoError(t, err)
			found, err := sqlite.Scalar[int](tx, "SELECT count(*) FROM "+index+"(?)", query)
			require.NoError(t, err)
			assert.Equal(t, 1, found, index)
		}
		return nil
	}))
}
