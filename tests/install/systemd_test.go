//go:build linux && installed

package install_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

func newServiceUser(t *testing.T) *user {
	u := newUser(t)
	u.has("systemctl")
	u.installsTheDeb()
	return u
}

// logsIn starts the user's own systemd, as a login does.
func (u *user) logsIn() (logOut func()) {
	// It would give its services the system's PATH, and start the system's choice of them.
	require.NoError(u.T, os.RemoveAll("/etc/systemd/user"))
	require.NoError(u.T, os.WriteFile("/etc/systemd/user.conf", []byte("[Manager]\nDefaultEnvironment=AGENTCO_KEEP_AWAKE=false PATH="+u.root+"/bin\n"), 0o644))
	group := u.cgroup()
	defer group.Close()
	u.Env = append(u.Env, "XDG_RUNTIME_DIR="+u.folder(filepath.Base(group.Name())))
	manager := u.command("/lib/systemd/systemd", "--user", "--log-target=console")
	manager.Env = []string{"HOME=" + u.home, u.Env[len(u.Env)-1], "SYSTEMD_ENVIRONMENT_GENERATOR_PATH=/nonexistent"}
	manager.SysProcAttr.UseCgroupFD, manager.SysProcAttr.CgroupFD = true, int(group.Fd())
	u.start(manager)
	harness.Until(u.T, "systemd to answer", func() bool {
		harness.Process(u.T, manager.Process.Pid)
		return u.command("systemctl", "--user", "is-active", "default.target").Run() == nil
	})
	require.Contains(u.T, u.systemctl("show-environment"), "PATH="+u.root+"/bin\n")
	return func() {
		require.NoError(u.T, manager.Process.Signal(syscall.SIGTERM))
		require.NoError(u.T, manager.Wait())
	}
}

// cgroup returns one that is the user's until the test ends.
func (u *user) cgroup() *os.File {
	path, err := os.MkdirTemp("/sys/fs/cgroup", "agentco-test-")
	require.NoError(u.T, err)
	u.T.Cleanup(func() {
		require.NoError(u.T, os.WriteFile(path+"/cgroup.kill", []byte("1"), 0))
		harness.Until(u.T, "the cgroup to be empty", func() bool {
			var groups []string
			_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, err error) error {
				if err == nil && entry.IsDir() {
					groups = append(groups, path)
				}
				return nil
			})
			for _, group := range slices.Backward(groups) {
				_ = os.Remove(group)
			}
			return len(groups) == 0
		})
	})
	system(u.T, "chown", "-R", strconv.Itoa(u.uid), path)
	group, err := os.Open(path)
	require.NoError(u.T, err)
	return group
}

func (u *user) systemctl(args ...string) string {
	u.T.Helper()
	return u.run("systemctl", append([]string{"--user"}, args...)...)
}

// servicePID expects the data folder's app to be the process that systemd watches.
func (u *user) servicePID() int {
	u.T.Helper()
	pid, err := strconv.Atoi(u.systemctl("show", "--property=MainPID", "--value", "agentco"))
	require.NoError(u.T, err)
	require.Subset(u.T, u.json("service", "status"), harness.Fields{"installed": true, "running": true, "pid": float64(pid)})
	return pid
}

func TestARestartOfTheServiceLeavesWorkersAlive(t *testing.T) {
	u := newServiceUser(t)
	u.logsIn()
	require.Contains(t, u.agentco("service", "install"), "The service is running")
	pid := u.servicePID()
	run := u.startsWork()
	worker := harness.Process(t, *run.WorkerPID)
	require.Contains(t, read(t, "/proc", strconv.Itoa(worker.PID), "cgroup"), "/agentco.service")

	for _, restart := range []struct {
		by string
		do func()
	}{
		{"systemctl", func() { u.systemctl("restart", "agentco") }},
		{"a crash", func() { harness.Kill(t, pid) }},
		{"an upgrade", func() { u.installsTheDeb(); u.agentco("service", "restart") }},
		{"installing it again", func() { u.agentco("service", "uninstall"); u.agentco("service", "install") }},
		{"a command after a shutdown", func() {
			u.agentco("shutdown")
			harness.Until(t, "the service to stay down", func() bool {
				return u.systemctl("show", "--property=ActiveState", "--value", "agentco") == "inactive"
			})
			u.agentco("task", "list")
		}},
	} {
		t.Log("restarting by", restart.by)
		restart.do()
		pid = u.awaitApp(pid)
		require.Equal(t, pid, u.servicePID())
		require.Equal(t, worker, harness.Process(t, worker.PID))
	}
	u.finishesWork(run)
}

func TestTheServiceTakesOverAndStartsAtEachLoginUntilItIsRemoved(t *testing.T) {
	u := newServiceUser(t)
	logOut := u.logsIn()
	u.agentco("company", "list")
	run := u.startsWork()
	u.run("agentco-desktop", "service", "install")
	pid := u.servicePID()
	require.Contains(t, read(t, "/proc", strconv.Itoa(pid), "cmdline"), "/usr/bin/agentco\x00", "workers start from the small binary")
	u.finishesWork(run)

	logOut()
	require.False(t, u.Home.Held())
	logOut = u.logsIn()
	require.Equal(t, u.awaitApp(pid), u.servicePID())

	u.agentco("service", "uninstall")
	require.False(t, u.Home.Held())
	require.NoFileExists(t, filepath.Join(u.home, unitFile))
	logOut()
	u.logsIn()
	require.Equal(t, "not-found", u.systemctl("show", "--property=LoadState", "--value", "agentco"))
	require.Contains(t, u.agentco("task", "list", "--status", "done"), "ACME-1")
}

func TestTheServiceTakesAnyPathAndOneDataFolder(t *testing.T) {
	u := newServiceUser(t)
	u.logsIn()
	for _, name := range []string{`my $HOME 100%h ; é`, `it's "a" \n $HOME %h`} {
		u.hasCopy("/usr/bin/agentco", name)
		u.Home = home.Dir(filepath.Join(u.home, name))
		u.Env = append(u.Env, home.Variable+"="+string(u.Home))
		u.agentco("service", "install")
		u.servicePID()

		u.Env = append(u.Env, home.Variable+"="+string(u.Home)+"2")
		require.Contains(t, u.refused("service", "install"), "installed for another data folder")
		u.agentco("service", "uninstall")
	}
	u.Env = append(u.Env, home.Variable+"="+u.home+"/two\nlines")
	require.Contains(t, u.refused("service", "install"), "control character")
}

func TestAServiceThatCannotStartSaysWhy(t *testing.T) {
	u := newServiceUser(t)
	u.logsIn()
	u.agentco("service", "status")
	u.run("sh", "-c", `echo "This is a letter, and no database at all." >"$0"`, u.Home.Path(sqlite.FileName))
	require.Regexp(t, `(?s)The service is installed, but .*`+sqlite.FileName, u.refused("service", "install"))

	require.NoError(t, os.Remove(u.Home.Path(sqlite.FileName)))
	u.agentco("service", "restart")
	u.servicePID()
}
