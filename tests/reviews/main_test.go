//go:build unix

// Package reviews_test takes tasks through work, review and merge in real git repositories.
package reviews_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

// studio is a company whose scripts share a folder, $SHARED, with the test.
type studio struct {
	*harness.Company
	shared string
}

// plain returns a studio whose workspace is not in git.
func plain(t *testing.T) *studio {
	t.Parallel()
	shared := harness.TempDir(t)
	c := harness.Start(t, "SHARED="+shared, "AGENTCO_STOP_GRACE=200ms").NewCompany()
	c.Dir = filepath.Join(c.Dir, "Zoë's project")
	require.NoError(t, os.Mkdir(c.Dir, 0o700))
	s := &studio{c, shared}
	s.configure(fields{"localPath": c.Dir})
	return s
}

// inGit returns a studio whose workspace is a repository with one commit.
func inGit(t *testing.T, isolation string) *studio {
	s := plain(t)
	s.Write("a.txt", "one\n")
	s.Write(".gitignore", "built\n")
	s.git("init", "-b", "main")
	s.commit()
	s.configure(fields{"isolation": isolation})
	return s
}

func (s *studio) configure(workspace fields) {
	s.Workspace = harness.Patch[model.Workspace](s, "/workspaces/"+s.Workspace.ID, workspace)
}

func (s *studio) git(args ...string) string {
	s.T.Helper()
	return strings.TrimSpace(harness.Git(s.T, s.Dir, args...))
}

func (s *studio) commit() {
	s.git("add", ".")
	s.git("commit", "-m", "A change of the user's")
}

// sh runs a script as the person, in their folder.
func (s *studio) sh(script string) string {
	s.T.Helper()
	cmd := spawn.Command(s.T.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = s.Dir, s.Env
	out, err := cmd.CombinedOutput()
	require.NoError(s.T, err, "%s", out)
	return strings.TrimSpace(string(out))
}

// asPerson returns a studio with worktrees, whose git knows who the person is.
func asPerson(t *testing.T) *studio {
	s := inGit(t, "worktree")
	s.sh("git config user.name Pat; git config user.email pat@example.com")
	return s
}

// posts is shell that calls the API as the run. body may have variables in it.
func posts(path, body string) string {
	return `curl -sS "$AGENTCO_URL/api/v1` + path + `" -H "Authorization: Bearer $AGENTCO_TOKEN" -H 'Content-Type: application/json' -d "` +
		strings.ReplaceAll(body, `"`, `\"`) + `"; echo; `
}

func submits(body string) string { return posts("/runs/$AGENTCO_RUN_ID/submission", body) }

// byTurn is shell that runs one script in a task's first run, and another in its later ones.
func byTurn(first, later string) string {
	return `if mkdir "$SHARED/$AGENTCO_TASK_ID" 2> /dev/null; then ` + first + "\nelse " + later + "\nfi"
}

func (s *studio) filesOn(branch string) string {
	return strings.Join(strings.Fields(s.git("ls-tree", "-r", "--name-only", branch)), " ")
}

// holds is shell that says so, hands the test its token, and waits until the test lets it go.
func holds(name string) string {
	return `printf %s "$AGENTCO_TOKEN" > "$SHARED/token"; echo ` + name + `; until [ -e "$SHARED/` + name + `" ]; do sleep 0.02; done; `
}

// held waits until a run of a task holds, and returns it with a client that has its token.
func (s *studio) held(task model.Task, name string) (run model.Run, as harness.Client) {
	s.T.Helper()
	harness.Until(s.T, name, func() bool {
		id := s.Task(task.ID).CheckoutRunID
		if id == nil || !slices.ContainsFunc(s.History(*id, model.EventText, "stderr"), func(event model.Event) bool { return event.Text == name }) {
			return false
		}
		run = harness.Get[model.Run](s, "/runs/"+*id)
		return true
	})
	return run, s.As(s.noted("token"))
}

func (s *studio) release(name string) {
	require.NoError(s.T, os.WriteFile(filepath.Join(s.shared, name), nil, 0o600))
}

// noted returns a file that a script wrote to $SHARED.
func (s *studio) noted(name string) string {
	text, _ := os.ReadFile(filepath.Join(s.shared, name))
	return string(text)
}

// rests waits until nothing is under way on a task, and expects a status.
func (s *studio) rests(task model.Task, want model.TaskStatus) model.Task {
	s.T.Helper()
	harness.Until(s.T, task.Key+" to rest", func() bool {
		task = s.Task(task.ID)
		return task.OperationID == nil && task.Status != model.TaskTodo
	})
	require.Equal(s.T, want, task.Status, "%s", s.Do(http.MethodGet, "/tasks/"+task.ID, nil).Body)
	return task
}

func (s *studio) act(task model.Task, action string, body any) harness.Response {
	return s.Do(http.MethodPost, "/tasks/"+task.ID+"/"+action, body)
}

func (s *studio) must(task model.Task, action string, body any) {
	s.T.Helper()
	harness.Post[any](s, "/tasks/"+task.ID+"/"+action, body)
}

// steps returns the steps of a task's runs, oldest first.
func (s *studio) steps(task model.Task) (steps string) {
	for _, run := range s.Runs(task.ID) {
		steps = string(run.Step) + " " + steps
	}
	return strings.TrimSpace(steps)
}

func (s *studio) reviews(task model.Task) []model.Review {
	return harness.List[model.Review](s, "/tasks/"+task.ID+"/reviews")
}

func (s *studio) await(id string) model.Operation {
	return harness.Get[model.Operation](s, "/operations/"+id+"?wait=100")
}

// reviewer hires one that holds as "reviewing", while the test reports for it.
func (s *studio) reviewer(before string) model.Agent {
	return s.Script(`cat > "$SHARED/review-prompt"; `+before+holds("reviewing")+`rm "$SHARED/reviewing"`, fields{"name": "Rex", "workspaceId": nil})
}

func verdict(number int, passed bool) fields {
	return fields{"number": number, "passed": passed, "evidence": "Seen in a.txt."}
}

// report gives the verdicts of a task's reviewer, and lets it end.
func (s *studio) report(task model.Task, verdicts ...fields) {
	s.T.Helper()
	run, reviewer := s.held(task, "reviewing")
	harness.Post[model.Review](reviewer, "/runs/"+run.ID+"/verdicts", fields{"verdicts": verdicts})
	s.release("reviewing")
}

func requireRefusal(t *testing.T, response harness.Response, code model.Code, detail string) {
	t.Helper()
	require.Equal(t, code, response.Problem().Code, "%s", response.Body)
	require.Contains(t, response.Problem().Detail, detail)
}
