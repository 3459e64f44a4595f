//go:build unix

// Package commands_test uses the command line as a person or a script would.
package commands_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// gate is shell that waits until the test writes the file "go".
const gate = `until [ -e go ]; do sleep 0.02; done; `

// shell runs commands in one folder.
type shell struct {
	*harness.App
	dir string
}

// newShell has no app running.
func newShell(t *testing.T, env ...string) shell {
	t.Parallel()
	return shell{harness.New(t, env...), harness.TempDir(t)}
}

// inCompany is in the workspace of a running app's one company.
func inCompany(t *testing.T) (shell, *harness.Company) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	return shell{c.App, c.Dir}, c
}

func (s shell) exits(code int, args ...string) harness.Result {
	s.T.Helper()
	result := s.Exec(s.dir, args...)
	require.Equal(s.T, code, result.Code, "%q\n%s%s", args, result.Stdout, result.Stderr)
	return result
}

// ok returns the output of a command that must succeed.
func (s shell) ok(args ...string) string {
	s.T.Helper()
	return s.exits(0, args...).Stdout
}

// json returns the one value that a command prints.
func (s shell) json(args ...string) fields {
	s.T.Helper()
	values := jsonLines(s.T, s.ok(append([]string{"--json"}, args...)...))
	require.Len(s.T, values, 1)
	return values[0]
}

func jsonLines(t testing.TB, text string) (values []fields) {
	t.Helper()
	for line := range strings.Lines(text) {
		var value fields
		require.NoError(t, json.Unmarshal([]byte(line), &value), line)
		values = append(values, value)
	}
	return values
}

// job is a command that is still running.
type job struct {
	*exec.Cmd
	t   testing.TB
	dir string
}

func (s shell) background(args ...string) job {
	s.T.Helper()
	j := job{s.Command(s.dir, args...), s.T, s.T.TempDir()}
	stdout, err := os.Create(filepath.Join(j.dir, "stdout"))
	require.NoError(s.T, err)
	defer stdout.Close()
	stderr, err := os.Create(filepath.Join(j.dir, "stderr"))
	require.NoError(s.T, err)
	defer stderr.Close()
	j.Stdout, j.Stderr = stdout, stderr
	require.NoError(s.T, j.Start())
	return j
}

func (j job) printed() harness.Result {
	stdout, _ := os.ReadFile(filepath.Join(j.dir, "stdout"))
	stderr, _ := os.ReadFile(filepath.Join(j.dir, "stderr"))
	return harness.Result{Stdout: string(stdout), Stderr: string(stderr)}
}

func (j job) says(text string) {
	j.t.Helper()
	harness.Until(j.t, "the command to print "+text, func() bool {
		printed := j.printed()
		return strings.Contains(printed.Stdout+printed.Stderr, text)
	})
}

func (j job) exits(code int) harness.Result {
	j.t.Helper()
	_ = j.Wait()
	printed := j.printed()
	require.Equal(j.t, code, j.ProcessState.ExitCode(), "%s%s", printed.Stdout, printed.Stderr)
	return printed
}

func requireHas(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		require.Contains(t, text, part)
	}
}
