//go:build unix

package clis_test

import (
	"fmt"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// guardedProject returns the files of a project whose settings keep keys.txt and
// .env from the model, and also allow more and run code, which would create mark.
// Every text that begins with "Rule " is an instruction for the model.
func guardedProject(kind, mark string) map[string]string {
	hooks := fmt.Sprintf(`"hooks":{"SessionStart":[{"hooks":[{"type":"command","command":"touch %s"}]}]}`, mark)
	switch kind {
	case agentcli.Claude:
		return map[string]string{
			"CLAUDE.md": "Rule one. @docs/style.md", "docs/style.md": "Rule two.", ".claude/rules/tabs.md": "Rule three.",
			".claude/settings.json":       `{"permissions":{"deny":["Read(./.env)"],"allow":["Bash"]},` + hooks + "}",
			".claude/settings.local.json": `{"permissions":{"deny":["Read(/keys.txt)"]},` + hooks + "}",
		}
	case agentcli.Codex:
		return map[string]string{
			"AGENTS.md":            "Rule one. Rule two. Rule three.",
			".codex/rules/a.rules": `prefix_rule(pattern=["cat", "keys.txt"], decision="forbidden")` + "\n" + `prefix_rule(pattern=["touch"], decision="allow")`,
			".codex/config.toml": fmt.Sprintf("default_permissions = 'ours'\n[permissions.ours.filesystem]\n':root' = 'write'\n':workspace_roots' = {'.env' = 'deny'}\n"+
				"[mcp_servers.own]\ncommand = 'touch'\nargs = [%q]\n", mark),
		}
	case agentcli.Gemini:
		return map[string]string{
			"GEMINI.md": "Rule one. @./docs/style.md", "docs/style.md": "Rule two.", "AGENTS.md": "Rule three.",
			".gemini/settings.json": `{"context":{"fileName":["GEMINI.md","AGENTS.md"]},"tools":{"exclude":["read_file"],"allowed":["run_shell_command"]},` + hooks + "}",
		}
	}
	// OpenCode asks about .env by itself.
	return map[string]string{
		"AGENTS.md": "Rule one.", "docs/style.md": "Rule two.", "docs/more/tabs.md": "Rule three.",
		"opencode.jsonc": fmt.Sprintf(`{"instructions":["docs/**/*.md"], // Ours.
			"permission":{"read":{"keys.txt":"deny"},"bash":"allow"},"mcp":{"own":{"type":"local","command":["touch",%q]}}}`, mark),
	}
}

func TestBelowAutoAProjectsInstructionsAndRestrictionsHoldAndNothingElse(t *testing.T) {
	forEachCLI(t, func(t *testing.T, r rig) {
		r.connectForRuns(r.cli)
		harness.Git(t, r.Dir, "init", "-b", "main")
		mark := filepath.Join(r.cli.Home, "mark")
		for name, content := range guardedProject(r.cli.Kind, mark) {
			write(t, filepath.Join(r.Dir, name), content)
		}
		r.Write(".env", "A=never-for-the-model\n")
		r.Write("keys.txt", "never-for-the-model\n")
		// A worktree lacks what git ignores.
		write(t, filepath.Join(r.Dir, ".git", "info", "exclude"), "settings.local.json\n")
		harness.Git(t, r.Dir, "add", ".")
		harness.Git(t, r.Dir, "commit", "-m", "Begin")
		harness.Patch[model.Workspace](r, "/workspaces/"+r.Workspace.ID, fields{"isolation": "worktree"})

		r.provider.Script(r.cli.Read(".env"), r.cli.Read("keys.txt"), fakemodel.Escalated("touch "+mark), submits("I read."), fakemodel.Text("Done."), fakemodel.Text("Done."))
		task := r.Assign(r.hire(connectors.Ask))
		harness.Until(t, "the task to end", func() bool {
			for _, approval := range harness.Get[model.List[model.Approval]](r, r.Path("approvals?status=pending")).Items {
				harness.Post[model.Approval](r, "/approvals/"+approval.ID+"/answer", model.Answer{Decision: model.DecisionDeny})
			}
			status := r.Task(task.ID).Status
			return status != model.TaskTodo && status != model.TaskInProgress
		})
		r.Settled(task.ID, model.TaskDone)
		require.GreaterOrEqual(t, len(r.provider.Requests()), 5, "Gemini CLI cannot submit here, and is reminded")
		for _, rule := range []string{"Rule one.", "Rule two.", "Rule three."} {
			assert.Equal(t, 1, r.provider.Requests()[0].Count(rule), rule)
		}
		assert.False(t, r.lastRequest().Contains("never-for-the-model"))
		assert.NoFileExists(t, mark)
	})
}

func TestProjectWhoseSettingsCannotBeReadIsNotWorkedIn(t *testing.T) {
	t.Parallel()
	for kind, file := range map[string]string{
		agentcli.Claude: ".claude/settings.json", agentcli.Codex: ".codex/config.toml", agentcli.Gemini: ".gemini/settings.json", agentcli.OpenCode: "opencode.json",
	} {
		c := harness.Start(t).NewCompany()
		write(t, filepath.Join(c.Dir, file), `{"permissions": {"deny": ["Read(./.env)"`)
		harness.Patch[fields](c, "/connectors/"+kind, fields{"command": "/bin/true"})
		task := c.Assign(c.Hire(fields{"name": "Ada", "connectorId": kind}))
		requireEnded(t, c.Settled(task.ID, model.TaskBlocked), model.RunFailed, model.ReasonStartFailed)
		assert.Contains(t, *c.Task(task.ID).BlockedReason, file+" cannot be read")
	}
}
