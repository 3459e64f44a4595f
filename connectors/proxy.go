package connectors

import (
	"cmp"
	"net/url"
	"runtime"
	"slices"
	"strings"
)

// BypassingProxyFor returns the program with loopback and the host of the app's
// address added to the hosts that it reaches without a proxy. A proxy would see
// the run's token, and could not reach this computer's servers anyway. Call it
// after the last variable is bound.
func (p Program) BypassingProxyFor(appURL string) Program {
	// On macOS and Windows, NO_PROXY alone makes Python ignore the system's proxy.
	// On Linux it is always set, since a shell's start-up file may yet name a proxy.
	proxy := cmp.Or(p.getenvAnyCase("http_proxy"), p.getenvAnyCase("https_proxy"), p.getenvAnyCase("all_proxy"))
	if proxy == "" && runtime.GOOS != "linux" {
		return p
	}
	hosts := []string{"127.0.0.1", "localhost"}
	if app, err := url.Parse(appURL); err == nil && !slices.Contains(hosts, app.Hostname()) {
		hosts = append(hosts, app.Hostname())
	}
	// Programs differ in which spelling they read first, so each gets the person's list.
	var lists []string
	for _, name := range []string{"no_proxy", "NO_PROXY"} {
		own := cmp.Or(p.Getenv(name), p.getenvAnyCase(name))
		lists = append(lists, name+"="+withHosts(own, hosts))
	}
	return p.With(lists...)
}

func withHosts(list string, hosts []string) string {
	// A star means every host, but to curl only when it stands alone.
	if strings.TrimSpace(list) == "*" {
		return "*"
	}
	return strings.TrimSuffix(strings.Join(hosts, ",")+","+list, ",")
}

// getenvAnyCase returns the value of whichever spelling of a name was set last.
func (p Program) getenvAnyCase(name string) string {
	for _, entry := range slices.Backward(p.Env) {
		if key, _, _ := strings.Cut(entry, "="); strings.EqualFold(key, name) && p.Getenv(key) != "" {
			return p.Getenv(key)
		}
	}
	return ""
}
