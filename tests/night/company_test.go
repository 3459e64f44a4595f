//go:build linux

package night_test

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

const (
	// fewestTasks gives each incident a task.
	fewestTasks = 8
	// dollarsPerTask makes the company's budget.
	dollarsPerTask = 0.05
)

// night is the person's computer, and what the test knows of the night so far.
type night struct {
	*harness.Company
	// home is the person's. The project is in it.
	home      string
	providers map[string]*fakemodel.Server
	// outside is what the home held in the evening, but for the project's files and history.
	outside map[string]string

	// done has the keys of the tasks that were seen done, and falselyDone those whose work main lacked at that moment.
	done        map[string]bool
	falselyDone []string
	timesNeeded int

	// mu guards what the model's goroutines change too.
	mu      sync.Mutex
	begun   map[int]bool
	answers int
	leaks   int
	outage  incident
	reboot  incident
}

func newNight(t *testing.T) *night {
	n := &night{home: harness.TempDir(t), providers: map[string]*fakemodel.Server{}, done: map[string]bool{}, begun: map[int]bool{}}
	// The pause is a fifth of the default, and the other times of an outage follow from it.
	app := harness.New(t, "HOME="+n.home, "AGENTCO_OUTAGE_PAUSE=1s")
	n.Company = &harness.Company{App: app, Dir: filepath.Join(n.home, "code", "sums")}
	n.furnishHome()
	n.Start()
	n.ID = harness.Post[model.Company](n, "/companies", fields{
		"name": "Acme", "status": model.CompanyPaused, "autoAccept": true, "autoSendBack": true, "budgetMonthlyUsd": dollarsPerTask * float64(*taskCount),
	}).ID

	// The check fails once, when it first sees the first module.
	memory := harness.TempDir(t)
	n.Workspace = harness.Post[model.Workspace](n, n.Path("workspaces"), fields{
		"localPath": n.Dir, "isolation": model.IsolationWorktree, "setupCommand": "mkdir -p build", "sandbox": fields{"write": []string{memory}},
		"checkCommand": fmt.Sprintf("if test -e m1.js && mkdir '%s/failed' 2> /dev/null; then echo The port is taken.; exit 1; fi; test -d build && node check.js", memory),
	})
	n.addTasks(n.hire())
	return n
}

// hire returns a worker and a reviewer for each CLI, with the default autonomy.
func (n *night) hire() (workers, reviewers []model.Agent) {
	for _, kind := range agentcli.Kinds() {
		provider := fakemodel.Start(n.T)
		provider.SetSpeed(fakemodel.Speed{Think: *thinkingTime, Chunk: *thinkingTime / 50})
		provider.Respond(n.respond)
		provider.Refuse(unreadable)
		n.providers[kind] = provider
		cli := agentcli.New(n.T, kind, provider)
		harness.Patch[any](n, "/connectors/"+kind, fields{"command": cli.Path, "model": cli.Model, "env": cli.Env})
		workers = append(workers, n.Hire(fields{"name": "Worker " + kind, "connectorId": kind, "autoResume": true}))
		reviewers = append(reviewers, n.Hire(fields{"name": "Reviewer " + kind, "connectorId": kind}))
	}
	return workers, reviewers
}

// addTasks gives every task a command to pass, and every third a reviewer too.
func (n *night) addTasks(workers, reviewers []model.Agent) {
	ids := map[int]string{}
	for number := 1; number <= *taskCount; number++ {
		blockers := []string{}
		for _, other := range needs(number) {
			blockers = append(blockers, ids[other])
		}
		criteria := []fields{{"command": holdsCommand(number)}}
		task := fields{"title": fmt.Sprint("Module ", number), "description": fmt.Sprintf("Write the module m%d.js.", number), "blockerIds": blockers}
		if number%3 == 0 {
			criteria = append(criteria, fields{"text": "It is easy to read."})
			task["reviewerAgentId"] = reviewers[(number/3-1)%len(reviewers)].ID
		}
		ids[number] = n.Assign(workers[(number-1)%len(workers)], task, fields{"criteria": criteria}).ID
	}
}

func (n *night) write(path, content string) {
	path = filepath.Join(n.home, path)
	require.NoError(n.T, os.MkdirAll(filepath.Dir(path), 0o700))
	require.NoError(n.T, os.WriteFile(path, []byte(content), 0o600))
}

// read asks the database, which answers also while the app is gone. The model's goroutines call it too.
func read[T any](n *night, query string, args ...any) (rows []T) {
	records, err := sqlx.Open("sqlite", fmt.Sprintf("file:%s?mode=ro&_pragma=busy_timeout(%d)", n.Home.Path(sqlite.FileName), time.Minute.Milliseconds()))
	if assert.NoError(n.T, err) {
		defer records.Close()
		assert.NoError(n.T, records.Select(&rows, query, args...), query)
	}
	return rows
}
