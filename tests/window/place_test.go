//go:build linux

package window_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/tests/harness"
)

// geometry returns the window's place and size.
func (l *launch) geometry() string {
	_, rest, _ := strings.Cut(l.xdotool("getwindowgeometry", l.id), "\n")
	return strings.Join(strings.Fields(rest), " ")
}

func (l *launch) becomes(geometry string) {
	l.T.Helper()
	harness.Until(l.T, "the window to have "+geometry, func() bool { return strings.Contains(l.geometry(), geometry) })
}

func (l *launch) close() {
	l.T.Helper()
	l.pressClose()
	require.Zero(l.T, l.exitCode())
}

func TestSizePlaceAndMaximisedStateAreRemembered(t *testing.T) {
	d := newDesk(t)
	window := d.open()
	d.xdotool("windowmove", "--sync", window.id, "70", "90")
	d.xdotool("windowsize", window.id, "500", "640")
	window.becomes("600x640")
	chosen := window.geometry()
	window.close()

	window = d.open()
	window.becomes(chosen)
	d.xdotool("key", "F5")
	window.becomes("1600x")
	window.close()

	window = d.open()
	window.becomes("1600x")
	d.xdotool("key", "F5")
	window.becomes(chosen)
}
