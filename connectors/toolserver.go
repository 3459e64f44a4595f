package connectors

import "time"

// ToolServerName is what every CLI calls the ToolServer.
const ToolServerName = "agentco"

// ToolServer is Agentco's own stdio MCP server. A connector gives it to its CLI
// for one run, and lets its tools be called at every autonomy.
type ToolServer struct {
	Path string   `json:"path"`
	Args []string `json:"args"`
	// Variables name what the server needs of the program's environment. Their
	// values include a token, so they go on no command line and in no file.
	Variables []string `json:"variables"`
	// Timeout is how long a call may take.
	Timeout time.Duration `json:"timeout"`
}
