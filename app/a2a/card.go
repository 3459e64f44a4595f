package a2a

import (
	"cmp"

	wire "github.com/a2aproject/a2a-go/v2/a2a"

	"github.com/agentco/agentco/app/version"
	"github.com/agentco/agentco/db/model"
)

// Card describes an agent of the app at origin. It is read without a token, so it leaves out instructions, folders and commands.
func Card(agent model.Agent, origin string) *wire.AgentCard {
	const scheme = "bearer"
	job := cmp.Or(agent.Title, agent.Role, "Coding agent")
	return &wire.AgentCard{
		Name: agent.Name, Description: cmp.Or(agent.Capabilities, job), Version: version.Number,
		SupportedInterfaces: []*wire.AgentInterface{wire.NewAgentInterface(origin+Prefix+agent.ID, wire.TransportProtocolJSONRPC)},
		Capabilities:        wire.AgentCapabilities{Streaming: true},
		DefaultInputModes:   []string{"text/plain", "application/json", "*/*"},
		DefaultOutputModes:  []string{"text/plain", "text/markdown"},
		Skills: []wire.AgentSkill{{
			ID: "task", Name: job, Tags: []string{cmp.Or(agent.Role, "coding")},
			Description: cmp.Or(agent.Capabilities, "Takes each message as a task, works on it in its folder, and answers with the result."),
		}},
		SecuritySchemes: wire.NamedSecuritySchemes{scheme: wire.HTTPAuthSecurityScheme{
			Scheme: "Bearer", Description: "An Agentco token: read to follow tasks, write to send and cancel, approve to answer questions.",
		}},
		SecurityRequirements: wire.SecurityRequirementsOptions{{scheme: {}}},
	}
}
