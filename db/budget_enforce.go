package db

import (
	"context"
	"fmt"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// budgetChanged follows every save of a company, an agent or a task.
func (t *Tx) budgetChanged(ownerID string) error { return t.enforceBudgets("", ownerID) }

// enforceBudgets does what follows from how some owners' budgets now stand. It stops
// the runs under one that has just been spent, but for the one that is spared.
func (t *Tx) enforceBudgets(sparedRunID string, ownerIDs ...string) error {
	limits, err := t.limitsOf(ownerIDs...)
	if err != nil || len(limits) == 0 {
		return err
	}
	changed, err := t.estimateUnpriced(limits)
	if err != nil {
		return err
	}
	if len(changed) > 0 {
		return t.enforceBudgets(sparedRunID, append(changed, ownerIDs...)...)
	}
	asked, err := Approvals.Where(t, "r.company_id = ? AND r.status = 'pending' AND r.kind = 'budget'", limits[0].CompanyID)
	if err != nil {
		return err
	}
	// It is not the doing of whoever reported or saved.
	defer func(actor model.Actor) { t.Actor = actor }(t.Actor)
	t.Actor = model.System
	for _, l := range limits {
		facts, err := t.budgetFacts(l, asked)
		if err != nil {
			return err
		}
		if err := t.applyBudget(facts, sparedRunID); err != nil {
			return err
		}
	}
	return nil
}

// budgetFacts reads how a limit stands. pending are its company's open approvals of raises.
func (t *Tx) budgetFacts(l model.BudgetLimit, pending []model.Approval) (model.BudgetFacts, error) {
	facts := model.BudgetFacts{Limit: l}
	for _, a := range pending {
		if a.SubjectID == l.OwnerID && model.RaiseOf(a).Unit == l.Unit {
			facts.Asked = &a
			break
		}
	}
	var err error
	if l.State == model.BudgetWarning || l.State == model.BudgetSpent {
		facts.Announced, err = sqlite.Scalar[bool](t, "SELECT 1 FROM budget_marks WHERE (owner_id, unit, period, amount, state) = (?, ?, ?, ?, ?)",
			l.OwnerID, l.Unit, l.Period, l.Limit, l.State)
		if err != nil {
			return facts, err
		}
	}
	// Only a request for a raise depends on it, and a large tree of tasks takes a while.
	if l.Scope == model.BudgetOfTask && (facts.Asked != nil || l.State == model.BudgetSpent && !facts.Announced) {
		open, err := t.hasOpenWork(l.OwnerID)
		facts.WorkClosed = !open
		return facts, err
	}
	return facts, nil
}

// applyBudget does what model.DecideBudget says.
func (t *Tx) applyBudget(facts model.BudgetFacts, sparedRunID string) error {
	l, outcome := facts.Limit, model.DecideBudget(facts)
	// A limit that was lifted can be spent anew, so its mark goes. That of a warning stays.
	if err := t.Exec("DELETE FROM budget_marks WHERE owner_id = ? AND unit = ? AND state = 'spent' AND NOT (? AND period = ? AND amount = ?)",
		l.OwnerID, l.Unit, l.State == model.BudgetSpent, l.Period, model.OrZero(l.Limit)); err != nil {
		return err
	}
	if outcome.Announce != "" {
		if err := t.announceBudget(l); err != nil {
			return err
		}
	}
	if outcome.Withdraw {
		if err := t.withdrawApprovals("r.id = ?", facts.Asked.ID); err != nil {
			return err
		}
	}
	if outcome.AskRaise {
		advice, err := t.dearestAdvice(l)
		if err != nil {
			return err
		}
		body := "It is spent: " + l.FiguresInWords() + ". No run starts under it. Approving resumes the tasks that it stopped." + advice
		request := model.Approval{CompanyID: l.CompanyID, Kind: model.ApprovalBudget, TaskID: l.TaskID(), Body: body}
		if _, err := t.askRaise(l, request, l.ProposedLimit()); err != nil {
			return err
		}
	}
	if outcome.StopRuns {
		return t.stopRunsUnder(l, sparedRunID)
	}
	return nil
}

// announceBudget writes the event of a limit's warning or that it is spent, and the mark that keeps it from being written again.
func (t *Tx) announceBudget(l model.BudgetLimit) error {
	if err := t.Exec("INSERT INTO budget_marks VALUES (?, ?, ?, ?, ?, ?, (SELECT seq FROM sqlite_sequence WHERE name = 'events'))",
		l.OwnerID, l.Unit, l.Period, l.Limit, l.State, l.CompanyID); err != nil {
		return err
	}
	about := model.Event{CompanyID: &l.CompanyID, TaskID: l.TaskID(), Data: model.PayloadOf(l.Details(0))}
	if l.State == model.BudgetWarning {
		return t.Announce("budget", l.OwnerID, "warned", fmt.Sprintf("The %s is %d%% used (%s)", l.Label(), *l.Percent, l.FiguresInWords()), about)
	}
	return t.Announce("budget", l.OwnerID, "spent", "The "+l.SpentInWords(), about)
}

func (t *Tx) covers(l model.BudgetLimit, run model.Run) (bool, error) {
	if l.Scope != model.BudgetOfTask {
		return l.OwnerID == run.CompanyID || l.OwnerID == model.OrZero(run.AgentID), nil
	}
	above, err := t.tasksAbove(run.ForTask())
	return slices.Contains(above, l.OwnerID), err
}

// runsUnder returns the agents' runs r that count against a limit and meet a condition.
func (t *Tx) runsUnder(l model.BudgetLimit, condition string) ([]model.Run, error) {
	found, err := Runs.Where(t, "r.kind <> 'command' AND "+condition, l.CompanyID)
	if err != nil {
		return nil, err
	}
	var under []model.Run
	for _, run := range found {
		covered, err := t.covers(l, run)
		if err != nil {
			return nil, err
		}
		if covered {
			under = append(under, run)
		}
	}
	return under, nil
}

func (t *Tx) stopRunsUnder(l model.BudgetLimit, sparedRunID string) error {
	// The + keeps SQLite on the index of live runs.
	live, err := t.runsUnder(l, "r.ended_at IS NULL AND +r.company_id = ?")
	if err != nil {
		return err
	}
	for _, run := range live {
		if run.ID == sparedRunID {
			continue
		}
		if err := t.stopRun(run, model.ReasonBudgetSpent, l.WhyStopped(run)); err != nil {
			return err
		}
	}
	return nil
}

func (t *Tx) stopIfSpent(run model.Run) error {
	l, err := t.spentOver(run.CompanyID, run.AgentID, run.ForTask())
	if err != nil || l == nil {
		return err
	}
	return t.stopRun(run, model.ReasonBudgetSpent, l.WhyStopped(run))
}

// closeBudgetStop names the budget, which a worker does not know, and its last figures. If none
// is spent, the limit was raised or the month turned while the run was live, and its task goes on.
func (t *Tx) closeBudgetStop(run model.Run) error {
	l, err := t.spentOver(run.CompanyID, run.AgentID, run.ForTask())
	switch {
	case err != nil:
		return err
	case l != nil:
		return t.explainBudgetStop(run, *l)
	case run.Step == model.StepReply:
		return nil
	}
	task, err := Tasks.Get(t, run.TaskID)
	if err != nil || task.AutoResumes >= model.MaxAutoResumes {
		return err
	}
	if err := t.resumeAfterRaise(run); err != nil {
		return err
	}
	return Tasks.Update(t, task.ID, sqlite.Columns{"auto_resumes": task.AutoResumes + 1})
}

func (t *Tx) explainBudgetStop(run model.Run, l model.BudgetLimit) error {
	// The detail then also says what could not be committed, which must stay.
	if uncommitted, err := sqlite.Scalar[bool](t, "SELECT uncommitted FROM runs WHERE id = ?", run.ID); err != nil || uncommitted {
		return err
	}
	why := l.WhyStopped(run)
	if err := Runs.Update(t, run.ID, sqlite.Columns{"detail": why}); err != nil {
		return err
	}
	if err := t.Exec("UPDATE tasks SET blocked_reason = ? WHERE id = ? AND blocked_reason = ?", why, run.TaskID, run.Detail); err != nil {
		return err
	}
	return t.Exec("UPDATE operations SET detail = ? WHERE id = ? AND detail = ?", why, run.OperationID, run.Detail)
}

// resumeAfterRaise resumes the task of a run that a budget stopped, if it still stands as that left it.
// The caller of one that came over A2A has been told to send it again.
func (t *Tx) resumeAfterRaise(run model.Run) error {
	op, task, err := t.operationAndTask(run.OperationID)
	if err != nil || task.ContextID != nil {
		return err
	}
	unfinished, err := t.leftUnfinished(op, task)
	if err != nil {
		return err
	}
	blockedByStop := task.Status == model.TaskBlocked && model.OrZero(task.BlockedReason) == run.Detail
	reviewCutShort := task.Status == model.TaskInReview && unfinished
	if task.OperationID != nil || (!blockedByStop && !reviewCutShort) {
		return nil
	}
	// One that cannot be resumed, as for a terminated agent, stays for the person to see.
	err = t.resumeTask(task, task.AssigneeAgentID)
	if code := model.CodeOf(err); code == model.Conflict || code == model.Busy {
		return nil
	}
	return err
}

// Allowance returns what is left for a run that is about to start.
func (s *Store) Allowance(ctx context.Context, run model.Run) (model.Allowance, error) {
	return Reading(ctx, s, func(t *Tx) (a model.Allowance, err error) {
		limits, err := t.limitsOver(run.CompanyID, run.AgentID, run.ForTask())
		if err != nil {
			return a, err
		}
		a = model.AllowanceUnder(limits)
		if a.Spent != "" || a.USD == nil {
			return a, nil
		}
		known, err := t.pricesOf(run.ConnectorID)
		a.Prices = &known
		return a, err
	})
}
