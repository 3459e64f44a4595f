package db

import (
	"math"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// ledgerEntry is a run's line in the ledger.
type ledgerEntry struct {
	RunID, CompanyID       string
	At                     model.Time
	AgentID, AgentName     string
	ProjectID, ProjectName string
	ConnectorID, Model     string
	TaskIDs                model.Strings `db:"task_ids"`
	model.Usage
}

func (e ledgerEntry) owners() []string { return append([]string{e.CompanyID, e.AgentID}, e.TaskIDs...) }

// addToTotals adds an entry to the totals of its owners, or with a sign of -1 takes it out.
func (t *Tx) addToTotals(e ledgerEntry, sign int) error {
	unknown := e.CostUSD == nil
	return t.Exec(`INSERT INTO spend_totals
		SELECT value, iif(key < 2, ?2, ''), ?3, ?4 * ?5, ?4 * ?6, ?4 * ?7, ?4 * ?8, ?4 * ?9 FROM json_each(?1) WHERE value <> ''
		ON CONFLICT DO UPDATE SET tokens = tokens + excluded.tokens, micro_usd = micro_usd + excluded.micro_usd,
			estimated_runs = estimated_runs + excluded.estimated_runs, unpriced_runs = unpriced_runs + excluded.unpriced_runs,
			unreported_runs = unreported_runs + excluded.unreported_runs`,
		model.Strings(e.owners()), model.Month(e.At), e.CompanyID, sign, e.Tokens(), int64(math.Round(model.OrZero(e.CostUSD)*1e6)),
		e.CostEstimated, unknown && e.Tokens() > 0, unknown && e.Tokens() == 0)
}

// replaceEntry puts an entry in the place of an old one, or of none.
func (t *Tx) replaceEntry(old *ledgerEntry, e ledgerEntry) error {
	if old != nil {
		if err := t.addToTotals(*old, -1); err != nil {
			return err
		}
	}
	if err := t.addToTotals(e, 1); err != nil {
		return err
	}
	return t.Exec("INSERT OR REPLACE INTO spend VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
		e.RunID, e.CompanyID, e.At, e.AgentID, e.AgentName, e.ProjectID, e.ProjectName, e.ConnectorID, e.Model, e.TaskIDs,
		e.InputTokens, e.OutputTokens, e.CachedTokens, e.CostUSD, e.CostEstimated)
}

// bookUsage enters a run's totals in the ledger, with an estimate if they have no cost.
func (t *Tx) bookUsage(run model.Run, usage model.Usage) (ledgerEntry, error) {
	e := ledgerEntry{
		RunID: run.ID, CompanyID: run.CompanyID, At: t.Now, AgentID: model.OrZero(run.AgentID), AgentName: run.AgentName,
		ConnectorID: run.ConnectorID, Model: run.Model, Usage: usage,
	}
	project, err := sqlite.Scalar[model.Named](t, "SELECT p.id, p.name FROM tasks k JOIN projects p ON p.id = k.project_id WHERE k.id = ?", run.ForTask())
	if err != nil {
		return e, err
	}
	e.ProjectID, e.ProjectName = project.ID, project.Name
	e.TaskIDs, err = t.tasksAbove(run.ForTask())
	if err != nil {
		return e, err
	}
	old, found, err := sqlite.First[ledgerEntry](t, "SELECT * FROM spend WHERE run_id = ?", run.ID)
	if err != nil {
		return e, err
	}
	if found {
		// A task that is moved takes nothing back from those that it was under.
		e.TaskIDs = slices.Compact(slices.Sorted(slices.Values(append(e.TaskIDs, old.TaskIDs...))))
	}
	// Nothing for tokens that were used is a missing price, and not a price.
	if e.Tokens() > 0 && model.OrZero(e.CostUSD) <= 0 {
		if err := t.estimate(&e); err != nil {
			return e, err
		}
	}
	if !found {
		return e, t.replaceEntry(nil, e)
	}
	return e, t.replaceEntry(&old, e)
}

// noteUsage follows each report of a live run's totals, and returns them as they are to be stored.
// named is the model that the report names, if any.
//
// The report that spends a budget may come with the run's finished result. So
// that run is left to its worker, which knows, and is stopped here only once it has gone on working.
func (t *Tx) noteUsage(run model.Run, usage model.Usage, named string) (model.Usage, error) {
	var err error
	run.Model, err = t.pricedModel(run, named)
	if err != nil {
		return usage, err
	}
	e, err := t.bookUsage(run, usage)
	if err != nil {
		return usage, err
	}
	if err := t.enforceBudgets(run.ID, e.owners()...); err != nil {
		return usage, err
	}
	wentOn, err := sqlite.Scalar[bool](t, `SELECT 1 FROM budget_marks m WHERE state = 'spent' AND owner_id IN (SELECT value FROM json_each(?))
		AND EXISTS (SELECT 1 FROM events WHERE run_id = ? AND id > m.event_id AND type = 'tool_call')`, model.Strings(e.owners()), run.ID)
	if err != nil || !wentOn {
		return e.Usage, err
	}
	return e.Usage, t.stopIfSpent(run)
}

// closeSpend follows the end of a run, once its task has been moved.
func (t *Tx) closeSpend(run model.Run) error {
	if run.Kind == model.RunOfCommand {
		return nil
	}
	owners, err := t.closeEntry(run)
	if err != nil {
		return err
	}
	above, err := t.tasksAbove(run.ForTask())
	if err != nil {
		return err
	}
	if model.OrZero(run.Reason) == model.ReasonBudgetSpent {
		if err := t.closeBudgetStop(run); err != nil {
			return err
		}
	}
	// A task that is done needs no raise.
	return t.enforceBudgets("", append(owners, above...)...)
}

// closeEntry dates a run's entry at its end, so that a day which is over no longer changes. It returns the entry's owners.
func (t *Tx) closeEntry(run model.Run) (owners []string, err error) {
	old, found, err := sqlite.First[ledgerEntry](t, "SELECT * FROM spend WHERE run_id = ?", run.ID)
	if err != nil {
		return nil, err
	}
	if found {
		e := old
		e.At = t.Now
		return e.owners(), t.replaceEntry(&old, e)
	}
	reportsItself, err := t.isProcess(run)
	if err != nil {
		return nil, err
	}
	if reportsItself || run.StartedAt == nil {
		return nil, nil
	}
	// An agent CLI that reported nothing still gets an entry, which counts as unreported.
	_, err = t.bookUsage(run, run.Usage)
	return nil, err
}
