package db

import (
	"context"

	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// ReportUsage stores the totals of a process agent's live run, and stops the run if they spend a budget.
func (s *Store) ReportUsage(ctx context.Context, runID string, report model.UsageReport) (model.Usage, error) {
	usage := model.Usage{InputTokens: &report.InputTokens, OutputTokens: &report.OutputTokens, CachedTokens: &report.CachedTokens, CostUSD: report.CostUSD}
	return WritingOnce(ctx, s, func(t *Tx) (model.Usage, error) {
		run, err := Runs.Get(t, runID)
		if err != nil {
			return usage, err
		}
		if err := t.checkReport(run, &report); err != nil {
			return usage, err
		}
		if report.Model != "" {
			run.Model = report.Model
		}
		e, err := t.bookUsage(run, usage)
		if err != nil {
			return usage, err
		}
		if err := Runs.Update(t, run.ID, sqlite.ColumnsOf(e.Usage).With("model", run.Model)); err != nil {
			return e.Usage, err
		}
		if err := t.transcribe(run, t.Actor, model.Event{Type: "usage", Data: model.PayloadOf(e.Usage)}); err != nil {
			return e.Usage, err
		}
		if err := t.enforceBudgets(run.ID, e.owners()...); err != nil {
			return e.Usage, err
		}
		if report.Final {
			return e.Usage, nil
		}
		return e.Usage, t.stopIfSpent(run)
	})
}

func (t *Tx) isProcess(run model.Run) (bool, error) {
	return sqlite.Scalar[bool](t, "SELECT kind = ? FROM connectors WHERE id = ?", process.Kind, run.ConnectorID)
}

func (t *Tx) checkReport(run model.Run, report *model.UsageReport) error {
	reportsItself, err := t.isProcess(run)
	if err != nil {
		return err
	}
	before := run.Usage
	switch {
	case !reportsItself || run.AgentID == nil:
		return model.Errorf(model.Conflict, "Only a process agent reports its own usage. That of an agent CLI is read from its output.")
	case !run.Live():
		return model.Errorf(model.Stale, "This run has ended, so it can no longer report usage.")
	case report.CachedTokens > report.InputTokens:
		return model.Errorf(model.Invalid, "cachedTokens is %d, and cannot be more than inputTokens, of which it is a part.", report.CachedTokens)
	case report.InputTokens < model.OrZero(before.InputTokens) || report.OutputTokens < model.OrZero(before.OutputTokens),
		!before.CostEstimated && model.OrZero(report.CostUSD) < model.OrZero(before.CostUSD):
		return model.Errorf(model.Invalid, "This is less than the run has reported before. Send its totals so far, not what one call used.")
	}
	return model.CheckModel(&report.Model)
}
