//go:build linux

package takeover_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/app/engine/takeover"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// provider answers the conversation from a script. The requests that an interface makes on the side, as for a title, take no step of that.
type provider struct {
	*fakemodel.Server
	mu    sync.Mutex
	steps []fakemodel.Step
	asked []fakemodel.Request
}

func (p *provider) respond(req fakemodel.Request) fakemodel.Step {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(req.Tools()) == 0 || !req.Contains("Do the work") || len(p.steps) == 0 {
		return fakemodel.Text("Aside")
	}
	step := p.steps[0]
	p.steps, p.asked = p.steps[1:], append(p.asked, req)
	return step
}

func (p *provider) script(steps ...fakemodel.Step) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.steps, p.asked = steps, nil
}

func (p *provider) requests() []fakemodel.Request {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.asked)
}

// say pastes a line, and enters it.
func (term *terminal) say(line string, worked func() bool) {
	term.t.Helper()
	term.types("\x1b[200~" + line + "\x1b[201~")
	term.pressEnterUntil(line+" to be taken", worked)
}

// pressEnterUntil presses it more than once, since an interface may pass over one that comes too soon.
func (term *terminal) pressEnterUntil(what string, worked func() bool) {
	term.t.Helper()
	harness.Until(term.t, what, func() bool {
		if worked() {
			return true
		}
		term.types("\r")
		return false
	})
}

// keepsModel is how Codex notes that the person has been offered a newer model. Without it, its interface asks first.
const keepsModel = "[notice.model_migrations]\n'gpt-5.5' = 'gpt-6-sol'\n"

// forEachCLI gives a test a shop whose owner has that CLI.
func forEachCLI(t *testing.T, test func(t *testing.T, s shop, cli agentcli.CLI, models *provider)) {
	t.Parallel()
	for _, kind := range agentcli.Kinds() {
		t.Run(kind, func(t *testing.T) {
			models := &provider{Server: fakemodel.Start(t)}
			models.Respond(models.respond)
			cli := agentcli.New(t, kind, models.Server)
			s := newShop(t, model.IsolationWorktree, "HOME="+cli.Home)
			if kind == agentcli.Codex {
				cli.WriteFile(t, ".codex/config.toml", read(cli.Home, ".codex/config.toml")+keepsModel)
			}
			// A wrapper spares the CLI the starts that the app makes to learn its status.
			wrapper := write(t, harness.TempDir(t), "cli", "#!/bin/sh\n[ -n \"$AGENTCO_RUN_ID\" ] || exit\nexec '"+cli.Path+"' \"$@\"\n")
			harness.Patch[clis.View](s, "/connectors/"+kind, fields{"command": wrapper, "model": cli.Model, "env": cli.Env})
			test(t, s, cli, models)
		})
	}
}

// reopen takes a task over, and waits until the CLI shows the agent's answer "Marmalade".
func (s shop) reopen(task model.Task, cli agentcli.CLI, where string) *terminal {
	s.T.Helper()
	term := s.inTerminal("task", "takeover", task.Key)
	term.shows(where + *s.Task(task.ID).Folder)
	if cli.Kind == agentcli.Codex && !strings.Contains(where, "sandbox") {
		// At the autonomy ask, it says first that it does not trust the folder's settings.
		term.shows("Open restricted")
		term.pressEnterUntil("Codex to go on", func() bool { return strings.Contains(term.screen(), "Marmalade") })
	}
	term.shows("Marmalade")
	return term
}

func TestConversationGoesOnInTheCLIsOwnInterfaceAndThenWithItsAgent(t *testing.T) {
	forEachCLI(t, func(t *testing.T, s shop, cli agentcli.CLI, models *provider) {
		write(t, cli.Home, "diary", "private")
		if cli.Kind == agentcli.Codex {
			// With OpenAI's own provider, the key has to take the place of a login.
			cli.WriteFile(t, ".codex/config.toml", "openai_base_url = '"+models.URL+"/v1'\nanalytics.enabled = false\n"+keepsModel)
		}

		first := fakemodel.Shell("echo agent > by-agent")
		first.Text = "Marmalade"
		models.script(first, fakemodel.Hold())
		task := s.Assign(s.Hire(fields{"connectorId": cli.Kind}))
		harness.Until(t, "the agent to be in mid turn", func() bool { return len(models.requests()) == 2 })

		models.script(fakemodel.Shell("sh -c 'cat ~/diary; echo person' > by-person"), fakemodel.Text("Quince"))
		term := s.reopen(task, cli, ", in the sandbox of ")
		term.say("Gooseberry", func() bool { return len(models.requests()) > 0 })
		term.shows("Quince")
		asked := models.requests()[0]
		assert.True(t, asked.Contains("Marmalade") && asked.Contains("Gooseberry"), "the model is sent the earlier conversation")
		assert.Equal(t, strings.TrimPrefix(cli.Model, "fake/"), asked.Model())
		assert.Contains(t, fmt.Sprint(asked.Header), agentcli.Key)

		leave := map[string]string{agentcli.Claude: "/exit", agentcli.Codex: "/quit", agentcli.Gemini: "/quit", agentcli.OpenCode: "/exit"}[cli.Kind]
		term.say(leave, func() bool { return strings.Contains(term.screen(), "[agent/review/hold]") })
		assert.Equal(t, "person", s.git("show", "agentco/acme-1:by-person"))
		models.script(fakemodel.Tool("submit_work", fields{"summary": "It is made."}), fakemodel.Text("Done."))
		term.types("agent\n")
		term.ends()

		s.accept(s.atRest(task, model.TaskInReview))
		require.NotEmpty(t, models.requests())
		for _, text := range []string{"Marmalade", "Gooseberry", "Quince", "The person took this task over"} {
			assert.True(t, models.requests()[0].Contains(text), "the agent is sent %s", text)
		}
		assert.NoDirExists(t, filepath.Join(s.Home.Path("takeovers"), task.ID))
		assert.Len(t, harness.List[model.Session](s, "/tasks/"+task.ID+"/sessions"), 1)
		assert.Equal(t, "by-agent\nby-person", s.git("show", "--format=", "--name-only"))
	})
}

func TestConversationReopensOutsideASandboxAndEndsWithItsTerminal(t *testing.T) {
	forEachCLI(t, func(t *testing.T, s shop, cli agentcli.CLI, models *provider) {
		models.script(fakemodel.Tool("submit_work", fields{"summary": "It is made."}), fakemodel.Text("Marmalade"))
		task := s.Assign(s.Hire(fields{"connectorId": cli.Kind, "autonomy": "ask"}), fields{"criteria": []fields{{"text": "It looks right."}}})
		task = s.atRest(task, model.TaskInReview)
		if cli.Kind == agentcli.Claude {
			// Outside a sandbox it remembers the person's first answers itself.
			cli.WriteFile(t, ".claude/.claude.json", fmt.Sprintf(`{"hasCompletedOnboarding":true,"projects":{%q:{"hasTrustDialogAccepted":true}},"customApiKeyResponses":{"approved":[%q]}}`,
				*task.Folder, agentcli.Key[len(agentcli.Key)-20:]))
		}
		term := s.reopen(task, cli, ", in ")
		write(t, *task.Folder, "by-person", "person\n")
		require.NoError(t, term.cmd.Process.Signal(syscall.SIGHUP))
		<-term.exited

		assert.True(t, s.Task(task.ID).TakenOver)
		s.handBack(task, model.HandBackToReview)
		assert.Empty(t, harness.Processes(t, takeover.TerminalOf(s.Home, task.ID).Marker()))
		assert.Contains(t, harness.List[model.Submission](s, "/tasks/"+task.ID+"/submissions")[0].Summary, "It is made.")
		assert.Equal(t, "person", s.git("show", "agentco/acme-1:by-person"))
	})
}
