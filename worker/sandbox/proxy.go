package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strconv"
	"strings"
)

// proxy is the HTTP proxy through which a sandbox reaches other computers. It does not look into TLS.
type proxy struct {
	network *network
	plain   *httputil.ReverseProxy
}

func newProxy(n *network) *proxy {
	transport := &http.Transport{
		// Each request is checked anew, since what is allowed can change.
		DisableKeepAlives: true, DisableCompression: true,
		Proxy: func(r *http.Request) (*url.URL, error) {
			host, port := targetOf(r.URL)
			return n.upstreamFor("http", host, port)
		},
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			target, _ := ctx.Value(targetKey{}).(checkedTarget)
			return target.dialer(address).DialContext(ctx, "tcp", address)
		},
	}
	return &proxy{network: n, plain: &httputil.ReverseProxy{
		Rewrite: func(*httputil.ProxyRequest) {}, Transport: transport, FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) { n.fail(w, err) },
	}}
}

type targetKey struct{}

func targetOf(address *url.URL) (host, port string) {
	return strings.ToLower(strings.TrimSuffix(address.Hostname(), ".")), cmp.Or(strings.TrimLeft(address.Port(), "0"), "80")
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host, port := targetOf(r.URL)
	_, badPort := strconv.ParseUint(port, 10, 16)
	if !isHostName(host) || badPort != nil || (r.Method != http.MethodConnect && r.URL.Scheme != "http") {
		http.Error(w, "This is the proxy of Agentco's sandbox. It takes CONNECT, and requests for http addresses.", http.StatusBadRequest)
		return
	}
	if r.Method == http.MethodConnect {
		p.tunnel(w, r, host, port)
		return
	}
	target, err := p.network.check(r.Context(), "http", host, port)
	if err != nil {
		p.network.fail(w, err)
		return
	}
	r.URL.Host = net.JoinHostPort(host, port)
	p.plain.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), targetKey{}, target)))
}

func (p *proxy) tunnel(w http.ResponseWriter, r *http.Request, host, port string) {
	outside, err := p.network.connect(r.Context(), host, port)
	if err != nil {
		p.network.fail(w, err)
		return
	}
	inside, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		_ = outside.Close()
		return
	}
	_, _ = io.WriteString(inside, "HTTP/1.1 200 Connection established\r\n\r\n")
	ahead := io.LimitReader(buffered, int64(buffered.Reader.Buffered()))
	p.network.join(inside, io.MultiReader(ahead, inside), outside)
}

// fail answers a request that was refused, or whose server could not be reached.
func (n *network) fail(w http.ResponseWriter, cause error) {
	refusal, refused := errors.AsType[RefusalError](cause)
	if !refused {
		n.options.noteUnreachable()
		http.Error(w, "The sandbox allows this host, and could not reach it: "+cause.Error(), http.StatusBadGateway)
		return
	}
	n.report(refusal)
	conn, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer conn.Close()
	// Of the answer to CONNECT, most programs show only the first line. net/http cannot set its words.
	body := refusal.Error() + "\n"
	fmt.Fprintf(conn, "HTTP/1.1 403 The sandbox does not allow %s\r\nContent-Type: text/plain\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s", refusal.Host, len(body), body)
}

func (n *network) report(refusal RefusalError) {
	host, port, err := net.SplitHostPort(refusal.Host)
	if err != nil {
		host = refusal.Host
	}
	if n.options.Refused == nil || anyMatches(n.Quiet, host, port) {
		return
	}
	if _, before := n.refused.LoadOrStore(refusal, true); !before {
		n.options.Refused(refusal)
	}
}
