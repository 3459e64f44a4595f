//go:build linux

package sandbox_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/tests/harness"
)

func TestSandboxCommandShowsWhatAgentsSee(t *testing.T) {
	c := newComputer(t, options{prepare: liveIn})
	c.configure(fields{"sandbox": fields{"hosts": []string{docs}}})
	c.work(`echo From a run. > "$XDG_CACHE_HOME/kept"`)
	below := filepath.Join(c.Dir, "src")
	require.NoError(t, os.Mkdir(below, 0o700))

	result := c.Exec(below, "sandbox", "--", "sh", "-c", `pwd; cat ../README "$XDG_CACHE_HOME/kept" ~/.ssh/id_ed25519 "$0"; env; `+fetchDocs+`
		curl -fs https://other.example.test/; echo x > made; git add made; git commit -qm 'Make a file'; exit 7`, c.Home.Path("server.json"))
	assert.Equal(t, 7, result.Code, result.Stderr)
	for _, part := range []string{below + "\n", "A shop.", "From a run.", welcome} {
		assert.Contains(t, result.Stdout, part)
	}
	assert.NotContains(t, result.Stdout, private)
	assert.NotContains(t, result.Stdout, c.Token)
	assert.Contains(t, result.Stderr, "The sandbox refused a connection to other.example.test")
	assert.Equal(t, "Make a file", c.git("log", "-1", "--format=%s"))

	assert.Contains(t, c.Exec(c.home, "sandbox", "--", "true").Stderr, "holds your whole home folder")
	assert.Contains(t, c.Exec(c.Dir, "sandbox", "--", "no-such-program").Stderr, `"no-such-program" cannot be run`)
}

func TestSandboxCommandOpensAShellInATerminal(t *testing.T) {
	c := newComputer(t, options{})
	cmd := c.Command(c.Dir, "sandbox")
	cmd.SysProcAttr = nil
	terminal, err := pty.Start(cmd)
	require.NoError(t, err)
	var mu sync.Mutex
	var screen strings.Builder
	go func() {
		for chunk := make([]byte, 1024); ; {
			n, err := terminal.Read(chunk)
			mu.Lock()
			screen.Write(chunk[:n])
			mu.Unlock()
			if err != nil {
				return
			}
		}
	}()
	types := func(keys, shown string) {
		_, err := io.WriteString(terminal, keys)
		require.NoError(t, err)
		harness.Until(t, "the screen to show "+shown, func() bool {
			mu.Lock()
			defer mu.Unlock()
			return strings.Contains(screen.String(), shown)
		})
	}
	types("", "This is the sandbox of "+c.Dir)
	types("[ -t 0 ] && sh -c 'echo $((6*7)); exec sleep 600'\n", "42")
	types("\x03", "^C")
	types("echo $((7*7)); exit 3\n", "49")
	_ = cmd.Wait()
	assert.Equal(t, 3, cmd.ProcessState.ExitCode())
}

func TestWorkOfAKilledShellIsBroughtBack(t *testing.T) {
	c := newComputer(t, options{})
	cmd := c.Command(c.Dir, "sandbox", "--", "sh", "-c", "git commit -q --allow-empty -m Halfway; echo x > began; sleep 600")
	require.NoError(t, cmd.Start())
	harness.Until(t, "the commit", func() bool { return c.Read("began") != "" })
	require.NoError(t, cmd.Process.Kill())
	_ = cmd.Wait()
	assert.Equal(t, "Halfway\n", c.Exec(c.Dir, "sandbox", "--", "git", "log", "-1", "--format=%s").Stdout)
	left, _ := os.ReadDir(c.Home.Path("guards"))
	assert.Empty(t, left)
}
