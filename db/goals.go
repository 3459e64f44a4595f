package db

import "context"

// GoalStatus says how far a goal has come.
type GoalStatus string

// The statuses of a goal.
const (
	GoalPlanned   GoalStatus = "planned"
	GoalActive    GoalStatus = "active"
	GoalAchieved  GoalStatus = "achieved"
	GoalCancelled GoalStatus = "cancelled"
)

// GoalFields are the fields of a goal that can be set.
type GoalFields struct {
	Title        string     `json:"title"`
	Description  string     `json:"description"`
	ParentID     *string    `json:"parentId"`
	OwnerAgentID *string    `json:"ownerAgentId"`
	Status       GoalStatus `json:"status" enum:"planned,active,achieved,cancelled" doc:"It follows the goal's planning task, its projects and the goals below it. You can also set it."`
}

// Goal is what projects work towards.
type Goal struct {
	Record
	GoalFields
	CompanyID string   `json:"companyId"`
	TaskID    *string  `json:"taskId" doc:"The planning task of its last launch."`
	Progress  Progress `json:"progress" doc:"Of its projects, and those of the goals below it."`

	StatusByHand bool `json:"-"`
}

var goals = table[Goal]{name: "goals", noun: "goal", query: "SELECT r.*, (SELECT id FROM tasks WHERE goal_id = r.id ORDER BY seq DESC) AS task_id, " + progressOf(`IN (
	WITH RECURSIVE below (id) AS (SELECT r.id UNION SELECT g.id FROM goals g JOIN below ON g.parent_id = below.id)
	SELECT id FROM projects WHERE goal_id IN below)`) + " FROM goals r"}

// Goal returns one goal.
func (s *Store) Goal(ctx context.Context, id string) (Goal, error) { return goals.read(ctx, s, id) }

// Goals lists a company's goals, oldest first.
func (s *Store) Goals(ctx context.Context, companyID string, page Page) (List[Goal], error) {
	return goals.page(ctx, s, inCompany(companyID), page)
}

// CreateGoal stores a new goal.
func (s *Store) CreateGoal(ctx context.Context, companyID string, edit Edit[GoalFields]) (Goal, error) {
	return creating(ctx, s, companyID, Goal{CompanyID: companyID, GoalFields: GoalFields{Status: GoalPlanned}}, edit, (*tx).saveGoal)
}

// UpdateGoal changes a goal.
func (s *Store) UpdateGoal(ctx context.Context, id string, edit Edit[GoalFields]) (Goal, error) {
	return updating(ctx, s, goals, id, edit, (*tx).saveGoal)
}

func (t *tx) saveGoal(g Goal, edit Edit[GoalFields]) (Goal, error) {
	oldStatus, oldParentID := g.Status, orZero(g.ParentID)
	if err := edit(&g.GoalFields); err != nil {
		return g, err
	}
	if err := checkName("title", &g.Title); err != nil {
		return g, err
	}
	if err := checkOneOf("status", g.Status, GoalPlanned, GoalActive, GoalAchieved, GoalCancelled); err != nil {
		return g, err
	}
	if err := agents.checkRef(t, "ownerAgentId", &g.OwnerAgentID, g.CompanyID); err != nil {
		return g, err
	}
	if err := goals.checkRef(t, "parentId", &g.ParentID, g.CompanyID); err != nil {
		return g, err
	}
	if err := goals.checkAncestry(t, "parentId", "parent_id", "title", g.ID, g.ParentID); err != nil {
		return g, err
	}
	values := columnsOf(g.GoalFields).with("company_id", g.CompanyID)
	if g.Status != oldStatus {
		values["status_by_hand"] = true
	}
	saved, err := goals.save(t, g.ID, values, "Goal "+g.Title, ofCompany(g.CompanyID))
	if err != nil {
		return saved, err
	}
	if g.Status == GoalCancelled {
		if err := t.endLaunch(saved.ID); err != nil {
			return saved, err
		}
	}
	if g.ID == "" || g.Status != oldStatus || orZero(g.ParentID) != oldParentID {
		if err := t.followGoal(g.ParentID, partChange{}); err != nil {
			return saved, err
		}
		if err := t.followGoal(orNull(oldParentID), partChange{}); err != nil {
			return saved, err
		}
	}
	return goals.get(t, saved.ID)
}

// RemoveGoal deletes a goal. Its projects and the goals below it stay.
func (s *Store) RemoveGoal(ctx context.Context, id string) error {
	return removing(ctx, s, goals, id, func(t *tx, g Goal) error {
		if err := goals.remove(t, id, "Goal "+g.Title, ofCompany(g.CompanyID)); err != nil {
			return err
		}
		return t.followGoal(g.ParentID, partChange{})
	})
}
