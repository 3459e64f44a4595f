package db

import (
	"slices"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// Thousands of tasks can need the person, and a page shows a few. So Holdups passes over most of two kinds:
//
//   - A lone task is blocked or in review, and is an item of the inbox by itself. An index has these in the inbox's order.
//   - A crowd is the todo tasks of one agent that takes no work, or those with no agent. They are all in one item,
//     whose place follows from the oldest of each priority.

// HoldupChoice says which lone tasks, and which further tasks of crowds, are wanted.
type HoldupChoice struct {
	TaskIDs []string
	Lone    []LoneRange
}

// LoneRange is some lone tasks of one status, ordered by urgency, age and id. It starts at the place that those three give.
type LoneRange struct {
	Status  model.TaskStatus
	Urgency int
	Since   model.Time
	TaskID  string
	Limit   int
}

const isHalted = "status IN ('blocked', 'in_review')"

// mayNotBeLone selects the id of each blocked or reviewed task of company ?1 that is not lone, and of few others. ?2 is endingsToShare.
// In turn they were stopped with the company, had such an ending, are with a manager, have an approval, have something under way, or are on GitHub.
const mayNotBeLone = `SELECT id FROM tasks INDEXED BY tasks_stopped WHERE company_id = ?1 AND stopped = 'all'
	UNION SELECT task_id FROM json_each(?2) e CROSS JOIN runs INDEXED BY runs_reason
		ON company_id = ?1 AND reason = e.value ->> 'Reason' AND step = e.value ->> 'Step'
	UNION SELECT task_id FROM wakes WHERE cause = 'blocked'
	UNION SELECT task_id FROM approvals WHERE company_id = ?1 AND status = 'pending'
	UNION SELECT task_id FROM operations INDEXED BY operations_open WHERE ` + IsActiveOperation + `
	UNION SELECT id FROM pull_requests WHERE state = 'open'`

type runEnding struct {
	Reason model.Reason
	Step   model.Step
}

// endingsToShare returns the ends of a run that can put its task into one item with others.
func endingsToShare() (endings model.JSONList[runEnding]) {
	for _, reason := range model.Reason("").Values() {
		for _, step := range model.Step("").Values() {
			h := model.Holdup{Reason: model.Reason(reason), Step: model.Step(step), WorkspaceID: "any"}
			if h.Cause() != h.OwnCause() || h.Reason.Status() == model.RunInterrupted {
				endings = append(endings, runEnding{h.Reason, h.Step})
			}
		}
	}
	return endings
}

// chooseHalted returns the ids of the blocked and reviewed tasks that have to be read, and how many lone ones that leaves out.
func (t *Tx) chooseHalted(companyID string, choice HoldupChoice) (ids model.Strings, leftOut int, err error) {
	ids, err = sqlite.All[string](t, "SELECT r.id FROM ("+mayNotBeLone+` UNION SELECT value FROM json_each(?3)) chosen
		CROSS JOIN tasks r ON r.id = chosen.id WHERE r.company_id = ?1 AND r.`+isHalted, companyID, endingsToShare(), model.Strings(choice.TaskIDs))
	if err != nil {
		return nil, 0, err
	}
	for _, from := range choice.Lone {
		lone, err := sqlite.All[string](t, "SELECT id FROM tasks INDEXED BY tasks_halted WHERE "+isHalted+` AND company_id = ? AND status = ?
			AND (urgency, updated_at, id) >= (?, ?, ?) AND id NOT IN (SELECT value FROM json_each(?)) ORDER BY urgency, updated_at, id LIMIT ?`,
			companyID, from.Status, from.Urgency, from.Since, from.TaskID, ids, from.Limit)
		if err != nil {
			return nil, 0, err
		}
		ids = append(ids, lone...)
	}
	all, err := sqlite.Scalar[int](t, "SELECT coalesce(sum(tasks), 0) FROM task_counts WHERE company_id = ? AND "+isHalted, companyID)
	return ids, all - len(ids), err
}

// oldestOfCrowds selects the seq of the oldest task of each urgency in each crowd of company ?1.
var oldestOfCrowds = `SELECT (SELECT seq FROM tasks INDEXED BY tasks_waiting WHERE status = 'todo' AND company_id = ?1
		AND assignee_agent_id IS crowd.id AND urgency = urgencies.value ORDER BY updated_at, id LIMIT 1)
	FROM (SELECT NULL AS id UNION ALL SELECT a.id FROM agents a WHERE a.company_id = ?1 AND ` + obstacleSQL[model.AgentNotIdle] + `) crowd
	CROSS JOIN json_each('[0, 1, 2, 3]') urgencies`

// TasksOf returns the ids of the tasks of some holdups that have one cause, with the rest of their crowd. The oldest come first.
func (t *Tx) TasksOf(holdups []model.Holdup) ([]string, error) {
	i := slices.IndexFunc(holdups, func(h model.Holdup) bool {
		return h.Status == model.TaskTodo && (h.Wait == model.WaitAssignee || h.Wait == model.WaitAgentPaused)
	})
	if i >= 0 {
		crowd, err := sqlite.All[model.Holdup](t, `SELECT id AS task_id, updated_at AS since FROM tasks INDEXED BY tasks_waiting
			WHERE status = 'todo' AND company_id = ? AND assignee_agent_id IS ?`, holdups[i].CompanyID, model.OrNil(holdups[i].AgentID))
		if err != nil {
			return nil, err
		}
		holdups = append(crowd, holdups...)
		slices.SortFunc(holdups, model.Holdup.CompareAge)
	}
	ids := make([]string, 0, len(holdups))
	for _, h := range holdups {
		ids = append(ids, h.TaskID)
	}
	return slices.Compact(ids), nil
}
