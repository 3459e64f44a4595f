package engine

import (
	"context"
	"maps"
	"slices"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

// bindSecrets gives a run its agent's secrets, over those of its connector.
func (s *supervisor) bindSecrets(ctx context.Context, a model.Assignment, spec *worker.Spec) error {
	bound, err := s.CLIs.Bound(ctx, model.Holder{AgentID: a.Agent.ID})
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(bound)) {
		spec.Request.Program = spec.Request.Program.With(name + "=" + bound[name])
	}
	spec.Request.Program = spec.Request.Program.BypassingProxyFor(s.URL)
	if cause, fix := clis.GatewayWithoutKey(a.Connector, spec.Request); cause != "" {
		return &refusalError{model.ReasonStartFailed, cause, fix}
	}
	if cause, fix := clis.KeyWithoutGateway(a.Connector, spec.Request); cause != "" {
		return &refusalError{model.ReasonStartFailed, cause, fix}
	}
	return s.CLIs.Hide(spec.Secrets)
}

// RedactorOfRun returns what removes secrets from what a live run sends to the app.
func (e *Engine) RedactorOfRun(ctx context.Context, run model.Run) (*worker.Redactor, error) {
	redactor, err := e.CLIs.RedactorOf(ctx, run)
	if err != nil {
		return nil, err
	}
	return redactor, e.pool.Handle(run.ID, run.Attempt).RecogniseSecrets(redactor)
}
