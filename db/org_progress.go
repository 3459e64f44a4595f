package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// followTask updates the projects and goals of a task that has changed. before is the zero Task for a new one.
func (t *Tx) followTask(before, after model.Task) error {
	moved := model.OrZero(before.ProjectID) != model.OrZero(after.ProjectID)
	if !moved && before.Status == after.Status {
		return nil
	}
	reopened := after.Status.IsOpen() && (before.ID == "" || !before.Status.IsOpen())
	change := model.PartChange{Opened: reopened || moved && after.Status.IsOpen(), Relaunched: reopened && after.GoalID != nil}
	// The new project comes first, or a goal that has both would be achieved for a moment.
	if err := t.followProject(after.ProjectID, change); err != nil {
		return err
	}
	if moved {
		if err := t.followProject(before.ProjectID, model.PartChange{}); err != nil {
			return err
		}
	}
	return t.followGoal(after.GoalID, change)
}

// followRemovedTask updates the project and the goals that a task was in.
func (t *Tx) followRemovedTask(task model.Task) error {
	change := model.PartChange{GivenUp: task.GoalID != nil && task.Status != model.TaskDone}
	if err := t.followProject(task.ProjectID, change); err != nil {
		return err
	}
	return t.followGoal(task.GoalID, change)
}

// FollowImport updates the projects and goals that imported tasks were added to.
func (t *Tx) FollowImport(added []model.ImportedTask) error {
	opened := map[string]bool{}
	for _, task := range added {
		opened[task.ProjectID] = opened[task.ProjectID] || task.Status.IsOpen()
	}
	// Those with open tasks come first, or their goal could be achieved for a moment.
	for _, turn := range []bool{true, false} {
		for id, open := range opened {
			if open != turn {
				continue
			}
			if err := t.followProject(model.OrNil(id), model.PartChange{Opened: open}); err != nil {
				return err
			}
		}
	}
	return nil
}

// followProject gives a project, if there is one, the status of its tasks, and then updates its goal.
func (t *Tx) followProject(id *string, change model.PartChange) error {
	project, err := t.updateProjectStatus(id, change)
	if err != nil {
		return err
	}
	// A launch concerns only its own goal, which need not be the project's.
	return t.followGoal(project.GoalID, model.PartChange{Opened: change.Opened, GivenUp: change.GivenUp})
}

func (t *Tx) updateProjectStatus(id *string, change model.PartChange) (model.Project, error) {
	if id == nil {
		return model.Project{}, nil
	}
	// It is read without its progress, which takes a count of all its tasks.
	project, err := sqlite.Scalar[model.Project](t, "SELECT * FROM projects WHERE id = ?", id)
	if err != nil {
		return project, err
	}
	const has = "EXISTS (SELECT 1 FROM tasks INDEXED BY tasks_progress WHERE project_id = ?1 AND project_id IS NOT NULL AND status "
	found, err := sqlite.Scalar[model.Parts](t, `SELECT `+has+`= 'backlog') AS planned, `+has+`IN ('todo', 'in_progress', 'in_review', 'blocked')) AS active,
		`+has+`= 'done') AS finished, `+has+`= 'cancelled') AS cancelled,
		?2 OR (SELECT status FROM tasks INDEXED BY tasks_goal WHERE goal_id = ?3 AND project_id = ?1 ORDER BY seq DESC) IS 'cancelled' AS given_up`,
		id, change.GivenUp, project.GoalID)
	if err != nil {
		return project, err
	}
	current, next := model.PhaseOf(project.Status), found.Phase()
	if next == current || project.StatusByHand && change.KeepsChoice(current, next) {
		return project, nil
	}
	status := model.ProjectStatus(next)
	if next == model.PhaseFinished {
		status = model.ProjectCompleted
	}
	return project, storeStatus(t, Projects, project.ID, project.CompanyID, string(status), "Project "+project.Name+" is "+string(status), change)
}

// storeStatus gives a goal or a project the status of its parts, and announces that with text.
func storeStatus[R model.Positioned](t *Tx, tb Table[R], id, companyID, status, text string, change model.PartChange) error {
	if change.Upgrade {
		// An event would tell the person's phone of goals that were achieved long ago.
		return t.Exec("UPDATE "+tb.Name+" SET status = ?, status_by_hand = 0 WHERE id = ?", status, id)
	}
	about := model.OfCompany(companyID)
	about.Data = model.PayloadOf(model.Transition{Status: status})
	_, err := tb.SaveSaying(t, id, sqlite.Columns{"status": status, "status_by_hand": false}, text, about)
	return err
}

// followGoal gives a goal, if there is one, the status of its parts, and then updates the goals above it.
func (t *Tx) followGoal(id *string, change model.PartChange) error {
	if id == nil {
		return nil
	}
	goal, err := sqlite.Scalar[model.Goal](t, "SELECT * FROM goals WHERE id = ?", id)
	if err != nil {
		return err
	}
	found, err := t.partsOfGoal(goal.ID)
	if err != nil {
		return err
	}
	found.GivenUp = found.GivenUp || change.GivenUp
	current, next := model.PhaseOf(goal.Status), found.Phase()
	if next != current && (!goal.StatusByHand || !change.KeepsChoice(current, next)) {
		status, text := model.GoalStatus(next), "Goal "+goal.Title+" is "+string(next)
		if next == model.PhaseFinished {
			status, text = model.GoalAchieved, "Goal "+goal.Title+" was achieved"
		}
		if err := storeStatus(t, Goals, goal.ID, goal.CompanyID, string(status), text, change); err != nil {
			return err
		}
	}
	return t.followGoal(goal.ParentID, model.PartChange{Opened: change.Opened, Upgrade: change.Upgrade})
}

func (t *Tx) partsOfGoal(id string) (model.Parts, error) {
	found, err := sqlite.Scalar[model.Parts](t, `WITH part (status) AS (SELECT status FROM projects WHERE goal_id = ?1 UNION SELECT status FROM goals WHERE parent_id = ?1)
		SELECT 'planned' IN part AS planned, 'active' IN part AS active, 'completed' IN part OR 'achieved' IN part AS finished, 'cancelled' IN part AS cancelled`, id)
	if err != nil {
		return found, err
	}
	// Reopening an earlier planning task is also work on the goal.
	planning, err := sqlite.Scalar[model.TaskStatus](t, "SELECT status FROM tasks WHERE goal_id = ? ORDER BY status "+IsOpen+" DESC, seq DESC", id)
	if err != nil || planning == "" {
		return found, err
	}
	if planning.IsOpen() {
		return model.Parts{Active: true}, nil
	}
	if planning == model.TaskCancelled {
		found.Cancelled, found.GivenUp = true, true
		return found, nil
	}
	goal, err := Goals.Get(t, id)
	if err != nil {
		return found, err
	}
	// Its owner has seen it through, so a project or a goal that never got a task does not hold it up.
	if goal.Progress.Done == goal.Progress.Total {
		return model.Parts{Finished: true}, nil
	}
	found.Finished = true
	return found, nil
}

// followStoredTasks works out the statuses that an older format did not keep up to date.
// The list of them goes in the same transaction, so a crash after the migration loses none.
func (s *Store) followStoredTasks(ctx context.Context) error {
	ids, err := Reading(ctx, s, func(t *Tx) ([]string, error) { return sqlite.All[string](t, "SELECT id FROM unchecked_projects") })
	if err != nil || len(ids) == 0 {
		return err
	}
	return s.Write(ctx, func(t *Tx) error {
		// All projects come first, so that each goal is judged by statuses that are right.
		for _, id := range ids {
			if _, err := t.updateProjectStatus(&id, model.PartChange{Upgrade: true}); err != nil {
				return err
			}
		}
		goalIDs, err := sqlite.All[string](t, "SELECT id FROM goals ORDER BY seq DESC")
		if err != nil {
			return err
		}
		for _, id := range goalIDs {
			if err := t.followGoal(&id, model.PartChange{Upgrade: true}); err != nil {
				return err
			}
		}
		return t.Exec("DELETE FROM unchecked_projects")
	})
}
