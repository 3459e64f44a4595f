package claude

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/agentco/agentco/connectors"
)

const addressVariable = "ANTHROPIC_BASE_URL"

func providerVariables() connectors.ProviderVariables {
	return connectors.ProviderVariables{
		Keys: []string{
			"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_OAUTH_REFRESH_TOKEN",
			"CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR", "CLAUDE_CODE_OAUTH_TOKEN_FILE_DESCRIPTOR",
			"ANTHROPIC_PROFILE", "ANTHROPIC_FEDERATION_RULE_ID", "ANTHROPIC_IDENTITY_TOKEN", "ANTHROPIC_IDENTITY_TOKEN_FILE",
			"AWS_BEARER_TOKEN_BEDROCK", "ANTHROPIC_AWS_API_KEY", "ANTHROPIC_FOUNDRY_API_KEY", "ANTHROPIC_FOUNDRY_AUTH_TOKEN",
		},
		Routes: []string{
			addressVariable, "ANTHROPIC_CUSTOM_HEADERS", "ANTHROPIC_UNIX_SOCKET",
			"CLAUDE_CODE_API_BASE_URL", "CLAUDE_CODE_CUSTOM_OAUTH_URL", "CLAUDE_CODE_USE_GATEWAY",
			"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_SKIP_BEDROCK_AUTH", "ANTHROPIC_BEDROCK_BASE_URL", "AWS_ENDPOINT_URL_BEDROCK_RUNTIME",
			"CLAUDE_CODE_USE_MANTLE", "CLAUDE_CODE_SKIP_MANTLE_AUTH", "ANTHROPIC_BEDROCK_MANTLE_BASE_URL",
			"CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_SKIP_VERTEX_AUTH", "ANTHROPIC_VERTEX_BASE_URL",
			"CLAUDE_CODE_USE_FOUNDRY", "CLAUDE_CODE_SKIP_FOUNDRY_AUTH", "ANTHROPIC_FOUNDRY_BASE_URL", "ANTHROPIC_FOUNDRY_RESOURCE",
			"CLAUDE_CODE_USE_ANTHROPIC_AWS", "CLAUDE_CODE_SKIP_ANTHROPIC_AWS_AUTH", "ANTHROPIC_AWS_BASE_URL",
			"CLAUDE_CODE_USE_ANTHROPIC_GOOGLE_CLOUD", "CLAUDE_CODE_SKIP_ANTHROPIC_GOOGLE_CLOUD_AUTH", "ANTHROPIC_GOOGLE_CLOUD_BASE_URL",
		},
		Settings: []string{
			"AWS_REGION", "AWS_PROFILE", "ANTHROPIC_AWS_WORKSPACE_ID",
			"CLOUD_ML_REGION", "ANTHROPIC_VERTEX_PROJECT_ID", "GOOGLE_APPLICATION_CREDENTIALS",
			"ANTHROPIC_GOOGLE_CLOUD_PROJECT", "ANTHROPIC_GOOGLE_CLOUD_LOCATION", "ANTHROPIC_GOOGLE_CLOUD_WORKSPACE_ID",
			"ANTHROPIC_MODEL", "ANTHROPIC_DEFAULT_OPUS_MODEL", "ANTHROPIC_DEFAULT_SONNET_MODEL", "ANTHROPIC_DEFAULT_HAIKU_MODEL",
		},
	}
}

// GatewayWithoutKey implements connectors.GatewayFinder. Claude Code takes
// variables from the "env" of its settings files too.
func (Connector) GatewayWithoutKey(req connectors.Request) (file string, keys []string) {
	// A person who binds the address to the connector has chosen what is sent there.
	if req.Program.Getenv(addressVariable) != "" {
		return "", nil
	}
	keys = []string{"ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"}
	for _, path := range settingsFiles(req) {
		var settings struct {
			Env          map[string]json.RawMessage
			APIKeyHelper string
		}
		// A file that is broken sets nothing.
		text, _ := os.ReadFile(path)
		_ = json.Unmarshal(text, &settings)
		sets := func(name string) bool { return len(settings.Env[name]) > len(`""`) }
		if settings.APIKeyHelper != "" || slices.ContainsFunc(keys, sets) {
			return "", nil
		}
		if sets(addressVariable) {
			file = path
		}
	}
	if slices.ContainsFunc(keys, func(name string) bool { return req.Program.Getenv(name) != "" }) {
		return "", nil
	}
	return file, keys
}

// settingsFiles returns the settings files that a run reads.
func settingsFiles(req connectors.Request) []string {
	files := []string{filepath.Join(configFolder(req.Program), "settings.json")}
	if req.Autonomy == connectors.Auto {
		files = append(files, filepath.Join(req.Dir, ".claude", "settings.json"), filepath.Join(req.Dir, ".claude", "settings.local.json"))
	}
	// An agent can write in the workspace, and reading a pipe there would never end.
	return slices.DeleteFunc(files, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || !info.Mode().IsRegular()
	})
}
