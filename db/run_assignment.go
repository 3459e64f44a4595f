package db

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

const (
	assignedComments = 200
	assignedRelated  = 100
)

// Assignment returns what a queued run is to do.
func (s *Store) Assignment(ctx context.Context, run model.Run) (model.Assignment, error) {
	return Reading(ctx, s, func(t *Tx) (model.Assignment, error) {
		var a model.Assignment
		if err := t.addTask(&a, run); err != nil {
			return a, err
		}
		if err := t.addAgent(&a, run); err != nil {
			return a, err
		}
		if err := t.addFolder(&a, run); err != nil {
			return a, err
		}
		if err := t.addConfinement(&a, run); err != nil {
			return a, err
		}
		if err := t.addLimits(&a, run); err != nil {
			return a, err
		}
		if err := t.addEarlierRounds(&a, run); err != nil {
			return a, err
		}
		if err := t.addNotes(&a, run); err != nil {
			return a, err
		}
		err := t.addConversation(&a, run)
		return a, err
	})
}

// addTask adds a run's task, and what has come of it and of the tasks around it.
func (t *Tx) addTask(a *model.Assignment, run model.Run) error {
	var err error
	a.Brief, err = t.brief(run)
	if err != nil {
		return err
	}
	a.Earlier, err = t.exchangesBefore(a.Task)
	if err != nil {
		return err
	}
	a.Review, err = t.reviewOf(run.OperationID)
	if err != nil {
		return err
	}
	a.Submission, err = Submissions.Optional(t, a.Task.SubmissionID)
	if err != nil {
		return err
	}
	a.Previous, err = Runs.Find(t, "r.task_id = ? AND r.seq < ? AND r.kind = 'work' AND r.rewind_id IS NULL ORDER BY r.seq DESC", run.TaskID, run.Seq)
	if err != nil {
		return err
	}
	return t.addRelated(a, run)
}

// addAgent adds who does a run, with its manager and its team.
func (t *Tx) addAgent(a *model.Assignment, run model.Run) error {
	var err error
	a.Connector, err = Connectors.Get(t, run.ConnectorID)
	if err != nil {
		return err
	}
	agent, err := Agents.Optional(t, cmp.Or(run.AgentID, a.Task.AssigneeAgentID))
	if err != nil {
		return err
	}
	a.Agent = model.NewAgent(run.CompanyID)
	if agent != nil {
		a.Agent = *agent
	}
	if run.AgentID == nil {
		a.Agent.AgentFields = model.AgentFields{TimeLimitSeconds: a.Agent.TimeLimitSeconds, IdleLimitSeconds: a.Agent.IdleLimitSeconds}
		return nil
	}
	a.Manager, err = Agents.Optional(t, a.Agent.ReportsTo)
	if err != nil {
		return err
	}
	a.HasColleagues, err = sqlite.Scalar[bool](t, "SELECT EXISTS (SELECT 1 FROM agents WHERE company_id = ? AND id <> ?)", run.CompanyID, run.AgentID)
	if err != nil {
		return err
	}
	a.Team, err = sqlite.All[model.Colleague](t, `SELECT name, coalesce(nullif(title, ''), role) AS job, capabilities FROM agents
		WHERE reports_to = ? AND status <> 'terminated' ORDER BY seq LIMIT ?`, run.AgentID, assignedRelated)
	return err
}

// addFolder adds where a run works.
func (t *Tx) addFolder(a *model.Assignment, run model.Run) error {
	var err error
	a.Workspace, err = Workspaces.Optional(t, run.WorkspaceID)
	if err != nil {
		return err
	}
	a.Worktree, err = worktrees.Find(t, "r.id = ? AND r.folder = ? AND NOT r.removed", run.TaskID, run.Folder)
	return err
}

// addConfinement adds whether a run gets a sandbox. An agent's run goes by its agent. A
// command goes by the task's assignee, and by whoever did the last work, whose files it runs.
func (t *Tx) addConfinement(a *model.Assignment, run model.Run) error {
	agentID, runID := run.AgentID, run.ID
	if run.AgentID == nil {
		agentID, runID = a.Task.AssigneeAgentID, model.OrZero(a.Previous).ID
	} else if run.Step == model.StepWork {
		agentID = nil // The run has the autonomy with which it was claimed.
	}
	agents, err := sqlite.All[struct {
		Autonomy connectors.Autonomy
		Kind     string
	}](t, `SELECT a.autonomy, c.kind FROM agents a JOIN connectors c ON c.id = a.connector_id WHERE a.id = ?1
		UNION ALL SELECT r.autonomy, c.kind FROM runs r JOIN connectors c ON c.id = r.connector_id WHERE r.id = ?2`,
		agentID, runID)
	if err != nil {
		return err
	}
	for _, agent := range agents {
		isCLI := !model.Connector{Kind: agent.Kind}.TakesCommand()
		a.Confinement = max(a.Confinement, model.ConfinementOf(run.Step, agent.Autonomy, isCLI))
	}
	a.ConfinedAuthor = model.OrZero(a.Previous).Sandboxed
	a.RefusedHosts, err = t.refusedHosts(run)
	return err
}

// addLimits adds what an agent's run may do and spend, and how long it may take.
func (t *Tx) addLimits(a *model.Assignment, run model.Run) error {
	if run.AgentID == nil {
		return nil
	}
	a.Autonomy = run.Autonomy
	a.TimeLimit = time.Duration(a.Agent.TimeLimitSeconds) * time.Second
	if run.Deadline != nil {
		a.TimeLimit = min(a.TimeLimit, run.Deadline.Time().Sub(t.Now.Time()))
	}
	limits, err := t.limitsOver(run.CompanyID, run.AgentID, run.ForTask())
	a.Allowance = model.AllowanceUnder(limits)
	return err
}

// addConversation adds a run's session, and what was said that it has not seen.
func (t *Tx) addConversation(a *model.Assignment, run model.Run) error {
	session, err := sessions.Optional(t, run.SessionID)
	if err != nil {
		return err
	}
	a.Session = model.OrZero(session)
	a.Call, err = t.replyRequestOf(run)
	if err != nil {
		return err
	}
	a.HasMessages, err = sqlite.Scalar[bool](t, "SELECT EXISTS (SELECT 1 FROM messages WHERE company_id = ?)", run.CompanyID)
	if err != nil {
		return err
	}
	var resumed model.Session
	if a.Session.CLISessionID != "" {
		resumed = a.Session
	}
	a.Comments, err = comments.Where(t, `r.task_id = ? AND r.seq > ?
		AND NOT EXISTS (SELECT 1 FROM runs WHERE id = r.delivered_run_id AND session_id = ?) ORDER BY r.seq DESC LIMIT ?`,
		run.TaskID, resumed.CommentsSeen, resumed.ID, assignedComments)
	slices.Reverse(a.Comments)
	return err
}
