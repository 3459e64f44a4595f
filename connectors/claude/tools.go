package claude

import (
	"encoding/json"
	"strings"

	"github.com/agentco/agentco/connectors"
)

// toolConfig writes the MCP configuration that names the request's tool server, and returns its path.
func toolConfig(req connectors.Request) (string, error) {
	env := object{}
	for _, variable := range req.Tools.Variables {
		env[variable] = "${" + variable + "}"
	}
	config, err := json.Marshal(object{"mcpServers": object{connectors.ToolServerName: object{
		"command": req.Tools.Path, "args": req.Tools.Args, "env": env, "timeout": req.Tools.Timeout.Milliseconds(),
		// Otherwise the model has to search for the tools.
		"alwaysLoad": true,
	}}})
	if err != nil {
		return "", err
	}
	return req.WriteScratch("claude-mcp.json", string(config))
}

// isOwnTool reports whether a tool is one of Agentco's. The prefix can be trusted below Auto, where no
// other MCP server is loaded.
func isOwnTool(tool string) bool {
	return strings.HasPrefix(tool, "mcp__"+connectors.ToolServerName+"__")
}
