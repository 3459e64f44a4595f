package claude

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/agentco/agentco/connectors"
)

// Describe implements connectors.Connector.
func (Connector) Describe() connectors.Description {
	return connectors.Description{
		Kind:       Kind,
		Name:       name,
		Executable: "claude",
		Install:    "npm install -g @anthropic-ai/claude-code",
		SignIn:     "claude auth login",
		ProviderKeys: []string{
			"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN",
			"CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY",
		},
		CompactsContext: true,
		AskNote:         "Claude Code edits the workspace freely, and each shell command waits for your approval.",
	}
}

// Inspect implements connectors.Connector.
func (Connector) Inspect(ctx context.Context, program connectors.Program) (connectors.Inspection, error) {
	version, err := program.Version(ctx)
	if err != nil {
		return connectors.Inspection{}, err
	}
	answer, err := program.Ask(ctx, "auth", "status")
	if err != nil {
		return connectors.Inspection{}, err
	}
	var status struct{ LoggedIn bool }
	if err := json.Unmarshal([]byte(answer.Stdout), &status); err != nil {
		return connectors.Inspection{}, fmt.Errorf("%s %s gave no sign-in status, so it may need an update: %w", name, version, err)
	}
	return connectors.Inspection{Version: version, SignedIn: status.LoggedIn}, nil
}
