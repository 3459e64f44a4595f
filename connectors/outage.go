package connectors

import (
	"net/http"
	"regexp"
	"strings"
	"sync"
)

// The patterns are matched against a message's words (see wordsOf). A number counts only where it is
// called a status, since it could also be a port or a count of tokens.
var (
	namedStatus = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(` (?:status|status code|statuscode|http|api error|error code|open a tunnel) ([45]\d\d) `)
	})
	// serverFault is a server that answered with a fault of its own, or whose answer broke off.
	// "terminated", alone, is Node's word for the latter.
	serverFault = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^ terminated $| (?:` + strings.Join([]string{
			"internal server error", "bad gateway", "service unavailable", "gateway timeout", "gateway time out",
			"overloaded", "high demand", "at capacity",
			"stream disconnected", "stream truncated", "premature close", "incomplete json segment",
		}, "|") + `) `)
	})
	// connectionFault is a server that could not be reached, in the words of Node, Bun, Rust and the system.
	connectionFault = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(` (?:` + strings.Join([]string{
			"econnrefused", "econnreset", "etimedout", "enotfound", "eai again", "enetunreach", "ehostunreach", "enetdown",
			"connection refused", "connection reset", "connection error", "connection failed", "connection timed out", "request timed out",
			"network is unreachable", "no route to host", "no such host", "socket hang up",
			"unable to connect", "cannot connect to api", "fetch failed", "error sending request", "err proxy tunnel",
		}, "|") + `) `)
	})
)

// isOutageStatus leaves out 501 and the like, which do not pass. The 520s are Cloudflare's, and 529 is
// Anthropic's overload.
func isOutageStatus(status int) bool {
	switch status {
	case http.StatusInternalServerError, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return true
	}
	return 520 <= status && status <= 529
}

// saysOutage reports whether the words of an error without a status tell of an outage. A certificate
// that is not trusted also fails the connection, but only the person can mend that.
func saysOutage(words string) bool {
	return (serverFault().MatchString(words) || connectionFault().MatchString(words)) && !strings.Contains(words, " certificate ")
}
