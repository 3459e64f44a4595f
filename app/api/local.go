package api

import (
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// windowOrigins are where the desktop window loads the page from.
var windowOrigins = []string{"wails://wails", "http://wails.localhost"}

// IsLoopback reports whether a host, without its port, can only be this computer.
func IsLoopback(host string) bool {
	return strings.EqualFold(host, "localhost") || net.ParseIP(host).IsLoopback()
}

// local refuses what a web page of another site could send: a foreign Origin,
// or, after DNS rebinding, a foreign Host.
func local(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header, origin := w.Header(), r.Header.Get("Origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		header.Set("Vary", "Origin")
		switch {
		case !IsLoopback((&url.URL{Host: r.Host}).Hostname()):
			writeProblem(w, problemOf(model.Forbidden, "The Host header must name this computer: 127.0.0.1, [::1] or localhost."))
			return
		case slices.Contains(windowOrigins, origin):
			header.Set("Access-Control-Allow-Origin", origin)
		case origin != "" && origin != "http://"+r.Host:
			writeProblem(w, problemOf(model.Forbidden, "The Origin header names another site. Only Agentco's own page may call it from a browser."))
			return
		}
		if r.Method == http.MethodOptions && origin != "" {
			header.Set("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE")
			header.Set("Access-Control-Allow-Headers", "Authorization, Content-Type, Last-Event-ID, Idempotency-Key, Cache-Control, Pragma")
			header.Set("Access-Control-Max-Age", "600")
			w.WriteHeader(http.StatusNoContent)
			return
		}
		next.ServeHTTP(w, r)
	})
}
