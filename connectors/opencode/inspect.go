package opencode

import (
	"context"
	"errors"
	"strings"

	"github.com/agentco/agentco/connectors"
)

// Describe implements connectors.Connector.
func (Connector) Describe() connectors.Description {
	return connectors.Description{
		Kind:       Kind,
		Name:       name,
		Executable: "opencode",
		Install:    "npm install -g opencode-ai",
		SignIn:     "opencode auth login",
		// With 1.14.48, a run's usage is not counted.
		OldestVersion: "1.15.13",
		Provider: connectors.ProviderVariables{
			Keys: []string{
				"OPENCODE_API_KEY", "OPENCODE_AUTH_CONTENT", "OPENCODE_CONSOLE_TOKEN",
				"ANTHROPIC_API_KEY", "OPENAI_API_KEY", "GEMINI_API_KEY", "GOOGLE_API_KEY",
				"GOOGLE_GENERATIVE_AI_API_KEY", "OPENROUTER_API_KEY", "GROQ_API_KEY", "MISTRAL_API_KEY",
				"DEEPSEEK_API_KEY", "XAI_API_KEY", "AZURE_API_KEY", "AZURE_COGNITIVE_SERVICES_API_KEY",
				"AWS_BEARER_TOKEN_BEDROCK", "NEON_AI_GATEWAY_TOKEN",
			},
			Routes: []string{
				// A whole configuration, which can set any provider's address.
				"OPENCODE_CONFIG_CONTENT",
				"ANTHROPIC_BASE_URL", "OPENAI_BASE_URL", "OPENAI_CUSTOM_HEADERS",
				"AZURE_RESOURCE_NAME", "AZURE_COGNITIVE_SERVICES_RESOURCE_NAME", "NEON_AI_GATEWAY_BASE_URL",
			},
			Settings: []string{"AWS_REGION", "AWS_PROFILE"},
		},
		AskNote: "OpenCode edits the workspace freely, and each shell command waits for your approval.",
	}
}

// Inspect implements connectors.Connector. OpenCode lists the models of the
// providers that it has a key or a configuration for, and always its free ones.
func (Connector) Inspect(ctx context.Context, program connectors.Program) (connectors.Inspection, error) {
	version, err := program.Version(ctx)
	if err != nil {
		return connectors.Inspection{}, err
	}
	models, err := program.Run(ctx, "models")
	if err != nil {
		return connectors.Inspection{Version: version}, err
	}
	if models.Exit.Code != 0 {
		return connectors.Inspection{Version: version}, errors.New(models.Exit.Unfinished("opencode models").Message)
	}
	for model := range strings.Lines(models.Stdout) {
		if provider, _, ok := strings.Cut(model, "/"); ok && provider != hostedProvider {
			return connectors.Inspection{Version: version, SignedIn: true}, nil
		}
	}
	logins, err := program.Run(ctx, "auth", "list")
	return connectors.Inspection{Version: version, SignedIn: strings.Contains(logins.Stdout, "OpenCode Zen")}, err
}
