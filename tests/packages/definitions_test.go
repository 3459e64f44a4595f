//go:build unix

package packages_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

var definitions = files{
	"reader.md": "---\nname: reader\ndescription: Reads a change: all of it. Examples: <example>\nuser: Look\n</example>\ntools: Read, Grep\nmodel: haiku\n---\nSay what is wrong.\n",
	"team/fixer.md": "\ufeff---\r\nName: fixer\r\ndescription: Fixes it\r\ntools: [Read, \"Bash(git diff:*)\"]\r\nmodel: inherit\r\n" +
		"permissionMode: bypassPermissions\r\n---\r\nFix it.\r\n",
	"README.md": "Our agents look like this:\n\n```\n---\nname: example\n---\n```\n",
}.below(".claude/agents")

func TestHireFromDefinitions(t *testing.T) {
	a := start(t)
	c := a.NewCompany()
	lead := c.Script("true", fields{"name": "Ada"})
	repository := definitions.with(files{".claude/agents/cut.md": "---\nname: cut\n"}).commit(t, harness.TempDir(t))
	requireHas(t, a.exits(0, repository, "agent", "definitions"), "reader", "haiku", "read_only", "fixer", "cut.md, line 1: the front matter is never closed")
	requireHas(t, a.exits(1, repository, "agent", "hire", "--yes"), "cut.md, line 1")
	requireHas(t, a.exits(1, repository, "agent", "hire", "reader", "writer"), `No agent is defined as "writer"`)
	require.Len(t, a.agents(c.ID), 1)

	a.exits(0, repository, "agent", "hire", "reader", "fixer", "--reports-to", "Ada")
	reader, fixer := a.agents(c.ID)["reader"], a.agents(c.ID)["fixer"]
	require.Equal(t, []any{"Reads a change: all of it.", "Say what is wrong.", "claude_local", "haiku", connectors.ReadOnly, &lead.ID},
		[]any{reader.Capabilities, reader.Instructions, reader.ConnectorID, reader.Model, reader.Autonomy, reader.ReportsTo})
	require.Equal(t, []any{"Fix it.", "", connectors.Sandboxed}, []any{fixer.Instructions, fixer.Model, fixer.Autonomy})
	workspace := harness.Get[model.Workspace](a, "/workspaces/"+*fixer.WorkspaceID)
	require.Equal(t, []any{repository, false}, []any{workspace.LocalPath, workspace.IsPrimary})

	requireHas(t, a.exits(0, repository, "agent", "hire", "reader"), "Nothing is new")
	files{".claude/agents/reader.md": "---\nname: reader\n---\nSay more."}.writeTo(t, repository)
	a.exits(0, repository, "agent", "hire", "reader", "--on-collision", "replace")
	updated := a.agents(c.ID)["reader"]
	require.Equal(t, []any{reader.ID, "Say more.", connectors.ReadOnly, &lead.ID}, []any{updated.ID, updated.Instructions, updated.Autonomy, updated.ReportsTo})
}

func TestImportOfARepositoryFoundsACompanyOfItsDefinitions(t *testing.T) {
	a := start(t)
	repository := definitions.commit(t, harness.TempDir(t)+"/shop")
	result := a.imports("file://"+repository, fields{"connectorId": "codex_local"})
	require.Equal(t, "shop", result.Company.Name)
	agents := a.agents(result.Company.ID)
	require.Len(t, agents, 2)
	require.Equal(t, []string{"codex_local", ""}, []string{agents["reader"].ConnectorID, agents["reader"].Model}, "its model is one of Claude's")

	single := a.imports(repository+"/.claude/agents/team/fixer.md", fields{"name": "Solo"})
	require.Len(t, single.Items, 1)
	require.Equal(t, []string{"fixer", repository}, []string{single.Items[0].Name, single.Folder})

	files{".claude/agents/twin.md": "---\nname: Reader\n---\n"}.writeTo(t, repository)
	a.refuses(fields{"source": repository, "only": []string{"reader"}}, "reader.md and .claude/agents/twin.md both define Reader")
	require.Len(t, a.imports(repository, fields{"only": []string{".claude/agents/twin.md"}, "dryRun": true}).Items, 1)
}

func TestPreviewNamesEachToolThatTheAgentWillNotGet(t *testing.T) {
	a := start(t)
	c := a.NewCompany()
	repository := files{
		"finder.md": "---\nname: finder\ntools: Read, Glob, WebSearch, WebFetch, TodoWrite\n---\nLook it up.\n",
		"filer.md":  "---\nname: filer\ntools: Edit, WebFetch, AskUserQuestion, mcp__tracker__file, docker\nhooks:\n  Stop: []\n---\nFile it.\n",
		"plain.md":  "---\nname: plain\ntools: Read, Grep, Bash(git diff:*), Write\n---\nWork.\n",
	}.below(".claude/agents").commit(t, harness.TempDir(t))
	notes := []string{
		"finder cannot search or fetch the web (WebSearch, WebFetch), since a read_only agent has only Read, Glob and Grep. Set its autonomy to ask",
		"finder does not get TodoWrite,", "filer does not get mcp__tracker__file,", "filer does not get AskUserQuestion,", "filer may not get docker:", "filer does not get the hooks",
		"filer fetches (WebFetch) only from the hosts that its sandbox allows",
	}
	requireHas(t, a.exits(0, repository, "agent", "definitions"), notes...)
	requireHas(t, a.exits(0, repository, "agent", "hire", "--dry-run"), notes...)
	require.Len(t, a.imports(repository, fields{"dryRun": true}).Warnings, len(notes))
	requireHas(t, a.exits(0, repository, "agent", "hire", "filer", "--dry-run", "--connector", "codex_local"), "filer does not get WebFetch, mcp__tracker__file, AskUserQuestion, docker, since it runs on another CLI")

	requireHas(t, a.exits(0, repository, "agent", "hire", "finder"), notes[0])
	require.Equal(t, connectors.ReadOnly, a.agents(c.ID)["finder"].Autonomy)

	// A replaced agent keeps its autonomy, so that is what counts.
	files{".claude/agents/finder.md": "---\nname: finder\ntools: Read, Write\n---\n"}.writeTo(t, repository)
	requireHas(t, a.exits(0, repository, "agent", "hire", "finder", "--on-collision", "replace"), "finder does not get Write,")
}
