package db

import (
	"context"
	"errors"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// errPreview rolls a preview back.
var errPreview = model.Errorf(model.Conflict, "This was a preview.")

// PreviewLimits says what new limits of one budget would do. It changes nothing.
func (s *Store) PreviewLimits(ctx context.Context, companyID string, limits model.NewLimits) (model.BudgetEffect, error) {
	return s.previewBudgets(ctx, func(t *Tx) error {
		for unit, amount := range map[model.Unit]*float64{model.UnitUSD: limits.USD, model.UnitTokens: limits.Tokens} {
			if amount == nil {
				continue
			}
			if err := unit.Check(string(unit), *amount); err != nil {
				return err
			}
			l, err := t.limitIn(companyID, limits.OwnerID, unit)
			if err != nil {
				return err
			}
			if err := t.setLimit(l, *amount); err != nil {
				return err
			}
		}
		return t.budgetChanged(limits.OwnerID)
	})
}

// PreviewPrice says what SetPrice would do. It changes nothing.
func (s *Store) PreviewPrice(ctx context.Context, fields model.PriceFields) (model.BudgetEffect, error) {
	return s.previewBudgets(ctx, func(t *Tx) error {
		_, err := t.setPrice(fields)
		return err
	})
}

// previewBudgets makes a change, looks at what it has done, and takes it back.
// So the answer comes from the same rules as the change itself.
func (s *Store) previewBudgets(ctx context.Context, change func(*Tx) error) (model.BudgetEffect, error) {
	const countLive = "SELECT count(*) FROM runs WHERE ended_at IS NULL AND stop_request IS NULL"
	var effect model.BudgetEffect
	err := s.Write(ctx, func(t *Tx) error {
		lastEvent, err := sqlite.Scalar[int64](t, "SELECT coalesce(max(id), 0) FROM events")
		if err != nil {
			return err
		}
		liveBefore, err := sqlite.Scalar[int](t, countLive)
		if err != nil {
			return err
		}
		if err := change(t); err != nil {
			return err
		}
		liveAfter, err := sqlite.Scalar[int](t, countLive)
		if err != nil {
			return err
		}
		effect.StoppedRuns = liveBefore - liveAfter
		effect.Spent, err = sqlite.Scalar[model.Strings](t, "SELECT json_group_array(text) FROM events WHERE id > ? AND type = 'budget.spent'", lastEvent)
		if err != nil {
			return err
		}
		return errPreview
	})
	if errors.Is(err, errPreview) {
		return effect, nil
	}
	return model.BudgetEffect{}, err
}
