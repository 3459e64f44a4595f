package claude

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/connectors"
)

// permissions returns a run's settings as JSON. Its "ask" rules outrank the user's "allow" rules. They
// also catch commands such as rm, which the mode acceptEdits would let through.
func permissions(req connectors.Request) string {
	ask := []string{}
	if req.Autonomy == connectors.Ask {
		ask = append(ask, "Bash", "PowerShell", "Monitor")
	}
	if req.InputsDir != "" {
		// The whole path may hold characters that a pattern misreads.
		ask = append(ask, "Edit(//**/"+req.InputsDirSuffix()+"/**)")
	}
	settings := object{"permissions": object{"ask": ask}}
	if req.Confined {
		settings["sandbox"] = object{"enabled": false}
	}
	text, _ := json.Marshal(settings)
	return string(text)
}

// answer replies to a control request, now or when the person has decided.
func (c *conversation) answer(l line) {
	respond := func(response object) {
		response["request_id"] = l.RequestID
		c.stdin.Send(object{"type": "control_response", "response": response})
	}
	if l.Request.Subtype != "can_use_tool" {
		respond(object{"subtype": "error", "error": "Agentco does not support " + l.Request.Subtype})
		return
	}
	action, call := classify(c.req, l.Request.ToolName, l.Request.Input)
	call.ID = cmp.Or(l.Request.ToolUseID, l.RequestID)
	c.req.Decide(action, call, c.emit, func(verdict connectors.Verdict) {
		decision := object{"behavior": "deny", "message": verdict.Refusal}
		if verdict.Allowed {
			decision = object{"behavior": "allow", "updatedInput": l.Request.Input}
		}
		respond(object{"subtype": "success", "response": decision})
	})
}

// classify says what a call would do. Claude Code does not ask about the reads and edits that its mode
// allows. So if it asks about one, that counts as Execute even inside the workspace.
func classify(req connectors.Request, tool string, input json.RawMessage) (connectors.Action, connectors.Call) {
	var in struct {
		Command, Path, URL, Skill string
		FilePath                  string `json:"file_path"`
		NotebookPath              string `json:"notebook_path"`
	}
	_ = json.Unmarshal(input, &in)
	action, call := connectors.Execute, connectors.Call{Tool: tool, Input: input}
	switch tool {
	case "Bash", "PowerShell":
		call.Tool, call.Target = connectors.Shell, in.Command
	case "Read", "Glob", "Grep":
		call.Target = cmp.Or(in.FilePath, in.Path)
		if req.IsInput(call.Target) {
			action = connectors.Read
		}
	case "Write", "Edit", "NotebookEdit":
		call.Target = cmp.Or(in.FilePath, in.NotebookPath)
		if req.IsInput(call.Target) {
			action = connectors.EditInputs
		}
	case "WebFetch":
		call.Target = in.URL
	case "Skill":
		if len(req.Skills) > 0 && strings.HasPrefix(in.Skill, filepath.Base(req.InputsDir)+":") {
			action = connectors.Read
		}
	}
	if isOwnTool(tool) {
		action = connectors.Read
	}
	call.Target = cmp.Or(call.Target, string(input))
	return action, call
}
