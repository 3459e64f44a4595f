// Package fakegithub is a GitHub on loopback for the real gh and git, which reach it as their proxy. It
// serves real bare repositories, and the part of the REST API that Agentco uses.
//
// Its paths, parameters and fields are those of GitHub's published OpenAPI description. Like GitHub it gives lists in
// pages, answers 304 to a known ETag, does not know at first whether a pull request conflicts, and redirects to a job's log.
package fakegithub

import (
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/cgi" //nolint:gosec // It serves only a test's own git.
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	// Host is one to which gh speaks plain HTTP, and EnterpriseHost one to which it speaks as to GitHub Enterprise.
	Host           = "github.localhost"
	EnterpriseHost = "ghe.example.com"
	// Token is the person's, whose login is Person.
	Token  = "ghp_fake0123456789abcdefghijklmnopqrstuvwx" //nolint:gosec // It is a dummy.
	Person = "pat"
	// pageSize is small, so that a few items take several pages.
	pageSize = 2
)

type object = map[string]any

// Server is one GitHub. Its methods may be called while it serves.
type Server struct {
	t         testing.TB
	dir, host string
	// Env leads gh and git here, and signs them in.
	Env []string

	mu        sync.Mutex
	repos     map[string]*Repository
	lastID    int
	requests  []string
	intercept Interceptor
}

// An Interceptor answers a request in the server's place, and reports whether it has. serve is the usual answer.
type Interceptor func(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) bool

// Start returns a server for one of the two hosts, which ends with the test.
func Start(t testing.TB, host string) *Server {
	s := &Server{t: t, dir: t.TempDir(), host: host, repos: map[string]*Repository{}}
	handler := s.handler()
	secure := httptest.NewTLSServer(handler)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			tunnel(w, r, secure.Listener.Addr().String())
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(secure.Close)
	t.Cleanup(proxy.Close)
	authority := filepath.Join(s.dir, "authority.pem")
	require.NoError(t, os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw}), 0o600))
	s.Env = []string{
		"http_proxy=" + proxy.URL, "https_proxy=" + proxy.URL, "SSL_CERT_FILE=" + authority, "GIT_SSL_CAINFO=" + authority, "GH_TELEMETRY=0",
		"GH_CONFIG_DIR=" + filepath.Join(s.dir, "gh"),
		// gh's own helper answers only for HTTPS.
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=credential.helper",
		"GIT_CONFIG_VALUE_0=!f() { echo username=" + Person + "; echo password=$(gh auth token --hostname " + host + "); }; f",
	}
	s.SignIn(Token)
	return s
}

// SignIn stores a token as "gh auth login" would.
func (s *Server) SignIn(token string) {
	require.NoError(s.t, os.MkdirAll(filepath.Join(s.dir, "gh"), 0o700))
	hosts := fmt.Sprintf("%s:\n  user: %s\n  oauth_token: %s\n  users:\n    %[2]s:\n      oauth_token: %[3]s\n", s.host, Person, token)
	// A newer gh would otherwise convert the file, and a gh that reads it meanwhile must find all of it.
	for name, text := range map[string]string{"config.yml": "version: \"1\"\n", "hosts.yml": hosts} {
		path := filepath.Join(s.dir, "gh", name)
		require.NoError(s.t, os.WriteFile(path+".new", []byte(text), 0o600))
		require.NoError(s.t, os.Rename(path+".new", path))
	}
}

// tunnel joins a client to the one server that there is, whatever host it has asked for.
func tunnel(w http.ResponseWriter, r *http.Request, address string) {
	server, err := new(net.Dialer).DialContext(r.Context(), "tcp", address)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(server, client)
		server.Close()
	}()
	_, _ = io.Copy(client, server)
}

// Intercept sets what sees each request first, or with nil nothing.
func (s *Server) Intercept(intercept Interceptor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = intercept
}

// Requests returns those so far that contain a text, each as its status, method, host and path.
func (s *Server) Requests(text string) (found []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, request := range s.requests {
		if strings.Contains(request, text) {
			found = append(found, request)
		}
	}
	return found
}

func (s *Server) handler() http.Handler {
	api := s.api()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		intercept := s.intercept
		s.mu.Unlock()
		answer := httptest.NewRecorder()
		if serve := func(w http.ResponseWriter) { s.serve(w, r, api) }; intercept == nil || !intercept(answer, r, serve) {
			serve(answer)
		}
		s.mu.Lock()
		s.requests = append(s.requests, fmt.Sprint(answer.Code, " ", r.Method, " ", r.Host, r.URL.RequestURI()))
		s.mu.Unlock()
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
	})
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request, api http.Handler) {
	path, enterprise := strings.CutPrefix(r.URL.Path, "/api/v3")
	switch {
	case strings.HasPrefix(r.URL.Path, "/logs/"):
		s.serveLog(w, r)
	case !enterprise && r.Host != "api."+s.host:
		s.serveGit(w, r)
	case r.Header.Get("Authorization") != "token "+Token:
		Refuse(w, http.StatusUnauthorized, "Bad credentials")
	default:
		s.mu.Lock()
		defer s.mu.Unlock()
		http.StripPrefix(strings.TrimSuffix(r.URL.Path, path), api).ServeHTTP(w, r)
	}
}

func (s *Server) serveGit(w http.ResponseWriter, r *http.Request) {
	if _, token, _ := r.BasicAuth(); token != Token {
		w.Header().Set("WWW-Authenticate", `Basic realm="GitHub"`)
		w.WriteHeader(http.StatusUnauthorized)
		return
	}
	git, err := exec.LookPath("git")
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	env := []string{"GIT_PROJECT_ROOT=" + s.dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=" + Person, "GIT_CONFIG_NOSYSTEM=1"}
	(&cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: env}).ServeHTTP(w, r)
}

// Refuse answers with an error as GitHub does.
func Refuse(w http.ResponseWriter, status int, message string, details ...object) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(object{"message": message, "errors": append([]object{}, details...), "status": strconv.Itoa(status)})
}

func reply(w http.ResponseWriter, r *http.Request, status int, value any) {
	body, _ := json.Marshal(value) //nolint:errchkjson // It is made of plain values.
	tag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(append(body, w.Header().Get("Link")...)))
	w.Header().Set("Etag", tag)
	w.Header().Set("X-Ratelimit-Remaining", "4999")
	if r.Header.Get("If-None-Match") == tag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

// pageOf returns the page of a list that a request asks for, and links to the next.
func pageOf(w http.ResponseWriter, r *http.Request, all []object) []object {
	query := r.URL.Query()
	number, _ := strconv.Atoi(query.Get("page"))
	start := min((max(number, 1)-1)*pageSize, len(all))
	if start+pageSize < len(all) {
		query.Set("page", strconv.Itoa(max(number, 1)+1))
		w.Header().Set("Link", fmt.Sprintf(`<http://%s%s?%s>; rel="next"`, r.Host, r.URL.Path, query.Encode()))
	}
	return append([]object{}, all[start:min(start+pageSize, len(all))]...)
}

func (s *Server) newID() int {
	s.lastID++
	return 9_000_000_000 + s.lastID
}

func (s *Server) address(path string) string {
	if s.host == Host {
		return "http://" + s.host + "/" + path
	}
	return "https://" + s.host + "/" + path
}
