package db

import (
	"cmp"
	"context"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var Approvals = NewTable[model.Approval]("approvals", "approval", "SELECT r.*, (SELECT key FROM tasks WHERE id = r.task_id) AS task_key FROM approvals r")

// Approval returns one approval.
func (s *Store) Approval(ctx context.Context, id string) (model.Approval, error) {
	return Approvals.Read(ctx, s, id)
}

// Approvals lists a company's approvals, newest first.
func (s *Store) Approvals(ctx context.Context, companyID string, by model.ApprovalFilter, page model.Page) (model.List[model.Approval], error) {
	f := InCompany(companyID).And("r.status = ?", string(by.Status)).And("r.kind = ?", string(by.Kind)).
		And("r.task_id = ?", by.TaskID).And("r.run_id = ?", by.RunID)
	f.NewestFirst = true
	return Approvals.Page(ctx, s, f, page)
}

// requestApproval puts an approval into the person's inbox.
func (t *Tx) requestApproval(a model.Approval) (model.Approval, error) {
	a.Status = model.ApprovalPending
	return Approvals.SaveSaying(t, "", sqlite.Columns{
		"company_id": a.CompanyID, "kind": a.Kind, "status": a.Status, "task_id": a.TaskID, "run_id": a.RunID,
		"agent_id": a.AgentID, "agent_name": a.AgentName, "subject_id": a.SubjectID, "holds_task": a.HoldsTask,
		"title": a.Title, "body": a.Body, "details": a.Details,
	}, cmp.Or(a.AgentName, "Agentco")+" asks: "+a.Title, a.About())
}

// withdrawApprovals takes back the pending approvals that meet a condition.
func (t *Tx) withdrawApprovals(condition string, args ...any) error {
	pending, err := Approvals.Where(t, "r.status = 'pending' AND "+condition, args...)
	if err != nil {
		return err
	}
	for _, a := range pending {
		a.Status = model.ApprovalWithdrawn
		if _, err := Approvals.SaveSaying(t, a.ID, sqlite.Columns{"status": a.Status}, "No longer asked: "+a.Title, a.About()); err != nil {
			return err
		}
	}
	return nil
}

// AnswerApproval stores the person's answer, and does what follows from it.
func (s *Store) AnswerApproval(ctx context.Context, id string, answer model.Answer) (model.Approval, error) {
	answer.Text = strings.TrimSpace(answer.Text)
	return WritingOnce(ctx, s, func(t *Tx) (model.Approval, error) { return t.AnswerApproval(id, answer) })
}

func (t *Tx) AnswerApproval(id string, answer model.Answer) (model.Approval, error) {
	a, err := Approvals.Get(t, id)
	if err != nil {
		return a, err
	}
	if err := answer.Check(a); err != nil {
		return a, err
	}
	a.Status = model.ApprovalApproved
	if answer.Decision == model.DecisionDeny {
		a.Status = model.ApprovalDenied
	} else if answer.Amount != nil {
		model.AmendRaise(&a, *answer.Amount)
	}
	values := sqlite.Columns{"status": a.Status, "title": a.Title, "details": a.Details, "answer": answer.Text, "always": answer.Decision == model.DecisionAlways}
	a, err = Approvals.SaveSaying(t, id, values, a.Verdict()+": "+a.Title, a.About())
	if err != nil {
		return a, err
	}
	if err := t.answerTwins(a); err != nil {
		return a, err
	}
	return a, t.applyApproval(a)
}

// answerTwins gives an approval's answer to those that tell other companies of the same trouble, since they are one item of the inbox.
func (t *Tx) answerTwins(a model.Approval) error {
	others, err := Approvals.Where(t, "r.company_id IN (SELECT id FROM companies) AND r.status = 'pending' AND r.kind = ? AND r.subject_id = ?", a.Kind, a.SubjectID)
	if err != nil {
		return err
	}
	for _, twin := range others {
		if !twin.IsTwinOf(a) {
			continue
		}
		twin.Status = a.Status
		if _, err := Approvals.SaveSaying(t, twin.ID, sqlite.Columns{"status": twin.Status}, twin.Verdict()+": "+twin.Title, twin.About()); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tx) applyApproval(a model.Approval) error {
	switch a.Kind {
	case model.ApprovalTool:
		return t.applyToolCallAnswer(a)
	case model.ApprovalHost:
		return t.applyHostAnswer(a)
	case model.ApprovalConnector:
		if a.Status == model.ApprovalDenied {
			return nil
		}
		return t.TryConnectorNow(a.SubjectID)
	case model.ApprovalGitHub:
		if a.Status == model.ApprovalDenied {
			return nil
		}
		return t.retryMerges("remote_trouble <> ''")
	case model.ApprovalOutsider:
		return t.applyOutsiderAnswer(a)
	case model.ApprovalTarget:
		return t.applyTargetAnswer(a)
	case model.ApprovalMoreTasks:
		return t.applyMoreTasksAnswer(a)
	case model.ApprovalBudget:
		return t.applyRaiseAnswer(a)
	case model.ApprovalConversation:
		return t.applyConversationAnswer(a)
	default:
		return t.applyProposalAnswer(a)
	}
}
