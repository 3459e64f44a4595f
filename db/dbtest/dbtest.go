// Package dbtest gives the tests of db and its leaves a company on a real database.
package dbtest

import (
	"database/sql"
	"encoding/json"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/access"
	"github.com/agentco/agentco/db/doctor"
	"github.com/agentco/agentco/db/importer"
	"github.com/agentco/agentco/db/library"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/report"
	"github.com/agentco/agentco/db/sqlite"
)

// Fixture is the company Acme, in a database in a temporary folder.
type Fixture struct {
	*db.Store
	Doctor   *doctor.Store
	Library  *library.Store
	Reports  *report.Store
	Importer *importer.Store
	Access   *access.Store
	T        *testing.T
	Folder   string
	Acme     model.Company
}

// Fields are those of a record, by their names in JSON.
type Fields = map[string]any

// Set returns the edit that sets some fields.
func Set[F any](values Fields) model.Edit[F] {
	return func(into *F) error {
		text, err := json.Marshal(values)
		if err != nil {
			return err
		}
		return json.Unmarshal(text, into)
	}
}

// Must returns the value of a call that has to work.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// New makes the database, and lets the test run in parallel.
func New(t *testing.T) *Fixture {
	t.Parallel()
	f := &Fixture{T: t, Folder: Must(filepath.EvalSymlinks(t.TempDir()))}
	f.Store = f.OpenAgain()
	f.Doctor, f.Library, f.Reports = doctor.New(f.Store), library.New(f.Store), report.New(f.Store)
	f.Importer, f.Access = importer.New(f.Store), access.New(f.Store)
	require.NoError(t, f.EnsureConnector(t.Context(), "claude_local", "Claude Code"))
	f.Acme = Must(f.CreateCompany(t.Context(), Set[model.CompanyFields](Fields{"name": "Acme"})))
	return f
}

// OpenAgain returns a further handle on the same file.
func (f *Fixture) OpenAgain() *db.Store {
	store := Must(db.Open(f.T.Context(), f.Folder))
	f.T.Cleanup(func() { require.NoError(f.T, store.Close()) })
	return store
}

// NewWorkspace returns a workspace on an empty folder.
func (f *Fixture) NewWorkspace() model.Workspace {
	return Must(f.CreateWorkspace(f.T.Context(), f.Acme.ID, Set[model.WorkspaceFields](Fields{"localPath": f.T.TempDir()})))
}

// NewTask returns a ready task of a new agent.
func (f *Fixture) NewTask(workspace model.Workspace) model.Task {
	agent := Must(f.CreateAgent(f.T.Context(), f.Acme.ID, Set[model.AgentFields](Fields{"name": "Ada", "workspaceId": workspace.ID})))
	return Must(f.CreateTask(f.T.Context(), f.Acme.ID, Set[model.TaskFields](Fields{"title": "Work", "assigneeAgentId": agent.ID})))
}

// NewClaim returns a claim that never rotates a session.
func NewClaim() db.Claim {
	return db.Claim{Token: model.NewSecret(), LeaseTTL: time.Minute, Rotation: func(model.Session, model.Agent, model.Connector) string { return "" }}
}

// StartRun claims a task.
func (f *Fixture) StartRun(task model.Task) model.Run {
	return Must(f.Claim(f.T.Context(), task.ID, NewClaim()))
}

// Handoff is a db.Handoff with a fixed text.
func Handoff(model.HandoffFacts) (string, error) { return "# Session Handoff", nil }

// End ends a run, checks that the records are still sound, and returns the run's task.
func (f *Fixture) End(run model.Run, ending model.Ending) model.Task {
	require.True(f.T, Must(f.EndRun(f.T.Context(), run.ID, ending, Handoff)))
	require.Empty(f.T, Must(f.Doctor.Audit(f.T.Context())))
	return Must(f.Task(f.T.Context(), run.TaskID))
}

// Lost is the ending of a run whose worker has died.
var Lost = model.Ending{Reason: model.ReasonProcessLost, Detail: "The worker is gone."}

// AddTask creates a task of Acme.
func (f *Fixture) AddTask(values Fields) model.Task {
	return Must(f.CreateTask(f.T.Context(), f.Acme.ID, Set[model.TaskFields](values)))
}

// Found returns the kind and the task of each match of a search.
func (f *Fixture) Found(text string) (found []string) {
	for _, match := range Must(f.Reports.Search(f.T.Context(), f.Acme.ID, text, 10)) {
		found = append(found, match.Kind+" "+match.TaskKey)
	}
	return found
}

// Tamper runs SQL behind the store's back.
func (f *Fixture) Tamper(statement string) {
	raw := Must(sql.Open("sqlite", filepath.Join(f.Folder, sqlite.FileName)))
	defer raw.Close()
	Must(raw.Exec(statement))
}

// Spend stores what a run has used so far, after some events. A negative usd is an unknown cost.
func (f *Fixture) Spend(run model.Run, tokens int64, usd float64, events ...model.Event) model.Run {
	run = Must(f.Run(f.T.Context(), run.ID))
	usage := model.Usage{InputTokens: &tokens, OutputTokens: new(int64(0)), CachedTokens: new(int64(0))}
	if usd >= 0 {
		usage.CostUSD = &usd
	}
	at := run.JournalOffset
	require.NoError(f.T, f.Ingest(f.T.Context(), run.ID, model.JournalBatch{From: at, To: at + 1, Started: &model.WorkerStart{At: model.At(time.Now())}, Events: events}))
	require.NoError(f.T, f.Ingest(f.T.Context(), run.ID, model.JournalBatch{From: at + 1, To: at + 2, Usage: &usage}))
	return Must(f.Run(f.T.Context(), run.ID))
}
