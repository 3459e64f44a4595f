package db

import (
	"context"

	"github.com/agentco/agentco/connectors/process"
)

// UsageReport is all that a process agent has used in its run so far.
type UsageReport struct {
	InputTokens  int64    `json:"inputTokens,omitempty" minimum:"0" maximum:"1000000000000"`
	OutputTokens int64    `json:"outputTokens,omitempty" minimum:"0" maximum:"1000000000000"`
	CachedTokens int64    `json:"cachedTokens,omitempty" minimum:"0" doc:"A part of inputTokens."`
	CostUSD      *float64 `json:"costUsd,omitempty" minimum:"0" maximum:"1000000" doc:"Without it the cost is estimated from the price table, or is unknown."`
	Model        string   `json:"model,omitempty" maxLength:"200" doc:"By default the agent's."`
	Final        bool     `json:"final,omitempty" doc:"The work is finished, so the run is not stopped if this spends a budget."`
}

// ReportUsage stores the totals of a process agent's live run, and stops the run if they spend a budget.
func (s *Store) ReportUsage(ctx context.Context, runID string, report UsageReport) (Usage, error) {
	usage := Usage{InputTokens: &report.InputTokens, OutputTokens: &report.OutputTokens, CachedTokens: &report.CachedTokens, CostUSD: report.CostUSD}
	return writingOnce(ctx, s, func(t *tx) (Usage, error) {
		run, err := runs.get(t, runID)
		if err == nil {
			err = t.checkReport(run, &report)
		}
		if err != nil {
			return usage, err
		}
		if report.Model != "" {
			run.Model = report.Model
		}
		e, err := t.bookUsage(run, usage)
		if err != nil {
			return usage, err
		}
		if err := runs.update(t, run.ID, columnsOf(e.Usage).with("model", run.Model)); err != nil {
			return e.Usage, err
		}
		if err := t.transcribe(run, t.actor, Event{Type: "usage", Data: PayloadOf(e.Usage)}); err != nil {
			return e.Usage, err
		}
		if err := t.enforce(run.ID, e.owners()...); err != nil {
			return e.Usage, err
		}
		if report.Final {
			return e.Usage, nil
		}
		return e.Usage, t.stopIfSpent(run)
	})
}

func (t *tx) isProcess(run Run) (bool, error) {
	return scalar[bool](t, "SELECT kind = ? FROM connectors WHERE id = ?", process.Kind, run.ConnectorID)
}

func (t *tx) checkReport(run Run, report *UsageReport) error {
	before := run.Usage
	switch own, err := t.isProcess(run); {
	case err != nil:
		return err
	case !own || run.AgentID == nil:
		return Errorf(Conflict, "Only a process agent reports its own usage. That of an agent CLI is read from its output.")
	case !run.Live():
		return Errorf(Stale, "This run has ended, so it can no longer report usage.")
	case report.CachedTokens > report.InputTokens:
		return Errorf(Invalid, "cachedTokens is %d, and cannot be more than inputTokens, of which it is a part.", report.CachedTokens)
	case report.InputTokens < orZero(before.InputTokens) || report.OutputTokens < orZero(before.OutputTokens),
		!before.CostEstimated && orZero(report.CostUSD) < orZero(before.CostUSD):
		return Errorf(Invalid, "This is less than the run has reported before. Send its totals so far, not what one call used.")
	}
	return checkModel(&report.Model)
}
