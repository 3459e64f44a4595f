//go:build windows

// Package windows_test runs the Windows build, on Windows or under Wine. With -short it needs no other program.
// Otherwise it needs git, Node with npm, and PowerShell on the PATH.
package windows_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
	"github.com/agentco/agentco/worker/proctree"
)

type fields = harness.Fields

// actWord makes this test's own program act as an agent, since Windows has no sh.
const actWord = "act"

var self, _ = os.Executable()

func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != actWord {
		harness.Main(m)
	}
	for _, step := range os.Args[2:] {
		if err := act(step); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(3)
		}
	}
}

// act does one step of an agent, such as "say:hello".
func act(step string) error {
	verb, text, _ := strings.Cut(step, ":")
	switch verb {
	case "say":
		fmt.Print(text, "\r\n")
	case "quote":
		fmt.Println(strconv.Quote(text))
	case "write":
		return os.WriteFile(text, []byte("one\r\ntwo\r\n"), 0o600)
	case "prompt":
		prompt, err := io.ReadAll(os.Stdin)
		if err != nil {
			return err
		}
		return os.WriteFile(text, prompt, 0o600)
	case "need":
		_, err := os.Stat(text)
		return err
	case "await":
		for !exists(text) {
			time.Sleep(20 * time.Millisecond)
		}
	case "child":
		child := spawn.Detached(self, actWord, "await:never")
		if err := child.Start(); err != nil {
			return err
		}
		fmt.Println(child.Process.Pid)
	case "orphan":
		parent := spawn.Detached(self, actWord, "child")
		parent.Stdout = os.Stdout
		return parent.Run()
	default:
		return fmt.Errorf("there is no step %q", step)
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// awkward is a folder's name with spaces, other scripts, and characters that mean something to a shell.
const awkward = "Zoë's R&D (日本語) проект"

func awkwardFolder(t *testing.T) string {
	dir := filepath.Join(harness.TempDir(t), awkward)
	require.NoError(t, os.Mkdir(dir, 0o700))
	return dir
}

// start returns a company whose data folder and workspace have awkward names.
func start(t *testing.T, env ...string) *harness.Company {
	t.Parallel()
	dir := awkwardFolder(t)
	app := harness.New(t, env...)
	app.MoveHome(awkward)
	app.Start()
	c := app.NewCompany()
	c.Dir = dir
	configure(c, fields{"localPath": dir})
	return c
}

func configure(c *harness.Company, workspace fields) {
	c.Workspace = harness.Patch[model.Workspace](c, "/workspaces/"+c.Workspace.ID, workspace)
}

// actor hires an agent that does some steps.
func actor(c *harness.Company, steps ...string) model.Agent {
	return hire(c, slices.Concat([]string{self, actWord}, steps)...)
}

func hire(c *harness.Company, command ...string) model.Agent {
	name := fmt.Sprint("Agent ", len(harness.List[model.Agent](c, c.Path("agents"))))
	return c.Hire(fields{"name": name, "connectorId": "process", "command": command})
}

// named returns the processes whose pids are among some lines.
func named(t *testing.T, lines []string) (ids []proctree.ID) {
	for _, line := range lines {
		if pid, err := strconv.Atoi(line); err == nil {
			ids = append(ids, harness.Process(t, pid))
		}
	}
	return ids
}

func firstLine(t *testing.T, from io.Reader) string {
	line, err := bufio.NewReader(from).ReadString('\n')
	require.NoError(t, err)
	return strings.TrimSpace(line)
}

// holdOpen opens a file as an editor or a virus scanner does, until the test ends or closes it.
func holdOpen(t *testing.T, path string) *os.File {
	file, err := os.Open(path)
	require.NoError(t, err)
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func needsOtherPrograms(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out what needs other programs")
	}
}

func isWine() bool {
	return windows.NewLazySystemDLL("ntdll.dll").NewProc("wine_get_version").Find() == nil
}

func decode[T any](t *testing.T, text string) (value T) {
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}
