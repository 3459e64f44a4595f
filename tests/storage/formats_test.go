//go:build linux

package storage_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

// keepsake is what a version answered about the data folder that it wrote.
type keepsake struct {
	Format int64
	Token  string
	// Unread is a task whose run ended while no app was there to store its journal.
	Unread string
	// Answers are by path.
	Answers map[string]any
}

func TestDataFolderOfEveryFormatOpensWhole(t *testing.T) {
	archives, _ := filepath.Glob("testdata/format-*.tar.gz")
	require.Contains(t, archives, archiveOf(sqlite.Format()), "record this format: go test -tags record ./tests/storage -run TestRecord")
	for _, archive := range archives {
		t.Run(filepath.Base(archive), func(t *testing.T) {
			t.Parallel()
			app := harness.New(t)
			root := filepath.Dir(string(app.Home))
			require.NoError(t, exec.Command("tar", "--no-same-owner", "-xzf", archive, "-C", root).Run())
			var kept keepsake
			text, err := os.ReadFile(filepath.Join(root, "keepsake.json"))
			require.NoError(t, err)
			require.NoError(t, json.Unmarshal(text, &kept))
			app.Start()

			require.Greater(t, len(kept.Answers), 50)
			for path, want := range kept.Answers {
				if kept.Format <= 16 {
					activate(want)
				}
				// A later day adds its digest to the activity, which pushes the oldest items off the first page.
				assertHolds(t, path, want, harness.Get[any](app, path+"?limit=500"))
			}
			assert.Equal(t, numbers(3), app.Texts(app.Settled(kept.Unread, model.TaskDone).ID))
			assert.NotEmpty(t, harness.List[model.Company](app.As(kept.Token), "/companies"))
			app.RequireHealthy()
			backups := harness.Get[model.List[model.Backup]](app, "/backups").Items
			assert.Equal(t, kept.Format < sqlite.Format(), slices.ContainsFunc(backups, func(b model.Backup) bool {
				return b.Kind == model.BackupUpgrade && b.Format == kept.Format
			}), "a backup comes before a migration, and only then")
		})
	}
}

// activate corrects the goals and projects in an answer that are planned although some of their tasks are done, as the upgrade does.
func activate(answer any) {
	items, _ := field(answer, "items").([]any)
	for _, item := range append(items, answer) {
		done, _ := field(field(item, "progress"), "done").(float64)
		if record, ok := item.(map[string]any); ok && record["status"] == "planned" && done > 0 {
			record["status"] = "active"
		}
	}
}

func archiveOf(format int64) string { return fmt.Sprintf("testdata/format-%d.tar.gz", format) }

// derived are the fields that follow from where the folder is, or from what has happened since.
var derived = []string{"handoffPath", "git", "cursor", "next"}

// assertHolds checks that got has all that want has. A later version may add fields, and items to a list of records.
func assertHolds(t *testing.T, where string, want, got any) {
	t.Helper()
	object, isObject := want.(map[string]any)
	items, isList := want.([]any)
	others, _ := got.([]any)
	switch {
	case isObject:
		for name, value := range object {
			// A task's folder is where its work is now, and a run's where it was.
			if !slices.Contains(derived, name) && (name != "folder" || object["key"] == nil) {
				assertHolds(t, where+"."+name, value, field(got, name))
			}
		}
	case isList && len(items) > 0 && field(items[0], "id") != nil:
		for _, item := range items {
			i := slices.IndexFunc(others, func(other any) bool { return field(other, "id") == field(item, "id") })
			if assert.GreaterOrEqual(t, i, 0, "%s has lost %v", where, item) {
				assertHolds(t, where, item, others[i])
			}
		}
	case isList && len(items) > 0:
		require.Len(t, others, len(items), where)
		for i := range items {
			assertHolds(t, where, items[i], others[i])
		}
	case !isList:
		assert.Equal(t, want, got, where)
	}
}

func field(value any, name string) any {
	object, _ := value.(map[string]any)
	return object[name]
}
