package fakemodel

import (
	"fmt"
	"net/http"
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
		item := codexCall(req, call)
		item["call_id"] = callID(id, i)
		out.event("response.output_item.done", object{"item": item})
	}
	out.event("response.completed", object{"response": object{"id": "resp_" + id, "usage": object{
		"input_tokens": InputTokens, "input_tokens_details": object{"cached_tokens": CachedTokens},
		"output_tokens": OutputTokens, "output_tokens_details": object{"reasoning_tokens": thinkingTokens},
		"total_tokens": InputTokens + OutputTokens,
	}}})
}

func codexCall(req Request, call Call) object {
	name, kind, field := call.Tool, "function_call", "arguments"
	input := encode(call.arguments())
	switch {
	case call.Command != "":
		// Codex hands a command that is still running back to the model after this long.
		name, input = "exec_command", encode(object{"cmd": call.Command, "yield_time_ms": 30_000})
	case call.Path != "":
		lines := strings.ReplaceAll(strings.TrimSuffix(call.Content, "\n"), "\n", "\n+")
		name, kind, field = "apply_patch", "custom_tool_call", "input"
		input = fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch\n", call.Path, lines)
	}
	tool := req.find(name)
	item := object{"type": kind, "name": tool.name, field: input}
	if tool.namespace != "" {
		item["namespace"] = tool.namespace
	}
	return item
}

// A 429 that names its end is sent as a plan's usage limit, which Codex does not retry.
func (responses) failure(step Step, message string) object {
	fault := object{"type": "api_error", "message": message}
	if step.Status == http.StatusTooManyRequests && step.RetryAfter > 0 {
		fault["type"], fault["resets_at"] = "usage_limit_reached", time.Now().Add(step.RetryAfter).Unix()
	}
	return object{"error": fault}
}
