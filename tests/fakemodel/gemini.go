package fakemodel

import (
	"fmt"
	"net/http"
)

// gemini is the Gemini API's format, with Gemini CLI's tools.
type gemini struct{}

var geminiTools = toolset{
	shell: "run_shell_command", write: "write_file", path: "file_path", background: "is_background",
	subagent: func(prompt string) (string, object) {
		return "invoke_agent", object{"agent_name": "generalist", "prompt": prompt}
	},
}

func (gemini) answer(out stream, id string, req Request, step Step) {
	var parts []object
	if step.Thinking != "" {
		parts = append(parts, object{"text": step.Thinking, "thought": true})
	}
	for _, chunk := range chunks(step.Text) {
		parts = append(parts, object{"text": chunk})
	}
	for i, call := range step.Calls {
		name, input := geminiTools.resolve(req, call)
		parts = append(parts, object{"functionCall": object{"id": callID(id, i), "name": name, "args": input}})
	}
	for i, part := range parts {
		candidate := object{"index": 0, "content": object{"role": "model", "parts": []object{part}}}
		chunk := object{"responseId": id, "modelVersion": req.Model(), "candidates": []object{candidate}}
		if i == len(parts)-1 && !step.Cut {
			candidate["finishReason"] = "STOP"
			chunk["usageMetadata"] = object{
				"promptTokenCount": InputTokens, "cachedContentTokenCount": CachedTokens,
				"candidatesTokenCount": OutputTokens - thinkingTokens, "thoughtsTokenCount": thinkingTokens,
				"totalTokenCount": InputTokens + OutputTokens,
			}
		}
		out.data(chunk)
	}
}

func (gemini) failure(step Step, message string) object {
	fault := object{"code": step.Status, "message": message, "status": "UNKNOWN"}
	switch step.Status {
	case http.StatusUnauthorized:
		fault["status"] = "UNAUTHENTICATED"
	case http.StatusTooManyRequests:
		fault["status"] = "RESOURCE_EXHAUSTED"
	}
	if step.RetryAfter > 0 {
		fault["details"] = []object{{
			"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": fmt.Sprintf("%.0fs", step.RetryAfter.Seconds()),
		}}
	}
	return object{"error": fault}
}
