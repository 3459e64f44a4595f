package api

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestClientThatAsksFirstIsRefusedBeforeItSendsItsBody(t *testing.T) {
	server := httptest.NewServer(lingering(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/refused" {
			http.Error(w, "no", http.StatusUnauthorized)
		}
	})))
	defer server.Close()
	for path, want := range map[string]string{"/refused": "401 Unauthorized", "/taken": "100 Continue"} {
		for _, length := range []string{"Content-Length: 1000000", "Transfer-Encoding: chunked"} {
			connection, err := net.Dial("tcp", server.Listener.Addr().String())
			require.NoError(t, err)
			_, err = io.WriteString(connection, "POST "+path+" HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\n"+length+"\r\n\r\n")
			require.NoError(t, err)
			first, err := bufio.NewReader(connection).ReadString('\n')
			require.NoError(t, err)
			assert.Equal(t, "HTTP/1.1 "+want+"\r\n", first, "%s with %s", path, length)
			require.NoError(t, connection.Close())
		}
	}
}
