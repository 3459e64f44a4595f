//go:build unix

// Package company_test checks how agents work together: delegation, approvals, replies and the person's controls.
package company_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// stage is a company whose agents' runs the test plays itself, with their tokens.
type stage struct {
	*harness.Company
	wings string
	seen  map[string]bool
}

func start(t *testing.T) *stage {
	t.Parallel()
	wings := harness.TempDir(t)
	return &stage{harness.Start(t).NewCompany(), wings, map[string]bool{}}
}

// puppet hires an agent, with a folder of its own, whose runs wait for end.
func (s *stage) puppet(name string, more ...fields) model.Agent {
	script := `f=` + s.wings + `/$AGENTCO_RUN_ID; cat >$f.prompt; mkfifo $f.end; echo $AGENTCO_TOKEN >$f.tmp; mv $f.tmp $f.token; cat $f.end`
	return s.Script(script, append([]fields{{"name": name, "workspaceId": s.AddWorkspace(harness.TempDir(s.T)).ID}}, more...)...)
}

// turn is a live run of a puppet.
type turn struct {
	harness.Client
	stage  *stage
	run    model.Run
	prompt string
}

// next waits for an agent's next run.
func (s *stage) next(agent model.Agent) turn {
	s.T.Helper()
	var id string
	var token []byte
	harness.Until(s.T, "a run of "+agent.Name, func() bool {
		current := harness.Get[model.Agent](s, "/agents/"+agent.ID).CurrentRunID
		if current == nil || s.seen[*current] {
			return false
		}
		id = *current
		token, _ = os.ReadFile(filepath.Join(s.wings, id+".token"))
		return len(token) > 0
	})
	s.seen[id] = true
	prompt, err := os.ReadFile(filepath.Join(s.wings, id+".prompt"))
	require.NoError(s.T, err)
	return turn{s.As(strings.TrimSpace(string(token))), s, harness.Get[model.Run](s, "/runs/"+id), string(prompt)}
}

func (r turn) path(tail string) string { return "/runs/" + r.run.ID + "/" + tail }

// end lets the run say its last words and succeed, and returns it once it has.
func (r turn) end(words string) model.Run {
	r.T.Helper()
	require.NoError(r.T, os.WriteFile(filepath.Join(r.stage.wings, r.run.ID+".end"), []byte(words), 0o600))
	return r.stage.ended(r.run.ID)
}

func (s *stage) ended(runID string) (run model.Run) {
	s.T.Helper()
	harness.Until(s.T, "the run to end", func() bool { run = harness.Get[model.Run](s, "/runs/"+runID); return !run.Live() })
	return run
}

// subtask creates a task below the run's own.
func (r turn) subtask(title string, assignee model.Agent) model.Task {
	r.T.Helper()
	return harness.Post[model.Task](r.Client, r.stage.Path("tasks"), fields{"title": title, "assigneeAgentId": assignee.ID, "parentId": r.run.TaskID})
}

func (s *stage) answer(approval model.Approval, decision, text string) {
	s.T.Helper()
	harness.Post[model.Approval](s, "/approvals/"+approval.ID+"/answer", fields{"decision": decision, "text": text})
}

func (s *stage) pending() []model.Approval {
	return harness.Get[model.List[model.Approval]](s, s.Path("approvals?status=pending")).Items
}

func (s *stage) waitsFor(taskID string, want model.WaitKind) {
	s.T.Helper()
	task := s.Task(taskID)
	require.NotNil(s.T, task.Waiting, "%s is %s", task.Key, task.Status)
	assert.Equal(s.T, want, task.Waiting.For, task.Waiting.Text)
}

// quiet returns the company's runs once nothing more is going to start. Replies
// start before tasks do, so none is left when a new task has had its turn.
func (s *stage) quiet() []model.Run {
	s.T.Helper()
	marker := s.Script("true", fields{"name": "Marker", "workspaceId": s.AddWorkspace(harness.TempDir(s.T)).ID})
	list := func() []model.Run {
		return slices.DeleteFunc(harness.List[model.Run](s, s.Path("runs")), func(run model.Run) bool { return run.AgentName == marker.Name })
	}
	for {
		var before []model.Run
		harness.Until(s.T, "the runs to end", func() bool { before = list(); return !slices.ContainsFunc(before, model.Run.Live) })
		s.Settled(s.Assign(marker).ID, model.TaskDone)
		if len(list()) == len(before) {
			return before
		}
	}
}

func refused(c harness.Client, path string, body any, code model.Code, words string) {
	c.T.Helper()
	problem := c.Do(http.MethodPost, path, body).Problem()
	assert.Equal(c.T, code, problem.Code, problem.Detail)
	assert.Contains(c.T, problem.Detail, words)
}
