//go:build linux

package takeover_test

import (
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/clis"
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

// say types a line. An interface takes an Enter that comes at once for a part of a paste, so that is pressed until it has worked.
func (term *terminal) say(line string, worked func() bool) {
	term.t.Helper()
	term.types(line)
	harness.Until(term.t, line+" to be taken", func() bool {
		if worked() {
			return true
		}
		term.types("\r")
		return false
	})
}

func TestConversationGoesOnInTheCLIsOwnInterfaceAndThenWithItsAgent(t *testing.T) {
	t.Parallel()
	for _, kind := range agentcli.Kinds() {
		t.Run(kind, func(t *testing.T) {
			models := &provider{Server: fakemodel.Start(t)}
			models.Respond(models.respond)
			cli := agentcli.New(t, kind, models.Server)
			s := newShop(t, model.IsolationWorktree, "HOME="+cli.Home)
			// A wrapper spares the CLI the starts that the app makes to learn its status.
			wrapper := write(t, harness.TempDir(t), "cli", "#!/bin/sh\n[ -n \"$AGENTCO_RUN_ID\" ] || exit\nexec '"+cli.Path+"' \"$@\"\n")
			harness.Patch[clis.View](s, "/connectors/"+kind, fields{"command": wrapper, "model": cli.Model, "env": cli.Env})
			write(t, cli.Home, "diary", "private")

			first := fakemodel.Shell("echo agent > by-agent")
			first.Text = "Marmalade"
			models.script(first, fakemodel.Hold())
			task := s.Assign(s.Hire(fields{"connectorId": kind}))
			harness.Until(t, "the agent to be in mid turn", func() bool { return len(models.requests()) == 2 })

			models.script(fakemodel.Shell("cat ~/diary > by-person; echo person >> by-person"), fakemodel.Text("Quince"))
			term := s.inTerminal("task", "takeover", task.Key)
			term.shows("This is its conversation in")
			term.shows("Marmalade")
			term.say("Gooseberry", func() bool { return len(models.requests()) > 0 })
			term.shows("Quince")
			asked := models.requests()[0]
			assert.True(t, asked.Contains("Marmalade") && asked.Contains("Gooseberry"), "the model is sent the earlier conversation")
			assert.Equal(t, strings.TrimPrefix(cli.Model, "fake/"), asked.Model())

			models.script(fakemodel.Tool("submit_work", fields{"summary": "It is made."}), fakemodel.Text("Done."))
			leave := map[string]string{agentcli.Claude: "/exit", agentcli.Codex: "/quit", agentcli.Gemini: "/quit", agentcli.OpenCode: "/exit"}[kind]
			term.say(leave, func() bool { return strings.Contains(term.screen(), "[agent/review/hold]") })
			assert.Equal(t, "person", s.git("show", "agentco/acme-1:by-person"))
			term.types("agent\n")
			term.ends()

			s.accept(s.atRest(task, model.TaskInReview))
			require.NotEmpty(t, models.requests())
			for _, text := range []string{"Marmalade", "Gooseberry", "Quince", "The person took this task over"} {
				assert.True(t, models.requests()[0].Contains(text), "the agent is sent %s", text)
			}
			assert.Len(t, harness.List[model.Session](s, "/tasks/"+task.ID+"/sessions"), 1)
			assert.Equal(t, "by-agent\nby-person", s.git("show", "--format=", "--name-only"))
		})
	}
}
