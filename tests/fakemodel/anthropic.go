package fakemodel

import "net/http"

// anthropic is the Messages format, with Claude Code's tools.
type anthropic struct{}

var claudeTools = toolset{
	shell: "Bash", write: "Write", path: "file_path", background: "run_in_background",
	subagent: func(prompt string) (string, object) {
		return "Agent", object{"description": "Run an errand", "prompt": prompt, "subagent_type": "general-purpose"}
	},
}

func (anthropic) answer(out stream, id string, req Request, step Step) {
	const cacheWrites = 10
	out.event("message_start", object{"message": object{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": req.Model(), "content": []any{},
		"usage": object{
			"input_tokens": InputTokens - CachedTokens - cacheWrites, "output_tokens": 1,
			"cache_read_input_tokens": CachedTokens, "cache_creation_input_tokens": cacheWrites,
		},
	}})
	index := 0
	block := func(start object, deltas ...object) {
		out.event("content_block_start", object{"index": index, "content_block": start})
		for _, delta := range deltas {
			out.event("content_block_delta", object{"index": index, "delta": delta})
		}
		if !step.Cut {
			out.event("content_block_stop", object{"index": index})
		}
		index++
	}
	if step.Thinking != "" {
		block(object{"type": "thinking", "thinking": ""},
			object{"type": "thinking_delta", "thinking": step.Thinking},
			object{"type": "signature_delta", "signature": "c2lnbmVk"})
	}
	if step.Text != "" {
		var deltas []object
		for _, chunk := range chunks(step.Text) {
			deltas = append(deltas, object{"type": "text_delta", "text": chunk})
		}
		block(object{"type": "text", "text": ""}, deltas...)
	}
	if step.Cut {
		return
	}
	reason := "end_turn"
	for i, call := range step.Calls {
		reason = "tool_use"
		name, input := claudeTools.resolve(req, call)
		block(object{"type": "tool_use", "id": callID(id, i), "name": name, "input": object{}},
			object{"type": "input_json_delta", "partial_json": encode(input)})
	}
	out.event("message_delta", object{"delta": object{"stop_reason": reason}, "usage": object{"output_tokens": OutputTokens}})
	out.event("message_stop", object{})
}

func (anthropic) failure(step Step, message string) object {
	kind := "api_error"
	switch step.Status {
	case http.StatusBadRequest:
		kind = "invalid_request_error"
	case http.StatusUnauthorized:
		kind = "authentication_error"
	case http.StatusTooManyRequests:
		kind = "rate_limit_error"
	case StatusOverloaded:
		kind = "overloaded_error"
	}
	return object{"type": "error", "error": object{"type": kind, "message": message}}
}
