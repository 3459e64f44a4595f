package report

import (
	"github.com/agentco/agentco/connectors/process"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// dayReport is what a digest says.
type dayReport struct {
	sections []reportSection
	spend    []agentSpend
}

type reportSection struct {
	heading string
	// tally follows the number of its lines in the headline.
	tally string
	lines []reportLine
}

// reportLine holds text that agents may have written.
type reportLine struct{ Subject, Text string }

type agentSpend struct {
	Name           string
	Runs, Unpriced int
	Tokens         int64
	CostUSD        *float64
	Estimated      bool
}

// In these queries ?1 is the company, and the day runs from ?2 up to ?3.
const (
	eventsOfDay = "SELECT subject_id FROM events WHERE company_id = ?1 AND at >= ?2 AND at < ?3 AND " + isActivity
	runsOfDay   = eventsOfDay + " AND type = 'run.ended'"

	// tasksAtDayEnd joins the tasks that matter to e, the event that gave each the status
	// that it had when the day ended. So a digest is the same however late it is built.
	tasksAtDayEnd = `
		FROM tasks k CROSS JOIN events e ON e.id = (
			SELECT min(id) FROM events WHERE subject_type = 'task' AND subject_id = k.id AND data ->> 'status' IS NOT NULL AND id > coalesce((
				SELECT max(id) FROM events WHERE subject_type = 'task' AND subject_id = k.id AND at < ?3 AND data ->> 'status' <> ?4), 0))
		WHERE e.at < ?3 AND k.id IN (
			SELECT id FROM tasks WHERE company_id = ?1 AND status = ?4 AND ?4 <> 'done' UNION
			SELECT subject_id FROM events WHERE company_id = ?1 AND at >= ?2 AND (at < ?3 OR ?4 <> 'done') AND subject_type = 'task' AND ` + isActivity + `)`
	taskLine = "SELECT k.key AS subject, k.title || coalesce(' (' || (SELECT name FROM agents WHERE id = k.assignee_agent_id) || ')', '')"
)

// readDayReport reads the records of a day. One that is open also counts the runs that are live.
func readDayReport(t *db.Tx, companyID string, day daySpan, open bool) (report dayReport, err error) {
	for _, source := range []struct {
		heading, tally, query string
		status                model.TaskStatus
	}{
		{"Waiting for you", "waiting for you", `
			SELECT upper(substr(kind, 1, 1)) || substr(kind, 2) AS subject,
				iif(kind = 'hire', substr(title, length('Hire ') + 1), title) || coalesce(' (' || (SELECT key FROM tasks WHERE id = task_id) || ')', '') AS text
			FROM approvals WHERE company_id = ?1 AND created_at < ?3 AND (status = 'pending' OR updated_at >= ?3) ORDER BY seq`, ""},
		{"Finished", "finished", taskLine + ` || coalesce(', merged into ' ||
			(SELECT ` + mergedInto + ` FROM worktrees WHERE id = k.id AND merge_commit <> '' AND e.operation_id IS NOT NULL), '') AS text` +
			tasksAtDayEnd + " AND e.at >= ?2 ORDER BY e.id", model.TaskDone},
		{"In review", "in review", taskLine + " AS text" + tasksAtDayEnd + " ORDER BY e.id", model.TaskInReview},
		{"Blocked", "blocked", taskLine + " || coalesce(': ' || coalesce(e.data ->> 'reason', k.blocked_reason), '') AS text" +
			tasksAtDayEnd + " ORDER BY e.id", model.TaskBlocked},
		{"Runs cut short", "cut short", `
			SELECT coalesce((SELECT key FROM tasks WHERE id = task_id), agent_name) AS subject, iif(detail = '', status, detail) AS text FROM runs
			WHERE id IN (` + runsOfDay + `) AND kind <> 'command' AND status IN ('interrupted', 'expired', 'failed') ORDER BY seq`, ""},
		{"Hires", "hired", `
			SELECT name AS subject, iif(title = '', role, title) AS text FROM agents
			WHERE id IN (` + eventsOfDay + ` AND type = 'agent.created') AND status <> 'pending_approval'
				AND id NOT IN (SELECT subject_id FROM approvals WHERE company_id = ?1 AND kind = 'hire')
			OR id IN (SELECT subject_id FROM approvals WHERE company_id = ?1 AND kind = 'hire' AND status = 'approved' AND updated_at >= ?2 AND updated_at < ?3)
			ORDER BY seq`, ""},
		{"Documents", "written or changed", `
			SELECT d.title AS subject, iif(min(v.version) = 1, 'written by ', 'changed by ') ||
				replace(group_concat(DISTINCT iif(v.author = 'user', 'you', v.author_name)), ',', ', ') AS text
			FROM documents d JOIN document_versions v ON v.document_id = d.id
			WHERE d.id IN (` + eventsOfDay + ` AND subject_type = 'document') AND v.created_at >= ?2 AND v.created_at < ?3 GROUP BY d.seq`, ""},
	} {
		lines, err := sqlite.All[reportLine](t, source.query, companyID, day.start, day.end, source.status)
		if err != nil {
			return report, err
		}
		if len(lines) > 0 {
			report.sections = append(report.sections, reportSection{source.heading, source.tally, lines})
		}
	}
	// The ledger outlasts a run's task. It lacks only the runs that have reported nothing and owe no report yet.
	report.spend, err = sqlite.All[agentSpend](t, `
		SELECT agent_name AS name, count(*) AS runs, coalesce(sum(tokens), 0) AS tokens, sum(cost_usd) AS cost_usd, max(cost_estimated) AS estimated, sum(unpriced) AS unpriced
		FROM (SELECT agent_id, agent_name, input_tokens + output_tokens AS tokens, cost_usd, cost_estimated, cost_usd IS NULL AS unpriced
			FROM spend WHERE company_id = ?1 AND at >= ?2 AND at < ?3 AND (?5 OR NOT EXISTS (SELECT 1 FROM runs WHERE id = run_id AND ended_at IS NULL))
			UNION ALL SELECT agent_id, agent_name, NULL, NULL, 0, connector_id NOT IN (SELECT id FROM connectors WHERE kind = ?4)
			FROM runs WHERE id IN (`+runsOfDay+` UNION SELECT id FROM runs WHERE ended_at IS NULL AND company_id = ?1 AND ?5)
				AND kind <> 'command' AND started_at IS NOT NULL AND NOT EXISTS (SELECT 1 FROM spend WHERE run_id = runs.id))
		GROUP BY agent_id, agent_name ORDER BY sum(cost_usd) DESC, agent_name`, companyID, day.start, day.end, process.Kind, open)
	return report, err
}
