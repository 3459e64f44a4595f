package gemini

import (
	"context"

	"github.com/agentco/agentco/connectors"
)

// Describe implements connectors.Connector.
func (Connector) Describe() connectors.Description {
	return connectors.Description{
		Kind:         Kind,
		Name:         name,
		Executable:   "gemini",
		Install:      "npm install -g @google/gemini-cli",
		SignIn:       "gemini",
		ProviderKeys: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENAI_USE_VERTEXAI"},
		AskNote:      "Gemini CLI edits the workspace freely, and each shell command waits for your approval.",
	}
}

// Inspect implements connectors.Connector. Gemini CLI has no status command,
// but it checks the login before it lists sessions.
func (Connector) Inspect(ctx context.Context, program connectors.Program) (connectors.Inspection, error) {
	program = unattended(program)
	version, err := program.Version(ctx)
	if err != nil {
		return connectors.Inspection{}, err
	}
	if program.Getenv("GEMINI_API_KEY") != "" {
		return connectors.Inspection{Version: version, SignedIn: true}, nil
	}
	answer, err := program.Ask(ctx, "--list-sessions")
	return connectors.Inspection{Version: version, SignedIn: err == nil && answer.Exit.Code != exitNoSignIn}, err
}
