//go:build linux

package bench_test

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/tests/harness"
)

// display starts an X server that keeps its screen in a file, and returns its name and that file.
func display(b *testing.B) (name, screen string) {
	dir := b.TempDir()
	cmd := spawn.Command(b.Context(), "Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset", "-fbdir", dir)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	out, err := cmd.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, cmd.Start(), `"make tools" installs Xvfb`)
	b.Cleanup(func() { _ = cmd.Wait() })
	line, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(b, err, "Xvfb did not start")
	return ":" + strings.TrimSpace(line), filepath.Join(dir, "Xvfb_screen0")
}

// lastChange watches a screen until it has been still for a while, and returns when it last changed.
func lastChange(b *testing.B, screen string) time.Time {
	file, err := os.Open(screen)
	require.NoError(b, err)
	defer file.Close()
	info, err := file.Stat()
	require.NoError(b, err)
	pixels, err := syscall.Mmap(int(file.Fd()), 0, int(info.Size()), syscall.PROT_READ, syscall.MAP_SHARED)
	require.NoError(b, err)
	defer func() { _ = syscall.Munmap(pixels) }()
	changed, seen := time.Now(), slices.Clone(pixels)
	await(b, "the screen to be still", func() bool {
		time.Sleep(15 * time.Millisecond)
		if !bytes.Equal(pixels, seen) {
			changed = time.Now()
			copy(seen, pixels)
		}
		return time.Since(changed) > settling
	})
	return changed
}

// window opens the dashboard of a company that has done some work.
func window(b *testing.B, r *report) {
	a := runningAgentco(b)
	agent, _ := a.hire("echo done")
	for range 20 {
		a.assign(agent)
	}
	await(b, "the tasks to be done", a.finished)
	a.stop(syscall.SIGTERM)
	name, screen := display(b)
	a.app.Env = append(a.app.Env, "DISPLAY="+name, "DBUS_SESSION_BUS_ADDRESS=unix:path="+filepath.Join(b.TempDir(), "no-bus"), "NO_AT_BRIDGE=1", "LANG=C.UTF-8")
	// A scroll bar that fades out would count as painting.
	a.app.Env = append(a.app.Env, "GTK_OVERLAY_SCROLLING=0")

	var pss, private figure
	usable := median(3, func() time.Duration {
		cmd := spawn.Detached(harness.Binary + "-desktop")
		cmd.Env = a.app.Env
		began := time.Now()
		require.NoError(b, cmd.Start(), `"make build" makes the window`)
		defer func() {
			// Its group holds WebKit's processes.
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
			_ = cmd.Wait()
		}()
		await(b, "the window to appear", func() bool {
			harness.Process(b, cmd.Process.Pid)
			return strings.Contains(read(a.app.Home.Path("window.log")), fmt.Sprintf("msg=shown pid=%d\n", cmd.Process.Pid))
		})
		painted := lastChange(b, screen)
		processes := family(b, cmd.Process.Pid)
		pss, private = memory(processes...), privateMemory(processes...)
		return painted.Sub(began)
	})
	r.note("the window: from its launch to the finished dashboard", usable)
	r.note("the window: memory, with the app and WebKit's processes, PSS", pss)
	r.note("the window: memory, with the app and WebKit's processes, private", private)
}
