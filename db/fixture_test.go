package db_test

import (
	"encoding/json"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/access"
	"github.com/agentco/agentco/db/doctor"
	"github.com/agentco/agentco/db/importer"
	"github.com/agentco/agentco/db/library"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/report"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fixture is a company on a real database in a temporary folder.
type fixture struct {
	*db.Store
	doctor   *doctor.Store
	library  *library.Store
	reports  *report.Store
	importer *importer.Store
	access   *access.Store
	t        *testing.T
	dir      string
	company  model.Company
}

type fields = map[string]any

func set[F any](values fields) model.Edit[F] {
	return func(into *F) error {
		text, err := json.Marshal(values)
		if err != nil {
			return err
		}
		return json.Unmarshal(text, into)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newFixture(t *testing.T) *fixture {
	t.Parallel()
	f := &fixture{t: t, dir: must(filepath.EvalSymlinks(t.TempDir()))}
	f.Store = f.open()
	f.doctor, f.library, f.reports = doctor.New(f.Store), library.New(f.Store), report.New(f.Store)
	f.importer, f.access = importer.New(f.Store), access.New(f.Store)
	require.NoError(t, f.EnsureConnector(t.Context(), "claude_local", "Claude Code"))
	f.company = must(f.CreateCompany(t.Context(), set[model.CompanyFields](fields{"name": "Acme"})))
	return f
}

// open returns a further handle on the same file.
func (f *fixture) open() *db.Store {
	store := must(db.Open(f.t.Context(), f.dir))
	f.t.Cleanup(func() { require.NoError(f.t, store.Close()) })
	return store
}

func (f *fixture) workspace() model.Workspace {
	return must(f.CreateWorkspace(f.t.Context(), f.company.ID, set[model.WorkspaceFields](fields{"localPath": f.t.TempDir()})))
}

// task returns a ready task of a new agent.
func (f *fixture) task(workspace model.Workspace) model.Task {
	agent := must(f.CreateAgent(f.t.Context(), f.company.ID, set[model.AgentFields](fields{"name": "Ada", "workspaceId": workspace.ID})))
	return must(f.CreateTask(f.t.Context(), f.company.ID, set[model.TaskFields](fields{"title": "Work", "assigneeAgentId": agent.ID})))
}

func newClaim() db.Claim {
	return db.Claim{Token: model.NewSecret(), LeaseTTL: time.Minute, Rotation: func(model.Session, model.Agent, model.Connector) string { return "" }}
}

func (f *fixture) claim(task model.Task) model.Run {
	return must(f.Claim(f.t.Context(), task.ID, newClaim()))
}

func handoff(model.HandoffFacts) (string, error) { return "# Session Handoff", nil }

func (f *fixture) end(run model.Run, ending model.Ending) model.Task {
	require.True(f.t, must(f.EndRun(f.t.Context(), run.ID, ending, handoff)))
	require.Empty(f.t, must(f.doctor.Audit(f.t.Context())))
	return must(f.Task(f.t.Context(), run.TaskID))
}

var lost = model.Ending{Reason: model.ReasonProcessLost, Detail: "The worker is gone."}
