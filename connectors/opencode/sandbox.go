package opencode

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/project"
)

// providerHosts are those of the providers that most people use, by OpenCode's ids. The person is asked about any other.
var providerHosts = map[string][]string{
	"opencode":       {"opencode.ai"},
	"anthropic":      {"api.anthropic.com", "console.anthropic.com"},
	"openai":         {"api.openai.com", "auth.openai.com", "chatgpt.com"},
	"google":         {"generativelanguage.googleapis.com"},
	"github-copilot": {"*.githubcopilot.com", "api.github.com"},
	"openrouter":     {"openrouter.ai"},
	"groq":           {"api.groq.com"},
	"mistral":        {"api.mistral.ai"},
	"deepseek":       {"api.deepseek.com"},
	"xai":            {"api.x.ai"},
}

// Needs implements connectors.Confinable.
func (Connector) Needs(req connectors.Request) (connectors.Needs, error) {
	config := ownFolder(req.Program, "XDG_CONFIG_HOME", ".config")
	data := ownFolder(req.Program, "XDG_DATA_HOME", ".local/share")
	state := ownFolder(req.Program, "XDG_STATE_HOME", ".local/state")
	// OpenCode keeps the sessions of all folders in one database, so each folder gets another.
	sessions := filepath.Join(data, req.FolderName())
	needs := connectors.Needs{
		Private:  []string{config, data, state},
		Sessions: map[string]string{sessions: sessions},
		Files:    map[string]string{},
		Logins:   []string{filepath.Join(data, "auth.json")},

		Hosts:     []string{"models.dev", "models.opencode.ai"},
		Variables: []string{"OPENCODE_DISABLE_*", "OPENCODE_PERMISSION", "OPENCODE_CONFIG", "OPENCODE_MODELS_PATH"},
		// Its language servers come from hosts that the sandbox refuses.
		Env: []string{"OPENCODE_DB=" + filepath.Join(sessions, "opencode.db"), "OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1"},
	}
	entries, _ := os.ReadDir(config)
	for _, entry := range entries {
		if path := filepath.Join(config, entry.Name()); slices.Contains(userFiles, entry.Name()) {
			needs.Settings = append(needs.Settings, path)
		} else {
			needs.Read = append(needs.Read, path)
		}
	}
	needs.Settings = append(needs.Settings, req.Program.Getenv("OPENCODE_CONFIG"))
	needs.Read = append(needs.Read, req.Program.Getenv("OPENCODE_MODELS_PATH"))
	// It has the model that the person chose last.
	if recent, _ := project.Read(filepath.Join(state, "model.json")); recent != nil {
		needs.Files[filepath.Join(state, "model.json")] = string(recent)
	}
	for _, provider := range providersInUse(req, needs) {
		needs.Hosts = append(needs.Hosts, providerHosts[provider]...)
	}
	return needs, nil
}

// providersInUse returns those that the person has signed in to, configured, named or bound a key of.
func providersInUse(req connectors.Request, needs connectors.Needs) []string {
	var logins map[string]json.RawMessage
	_ = project.ReadJSON(needs.Logins[0], &logins)
	var config struct {
		Model    string
		Provider map[string]json.RawMessage
	}
	for _, path := range needs.Settings {
		_ = project.ReadJSON(path, &config)
	}
	_ = json.Unmarshal([]byte(req.Program.Getenv("OPENCODE_CONFIG_CONTENT")), &config)

	var providers []string
	for id := range providerHosts {
		named := strings.HasPrefix(req.Model, id+"/") || strings.HasPrefix(config.Model, id+"/")
		key := req.Program.Getenv(strings.ToUpper(id) + "_API_KEY")
		if id == "google" {
			key += req.Program.Getenv("GEMINI_API_KEY") + req.Program.Getenv("GOOGLE_GENERATIVE_AI_API_KEY")
		}
		if named || key != "" || logins[id] != nil || config.Provider[id] != nil {
			providers = append(providers, id)
		}
	}
	return providers
}
