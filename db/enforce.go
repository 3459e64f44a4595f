package db

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// budgetChanged follows every save of a company, an agent or a task.
func (t *tx) budgetChanged(ownerID string) error { return t.enforce("", ownerID) }

// enforce does what follows from how some owners' budgets now stand. It stops
// the runs under one that has just been spent, but for the one that is spared.
func (t *tx) enforce(sparedRunID string, ownerIDs ...string) error {
	limits, err := t.limitsOf(ownerIDs...)
	if err != nil || len(limits) == 0 {
		return err
	}
	asked, err := approvals.where(t, "r.company_id = ? AND r.status = 'pending' AND r.kind = 'budget'", limits[0].CompanyID)
	if err != nil {
		return err
	}
	// It is not the doing of whoever reported or saved.
	defer func(actor Actor) { t.actor = actor }(t.actor)
	t.actor = System
	for _, l := range limits {
		justSpent, err := t.mark(l)
		if err != nil {
			return err
		}
		if err := t.keepAsking(l, asked, justSpent); err != nil {
			return err
		}
		if justSpent {
			if err := t.stopRunsUnder(l, sparedRunID); err != nil {
				return err
			}
		}
	}
	return nil
}

// mark announces a limit's warning or that it is spent, unless that has been
// done. A limit that was lifted can be spent anew, but warns only once.
func (t *tx) mark(l limit) (justSpent bool, err error) {
	if err := t.exec("DELETE FROM budget_marks WHERE owner_id = ? AND unit = ? AND state = 'spent' AND NOT (? AND period = ? AND amount = ?)",
		l.OwnerID, l.unit, l.State == BudgetSpent, l.Period, orZero(l.Limit)); err != nil || l.State == BudgetNone || l.State == BudgetOK {
		return false, err
	}
	fresh, err := scalar[bool](t, `INSERT INTO budget_marks VALUES (?, ?, ?, ?, ?, ?, (SELECT seq FROM sqlite_sequence WHERE name = 'events'))
		ON CONFLICT DO NOTHING RETURNING 1`, l.OwnerID, l.unit, l.Period, l.Limit, l.State, l.CompanyID)
	if !fresh {
		return false, err
	}
	about := Event{CompanyID: &l.CompanyID, TaskID: l.taskID(), Data: PayloadOf(l.details(0))}
	if l.State == BudgetWarning {
		return false, t.announce("budget", l.OwnerID, "warned", fmt.Sprintf("The %s is %d%% used (%s)", l.name(), *l.Percent, l.figures()), about)
	}
	return true, t.announce("budget", l.OwnerID, "spent", "The "+l.isSpent(), about)
}

func (l limit) taskID() *string {
	if l.Scope != BudgetOfTask {
		return nil
	}
	return &l.OwnerID
}

func (t *tx) covers(l limit, run Run) (bool, error) {
	if l.Scope != BudgetOfTask {
		return l.OwnerID == run.CompanyID || l.OwnerID == orZero(run.AgentID), nil
	}
	above, err := t.tasksAbove(run.forTask())
	return slices.Contains(above, l.OwnerID), err
}

// runsUnder returns the agents' runs r that count against a limit and meet a condition.
func (t *tx) runsUnder(l limit, condition string) (under []Run, err error) {
	found, err := runs.where(t, "r.kind <> 'command' AND "+condition, l.CompanyID)
	for i := 0; err == nil && i < len(found); i++ {
		var covered bool
		if covered, err = t.covers(l, found[i]); covered {
			under = append(under, found[i])
		}
	}
	return under, err
}

// whyStopped names the budget that ends a run, and the way out.
func (l limit) whyStopped(run Run) string {
	why := fmt.Sprintf("%s was stopped because the %s.", run.AgentName, l.isSpent())
	if run.Step == StepReply {
		return why
	}
	return why + " Approve its raise in the inbox, or raise it and then resume " + run.TaskKey + "."
}

func (t *tx) stopRunsUnder(l limit, sparedRunID string) error {
	// The + keeps SQLite on the index of live runs.
	live, err := t.runsUnder(l, "r.ended_at IS NULL AND +r.company_id = ?")
	for i := 0; err == nil && i < len(live); i++ {
		if live[i].ID != sparedRunID {
			err = t.stopRun(live[i], ReasonBudgetSpent, l.whyStopped(live[i]))
		}
	}
	return err
}

func (t *tx) stopIfSpent(run Run) error {
	l, err := t.spentOver(run.CompanyID, run.AgentID, run.forTask())
	if l == nil {
		return err
	}
	return t.stopRun(run, ReasonBudgetSpent, l.whyStopped(run))
}

// closeBudgetStop names the budget, which a worker does not know, and its last figures. If none
// is spent, the limit was raised or the month turned while the run was live, and its task goes on.
func (t *tx) closeBudgetStop(run Run) error {
	l, err := t.spentOver(run.CompanyID, run.AgentID, run.forTask())
	switch {
	case err != nil:
		return err
	case l != nil:
		return t.explainBudgetStop(run, *l)
	case run.Step == StepReply:
		return nil
	}
	task, err := tasks.get(t, run.TaskID)
	if err != nil || task.AutoResumes >= MaxAutoResumes {
		return err
	}
	if err := t.resumeAfterRaise(run); err != nil {
		return err
	}
	return tasks.update(t, task.ID, columns{"auto_resumes": task.AutoResumes + 1})
}

func (t *tx) explainBudgetStop(run Run, l limit) error {
	// The detail then also says what could not be committed, which must stay.
	if uncommitted, err := scalar[bool](t, "SELECT uncommitted FROM runs WHERE id = ?", run.ID); err != nil || uncommitted {
		return err
	}
	why := l.whyStopped(run)
	if err := runs.update(t, run.ID, columns{"detail": why}); err != nil {
		return err
	}
	if err := t.exec("UPDATE tasks SET blocked_reason = ? WHERE id = ? AND blocked_reason = ?", why, run.TaskID, run.Detail); err != nil {
		return err
	}
	return t.exec("UPDATE operations SET detail = ? WHERE id = ? AND detail = ?", why, run.OperationID, run.Detail)
}

// resumeAfterRaise resumes the task of a run that a budget stopped, if it still stands as that left it.
// The caller of one that came over A2A has been told to send it again.
func (t *tx) resumeAfterRaise(run Run) error {
	op, task, err := t.operationAndTask(run.OperationID)
	if err != nil || task.ContextID != nil {
		return err
	}
	unfinished, err := t.leftUnfinished(op, task)
	if stopped := orZero(task.BlockedReason) == run.Detail && task.Status == TaskBlocked; err != nil || task.OperationID != nil ||
		(!stopped && (!unfinished || task.Status != TaskInReview)) {
		return err
	}
	// One that cannot be resumed, as for a terminated agent, stays for the person to see.
	err = t.resumeTask(task, task.AssigneeAgentID)
	if code := CodeOf(err); code == Conflict || code == Busy {
		return nil
	}
	return err
}

// Allowance is what a run may spend before the nearest limit. Nil is no limit.
type Allowance struct {
	Tokens *int64
	USD    *float64
	Price  *Price
	// Spent says in a sentence which budget has nothing left, if any.
	Spent string
}

// Allowance returns what is left for a run that is about to start.
func (s *Store) Allowance(ctx context.Context, run Run) (Allowance, error) {
	return reading(ctx, s, func(t *tx) (a Allowance, err error) {
		limits, err := t.limitsOver(run.CompanyID, run.AgentID, run.forTask())
		if err != nil {
			return a, err
		}
		for _, l := range limits {
			switch left := math.Round((*l.Limit-l.Spent)*1e6) / 1e6; {
			case l.State == BudgetSpent:
				a.Spent = fmt.Sprintf("The %s.", l.isSpent())
				return a, nil
			case l.unit == UnitUSD && (a.USD == nil || left < *a.USD):
				a.USD = &left
			case l.unit == UnitTokens && (a.Tokens == nil || int64(left) < *a.Tokens):
				a.Tokens = new(int64(left))
			}
		}
		known, err := t.allPrices()
		a.Price = priceFor(known, run.ConnectorID, run.Model)
		return a, err
	})
}
