package codex

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agentco/agentco/connectors"
)

// toolFlag names the tool server. Unless it is required, Codex goes on in
// silence without one that is slow or broken, and deferred tools are hidden
// until the model searches for them. Without a folder of its own, the server is
// started again when the first turn leaves the folder in which the thread was opened.
func toolFlag(server connectors.ToolServer, dir string) string {
	return fmt.Sprintf("--config=mcp_servers.%s={command=%q,args=%s,cwd=%q,env_vars=%s,tool_timeout_sec=%.0f,"+
		"startup_timeout_sec=120,enabled=true,required=true,default_tools_approval_mode='approve',omit_tools_from=['deferred']}",
		connectors.ToolServerName, server.Path, array(server.Args), dir, array(server.Variables), server.Timeout.Seconds())
}

func array(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = strconv.Quote(value)
	}
	return "[" + strings.Join(quoted, ",") + "]"
}
