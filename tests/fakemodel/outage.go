package fakemodel

import (
	"net"
	"net/http"

	"github.com/stretchr/testify/require"
)

// Down cuts the open connections and refuses new ones, until Up.
func (s *Server) Down() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.serving != nil {
		_ = s.serving.Close()
		// The server knows of its listener only once its goroutine has begun.
		_ = s.listener.Close()
		s.serving = nil
	}
}

// Up ends Down and FailAll. The server has the same URL as before.
func (s *Server) Up() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outage = nil
	if s.serving != nil {
		return
	}
	listener, err := net.Listen("tcp", s.listener.Addr().String())
	require.NoError(s.t, err)
	s.serve(listener)
}

// FailAll answers every request with a failure, such as Fail(529, 0) or Cut("Half"), until Up.
// That takes no step of any script.
func (s *Server) FailAll(failure Step) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outage = &failure
}

func (s *Server) serve(listener net.Listener) {
	server := &http.Server{Handler: s}
	s.listener, s.serving = listener, server
	go func() { _ = server.Serve(listener) }()
}

// holdPort keeps a connection to the listener open until the test ends. The system then gives its
// port to no other test while the server is down.
func (s *Server) holdPort(listener net.Listener) {
	near, err := net.Dial("tcp", listener.Addr().String())
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = near.Close() })
	far, err := listener.Accept()
	require.NoError(s.t, err)
	s.t.Cleanup(func() { _ = far.Close() })
}
