//go:build unix

package github_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/fakegithub"
	"github.com/agentco/agentco/tests/harness"
)

func TestALabelledIssueBecomesAMergedChangeThoughTheAppIsKilled(t *testing.T) {
	m := newTeam(t)
	harness.Patch[model.Company](m, "/companies/"+m.ID, fields{"autoAccept": true})
	m.pushes("main", `mkdir .github; printf '## Why\n<!-- Say it. -->\n' > .github/PULL_REQUEST_TEMPLATE.md`)
	agent := m.byTurns(
		holds("first")+`echo helo > greeting; `+submits(`{"summary":"Done.","commitMessage":"Add a greeting","pullRequestTitle":"Greet people","pullRequestBody":"## Why\nIt is polite."}`),
		holds("second")+`echo hello > greeting; `+submits(`{"summary":"Mended.","commitMessage":"Spell it right"}`),
		`echo 'Hello!' > greeting; `+submits(`{"summary":"Mended.","commitMessage":"Be glad"}`),
		`cat greeting > "$SHARED/found"`)

	// GitHub makes the pull request, and the app dies before it hears of that.
	made, killed := make(chan struct{}), make(chan struct{})
	var once sync.Once
	m.github.Intercept(func(_ http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) (answered bool) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/pulls") {
			once.Do(func() {
				serve(httptest.NewRecorder())
				close(made)
				<-killed
				answered = true
			})
		}
		return answered
	})
	issue := m.repo.OpenIssue(colleague, "Say hello", "We need a greeting.").Label(colleague, "agent")
	m.configure(fields{"issueLabel": "agent", "issueAgentId": agent.ID})
	task := m.tasks(1)[0]
	m.awaitHold("first")
	harness.Patch[model.Task](m, "/tasks/"+task.ID, fields{"criteria": []fields{{"command": `cat "$PWD/greeting"; pwd`}}})
	next := m.Assign(agent, fields{"blockerIds": []string{task.ID}})
	m.release("first")
	<-made
	m.Kill()
	close(killed)
	m.Start()

	task = m.delivered(task, 1)
	pull := m.onlyPull()
	assert.Contains(t, m.prompt(1), "> We need a greeting.")
	assert.Contains(t, m.prompt(1), "> ## Why\n> <!-- Say it. -->")
	title, body := pull.Text()
	assert.Equal(t, "Greet people", title)
	assert.Regexp(t, `(?s)^## Why\nIt is polite\.\n\n## Criteria\n\n\*\*Passed:\*\*.*\$ cat .*helo.*\n\nCloses #1$`, body)
	assert.NotContains(t, body, string(m.Home))
	assert.Equal(t, issue.URL(), *task.IssueURL)
	assert.Empty(t, m.inbox().ToReview, "it waits for GitHub, and not for the person")

	m.repo.SetCheck(pull.Head(), "spelling", "failure", strings.Repeat("noise\n", 5000)+"\x1b[31mhelo is no word\x1b[0m\n##[error]Process completed with exit code 1.\nCleaning up\n")
	m.awaitHold("second")
	m.Kill()
	m.Start()
	m.release("second")
	m.delivered(task, 2)
	assert.Regexp(t, `> +helo is no word\n> +##\[error]Process completed with exit code 1.\n\n`, m.prompt(2))

	m.repo.SetCheck(pull.Head(), "spelling", "success", "")
	pull.Review(colleague, "CHANGES_REQUESTED", "Nearly.", fakegithub.LineComment{Path: "greeting", Line: 1, Hunk: "@@ -0,0 +1 @@\n+hello", Body: "Sound glad."})
	m.delivered(task, 3)
	assert.Contains(t, m.prompt(3), "From GitHub user lee, on `greeting` line 1 (`hello`):\n> Sound glad.")
	assert.Equal(t, []string{"Pat: Add a greeting", "Pat: Spell it right", "Pat: Be glad"}, m.history())
	_, body = pull.Text()
	assert.Regexp(t, `(?s)It is polite.*Hello!`, body, "the evidence is that of the last work")

	m.Kill()
	commit := pull.Merge()
	m.Start()
	m.rests(next, 4, model.TaskDone)
	assert.Equal(t, "Hello!\n", m.noted("found"))
	task = m.until(task, "to lose its worktree", func(task model.Task) bool { return task.Branch == nil })
	assert.Equal(t, model.TaskDone, task.Status)
	assert.Equal(t, commit, *task.MergeCommit)
	assert.Contains(t, string(m.Do(http.MethodGet, "/tasks/"+task.ID+"/patch?path=greeting", nil).Body), "+Hello!")
	assert.Contains(t, m.Do(http.MethodPost, "/tasks/"+task.ID+"/revert", nil).Problem().Detail, "Revert its pull request on GitHub")
	require.Len(t, m.repo.Pulls(), 1)
	m.tasks(2)
	assert.Equal(t, "Begin", m.sh("git log --format=%s main; git status --porcelain"), "the person's own branch and files are as they were")
	m.RequireHealthy()
}
