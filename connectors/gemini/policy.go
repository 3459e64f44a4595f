package gemini

import (
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/project"
)

// Of the rules that match a call, the one with the highest priority decides.
const (
	priorityAsk = 900 + iota
	priorityNotCore
	priorityCore
	priorityExcluded
	priorityOwnTools
)

type rule struct {
	Server        string `toml:"mcpName,omitempty"`
	Tool          string `toml:"toolName"`
	CommandPrefix string `toml:"commandPrefix,omitempty"`
	Decision      string `toml:"decision"`
	Priority      int    `toml:"priority"`
}

// policy returns the rules of a run below Auto. They outrank the person's own
// policies, which may allow commands and edits, and keep a project's restrictions.
func policy(settings project.Settings) (string, error) {
	rules := []rule{{Server: connectors.ToolServerName, Tool: "*", Decision: "allow", Priority: priorityOwnTools}}
	add := func(tools []string, decision string, priority int) {
		for _, tool := range tools {
			rules = append(rules, ruleFor(tool, decision, priority))
		}
	}
	add([]string{"run_shell_command", "write_file", "replace"}, "ask_user", priorityAsk)
	add(settings.Strings("tools.confirmationRequired"), "ask_user", priorityAsk)
	add(settings.Strings("tools.exclude"), "deny", priorityExcluded)
	if settings.Get("tools.core") != nil {
		add([]string{"*"}, "deny", priorityNotCore)
		add(settings.Strings("tools.core"), "ask_user", priorityCore)
	}
	text, err := toml.Marshal(map[string][]rule{"rule": rules})
	return string(text), err
}

// ruleFor takes a tool as the settings name it: "read_file", or "run_shell_command(git push)".
func ruleFor(tool, decision string, priority int) rule {
	r := rule{Decision: decision, Priority: priority}
	var command string
	r.Tool, command, _ = strings.Cut(tool, "(")
	if r.Tool == "run_shell_command" || r.Tool == "ShellTool" {
		r.Tool, r.CommandPrefix = "run_shell_command", strings.TrimSuffix(command, ")")
	}
	return r
}
