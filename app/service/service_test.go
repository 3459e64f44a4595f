//go:build unix

package service

import (
	"encoding/xml"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAUnitKeepsAwkwardPathsAsTheyAre(t *testing.T) {
	unit := systemd{}.unit("/opt/100% mine/agentco", `/data/"x" 5%`)
	require.Contains(t, unit, `ExecStart=:"/opt/100%% mine/agentco" service run`)
	require.Contains(t, unit, `Environment="AGENTCO_HOME=/data/\"x\" 5%%"`)
	require.Contains(t, systemd{}.unit("/opt/it's/agentco", "/data"), `ExecStart=:/bin/sh -c 'exec "$0" "$@"' "/opt/it's/agentco" service run`)
}

func TestAPropertyListKeepsAwkwardPathsAsTheyAre(t *testing.T) {
	var plist struct {
		Arguments   []string `xml:"dict>array>string"`
		Environment []string `xml:"dict>dict>string"`
	}
	require.NoError(t, xml.Unmarshal([]byte(launchd{}.plist("/R&D/<agentco>", "/Ada's </string>")), &plist))
	require.Equal(t, []string{"/R&D/<agentco>", "service", "run"}, plist.Arguments)
	require.Equal(t, []string{"/Ada's </string>"}, plist.Environment)
}
