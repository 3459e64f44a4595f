//go:build linux

package sandbox_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/tests/harness"
)

// internet plays every other computer. The person reaches it through a proxy with certificates of its own, as in many offices.
type internet struct {
	proxy, authority string

	mu sync.Mutex
	// files are served by their host and path.
	files    map[string][]byte
	requests []string
}

// The hosts for which the internet has a certificate.
var securedHosts = []string{"registry.npmjs.org", "proxy.golang.org", "pypi.org", "files.pythonhosted.org", "index.crates.io", "static.crates.io", "api.anthropic.com", "*.example.test"}

func startInternet(t *testing.T) *internet {
	i := &internet{files: map[string][]byte{}, authority: filepath.Join(harness.TempDir(t), "authority.pem")}
	secure := httptest.NewUnstartedServer(i)
	secure.TLS = &tls.Config{Certificates: []tls.Certificate{certify(t, i.authority)}}
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			tunnel(w, secure.Listener.Addr().String())
		} else {
			i.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(func() {
		secure.CloseClientConnections()
		secure.Close()
		proxy.Close()
	})
	i.proxy = proxy.URL
	return i
}

// variables are those of the person's shell.
func (i *internet) variables() []string {
	env := []string{"http_proxy=" + i.proxy, "https_proxy=" + i.proxy}
	for _, name := range []string{"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE", "PIP_CERT", "CARGO_HTTP_CAINFO"} {
		env = append(env, name+"="+i.authority)
	}
	return env
}

func (i *internet) serve(address string, content []byte) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.files[address] = content
}

// asked counts the requests whose host and path hold a text.
func (i *internet) asked(text string) int {
	i.mu.Lock()
	defer i.mu.Unlock()
	return len(slices.DeleteFunc(slices.Clone(i.requests), func(address string) bool { return !strings.Contains(address, text) }))
}

func (i *internet) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	address := r.Host + r.URL.Path
	i.mu.Lock()
	content, found := i.files[address]
	i.requests = append(i.requests, address)
	i.mu.Unlock()
	switch {
	case found:
		w.Header().Set("Cache-Control", "max-age=86400")
		w.Header().Set("Date", time.Now().UTC().Format(http.TimeFormat))
		_, _ = w.Write(content)
	case r.URL.Path == "/":
		_, _ = io.WriteString(w, "Welcome to "+r.Host+".\n")
	default:
		http.NotFound(w, r)
	}
}

func tunnel(w http.ResponseWriter, address string) {
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	defer server.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
	_, _ = io.Copy(client, server)
}

// certify returns a certificate for securedHosts, and writes that of its authority to a file.
func certify(t *testing.T, file string) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	from, until := time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	authority := &x509.Certificate{
		Subject: pkix.Name{CommonName: "The office"}, NotBefore: from, NotAfter: until, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	signed, err := x509.CreateCertificate(rand.Reader, authority, authority, &key.PublicKey, key)
	require.NoError(t, err)
	write(t, file, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})))
	authority, err = x509.ParseCertificate(signed)
	require.NoError(t, err)
	server := &x509.Certificate{Subject: pkix.Name{CommonName: "Everywhere"}, NotBefore: from, NotAfter: until, DNSNames: securedHosts}
	signed, err = x509.CreateCertificate(rand.Reader, server, authority, &key.PublicKey, key)
	require.NoError(t, err)
	return tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: key}
}
