package secrets_test

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// The bus starts no service, so nothing of the machine's desktop is involved.
const busConfig = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
	<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`

const login = dbus.ObjectPath("/org/freedesktop/secrets/collection/login")

// session is a private bus, on which a keyring can be started in a temporary home.
type session struct {
	t       *testing.T
	env     []string
	address string
	bus     *dbus.Conn
}

func (s *session) daemon(name string, args ...string) *exec.Cmd {
	cmd := spawn.Command(s.t.Context(), name, args...)
	cmd.Env = s.env
	s.t.Cleanup(func() { _ = cmd.Wait() })
	return cmd
}

func newSession(t *testing.T) *session {
	dir := t.TempDir()
	s, config := &session{t: t, env: []string{"HOME=" + dir, "XDG_RUNTIME_DIR=" + dir}}, filepath.Join(dir, "bus.xml")
	require.NoError(t, os.WriteFile(config, []byte(busConfig), 0o600))
	cmd := s.daemon("dbus-daemon", "--config-file", config, "--print-address")
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	out, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start(), `"make tools" installs what the tests need`)
	line, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	s.address = "DBUS_SESSION_BUS_ADDRESS=" + strings.TrimSpace(line)
	s.env = append(s.env, s.address, "DBUS_SYSTEM_BUS_ADDRESS="+strings.TrimSpace(line))
	s.bus, err = dbus.Connect(strings.TrimSpace(line))
	require.NoError(t, err)
	t.Cleanup(func() { _ = s.bus.Close() })
	return s
}

func (s *session) call(method string, args ...any) *dbus.Call {
	return s.bus.Object("org.freedesktop.secrets", "/org/freedesktop/secrets").Call("org.freedesktop.Secret.Service."+method, 0, args...)
}

func (s *session) startKeyring() *os.Process {
	cmd := s.daemon("gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	cmd.Stdin = strings.NewReader("password")
	require.NoError(s.t, cmd.Start(), `"make tools" installs what the tests need`)
	harness.Until(s.t, "the keyring", func() bool {
		var collection dbus.ObjectPath
		return s.call("ReadAlias", "default").Store(&collection) == nil && collection == login
	})
	return cmd.Process
}

func (s *session) entries() int {
	var unlocked, locked []dbus.ObjectPath
	require.NoError(s.t, s.call("SearchItems", map[string]string{"service": "Agentco"}).Store(&unlocked, &locked))
	return len(unlocked) + len(locked)
}

func TestValuesLiveInTheKeychainWhichCanHangOrLockWithoutLosingOne(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	c := harness.New(t, "AGENTCO_KEYCHAIN=on", s.address)
	_, err := home.At(string(c.Home))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(c.Home.Path("secrets.json"), []byte(`{"process": {"OLD": "`+marker+`-old"}}`), 0o600))
	c.Start()
	acme := c.NewCompany()
	ada := acme.Script(`printf %s "$OLD,$KEY" > seen`)
	long := marker + strings.Repeat("é", 2000)
	require.Contains(t, secret(acme, 0, long, "set", "KEY"), "no system keychain was found")
	secret(acme, 0, "", "bind", "KEY", "--agent", "Ada")
	restart := func() { c.Terminate(); c.Start() }
	sees := func(want string) {
		t.Helper()
		c.Settled(acme.Assign(ada).ID, model.TaskDone)
		require.Equal(t, want, acme.Read("seen"))
	}
	fails := func(why string) {
		t.Helper()
		require.Contains(t, c.Settled(acme.Assign(ada).ID, model.TaskBlocked).Detail, why)
	}

	keyring := s.startKeyring()
	restart()
	harness.Until(t, "the values to leave the file", func() bool { return len(holders(acme)) == 0 })
	require.Equal(t, 3, s.entries(), "the long value has two parts")
	require.NotContains(t, secret(acme, 0, "", "list"), "Warning")

	other := harness.Start(t, "AGENTCO_KEYCHAIN=on", s.address).NewCompany()
	secret(other, 0, marker+"-other", "set", "KEY")
	harness.Patch[clis.View](other, "/connectors/process", fields{"env": fields{"OLD": marker + "-other"}})
	require.Equal(t, http.StatusConflict, other.Do(http.MethodPost, "/secrets", fields{"name": "key", "value": marker}).Status)
	require.Equal(t, 5, s.entries())
	require.Empty(t, holders(other))
	secret(other, 0, "", "remove", "KEY")
	harness.Patch[clis.View](other, "/connectors/process", fields{"env": fields{"OLD": nil}})
	require.Equal(t, 3, s.entries())

	c.Terminate()
	require.NoError(t, os.Rename(string(c.Home), string(c.Home)+"-moved"))
	c.Home += "-moved"
	c.Env = append(c.Env, home.Variable+"="+string(c.Home))
	c.Start()
	sees(marker + "-old," + long)

	restart()
	require.NoError(t, keyring.Signal(syscall.SIGSTOP))
	fails("the system keychain does not answer")
	require.Contains(t, secret(acme, 1, marker+"-lost", "set", "KEY"), "was not stored")
	c.RequireHealthy()
	require.NoError(t, keyring.Signal(syscall.SIGCONT))
	harness.Until(t, "the keychain to answer", func() bool { return !strings.Contains(secret(acme, 0, "", "list"), "Warning") })
	sees(marker + "-old," + long)
	secret(acme, 0, marker+"-new", "set", "KEY")
	require.Equal(t, 2, s.entries())
	sees(marker + "-old," + marker + "-new")

	on := slices.Clone(c.Env)
	c.Env = append(c.Env, "AGENTCO_KEYCHAIN=off")
	restart()
	fails("AGENTCO_KEYCHAIN is off")
	c.Env = on
	restart()
	require.NoError(t, s.call("Lock", []dbus.ObjectPath{login}).Err)
	fails("locked")
	require.Contains(t, secret(acme, 1, marker+"-lost", "set", "KEY"), "was not stored")
	require.Empty(t, holders(acme))
	require.Equal(t, 2, s.entries())
}

func TestACopyOfTheDataFolderHasValuesOfItsOwnAndEveryValueIsMasked(t *testing.T) {
	t.Parallel()
	s := newSession(t)
	s.startKeyring()
	c := harness.Start(t, "AGENTCO_KEYCHAIN=on", s.address).NewCompany()
	ada := c.Script(`printf %s "$KEY" > seen; cat found`)
	secret(c, 0, marker+"-own", "set", "KEY")
	secret(c, 0, marker+"-other", "set", "UNBOUND")
	secret(c, 0, "", "bind", "KEY", "--agent", "Ada")
	c.Write("found", marker+"-other\n")
	c.Terminate()

	original := c.Home
	open := func(dir home.Dir) {
		c.Home, c.Env = dir, append(c.Env, home.Variable+"="+string(dir))
		c.Start()
	}
	require.NoError(t, spawn.Command(t.Context(), "cp", "-Rp", string(original), string(original)+"-copy").Run())
	open(original + "-copy")
	secret(c, 0, marker+"-new", "set", "KEY")
	harness.Until(t, "each folder to have both values", func() bool { return s.entries() == 4 })
	secret(c, 0, "", "remove", "UNBOUND")
	require.Equal(t, 3, s.entries())
	c.Terminate()

	open(original)
	run := c.Settled(c.Assign(ada).ID, model.TaskDone)
	require.Equal(t, marker+"-own", c.Read("seen"))
	require.Contains(t, string(c.Do(http.MethodGet, "/runs/"+run.ID+"/events", nil).Body), "[UNBOUND removed]")
}
