package opencode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"

	"github.com/agentco/agentco/connectors"
)

type object = map[string]any

// ownTools matches the names that OpenCode gives Agentco's tools.
const ownTools = connectors.ToolServerName + "_*"

// builtInAgents are OpenCode's own. An agent's rules outrank the general ones, so each gets the run's.
var builtInAgents = []string{"build", "plan", "general", "explore"}

// askedTools are those that the autonomy has rules for, which outrank the person's own.
var askedTools = []string{"bash", "edit", "webfetch", "websearch"}

// configure returns the program with the run's settings in its environment, on top of any that the
// person put there. Below Auto, OpenCode is told not to load the project's settings, and is given only
// those of them that restrict.
func configure(req connectors.Request, files settings) (connectors.Program, error) {
	program, tools := req.Program, req.Tools
	// A title costs a model call that no usage counts.
	agents := object{"title": object{"disable": true}}
	for _, agent := range builtInAgents {
		if own := rulesOf(req, files, agent); len(own) > 0 {
			agents[agent] = object{"permission": own}
		}
	}
	content := object{"agent": agents, "experimental": object{"continue_loop_on_deny": true}}
	layers := map[string]object{"OPENCODE_CONFIG_CONTENT": content}
	if tools != nil {
		// ACP could name the server too, but not its timeout. It inherits the environment.
		content["mcp"] = object{connectors.ToolServerName: object{
			"type": "local", "command": append([]string{tools.Path}, tools.Args...), "enabled": true, "timeout": tools.Timeout.Milliseconds(),
		}}
	}
	// A list in the run's settings replaces the one in the person's variable, so that one is read and
	// extended.
	var bound struct {
		Skills       struct{ Paths []string }
		Instructions []string
	}
	_ = json.Unmarshal([]byte(program.Getenv("OPENCODE_CONFIG_CONTENT")), &bound)
	if len(req.Skills) > 0 {
		content["skills"] = object{"paths": append(bound.Skills.Paths, filepath.Join(req.InputsDir, "skills"))}
	}
	if req.Autonomy != connectors.Auto {
		program = program.With("OPENCODE_DISABLE_PROJECT_CONFIG=1")
		files.keepProviders(content)
		if paths := files.instructions(); len(paths) > 0 {
			content["instructions"] = append(bound.Instructions, paths...)
		}
		general := object{}
		for _, tool := range askedTools {
			if (tool != "edit" || req.Autonomy == connectors.ReadOnly) && !files.forbids(tool) {
				general[tool] = "ask"
			}
		}
		if tools != nil {
			general[ownTools] = "allow"
		}
		layers["OPENCODE_PERMISSION"] = general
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

// rulesOf returns the rules of one of OpenCode's agents in a run.
func rulesOf(req connectors.Request, files settings, agent string) (all rules) {
	if req.Autonomy != connectors.Auto {
		// Whoever can write a hook or a setting in .git can run commands.
		all = rules{{"bash", "*", "ask"}, {"edit", "*.git/*", "ask"}, {"webfetch", "*", "ask"}, {"websearch", "*", "ask"}}
		if req.Autonomy == connectors.ReadOnly {
			all = append(all, rule{"edit", "*", "ask"})
		}
		all = append(all, files.restrictions(agent)...)
		if req.Tools != nil {
			all = append(all, rule{ownTools, "*", "allow"})
		}
	}
	if req.InputsDir != "" {
		// OpenCode names the file of an edit relative to the project.
		all = append(all, rule{"external_directory", filepath.ToSlash(req.InputsDir) + "/*", "allow"}, rule{"edit", "*" + req.InputsDirSuffix() + "/*", "deny"})
	}
	return all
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
