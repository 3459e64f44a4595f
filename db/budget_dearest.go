package db

import (
	"fmt"
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// underDollarLimit reports whether a dollar limit covers an entry.
func (t *Tx) underDollarLimit(e ledgerEntry) (bool, error) {
	limits, err := t.limitsOf(e.owners()...)
	return slices.ContainsFunc(limits, model.BudgetLimit.LimitsDollars), err
}

// countsFor reports whether an entry is a part of what a budget has spent.
func (e ledgerEntry) countsFor(b model.Budget) bool {
	return slices.Contains(e.owners(), b.OwnerID) && (b.Scope == model.BudgetOfTask || model.Month(e.At) == b.Period)
}

// estimateUnpriced gives a cost to the runs that have none under the dollar limits among limits. There
// are such runs when a limit is set after them. It returns the owners whose spend has changed.
func (t *Tx) estimateUnpriced(limits []model.BudgetLimit) (owners []string, err error) {
	for _, l := range limits {
		if !l.LimitsDollars() || l.UnpricedRuns == 0 {
			continue
		}
		own, err := t.OwnPrices()
		if err != nil {
			return nil, err
		}
		entries, err := sqlite.All[ledgerEntry](t, "SELECT * FROM spend WHERE company_id = ? AND at >= ? AND cost_usd IS NULL AND input_tokens + output_tokens > 0",
			l.CompanyID, l.Period)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			if !e.countsFor(l.Budget) {
				continue
			}
			if err := t.estimateAnew(e, model.PricesOf(own, e.ConnectorID).OrDearest(e.Model)); err != nil {
				return nil, err
			}
			owners = append(owners, e.owners()...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(owners))), nil
}

// IsDearEstimate returns the SQL for "this row of spend is an estimate at no less than the dearest shipped rate".
// The ledger does not say which price made an estimate. Such a row whose model has no price was counted at the
// dearest rate, and the comparison tells it from one that was estimated with a price that has been removed.
func IsDearEstimate() string {
	rate := model.DearestRate(nil)
	return fmt.Sprintf("(cost_estimated AND cost_usd * 1e6 + 0.001 >= (input_tokens - cached_tokens) * %g + cached_tokens * %g + output_tokens * %g)",
		rate.Input, rate.Cached, rate.Output)
}

// countDearest fills in DearestRuns for some budgets of one company. It reads the ledger, so it is left out where limits are only enforced.
func (t *Tx) countDearest(budgets []model.Budget) error {
	var periods []string
	for _, b := range budgets {
		if b.EstimatedRuns > 0 {
			periods = append(periods, b.Period)
		}
	}
	if len(periods) == 0 {
		return nil
	}
	own, err := t.OwnPrices()
	if err != nil {
		return err
	}
	// A task's period is empty, which is before every time.
	entries, err := sqlite.All[ledgerEntry](t, "SELECT * FROM spend WHERE company_id = ? AND at >= ? AND "+IsDearEstimate(), budgets[0].CompanyID, slices.Min(periods))
	if err != nil {
		return err
	}
	for _, e := range entries {
		if model.PricesOf(own, e.ConnectorID).For(e.Model) != nil {
			continue
		}
		for i := range budgets {
			if e.countsFor(budgets[i]) {
				budgets[i].DearestRuns++
			}
		}
	}
	return nil
}

// dearestAdvice returns the sentences that tell of the runs that a dollar limit counts at the dearest rate, or "" if there are none.
func (t *Tx) dearestAdvice(l model.BudgetLimit) (string, error) {
	if l.Unit != model.UnitUSD {
		return "", nil
	}
	budgets := []model.Budget{l.Budget}
	if err := t.countDearest(budgets); err != nil {
		return "", err
	}
	if budgets[0].DearestRuns == 0 {
		return "", nil
	}
	return fmt.Sprintf(" Runs whose model has no price count at the dearest known rate, and it has %d. Setting that price may be all that is needed.", budgets[0].DearestRuns), nil
}
