package api

import (
	"cmp"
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

// isHostOf reports whether a Host header names a public address. Some proxies pass the host on without its port.
func isHostOf(publicURL, header string) bool {
	public, err := url.Parse(publicURL)
	if err != nil || public.Host == "" {
		return false
	}
	host := &url.URL{Host: header}
	return strings.EqualFold(host.Hostname(), public.Hostname()) && (host.Port() == "" || host.Port() == cmp.Or(public.Port(), "443"))
}

func hasLoopbackHost(r *http.Request) bool { return IsLoopback((&url.URL{Host: r.Host}).Hostname()) }

// addressOf returns the address at which a request's sender has reached the app.
func addressOf(r *http.Request, publicURL string) string {
	if isHostOf(publicURL, r.Host) || isHostOf(publicURL, r.Header.Get("X-Forwarded-Host")) {
		return publicURL
	}
	return "http://" + r.Host
}

// checkSite refuses what a web page of another site could send: a foreign Origin,
// or, after DNS rebinding, a foreign Host. The app's own are this computer's and the public address.
//
// A proxy may put this computer's Host in place of its own, so no Host says where a request
// comes from. Only its token says what it may do.
func checkSite(r *http.Request, publicURL string) error {
	origin, loopback := r.Header.Get("Origin"), hasLoopbackHost(r)
	switch {
	case !loopback && !isHostOf(publicURL, r.Host):
		return model.Errorf(model.Forbidden, "The Host header must name this computer (127.0.0.1, [::1] or localhost), or the address in the publicUrl setting.")
	case origin == "" || origin == publicURL:
		return nil
	case loopback && (origin == "http://"+r.Host || slices.Contains(windowOrigins, origin)):
		return nil
	default:
		return model.Errorf(model.Forbidden, "The Origin header names another site. Only Agentco's own page may call it from a browser, on this computer or at the address in the publicUrl setting.")
	}
}

// ownSiteOnly serves the requests that pass checkSite.
func ownSiteOnly(publicURL func() string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header, origin := w.Header(), r.Header.Get("Origin")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		header.Set("Vary", "Origin")
		// Without this, nginx holds back the events of a stream.
		header.Set("X-Accel-Buffering", "no")
		if err := checkSite(r, publicURL()); err != nil {
			writeProblem(w, problemFor(err))
			return
		}
		if slices.Contains(windowOrigins, origin) {
			header.Set("Access-Control-Allow-Origin", origin)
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
