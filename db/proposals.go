package db

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/acp"
	"github.com/agentco/agentco/connectors/process"
)

// maxRequests is how many things one run can ask of the person.
const maxRequests = 10

// Question is what an agent asks the person.
type Question struct {
	Question string   `json:"question" maxLength:"10000"`
	Options  []string `json:"options,omitempty" maxItems:"10" doc:"Answers to choose from. The person can also write another."`
}

// Hire is an agent that another proposes.
type Hire struct {
	Name         string              `json:"name"`
	Reason       string              `json:"reason" doc:"Why the company needs it."`
	Role         string              `json:"role,omitempty"`
	Title        string              `json:"title,omitempty"`
	Capabilities string              `json:"capabilities,omitempty"`
	Instructions string              `json:"instructions,omitempty"`
	ReportsTo    string              `json:"reportsTo,omitempty" doc:"By default the agent that proposes it."`
	ConnectorID  string              `json:"connectorId,omitempty" doc:"By default that agent's. It cannot be process."`
	Model        string              `json:"model,omitempty"`
	Autonomy     connectors.Autonomy `json:"autonomy,omitempty" enum:"read_only,ask,auto" doc:"By default, and at most, the widest that this agent or one of its reports has."`
}

// ResumeProposal is a manager's advice to let a blocked task go on.
type ResumeProposal struct {
	Reason          string `json:"reason" doc:"What will be different this time."`
	AssigneeAgentID string `json:"assigneeAgentId,omitempty" doc:"Another agent, which starts from the handoff."`
}

// propose stores what a live run asks of the person. fill completes the approval.
func (s *Store) propose(ctx context.Context, runID string, kind ApprovalKind, fill func(*tx, Run, *Approval) error) (Approval, error) {
	return writingOnce(ctx, s, func(t *tx) (Approval, error) {
		run, err := t.speakingRun(runID)
		if err != nil {
			return Approval{}, err
		}
		a := askedBy(run, kind)
		switch err = t.checkRequestsOf(run); {
		case err != nil:
		case run.Step != StepWork && run.Step != StepReply:
			err = Errorf(Conflict, "A %s run cannot ask the person. Say what is unclear in your result.", run.Step)
		default:
			err = fill(t, run, &a)
		}
		if err != nil {
			return a, err
		}
		return t.ask(a)
	})
}

// checkRequestsOf refuses a run that has asked the person all that it may.
func (t *tx) checkRequestsOf(run Run) error {
	asked, err := scalar[int](t, "SELECT count(*) FROM approvals WHERE run_id = ? AND kind <> 'tool'", run.ID)
	if asked >= maxRequests {
		return Errorf(Conflict, "This run has asked the person %d things, which is the limit. End it, and wait for the answers.", maxRequests)
	}
	return err
}

// Ask puts a run's question to the person. Its task waits for the answer once the run has ended.
func (s *Store) Ask(ctx context.Context, runID string, q Question) (Approval, error) {
	return s.propose(ctx, runID, ApprovalQuestion, func(_ *tx, _ Run, a *Approval) error {
		text := strings.TrimSpace(q.Question)
		if a.Title = headline(text); a.Title != text {
			a.Body = text
		}
		if options := slices.DeleteFunc(q.Options, isBlank); len(options) > 0 {
			a.Details = PayloadOf(map[string]any{"options": options})
		}
		return checkGiven("question", text)
	})
}

// ProposeHire stores an agent that does not work until the person approves.
func (s *Store) ProposeHire(ctx context.Context, runID string, hire Hire) (Approval, error) {
	return s.propose(ctx, runID, ApprovalHire, func(t *tx, run Run, a *Approval) error {
		by, err := agents.get(t, *run.AgentID)
		if err == nil {
			err = cmp.Or(checkGiven("reason", hire.Reason), t.checkHire(by, &hire))
		}
		if err != nil {
			return err
		}
		blank := newAgent(run.CompanyID)
		blank.Status = AgentPendingApproval
		hired, err := t.saveAgent(blank, func(f *AgentFields) error {
			f.Name, f.Role, f.Title, f.Capabilities, f.Instructions = hire.Name, hire.Role, hire.Title, hire.Capabilities, hire.Instructions
			f.AutoResume = by.AutoResume
			f.ReportsTo, f.WorkspaceID, f.ConnectorID, f.Model, f.Autonomy = &hire.ReportsTo, by.WorkspaceID, hire.ConnectorID, hire.Model, hire.Autonomy
			return nil
		})
		a.SubjectID, a.Title, a.Body = hired.ID, "Hire "+hired.Name, hire.Reason
		if job := cmp.Or(hired.Title, hired.Role); job != "" {
			a.Title = headline(a.Title + " as " + job)
		}
		return err
	})
}

// checkHire gives a hire its defaults, and refuses one that could do more than the team of the agent that proposes it.
func (t *tx) checkHire(by Agent, hire *Hire) error {
	if hire.ConnectorID == "" && len(by.Command) == 0 {
		hire.ConnectorID, hire.Model = by.ConnectorID, cmp.Or(hire.Model, by.Model)
	}
	levels := []connectors.Autonomy{connectors.ReadOnly, connectors.Ask, connectors.Auto}
	team, err := all[connectors.Autonomy](t, "SELECT autonomy FROM agents WHERE reports_to = ? AND status IN ('idle', 'paused')", by.ID)
	most := slices.MaxFunc(append(team, by.Autonomy), func(a, b connectors.Autonomy) int { return slices.Index(levels, a) - slices.Index(levels, b) })
	hire.ReportsTo, hire.Autonomy = cmp.Or(hire.ReportsTo, by.ID), cmp.Or(hire.Autonomy, most)
	switch {
	case err != nil:
		return err
	case hire.ConnectorID == process.Kind || hire.ConnectorID == acp.Kind:
		return Errorf(Forbidden, "connectorId is %s, and only the person can set the command of such an agent.", hire.ConnectorID)
	case slices.Index(levels, hire.Autonomy) > slices.Index(levels, most):
		return Errorf(Forbidden, "autonomy is %s, which is more than your own team has: %s.", hire.Autonomy, most)
	}
	staff, err := all[string](t, "SELECT name FROM agents WHERE company_id = ? AND status <> 'terminated'", by.CompanyID)
	if err == nil && slices.ContainsFunc(staff, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(hire.Name)) }) {
		return Errorf(Conflict, "The company has an agent called %s already. Give it the work, or choose another name.", hire.Name)
	}
	return err
}

// ProposePlan holds back the subtasks of a run's task until the person has approved its plan.
func (s *Store) ProposePlan(ctx context.Context, runID, plan string) (Approval, error) {
	return s.propose(ctx, runID, ApprovalPlan, func(t *tx, run Run, a *Approval) error {
		if run.Step != StepWork {
			return Errorf(Conflict, "Only the run that works on a task can propose its plan.")
		}
		*a = planOf(run, plan)
		if err := checkGiven("plan", plan); err != nil {
			return err
		}
		if err := t.withdraw("r.task_id = ? AND r.kind = 'plan'", run.TaskID); err != nil {
			return err
		}
		return tasks.update(t, run.TaskID, columns{"needs_plan": true})
	})
}

func planOf(run Run, plan string) Approval {
	a := askedBy(run, ApprovalPlan)
	a.Title, a.Body = "The plan for "+run.TaskKey, plan
	return a
}

// askForPlan proposes a run's result as the plan, if its subtasks need one and it has proposed none.
func (t *tx) askForPlan(run Run) error {
	plan, missing, err := first[string](t, `SELECT coalesce((SELECT summary FROM submissions WHERE run_id = ?2), ?3) FROM tasks WHERE id = ?1 AND needs_plan
		AND EXISTS (SELECT 1 FROM tasks r WHERE `+inPlan+`) AND NOT EXISTS (SELECT 1 FROM approvals WHERE task_id = ?1 AND status = 'pending' AND kind = 'plan')`,
		run.TaskID, run.ID, run.Result)
	if missing {
		_, err = t.ask(planOf(run, plan))
	}
	return err
}

// ProposeResume asks the person to let the blocked task of a reply run go on. Only they can.
func (s *Store) ProposeResume(ctx context.Context, runID string, proposal ResumeProposal) (Approval, error) {
	return s.propose(ctx, runID, ApprovalResume, func(t *tx, run Run, a *Approval) error {
		task, err := tasks.optional(t, orNull(run.TaskID))
		if orZero(task).Status != TaskBlocked {
			return cmp.Or(err, Errorf(Conflict, "This run is not about a blocked task, so there is nothing to resume."))
		}
		a.SubjectID, a.Body = cmp.Or(proposal.AssigneeAgentID, orZero(task.AssigneeAgentID)), proposal.Reason
		if err := cmp.Or(checkGiven("reason", proposal.Reason), t.checkAvailable("assigneeAgentId", a.SubjectID, task.CompanyID)); err != nil {
			return err
		}
		name, err := t.nameOf(AgentActor(a.SubjectID))
		a.Title = "Resume " + task.Key + " with " + name
		return cmp.Or(err, t.withdraw("r.task_id = ? AND r.kind = 'resume'", task.ID))
	})
}

// ReportObstacle notes that a work run cannot finish. If the run then ends well, its task is blocked.
func (s *Store) ReportObstacle(ctx context.Context, runID, reason string) (Run, error) {
	return writingOnce(ctx, s, func(t *tx) (Run, error) {
		run, err := t.decidingRun(runID, StepWork, "report that it is blocked")
		if err = cmp.Or(err, checkGiven("reason", reason)); err != nil {
			return run, err
		}
		if err := t.exec("DELETE FROM submissions WHERE run_id = ?", runID); err != nil {
			return run, err
		}
		return runs.saveSaying(t, runID, columns{"obstacle": strings.TrimSpace(reason)}, run.AgentName+" cannot go on with "+run.TaskKey, run.about())
	})
}

// settleProposal does what follows from the answer to a question, a hire, a plan or a resume.
func (t *tx) settleProposal(a Approval) error {
	approved := a.Status == ApprovalApproved
	var err error
	switch {
	case a.Kind == ApprovalResume:
		return t.settleResume(a)
	case a.Kind == ApprovalHire:
		err = t.settleHire(a.SubjectID, approved)
	case a.Kind == ApprovalPlan && approved:
		err = tasks.update(t, *a.TaskID, columns{"needs_plan": false})
	case a.Kind == ApprovalPlan:
		err = t.cancelDelegated(inPlan+unbegun, *a.TaskID)
	}
	if err != nil {
		return err
	}
	return t.tellAsker(a)
}

func (t *tx) settleHire(agentID string, approved bool) error {
	a, err := agents.get(t, agentID)
	if err != nil {
		return err
	}
	if approved {
		_, err = agents.saveSaying(t, a.ID, columns{"status": AgentIdle}, a.Name+" was hired", ofCompany(a.CompanyID))
		return err
	}
	// What was meant for it would keep its parents waiting for ever.
	if err := t.cancelDelegated("r.assignee_agent_id = ?"+unbegun, a.ID); err != nil {
		return err
	}
	return t.removeAgent(a)
}

func (t *tx) settleResume(a Approval) error {
	task, err := tasks.get(t, *a.TaskID)
	if err != nil {
		return err
	}
	if a.Status == ApprovalDenied {
		return t.remark(task, User, a.Answer)
	}
	if err := t.checkAvailable("The agent", a.SubjectID, a.CompanyID); err != nil {
		return err
	}
	if err := t.remark(task, AgentActor(orZero(a.AgentID)), a.Body); err != nil {
		return err
	}
	if err := t.remark(task, User, a.Answer); err != nil {
		return err
	}
	return t.resumeTask(task, &a.SubjectID)
}

// tellAsker puts an answer where the agent that asked will read it, and wakes that agent if no task will.
func (t *tx) tellAsker(a Approval) error {
	asked := a.Title
	if a.Kind == ApprovalQuestion {
		asked = cmp.Or(a.Body, a.Title)
	}
	text := strings.TrimSpace(fmt.Sprintf("%s:\n\n> %s\n\n%s", a.verdict(), strings.ReplaceAll(asked, "\n", "\n> "), a.Answer))
	task, err := tasks.optional(t, a.TaskID)
	if task != nil {
		err = t.remark(*task, User, text)
	}
	if err != nil || a.HoldsTask || a.AgentID == nil {
		return err
	}
	asker, err := runs.optional(t, a.RunID)
	if err != nil {
		return err
	}
	return t.wake(Wake{
		CompanyID: a.CompanyID, AgentID: *a.AgentID, TaskID: a.TaskID, ChannelID: orZero(asker).ChannelID, ChargedTaskID: orZero(asker).ChargedTaskID,
		Cause: WakeMention, Note: "The person has replied to you. " + text,
	})
}
