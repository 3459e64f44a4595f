package opencode

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/project"
)

// projectFiles are the names of a folder's configuration, the weakest first.
var projectFiles = []string{"opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"}

// userFiles are the names of the person's own configuration.
var userFiles = []string{"config.json", "opencode.json", "opencode.jsonc"}

// ownFolder returns OpenCode's folder in the one that a variable names, or else in one below the home folder.
func ownFolder(program connectors.Program, variable, usual string) string {
	return filepath.Join(cmp.Or(program.Getenv(variable), filepath.Join(program.Home(), usual)), "opencode")
}

// defaultRules are those of OpenCode's own that guard a file in the workspace.
var defaultRules = rules{{"read", "*.env", "ask"}, {"read", "*.env.*", "ask"}, {"read", "*.env.example", "allow"}}

// permissions is what a configuration says about the calls of all agents, or of one.
type permissions struct {
	Permission rules
	// Tools is the older way to turn a tool off.
	Tools map[string]bool
}

func (p permissions) rules() (all rules) {
	for _, tool := range slices.Sorted(maps.Keys(p.Tools)) {
		one := rule{tool, "*", "deny"}
		if p.Tools[tool] {
			one.action = "allow"
		}
		if tool == "write" || tool == "patch" {
			one.tool = "edit"
		}
		all = append(all, one)
	}
	return append(all, p.Permission...)
}

// config is the part of a configuration file that can restrict.
type config struct {
	permissions
	Agent             map[string]permissions
	DefaultAgent      string `json:"default_agent"`
	Instructions      []string
	Share             string
	DisabledProviders []string `json:"disabled_providers"`
	EnabledProviders  []string `json:"enabled_providers"`
}

// settings are the configuration files of the person and of the project.
type settings struct {
	// folders run from the top of the repository to the workspace.
	folders       []string
	user, project []config
	// defaultAgent is the agent that the project has OpenCode start with. A run has "build" instead, under the rules of both.
	defaultAgent string
}

func readSettings(req connectors.Request) (s settings, err error) {
	s.folders = project.Folders(req.Dir)
	if req.Autonomy == connectors.Auto {
		return s, nil // OpenCode reads them itself.
	}
	home := ownFolder(req.Program, "XDG_CONFIG_HOME", ".config")
	s.user, err = readConfigs([]string{home}, userFiles)
	if err != nil {
		return s, err
	}
	// If one of these variables cannot be read, configure reports it.
	var content, permission config
	_ = json.Unmarshal([]byte(req.Program.Getenv("OPENCODE_CONFIG_CONTENT")), &content)
	_ = json.Unmarshal([]byte(req.Program.Getenv("OPENCODE_PERMISSION")), &permission.Permission)
	s.user = append(s.user, content, permission)
	own, err := readAgentFiles(home)
	if err != nil {
		return s, err
	}
	s.user = append(s.user, own)
	for _, folder := range project.FoldersOf(req.Origin, req.Dir) {
		configs, err := readConfigs([]string{folder}, projectFiles)
		if err != nil {
			return s, err
		}
		agents, err := readAgentFiles(filepath.Join(folder, ".opencode"))
		if err != nil {
			return s, err
		}
		s.project = append(append(s.project, configs...), agents)
	}
	for _, c := range s.project {
		s.defaultAgent = cmp.Or(c.DefaultAgent, s.defaultAgent)
	}
	return s, nil
}

// rulesIn returns what a configuration says about the calls of an agent.
func (s settings) rulesIn(c config, agent string) rules {
	all := append(c.rules(), c.Agent[agent].rules()...)
	if agent == "build" && s.defaultAgent != agent {
		all = append(all, c.Agent[s.defaultAgent].rules()...)
	}
	return all
}

func readConfigs(folders, names []string) (configs []config, err error) {
	for _, folder := range folders {
		for _, name := range names {
			var c config
			if err := project.ReadJSON(filepath.Join(folder, name), &c); err != nil {
				return nil, err
			}
			configs = append(configs, c)
		}
	}
	return configs, nil
}

// restrictions returns the rules that must hold for an agent on top of its autonomy.
func (s settings) restrictions(agent string) (kept rules) {
	for _, c := range s.user {
		// OpenCode loads these itself, but the autonomy's rules outrank them.
		for _, tool := range askedTools {
			kept = append(kept, s.rulesIn(c, agent).about(tool).restricting()...)
		}
	}
	for _, c := range s.project {
		kept = append(kept, s.rulesIn(c, agent).restricting()...)
	}
	return kept
}

// forbids reports whether the person's own settings deny every use of a tool.
func (s settings) forbids(tool string) bool {
	var all rules
	for _, c := range s.user {
		all = append(all, c.rules().about(tool)...)
	}
	return len(all) > 0 && all[len(all)-1] == rule{tool, "*", "deny"}
}

// guarded reports whether OpenCode asks before reading a file because some setting protects it.
func (s settings) guarded(path string) bool {
	// OpenCode names a file relative to the repository, or by its whole path.
	paths := []string{filepath.ToSlash(path)}
	if relative, err := filepath.Rel(s.folders[0], path); err == nil {
		paths = append(paths, filepath.ToSlash(relative))
	}
	return defaultRules.guards(paths...) ||
		slices.ContainsFunc(slices.Concat(s.user, s.project), func(c config) bool { return s.rulesIn(c, "build").guards(paths...) })
}

// keepProviders copies into a configuration the project's limits on where its code is sent: the
// providers that it allows or forbids, and whether sessions are shared.
func (s settings) keepProviders(into object) {
	var disabled, enabled []string
	for _, c := range slices.Concat(s.user, s.project) {
		disabled = append(disabled, c.DisabledProviders...)
		if enabled == nil {
			enabled = c.EnabledProviders
		} else if c.EnabledProviders != nil {
			enabled = slices.DeleteFunc(enabled, func(id string) bool { return !slices.Contains(c.EnabledProviders, id) })
		}
	}
	for _, c := range s.project {
		if c.DisabledProviders != nil {
			into["disabled_providers"] = slices.DeleteFunc(slices.Clone(disabled), substituted)
		}
		if c.EnabledProviders != nil {
			into["enabled_providers"] = slices.DeleteFunc(slices.Clone(enabled), substituted)
		}
		if c.Share == "disabled" {
			into["share"] = c.Share
		}
	}
}

// substituted reports whether OpenCode would replace a part of a text by a file or a variable.
func substituted(text string) bool {
	return strings.Contains(text, "{file:") || strings.Contains(text, "{env:")
}

// instructions returns the project's AGENTS.md files, or else its CLAUDE.md
// files, and the files inside it that its configuration names.
func (s settings) instructions() (paths []string) {
	for _, name := range []string{"AGENTS.md", "CLAUDE.md"} {
		for _, folder := range s.folders {
			if _, err := fs.Stat(os.DirFS(folder), name); err == nil {
				paths = append(paths, filepath.Join(folder, name))
			}
		}
		if len(paths) > 0 {
			break
		}
	}
	for _, folder := range s.folders {
		if file := agentFiles(filepath.Join(folder, ".opencode"))[cmp.Or(s.defaultAgent, "build")]; file != "" {
			paths = append(paths, file)
		}
	}
	for _, c := range s.project {
		for _, pattern := range c.Instructions {
			if !filepath.IsLocal(pattern) || substituted(pattern) {
				continue
			}
			for _, folder := range s.folders {
				// Of a whole path, OpenCode takes only the last name as a pattern.
				found, _ := doublestar.Glob(os.DirFS(folder), filepath.ToSlash(filepath.Clean(pattern)), doublestar.WithFilesOnly(), doublestar.WithNoFollow())
				for _, name := range found {
					paths = append(paths, filepath.Join(folder, name))
				}
			}
		}
	}
	return slices.DeleteFunc(paths, substituted)
}
