package confine

import (
	"cmp"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/project"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/sandbox"
)

// These are the variables that a sandbox inherits. A name may end in *.
var (
	plainVariables = []string{
		"HOME", "USER", "LOGNAME", "SHELL", "LANG", "LANGUAGE", "LC_*", "TZ", "TERM", "COLORTERM", "NO_COLOR", "DO_NOT_TRACK",
		"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "PNPM_HOME",
		"PYENV_VERSION", "RBENV_VERSION", "RUSTUP_TOOLCHAIN", "GOTOOLCHAIN", "GOFLAGS", "GOPRIVATE", "GONOSUMDB", "GOSUMDB",
	}
	// The folders that these name are shown.
	toolchainVariables = []string{
		"GOROOT", "JAVA_HOME", "NVM_DIR", "PYENV_ROOT", "RBENV_ROOT", "RUSTUP_HOME", "ASDF_DIR", "ASDF_DATA_DIR", "MISE_DATA_DIR", "VOLTA_HOME",
		"ANDROID_HOME", "DOTNET_ROOT", "PLAYWRIGHT_BROWSERS_PATH",
	}
	certificateVariables = []string{
		"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "PIP_CERT", "CARGO_HTTP_CAINFO",
		"AWS_CA_BUNDLE", "NIX_SSL_CERT_FILE",
	}
	// The hosts that these name are allowed. One with a password in it is not inherited.
	mirrorVariables = []string{"GOPROXY", "npm_config_registry", "NPM_CONFIG_REGISTRY", "COREPACK_NPM_REGISTRY", "PIP_INDEX_URL", "UV_INDEX_URL", "UV_DEFAULT_INDEX"}
)

// cacheVariables name the folder of each tool in a workspace's caches. Others go by XDG_CACHE_HOME.
var cacheVariables = [][2]string{
	{"XDG_CACHE_HOME", ""}, {"npm_config_cache", "npm"}, {"YARN_GLOBAL_FOLDER", "yarn-berry"}, {"BUN_INSTALL_CACHE_DIR", "bun"},
	{"GOPATH", "go"}, {"GOCACHE", "go-build"}, {"CARGO_HOME", "cargo"}, {"PIP_CACHE_DIR", "pip"}, {"GRADLE_USER_HOME", "gradle"}, {"NUGET_PACKAGES", "nuget"},
}

// environment returns that of a sandbox, but for its proxy. Of two entries with one name the later counts.
func environment(req Request, caches string) []string {
	inheritable := slices.Concat(plainVariables, toolchainVariables, certificateVariables, req.Needs.Variables)
	env := []string{"HOME=/tmp/home"}
	var bound []string
	for _, entry := range req.Program.Env {
		name, value, _ := strings.Cut(entry, "=")
		switch {
		case isProxyVariable(name), name == "HOME" && filepath.Dir(value) == value:
		case name == "PATH":
			// "go install" puts programs there.
			env = append(env, entry+string(os.PathListSeparator)+filepath.Join(caches, "go", "bin"))
		case strings.HasPrefix(name, model.OwnPrefix), slices.Contains(req.Bound, name) && value == req.Program.Getenv(name):
			bound = append(bound, entry)
		case slices.ContainsFunc(inheritable, func(pattern string) bool { return nameMatches(pattern, name) }):
			env = append(env, entry)
		case slices.Contains(mirrorVariables, name) && !strings.Contains(value, "@"):
			env = append(env, entry)
		}
	}
	// The browsers of tests are large, so the person's are used where they are.
	for variable, name := range map[string]string{"PLAYWRIGHT_BROWSERS_PATH": "ms-playwright", "CYPRESS_CACHE_FOLDER": "Cypress"} {
		if folder := filepath.Join(req.Program.Home(), ".cache", name); exists(folder) && req.Program.Getenv(variable) == "" {
			env = append(env, variable+"="+folder)
		}
	}
	env = slices.Concat(env, req.Needs.Env, bound)
	for _, cache := range cacheVariables {
		env = append(env, cache[0]+"="+filepath.Join(caches, cache[1]))
	}
	return env
}

// addPnpmStore shows the workspace's own store in the place of the person's. pnpm refuses a node_modules that has come from a store with another path.
func (m *mounts) addPnpmStore(plan *sandbox.Plan, program *connectors.Program, own string) error {
	if err := os.MkdirAll(own, 0o700); err != nil {
		return err
	}
	in := func(variable, usual string) string {
		return filepath.Join(cmp.Or(program.Getenv(variable), filepath.Join(program.Home(), usual)), "pnpm")
	}
	store := filepath.Join(cmp.Or(program.Getenv("PNPM_HOME"), in("XDG_DATA_HOME", ".local/share")), "store")
	path, safe := m.follow(store)
	// No place for it can be made in a folder that is read-only.
	if sandbox.CanReplace && safe && !m.isAgents(path) && (exists(path) || !sandbox.Above(m.list, path).ShowsFiles()) {
		m.put(sandbox.Mount{Path: path, Source: own, Access: sandbox.Write})
	} else {
		store = own
	}
	// Up to version 10 it takes the file, and from 11 the variable.
	plan.Files[m.inRealFolder(filepath.Join(in("XDG_CONFIG_HOME", ".config"), "rc"))] = "store-dir=" + store + "\n"
	*program = program.With("pnpm_config_store_dir=" + store)
	return nil
}

func nameMatches(pattern, name string) bool {
	prefix, open := strings.CutSuffix(pattern, "*")
	return name == pattern || (open && strings.HasPrefix(name, prefix))
}

// isProxyVariable reports whether a variable is about the person's proxy, which the sandbox's own one then uses.
func isProxyVariable(name string) bool {
	return slices.Contains([]string{"http_proxy", "https_proxy", "all_proxy", "no_proxy"}, strings.ToLower(name))
}

// npmSetting matches a line of .npmrc that says where packages come from, and not how to sign in there.
var npmSetting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*((?:@[\w.-]+:)?registry|cafile|strict-ssl|nodedir|omit-lockfile-registry-resolved)[ \t]*=[ \t]*(\S+)`)
})

func publicNpmSettings(program connectors.Program) string {
	text, _ := project.Read(filepath.Join(program.Home(), ".npmrc"))
	var kept strings.Builder
	for _, match := range npmSetting().FindAllStringSubmatch(string(text), -1) {
		if address, err := url.Parse(strings.Trim(match[2], `"'`)); err == nil && address.User == nil {
			kept.WriteString(match[1] + "=" + match[2] + "\n")
		}
	}
	return kept.String()
}
