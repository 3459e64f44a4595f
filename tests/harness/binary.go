// Package harness drives the built binary from outside, as a user or a script would.
package harness

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"

	"github.com/agentco/agentco/connectors/spawn"
)

// Binary is the path of the binary, and toolbox a PATH without any agent CLI.
var Binary, toolbox string

// coverDir is where a binary that "make cover" built writes its counts, when it exits by itself.
var coverDir = os.Getenv("GOCOVERDIR")

// tools are all that a test's app and agents find on their PATH.
var tools = []string{
	"sh", "bash", "env", "git", "node", "cat", "echo", "printf", "sleep", "mkfifo", "seq", "yes", "head", "tail", "tee", "tr", "wc", "grep", "sed", "awk",
	"ls", "touch", "mkdir", "rm", "mv", "cp", "ln", "chmod", "dirname", "basename", "readlink", "uname", "id", "date", "true", "false", "nohup",
	"curl", "ssh-keygen",
}

// linuxTools are added to them on Linux. macOS has neither.
var linuxTools = []string{"setsid", "bwrap"}

// Main is the TestMain of a package that uses the harness. Under the race
// detector the binary has it too, and a race in it fails the test.
// AGENTCO_TEST_BINARY names one that is built already.
func Main(m *testing.M) {
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
	os.Exit(code)
}

func run(m *testing.M) (code int, err error) {
	dir, err := os.MkdirTemp("", "agentco-test-")
	if err != nil {
		return 1, err
	}
	defer os.RemoveAll(dir)
	if err := prepare(dir); err != nil {
		return 1, err
	}
	return m.Run(), nil
}

func prepare(dir string) error {
	// An engine in the test's own process would run the developer's start-up files.
	if err := os.Unsetenv("SHELL"); err != nil {
		return err
	}
	Binary, toolbox = filepath.Join(dir, "agentco"), filepath.Join(dir, "tools")
	// An engine that a test opens in its own process has the real PATH, and must not reach the system's bus.
	if err := os.Setenv("AGENTCO_KEEP_AWAKE", "false"); err != nil {
		return err
	}
	if runtime.GOOS == "windows" {
		Binary, toolbox = Binary+".exe", windowsToolbox()
	} else if err := linkTools(); err != nil {
		return err
	}
	if built := os.Getenv("AGENTCO_TEST_BINARY"); built != "" {
		Binary = built
		return nil
	}
	flags, cgo := []string{"-trimpath", "-ldflags=-s -w"}, "0"
	if info, _ := debug.ReadBuildInfo(); slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		flags, cgo = []string{"-race"}, "1"
	}
	build := spawn.Command(context.Background(), "go", slices.Concat([]string{"build", "-o", Binary}, flags, []string{"github.com/agentco/agentco"})...)
	build.Env = append(os.Environ(), "CGO_ENABLED="+cgo)
	if out, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("cannot build agentco: %w\n%s", err, out)
	}
	return nil
}

func linkTools() error {
	if err := os.Mkdir(toolbox, 0o700); err != nil {
		return err
	}
	needed := tools
	if runtime.GOOS == "linux" {
		needed = slices.Concat(tools, linuxTools)
	}
	for _, tool := range needed {
		path, err := exec.LookPath(tool)
		if err != nil {
			return fmt.Errorf("the tests need %s: %w", tool, err)
		}
		if err := os.Symlink(path, filepath.Join(toolbox, tool)); err != nil {
			return err
		}
	}
	return nil
}

// Path returns a PATH of some folders and then the toolbox.
func Path(dirs ...string) string {
	path := toolbox
	for _, dir := range slices.Backward(dirs) {
		path = dir + string(os.PathListSeparator) + path
	}
	return "PATH=" + path
}
