package api

import (
	"context"
	"net/http"

	"github.com/agentco/agentco/db/model"
)

type approvalQuery struct {
	Ref
	Paging
	Status model.ApprovalStatus `query:"status"`
	Kind   model.ApprovalKind   `query:"kind"`
	TaskID string               `query:"taskId"`
	RunID  string               `query:"runId"`
}

func (a *api) approvalRoutes() {
	s := a.Store
	handle(a, route{"GET /companies/{id}/approvals", "list-companies-approvals", "List what the person has been asked, newest first", readersAndRuns, 0},
		func(ctx context.Context, in *approvalQuery) (model.List[model.Approval], error) {
			list, err := s.Approvals(ctx, target(ctx), model.ApprovalFilter{Status: in.Status, Kind: in.Kind, TaskID: in.TaskID, RunID: in.RunID}, in.page())
			for i, approval := range list.Items {
				list.Items[i] = shownApproval(ctx, approval)
			}
			return list, err
		})
	handle(a, route{"GET /approvals/{id}", "get-approval", "Get one approval", readersAndRuns, 0},
		func(ctx context.Context, _ *Ref) (model.Approval, error) {
			approval, err := s.Approval(ctx, target(ctx))
			return shownApproval(ctx, approval), err
		})
	handle(a, route{"POST /approvals/{id}/answer", "answer-approval", "Approve or deny it, or answer a question", approvers, 0},
		func(ctx context.Context, in *bodyOf[model.Answer]) (model.Approval, error) {
			if err := a.checkMayWiden(ctx, in.Body); err != nil {
				return model.Approval{}, err
			}
			return s.AnswerApproval(ctx, target(ctx), in.Body)
		})

	runRequest(a, "questions", "ask-person", "Ask the person a question. The task waits for the answer once the run has ended", http.StatusCreated, s.Ask)
	runRequest(a, "hires", "propose-hire", "Propose a new agent, which works once the person has approved", http.StatusCreated, s.ProposeHire)
	runRequest(a, "plan", "propose-plan", "Hold the task's subtasks back until the person has approved this plan", http.StatusCreated,
		func(ctx context.Context, runID string, in Plan) (model.Approval, error) {
			return s.ProposePlan(ctx, runID, in.Plan)
		})
	runRequest(a, "resume-proposal", "propose-resume", "Propose that the blocked task of a reply run goes on", http.StatusCreated, s.ProposeResume)
	runRequest(a, "blocked", "report-blocked", "Report that the work cannot go on. The task is blocked once the run has ended", http.StatusCreated,
		func(ctx context.Context, runID string, in Obstacle) (model.Run, error) {
			return s.ReportObstacle(ctx, runID, in.Reason)
		})
}

// checkMayWiden keeps to admins the answer that adds a host to a workspace's sandbox, and from
// phones the one that lets an agent run a command unasked.
func (a *api) checkMayWiden(ctx context.Context, answer model.Answer) error {
	if answer.Decision != model.DecisionAlways || callerOf(ctx).Has(model.ScopeAdmin) {
		return nil
	}
	if callerOf(ctx).IsPhone() {
		return notOnAPhone("allow something for good, only once")
	}
	approval, err := a.Store.Approval(ctx, target(ctx))
	if approval.Kind == model.ApprovalHost {
		return model.Errorf(model.Forbidden, "Allowing a host for good changes the workspace's sandbox, which takes a token with the admin scope. Allow it once instead.")
	}
	return err
}

// Plan is how an agent means to do a task.
type Plan struct {
	Plan string `json:"plan" maxLength:"100000" doc:"Markdown."`
}

// Obstacle is what keeps an agent from finishing.
type Obstacle struct {
	Reason string `json:"reason" maxLength:"4000" doc:"What is in the way, and what would clear it."`
}

func shownApproval(ctx context.Context, approval model.Approval) model.Approval {
	if callerOf(ctx).Run != nil {
		return approval.ForAgents()
	}
	return approval
}
