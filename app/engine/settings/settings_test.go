package settings

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestTheEnvironmentIsOverWhatIsStoredAndThatOverTheDefault(t *testing.T) {
	t.Setenv("AGENTCO_MAX_RUNS", "3")
	t.Setenv("AGENTCO_LEASE_TTL", "")
	t.Setenv("AGENTCO_STOP_GRACE", "")
	values, err := resolve(map[string]string{"maxRuns": "5", "leaseTtl": "1m"})
	require.NoError(t, err)
	require.Equal(t, 3, values.MaxRuns)
	require.Equal(t, "AGENTCO_MAX_RUNS", values.Overridden["maxRuns"])
	require.Equal(t, time.Minute, values.LeaseTTL)
	require.Equal(t, 5*time.Second, values.StopGrace)
}

func TestABadValueIsRefusedByTheNameOfItsSource(t *testing.T) {
	t.Setenv("AGENTCO_LEASE_TTL", "")
	_, err := resolve(map[string]string{"leaseTtl": "30"})
	require.ErrorContains(t, err, `leaseTtl is "30", and must be a duration`)

	t.Setenv("AGENTCO_MAX_RUNS", "-1")
	_, err = resolve(nil)
	require.ErrorContains(t, err, `AGENTCO_MAX_RUNS is "-1"`)
}

func TestThePublicURLIsKeptAsABrowserWritesAnOrigin(t *testing.T) {
	t.Setenv("AGENTCO_PUBLIC_URL", "")
	for typed, want := range map[string]string{
		"":                                  "",
		"https://laptop.example.ts.net/":    "https://laptop.example.ts.net",
		"HTTPS://Laptop.Example.ts.net:443": "https://laptop.example.ts.net",
		"https://laptop.example.ts.net./#":  "https://laptop.example.ts.net",
		"https://agents.example:08443/":     "https://agents.example:8443",
		"https://192.0.2.7":                 "https://192.0.2.7",
		"https://[2001:DB8:0::1]:8443":      "https://[2001:db8::1]:8443",
	} {
		values, err := resolve(map[string]string{"publicUrl": " " + typed + " "})
		require.NoError(t, err, typed)
		require.Equal(t, want, values.PublicURL)
	}
	for typed, cause := range map[string]string{
		"http://agents.example":          "unencrypted",
		"agents.example":                 "starts with https://",
		"agents.example:8443":            "starts with https://",
		"https://":                       "starts with https://",
		"https://agents.example/agentco": "nothing after its host",
		"https://agents.example/?a=b":    "nothing after its host",
		"https://agents.example/#/inbox": "nothing after its host",
		"https://me:word@agents.example": "without a user name",
		"https://*.example":              "one host",
		"https://bücher.example":         "xn--",
		"https://agents.example:70000":   "port is from 1 to 65535",
	} {
		_, err := resolve(map[string]string{"publicUrl": typed})
		require.ErrorContains(t, err, cause, typed)
	}
}
