package fakemodel

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"
)

// responses is OpenAI's Responses format, with Codex's tools.
type responses struct{}

func (responses) answer(out stream, id string, req Request, step Step) {
	out.event("response.created", object{"response": object{"id": "resp_" + id}})
	if step.Thinking != "" {
		out.event("response.output_item.done", object{"item": object{
			"type": "reasoning", "id": "rs_" + id, "summary": []object{{"type": "summary_text", "text": step.Thinking}},
		}})
	}
	if step.Text != "" {
		message := object{"type": "message", "id": "msg_" + id, "role": "assistant", "content": []object{}}
		out.event("response.output_item.added", object{"item": message})
		for _, chunk := range chunks(step.Text) {
			out.event("response.output_text.delta", object{"item_id": message["id"], "delta": chunk})
		}
		if !step.Cut {
			message["content"] = []object{{"type": "output_text", "text": step.Text}}
			out.event("response.output_item.done", object{"item": message})
		}
	}
	if step.Cut {
		return
	}
	for i, call := range step.Calls {
		out.event("response.output_item.done", object{"item": codexCall(req, call, callID(id, i))})
	}
	out.event("response.completed", object{"response": object{"id": "resp_" + id, "usage": object{
		"input_tokens": InputTokens, "input_tokens_details": object{"cached_tokens": CachedTokens},
		"output_tokens": OutputTokens, "output_tokens_details": object{"reasoning_tokens": thinkingTokens},
		"total_tokens": InputTokens + OutputTokens,
	}}})
}

func codexCall(req Request, call Call, id string) object {
	name, input := codexTool(call, id)
	tool := req.find(name)
	if offered := req.Tools(); !slices.Contains(offered, tool.name) && slices.Contains(offered, "exec") {
		// Codex's default model calls most tools from JavaScript.
		tool = req.find("exec")
		input = fmt.Sprintf("const name = Object.keys(tools).find((n) => n === %[1]q || n.endsWith('_' + %[1]q));\ntext(await tools[name](%[2]s));", name, encode(input))
	}
	item := object{"type": "function_call", "call_id": id, "name": tool.name, "arguments": encode(input)}
	if text, isText := input.(string); isText {
		item = object{"type": "custom_tool_call", "call_id": id, "name": tool.name, "input": text}
	}
	if tool.namespace != "" {
		item["namespace"] = tool.namespace
	}
	return item
}

// codexTool returns a call's tool with its input, which is an object or plain text.
func codexTool(call Call, id string) (name string, input any) {
	switch {
	case call.Command != "":
		// Codex hands a command that is still running back to the model after this long.
		arguments := object{"cmd": call.Command, "yield_time_ms": 30_000}
		if call.Background {
			arguments["yield_time_ms"] = 250
		}
		if call.Escalated {
			arguments["sandbox_permissions"], arguments["justification"] = "require_escalated", "It needs more than the sandbox allows."
		}
		return "exec_command", arguments
	case call.Path != "":
		lines := strings.ReplaceAll(strings.TrimSuffix(call.Content, "\n"), "\n", "\n+")
		return "apply_patch", fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch\n", call.Path, lines)
	case call.Subagent != nil:
		return "spawn_agent", object{"task_name": id, "message": call.prompt, "fork_turns": "none"}
	}
	return call.Tool, call.arguments()
}

// A 429 that names its end is sent as a plan's usage limit, which Codex does not retry.
func (responses) failure(step Step, message string) object {
	fault := object{"type": "api_error", "message": message}
	if step.Status == http.StatusTooManyRequests && step.RetryAfter > 0 {
		fault["type"], fault["resets_at"] = "usage_limit_reached", time.Now().Add(step.RetryAfter).Unix()
	}
	return object{"error": fault}
}
