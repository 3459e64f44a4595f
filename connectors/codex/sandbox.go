package codex

import (
	"path/filepath"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/project"
)

// Needs implements connectors.Confinable.
func (Connector) Needs(req connectors.Request) (connectors.Needs, error) {
	own := home(req.Program)
	// Codex keeps the sessions of all folders together, and finds one anywhere below this folder.
	sessions := filepath.Join(own, "sessions")
	needs := connectors.Needs{
		Private:  []string{own},
		Read:     []string{filepath.Join(req.Program.Home(), ".agents", "skills")},
		Settings: []string{filepath.Join(own, "config.toml"), filepath.Join(own, ".env")},
		Sessions: map[string]string{sessions: filepath.Join(sessions, req.FolderName())},
		Logins:   []string{filepath.Join(own, "auth.json")},

		Hosts:     []string{"api.openai.com", "auth.openai.com", "chatgpt.com"},
		Quiet:     []string{"ab.chatgpt.com", "*.sentry.io"},
		Variables: []string{"CODEX_HOME", "CODEX_CA_CERTIFICATE"},
	}
	if req.InTerminal {
		addInterfaceNeeds(&needs, req.Program)
	}
	for _, name := range []string{"AGENTS.md", "AGENTS.override.md", "rules", "prompts", "agents", "hooks.json"} {
		needs.Read = append(needs.Read, filepath.Join(own, name))
	}
	// Codex writes its own skills beside the person's.
	skills, _ := filepath.Glob(filepath.Join(own, "skills", "[^.]*"))
	needs.Read = append(needs.Read, skills...)

	files := []string{needs.Settings[0]}
	for _, folder := range project.FoldersOf(req.Origin, req.Dir) {
		files = append(files, filepath.Join(folder, ".codex", "config.toml"))
	}
	var configs []project.Settings
	for _, path := range files {
		config, err := readConfig(path)
		if err != nil {
			return needs, err
		}
		configs = append(configs, config)
	}
	needs.Hide = patternsOf("", deniedPaths(configs, req.Dir))
	return needs, nil
}

// patternsOf lists the paths of a permission profile, in which a folder may have a table of its own.
func patternsOf(folder string, denied project.Settings) (patterns []string) {
	for path, access := range denied {
		path = filepath.Join(folder, path)
		if below := table(access); below != nil {
			patterns = append(patterns, patternsOf(path, below)...)
		} else {
			patterns = append(patterns, path)
		}
	}
	return patterns
}
