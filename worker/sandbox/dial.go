package sandbox

import (
	"bufio"
	"context"
	"crypto/tls"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"
	socks "golang.org/x/net/proxy"
)

const (
	dialTimeout = 30 * time.Second
	// lookupTimeout bounds the look at a name that the person's proxy will resolve again. Behind a proxy there may be no DNS.
	lookupTimeout = 2 * time.Second
)

// checkedTarget is a host and port that the sandbox may connect to.
type checkedTarget struct {
	host, port string
	// mayBeHere is set if the person has named it as it is, so that it may be on this computer.
	mayBeHere bool
	// upstream is the person's proxy for it, or nil.
	upstream *url.URL
}

// check fails with a RefusalError unless a host is allowed.
func (n *network) check(ctx context.Context, scheme, host, port string) (checkedTarget, error) {
	named := slices.Contains(n.Addresses, net.JoinHostPort(host, port))
	if !named && !anyMatches(n.Hosts, host, port) && !anyMatches(n.options.moreHosts(), host, port) {
		return checkedTarget{}, refusalOf(host, port)
	}
	upstream, err := n.upstreamFor(scheme, host, port)
	if err != nil {
		return checkedTarget{}, err
	}
	target := checkedTarget{host: host, port: port, mayBeHere: named || isAddress(host), upstream: upstream}
	if upstream == nil || target.mayBeHere {
		return target, nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	if addresses, _ := net.DefaultResolver.LookupNetIP(ctx, "ip", host); slices.ContainsFunc(addresses, isOwn) || strings.HasSuffix(host, ".localhost") {
		return target, target.leadsHere()
	}
	return target, nil
}

func (t checkedTarget) leadsHere() RefusalError {
	refusal := refusalOf(t.host, t.port)
	refusal.LeadsHere = true
	return refusal
}

func (n *network) upstreamFor(scheme, host, port string) (*url.URL, error) {
	proxies := httpproxy.Config{HTTPProxy: n.HTTPProxy, HTTPSProxy: n.HTTPSProxy, NoProxy: n.NoProxy}
	return proxies.ProxyFunc()(&url.URL{Scheme: scheme, Host: net.JoinHostPort(host, port)})
}

// dialer returns one for an address, which is the target's or its proxy's. It checks each IP
// address just before it connects, so a name cannot change its meaning in between.
func (t checkedTarget) dialer(address string) *net.Dialer {
	dialer := &net.Dialer{Timeout: dialTimeout}
	if t.mayBeHere || (t.upstream != nil && address != net.JoinHostPort(t.host, t.port)) {
		return dialer
	}
	dialer.Control = func(_, resolved string, _ syscall.RawConn) error {
		if at, err := netip.ParseAddrPort(resolved); err != nil || isOwn(at.Addr()) {
			return t.leadsHere()
		}
		return nil
	}
	return dialer
}

// connect opens a connection to a host that is allowed, through the person's proxy if they have one.
func (n *network) connect(ctx context.Context, host, port string) (net.Conn, error) {
	target, err := n.check(ctx, "https", host, port)
	if err != nil {
		return nil, err
	}
	address := net.JoinHostPort(host, port)
	switch {
	case target.upstream == nil:
		return target.dialer(address).DialContext(ctx, "tcp", address)
	case strings.HasPrefix(target.upstream.Scheme, "socks"):
		dialer, err := socks.FromURL(target.upstream, &net.Dialer{Timeout: dialTimeout})
		if err != nil {
			return nil, err
		}
		return dialer.Dial("tcp", address)
	default:
		return tunnelThrough(ctx, target.upstream, address)
	}
}

// tunnelThrough asks an HTTP proxy for a connection.
func tunnelThrough(ctx context.Context, upstream *url.URL, address string) (net.Conn, error) {
	dialer := &net.Dialer{Timeout: dialTimeout}
	dial, port := dialer.DialContext, "80"
	if upstream.Scheme == "https" {
		dial, port = (&tls.Dialer{NetDialer: dialer}).DialContext, "443"
	}
	if upstream.Port() != "" {
		port = upstream.Port()
	}
	conn, err := dial(ctx, "tcp", net.JoinHostPort(upstream.Hostname(), port))
	if err != nil {
		return nil, err
	}
	if err := requestTunnel(conn, upstream.User, address); err != nil {
		_ = conn.Close()
		return nil, fmt.Errorf("your proxy %s: %w", upstream.Host, err)
	}
	return conn, nil
}

func requestTunnel(conn net.Conn, user *url.Userinfo, address string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := conn.SetDeadline(time.Now().Add(dialTimeout)); err != nil {
		return err
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(byteByByte{conn}), request) //nolint:bodyclose // Its body is the tunnel.
	if err != nil {
		return err
	}
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("it answered %s", response.Status)
	}
	return conn.SetDeadline(time.Time{})
}

// byteByByte keeps a buffer from reading past the proxy's answer, into what the server says first.
type byteByByte struct{ conn net.Conn }

func (b byteByByte) Read(p []byte) (int, error) { return b.conn.Read(p[:1]) }
