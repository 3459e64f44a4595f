package taskfile_test

import (
	"context"
	"crypto/rand"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/pack/taskfile"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/importer"
	"github.com/agentco/agentco/db/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sample(name string) string {
	return string(must(os.ReadFile(filepath.Join("..", "..", "..", "tests", "taskfiles", "testdata", name))))
}

// store is a real database, in which each test makes companies of its own.
var store *db.Store

func TestMain(m *testing.M) {
	dir := must(os.MkdirTemp("", "taskfile-"))
	defer os.RemoveAll(dir)
	store = must(db.Open(context.Background(), dir))
	defer store.Close()
	if err := store.EnsureConnector(context.Background(), "claude_local", "Claude Code"); err != nil {
		panic(err)
	}
	m.Run()
}

// company has an agent called Ada.
type company struct {
	t          *testing.T
	id, prefix string
}

func newCompany(t *testing.T) company {
	made := must(store.CreateCompany(t.Context(), func(f *model.CompanyFields) error { f.Name = rand.Text(); return nil }))
	c := company{t, made.ID, made.KeyPrefix}
	must(store.CreateAgent(c.t.Context(), c.id, func(f *model.AgentFields) error { f.Name, f.ConnectorID = "Ada", "claude_local"; return nil }))
	return c
}

func (c company) try(file string, options ...taskfile.Options) (taskfile.Report, error) {
	return taskfile.Import(c.t.Context(), importer.New(store), c.id, []byte(file), append(options, taskfile.Options{})[0])
}

func (c company) imports(file string, options ...taskfile.Options) taskfile.Report {
	c.t.Helper()
	report, err := c.try(file, options...)
	require.NoError(c.t, err, "%.300q", file)
	return report
}

func (c company) add(edit func(*model.TaskFields)) model.Task {
	return must(store.CreateTask(c.t.Context(), c.id, func(f *model.TaskFields) error { edit(f); return nil }))
}

func (c company) export(format taskfile.Format) string {
	return string(must(taskfile.Export(c.t.Context(), importer.New(store), c.id, format, nil)))
}

// tasks are without what differs between companies: they name each other by title.
func (c company) tasks() []model.ExportedTask {
	tasks, titles := must(importer.New(store).ExportTasks(c.t.Context(), c.id, nil, true)), map[string]string{}
	for _, task := range tasks {
		titles[task.Key] = task.Title
	}
	for i := range tasks {
		task := &tasks[i]
		task.ID, task.Key, task.CreatedAt, task.UpdatedAt, task.Parent = "", "", "", "", titles[task.Parent]
		for j, key := range task.BlockedBy {
			task.BlockedBy[j] = titles[key]
		}
		for j := range task.Comments {
			task.Comments[j].CreatedAt = ""
		}
	}
	return tasks
}

// outline has a line for each task: title, status, priority, assignee, project, parent and blockers.
func (c company) outline() (lines []string) {
	for _, t := range c.tasks() {
		cells := []string{t.Title, string(t.Status), string(t.Priority), t.Assignee, t.Project, t.Parent, strings.Join(t.BlockedBy, ",")}
		lines = append(lines, strings.TrimRight(strings.Join(cells, "|"), "|"))
	}
	return lines
}

func bodies(task model.ExportedTask) (all []string) {
	for _, comment := range task.Comments {
		all = append(all, comment.Body)
	}
	return all
}
