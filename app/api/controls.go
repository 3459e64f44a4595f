package api

import (
	"context"

	"github.com/agentco/agentco/app/engine"
	"github.com/agentco/agentco/db/model"
)

func (a *api) controlRoutes() {
	s := a.Store
	controls(a, "agents", "agent", "Stop its run, and give it no more work", s.ControlAgent, s.Agent,
		func(run model.Run, id string) bool { return run.AgentID != nil && *run.AgentID == id })
	controls(a, "companies", "company", "Stop its runs, and archive it", s.ControlCompany, s.Company,
		func(run model.Run, id string) bool { return run.CompanyID == id })
	handle(a, route{"POST /runs/{id}/stop", "stop-run", "Stop a run, and wait until its processes are gone", writers, 0},
		func(ctx context.Context, _ *Ref) (model.Run, error) {
			if err := a.StopRuns(ctx, engine.Stopping{
				Store:  func(ctx context.Context) error { return s.StopRun(ctx, target(ctx)) },
				Covers: func(run model.Run) bool { return run.ID == target(ctx) },
			}); err != nil {
				return model.Run{}, err
			}
			return s.Run(ctx, target(ctx))
		})
	handleEmpty(a, route{"POST /stop-all", "stop-all", "Pause every company, stop every run and preview, and wait until their processes are gone", writers, 0},
		func(ctx context.Context, _ *struct{}) error { return a.StopAll(ctx) })
}

func controls[R any](a *api, plural, noun, termination string, control func(context.Context, string, model.Control) error,
	get func(context.Context, string) (R, error), owns func(run model.Run, id string) bool) {
	for verb, summary := range map[model.Control]string{
		model.Pause:     "Start no new run, and let the live ones finish",
		model.Stop:      "Pause it, and stop its live runs",
		model.Resume:    "Let it work again, also on the tasks that its stop cut short",
		model.Terminate: termination,
	} {
		handle(a, route{"POST /" + plural + "/{id}/" + string(verb), string(verb) + "-" + noun, summary, writers, 0},
			func(ctx context.Context, _ *Ref) (record R, err error) {
				change := func(ctx context.Context) error { return control(ctx, target(ctx), verb) }
				if verb == model.Stop || verb == model.Terminate {
					err = a.StopRuns(ctx, engine.Stopping{Store: change, Covers: func(run model.Run) bool { return owns(run, target(ctx)) }})
				} else {
					err = change(ctx)
				}
				if err != nil {
					return record, err
				}
				return get(ctx, target(ctx))
			})
	}
}
