//go:build linux

package window_test

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func commandOf(pid int) string {
	return strings.ReplaceAll(read(fmt.Sprintf("/proc/%d/cmdline", pid)), "\x00", " ")
}

// inheritedBy returns what a Go process has open without close-on-exec, beyond the standard three.
func inheritedBy(t *testing.T, pid int) (files []string) {
	descriptors, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", pid))
	require.NoError(t, err)
	for _, entry := range descriptors {
		found := regexp.MustCompile(`flags:\s+(\d+)`).FindStringSubmatch(read(fmt.Sprintf("/proc/%d/fdinfo/%s", pid, entry.Name())))
		if fd, _ := strconv.Atoi(entry.Name()); fd <= 2 || found == nil {
			continue
		}
		if flags, _ := strconv.ParseInt(found[1], 8, 64); flags&syscall.O_CLOEXEC == 0 {
			file, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%s", pid, entry.Name()))
			files = append(files, file)
		}
	}
	return files
}

func TestWorkerComesFromTheHeadlessBinaryAndInheritsNothing(t *testing.T) {
	d := newDesk(t)
	d.open()
	c := d.NewCompany()
	run := d.Said(c.Assign(c.Script(untilReleased)).ID, "started")

	require.True(t, strings.HasPrefix(commandOf(*run.WorkerPID), strings.TrimSuffix(binary, "-desktop")+" "), commandOf(*run.WorkerPID))
	require.Empty(t, inheritedBy(t, *run.WorkerPID))
}

func TestSecondLaunchRaisesTheFirstWindow(t *testing.T) {
	d := newDesk(t)
	first := d.open()
	d.xdotool("windowminimize", "--sync", first.id)
	require.Empty(t, d.visible("Agentco"))

	require.Zero(t, d.launch().exitCode())
	require.Equal(t, first.id, d.active("Agentco"))
	require.Len(t, d.visible("Agentco"), 1)
	require.Equal(t, first.cmd.Process.Pid, d.appPID())
}

func TestWindowTakesOverFromAnAppThatWasKilled(t *testing.T) {
	d := newDesk(t)
	d.Start()
	c := d.NewCompany()
	task := c.Assign(c.Script(untilReleased))
	run := d.Said(task.ID, "started")
	window := d.open()
	require.Equal(t, d.PID(), d.appPID())

	d.Kill()
	harness.Until(t, "the window to take over", func() bool { return d.appPID() == window.cmd.Process.Pid })
	d.Connect()
	c.Write("release", "")
	require.Equal(t, run.ID, d.Settled(task.ID, model.TaskDone).ID)
}

func TestStartThatFailsSaysWhy(t *testing.T) {
	d := newDesk(t)
	badSetting := d.launch("AGENTCO_MAX_RUNS=100%s")
	d.active("Agentco cannot start")
	d.xdotool("key", "Return")
	require.Equal(t, 1, badSetting.exitCode())
	require.Contains(t, read(badSetting.stderr), `AGENTCO_MAX_RUNS is "100%s"`)

	noDisplay := d.launch("DISPLAY=")
	require.Equal(t, 1, noDisplay.exitCode())
	require.Contains(t, read(noDisplay.stderr), `check that there is a display, or run "agentco open"`)
}
