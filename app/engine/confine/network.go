package confine

import (
	"cmp"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/worker/sandbox"
)

// Registries are the hosts from which every sandbox can fetch packages.
var Registries = []string{
	"registry.npmjs.org", "registry.yarnpkg.com", "repo.yarnpkg.com", "jsr.io", "npm.jsr.io", "nodejs.org",
	"proxy.golang.org", "sum.golang.org",
	"pypi.org", "files.pythonhosted.org", "conda.anaconda.org",
	"crates.io", "index.crates.io", "static.crates.io",
	"rubygems.org", "index.rubygems.org", "repo.maven.apache.org", "repo1.maven.org", "plugins.gradle.org", "services.gradle.org",
	"api.nuget.org", "repo.packagist.org", "repo.hex.pm", "pub.dev",
	"cdn.playwright.dev", "playwright.download.prss.microsoft.com",
}

// goStorage is where Go's proxy sends a large module from. Anyone can own a bucket there, so only a Go project reaches it.
const goStorage = "storage.googleapis.com"

// usesGo reports whether a project has a Go module within two folders of its top, or is a part of one.
func usesGo(req Request) bool {
	if req.Project == "" {
		return false
	}
	for _, pattern := range []string{"go.mod", "*/go.mod", "*/*/go.mod"} {
		found, _ := fs.Glob(os.DirFS(req.Project), pattern)
		if slices.ContainsFunc(found, func(name string) bool { return !strings.Contains(name, "node_modules/") }) {
			return true
		}
	}
	for dir := req.Project; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "go.mod")) {
			return true
		}
	}
	return false
}

// quietHosts are called by browsers and build tools without need. Refusing them is no news.
var quietHosts = []string{
	"accounts.google.com", "clients2.google.com", "clients4.google.com", "android.clients.google.com", "mtalk.google.com", "*.gvt1.com",
	"update.googleapis.com", "clientservices.googleapis.com", "safebrowsing.googleapis.com", "content-autofill.googleapis.com", "optimizationguide-pa.googleapis.com",
	"*.services.mozilla.com", "detectportal.firefox.com", "telemetry.nextjs.org", "telemetry.astro.build", "telemetry.go.dev", "scarf.sh",
}

var (
	// modelServer matches a variable or a setting that says where a model is served.
	modelServer = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^[^#\n]*?(?:base_?url|api_base|endpoint)\w*\\?["']?\s*[:=]\s*\\?["']?(https?://[^\s"'\\]+)`)
	})
	anyAddress = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`https?://[^\s"',|]+`) })
)

// network returns where a sandbox can always connect to. settings are those of its CLI that are the person's own, and never a project's.
func network(req Request, inside connectors.Program, settings []string, npmrc string) sandbox.Network {
	own := func(name string) string {
		// A bound variable comes later in the environment, in whichever spelling.
		for _, entry := range slices.Backward(req.Program.Env) {
			if key, value, _ := strings.Cut(entry, "="); strings.EqualFold(key, name) && value != "" {
				return req.Program.Getenv(key)
			}
		}
		return ""
	}
	n := sandbox.Network{
		Quiet: slices.Concat(quietHosts, req.Needs.Quiet), Port: req.Port,
		HTTPProxy: cmp.Or(own("http_proxy"), own("all_proxy")), HTTPSProxy: cmp.Or(own("https_proxy"), own("all_proxy")), NoProxy: own("no_proxy"),
	}
	for _, host := range slices.Concat(Registries, req.Needs.Hosts) {
		n.Hosts = append(n.Hosts, host+":443", host+":80")
	}
	if usesGo(req) {
		n.Hosts = append(n.Hosts, goStorage+":443")
	}

	addresses := append([]string{req.AppURL}, anyAddress().FindAllString(npmrc, -1)...)
	for _, name := range mirrorVariables {
		addresses = append(addresses, anyAddress().FindAllString(inside.Getenv(name), -1)...)
	}
	for _, name := range req.Bound {
		settings = append(settings, name+"="+inside.Getenv(name))
	}
	for _, text := range settings {
		// JSON may have several on one line.
		for _, match := range modelServer().FindAllStringSubmatch(strings.ReplaceAll(text, `,"`, ",\n\""), -1) {
			addresses = append(addresses, match[1])
		}
	}
	for _, address := range addresses {
		if parsed, err := url.Parse(address); err == nil && parsed.Hostname() != "" {
			port := cmp.Or(parsed.Port(), map[string]string{"http": "80", "https": "443"}[parsed.Scheme])
			n.Addresses = append(n.Addresses, net.JoinHostPort(strings.ToLower(parsed.Hostname()), port))
		}
	}
	return n
}
