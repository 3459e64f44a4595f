package preview

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"time"
)

// serveProxy passes the browser's requests on to the server, WebSockets too, until stop is called.
func (p *preview) serveProxy() (stop func()) {
	quiet := slog.NewLogLogger(slog.DiscardHandler, slog.LevelWarn)
	transport := &http.Transport{
		DialContext:        func(ctx context.Context, _, _ string) (net.Conn, error) { return (*p.server.Load())(ctx) },
		DisableCompression: true, MaxIdleConnsPerHost: 16, IdleConnTimeout: time.Second,
	}
	proxy := &httputil.ReverseProxy{
		// The Host stays, so that the server's redirects and its checks of the Origin fit the browser's address.
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.Scheme, r.Out.URL.Host = "http", "preview" },
		Transport: transport, FlushInterval: -1, ErrorLog: quiet,
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) {
			tryAgain(w, http.StatusBadGateway, "The server of "+p.Task.Key+" does not answer.")
		},
	}
	server := &http.Server{
		ReadHeaderTimeout: time.Minute, ErrorLog: quiet,
		// The end of a request's context is what closes a WebSocket.
		BaseContext: func(net.Listener) context.Context { return p.ctx },
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if !isLocal(r) {
				http.Error(w, "A preview answers only at its own address, and not to other sites.", http.StatusForbidden)
				return
			}
			if p.server.Load() == nil {
				tryAgain(w, http.StatusServiceUnavailable, "The preview of "+p.Task.Key+" is starting.")
				return
			}
			p.noteUse()
			proxy.ServeHTTP(w, r)
		}),
	}
	go func() { _ = server.Serve(p.listener) }()
	return func() {
		_, _ = server.Close(), p.listener.Close()
		transport.CloseIdleConnections()
	}
}

// isLocal refuses what a page of another site could send: a foreign Origin or, after DNS rebinding, a foreign Host.
func isLocal(r *http.Request) bool {
	host := &url.URL{Host: r.Host}
	if !isLoopback(host) {
		return false
	}
	if r.Header.Get("Origin") == "" {
		return true
	}
	// A page at 127.0.0.1 may call its own server as localhost.
	origin, err := url.Parse(r.Header.Get("Origin"))
	return err == nil && isLoopback(origin) && origin.Port() == host.Port()
}

func isLoopback(address *url.URL) bool {
	return strings.EqualFold(address.Hostname(), "localhost") || net.ParseIP(address.Hostname()).IsLoopback()
}

// tryAgain answers with a page that reloads itself.
func tryAgain(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Refresh", "2")
	w.Header().Set("Cache-Control", "no-store")
	http.Error(w, text+" This page reloads by itself.", status)
}
