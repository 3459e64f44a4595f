// Package catalog lists the connectors that this build has. It is apart from package connectors, which
// each of them imports. A new connector needs a place in All.
package catalog

import (
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
	"github.com/agentco/agentco/connectors/claude"
	"github.com/agentco/agentco/connectors/codex"
	"github.com/agentco/agentco/connectors/gemini"
	"github.com/agentco/agentco/connectors/opencode"
	"github.com/agentco/agentco/connectors/process"
)

// All returns every connector, in the order in which one is chosen for a new agent.
func All() []connectors.Connector {
	return []connectors.Connector{claude.Connector{}, codex.Connector{}, gemini.Connector{}, opencode.Connector{}, acp.Connector{}, process.Connector{}}
}

// Find returns the connector of a kind.
func Find(kind string) (connectors.Connector, bool) {
	for _, c := range All() {
		if c.Describe().Kind == kind {
			return c, true
		}
	}
	return nil, false
}
