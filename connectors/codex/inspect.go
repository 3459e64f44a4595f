package codex

import (
	"context"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentco/agentco/connectors"
)

// Describe implements connectors.Connector.
func (Connector) Describe() connectors.Description {
	return connectors.Description{
		Kind:       Kind,
		Name:       name,
		Executable: "codex",
		Install:    "npm install -g @openai/codex",
		SignIn:     "codex login",
		// The first that knows omit_tools_from.
		OldestVersion: "0.155.0",
		Provider: connectors.ProviderVariables{
			Keys: []string{"CODEX_API_KEY", "OPENAI_API_KEY", "CODEX_ACCESS_TOKEN", "OPENAI_FEDERATION_RULE_ID", "OPENAI_IDENTITY_TOKEN_FILE"},
			Routes: []string{
				"OPENAI_BASE_URL", "CODEX_APP_SERVER_CHATGPT_BASE_URL", "CODEX_AUTHAPI_BASE_URL", "CODEX_AGENT_IDENTITY_AUTHAPI_BASE_URL",
				"CODEX_REFRESH_TOKEN_URL_OVERRIDE", "CODEX_REVOKE_TOKEN_URL_OVERRIDE",
				// A header, which names the account that a key belongs to.
				"OPENAI_ORGANIZATION",
			},
		},
		CompactsContext: true,
		AskNote:         askNote,
	}
}

// Inspect implements connectors.Connector. `codex login status` knows only of
// stored logins, so keys and custom providers are looked at first.
func (Connector) Inspect(ctx context.Context, program connectors.Program) (connectors.Inspection, error) {
	version, err := program.Version(ctx)
	if err != nil {
		return connectors.Inspection{}, err
	}
	if p := customProvider(program); p != nil && (p.EnvKey != "" || !p.RequiresOpenAIAuth) {
		return connectors.Inspection{Version: version, SignedIn: p.EnvKey == "" || program.Getenv(p.EnvKey) != ""}, nil
	}
	if program.Getenv("CODEX_API_KEY") != "" {
		return connectors.Inspection{Version: version, SignedIn: true}, nil
	}
	output, err := program.Run(ctx, "login", "status")
	return connectors.Inspection{Version: version, SignedIn: err == nil && output.Exit.Code == 0}, err
}

type provider struct {
	EnvKey             string `toml:"env_key"`
	RequiresOpenAIAuth bool   `toml:"requires_openai_auth"`
}

// customProvider returns the provider that the user's configuration selects,
// or nil for OpenAI. A file that cannot be read is Codex's to complain about.
func customProvider(program connectors.Program) *provider {
	var config struct {
		Selected  string              `toml:"model_provider"`
		Providers map[string]provider `toml:"model_providers"`
	}
	text, err := os.ReadFile(filepath.Join(home(program), "config.toml"))
	if err != nil || toml.Unmarshal(text, &config) != nil || config.Selected == "" || config.Selected == "openai" {
		return nil
	}
	selected := config.Providers[config.Selected]
	return &selected
}
