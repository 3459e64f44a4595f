package gemini

import (
	"context"

	"github.com/agentco/agentco/connectors"
)

// Describe implements connectors.Connector.
func (Connector) Describe() connectors.Description {
	return connectors.Description{
		Kind:       Kind,
		Name:       name,
		Executable: "gemini",
		Install:    "npm install -g @google/gemini-cli",
		SignIn:     "gemini",
		SignInNote: signInNote,
		// 0.61.0 fails the test of a resumed session in tests/clis.
		OldestVersion: "0.72.0",
		Provider: connectors.ProviderVariables{
			Keys: []string{"GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_CLOUD_ACCESS_TOKEN"},
			Routes: []string{
				"GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL", "CODE_ASSIST_ENDPOINT",
				"GEMINI_CLI_CUSTOM_HEADERS", "GEMINI_API_KEY_AUTH_MECHANISM",
				"GOOGLE_GENAI_USE_VERTEXAI", "GOOGLE_GENAI_USE_GCA", "GEMINI_CLI_USE_COMPUTE_ADC", "GEMINI_DEFAULT_AUTH_TYPE",
			},
			Settings: []string{"GOOGLE_CLOUD_PROJECT", "GOOGLE_CLOUD_LOCATION", "GOOGLE_APPLICATION_CREDENTIALS"},
		},
		AskNote: "Gemini CLI edits the workspace freely, and each shell command waits for your approval.",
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
	if program.Getenv("GEMINI_API_KEY") != "" && !prefersGoogleAccount(program) {
		return connectors.Inspection{Version: version, SignedIn: true}, nil
	}
	// Without --debug it keeps quiet about an account that Google refuses.
	output, err := program.Run(ctx, "--list-sessions", "--debug")
	if err != nil {
		return connectors.Inspection{Version: version}, err
	}
	refused := output.Exit.Code == exitNoSignIn || refusesAccount(output.Stdout+output.Exit.Stderr)
	return connectors.Inspection{Version: version, SignedIn: !refused}, nil
}
