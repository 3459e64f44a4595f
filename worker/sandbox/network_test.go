package sandbox

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestPatternCoversItsHostsAndNoOther(t *testing.T) {
	for _, test := range []struct {
		pattern, host, port string
		covers              bool
	}{
		{"example.com", "example.com", "22", true},
		{"example.com", "api.example.com", "443", false},
		{"example.com:443", "example.com", "80", false},
		{"*.example.com", "a.b.example.com", "443", true},
		{"*.example.com", "example.com", "443", false},
		{"*.example.com", "badexample.com", "443", false},
		{"*.0.1", "127.0.0.1", "443", false},
		{"[::1]:80", "::1", "80", true},
	} {
		assert.Equal(t, test.covers, HostMatches(test.pattern, test.host, test.port), test)
	}
}

func TestNameThatResolvesToThisComputerIsRefusedAsItConnects(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	_, port, _ := net.SplitHostPort(server.Listener.Addr().String())
	// "localhost" stands for an allowed name whose owner has pointed it here.
	address := net.JoinHostPort("localhost", port)
	_, err := checkedTarget{host: "allowed.example.test", port: port}.dialer(address).DialContext(t.Context(), "tcp", address)
	var refusal RefusalError
	require.ErrorAs(t, err, &refusal)
	assert.True(t, refusal.LeadsHere)

	conn, err := newNetwork(Network{Hosts: []string{address}}, Options{}).connect(t.Context(), "localhost", port)
	require.NoError(t, err, "the person can name the port itself")
	require.NoError(t, conn.Close())
}
