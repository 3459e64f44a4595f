package sandbox

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/agentco/agentco/connectors"
)

// network is the outside of a sandbox's network.
type network struct {
	Network
	options Options
	// ctx ends when the sandbox is closed.
	ctx     context.Context //nolint:containedctx // It is the lifetime of every connection.
	close   context.CancelFunc
	refused sync.Map
}

func newNetwork(plan Network, options Options) *network {
	ctx, cancel := context.WithCancel(context.Background())
	return &network{Network: plan, options: options, ctx: ctx, close: cancel}
}

// serveProxy serves the proxy on a listener, and returns the variables that lead programs to it.
func (n *network) serveProxy(listener net.Listener) (env []string) {
	server := &http.Server{Handler: newProxy(n), ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	context.AfterFunc(n.ctx, func() { _ = server.Close() })

	address := "http://" + listener.Addr().String()
	for _, name := range []string{"HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "https_proxy"} {
		env = append(env, name+"="+address)
	}
	// Java ignores those.
	port := listener.Addr().(*net.TCPAddr).Port
	java := fmt.Sprintf("-Dhttp.proxyHost=127.0.0.1 -Dhttp.proxyPort=%d -Dhttps.proxyHost=127.0.0.1 -Dhttps.proxyPort=%[1]d -Daether.connector.http.useSystemProperties=true", port)
	for _, name := range []string{"MAVEN_OPTS", "GRADLE_OPTS"} {
		env = append(env, name+"="+strings.TrimSpace(connectors.Program{Env: n.options.Command.Env}.Getenv(name)+" "+java))
	}
	const own = "localhost,127.0.0.1,::1,0.0.0.0"
	return append(env, "NO_PROXY="+own, "no_proxy="+own, "NODE_USE_ENV_PROXY=1")
}

// loopbackServers returns the allowed servers on this computer's loopback: the address of each by where it listens.
func (n *network) loopbackServers() map[netip.AddrPort]string {
	servers := map[netip.AddrPort]string{}
	for _, address := range slices.Concat(n.Addresses, n.Hosts, n.options.moreHosts()) {
		host, portText, _ := net.SplitHostPort(address)
		port, err := strconv.ParseUint(portText, 10, 16)
		if err != nil {
			continue
		}
		for _, ip := range loopbackAddresses(host) {
			servers[netip.AddrPortFrom(ip, uint16(port))] = address
		}
	}
	return servers
}

// relay joins each connection to a listener in the sandbox with one to an address outside. That
// server may be away for a while, as the app is when it restarts.
func (n *network) relay(listener net.Listener, address string) {
	context.AfterFunc(n.ctx, func() { _ = listener.Close() })
	host, port, _ := net.SplitHostPort(address)
	for {
		inside, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil {
			time.Sleep(100 * time.Millisecond) // Too many connections are open.
			continue
		}
		go func() {
			outside, err := n.connect(n.ctx, host, port)
			if err != nil {
				n.options.noteUnreachable()
				// A reset is the nearest to the refusal that the program would get outside.
				_ = inside.(*net.TCPConn).SetLinger(0)
				_ = inside.Close()
				return
			}
			n.join(inside, inside, outside)
		}()
	}
}

// join copies between two connections until both have ended. fromInside reads inside, after what was read ahead of it.
func (n *network) join(inside net.Conn, fromInside io.Reader, outside net.Conn) {
	closeBoth := func() { _, _ = inside.Close(), outside.Close() }
	defer closeBoth()
	defer context.AfterFunc(n.ctx, closeBoth)()
	pass := func(to net.Conn, from io.Reader) {
		_, err := io.Copy(to, from)
		half, canHalfClose := to.(interface{ CloseWrite() error })
		if err != nil || !canHalfClose || half.CloseWrite() != nil {
			closeBoth()
		}
	}
	var both sync.WaitGroup
	both.Go(func() { pass(outside, fromInside) })
	pass(inside, outside)
	both.Wait()
}
