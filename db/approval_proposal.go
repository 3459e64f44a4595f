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
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// maxRequests is how many things one run can ask of the person.
const maxRequests = 10

// propose stores what a live run asks of the person. fill completes the approval.
func (s *Store) propose(ctx context.Context, runID string, kind model.ApprovalKind, fill func(*Tx, model.Run, *model.Approval) error) (model.Approval, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Approval, error) {
		run, err := t.activeRun(runID)
		if err != nil {
			return model.Approval{}, err
		}
		a := model.AskedBy(run, kind)
		if err := t.checkRequestsOf(run); err != nil {
			return a, err
		}
		if run.Step != model.StepWork && run.Step != model.StepReply {
			return a, model.Errorf(model.Conflict, "A %s run cannot ask the person. Say what is unclear in your result.", run.Step)
		}
		if err := fill(t, run, &a); err != nil {
			return a, err
		}
		return t.requestApproval(a)
	})
}

// checkRequestsOf refuses a run that has asked the person all that it may.
func (t *Tx) checkRequestsOf(run model.Run) error {
	asked, err := sqlite.Scalar[int](t, "SELECT count(*) FROM approvals WHERE run_id = ? AND kind NOT IN ('tool', 'host')", run.ID)
	if err != nil {
		return err
	}
	if asked >= maxRequests {
		return model.Errorf(model.Conflict, "This run has asked the person %d things, which is the limit. End it, and wait for the answers.", maxRequests)
	}
	return nil
}

// Ask puts a run's question to the person. Its task waits for the answer once the run has ended.
func (s *Store) Ask(ctx context.Context, runID string, q model.Question) (model.Approval, error) {
	return s.propose(ctx, runID, model.ApprovalQuestion, func(_ *Tx, _ model.Run, a *model.Approval) error {
		text := strings.TrimSpace(q.Question)
		a.Title = model.Headline(text)
		if a.Title != text {
			a.Body = text
		}
		if options := slices.DeleteFunc(q.Options, model.IsBlank); len(options) > 0 {
			a.Details = model.PayloadOf(map[string]any{"options": options})
		}
		return model.CheckGiven("question", text)
	})
}

// ProposeHire stores an agent that does not work until the person approves.
func (s *Store) ProposeHire(ctx context.Context, runID string, hire model.Hire) (model.Approval, error) {
	return s.propose(ctx, runID, model.ApprovalHire, func(t *Tx, run model.Run, a *model.Approval) error {
		by, err := Agents.Get(t, *run.AgentID)
		if err != nil {
			return err
		}
		if err := model.CheckGiven("reason", hire.Reason); err != nil {
			return err
		}
		if err := t.checkHire(by, &hire); err != nil {
			return err
		}
		blank := model.NewAgent(run.CompanyID)
		blank.Status = model.AgentPendingApproval
		hired, err := t.SaveAgent(blank, func(f *model.AgentFields) error {
			f.Name, f.Role, f.Title, f.Capabilities, f.Instructions = hire.Name, hire.Role, hire.Title, hire.Capabilities, hire.Instructions
			f.AutoResume = by.AutoResume
			f.ReportsTo, f.WorkspaceID, f.ConnectorID, f.Model, f.Autonomy = &hire.ReportsTo, by.WorkspaceID, hire.ConnectorID, hire.Model, hire.Autonomy
			return nil
		})
		if err != nil {
			return err
		}
		a.SubjectID, a.Title, a.Body = hired.ID, "Hire "+hired.Name, hire.Reason
		if job := cmp.Or(hired.Title, hired.Role); job != "" {
			a.Title = model.Headline(a.Title + " as " + job)
		}
		return nil
	})
}

// checkHire gives a hire its defaults, and refuses one that could do more than the team of the agent that proposes it.
func (t *Tx) checkHire(by model.Agent, hire *model.Hire) error {
	if hire.ConnectorID == "" && len(by.Command) == 0 {
		hire.ConnectorID, hire.Model = by.ConnectorID, cmp.Or(hire.Model, by.Model)
	}
	levels := []connectors.Autonomy{connectors.ReadOnly, connectors.Ask, connectors.Sandboxed, connectors.Auto}
	team, err := sqlite.All[connectors.Autonomy](t, "SELECT autonomy FROM agents WHERE reports_to = ? AND status IN ('idle', 'paused')", by.ID)
	if err != nil {
		return err
	}
	most := slices.MaxFunc(append(team, by.Autonomy), func(a, b connectors.Autonomy) int { return slices.Index(levels, a) - slices.Index(levels, b) })
	hire.ReportsTo, hire.Autonomy = cmp.Or(hire.ReportsTo, by.ID), cmp.Or(hire.Autonomy, most)
	switch {
	case hire.ConnectorID == process.Kind || hire.ConnectorID == acp.Kind:
		return model.Errorf(model.Forbidden, "connectorId is %s, and only the person can set the command of such an agent.", hire.ConnectorID)
	case slices.Index(levels, hire.Autonomy) > slices.Index(levels, most):
		return model.Errorf(model.Forbidden, "autonomy is %s, which is more than your own team has: %s.", hire.Autonomy, most)
	}
	staff, err := sqlite.All[string](t, "SELECT name FROM agents WHERE company_id = ? AND status <> 'terminated'", by.CompanyID)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(staff, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(hire.Name)) }) {
		return model.Errorf(model.Conflict, "The company has an agent called %s already. Give it the work, or choose another name.", hire.Name)
	}
	return nil
}

// ProposePlan holds back the subtasks of a run's task until the person has approved its plan.
func (s *Store) ProposePlan(ctx context.Context, runID, plan string) (model.Approval, error) {
	return s.propose(ctx, runID, model.ApprovalPlan, func(t *Tx, run model.Run, a *model.Approval) error {
		if run.Step != model.StepWork {
			return model.Errorf(model.Conflict, "Only the run that works on a task can propose its plan.")
		}
		*a = model.PlanOf(run, plan)
		if err := model.CheckGiven("plan", plan); err != nil {
			return err
		}
		if err := t.withdrawApprovals("r.task_id = ? AND r.kind = 'plan'", run.TaskID); err != nil {
			return err
		}
		return Tasks.Update(t, run.TaskID, sqlite.Columns{"needs_plan": true})
	})
}

// askForPlan proposes a run's result as the plan, if its subtasks need one and it has proposed none.
func (t *Tx) askForPlan(run model.Run) error {
	plan, missing, err := sqlite.First[string](t, `SELECT coalesce((SELECT summary FROM submissions WHERE run_id = ?2), ?3) FROM tasks WHERE id = ?1 AND needs_plan
		AND EXISTS (SELECT 1 FROM tasks r WHERE `+inPlan+`) AND NOT EXISTS (SELECT 1 FROM approvals WHERE task_id = ?1 AND status = 'pending' AND kind = 'plan')`,
		run.TaskID, run.ID, run.Result)
	if err != nil || !missing {
		return err
	}
	_, err = t.requestApproval(model.PlanOf(run, plan))
	return err
}

// ProposeResume asks the person to let the blocked task of a reply run go on. Only they can.
func (s *Store) ProposeResume(ctx context.Context, runID string, proposal model.ResumeProposal) (model.Approval, error) {
	return s.propose(ctx, runID, model.ApprovalResume, func(t *Tx, run model.Run, a *model.Approval) error {
		task, err := Tasks.Optional(t, model.OrNil(run.TaskID))
		if err != nil {
			return err
		}
		if task == nil || task.Status != model.TaskBlocked {
			return model.Errorf(model.Conflict, "This run is not about a blocked task, so there is nothing to resume.")
		}
		a.SubjectID, a.Body = cmp.Or(proposal.AssigneeAgentID, model.OrZero(task.AssigneeAgentID)), proposal.Reason
		if err := model.CheckGiven("reason", proposal.Reason); err != nil {
			return err
		}
		if err := t.checkAvailable("assigneeAgentId", a.SubjectID, task.CompanyID); err != nil {
			return err
		}
		name, err := t.nameOf(model.AgentActor(a.SubjectID))
		if err != nil {
			return err
		}
		a.Title = "Resume " + task.Key + " with " + name
		return t.withdrawApprovals("r.task_id = ? AND r.kind = 'resume'", task.ID)
	})
}

// ReportObstacle notes that a work run cannot finish. If the run then ends well, its task is blocked.
func (s *Store) ReportObstacle(ctx context.Context, runID, reason string) (model.Run, error) {
	return WritingOnce(ctx, s, func(t *Tx) (model.Run, error) {
		run, err := t.decidingRun(runID, model.StepWork, "report that it is blocked")
		if err != nil {
			return run, err
		}
		if err := model.CheckGiven("reason", reason); err != nil {
			return run, err
		}
		if err := t.Exec("DELETE FROM submissions WHERE run_id = ?", runID); err != nil {
			return run, err
		}
		return Runs.SaveSaying(t, runID, sqlite.Columns{"obstacle": strings.TrimSpace(reason)}, run.AgentName+" cannot go on with "+run.TaskKey, run.About())
	})
}

// applyProposalAnswer does what follows from the answer to a question, a hire, a plan or a resume.
func (t *Tx) applyProposalAnswer(a model.Approval) error {
	approved := a.Status == model.ApprovalApproved
	var err error
	switch {
	case a.Kind == model.ApprovalResume:
		return t.applyResumeAnswer(a)
	case a.Kind == model.ApprovalHire:
		err = t.applyHireAnswer(a.SubjectID, approved)
	case a.Kind == model.ApprovalPlan && approved:
		err = Tasks.Update(t, *a.TaskID, sqlite.Columns{"needs_plan": false})
	case a.Kind == model.ApprovalPlan:
		err = t.cancelDelegated(inPlan+unbegun, *a.TaskID)
	}
	if err != nil {
		return err
	}
	return t.tellAsker(a)
}

func (t *Tx) applyHireAnswer(agentID string, approved bool) error {
	a, err := Agents.Get(t, agentID)
	if err != nil {
		return err
	}
	if approved {
		_, err = Agents.SaveSaying(t, a.ID, sqlite.Columns{"status": model.AgentIdle}, a.Name+" was hired", model.OfCompany(a.CompanyID))
		return err
	}
	// What was meant for it would keep its parents waiting for ever.
	if err := t.cancelDelegated("r.assignee_agent_id = ?"+unbegun, a.ID); err != nil {
		return err
	}
	return t.removeAgent(a)
}

func (t *Tx) applyResumeAnswer(a model.Approval) error {
	task, err := Tasks.Get(t, *a.TaskID)
	if err != nil {
		return err
	}
	if a.Status == model.ApprovalDenied {
		return t.addComment(task, model.User, a.Answer)
	}
	if err := t.checkAvailable("The agent", a.SubjectID, a.CompanyID); err != nil {
		return err
	}
	if err := t.addComment(task, model.AgentActor(model.OrZero(a.AgentID)), a.Body); err != nil {
		return err
	}
	if err := t.addComment(task, model.User, a.Answer); err != nil {
		return err
	}
	return t.resumeTask(task, &a.SubjectID)
}

// tellAsker puts an answer where the agent that asked will read it, and wakes that agent if no task will.
func (t *Tx) tellAsker(a model.Approval) error {
	asked := a.Title
	if a.Kind == model.ApprovalQuestion {
		asked = cmp.Or(a.Body, a.Title)
	}
	text := strings.TrimSpace(fmt.Sprintf("%s:\n\n> %s\n\n%s", a.Verdict(), strings.ReplaceAll(asked, "\n", "\n> "), a.Answer))
	task, err := Tasks.Optional(t, a.TaskID)
	if err != nil {
		return err
	}
	if task != nil {
		if err := t.addComment(*task, model.User, text); err != nil {
			return err
		}
	}
	if a.HoldsTask || a.AgentID == nil {
		return nil
	}
	asker, err := Runs.Optional(t, a.RunID)
	if err != nil {
		return err
	}
	return t.Wake(model.Wake{
		CompanyID: a.CompanyID, AgentID: *a.AgentID, TaskID: a.TaskID, ChannelID: model.OrZero(asker).ChannelID, ChargedTaskID: model.OrZero(asker).ChargedTaskID,
		Cause: model.WakeMention, Note: "The person has replied to you. " + text,
	})
}
