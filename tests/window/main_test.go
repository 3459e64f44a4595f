//go:build linux

// Package window_test opens the real window, on a display of its own.
package window_test

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/tests/harness"
)

var binary string

func TestMain(m *testing.M) {
	root, _ := filepath.Abs(filepath.Join("..", ".."))
	binary = filepath.Join(root, "build", "bin", "agentco-desktop")
	if out, err := spawn.Command(context.Background(), "make", "-C", root, "build").CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "cannot build the window: %v\n%s", err, out)
		os.Exit(1)
	}
	harness.Main(m)
}

// desk is a screen with a window manager, and a data folder.
type desk struct {
	*harness.App
}

// The window manager's keys stand in for the buttons of its title bar.
const managerConfig = `<openbox_config xmlns="http://openbox.org/3.4/rc">
	<theme><animateIconify>no</animateIconify></theme>
	<keyboard>
		<keybind key="F4"><action name="Close"/></keybind>
		<keybind key="F5"><action name="ToggleMaximize"/></keybind>
	</keyboard>
</openbox_config>`

// newDesk returns a desk without a session bus.
func newDesk(t *testing.T) *desk {
	dir := t.TempDir()
	d := &desk{harness.New(t, "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(dir, "no-bus"), "NO_AT_BRIDGE=1", "LANG=C.UTF-8")}
	d.Env = append(d.Env, "DISPLAY=:"+d.service("Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"))
	config := filepath.Join(dir, "rc.xml")
	require.NoError(t, os.WriteFile(config, []byte(managerConfig), 0o600))
	d.service("openbox", "--config-file", config, "--startup", "echo ready")
	return d
}

// service runs a program until the test ends, and returns its first line.
func (d *desk) service(name string, args ...string) string {
	cmd := spawn.Command(d.T.Context(), name, args...)
	cmd.Env = d.Env
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	out, err := cmd.StdoutPipe()
	require.NoError(d.T, err)
	require.NoError(d.T, cmd.Start(), `"make tools" installs what the tests need`)
	d.T.Cleanup(func() { _ = cmd.Wait() })
	line, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(d.T, err, "%s did not start", name)
	return strings.TrimSpace(line)
}

func (d *desk) try(name string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(d.T.Context(), harness.Patience)
	defer cancel()
	cmd := spawn.Command(ctx, name, args...)
	cmd.Env = d.Env
	out, err := cmd.Output()
	return strings.TrimSpace(string(out)), err
}

func (d *desk) xdotool(args ...string) string {
	d.T.Helper()
	out, err := d.try("xdotool", args...)
	require.NoError(d.T, err, "xdotool %v", args)
	return out
}

// visible returns the windows on the screen whose whole title matches.
func (d *desk) visible(title string) []string {
	out, _ := d.try("xdotool", "search", "--onlyvisible", "--name", "^"+title+"$")
	return strings.Fields(out)
}

// active waits until a window with that title has the keyboard, and returns it.
func (d *desk) active(title string) (id string) {
	d.T.Helper()
	harness.Until(d.T, "the window "+title, func() bool {
		id, _ = d.try("xdotool", "getactivewindow")
		return slices.Contains(d.visible(title), id)
	})
	return id
}

// launch is one start of the desktop binary.
type launch struct {
	*desk
	cmd    *exec.Cmd
	exited chan struct{}
	stderr string
	// id is its window, once open has seen it.
	id string
}

func (d *desk) launch(env ...string) *launch {
	l := &launch{desk: d, cmd: spawn.Detached(binary), exited: make(chan struct{}), stderr: filepath.Join(d.T.TempDir(), "stderr")}
	stderr, err := os.Create(l.stderr)
	require.NoError(d.T, err)
	defer stderr.Close()
	l.cmd.Env, l.cmd.Stderr = slices.Concat(d.Env, env), stderr
	require.NoError(d.T, l.cmd.Start())
	go func() {
		defer close(l.exited)
		_ = l.cmd.Wait()
	}()
	d.T.Cleanup(func() {
		// Its group holds WebKit's processes, which write below HOME.
		_ = syscall.Kill(-l.cmd.Process.Pid, syscall.SIGKILL)
		<-l.exited
		if d.T.Failed() {
			d.T.Logf("the window printed:\n%s\nand logged:\n%s", read(l.stderr), read(d.Home.Path("window.log")))
		}
	})
	return l
}

// open launches the window, and returns when it has appeared.
func (d *desk) open() *launch {
	d.T.Helper()
	l := d.launch()
	// Wails maps a hidden window for a moment, so being visible once is not enough.
	harness.Until(d.T, "the window to appear", func() bool {
		return strings.Contains(read(d.Home.Path("window.log")), fmt.Sprintf("msg=shown pid=%d\n", l.cmd.Process.Pid))
	})
	l.id = d.active("Agentco")
	d.Connect()
	return l
}

// exitCode waits for the process to end.
func (l *launch) exitCode() int {
	l.T.Helper()
	harness.Until(l.T, "the window's process to exit", func() bool {
		select {
		case <-l.exited:
			return true
		default:
			return false
		}
	})
	return l.cmd.ProcessState.ExitCode()
}

func (l *launch) pressClose() {
	l.active("Agentco")
	l.xdotool("key", "F4")
}

func (d *desk) appPID() int {
	server, _ := d.Home.Server()
	return server.PID
}

func read(path string) string {
	text, _ := os.ReadFile(path)
	return string(text)
}
