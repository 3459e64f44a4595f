package opencode

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/agentco/agentco/connectors"
)

const user = "agentco"

// server is the HTTP side of a run's own OpenCode process. Without a password
// it would run commands for anyone on the machine.
type server struct {
	port     int
	password string
	req      connectors.Request
}

// newServer picks a free port, since OpenCode does not say which one it would take.
func newServer(req connectors.Request) (server, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return server{}, fmt.Errorf("OpenCode needs a port on loopback: %w", err)
	}
	defer listener.Close()
	return server{port: listener.Addr().(*net.TCPAddr).Port, password: rand.Text(), req: req}, nil
}

// open returns the body of the answer to a GET, or to a POST if there is something to send.
func (s server) open(ctx context.Context, path string, send object) (io.ReadCloser, error) {
	method, body := http.MethodGet, []byte(nil)
	if send != nil {
		method = http.MethodPost
		body, _ = json.Marshal(send)
	}
	address := fmt.Sprintf("http://127.0.0.1:%d%s?directory=%s", s.port, path, url.QueryEscape(s.req.Dir))
	req, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.SetBasicAuth(user, s.password)
	req.Header.Set("Content-Type", "application/json")
	dial := func(ctx context.Context, _, _ string) (net.Conn, error) { return s.req.Dial(ctx, s.port) }
	resp, err := (&http.Transport{DialContext: dial, DisableKeepAlives: true, DisableCompression: true}).RoundTrip(req)
	if err != nil {
		return nil, fmt.Errorf("OpenCode's local server did not answer %s: %w", path, err)
	}
	if resp.StatusCode != http.StatusOK {
		resp.Body.Close()
		return nil, fmt.Errorf("OpenCode's local server answered %s with %s", path, resp.Status)
	}
	return resp.Body, nil
}

func (s server) call(ctx context.Context, path string, send object, result any) error {
	body, err := s.open(ctx, path, send)
	if err != nil {
		return err
	}
	defer body.Close()
	return json.NewDecoder(body).Decode(result)
}
