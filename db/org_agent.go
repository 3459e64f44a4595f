package db

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// liveRunsOf is followed by the id of an agent.
const liveRunsOf = "runs INDEXED BY runs_live_by_agent WHERE ended_at IS NULL AND agent_id = "

var Agents = NewTable[model.Agent]("agents", "agent", `SELECT r.*, live.id AS current_run_id, live.task_id AS current_task_id,
		(SELECT json_group_array(id ORDER BY seq) FROM `+liveRunsOf+`r.id) AS live_run_ids
		FROM agents r LEFT JOIN runs live ON live.seq = (SELECT min(seq) FROM `+liveRunsOf+`r.id)`).WithFill(func(_ *Tx, a *model.Agent) error {
	if a.Status == model.AgentIdle && a.CurrentRunID != nil {
		a.Status = model.AgentRunning
	}
	return nil
})

// Agent returns one agent.
func (s *Store) Agent(ctx context.Context, id string) (model.Agent, error) {
	return Agents.Read(ctx, s, id)
}

// Agents lists a company's agents, oldest first.
func (s *Store) Agents(ctx context.Context, companyID string, page model.Page) (model.List[model.Agent], error) {
	return Agents.Page(ctx, s, InCompany(companyID), page)
}

// AgentsOn returns the agents of every company that work on a connector.
func (s *Store) AgentsOn(ctx context.Context, connectorID string) ([]model.Agent, error) {
	return Reading(ctx, s, func(t *Tx) ([]model.Agent, error) {
		return Agents.Where(t, "r.connector_id = ? AND r.status <> 'terminated' ORDER BY r.seq", connectorID)
	})
}

// CreateAgent stores a new agent.
func (s *Store) CreateAgent(ctx context.Context, companyID string, edit model.Edit[model.AgentFields]) (model.Agent, error) {
	return Creating(ctx, s, companyID, model.NewAgent(companyID), edit, (*Tx).SaveAgent)
}

// UpdateAgent changes an agent. A live run goes on as it was started.
func (s *Store) UpdateAgent(ctx context.Context, id string, edit model.Edit[model.AgentFields]) (model.Agent, error) {
	return Updating(ctx, s, Agents, id, edit, (*Tx).SaveAgent)
}

func (t *Tx) SaveAgent(a model.Agent, edit model.Edit[model.AgentFields]) (model.Agent, error) {
	was, oldModel := a.Status, a.Model
	if err := edit(&a.AgentFields); err != nil {
		return a, err
	}
	if was == model.AgentRunning && a.Status == model.AgentRunning {
		a.Status = model.AgentIdle
	}
	if a.ConnectorID == "" && len(a.Command) > 0 {
		a.ConnectorID = process.Kind
	}
	a.ConnectorID = cmp.Or(a.ConnectorID, model.DefaultConnector)
	if err := model.CheckName("name", &a.Name); err != nil {
		return a, err
	}
	if err := a.CheckStatus(was); err != nil {
		return a, err
	}
	if err := t.checkFallback(&a.AgentFields); err != nil {
		return a, err
	}
	if err := t.defaultAutonomy(&a); err != nil {
		return a, err
	}
	if err := model.CheckEnum("autonomy", a.Autonomy); err != nil {
		return a, err
	}
	if err := cmp.Or(model.CheckModel(&a.Model), model.CheckEffort(&a.Effort)); err != nil {
		return a, err
	}
	if err := t.noteModelChange("agent_id", a.ID, oldModel, a.Model); err != nil {
		return a, err
	}
	if err := t.checkProgram(a.AgentFields); err != nil {
		return a, err
	}
	if err := a.CheckLimits(); err != nil {
		return a, err
	}
	if err := model.CheckBudget("budgetMonthly", a.BudgetMonthlyUSD, a.BudgetMonthlyTokens); err != nil {
		return a, err
	}
	if err := Workspaces.CheckRef(t, "workspaceId", &a.WorkspaceID, a.CompanyID); err != nil {
		return a, err
	}
	if err := Agents.CheckRef(t, "reportsTo", &a.ReportsTo, a.CompanyID); err != nil {
		return a, err
	}
	if err := Agents.checkAncestry(t, "reportsTo", "reports_to", "name", a.ID, a.ReportsTo); err != nil {
		return a, err
	}
	if a.Status == model.AgentTerminated {
		if err := t.stopTerminated(a); err != nil {
			return a, err
		}
	}
	a, err := Agents.Save(t, a.ID, sqlite.ColumnsOf(a.AgentFields).With("company_id", a.CompanyID), "Agent "+a.Name, model.OfCompany(a.CompanyID))
	if err != nil {
		return a, err
	}
	if was == model.AgentPaused && a.Status == model.AgentIdle {
		if err := t.resumeStopped(tasksOfAgent, a.ID); err != nil {
			return a, err
		}
	}
	return a, t.budgetChanged(a.ID)
}

// defaultAutonomy gives a new agent one, unless it has been chosen.
func (t *Tx) defaultAutonomy(a *model.Agent) error {
	if a.ID != "" || a.Autonomy != "" {
		return nil
	}
	connector, err := Connectors.Optional(t, &a.ConnectorID)
	a.Autonomy = connectors.Ask
	if connector != nil && !connector.TakesCommand() && t.Store.HasSandbox != nil && t.Store.HasSandbox() {
		a.Autonomy = connectors.Sandboxed
	}
	return err
}

// stopTerminated stops what a terminated agent is doing, and drops the replies that it owes.
func (t *Tx) stopTerminated(a model.Agent) error {
	why := "It was stopped because " + a.Name + " was terminated."
	for _, id := range a.LiveRunIDs {
		run, err := Runs.Get(t, id)
		if err != nil {
			return err
		}
		if run.Step == model.StepReply {
			err = t.stopRun(run, model.ReasonStopRequested, why)
		} else {
			err = t.stopOperations(run.TaskID, why)
		}
		if err != nil {
			return err
		}
	}
	return t.Exec("DELETE FROM wakes WHERE agent_id = ? AND run_id IS NULL", a.ID)
}

// checkFallback refuses a fallback connector that could not take over.
func (t *Tx) checkFallback(a *model.AgentFields) error {
	a.FallbackConnectorID = model.OrNil(model.OrZero(a.FallbackConnectorID))
	fallback, err := Connectors.Optional(t, a.FallbackConnectorID)
	switch {
	case err != nil || a.FallbackConnectorID == nil:
		return err
	case fallback == nil:
		return model.ErrorAt("fallbackConnectorId", "has been removed. Choose another.",
			model.Errorf(model.Invalid, "fallbackConnectorId: there is no connector %q.", *a.FallbackConnectorID))
	case fallback.ID == a.ConnectorID:
		return model.FieldErrorf("fallbackConnectorId", "is the agent's own CLI. Name another, or none.")
	case fallback.Kind == acp.Kind:
		return model.FieldErrorf("fallbackConnectorId", "is %s, which needs a command of its own. Name an agent CLI.", fallback.ID)
	}
	own, err := Connectors.Optional(t, &a.ConnectorID)
	switch {
	case err != nil:
		return err
	case fallback.Kind == process.Kind || own != nil && own.Kind == process.Kind:
		return model.FieldErrorf("fallbackConnectorId", "is for one agent CLI to stand in for another, and not for process agents.")
	}
	return model.ErrorAt("fallbackModel", "", model.CheckModel(&a.FallbackModel))
}

// checkProgram refuses an unknown connector, and a command that does not fit the connector.
func (t *Tx) checkProgram(a model.AgentFields) error {
	connector, err := Connectors.Optional(t, &a.ConnectorID)
	if err != nil {
		return err
	}
	if connector == nil {
		known, err := sqlite.All[string](t, "SELECT id FROM connectors ORDER BY seq")
		if err != nil {
			return err
		}
		return model.ErrorAt("connectorId", "has been removed. Choose another.",
			model.Errorf(model.Invalid, "connectorId: there is no connector %q. Use one of %s.", a.ConnectorID, strings.Join(known, ", ")))
	}
	switch ownProgram, missing := connector.TakesCommand(), len(a.Command) == 0 || a.Command[0] == ""; {
	case connector.Kind == acp.Kind && missing:
		return model.ErrorAt("command", "is required: the program and the arguments that make it speak ACP.",
			model.Errorf(model.Invalid, `command is required for an ACP agent: the program and arguments that make it speak the protocol, such as ["gemini", "--acp"].`))
	case ownProgram && missing:
		return model.ErrorAt("command", "is required: the program and its arguments.",
			model.Errorf(model.Invalid, `command is required for a process agent: its program and arguments, such as ["sh", "work.sh"].`))
	case !ownProgram && len(a.Command) > 0:
		return model.FieldErrorf("command", "is only for process and ACP agents. Leave it empty, and set the path of %s on connector %s.", connector.Name, connector.ID)
	case slices.ContainsFunc(a.Command, func(arg string) bool { return strings.ContainsRune(arg, 0) }):
		return model.FieldErrorf("command", "contains a NUL character, which no program can be given.")
	}
	return nil
}

// RemoveAgent deletes an agent that is not working. Its reports move up to its
// manager, its tasks lose their assignee, and its runs stay on record.
func (s *Store) RemoveAgent(ctx context.Context, id string) error {
	return Removing(ctx, s, Agents, id, (*Tx).removeAgent)
}

func (t *Tx) removeAgent(a model.Agent) error {
	id := a.ID
	if err := t.withdrawApprovals("r.company_id = ? AND r.subject_id = ?", a.CompanyID, id); err != nil {
		return err
	}
	if err := t.RefuseIfAny(model.Busy, liveTaskKeys+"r.agent_id = ?", id, "%s is working on %s. Stop that first.", a.Name); err != nil {
		return err
	}
	if err := t.Exec("UPDATE agents SET reports_to = ? WHERE reports_to = ?", a.ReportsTo, id); err != nil {
		return err
	}
	// An open task keeps the folder that it had through its agent.
	if err := t.Exec(`UPDATE tasks SET workspace_id = ? WHERE assignee_agent_id = ? AND workspace_id IS NULL AND status `+IsOpen+`
					AND NOT EXISTS (SELECT 1 FROM projects WHERE id = tasks.project_id AND workspace_id IS NOT NULL)`, a.WorkspaceID, id); err != nil {
		return err
	}
	return Agents.Remove(t, id, "Agent "+a.Name, model.OfCompany(a.CompanyID))
}
