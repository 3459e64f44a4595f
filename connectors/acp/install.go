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
		// The keys of the other connectors are withheld from every program as well.
		ProviderKeys: []string{"AMP_API_KEY", "CURSOR_API_KEY", "DASHSCOPE_API_KEY", "FACTORY_API_KEY", "KIMI_API_KEY", "MOONSHOT_API_KEY"},
		AskNote: "Autonomy decides what Agentco answers when an ACP agent asks for permission. " +
			"It cannot stop what the agent does unasked, so set the agent itself to ask.",
	}
}

// Inspect implements connectors.Connector. Only a run shows whether an agent is signed in.
func (Connector) Inspect(context.Context, connectors.Program) (connectors.Inspection, error) {
	return connectors.Inspection{SignedIn: true}, nil
}
