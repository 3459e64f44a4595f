package restore

import "context"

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

// KeepProgress gives the backup the spend of the database that it replaces. The tasks that it has yet
// to do, and that have been finished there, go to its backlog: it returns their keys. The caller holds the data folder.
func (r *Restoration) KeepProgress(ctx context.Context) (finished []string, err error) {
	p, err := r.besidePresent(ctx)
	if err != nil {
		return nil, err
	}
	// A restore is also for a database that is missing or damaged, which then has nothing to give.
	_ = execAll(ctx, p, carrySpend)
	if p.SelectContext(ctx, &finished, shelveFinished) != nil {
		finished = nil
	}
	return finished, p.Close()
}
