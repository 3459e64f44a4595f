package harness

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/worker/proctree"
)

// App is a data folder with a clean environment, and the app that runs on it.
// The end of the test ends that app and the processes of its runs.
type App struct {
	Client
	Home home.Dir
	// Env is the whole environment of the next Start or Command.
	Env []string
	// Via is a command, such as unshare, through which Start runs the app.
	Via []string

	root  string
	serve *exec.Cmd
}

// New returns an App that is not running. env adds to its environment.
func New(t testing.TB, env ...string) *App {
	t.Helper()
	root := TempDir(t)
	a := &App{Client: Client{T: t}, Home: home.Dir(filepath.Join(root, "data")), root: root}
	require.NoError(t, os.Mkdir(filepath.Join(root, "home"), 0o700))
	a.Env = append([]string{
		Path(), "HOME=" + filepath.Join(root, "home"), home.Variable + "=" + string(a.Home),
		"AGENTCO_KEYCHAIN=off", "AGENTCO_KEEP_AWAKE=false", "GORACE=atexit_sleep_ms=0 log_path=" + filepath.Join(root, "race"),
	}, env...)
	if runtime.GOOS == "windows" {
		a.Env = append(windowsEnvironment(root), a.Env...)
	}
	if coverDir != "" {
		a.Env = append(a.Env, "GOCOVERDIR="+coverDir)
	}
	t.Cleanup(a.cleanUp)
	return a
}

// MoveHome gives the data folder another name, before the first Start.
func (a *App) MoveHome(name string) {
	a.Home = home.Dir(filepath.Join(a.root, name))
	a.Env = append(a.Env, home.Variable+"="+string(a.Home))
}

// Start returns an App that is running.
func Start(t testing.TB, env ...string) *App {
	t.Helper()
	a := New(t, env...)
	a.Start()
	return a
}

// TempDir is t.TempDir by its real path.
func TempDir(t testing.TB) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	return dir
}

// Start runs "agentco serve", and returns when it listens.
func (a *App) Start() {
	a.T.Helper()
	log, err := os.OpenFile(filepath.Join(a.root, "log"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	require.NoError(a.T, err)
	defer log.Close()
	command := slices.Concat(a.Via, []string{Binary, "serve", "--addr", "127.0.0.1:0"})
	a.serve = spawn.Detached(command[0], command[1:]...)
	a.serve.Env, a.serve.Stderr = a.Env, log
	require.NoError(a.T, a.serve.Start())
	Until(a.T, "the app to listen", func() bool {
		server, _ := a.Home.Server()
		_, alive := proctree.Identify(a.PID())
		require.True(a.T, alive, "the app exited")
		return server.PID == a.PID()
	})
	a.Connect()
}

// Connect points the client at whichever app wrote server.json.
func (a *App) Connect() {
	a.T.Helper()
	server, err := a.Home.Server()
	require.NoError(a.T, err)
	a.URL, a.Token = server.URL, server.Token
}

// PID is the process of the app that Start started.
func (a *App) PID() int { return a.serve.Process.Pid }

// Kill is kill -9 of the app.
func (a *App) Kill() { _ = a.end(syscall.SIGKILL) }

// Terminate asks the app to close, and expects a clean exit.
func (a *App) Terminate() {
	a.T.Helper()
	require.NoError(a.T, a.end(syscall.SIGTERM))
}

func (a *App) end(sig os.Signal) error {
	defer func() { a.serve = nil }()
	_ = a.serve.Process.Signal(sig)
	return a.serve.Wait()
}

// Log returns what the apps that Start started have logged.
func (a *App) Log() string {
	text, _ := os.ReadFile(filepath.Join(a.root, "log"))
	return string(text)
}

// Result is what a command printed, and its exit status.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Command returns the binary as a command in dir, with the app's environment.
func (a *App) Command(dir string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), Patience)
	a.T.Cleanup(cancel)
	cmd := spawn.Command(ctx, Binary, args...)
	cmd.Dir, cmd.Env = dir, slices.Clone(a.Env)
	return cmd
}

// Exec runs a Command to its end.
func (a *App) Exec(dir string, args ...string) Result {
	a.T.Helper()
	var stdout, stderr strings.Builder
	cmd := a.Command(dir, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		require.NoError(a.T, err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func (a *App) cleanUp() {
	if a.serve != nil && coverDir != "" {
		_ = a.end(syscall.SIGTERM)
	}
	if a.serve != nil {
		a.Kill()
	}
	// An app that a command started in the background holds the folder still.
	if server, err := a.Home.Server(); err == nil && a.Home.Held() && server.PID != os.Getpid() {
		id, _ := proctree.Identify(server.PID)
		id.Signal(os.Kill)
		proctree.Wait(context.Background(), id)
	}
	folders, _ := os.ReadDir(a.Home.Path("runs"))
	for _, folder := range folders {
		if journal, _ := os.ReadFile(filepath.Join(a.Home.Path("runs"), folder.Name(), "journal")); a.T.Failed() {
			a.T.Logf("the end of a journal that is left:\n%s", journal[max(0, len(journal)-3000):])
		}
		runID, _, _ := strings.Cut(folder.Name(), ".")
		require.NoError(a.T, proctree.New(runID).End(context.Background(), 0))
	}
	races, _ := filepath.Glob(filepath.Join(a.root, "race.*"))
	for _, path := range races {
		report, _ := os.ReadFile(path)
		a.T.Errorf("the binary has a data race:\n%s", report)
	}
	if a.T.Failed() {
		a.T.Logf("the app's log:\n%s", a.Log())
	}
}
