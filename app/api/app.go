package api

import (
	"context"
	"net/http"
	"os"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/app/version"
	"github.com/agentco/agentco/db/model"
)

// Health says that an app is there, and which.
type Health struct {
	Status  string `json:"status"`
	PID     int    `json:"pid"`
	Version string `json:"version"`
}

type doctorQuery struct {
	Keys []string `query:"keys" doc:"The names of providers' variables, such as keys and addresses, that are set where the caller runs."`
}

func health(status string) Health {
	return Health{Status: status, PID: os.Getpid(), Version: version.Number}
}

func (a *api) appRoutes() {
	handle(a, route{"GET /health", "get-health", "Answer as long as the app runs", anyone, 0},
		func(context.Context, *struct{}) (Health, error) { return health("ok"), nil })
	handle(a, route{"GET /ready", "get-ready", "Answer 200 if the database takes writes, else 503", anyone, 0},
		func(ctx context.Context, _ *struct{}) (Health, error) { return health("ready"), a.Store.Ping(ctx) })

	handle(a, route{"GET /doctor", "get-doctor", "Check the records, the workers and the CLIs", readers, 0},
		func(ctx context.Context, in *doctorQuery) (engine.Report, error) { return a.Doctor(ctx, in.Keys) })
	handle(a, route{"POST /doctor", "run-doctor", "Repair what can be repaired without losing work, and then check", admins, 0},
		func(ctx context.Context, in *doctorQuery) (engine.Report, error) { return a.Fix(ctx, in.Keys) })
	handle(a, route{"GET /sandbox", "get-sandbox", "Say whether this computer can start a sandbox", readers, 0},
		func(ctx context.Context, _ *struct{}) (engine.SandboxStatus, error) { return a.Sandbox(ctx), nil })
	a.metricsRoute()
	a.settingsRoutes()
	handle(a, route{"POST /demo", "start-demo", "Add a sample company with scripted agents. One of its workers is then killed, which leaves a task to resume", admins, http.StatusCreated},
		func(ctx context.Context, _ *struct{}) (model.Company, error) { return a.options.Demo(ctx) })
	handleEmpty(a, route{"POST /shutdown", "shut-down", "Close the app. Live runs go on, for the orphan grace at most", admins, http.StatusAccepted},
		a.shutDown)
}

func (a *api) shutDown(ctx context.Context, in *struct {
	StopRuns bool `query:"stopRuns" doc:"First stop every live run, and start no other."`
}) error {
	if in.StopRuns {
		if err := a.Halt(ctx); err != nil {
			return err
		}
	}
	a.options.Shutdown()
	return nil
}
