package quickstart

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/engine/clis"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

// findAgent sets the result's agent, or returns the fields of one to hire.
func (s *Starter) findAgent(ctx context.Context, req Request, result *Result) (hire model.Edit[model.AgentFields], err error) {
	staff, err := model.All(func(page model.Page) (model.List[model.Agent], error) {
		return s.Store.Agents(ctx, result.Company.ID, page)
	})
	if err != nil {
		return nil, err
	}
	fitting := slices.DeleteFunc(slices.Clone(staff), func(a model.Agent) bool { return !fits(a, req, result.Workspace.ID) })
	slices.SortStableFunc(fitting, func(a, b model.Agent) int { return rank(a, result.Workspace.ID) - rank(b, result.Workspace.ID) })
	if req.AgentID != "" && len(fitting) == 0 {
		return nil, model.Errorf(model.Invalid, "That agent is paused, terminated or another company's, or does not have the connector, model and autonomy that were asked for.")
	}
	probe := prober{registry: s.CLIs}
	for _, agent := range fitting {
		if probe.usable(ctx, agent.ConnectorID) {
			result.Agent = agent
			return nil, nil
		}
	}
	if req.AgentID == "" {
		hire, err = s.hire(ctx, req, staff, &probe)
		if hire != nil || err != nil {
			return hire, err
		}
	}
	return nil, probe.refusal()
}

// fits reports whether an agent may take the request. Unasked, its reviewer never does,
// and a script does only in its own folder, since nothing says what it would do in another.
func fits(a model.Agent, req Request, workspaceID string) bool {
	return (a.Status == model.AgentIdle || a.Status == model.AgentRunning) &&
		cmp.Or(req.AgentID, a.ID) == a.ID && cmp.Or(req.ConnectorID, a.ConnectorID) == a.ConnectorID &&
		cmp.Or(req.Model, a.Model) == a.Model && cmp.Or(req.Autonomy, a.Autonomy) == a.Autonomy &&
		(req.AgentID != "" || a.ID != req.ReviewerAgentID) &&
		(req.AgentID != "" || len(a.Command) == 0 || a.WorkspaceID != nil && *a.WorkspaceID == workspaceID)
}

// rank puts first the folder's own agents, then the safest that can work, then idle ones.
func rank(a model.Agent, workspaceID string) (penalty int) {
	if a.WorkspaceID == nil || *a.WorkspaceID != workspaceID {
		penalty += 10
	}
	if a.Status != model.AgentIdle {
		penalty++
	}
	return penalty + 2*slices.Index([]connectors.Autonomy{connectors.Sandboxed, connectors.Ask, connectors.Auto, connectors.ReadOnly}, a.Autonomy)
}

// hire returns the fields of an agent on the first CLI that is usable, if any is.
func (s *Starter) hire(ctx context.Context, req Request, staff []model.Agent, probe *prober) (model.Edit[model.AgentFields], error) {
	stored, err := s.connectors(ctx)
	if err != nil {
		return nil, err
	}
	ownProgram := slices.ContainsFunc(stored, func(c model.Connector) bool { return c.ID == req.ConnectorID && c.TakesCommand() })
	candidates := slices.DeleteFunc(stored, func(c model.Connector) bool { return c.TakesCommand() || cmp.Or(req.ConnectorID, c.ID) != c.ID })
	if len(candidates) == 0 && !ownProgram {
		return nil, model.ErrorAt("connectorId", "must be that of an agent CLI.",
			model.Errorf(model.Invalid, "connectorId: there is no connector %q for an agent CLI.", req.ConnectorID))
	}
	for _, connector := range candidates {
		if probe.usable(ctx, connector.ID) {
			return engineerOn(connector, req, staff), nil
		}
	}
	return nil, nil
}

func engineerOn(connector model.Connector, req Request, staff []model.Agent) model.Edit[model.AgentFields] {
	return func(a *model.AgentFields) error {
		a.Name, a.Role = freeName(connector.Name, staff), "engineer"
		a.ConnectorID, a.Model, a.Autonomy = connector.ID, req.Model, cmp.Or(req.Autonomy, a.Autonomy)
		return nil
	}
}

func (s *Starter) connectors(ctx context.Context) ([]model.Connector, error) {
	return model.All(func(page model.Page) (model.List[model.Connector], error) { return s.Store.Connectors(ctx, page) })
}

// Usable returns the ids of the agent CLIs' connectors that are ready.
func (s *Starter) Usable(ctx context.Context) (ids []string, err error) {
	stored, err := s.connectors(ctx)
	if err != nil {
		return nil, err
	}
	probe := prober{registry: s.CLIs}
	for _, connector := range stored {
		if !connector.TakesCommand() && probe.usable(ctx, connector.ID) {
			ids = append(ids, connector.ID)
		}
	}
	return ids, nil
}

func freeName(base string, staff []model.Agent) string {
	name := base
	for n := 2; slices.ContainsFunc(staff, func(a model.Agent) bool { return strings.EqualFold(a.Name, name) }); n++ {
		name = fmt.Sprintf("%s %d", base, n)
	}
	return name
}

// prober asks about each connector once, and keeps what is wrong with them.
type prober struct {
	registry *clis.Registry
	verdicts map[string]bool
	faults   []string
}

// usable is true also for a connector that only waits for its rate limit.
func (p *prober) usable(ctx context.Context, id string) bool {
	if verdict, known := p.verdicts[id]; known {
		return verdict
	}
	view, err := p.registry.Current(ctx, id)
	verdict := err == nil && view.TakesTasks()
	switch {
	case err != nil:
		p.faults = append(p.faults, err.Error())
	case view.Status == clis.AuthRequired:
		p.faults = slices.Insert(p.faults, 0, view.Detail)
	case !verdict:
		p.faults = append(p.faults, view.Detail)
	}
	if p.verdicts == nil {
		p.verdicts = map[string]bool{}
	}
	p.verdicts[id] = verdict
	return verdict
}

func (p *prober) refusal() error {
	if len(p.faults) == 0 {
		return model.Errorf(model.Conflict, "No process or ACP agent works in this folder. Choose one by its name, or add one with its command first.")
	}
	return model.Errorf(model.Conflict, "No agent CLI is ready.\n  %s", strings.Join(p.faults, "\n  "))
}
