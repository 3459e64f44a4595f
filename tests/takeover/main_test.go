//go:build linux

// Package takeover_test tries a task's work, opens it and takes it over, as a person at a terminal and a browser would.
package takeover_test

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/ansi"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// shop is a company whose workspace is a repository with one commit.
type shop struct{ *harness.Company }

func newShop(t *testing.T, isolation model.Isolation, env ...string) shop {
	t.Parallel()
	s := shop{harness.Start(t, env...).NewCompany()}
	s.Write("README", "A shop.\n")
	s.Write(".gitignore", "modules/\n")
	s.git("init", "-b", "main")
	s.commit()
	s.configure(fields{"isolation": isolation})
	return s
}

func forEachIsolation(t *testing.T, test func(t *testing.T, s shop)) {
	t.Parallel()
	for _, isolation := range []model.Isolation{model.IsolationWorktree, model.IsolationShared} {
		t.Run(string(isolation), func(t *testing.T) { test(t, newShop(t, isolation)) })
	}
}

func (s shop) git(args ...string) string {
	s.T.Helper()
	return strings.TrimSpace(harness.Git(s.T, s.Dir, args...))
}

func (s shop) commit() {
	s.T.Helper()
	s.git("add", ".")
	s.git("commit", "-m", "Begin")
}

func (s shop) configure(workspace fields) {
	s.T.Helper()
	harness.Patch[model.Workspace](s, "/workspaces/"+s.Workspace.ID, workspace)
}

// working returns a task whose sandboxed agent has run a script, and works on until the file "finish" is in its folder.
func (s shop) working(script string) model.Task {
	s.T.Helper()
	agent := s.Script("set -e\n"+script+"\necho working; until [ -e finish ]; do sleep 0.05; done; rm finish", fields{"autonomy": connectors.Sandboxed})
	task := s.Assign(agent)
	s.Said(task.ID, "working")
	return s.Task(task.ID)
}

// atRest waits until nothing is under way on a task, and expects a status.
func (s shop) atRest(task model.Task, want model.TaskStatus) model.Task {
	s.T.Helper()
	harness.Until(s.T, "the task to come to rest", func() bool {
		task = s.Task(task.ID)
		return task.OperationID == nil && task.Status != model.TaskTodo && task.Status != model.TaskInProgress
	})
	require.Equal(s.T, want, task.Status, "%s%s", model.OrZero(task.BlockedReason), model.OrZero(task.Setback))
	return task
}

func (s shop) accept(task model.Task) {
	s.T.Helper()
	require.Equal(s.T, model.TaskDone, harness.Post[model.Task](s, "/tasks/"+task.ID+"/accept?wait=100", nil).Status)
}

func (s shop) changedFiles(task model.Task) (paths []string) {
	s.T.Helper()
	for _, file := range harness.Get[folders.Diff](s, "/tasks/"+task.ID+"/diff").Files {
		paths = append(paths, file.Path)
	}
	return paths
}

// refused expects a request to be refused with 409, and returns why.
func (s shop) refused(method, path string, body any) string {
	s.T.Helper()
	response := s.Do(method, path, body)
	require.Equal(s.T, 409, response.Status, "%s %s: %s", method, path, response.Body)
	return response.Problem().Detail
}

func write(t testing.TB, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o700))
	return path
}

func read(dir, name string) string {
	content, _ := os.ReadFile(filepath.Join(dir, name))
	return string(content)
}

// terminal is a command on a pseudo-terminal.
type terminal struct {
	t      testing.TB
	cmd    *exec.Cmd
	keys   *os.File
	exited chan struct{}

	mu     sync.Mutex
	output strings.Builder
}

// answers are what a terminal says when a program asks where its cursor is, and what it can do.
var answers = map[string]string{"\x1b[6n": "\x1b[1;1R", "\x1b[c": "\x1b[?62c"}

func (s shop) inTerminal(args ...string) *terminal {
	s.T.Helper()
	cmd := s.Command(s.Dir, args...)
	cmd.SysProcAttr, cmd.Env = nil, append(cmd.Env, "TERM=xterm-256color")
	keys, err := pty.StartWithSize(cmd, &pty.Winsize{Rows: 50, Cols: 200})
	require.NoError(s.T, err)
	term := &terminal{t: s.T, cmd: cmd, keys: keys, exited: make(chan struct{})}
	go term.watch()
	s.T.Cleanup(func() {
		_ = cmd.Process.Kill()
		<-term.exited
		if screen := term.screen(); s.T.Failed() {
			s.T.Logf("the end of the terminal's output:\n%s", screen[max(0, len(screen)-4000):])
		}
	})
	return term
}

func (term *terminal) watch() {
	defer close(term.exited)
	defer term.keys.Close()
	for chunk := make([]byte, 32<<10); ; {
		n, err := term.keys.Read(chunk)
		term.mu.Lock()
		term.output.Write(chunk[:n])
		term.mu.Unlock()
		for question, answer := range answers {
			if strings.Contains(string(chunk[:n]), question) {
				_, _ = io.WriteString(term.keys, answer)
			}
		}
		if err != nil {
			_ = term.cmd.Wait()
			return
		}
	}
}

var blanks = regexp.MustCompile(`[ ─]{2,}`)

func (term *terminal) screen() string {
	term.mu.Lock()
	defer term.mu.Unlock()
	return blanks.ReplaceAllString(ansi.Strip(term.output.String()), " ")
}

func (term *terminal) types(keys string) {
	term.t.Helper()
	_, err := io.WriteString(term.keys, keys)
	require.NoError(term.t, err)
}

func (term *terminal) shows(text string) {
	term.t.Helper()
	harness.Until(term.t, "the terminal to show "+text, func() bool {
		select {
		case <-term.exited:
			shown := strings.Contains(term.screen(), text)
			require.True(term.t, shown, "the command has ended without showing %s", text)
		default:
		}
		return strings.Contains(term.screen(), text)
	})
}

func (term *terminal) ends() {
	term.t.Helper()
	<-term.exited
	require.Zero(term.t, term.cmd.ProcessState.ExitCode())
}
