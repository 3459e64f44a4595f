package report

import (
	"context"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/inbox"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// How many items of the inbox and how many finished tasks a status has.
const (
	itemsOfStatus    = 5
	finishedOfStatus = 100
)

// ofCompanies follows a company's id in the queries of a status, where ?1 lists the companies and ?2 is its beginning.
const ofCompanies = " IN (SELECT value FROM json_each(?1))"

// Status reports on one company, or without companyID on all that are not archived. An empty since is when the person last looked.
func (s *Store) Status(ctx context.Context, companyID string, since model.Time) (model.Status, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.Status, error) {
		if since == "" {
			last, err := lastLook(t)
			if err != nil {
				return model.Status{}, err
			}
			since = last.ReportsFrom(t.Now)
		}
		return readStatus(t, companyID, since)
	})
}

func readStatus(t *db.Tx, companyID string, since model.Time) (status model.Status, err error) {
	companyIDs, err := inbox.CompanyIDs(t, companyID)
	if err != nil {
		return status, err
	}
	status.Since = since
	status.Inbox, err = inbox.Page(t, companyID, model.Page{Limit: itemsOfStatus})
	if err != nil {
		return status, err
	}
	status.Merged, status.Done, err = finishedSince(t, companyIDs, since)
	if err != nil {
		return status, err
	}
	status.Healed, err = healedSince(t, companyIDs, since)
	if err != nil {
		return status, err
	}
	status.Cost, err = costSince(t, companyIDs, since)
	if err != nil {
		return status, err
	}
	status.MergeQueue, err = t.MergeQueue(companyIDs)
	if err != nil {
		return status, err
	}
	status.Running, err = sqlite.All[model.RunningAt](t, `
		SELECT r.id AS run_id, r.step, c.name AS company, r.agent_name AS agent, coalesce(k.key, '') AS task_key, coalesce(k.title, '') AS task_title, r.created_at AS since
		FROM runs r INDEXED BY runs_live_by_agent JOIN companies c ON c.id = r.company_id LEFT JOIN tasks k ON k.id = r.task_id
		WHERE r.ended_at IS NULL AND r.company_id`+ofCompanies+" ORDER BY r.seq", model.Strings(companyIDs))
	return status, err
}

// mergedInto selects the name of the branch that a row of worktrees has been merged into. For a subtask that is its parent's.
const mergedInto = `coalesce((SELECT p.branch FROM worktrees p WHERE p.id = worktrees.parent_id),
	replace(replace(target, 'refs/heads/', ''), 'refs/remotes/', ''))`

// finishedSince goes by the events of the moves to done. A task that was imported as done has none.
func finishedSince(t *db.Tx, companyIDs model.Strings, since model.Time) (merged, done model.Finished, err error) {
	found, err := sqlite.All[model.FinishedTask](t, `
		SELECT k.id, k.key, k.title, c.name AS company, coalesce(a.name, '') AS agent, e.at,
			coalesce((SELECT `+mergedInto+` FROM worktrees WHERE id = k.id AND merge_commit NOT IN ('', merge_onto)
				AND (NOT EXISTS (SELECT 1 FROM runs WHERE task_id = k.id AND step = 'work' AND seq > merged_run)
					OR EXISTS (SELECT 1 FROM pull_requests WHERE id = k.id AND state = 'merged'))), '') AS target
		FROM (SELECT subject_id, max(at) AS at FROM events INDEXED BY events_by_time WHERE company_id`+ofCompanies+` AND at >= ?2 AND `+isActivity+`
			AND type = 'task.updated' AND data ->> 'status' = 'done' GROUP BY subject_id) e
		CROSS JOIN tasks k ON k.id = e.subject_id JOIN companies c ON c.id = k.company_id LEFT JOIN agents a ON a.id = k.assignee_agent_id
		WHERE k.status = 'done' ORDER BY e.at DESC, k.seq DESC`, companyIDs, since)
	merged.Tasks, done.Tasks = []model.FinishedTask{}, []model.FinishedTask{}
	for _, task := range found {
		list := &merged
		if task.Target == "" {
			list = &done
		}
		list.Total++
		if len(list.Tasks) < finishedOfStatus {
			list.Tasks = append(list.Tasks, task)
		}
	}
	return merged, done, err
}

func costSince(t *db.Tx, companyIDs []string, since model.Time) (total model.Cost, err error) {
	own, err := t.OwnPrices()
	if err != nil {
		return total, err
	}
	for _, id := range companyIDs {
		lines, err := costLines(t, id, daySpan{start: since, end: model.Never}, own)
		if err != nil {
			return total, err
		}
		for _, line := range lines {
			total.Add(line.Cost)
		}
	}
	return total, nil
}

func lastLook(t *db.Tx) (model.LastLook, error) {
	return sqlite.Scalar[model.LastLook](t, "SELECT at, since FROM last_look")
}

// NoteLook stores that the person is looking at the status. With clearIt, what it reports begins now. It is no event, since nothing follows from it.
func (s *Store) NoteLook(ctx context.Context, clearIt bool) error {
	return s.core.Write(ctx, func(t *db.Tx) error {
		last, err := lastLook(t)
		if err != nil {
			return err
		}
		since := last.ReportsFrom(t.Now)
		if clearIt {
			since = t.Now
		}
		return t.Exec("INSERT OR REPLACE INTO last_look (id, at, since) VALUES (1, ?, ?)", t.Now, since)
	})
}
