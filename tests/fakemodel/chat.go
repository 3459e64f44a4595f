package fakemodel

// chat is OpenAI's chat completions format, with OpenCode's tools.
type chat struct{}

var openCodeTools = toolset{
	shell: "bash", write: "write", path: "filePath",
	subagent: func(prompt string) (string, object) {
		return "task", object{"description": "Run an errand", "prompt": prompt, "subagent_type": "general"}
	},
}

func (chat) answer(out stream, id string, req Request, step Step) {
	chunk := func(choice object) object {
		choice["index"] = 0
		return object{"id": "chatcmpl-" + id, "object": "chat.completion.chunk", "model": req.Model(), "choices": []object{choice}}
	}
	if step.Thinking != "" {
		out.data(chunk(object{"delta": object{"role": "assistant", "reasoning_content": step.Thinking}}))
	}
	for _, text := range chunks(step.Text) {
		out.data(chunk(object{"delta": object{"role": "assistant", "content": text}}))
	}
	if step.Cut {
		return
	}
	reason := "stop"
	for i, call := range step.Calls {
		reason = "tool_calls"
		name, input := openCodeTools.resolve(req, call)
		out.data(chunk(object{"delta": object{"role": "assistant", "tool_calls": []object{{
			"index": i, "id": callID(id, i), "type": "function", "function": object{"name": name, "arguments": encode(input)},
		}}}}))
	}
	last := chunk(object{"delta": object{}, "finish_reason": reason})
	last["usage"] = object{
		"prompt_tokens": InputTokens, "prompt_tokens_details": object{"cached_tokens": CachedTokens},
		"completion_tokens": OutputTokens, "completion_tokens_details": object{"reasoning_tokens": thinkingTokens},
		"total_tokens": InputTokens + OutputTokens,
	}
	out.data(last)
	out.write("data: [DONE]")
}

func (chat) failure(_ Step, message string) object {
	return object{"error": object{"type": "api_error", "message": message}}
}
