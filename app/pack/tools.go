package pack

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

// A definition lists tools of Claude Code, but an agent's CLI and autonomy decide which it gets.
// The notes here name each tool that it will not get, why, and the way to give it.

const claudeCode = "claude_local"

// toolGroup is some tools that an agent gets, or lacks, for one reason.
type toolGroup int

const (
	readingTools toolGroup = iota
	webTools
	workingTools
	mcpTools
	terminalTools
	unknownTools
)

func groupOf(tool string) toolGroup {
	name, _, _ := strings.Cut(strings.ToLower(tool), "(")
	switch name {
	case "read", "glob", "grep", "ls", "notebookread":
		return readingTools
	case "webfetch", "websearch":
		return webTools
	case "*", "all", "write", "edit", "multiedit", "notebookedit", "bash", "bashoutput", "killbash", "killshell", "powershell", "monitor", "lsp",
		"task", "agent", "taskoutput", "taskstop", "taskcreate", "taskget", "tasklist", "taskupdate", "todowrite", "todoread", "skill", "slashcommand", "toolsearch":
		return workingTools
	case "askuserquestion", "enterplanmode", "exitplanmode", "enterworktree":
		return terminalTools
	case "listmcpresourcestool", "readmcpresourcetool":
		return mcpTools
	}
	switch {
	case strings.HasPrefix(name, "mcp__"+connectors.ToolServerName+"__"):
		// Agentco's own tools are there at every autonomy.
		return readingTools
	case strings.HasPrefix(name, "mcp__"):
		return mcpTools
	}
	return unknownTools
}

// missingTools returns a note for each reason why the agent that a definition became lacks something that it names.
func (d Definition) missingTools(agent model.HiredAgent) []string {
	named := map[toolGroup][]string{}
	for _, tool := range d.wanted {
		named[groupOf(tool)] = append(named[groupOf(tool)], tool)
	}
	notes := []string{}
	note := func(tools []string, format string) {
		if len(tools) > 0 {
			notes = append(notes, fmt.Sprintf(format, agent.Name, strings.Join(tools, ", ")))
		}
	}
	note(d.ignored, "%s does not get the %s of its definition, since hiring copies only its text and its model. Give it skills on the Skills screen; hooks and servers go in its CLI's own settings.")
	if agent.ConnectorKind != claudeCode {
		note(slices.Concat(named[webTools], named[mcpTools], named[terminalTools], named[unknownTools]),
			"%s does not get %s, since it runs on another CLI than Claude Code, with that CLI's own tools. If it needs them, hire it on Claude Code.")
		if agent.Autonomy == connectors.ReadOnly {
			note(named[webTools], "%s is read_only, so do not count on it to search or fetch the web (%s). On Claude Code that takes the autonomy ask, at which it can also edit files.")
			note(named[workingTools], "%s does not get %s, since it is read_only. Set its autonomy to sandboxed or ask if it needs them: it can then also edit files.")
		}
		return notes
	}
	if agent.Autonomy == connectors.ReadOnly {
		note(named[webTools], "%s cannot search or fetch the web (%s), since a read_only agent has only Read, Glob and Grep. "+
			"Set its autonomy to ask: it then asks you before it uses the web, and can also edit files.")
		note(named[workingTools], "%s does not get %s, since a read_only agent has only Read, Glob and Grep. Set its autonomy to sandboxed or ask if it needs them: it can then also edit files.")
	}
	if agent.Autonomy == connectors.Sandboxed {
		fetching := slices.DeleteFunc(named[webTools], func(tool string) bool { return strings.EqualFold(tool, "WebSearch") })
		note(fetching, "%s fetches (%s) only from the hosts that its sandbox allows. The inbox asks you about any other.")
	}
	if agent.Autonomy != connectors.Auto {
		note(named[mcpTools], "%s does not get %s, since other MCP servers than Agentco's are off below the autonomy auto. Set that if it needs them: it then runs any command unasked.")
	} else {
		named[terminalTools] = slices.DeleteFunc(named[terminalTools], func(tool string) bool { return strings.EqualFold(tool, "EnterWorktree") })
	}
	note(named[terminalTools], "%s does not get %s, since those need someone at its terminal. It asks you through the inbox instead.")
	note(named[unknownTools], "%s may not get %s: Agentco knows no such tool of Claude Code. An agent runs a program through Bash, from the autonomy ask on.")
	return notes
}

// toolNotes returns the notes for the agents that an import made or replaced.
func toolNotes(definitions []Definition, hired []model.HiredAgent) []string {
	notes := []string{}
	for _, agent := range hired {
		if at := slices.IndexFunc(definitions, func(d Definition) bool { return d.File == agent.File }); at >= 0 {
			notes = append(notes, definitions[at].missingTools(agent)...)
		}
	}
	return notes
}
