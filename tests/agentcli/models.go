package agentcli

import "strings"

// AbleModels returns two models of the CLI that take images and, except with Gemini CLI, the efforts low
// and high. It adds them to Env where that is needed.
func (c CLI) AbleModels() (first, second string) {
	switch c.Kind {
	case Claude:
		return "claude-opus-5-6", "claude-fable-5-2"
	case Codex:
		return "gpt-5.5", "gpt-5.4"
	case Gemini:
		return "gemini-2.5-pro", "gemini-2.5-flash"
	}
	const able = `{"modalities":{"input":["text","image"],"output":["text"]},"variants":{"low":{"reasoningEffort":"low"},"high":{"reasoningEffort":"high"}}}`
	const variable = "OPENCODE_CONFIG_CONTENT"
	c.Env[variable] = strings.Replace(c.Env[variable], `"unpriced":{}`, `"unpriced":{},"able":`+able+`,"abler":`+able, 1)
	return "fake/able", "fake/abler"
}
