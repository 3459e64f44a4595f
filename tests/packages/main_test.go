//go:build unix

// Package packages_test imports and exports company packages, and hires from agent definitions.
package packages_test

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/pack"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// files are contents by their paths. One that starts with linkTo is a symbolic link.
type files map[string]string

const linkTo = "link to "

func filesIn(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	require.NoError(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(content)
		return err
	}))
	return found
}

// bakery is a package with one part or more of every kind.
func bakery(t *testing.T) files { return filesIn(t, "testdata/bakery") }

func (f files) with(more files) files {
	f = maps.Clone(f)
	maps.Copy(f, more)
	return f
}

func (f files) replacing(t *testing.T, name, old, replacement string) files {
	t.Helper()
	require.Contains(t, f[name], old)
	return f.with(files{name: strings.Replace(f[name], old, replacement, 1)})
}

func (f files) below(dir string) files {
	moved := files{}
	for name, content := range f {
		moved[dir+"/"+name] = content
	}
	return moved
}

func modeOf(content string) fs.FileMode {
	if strings.HasPrefix(content, "#!") {
		return 0o755
	}
	return 0o644
}

func (f files) writeTo(t *testing.T, dir string) string {
	t.Helper()
	for name, content := range f {
		name = filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, isLink := strings.CutPrefix(content, linkTo); isLink {
			require.NoError(t, os.Symlink(target, name))
		} else {
			require.NoError(t, os.WriteFile(name, []byte(content), modeOf(content)))
		}
	}
	return dir
}

func (f files) folder(t *testing.T) string { return f.writeTo(t, harness.TempDir(t)) }

func (f files) zipped(t *testing.T) []byte {
	t.Helper()
	var zipped bytes.Buffer
	archive := zip.NewWriter(&zipped)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		header := &zip.FileHeader{Name: name}
		content, isLink := strings.CutPrefix(f[name], linkTo)
		if header.SetMode(modeOf(content)); isLink {
			header.SetMode(fs.ModeSymlink | 0o777)
		}
		out, err := archive.CreateHeader(header)
		require.NoError(t, err)
		_, err = out.Write([]byte(content))
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return zipped.Bytes()
}

func (f files) zip(t *testing.T) string {
	return filepath.Join(files{"package.zip": string(f.zipped(t))}.folder(t), "package.zip")
}

// commit writes the files to a repository, which it makes if there is none.
func (f files) commit(t *testing.T, dir string) string {
	f.writeTo(t, dir)
	harness.Git(t, dir, "init", "--quiet", "--initial-branch=main")
	harness.Git(t, dir, "add", "--all")
	harness.Git(t, dir, "commit", "--quiet", "--message", "Write the files")
	return dir
}

type app struct {
	*harness.App
	t *testing.T
}

func start(t *testing.T) app {
	t.Parallel()
	return app{harness.Start(t), t}
}

// run is a subtest that shares the app.
func (a app) run(name string, test func(a app)) {
	a.t.Run(name, func(t *testing.T) {
		shared := *a.App
		shared.T = t
		test(app{&shared, t})
	})
}

// exits runs a command in dir, and returns all that it printed.
func (a app) exits(code int, dir string, args ...string) string {
	a.t.Helper()
	result := a.Exec(dir, args...)
	require.Equal(a.t, code, result.Code, result.Stdout+result.Stderr)
	return result.Stdout + result.Stderr
}

func (a app) imports(source string, more ...fields) pack.Imported {
	a.t.Helper()
	body := fields{"source": source}
	for _, some := range more {
		maps.Copy(body, some)
	}
	return harness.Post[pack.Imported](a, "/imports", body)
}

// refuses expects an import to name a cause, and to leave no company.
func (a app) refuses(body fields, causes ...string) {
	a.t.Helper()
	before := harness.List[model.Company](a, "/companies")
	response := a.Do(http.MethodPost, "/imports", body)
	require.Equal(a.t, http.StatusUnprocessableEntity, response.Status, "%.1000s", response.Body)
	requireHas(a.t, response.Problem().Detail, causes...)
	require.Equal(a.t, before, harness.List[model.Company](a, "/companies"))
}

// export returns the files of a company's package.
func (a app) export(companyID string) files {
	a.t.Helper()
	response := a.Do(http.MethodGet, "/companies/"+companyID+"/package", nil)
	require.Equal(a.t, http.StatusOK, response.Status, "%.1000s", response.Body)
	saved, err := pack.Save(response.Body, a.t.TempDir())
	require.NoError(a.t, err)
	return filesIn(a.t, saved.Path)
}

// remove frees a company's name for the next import.
func (a app) remove(companyID string) {
	harness.Call[any](a, http.MethodDelete, "/companies/"+companyID, nil)
}

func listed[T any](a app, companyID, list string, name func(T) string) map[string]T {
	a.t.Helper()
	records := map[string]T{}
	for _, record := range harness.List[T](a, "/companies/"+companyID+"/"+list) {
		require.NotContains(a.t, records, name(record))
		records[name(record)] = record
	}
	return records
}

func (a app) agents(companyID string) map[string]model.Agent {
	return listed(a, companyID, "agents", func(r model.Agent) string { return r.Name })
}

func (a app) tasks(companyID string) map[string]model.Task {
	return listed(a, companyID, "tasks", func(r model.Task) string { return r.Title })
}

func requireHas(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		require.Contains(t, text, part)
	}
}
