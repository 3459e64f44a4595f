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
		// The first whose results have model_usage_since_last_result.
		OldestVersion:   "2.1.309",
		Provider:        providerVariables(),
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
	// A version without this command would take the words for a prompt, but it refuses the flag.
	output, err := program.Run(ctx, "auth", "status", "--json")
	if err != nil {
		return connectors.Inspection{Version: version}, err
	}
	var status struct{ LoggedIn bool }
	if err := json.Unmarshal([]byte(output.Stdout), &status); err != nil {
		return connectors.Inspection{Version: version}, fmt.Errorf("%s %s gave no sign-in status: %w", name, version, err)
	}
	return connectors.Inspection{Version: version, SignedIn: status.LoggedIn}, nil
}
