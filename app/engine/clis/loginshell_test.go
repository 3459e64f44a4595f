//go:build unix

package clis

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/worker/proctree"
)

// startShell asks a real shell whose home has some files, given as names and contents.
func startShell(t *testing.T, name string, patience time.Duration, files ...string) (s *loginShell, home string) {
	t.Helper()
	program, err := exec.LookPath(name)
	require.NoError(t, err, "run build/install-packages.sh test")
	home = t.TempDir()
	// Without this folder, fish starts a job that reads every manual page.
	files = append(files, ".local/share/fish/generated_completions/keep", "")
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(home, files[i])
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, []byte(files[i+1]+"\n"), 0o600))
	}
	s = &loginShell{program: program, env: []string{"HOME=" + home, "PATH=/usr/bin:/bin"}, patience: patience}
	s.first = s.refresh(t.Context())
	return s, home
}

func TestShellTellsThePathAndAliasesOfAPrompt(t *testing.T) {
	const (
		profile = `PATH="/login:$PATH"; `
		rc      = `printf 'PATH=/noise\033[0m'; echo noise >&2; case $- in *i*) PATH="/prompt:$PATH"; alias claude=/opt/claude;; esac`
		fishRC  = `echo noise; if status is-interactive; set -gx PATH /prompt $PATH; alias claude /opt/claude; end`
		cshRC   = "echo noise\nif (! $?prompt) exit\nset path = (/prompt $path)\nalias claude /opt/claude\nset savehist = 100"
		fish    = ".config/fish/config.fish"
	)
	for name, c := range map[string][]string{
		"sh":                   {"sh", ".profile", profile + rc},
		"bash":                 {"bash", ".bash_profile", profile + ". ~/.bashrc", ".bashrc", rc},
		"zsh":                  {"zsh", ".zprofile", profile, ".zshrc", rc},
		"fish":                 {"fish", fish, "status is-login; and set -gx PATH /login $PATH\n" + fishRC},
		"tcsh":                 {"tcsh", ".login", "set path = (/login $path)", ".tcshrc", cshRC},
		"bash execs zsh":       {"bash", ".bash_profile", profile + "exec zsh -l", ".zshrc", rc},
		"bash starts zsh":      {"bash", ".bash_profile", profile + "zsh", ".zshrc", rc},
		"bash execs fish":      {"bash", ".bash_profile", profile + "exec fish", fish, fishRC},
		"bash execs tcsh":      {"bash", ".bash_profile", profile + "exec tcsh", ".tcshrc", cshRC},
		"tcsh execs bash":      {"tcsh", ".login", "set path = (/login $path)\nexec bash", ".bashrc", rc},
		"output is redirected": {"bash", ".bash_profile", profile + rc + "; exec >/dev/null 2>&1"},
		"a question is asked":  {"bash", ".bash_profile", profile + "read -p 'Update? ' answer; " + rc},
	} {
		t.Run(name, func(t *testing.T) {
			s, home := startShell(t, c[0], time.Hour, c[1:]...)
			answer := s.known()
			assert.Subset(t, filepath.SplitList(answer.path), []string{"/login", "/prompt", "/usr/bin"})
			assert.NotContains(t, answer.path, "noise")
			assert.Contains(t, answer.aliases["claude"], "/opt/claude")
			assert.NotContains(t, answer.aliases, "codex")
			assert.Empty(t, answer.problem)
			for _, file := range []string{".history", ".bash_history", ".zsh_history"} {
				history, _ := os.ReadFile(filepath.Join(home, file))
				assert.NotContains(t, string(history), answersVariable)
			}
		})
	}
}

func TestShellThatExecsSomethingElseLeavesTheLoginPath(t *testing.T) {
	s, _ := startShell(t, "zsh", time.Hour, ".zprofile", `PATH="/login:$PATH"`, ".zshrc", "exec false")
	assert.Contains(t, filepath.SplitList(s.known().path), "/login")
	assert.Contains(t, s.known().problem, "ended without telling its PATH")
}

// stuck is a start-up file that waits for the file "go" in a command of its own.
const stuck = `sh -c 'echo $$ >~/pid; until [ -e ~/go ]; do sleep 0.02; done'; PATH="/prompt:$PATH"`

func eventually(t *testing.T, done func() bool) {
	t.Helper()
	require.Eventually(t, done, 2*time.Minute, 10*time.Millisecond)
}

func TestSlowShellsLateAnswerCounts(t *testing.T) {
	s, home := startShell(t, "zsh", time.Millisecond, ".zshrc", stuck)
	assert.Contains(t, s.known().problem, "did not tell its PATH within")

	require.NoError(t, os.WriteFile(filepath.Join(home, "go"), nil, 0o600))
	eventually(t, func() bool { return s.known().problem == "" })
	assert.Contains(t, filepath.SplitList(s.known().path), "/prompt")
}

func TestShellThatHangsLaterLosesNoFolderAndIsEnded(t *testing.T) {
	s, home := startShell(t, "zsh", time.Hour, ".zshrc", stuck, "go", "")
	require.Contains(t, filepath.SplitList(s.known().path), "/prompt")

	require.NoError(t, os.Remove(filepath.Join(home, "go")))
	require.NoError(t, os.Remove(filepath.Join(home, "pid")))
	s.patience = time.Millisecond
	<-s.refresh(t.Context())
	assert.Contains(t, filepath.SplitList(s.known().path), "/prompt")

	var pid int
	eventually(t, func() bool {
		text, _ := os.ReadFile(filepath.Join(home, "pid"))
		pid, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return pid > 0
	})
	s.abandon()
	eventually(t, func() bool {
		_, alive := proctree.Identify(pid)
		return !alive
	})
}

func TestShellThatIsEndedMayRemoveItsLocks(t *testing.T) {
	s, home := startShell(t, "bash", time.Hour, ".bash_profile", `bash -c 'trap "rm ~/lock" EXIT; : > ~/lock; sleep 300'`)
	locked := func() bool {
		_, err := os.Stat(filepath.Join(home, "lock"))
		return err == nil
	}
	eventually(t, locked)
	s.abandon()
	eventually(t, func() bool { return !locked() })
	s.known()
}
