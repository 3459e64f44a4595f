package engine

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker"
)

// limitSpend tells the worker what is left, so that the limit holds also while the app is away.
func (s *supervisor) limitSpend(ctx context.Context, _ model.Assignment, spec *worker.Spec) error {
	left, err := s.Store.Allowance(ctx, s.run)
	if err != nil {
		return err
	}
	if left.Spent != "" {
		return &refusalError{model.ReasonBudgetSpent, left.Spent, "Raise it"}
	}
	spec.Budget.Tokens, spec.Budget.USD = left.Tokens, left.USD
	if left.Prices != nil {
		spec.Budget.Price, spec.Budget.Prices = left.Prices.For(s.run.Model), left.Prices
	}
	return nil
}
