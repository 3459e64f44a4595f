package restore

import (
	"context"
	"errors"
)

// A restore takes back neither money that has been spent nor work that has been done.

// carrySpend takes the later of the two entries that a run has in the ledger, and adds the totals up anew.
const carrySpend = `
	INSERT OR REPLACE INTO main.spend SELECT p.* FROM present.spend p
		WHERE p.company_id IN (SELECT id FROM main.companies) AND p.at >= coalesce((SELECT at FROM main.spend WHERE run_id = p.run_id), '');
	DELETE FROM main.spend_totals;
	INSERT INTO main.spend_totals
		SELECT owner_id, period, company_id, sum(tokens), sum(round(coalesce(cost_usd, 0) * 1e6)), sum(cost_estimated),
			sum(cost_usd IS NULL AND tokens > 0), sum(cost_usd IS NULL AND tokens = 0)
		FROM (SELECT s.*, coalesce(input_tokens, 0) + coalesce(output_tokens, 0) AS tokens, owner_id, period FROM (
				SELECT run_id, company_id AS owner_id, substr(at, 1, 7) AS period FROM main.spend
				UNION ALL SELECT run_id, agent_id, substr(at, 1, 7) FROM main.spend
				UNION ALL SELECT run_id, value, '' FROM main.spend, json_each(task_ids)
			) JOIN main.spend s USING (run_id))
		WHERE owner_id <> '' GROUP BY owner_id, period`

// shelveFinished leaves alone a task whose operation is under way, which only the app can end.
const shelveFinished = `UPDATE main.tasks SET status = 'backlog'
	WHERE status = 'todo' AND id IN (SELECT id FROM present.tasks WHERE status IN ('in_review', 'done'))
		AND id NOT IN (SELECT task_id FROM main.operations WHERE status = 'running' AND task_id IS NOT NULL)
	RETURNING key`

// pauseStarting pauses the companies with a task that would start by itself. It ends in the middle of a condition on that task.
const pauseStarting = `UPDATE main.companies SET status = 'paused' WHERE status = 'active' AND id IN (
	SELECT k.company_id FROM main.tasks k JOIN main.agents a ON a.id = k.assignee_agent_id
	WHERE (k.status = 'todo' OR k.status = 'in_progress' AND a.auto_resume)`

const (
	// A database that lacks the company, as on a new computer, says nothing of what was finished.
	pauseFinished = pauseStarting + ` AND (k.id IN (SELECT id FROM present.tasks WHERE status IN ('in_review', 'done'))
		OR k.company_id NOT IN (SELECT id FROM present.companies))) RETURNING name`
	// pauseUnsure is for when the present tasks cannot be read.
	pauseUnsure = pauseStarting + ") RETURNING name"
)

// Held is what a restore keeps from running again.
type Held struct {
	// Tasks are the keys of those that have been finished since, and are now in the backlog.
	Tasks []string
	// Companies are the names of those that are now paused, since they have other work that may have been.
	Companies []string
}

// KeepProgress gives the backup the spend of the database that it replaces, and holds
// back the work that has or may have been finished since. The caller holds the data folder.
func (r *Restoration) KeepProgress(ctx context.Context) (held Held, err error) {
	p, err := r.besidePresent(ctx)
	if err != nil {
		return held, err
	}
	// A restore is also for a database that is missing or damaged, which then has nothing to give.
	_ = execAll(ctx, p, carrySpend)
	if p.SelectContext(ctx, &held.Tasks, shelveFinished) != nil {
		held.Tasks = nil
	} else if p.SelectContext(ctx, &held.Companies, pauseFinished) == nil {
		return held, p.Close()
	}
	held.Companies = nil
	err = p.SelectContext(ctx, &held.Companies, pauseUnsure)
	return held, errors.Join(err, p.Close())
}
