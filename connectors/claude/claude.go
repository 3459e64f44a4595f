// Package claude drives Claude Code through its stream-json protocol.
//
// Prepare builds the command line, with the settings that enforce the agent's autonomy (permission.go
// and project.go) and Agentco's tools (tools.go). The conversation then reads each line of output
// (wire.go) and turns it into events. It answers permission requests in permission.go, counts tokens
// in usage.go, reads the quota in quota.go, and decides in turn.go when the run is over. steer.go
// passes the person's comments on. inspect.go, models.go, provider.go and sandbox.go tell the app
// about the installation.
package claude

import (
	"strconv"

	"github.com/agentco/agentco/connectors"
)

// Kind is this connector's id.
const Kind = "claude_local"

const name = "Claude Code"

// Connector drives Claude Code.
type Connector struct{}

// Prepare implements connectors.Connector.
func (Connector) Prepare(req connectors.Request) (connectors.Conversation, error) {
	if err := req.Check(); err != nil {
		return nil, err
	}
	args := []string{
		"--print", "--verbose", "--output-format=stream-json", "--input-format=stream-json",
		"--permission-prompt-tool=stdio",
		// Only partial messages say how many tokens each model call put out.
		"--include-partial-messages",
		// Otherwise its system prompt names a path of the folder's own, and no two worktrees share a provider's cache of it.
		"--exclude-dynamic-system-prompt-sections",
		// These tools wait for someone at a terminal.
		"--disallowedTools=AskUserQuestion,EnterPlanMode,ExitPlanMode",
		// These tools promise the model a later turn, by which time the run is over.
		"--disallowedTools=ScheduleWakeup,CronCreate",
	}
	switch req.Autonomy {
	case connectors.ReadOnly:
		args = append(args, "--permission-mode=default", "--tools=Read,Glob,Grep")
	case connectors.Ask:
		// Claude Code searches with the shell unless Glob and Grep are named.
		args = append(args, "--permission-mode=acceptEdits", "--allowedTools=Glob,Grep", "--disallowedTools=EnterWorktree")
	case connectors.Sandboxed:
		args = append(args, "--permission-mode=acceptEdits", "--allowedTools=Bash,PowerShell", "--disallowedTools=EnterWorktree")
	case connectors.Auto:
		// Claude Code refuses the mode bypassPermissions as root. So it may still ask, and Request.Decide then
		// allows the call.
		args = append(args, "--permission-mode=acceptEdits", "--allowedTools=Bash,PowerShell")
	}
	if req.Autonomy != connectors.Auto {
		root, err := restrictedProject(req)
		if err != nil {
			return nil, err
		}
		args = append(args, "--project-config-root="+root, "--strict-mcp-config")
	}
	settings, err := req.WriteScratch("claude-settings.json", permissions(req))
	if err != nil {
		return nil, err
	}
	args = append(args, "--settings="+settings)
	// A skill can run commands as it loads.
	if len(req.Skills) > 0 && req.Autonomy != connectors.ReadOnly {
		args = append(args, "--plugin-dir="+req.InputsDir)
	}
	if req.MaxUSD > 0 {
		args = append(args, "--max-budget-usd="+strconv.FormatFloat(req.MaxUSD, 'f', -1, 64))
	}
	if req.Tools != nil {
		config, err := toolConfig(req)
		if err != nil {
			return nil, err
		}
		args = append(args, "--mcp-config="+config)
	}
	if req.Model != "" {
		args = append(args, "--model="+req.Model)
	}
	if req.Effort != "" {
		args = append(args, "--effort="+req.Effort)
		// The person's variable would outrank the flag.
		req.Program = req.Program.With("CLAUDE_CODE_EFFORT_LEVEL=" + req.Effort)
	}
	if req.Session.ID != "" {
		args = append(args, "--resume="+req.Session.ID)
	}
	return &conversation{req: req, args: args}, nil
}
