package db

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
	"github.com/agentco/agentco/connectors/process"
)

// AgentStatus says whether an agent works or can take work.
type AgentStatus string

// The statuses of an agent.
const (
	AgentIdle       AgentStatus = "idle"
	AgentRunning    AgentStatus = "running"
	AgentPaused     AgentStatus = "paused"
	AgentTerminated AgentStatus = "terminated"
	// AgentPendingApproval is that of a proposed hire. Only the answer to its approval changes it.
	AgentPendingApproval AgentStatus = "pending_approval"
)

// AgentFields are the fields of an agent that can be set.
type AgentFields struct {
	Name                string              `json:"name"`
	Role                string              `json:"role"`
	Title               string              `json:"title"`
	ReportsTo           *string             `json:"reportsTo" doc:"The id of its manager."`
	Capabilities        string              `json:"capabilities"`
	Instructions        string              `json:"instructions"`
	ConnectorID         string              `json:"connectorId" doc:"By default process if there is a command, else claude_local."`
	Command             Strings             `json:"command" doc:"A process or ACP agent's program and arguments. Setting it takes the admin scope."`
	Model               string              `json:"model" doc:"Empty for the connector's default."`
	FallbackConnectorID *string             `json:"fallbackConnectorId" doc:"Takes its runs while its own connector is rate limited."`
	FallbackModel       string              `json:"fallbackModel" doc:"Empty for that connector's default."`
	BudgetMonthlyUSD    *float64            `json:"budgetMonthlyUsd" doc:"What it may spend in a calendar month; null for no limit."`
	BudgetMonthlyTokens *int64              `json:"budgetMonthlyTokens" doc:"The same in input and output tokens."`
	HeartbeatSeconds    *int64              `json:"heartbeatSeconds" doc:"How often it is shown what is new for it, if anything is; null for never."`
	WorkspaceID         *string             `json:"workspaceId"`
	Autonomy            connectors.Autonomy `json:"autonomy" enum:"read_only,ask,auto"`
	AutoResume          bool                `json:"autoResume" doc:"Resume an interrupted task unasked, at most three times in a row."`
	Published           bool                `json:"published" doc:"Serve it over A2A at /a2a/{id}, with a card that needs no token."`
	TimeLimitSeconds    int64               `json:"timeLimitSeconds" doc:"The longest that a run may take; by default 4 hours."`
	IdleLimitSeconds    int64               `json:"idleLimitSeconds" doc:"The longest that a run may be silent; by default 30 minutes."`
	SessionMaxRuns      *int64              `json:"sessionMaxRuns" doc:"Rotate a session after this many runs; null for the connector's default."`
	SessionMaxTokens    *int64              `json:"sessionMaxTokens"`
	SessionMaxAgeHours  *int64              `json:"sessionMaxAgeHours"`
	Status              AgentStatus         `json:"status" enum:"idle,running,paused,pending_approval,terminated" doc:"Can be set to idle, paused (no new run) or terminated (which also stops its run)."`
}

// Agent is a member of a company: a CLI or program with a role.
type Agent struct {
	Record
	AgentFields
	CompanyID     string  `json:"companyId"`
	CurrentRunID  *string `json:"currentRunId"`
	CurrentTaskID *string `json:"currentTaskId"`
}

const (
	defaultConnector = "claude_local"
	defaultTimeLimit = 4 * time.Hour
	defaultIdleLimit = 30 * time.Minute
	maxLimitSeconds  = 366 * 24 * 60 * 60
)

var agents = table[Agent]{
	name: "agents", noun: "agent",
	query: `SELECT r.*, live.id AS current_run_id, live.task_id AS current_task_id
		FROM agents r LEFT JOIN runs live ON live.agent_id = r.id AND live.ended_at IS NULL`,
	fill: func(_ *tx, a *Agent) error {
		if a.Status == AgentIdle && a.CurrentRunID != nil {
			a.Status = AgentRunning
		}
		return nil
	},
}

// Agent returns one agent.
func (s *Store) Agent(ctx context.Context, id string) (Agent, error) { return agents.read(ctx, s, id) }

// Agents lists a company's agents, oldest first.
func (s *Store) Agents(ctx context.Context, companyID string, page Page) (List[Agent], error) {
	return agents.page(ctx, s, inCompany(companyID), page)
}

// AgentsOn returns the agents of every company that work on a connector.
func (s *Store) AgentsOn(ctx context.Context, connectorID string) ([]Agent, error) {
	return reading(ctx, s, func(t *tx) ([]Agent, error) {
		return agents.where(t, "r.connector_id = ? AND r.status <> 'terminated' ORDER BY r.seq", connectorID)
	})
}

// CreateAgent stores a new agent.
func (s *Store) CreateAgent(ctx context.Context, companyID string, edit Edit[AgentFields]) (Agent, error) {
	return creating(ctx, s, companyID, newAgent(companyID), edit, (*tx).saveAgent)
}

func newAgent(companyID string) Agent {
	return Agent{CompanyID: companyID, AgentFields: AgentFields{
		Autonomy: connectors.Ask, Status: AgentIdle,
		TimeLimitSeconds: int64(defaultTimeLimit.Seconds()), IdleLimitSeconds: int64(defaultIdleLimit.Seconds()),
	}}
}

// UpdateAgent changes an agent. A live run goes on as it was started.
func (s *Store) UpdateAgent(ctx context.Context, id string, edit Edit[AgentFields]) (Agent, error) {
	return updating(ctx, s, agents, id, edit, (*tx).saveAgent)
}

func (t *tx) saveAgent(a Agent, edit Edit[AgentFields]) (Agent, error) {
	was := a.Status
	if err := edit(&a.AgentFields); err != nil {
		return a, err
	}
	if was == AgentRunning && a.Status == AgentRunning {
		a.Status = AgentIdle
	}
	if a.ConnectorID == "" && len(a.Command) > 0 {
		a.ConnectorID = process.Kind
	}
	a.ConnectorID = cmp.Or(a.ConnectorID, defaultConnector)
	if err := checkName("name", &a.Name); err != nil {
		return a, err
	}
	if err := a.checkStatus(was); err != nil {
		return a, err
	}
	if err := t.checkFallback(&a.AgentFields); err != nil {
		return a, err
	}
	if err := checkOneOf("autonomy", a.Autonomy, connectors.ReadOnly, connectors.Ask, connectors.Auto); err != nil {
		return a, err
	}
	if err := checkModel(&a.Model); err != nil {
		return a, err
	}
	if err := t.checkProgram(a.AgentFields); err != nil {
		return a, err
	}
	if err := a.checkLimits(); err != nil {
		return a, err
	}
	if err := checkBudget("budgetMonthly", a.BudgetMonthlyUSD, a.BudgetMonthlyTokens); err != nil {
		return a, err
	}
	if err := workspaces.checkRef(t, "workspaceId", &a.WorkspaceID, a.CompanyID); err != nil {
		return a, err
	}
	if err := agents.checkRef(t, "reportsTo", &a.ReportsTo, a.CompanyID); err != nil {
		return a, err
	}
	if err := agents.checkAncestry(t, "reportsTo", "reports_to", "name", a.ID, a.ReportsTo); err != nil {
		return a, err
	}
	if a.Status == AgentTerminated {
		if err := t.dismiss(a); err != nil {
			return a, err
		}
	}
	a, err := agents.save(t, a.ID, columnsOf(a.AgentFields).with("company_id", a.CompanyID), "Agent "+a.Name, ofCompany(a.CompanyID))
	if err == nil && was == AgentPaused && a.Status == AgentIdle {
		err = t.resumeStopped(tasksOfAgent, a.ID)
	}
	if err != nil {
		return a, err
	}
	return a, t.budgetChanged(a.ID)
}

func (a *Agent) checkStatus(was AgentStatus) error {
	switch {
	case was != AgentPendingApproval:
		return checkOneOf("status", a.Status, AgentIdle, AgentPaused, AgentTerminated)
	case a.Status != was:
		return Errorf(Conflict, "%s is a proposed hire. Approve or deny that in the inbox first.", a.Name)
	default:
		return nil
	}
}

// dismiss stops what a terminated agent is doing, and drops the replies that it owes.
func (t *tx) dismiss(a Agent) error {
	why := "It was stopped because " + a.Name + " was terminated."
	run, err := runs.optional(t, a.CurrentRunID)
	switch {
	case run == nil:
	case run.Step == StepReply:
		err = t.stopRun(*run, ReasonStopRequested, why)
	default:
		err = t.stopOperations(run.TaskID, why)
	}
	if err != nil {
		return err
	}
	return t.exec("DELETE FROM wakes WHERE agent_id = ? AND run_id IS NULL", a.ID)
}

// checkFallback refuses a fallback connector that could not take over.
func (t *tx) checkFallback(a *AgentFields) error {
	a.FallbackConnectorID = orNull(orZero(a.FallbackConnectorID))
	fallback, err := connectorTable.optional(t, a.FallbackConnectorID)
	switch {
	case err != nil || a.FallbackConnectorID == nil:
		return err
	case fallback == nil:
		return Errorf(Invalid, "fallbackConnectorId: there is no connector %q.", *a.FallbackConnectorID)
	case fallback.ID == a.ConnectorID:
		return Errorf(Invalid, "fallbackConnectorId is the agent's own connector. Name another, or none.")
	case fallback.Kind == acp.Kind:
		return Errorf(Invalid, "fallbackConnectorId is %s, which needs a command of its own. Name the connector of an agent CLI.", fallback.ID)
	}
	own, err := connectorTable.optional(t, &a.ConnectorID)
	switch {
	case err != nil:
		return err
	case fallback.Kind == process.Kind || own != nil && own.Kind == process.Kind:
		return Errorf(Invalid, "fallbackConnectorId is for one agent CLI to stand in for another, and not for process agents.")
	}
	return checkModel(&a.FallbackModel)
}

// checkProgram refuses an unknown connector, and a command that does not fit the connector.
func (t *tx) checkProgram(a AgentFields) error {
	connector, err := connectorTable.optional(t, &a.ConnectorID)
	if err != nil {
		return err
	}
	if connector == nil {
		known, err := all[string](t, "SELECT id FROM connectors ORDER BY seq")
		if err != nil {
			return err
		}
		return Errorf(Invalid, "connectorId: there is no connector %q. Use one of %s.", a.ConnectorID, strings.Join(known, ", "))
	}
	switch ownProgram, missing := connector.TakesCommand(), len(a.Command) == 0 || a.Command[0] == ""; {
	case connector.Kind == acp.Kind && missing:
		return Errorf(Invalid, `command is required for an ACP agent: the program and arguments that make it speak the protocol, such as ["gemini", "--acp"].`)
	case ownProgram && missing:
		return Errorf(Invalid, `command is required for a process agent: its program and arguments, such as ["sh", "work.sh"].`)
	case !ownProgram && len(a.Command) > 0:
		return Errorf(Invalid, "command is only for process and ACP agents. Leave it empty, and set the path of %s on connector %s.", connector.Name, connector.ID)
	case slices.ContainsFunc(a.Command, func(arg string) bool { return strings.ContainsRune(arg, 0) }):
		return Errorf(Invalid, "command contains a NUL character, which no program can be given.")
	}
	return nil
}

func (a *Agent) checkLimits() error {
	for _, limit := range []struct {
		field string
		value *int64
		most  int64
	}{
		{"timeLimitSeconds", &a.TimeLimitSeconds, maxLimitSeconds},
		{"idleLimitSeconds", &a.IdleLimitSeconds, maxLimitSeconds},
		{"heartbeatSeconds", a.HeartbeatSeconds, maxLimitSeconds},
		{"sessionMaxRuns", a.SessionMaxRuns, 1e6},
		{"sessionMaxTokens", a.SessionMaxTokens, 1e12},
		{"sessionMaxAgeHours", a.SessionMaxAgeHours, 1e6},
	} {
		if limit.value != nil && (*limit.value < 1 || *limit.value > limit.most) {
			return Errorf(Invalid, "%s is %d, and must be between 1 and %d.", limit.field, *limit.value, limit.most)
		}
	}
	return nil
}

// RemoveAgent deletes an agent that is not working. Its reports move up to its
// manager, its tasks lose their assignee, and its runs stay on record.
func (s *Store) RemoveAgent(ctx context.Context, id string) error {
	return removing(ctx, s, agents, id, (*tx).removeAgent)
}

func (t *tx) removeAgent(a Agent) error {
	id := a.ID
	if err := t.withdraw("r.company_id = ? AND r.subject_id = ?", a.CompanyID, id); err != nil {
		return err
	}
	if err := t.refuseIfAny(Busy, liveTaskKeys+"r.agent_id = ?", id, "%s is working on %s. Stop that first.", a.Name); err != nil {
		return err
	}
	if err := t.exec("UPDATE agents SET reports_to = ? WHERE reports_to = ?", a.ReportsTo, id); err != nil {
		return err
	}
	// An open task keeps the folder that it had through its agent.
	if err := t.exec(`UPDATE tasks SET workspace_id = ? WHERE assignee_agent_id = ? AND workspace_id IS NULL AND status `+isOpen+`
					AND NOT EXISTS (SELECT 1 FROM projects WHERE id = tasks.project_id AND workspace_id IS NOT NULL)`, a.WorkspaceID, id); err != nil {
		return err
	}
	return agents.remove(t, id, "Agent "+a.Name, ofCompany(a.CompanyID))
}
