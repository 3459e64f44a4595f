package cli

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/agentco/agentco/app/cli/terminal"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

// transcript prints the events of runs: the agent's as results, the app's as remarks.
type transcript struct {
	*session
	// whole also prints thinking, standard error and all of each tool's output.
	whole bool

	// run is the one whose events come now.
	run model.Run
	// usage is the current run's totals so far.
	usage model.Payload
	// ending is how the last run ended, in words.
	ending string
	// denials counts the tool calls that work was denied, last in the run denied.
	denials int
	denied  model.Run
}

func (t *transcript) print(event model.Event) {
	t.out.Data(event)
	switch connectors.EventType(event.Type) {
	case connectors.EventText:
		t.out.Text(event.Text)
	case connectors.EventToolCall:
		t.out.Text(t.call(event))
	case connectors.EventToolResult:
		t.result(event)
	case connectors.EventThinking, connectors.EventStderr:
		if t.whole {
			t.out.Text(terminal.Indent("["+event.Type+"] ", event.Text))
		}
	case connectors.EventUsage:
		t.usage = event.Data
	case "run.started":
		t.remark(t.opening(event))
	case "run.ended":
		t.end(event)
	default:
		if isDenial(event) && t.run.Step != model.StepReview {
			t.denials, t.denied = t.denials+1, t.run
		}
		if event.Transcript {
			t.out.Text(terminal.Indent("["+event.Type+"] ", event.Text))
		}
	}
}

// opening says what a run is for.
func (t *transcript) opening(event model.Event) string {
	if t.run.Command != "" {
		return event.Text + ": " + terminal.Line(t.run.Command, previewWidth)
	}
	return event.Text + "."
}

func isDenial(event model.Event) bool {
	for _, autonomy := range []connectors.Autonomy{connectors.Ask, connectors.ReadOnly} {
		denial := autonomy.Denial("")
		if opening, _, _ := strings.Cut(denial.Text, "\n"); event.Type == string(denial.Type) && strings.HasPrefix(event.Text, opening) {
			return true
		}
	}
	return false
}

// remark is silent under JSON, where the event says the same.
func (t *transcript) remark(text string) {
	if !t.out.JSON {
		t.out.Remark("%s", text)
	}
}

const previewLines, previewWidth = 4, 160

func (t *transcript) call(event model.Event) string {
	text := event.Text
	if !t.whole {
		text = terminal.Line(text, previewWidth)
	}
	if event.Tool == nil {
		return "→ " + text
	}
	// Claude Code gives a prefix to Agentco's own tools, and repeats a tool's name where its input has nothing to show.
	tool := strings.TrimPrefix(*event.Tool, "mcp__"+connectors.ToolServerName+"__")
	if text == "" || event.Text == *event.Tool {
		return "→ " + tool
	}
	return "→ " + tool + ": " + text
}

func (t *transcript) result(event model.Event) {
	text := strings.TrimSpace(terminal.Plain(event.Text))
	if event.IsError {
		text = strings.TrimSuffix("failed: "+text, ": ")
	}
	if text == "" {
		return
	}
	if lines := strings.Split(text, "\n"); !t.whole {
		if more := len(lines) - previewLines; more > 1 {
			lines = append(lines[:previewLines], fmt.Sprintf("… %d more lines", more))
		}
		for i, line := range lines {
			lines[i] = terminal.Clip(line, previewWidth)
		}
		text = strings.Join(lines, "\n")
	}
	t.out.Text(terminal.Indent("    ", text))
}

func (t *transcript) end(event model.Event) {
	if usage := usageText(t.usage); usage != "" {
		t.remark("Usage: " + usage + ".")
	}
	t.usage, t.ending = nil, event.Text
	t.remark(strings.TrimSuffix(event.Text, ".") + ".")
}

// usageText is empty where the CLI reported nothing.
func usageText(data model.Payload) string {
	var usage model.Usage
	if json.Unmarshal(data, &usage) != nil || usage.InputTokens == nil || usage.OutputTokens == nil {
		return ""
	}
	cached, cost := "", "cost unknown"
	if usage.CachedTokens != nil && *usage.CachedTokens > 0 {
		cached = fmt.Sprintf(" (%d cached)", *usage.CachedTokens)
	}
	if usage.CostUSD != nil {
		cost = fmt.Sprintf("$%.4f", *usage.CostUSD)
	}
	return fmt.Sprintf("%d tokens in%s, %d out, %s", *usage.InputTokens, cached, *usage.OutputTokens, cost)
}
