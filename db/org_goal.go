package db

import (
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

var Goals = NewTable[model.Goal]("goals", "goal", "SELECT r.*, (SELECT id FROM tasks WHERE goal_id = r.id ORDER BY seq DESC) AS task_id, "+progressOf(`IN (
	WITH RECURSIVE below (id) AS (SELECT r.id UNION SELECT g.id FROM goals g JOIN below ON g.parent_id = below.id)
	SELECT id FROM projects WHERE goal_id IN below)`)+" FROM goals r")

// Goal returns one goal.
func (s *Store) Goal(ctx context.Context, id string) (model.Goal, error) {
	return Goals.Read(ctx, s, id)
}

// Goals lists a company's goals, oldest first.
func (s *Store) Goals(ctx context.Context, companyID string, page model.Page) (model.List[model.Goal], error) {
	return Goals.Page(ctx, s, InCompany(companyID), page)
}

// CreateGoal stores a new goal.
func (s *Store) CreateGoal(ctx context.Context, companyID string, edit model.Edit[model.GoalFields]) (model.Goal, error) {
	return Creating(ctx, s, companyID, model.Goal{CompanyID: companyID, GoalFields: model.GoalFields{Status: model.GoalPlanned}}, edit, (*Tx).SaveGoal)
}

// UpdateGoal changes a goal.
func (s *Store) UpdateGoal(ctx context.Context, id string, edit model.Edit[model.GoalFields]) (model.Goal, error) {
	return Updating(ctx, s, Goals, id, edit, (*Tx).SaveGoal)
}

func (t *Tx) SaveGoal(g model.Goal, edit model.Edit[model.GoalFields]) (model.Goal, error) {
	oldStatus, oldParentID := g.Status, model.OrZero(g.ParentID)
	if err := edit(&g.GoalFields); err != nil {
		return g, err
	}
	if err := model.CheckName("title", &g.Title); err != nil {
		return g, err
	}
	if err := model.CheckEnum("status", g.Status); err != nil {
		return g, err
	}
	if err := Agents.CheckRef(t, "ownerAgentId", &g.OwnerAgentID, g.CompanyID); err != nil {
		return g, err
	}
	if err := Goals.CheckRef(t, "parentId", &g.ParentID, g.CompanyID); err != nil {
		return g, err
	}
	if err := Goals.checkAncestry(t, "parentId", "parent_id", "title", g.ID, g.ParentID); err != nil {
		return g, err
	}
	values := sqlite.ColumnsOf(g.GoalFields).With("company_id", g.CompanyID)
	if g.Status != oldStatus {
		values["status_by_hand"] = true
	}
	saved, err := Goals.Save(t, g.ID, values, "Goal "+g.Title, model.OfCompany(g.CompanyID))
	if err != nil {
		return saved, err
	}
	if g.Status == model.GoalCancelled {
		if err := t.endLaunch(saved.ID); err != nil {
			return saved, err
		}
	}
	if g.ID == "" || g.Status != oldStatus || model.OrZero(g.ParentID) != oldParentID {
		if err := t.followGoal(g.ParentID, model.PartChange{}); err != nil {
			return saved, err
		}
		if err := t.followGoal(model.OrNil(oldParentID), model.PartChange{}); err != nil {
			return saved, err
		}
	}
	return Goals.Get(t, saved.ID)
}

// RemoveGoal deletes a goal. Its projects and the goals below it stay.
func (s *Store) RemoveGoal(ctx context.Context, id string) error {
	return Removing(ctx, s, Goals, id, func(t *Tx, g model.Goal) error {
		if err := Goals.Remove(t, id, "Goal "+g.Title, model.OfCompany(g.CompanyID)); err != nil {
			return err
		}
		return t.followGoal(g.ParentID, model.PartChange{})
	})
}
