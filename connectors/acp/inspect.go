package acp

import (
	"context"

	"github.com/agentco/agentco/connectors"
)

// Describe implements connectors.Connector.
func (Connector) Describe() connectors.Description {
	return connectors.Description{
		Kind: Kind,
		Name: "ACP agent",
		// The variables of the other connectors are withheld from every program as well.
		Provider: connectors.ProviderVariables{
			Keys: []string{
				"AMP_API_KEY", "CURSOR_API_KEY", "CURSOR_AUTH_TOKEN", "DASHSCOPE_API_KEY", "FACTORY_API_KEY",
				"KIMI_API_KEY", "KIMI_MODEL_API_KEY", "MOONSHOT_API_KEY",
			},
			Routes: []string{
				"AMP_URL", "CURSOR_API_ENDPOINT", "CURSOR_API_BASE_URL", "DASHSCOPE_BASE_URL", "FACTORY_API_BASE_URL",
				"KIMI_BASE_URL", "KIMI_CODE_BASE_URL", "KIMI_CODE_CUSTOM_HEADERS", "KIMI_MODEL_BASE_URL", "KIMI_MODEL_NAME",
				"MOONSHOT_BASE_URL", "OPENAI_API_BASE",
			},
		},
		AskNote: "Its permissions decide what Agentco answers when an ACP agent asks for permission. " +
			"It cannot stop what the agent does unasked, so set the agent itself to ask.",
	}
}

// Inspect implements connectors.Connector. Only a run shows whether an agent is signed in.
func (Connector) Inspect(context.Context, connectors.Program) (connectors.Inspection, error) {
	return connectors.Inspection{SignedIn: true}, nil
}
