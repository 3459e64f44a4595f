package opencode

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/agentco/agentco/connectors"
)

type object = map[string]any

// configure lays a run's settings over those that the user put in the environment.
func configure(program connectors.Program, autonomy connectors.Autonomy, tools *connectors.ToolServer) (connectors.Program, error) {
	// A title costs a model call that no usage counts.
	agents := object{"title": object{"disable": true}}
	layers := map[string]object{"OPENCODE_CONFIG_CONTENT": {"agent": agents, "experimental": object{"continue_loop_on_deny": true}}}
	if tools != nil {
		// ACP could name the server too, but not its timeout. It inherits the environment.
		layers["OPENCODE_CONFIG_CONTENT"]["mcp"] = object{connectors.ToolServerName: object{
			"type": "local", "command": append([]string{tools.Path}, tools.Args...), "enabled": true, "timeout": tools.Timeout.Milliseconds(),
		}}
	}
	if autonomy != connectors.Auto {
		general := object{"bash": "ask"}
		// In .git, a hook or a setting would be a command.
		rules := object{"bash": "ask", "edit": object{"*.git/*": "ask"}}
		if autonomy == connectors.ReadOnly {
			general["edit"], rules["edit"] = "ask", "ask"
		}
		if tools != nil {
			own := connectors.ToolServerName + "_*"
			general[own], rules[own] = "allow", "allow"
		}
		layers["OPENCODE_PERMISSION"] = general
		// An agent's own rules outrank the general ones.
		for _, agent := range []string{"build", "plan", "general", "explore"} {
			agents[agent] = object{"permission": rules}
		}
		program = program.With("OPENCODE_DISABLE_PROJECT_CONFIG=1")
	}
	for variable, layer := range layers {
		merged, err := overlay([]byte(cmp.Or(program.Getenv(variable), "{}")), layer)
		if err != nil {
			return program, fmt.Errorf("%s is not a JSON object (%w): correct it in the connector's env", variable, err)
		}
		program = program.With(variable + "=" + string(merged))
	}
	return program, nil
}

// overlay sets the layer's values in a JSON object. What it does not touch
// keeps its order, which decides between OpenCode's permission rules.
func overlay(base json.RawMessage, layer object) (json.RawMessage, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(base, &fields); err != nil {
		return nil, err
	}
	merged := object{}
	for key, value := range fields {
		merged[key] = value
	}
	for key, value := range layer {
		merged[key] = value
		if inner, nested := value.(object); nested {
			if both, err := overlay(fields[key], inner); err == nil {
				merged[key] = both
			}
		}
	}
	return json.Marshal(merged)
}
