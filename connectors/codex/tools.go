package codex

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/agentco/agentco/connectors"
)

// toolFlag names the tool server. Unless it is required, Codex goes on in
// silence without one that is slow or broken, and deferred tools are hidden
// until the model searches for them.
func toolFlag(server connectors.ToolServer) string {
	return fmt.Sprintf("--config=mcp_servers.%s={command=%q,args=%s,env_vars=%s,tool_timeout_sec=%.0f,"+
		"startup_timeout_sec=120,enabled=true,required=true,default_tools_approval_mode='approve',omit_tools_from=['deferred']}",
		connectors.ToolServerName, server.Path, array(server.Args), array(server.Variables), server.Timeout.Seconds())
}

func array(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = strconv.Quote(value)
	}
	return "[" + strings.Join(quoted, ",") + "]"
}
