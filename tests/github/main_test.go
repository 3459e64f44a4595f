//go:build unix

// Package github_test takes tasks through pull requests, with the real gh and git and a fake GitHub.
package github_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/fakegithub"
	"github.com/agentco/agentco/tests/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

type fields = harness.Fields

const (
	// colleague has write access, and stranger has not.
	colleague = "lee"
	stranger  = "visitor"
	branch    = "agentco/acme-1"
)

// team is a company whose workspace is the person's clone of a repository on GitHub. Its scripts share a folder, $SHARED, with the test.
type team struct {
	*harness.Company
	github *fakegithub.Server
	repo   *fakegithub.Repository
	// tools is a folder on the PATH.
	shared, tools string
}

func newTeam(t *testing.T, env ...string) *team {
	return teamOn(t, fakegithub.Host, []string{fakegithub.Person, colleague}, env...)
}

func teamOn(t *testing.T, host string, writers []string, env ...string) *team {
	t.Parallel()
	m := &team{github: fakegithub.Start(t, host), shared: harness.TempDir(t), tools: harness.TempDir(t)}
	install(t, m.tools, "gh", "git-lfs", "mktemp")
	m.repo = m.github.AddRepository("acme/app", writers...)
	env = append([]string{harness.Path(m.tools), "SHARED=" + m.shared, "AGENTCO_STOP_GRACE=200ms", "AGENTCO_OUTAGE_PAUSE=300ms"}, env...)
	m.Company = harness.Start(t, append(env, m.github.Env...)...).NewCompany()
	m.sh(`git init -qb main; printf 'one\ntwo\nthree\n' > a.txt; git config user.name Pat; git config user.email pat@example.com
		git add .; git commit -qm Begin; git remote add origin ` + m.repo.URL + `; git push -qu origin main`)
	m.configure(fields{"delivery": "pull_request"})
	return m
}

func install(t *testing.T, dir string, programs ...string) {
	for _, name := range programs {
		path, err := exec.LookPath(name)
		require.NoError(t, err)
		require.NoError(t, os.Symlink(path, filepath.Join(dir, name)))
	}
}

func (m *team) configure(workspace fields) {
	m.Workspace = harness.Patch[model.Workspace](m, "/workspaces/"+m.Workspace.ID, workspace)
}

// sh runs a script as the person, in their folder.
func (m *team) sh(script string) string {
	m.T.Helper()
	cmd := spawn.Command(m.T.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = m.Dir, m.Env
	out, err := cmd.CombinedOutput()
	require.NoError(m.T, err, "%s", out)
	return strings.TrimSpace(string(out))
}

// pushes commits what a script changes on a branch, as the colleague.
func (m *team) pushes(onto, script string) {
	m.T.Helper()
	m.sh(fmt.Sprintf(`cd "$(mktemp -d "$SHARED/clone.XXXX")"; git clone -q -b %s %s .; git config user.name Lee; git config user.email lee@example.com
		%s; git add .; git commit -q --allow-empty -m "A change of Lee's"; git push -q`, onto, m.repo.Dir, script))
}

// byTurns hires an agent that runs the next script in each of its runs, and keeps their prompts.
func (m *team) byTurns(scripts ...string) model.Agent {
	var arms strings.Builder
	for i, script := range scripts {
		fmt.Fprintf(&arms, "%d) %s\n;;\n", i+1, script)
	}
	return m.Script(`echo >> "$SHARED/turns"; turn=$(($(wc -l < "$SHARED/turns"))); cat > "$SHARED/prompt-$turn"; case $turn in ` + arms.String() + `*) exit 9;; esac`)
}

func (m *team) prompt(turn int) string { return m.noted(fmt.Sprint("prompt-", turn)) }

func (m *team) turns() int { return len(m.noted("turns")) }

func (m *team) noted(name string) string {
	text, _ := os.ReadFile(filepath.Join(m.shared, name))
	return string(text)
}

// holds is shell that waits until the test lets it go.
func holds(name string) string {
	return `echo yes > "$SHARED/at-` + name + `"; until [ -e "$SHARED/` + name + `" ]; do sleep 0.02; done; `
}

func (m *team) awaitHold(name string) {
	harness.Until(m.T, name, func() bool { return m.noted("at-"+name) != "" })
}

func (m *team) release(name string) {
	require.NoError(m.T, os.WriteFile(filepath.Join(m.shared, name), nil, 0o600))
}

// submits is shell that hands in the run's work. body may have variables in it.
func submits(body string) string {
	return `curl -fsS "$AGENTCO_URL/api/v1/runs/$AGENTCO_RUN_ID/submission" -H "Authorization: Bearer $AGENTCO_TOKEN" -H 'Content-Type: application/json' -d "` +
		strings.ReplaceAll(body, `"`, `\"`) + `" > /dev/null`
}

// until waits for something to be true of a task.
func (m *team) until(task model.Task, what string, holds func(model.Task) bool) model.Task {
	m.T.Helper()
	defer func() {
		if m.T.Failed() {
			m.T.Logf("%s\n%+v", m.Do(http.MethodGet, "/tasks/"+task.ID, nil).Body, m.Comments(task.ID))
		}
	}()
	harness.Until(m.T, task.Key+" "+what, func() bool {
		task = m.Task(task.ID)
		return holds(task)
	})
	return task
}

// rests waits until nothing is under way on a task after so many runs of byTurns, and expects a status.
func (m *team) rests(task model.Task, turns int, want model.TaskStatus) model.Task {
	m.T.Helper()
	harness.Until(m.T, fmt.Sprint("run ", turns), func() bool { return m.turns() >= turns })
	task = m.until(task, "to rest", func(task model.Task) bool { return task.OperationID == nil && task.Status != model.TaskTodo })
	require.Equal(m.T, want, task.Status, "%s", m.Do(http.MethodGet, "/tasks/"+task.ID, nil).Body)
	require.Equal(m.T, turns, m.turns())
	return task
}

// delivered is rests for a task whose work is all in its pull request.
func (m *team) delivered(task model.Task, turns int) model.Task {
	m.T.Helper()
	task = m.rests(task, turns, model.TaskInReview)
	require.True(m.T, task.TakesFeedback(), "%s", m.Do(http.MethodGet, "/tasks/"+task.ID, nil).Body)
	return task
}

func (m *team) accept(task model.Task) model.Task {
	m.T.Helper()
	return harness.Post[model.Task](m, "/tasks/"+task.ID+"/accept?wait=100", nil)
}

// opened returns a task, of an agent that does the scripts by turns, after the first, with its pull request.
func (m *team) opened(scripts ...string) (model.Task, *fakegithub.Item) {
	m.T.Helper()
	task := m.delivered(m.accept(m.rests(m.Assign(m.byTurns(scripts...)), 1, model.TaskInReview)), 1)
	return task, m.onlyPull()
}

func (m *team) onlyPull() *fakegithub.Item {
	m.T.Helper()
	pulls := m.repo.Pulls()
	require.Len(m.T, pulls, 1)
	return pulls[0]
}

func (m *team) refresh(task model.Task) model.Task {
	m.T.Helper()
	return harness.Post[model.Task](m, "/tasks/"+task.ID+"/pull-request/refresh", nil)
}

func filesOn(repo *fakegithub.Repository, ref string) string {
	return strings.Join(strings.Fields(repo.Git("ls-tree", "-r", "--name-only", ref)), " ")
}

// history returns the commits that the first task's branch adds to main, oldest first.
func (m *team) history() []string {
	return strings.Split(m.repo.Git("log", "--reverse", "--topo-order", "--format=%an: %s", "main.."+branch), "\n")
}

func (m *team) inbox() client.Inbox {
	m.T.Helper()
	var inbox client.Inbox
	result := m.Exec(m.Dir, "inbox", "--json")
	require.NoError(m.T, json.Unmarshal([]byte(result.Stdout), &inbox), result.Stderr)
	return inbox
}

func (m *team) pending() []model.Approval {
	return harness.Get[model.List[model.Approval]](m, m.Path("approvals")+"?status=pending").Items
}

// asked waits until the person is asked so many things.
func (m *team) asked(count int) (approvals []model.Approval) {
	m.T.Helper()
	harness.Until(m.T, fmt.Sprint(count, " approvals"), func() bool {
		approvals = m.pending()
		return len(approvals) == count
	})
	return approvals
}

func (m *team) answer(approval model.Approval, decision model.Decision) {
	harness.Post[any](m, "/approvals/"+approval.ID+"/answer", fields{"decision": decision})
}

func (m *team) tasks(count int) (tasks []model.Task) {
	m.T.Helper()
	harness.Until(m.T, fmt.Sprint(count, " tasks"), func() bool {
		tasks = harness.List[model.Task](m, m.Path("tasks"))
		return len(tasks) >= count
	})
	require.Len(m.T, tasks, count)
	return tasks
}

// awaitRequests waits for so many more requests that contain a text.
func (m *team) awaitRequests(text string, more int) {
	m.T.Helper()
	before := len(m.github.Requests(text))
	harness.Until(m.T, "requests for "+text, func() bool { return len(m.github.Requests(text)) >= before+more })
}

func (m *team) said(task model.Task) (all string) {
	for _, comment := range m.Comments(task.ID) {
		all += comment.Body + "\n"
	}
	return all
}
