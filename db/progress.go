package db

import "context"

// A project's status follows its tasks. A goal's follows its planning task, its
// projects and the goals below it. Whatever changes one of these parts calls a
// function of this file in the same transaction.

// phase is the status of a goal or a project, which have different words for phaseFinished.
type phase string

const (
	phasePlanned   phase = "planned"
	phaseActive    phase = "active"
	phaseFinished  phase = "finished"
	phaseCancelled phase = "cancelled"
)

func phaseOf[S GoalStatus | ProjectStatus](status S) phase {
	if string(status) == string(GoalAchieved) || string(status) == string(ProjectCompleted) {
		return phaseFinished
	}
	return phase(status)
}

// parts says in which phases the parts of a goal or a project are.
type parts struct {
	Planned, Active, Finished, Cancelled bool
	// GivenUp is set if its last planning task was cancelled.
	GivenUp bool
}

func (p parts) phase() phase {
	switch {
	case p.Active, p.Planned && p.Finished:
		return phaseActive
	case p.Planned:
		return phasePlanned
	case p.Finished && !p.GivenUp:
		return phaseFinished
	case p.Finished, p.Cancelled:
		return phaseCancelled
	default:
		return phasePlanned
	}
}

// partChange says what happened to a part, where the parts as they are now cannot tell.
type partChange struct {
	// opened is set if there is new work: an open task was added, or a closed one reopened.
	opened bool
	// relaunched is set if that task is a planning task.
	relaunched bool
	// givenUp is set if a planning task was removed before it was done.
	givenUp bool
	// upgrade is set if nothing has happened, and an older format only had the status wrong.
	upgrade bool
}

// keepsChoice reports whether a status that the person chose outlasts a change, after which the parts are in the phase next.
func (c partChange) keepsChoice(chosen, next phase) bool {
	switch chosen {
	case phaseCancelled:
		return !c.relaunched
	case phaseFinished:
		return !c.opened
	case phaseActive:
		return next == phasePlanned
	default:
		return false
	}
}

func (s TaskStatus) isOpen() bool { return s != TaskDone && s != TaskCancelled }

// followTask updates the projects and goals of a task that has changed. before is the zero Task for a new one.
func (t *tx) followTask(before, after Task) error {
	moved := orZero(before.ProjectID) != orZero(after.ProjectID)
	if !moved && before.Status == after.Status {
		return nil
	}
	reopened := after.Status.isOpen() && (before.ID == "" || !before.Status.isOpen())
	change := partChange{opened: reopened || moved && after.Status.isOpen(), relaunched: reopened && after.GoalID != nil}
	// The new project comes first, or a goal that has both would be achieved for a moment.
	if err := t.followProject(after.ProjectID, change); err != nil {
		return err
	}
	if moved {
		if err := t.followProject(before.ProjectID, partChange{}); err != nil {
			return err
		}
	}
	return t.followGoal(after.GoalID, change)
}

// followRemovedTask updates the project and the goals that a task was in.
func (t *tx) followRemovedTask(task Task) error {
	change := partChange{givenUp: task.GoalID != nil && task.Status != TaskDone}
	if err := t.followProject(task.ProjectID, change); err != nil {
		return err
	}
	return t.followGoal(task.GoalID, change)
}

// followImport updates the projects and goals that imported tasks were added to.
func (t *tx) followImport(added []ImportedTask) error {
	opened := map[string]bool{}
	for _, task := range added {
		opened[task.ProjectID] = opened[task.ProjectID] || task.Status.isOpen()
	}
	// Those with open tasks come first, or their goal could be achieved for a moment.
	for _, turn := range []bool{true, false} {
		for id, open := range opened {
			if open != turn {
				continue
			}
			if err := t.followProject(orNull(id), partChange{opened: open}); err != nil {
				return err
			}
		}
	}
	return nil
}

// followProject gives a project, if there is one, the status of its tasks, and then updates its goal.
func (t *tx) followProject(id *string, change partChange) error {
	project, err := t.updateProjectStatus(id, change)
	if err != nil {
		return err
	}
	// A launch concerns only its own goal, which need not be the project's.
	return t.followGoal(project.GoalID, partChange{opened: change.opened, givenUp: change.givenUp})
}

func (t *tx) updateProjectStatus(id *string, change partChange) (Project, error) {
	if id == nil {
		return Project{}, nil
	}
	// It is read without its progress, which takes a count of all its tasks.
	project, err := scalar[Project](t, "SELECT * FROM projects WHERE id = ?", id)
	if err != nil {
		return project, err
	}
	const has = "EXISTS (SELECT 1 FROM tasks INDEXED BY tasks_progress WHERE project_id = ?1 AND project_id IS NOT NULL AND status "
	found, err := scalar[parts](t, `SELECT `+has+`= 'backlog') AS planned, `+has+`IN ('todo', 'in_progress', 'in_review', 'blocked')) AS active,
		`+has+`= 'done') AS finished, `+has+`= 'cancelled') AS cancelled,
		?2 OR (SELECT status FROM tasks INDEXED BY tasks_goal WHERE goal_id = ?3 AND project_id = ?1 ORDER BY seq DESC) IS 'cancelled' AS given_up`,
		id, change.givenUp, project.GoalID)
	if err != nil {
		return project, err
	}
	current, next := phaseOf(project.Status), found.phase()
	if next == current || project.StatusByHand && change.keepsChoice(current, next) {
		return project, nil
	}
	status := ProjectStatus(next)
	if next == phaseFinished {
		status = ProjectCompleted
	}
	return project, storeStatus(t, projects, project.ID, project.CompanyID, string(status), "Project "+project.Name+" is "+string(status), change)
}

// storeStatus gives a goal or a project the status of its parts, and announces that with text.
func storeStatus[R positioned](t *tx, tb table[R], id, companyID, status, text string, change partChange) error {
	if change.upgrade {
		// An event would tell the person's phone of goals that were achieved long ago.
		return t.exec("UPDATE "+tb.name+" SET status = ?, status_by_hand = 0 WHERE id = ?", status, id)
	}
	about := ofCompany(companyID)
	about.Data = PayloadOf(transition{Status: status})
	_, err := tb.saveSaying(t, id, columns{"status": status, "status_by_hand": false}, text, about)
	return err
}

// followGoal gives a goal, if there is one, the status of its parts, and then updates the goals above it.
func (t *tx) followGoal(id *string, change partChange) error {
	if id == nil {
		return nil
	}
	goal, err := scalar[Goal](t, "SELECT * FROM goals WHERE id = ?", id)
	if err != nil {
		return err
	}
	found, err := t.partsOfGoal(goal.ID)
	if err != nil {
		return err
	}
	found.GivenUp = found.GivenUp || change.givenUp
	current, next := phaseOf(goal.Status), found.phase()
	if next != current && (!goal.StatusByHand || !change.keepsChoice(current, next)) {
		status, text := GoalStatus(next), "Goal "+goal.Title+" is "+string(next)
		if next == phaseFinished {
			status, text = GoalAchieved, "Goal "+goal.Title+" was achieved"
		}
		if err := storeStatus(t, goals, goal.ID, goal.CompanyID, string(status), text, change); err != nil {
			return err
		}
	}
	return t.followGoal(goal.ParentID, partChange{opened: change.opened, upgrade: change.upgrade})
}

func (t *tx) partsOfGoal(id string) (parts, error) {
	found, err := scalar[parts](t, `WITH part (status) AS (SELECT status FROM projects WHERE goal_id = ?1 UNION SELECT status FROM goals WHERE parent_id = ?1)
		SELECT 'planned' IN part AS planned, 'active' IN part AS active, 'completed' IN part OR 'achieved' IN part AS finished, 'cancelled' IN part AS cancelled`, id)
	if err != nil {
		return found, err
	}
	// Reopening an earlier planning task is also work on the goal.
	planning, err := scalar[TaskStatus](t, "SELECT status FROM tasks WHERE goal_id = ? ORDER BY status "+isOpen+" DESC, seq DESC", id)
	if err != nil || planning == "" {
		return found, err
	}
	if planning.isOpen() {
		return parts{Active: true}, nil
	}
	if planning == TaskCancelled {
		found.Cancelled, found.GivenUp = true, true
		return found, nil
	}
	goal, err := goals.get(t, id)
	if err != nil {
		return found, err
	}
	// Its owner has seen it through, so a project or a goal that never got a task does not hold it up.
	if goal.Progress.Done == goal.Progress.Total {
		return parts{Finished: true}, nil
	}
	found.Finished = true
	return found, nil
}

// followStoredTasks works out the statuses that an older format did not keep up to date.
// The list of them goes in the same transaction, so a crash after the migration loses none.
func (s *Store) followStoredTasks(ctx context.Context) error {
	ids, err := reading(ctx, s, func(t *tx) ([]string, error) { return all[string](t, "SELECT id FROM unchecked_projects") })
	if err != nil || len(ids) == 0 {
		return err
	}
	return s.write(ctx, func(t *tx) error {
		// All projects come first, so that each goal is judged by statuses that are right.
		for _, id := range ids {
			if _, err := t.updateProjectStatus(&id, partChange{upgrade: true}); err != nil {
				return err
			}
		}
		goalIDs, err := all[string](t, "SELECT id FROM goals ORDER BY seq DESC")
		if err != nil {
			return err
		}
		for _, id := range goalIDs {
			if err := t.followGoal(&id, partChange{upgrade: true}); err != nil {
				return err
			}
		}
		return t.exec("DELETE FROM unchecked_projects")
	})
}
