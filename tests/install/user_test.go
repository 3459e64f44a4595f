//go:build linux

// Package install_test uses Agentco as it is installed: outside the checkout,
// as a user who is not root and has an empty home. The tests with the tag
// "installed" change the system, so "make test-install" runs them in sandbox.sh.
package install_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

const (
	checkout = "../.."
	// nobody is who the user is when the tests run as root.
	nobody = 65534
)

func TestMain(m *testing.M) {
	// "make test" has built the binaries already.
	if os.Getenv("AGENTCO_TEST_BINARY") == "" {
		if out, err := spawn.Command(context.Background(), "make", "-C", checkout, "build").CombinedOutput(); err != nil {
			fmt.Fprintf(os.Stderr, "cannot build agentco: %v\n%s", err, out)
			os.Exit(1)
		}
	}
	os.Exit(m.Run())
}

// user has an empty home, and a PATH without any agent CLI.
type user struct {
	*harness.App
	uid int
	// root holds the home, the folder of the PATH, and the project that agents work in.
	root, home, project string
	// binary is the agentco that the user has installed.
	binary string
}

func newUser(t *testing.T) *user {
	// Another user may not be able to enter TMPDIR.
	root, err := os.MkdirTemp("/tmp", "agentco-install-")
	require.NoError(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	require.NoError(t, os.Chmod(root, 0o755))
	u := &user{App: harness.New(t), uid: os.Getuid(), root: root}
	if u.uid == 0 {
		u.uid = nobody
	}
	u.home, u.project = u.folder("home"), u.folder("project")
	u.Home = home.Dir(filepath.Join(u.home, ".local/share/agentco"))
	u.Env = []string{"HOME=" + u.home, "PATH=" + u.folder("bin"), "AGENTCO_KEEP_AWAKE=false"}
	u.has("sh", "cat", "id", "sleep", "git")
	return u
}

// folder makes a folder of the user's.
func (u *user) folder(name string) string {
	path := filepath.Join(u.root, name)
	require.NoError(u.T, os.Mkdir(path, 0o700))
	require.NoError(u.T, os.Chown(path, u.uid, -1))
	return path
}

// has puts programs on the user's PATH.
func (u *user) has(programs ...string) {
	for _, program := range programs {
		path, err := exec.LookPath(program)
		require.NoError(u.T, err, `"make tools" installs what the tests need`)
		require.NoError(u.T, os.Symlink(path, filepath.Join(u.root, "bin", program)))
	}
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	cmd := spawn.Command(u.T.Context(), program, args...)
	cmd.Dir, cmd.Env = u.project, u.Env
	if u.uid != os.Getuid() {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}

// start runs a command until it exits or the test ends.
func (u *user) start(cmd *exec.Cmd) {
	u.T.Helper()
	require.NoError(u.T, cmd.Start())
	u.T.Cleanup(func() { _ = cmd.Wait() })
}

func (u *user) run(program string, args ...string) string {
	u.T.Helper()
	return output(u.T, u.command(program, args...))
}

func (u *user) agentco(args ...string) string {
	u.T.Helper()
	return u.run(u.binary, args...)
}

// refused returns what a command that must fail has to say.
func (u *user) refused(args ...string) string {
	u.T.Helper()
	out, err := u.command(u.binary, args...).CombinedOutput()
	require.Error(u.T, err, "%s", out)
	return string(out)
}

func (u *user) json(args ...string) (fields harness.Fields) {
	u.T.Helper()
	require.NoError(u.T, json.Unmarshal([]byte(u.agentco(append(args, "--json")...)), &fields))
	return fields
}

// output returns what a command that must succeed prints.
func output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	require.NoError(t, err, "%v\n%s%s", cmd.Args, out, &complaint)
	return strings.TrimSpace(string(out))
}

// system runs a command as whoever runs the tests.
func system(t testing.TB, program string, args ...string) string {
	t.Helper()
	return output(t, spawn.Command(t.Context(), program, args...))
}

// doesTheMainJob has a process agent finish a task from the page's first screen, and another from the command line.
func (u *user) doesTheMainJob() {
	u.T.Helper()
	link, _, _ := strings.Cut(u.agentco("open", "--no-browser"), "\n")
	transcript := system(u.T, "node", "first-task.cjs", link, u.project, `sh -c 'cat >prompt; echo "I am $(id -u)"'`, "Write the overview")
	require.Contains(u.T, transcript, fmt.Sprint("I am ", u.uid))
	require.Contains(u.T, read(u.T, u.project, "prompt"), "Write the overview")

	u.agentco("agent", "add", "Reader", "--", "sh", "-c", "cat prompt")
	require.Contains(u.T, u.agentco("run", "--agent", "Reader", "Read it"), "Write the overview")
	u.Connect()
	u.Settled("ACME-2", model.TaskDone)
	u.RequireHealthy()
	u.agentco("shutdown")
	require.FileExists(u.T, u.Home.Path(sqlite.FileName))
}

// startsWork returns the live run of ACME-1, which goes on until finishesWork.
func (u *user) startsWork() model.Run {
	u.T.Helper()
	u.Connect()
	c := &harness.Company{App: u.App, ID: harness.Post[model.Company](u, "/companies", harness.Fields{"name": "Acme"}).ID}
	c.Workspace = c.AddWorkspace(u.project)
	return u.Said(c.Assign(c.Script("echo before; until [ -e go ]; do sleep 0.05; done; echo after")).ID, "before")
}

// finishesWork expects that very run to succeed, with each line once.
func (u *user) finishesWork(run model.Run) {
	u.T.Helper()
	require.NoError(u.T, os.WriteFile(filepath.Join(u.project, "go"), nil, 0o600))
	u.Connect()
	require.Equal(u.T, run.ID, u.Settled("ACME-1", model.TaskDone).ID)
	require.Equal(u.T, []string{"before", "after"}, u.Texts(run.ID))
}

// awaitApp returns the process of the next app after the one given.
func (u *user) awaitApp(after int) (pid int) {
	u.T.Helper()
	harness.Until(u.T, "an app to listen", func() bool {
		server, _ := u.Home.Server()
		pid = server.PID
		return pid != 0 && pid != after
	})
	return pid
}

func read(t testing.TB, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	require.NoError(t, err)
	return string(text)
}
