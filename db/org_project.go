package db

import (
	"context"
	"time"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// progressOf selects the Progress of the tasks whose project's id meets a condition.
func progressOf(condition string) string {
	count := "(SELECT count(*) FROM tasks INDEXED BY tasks_progress WHERE project_id " + condition + " AND project_id IS NOT NULL AND status "
	return count + `= 'done') AS "progress.done", ` + count + `<> 'cancelled') AS "progress.total"`
}

var Projects = NewTable[model.Project]("projects", "project", "SELECT r.*, "+progressOf("= r.id")+" FROM projects r")

// Project returns one project.
func (s *Store) Project(ctx context.Context, id string) (model.Project, error) {
	return Projects.Read(ctx, s, id)
}

// Projects lists a company's projects, oldest first.
func (s *Store) Projects(ctx context.Context, companyID string, page model.Page) (model.List[model.Project], error) {
	return Projects.Page(ctx, s, InCompany(companyID), page)
}

// CreateProject stores a new project.
func (s *Store) CreateProject(ctx context.Context, companyID string, edit model.Edit[model.ProjectFields]) (model.Project, error) {
	blank := model.Project{CompanyID: companyID, ProjectFields: model.ProjectFields{Status: model.ProjectPlanned}}
	return Creating(ctx, s, companyID, blank, checkingTargetYear(edit), (*Tx).SaveProject)
}

// UpdateProject changes a project.
func (s *Store) UpdateProject(ctx context.Context, id string, edit model.Edit[model.ProjectFields]) (model.Project, error) {
	return Updating(ctx, s, Projects, id, checkingTargetYear(edit), (*Tx).SaveProject)
}

// checkingTargetYear makes an edit refuse a new target date with an absurd year. One that is stored or imported may stay.
func checkingTargetYear(edit model.Edit[model.ProjectFields]) model.Edit[model.ProjectFields] {
	return func(p *model.ProjectFields) error {
		stored := model.OrZero(p.TargetDate)
		if err := edit(p); err != nil {
			return err
		}
		day, err := time.Parse(time.DateOnly, model.OrZero(p.TargetDate))
		if err != nil || *p.TargetDate == stored {
			return model.CheckDay("targetDate", &p.TargetDate)
		}
		return model.CheckYear("targetDate", day)
	}
}

func (t *Tx) SaveProject(p model.Project, edit model.Edit[model.ProjectFields]) (model.Project, error) {
	oldStatus, oldGoalID := p.Status, model.OrZero(p.GoalID)
	if err := edit(&p.ProjectFields); err != nil {
		return p, err
	}
	if err := model.CheckName("name", &p.Name); err != nil {
		return p, err
	}
	if err := model.CheckEnum("status", p.Status); err != nil {
		return p, err
	}
	if err := model.CheckDay("targetDate", &p.TargetDate); err != nil {
		return p, err
	}
	if err := Goals.CheckRef(t, "goalId", &p.GoalID, p.CompanyID); err != nil {
		return p, err
	}
	if err := Agents.CheckRef(t, "leadAgentId", &p.LeadAgentID, p.CompanyID); err != nil {
		return p, err
	}
	if err := Workspaces.CheckRef(t, "workspaceId", &p.WorkspaceID, p.CompanyID); err != nil {
		return p, err
	}
	values := sqlite.ColumnsOf(p.ProjectFields).With("company_id", p.CompanyID)
	if p.Status != oldStatus {
		values["status_by_hand"] = true
	}
	saved, err := Projects.Save(t, p.ID, values, "Project "+p.Name, model.OfCompany(p.CompanyID))
	if err != nil || (p.Status == oldStatus && model.OrZero(p.GoalID) == oldGoalID) {
		return saved, err
	}
	if err := t.followGoal(p.GoalID, model.PartChange{}); err != nil {
		return saved, err
	}
	return saved, t.followGoal(model.OrNil(oldGoalID), model.PartChange{})
}

// RemoveProject deletes a project. Its tasks stay, in the folder that they had.
func (s *Store) RemoveProject(ctx context.Context, id string) error {
	return Removing(ctx, s, Projects, id, func(t *Tx, p model.Project) error {
		if err := t.Exec("UPDATE tasks SET workspace_id = ? WHERE project_id = ? AND workspace_id IS NULL", p.WorkspaceID, id); err != nil {
			return err
		}
		if err := Projects.Remove(t, id, "Project "+p.Name, model.OfCompany(p.CompanyID)); err != nil {
			return err
		}
		return t.followGoal(p.GoalID, model.PartChange{})
	})
}
