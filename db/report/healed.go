package report

import (
	"fmt"
	"slices"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// setback is a run that ended badly, or a merge that was refused, after which its task got on.
type setback struct {
	TaskKey, Connector string
	At                 model.Time
	// Step is empty for a merge that failed before any command ran.
	Step   model.Step
	Reason model.Reason
	// Reworked is set if the task's agent worked on it before it passed.
	Reworked bool
}

// healedSetbacks selects the setbacks that have healed: the same step has since succeeded, and the person did nothing to the
// task between the setback and its next run. The check and the hooks of a merge also run on its target, so there the task must be done.
const healedSetbacks = `
	WITH ended AS (SELECT subject_id, type FROM events INDEXED BY events_by_time WHERE company_id` + ofCompanies + ` AND at >= ?2 AND ` + isActivity + `
		AND (type = 'run.ended' OR type = 'operation.updated' AND data ->> 'status' = 'failed')),
	setbacks AS (
		SELECT task_id, company_id, ended_at AS at, seq AS last_run, step, reason, connector_id,
			(SELECT min(seq) FROM runs WHERE task_id = r.task_id AND seq > r.seq AND step = r.step AND (step <> 'criterion' OR command = r.command) AND status = 'succeeded') AS passed
		FROM runs r WHERE id IN (SELECT subject_id FROM ended WHERE type = 'run.ended') AND kind <> 'reply' AND rewind_id IS NULL AND NOT with_others
			AND reason NOT IN ('stop_requested', 'approval_wait', 'budget_spent')
		UNION ALL SELECT task_id, company_id, updated_at, (SELECT max(seq) FROM runs WHERE task_id = o.task_id AND created_at <= o.created_at), '', '', '',
			(SELECT min(seq) FROM runs WHERE task_id = o.task_id AND created_at >= o.updated_at AND step = 'work' AND status = 'succeeded')
		FROM operations o WHERE id IN (SELECT subject_id FROM ended WHERE type <> 'run.ended') AND kind = 'merge' AND stage = 'merge' AND status = 'failed'
			AND NOT EXISTS (SELECT 1 FROM runs WHERE operation_id = o.id AND status <> 'succeeded'))
	SELECT k.key AS task_key, s.at, s.step, s.reason, coalesce((SELECT name FROM connectors WHERE id = s.connector_id), 'The agent''s program') AS connector,
		EXISTS (SELECT 1 FROM runs WHERE task_id = k.id AND seq > s.last_run AND step = 'work' AND (seq < s.passed OR s.step IN ('check', 'hooks'))) AS reworked
	FROM setbacks s CROSS JOIN tasks k ON k.id = s.task_id
	WHERE s.passed IS NOT NULL AND (k.status = 'done' OR k.status NOT IN ('blocked', 'cancelled') AND s.step NOT IN ('check', 'hooks', ''))
		AND NOT EXISTS (SELECT 1 FROM events INDEXED BY events_by_time WHERE company_id = s.company_id AND at > s.at AND ` + isActivity + `
			AND at <= (SELECT min(created_at) FROM runs WHERE task_id = k.id AND seq > s.last_run AND kind <> 'reply')
			AND task_id = k.id AND actor = 'user' AND subject_type IN ('task', 'operation'))
	ORDER BY s.at`

// healedSince returns one line for each kind of setback, in the order in which they first happened.
func healedSince(t *db.Tx, companyIDs model.Strings, since model.Time) ([]model.Healed, error) {
	setbacks, err := sqlite.All[setback](t, healedSetbacks, companyIDs, since)
	healed := []model.Healed{}
	for _, s := range setbacks {
		text := s.inWords()
		i := slices.IndexFunc(healed, func(line model.Healed) bool { return line.Text == text })
		if i < 0 {
			i, healed = len(healed), append(healed, model.Healed{Text: text, From: s.At})
		}
		if !slices.Contains(healed[i].TaskKeys, s.TaskKey) {
			healed[i].TaskKeys = append(healed[i].TaskKeys, s.TaskKey)
		}
	}
	return healed, err
}

var commandNames = map[model.Step]string{
	model.StepSetup: "The set-up", model.StepCheck: "The check", model.StepHooks: "A git hook", model.StepCriterion: "A criterion's command",
}

func (s setback) inWords() string {
	command, isCommand := commandNames[s.Step]
	switch {
	case s.Step == "":
		return "The work could not be merged as it was. Its agent mended that."
	case s.Reason == model.ReasonUnavailable:
		return fmt.Sprintf("The model of %s was unavailable. The work waited, and went on.", s.Connector)
	case s.Reason == model.ReasonRateLimited:
		return s.Connector + " reached a rate limit. The work waited, and went on."
	case s.Reason == model.ReasonAuthRequired:
		return s.Connector + " was not signed in. The work waited, and went on."
	case s.Reason == model.ReasonDiskFull:
		return "The disk was full. The work waited, and went on."
	case s.Reason.Status() == model.RunInterrupted:
		return "A run was interrupted. The work went on from where it was."
	case isCommand && s.Reworked:
		return command + " failed. The work went back to its agent, and then passed."
	case isCommand:
		return command + " failed, and passed when it was tried again."
	default:
		return "An agent's run failed. The work went on in another."
	}
}
