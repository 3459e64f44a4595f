package db

import (
	"context"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// IsOpen follows a task's status in SQL.
const IsOpen = "NOT IN ('done', 'cancelled')"

var Tasks = NewTable[model.Task]("tasks", "task", `SELECT r.*, w.id AS effective_workspace_id, `+obstaclesSQL()+` AS obstacles,
		(SELECT json_group_array(blocker_id) FROM blockers WHERE task_id = r.id) AS blocker_ids,
		(SELECT id FROM runs WHERE task_id = r.id AND ended_at IS NULL AND kind <> 'reply') AS checkout_run_id,
		iif(r.status = 'blocked', `+ManagerAt+`, NULL) AS with_manager_id,
		(SELECT id FROM runs WHERE task_id = r.id AND rewind_id IS NULL AND kind <> 'reply' ORDER BY seq DESC LIMIT 1) AS last_run_id,
		r.try_of IS NOT NULL AND EXISTS (SELECT 1 FROM `+openRivals+`) AS has_rivals,
		op.id AS operation_id, op.stage, `+currentSubmission+` AS submission_id,
		(SELECT `+shownReviewStatus+` FROM reviews WHERE submission_id = `+currentSubmission+` ORDER BY seq DESC LIMIT 1) AS review_status,
		iif(r.status = 'in_review' AND op.id IS NULL,
			(SELECT nullif(detail, '') FROM operations WHERE task_id = r.id AND stage <> 'queued' ORDER BY seq DESC LIMIT 1), NULL) AS setback,
		iif(tree.removed, NULL, nullif(tree.branch, '')) AS branch, tree.revert_commit, `+targetName("tree")+` AS target,
		nullif(pr.url, '') AS pull_request_url, coalesce(pr.state, '') <> '' AS has_pull_request,
		iif(tree.branch <> '', `+byPullRequest("tree")+` AND `+parentBranch("tree")+` IS NULL, 0) AS pushes,
		nullif(tree.merge_commit, tree.merge_onto) AS merge_commit, r.takeover_run_id IS NOT NULL AS taken_over,
		coalesce(iif(tree.removed OR tree.branch = '', NULL, tree.folder),
			(SELECT coalesce(moved_to, folder) FROM runs WHERE task_id = r.id AND kind = 'work' ORDER BY seq DESC LIMIT 1)) AS folder
		FROM tasks r LEFT JOIN agents a ON a.id = r.assignee_agent_id `+joinWorkspace+`
		LEFT JOIN operations op ON op.task_id = r.id AND op.`+IsActiveOperation+` LEFT JOIN worktrees tree ON tree.id = r.id
		LEFT JOIN pull_requests pr ON pr.id = r.id`).WithFill(fillTask)

func fillTask(t *Tx, task *model.Task) error {
	if task.Folder != nil && isGone(*task.Folder) {
		task.Folder = nil
	}
	if err := fillPullRequest(t, task); err != nil {
		return err
	}
	task.ReviewText = model.OrZero(task.ReviewStatus).InWords()
	return fillWaiting(t, task)
}

// Task returns one task, by its id or its key.
func (s *Store) Task(ctx context.Context, idOrKey string) (model.Task, error) {
	return Reading(ctx, s, func(t *Tx) (model.Task, error) {
		task, err := Tasks.Find(t, "r.id = ? OR r.key = ?", idOrKey, strings.ToUpper(idOrKey))
		if err != nil {
			return model.Task{}, err
		}
		if task == nil {
			return model.Task{}, model.Errorf(model.NotFound, "There is no task %q.", idOrKey)
		}
		return *task, nil
	})
}

// Tasks lists a company's tasks.
func (s *Store) Tasks(ctx context.Context, companyID string, by model.TaskFilter, page model.Page) (model.List[model.Task], error) {
	return Reading(ctx, s, func(t *Tx) (model.List[model.Task], error) {
		groups, err := t.taskFilters(companyID, by)
		if err != nil {
			return model.List[model.Task]{}, err
		}
		return Tasks.PageInGroups(t, groups, page)
	})
}

// CountTasks returns how many tasks that list has. It passes over every match, so it is no part of a page.
func (s *Store) CountTasks(ctx context.Context, companyID string, by model.TaskFilter) (int, error) {
	return Reading(ctx, s, func(t *Tx) (int, error) {
		groups, err := t.taskFilters(companyID, by)
		if err != nil {
			return 0, err
		}
		total := 0
		for _, f := range groups {
			count, err := sqlite.Scalar[int](t, "SELECT count(*) FROM "+f.From+" WHERE "+strings.Join(f.Conditions, " AND "), f.Args...)
			if err != nil {
				return 0, err
			}
			total += count
		}
		return total, nil
	})
}

// taskFilters returns the groups of a list of tasks, in their order. Only a search has more than one.
func (t *Tx) taskFilters(companyID string, by model.TaskFilter) ([]sqlite.Filter, error) {
	f := InCompany(companyID).And("r.assignee_agent_id IS nullif(?, '"+model.NoAssignee+"')", by.AssigneeAgentID).
		And("r.project_id = ?", by.ProjectID).And("r.parent_id = ?", by.ParentID).And("r.priority = ?", string(by.Priority)).
		And("r.id IN (SELECT task_id FROM blockers WHERE blocker_id = ?)", by.BlockerID)
	f = sqlite.AndOneOf(f, "r.status", by.Statuses)
	f = sqlite.AndOneOf(f, "r.status = 'todo' AND "+todoWait, by.WaitingFor)
	if by.Stalled {
		f.Conditions = append(f.Conditions, todoStalled())
	}
	f.NewestFirst, f.From = by.NewestFirst, by.Narrowest()
	query, err := t.TextQuery("tasks_text", sqlite.SearchWords(by.Text))
	if err != nil {
		return nil, err
	}
	groups := []sqlite.Filter{f}
	if query != "" {
		exact, err := t.ExactHitsOf(companyID, by.Text)
		if err != nil {
			return nil, err
		}
		groups = exact.taskGroups(f, query)
	}
	if len(by.WaitingFor) > 0 || by.Stalled {
		for i := range groups {
			groups[i].From += " LEFT JOIN agents a ON a.id = r.assignee_agent_id " + joinWorkspace
		}
	}
	return groups, nil
}
