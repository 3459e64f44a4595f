// Package agentcli sets up the real agent CLIs for tests: each gets a temporary
// home and dummy keys, and can reach nothing but a fakemodel server.
package agentcli

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/tests/fakemodel"
)

// The kinds of connector that have a CLI.
const (
	Claude   = "claude_local"
	Codex    = "codex_local"
	Gemini   = "gemini_local"
	OpenCode = "opencode_local"
)

// Key is the dummy API key.
const Key = "dummy-key-for-the-fake-model"

// OpenCodeModels is the variable without which OpenCode knows its own providers, the hosted one among them.
const OpenCodeModels = "OPENCODE_MODELS_PATH"

// Kinds lists the connectors that have a CLI.
func Kinds() []string { return []string{Claude, Codex, Gemini, OpenCode} }

// CLI is an installed CLI with its configuration. Path, Model and Env are a
// connector's command, model and env.
type CLI struct {
	Kind  string
	Path  string
	Model string
	Env   map[string]string
	Home  string
}

// New returns a CLI that is signed in to the server.
func New(t testing.TB, kind string, server *fakemodel.Server) CLI {
	t.Helper()
	cli := SignedOut(t, kind, server)
	switch kind {
	case Claude:
		cli.Env["ANTHROPIC_API_KEY"] = Key
	case Codex:
		cli.Env["CODEX_API_KEY"] = Key
	case Gemini:
		cli.Env["GEMINI_API_KEY"] = Key
	case OpenCode:
		cli.Env["OPENCODE_CONFIG_CONTENT"] = fmt.Sprintf(openCodeConfig, server.URL, Key)
		// Half of OpenCode's start goes to its list of every provider's models.
		cli.WriteFile(t, "models.json", "{}")
		cli.Env[OpenCodeModels] = filepath.Join(cli.Home, "models.json")
	}
	return cli
}

// Subscribed returns a CLI that reports the server's quota. Claude Code does so only when it is signed in
// with a subscription's token. Codex does with a key too, and the others never do.
func Subscribed(t testing.TB, kind string, server *fakemodel.Server) CLI {
	t.Helper()
	cli := New(t, kind, server)
	if kind == Claude {
		delete(cli.Env, "ANTHROPIC_API_KEY")
		cli.Env["CLAUDE_CODE_OAUTH_TOKEN"] = Key
	}
	return cli
}

// SignedOut returns a CLI that has no key. It is pointed at the server all the same.
func SignedOut(t testing.TB, kind string, server *fakemodel.Server) CLI {
	t.Helper()
	root := t.TempDir()
	cli := CLI{Kind: kind, Path: Path(t, kind), Home: filepath.Join(root, "home")}
	cli.Env = map[string]string{
		"HOME": cli.Home,
		// Codex does not set up its sandbox from a home inside the temporary folder.
		"TMPDIR":          filepath.Join(root, "tmp"),
		"XDG_CONFIG_HOME": filepath.Join(cli.Home, ".config"),
		"XDG_DATA_HOME":   filepath.Join(cli.Home, ".local", "share"),
		"XDG_STATE_HOME":  filepath.Join(cli.Home, ".local", "state"),
		"XDG_CACHE_HOME":  filepath.Join(cli.Home, ".cache"),
	}
	for _, dir := range cli.Env {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, value := range map[string]string{"HTTP_PROXY": server.URL, "HTTPS_PROXY": server.URL, "NO_PROXY": "127.0.0.1,localhost"} {
		cli.Env[name], cli.Env[strings.ToLower(name)] = value, value
	}
	cli.WriteFile(t, ".gitconfig", "[user]\nname = Test\nemail = test@example.com\n")
	cli.configure(t, server.URL)
	return cli
}

// Path returns where build/install-agent-clis.sh put a CLI, and fails the test
// if it is not there.
func Path(t testing.TB, kind string) string {
	t.Helper()
	// A test runs in the folder of its package, which is two below the top.
	script := filepath.Join("..", "..", "build", "install-agent-clis.sh")
	if runtime.GOOS == "windows" {
		return windowsPath(t, script, strings.TrimSuffix(kind, "_local"))
	}
	out, err := spawn.Command(t.Context(), "sh", script, "--print", strings.TrimSuffix(kind, "_local")).Output()
	path := strings.TrimSpace(string(out))
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		t.Fatalf("The CLI of %s is not installed for the tests (%v). Run build/install-agent-clis.sh.", kind, err)
	}
	return path
}

// Program is the CLI with a whole environment: Env, and the PATH of the tests.
func (c CLI) Program() connectors.Program {
	env := []string{"PATH=" + os.Getenv("PATH")}
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		env = append(env, name+"="+c.Env[name])
	}
	return connectors.Program{Path: c.Path, Env: env}
}

// WriteFile writes a file below the CLI's home.
func (c CLI) WriteFile(t testing.TB, name, content string) {
	t.Helper()
	path := filepath.Join(c.Home, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// ForgetSessions deletes the CLI's stored conversations.
func (c CLI) ForgetSessions(t testing.TB) {
	t.Helper()
	for _, store := range []string{".claude/projects", ".codex/sessions", ".codex/*.sqlite*", ".gemini/tmp", ".local/share/opencode"} {
		paths, _ := filepath.Glob(filepath.Join(c.Home, store))
		for _, path := range paths {
			if err := os.RemoveAll(path); err != nil {
				t.Fatal(err)
			}
		}
	}
}
