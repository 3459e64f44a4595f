//go:build linux

package window_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// notifications is a desktop's notification service.
type notifications chan [2]string

func (n notifications) Notify(_ string, _ uint32, _, title, body string, _ []string, _ map[string]dbus.Variant, _ int32) (uint32, *dbus.Error) {
	n <- [2]string{title, body}
	return 1, nil
}

// The bus starts no service, so nothing of the machine's desktop is involved.
const busConfig = `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>
	<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy>
</busconfig>`

func TestBlockedTaskIsNotifiedUnlessThePersonStoppedIt(t *testing.T) {
	d := newDesk(t)
	config := filepath.Join(t.TempDir(), "bus.xml")
	require.NoError(t, os.WriteFile(config, []byte(busConfig), 0o600))
	address := d.service("dbus-daemon", "--config-file", config, "--print-address")
	bus, err := dbus.Connect(address)
	require.NoError(t, err)
	defer bus.Close()
	shown := make(notifications, 8)
	require.NoError(t, bus.Export(shown, "/org/freedesktop/Notifications", "org.freedesktop.Notifications"))
	_, err = bus.RequestName("org.freedesktop.Notifications", 0)
	require.NoError(t, err)
	d.Env = append(d.Env, "DBUS_SESSION_BUS_ADDRESS="+address)
	d.open()

	c := d.NewCompany()
	stopped := c.Assign(c.Script(untilReleased))
	d.Said(stopped.ID, "started")
	harness.Post[model.Task](d, "/tasks/"+stopped.ID+"/stop", nil)
	c.Assign(c.Script("exit 3", harness.Fields{"name": "Bob"}), harness.Fields{"title": `Fix <a href="x">this</a> & that`})

	harness.Until(t, "a notification", func() bool { return len(shown) > 0 })
	first := <-shown
	require.Equal(t, "ACME-2 is blocked", first[0])
	require.Contains(t, first[1], `Fix &lt;a href="x"&gt;this&lt;/a&gt; &amp; that`+"\n")
}

func TestWindowGoesOnWithoutANotificationService(t *testing.T) {
	d := newDesk(t)
	window := d.open()
	c := d.NewCompany()
	d.Settled(c.Assign(c.Script("exit 3")).ID, model.TaskBlocked)
	harness.Until(t, "the log to note it", func() bool {
		return strings.Contains(read(d.Home.Path("window.log")), "no notification was shown")
	})
	window.close()
}
