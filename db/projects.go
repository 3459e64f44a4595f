package db

import (
	"context"
	"time"
)

// ProjectStatus says how far a project has come.
type ProjectStatus string

// The statuses of a project.
const (
	ProjectPlanned   ProjectStatus = "planned"
	ProjectActive    ProjectStatus = "active"
	ProjectCompleted ProjectStatus = "completed"
	ProjectCancelled ProjectStatus = "cancelled"
)

// ProjectFields are the fields of a project that can be set.
type ProjectFields struct {
	Name        string        `json:"name"`
	Description string        `json:"description"`
	GoalID      *string       `json:"goalId"`
	LeadAgentID *string       `json:"leadAgentId"`
	WorkspaceID *string       `json:"workspaceId"`
	TargetDate  *string       `json:"targetDate" doc:"A day, as YYYY-MM-DD."`
	Status      ProjectStatus `json:"status" enum:"planned,active,completed,cancelled" doc:"It follows the project's tasks. You can also set it."`
}

// Project groups tasks, and gives them a goal and a workspace.
type Project struct {
	Record
	ProjectFields
	CompanyID string   `json:"companyId"`
	Progress  Progress `json:"progress"`

	StatusByHand bool `json:"-"`
}

// Progress counts tasks, leaving out the cancelled ones.
type Progress struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// progressOf selects the Progress of the tasks whose project's id meets a condition.
func progressOf(condition string) string {
	count := "(SELECT count(*) FROM tasks INDEXED BY tasks_progress WHERE project_id " + condition + " AND project_id IS NOT NULL AND status "
	return count + `= 'done') AS "progress.done", ` + count + `<> 'cancelled') AS "progress.total"`
}

var projects = table[Project]{name: "projects", noun: "project", query: "SELECT r.*, " + progressOf("= r.id") + " FROM projects r"}

// Project returns one project.
func (s *Store) Project(ctx context.Context, id string) (Project, error) {
	return projects.read(ctx, s, id)
}

// Projects lists a company's projects, oldest first.
func (s *Store) Projects(ctx context.Context, companyID string, page Page) (List[Project], error) {
	return projects.page(ctx, s, inCompany(companyID), page)
}

// CreateProject stores a new project.
func (s *Store) CreateProject(ctx context.Context, companyID string, edit Edit[ProjectFields]) (Project, error) {
	blank := Project{CompanyID: companyID, ProjectFields: ProjectFields{Status: ProjectPlanned}}
	return creating(ctx, s, companyID, blank, edit, (*tx).saveProject)
}

// UpdateProject changes a project.
func (s *Store) UpdateProject(ctx context.Context, id string, edit Edit[ProjectFields]) (Project, error) {
	return updating(ctx, s, projects, id, edit, (*tx).saveProject)
}

func (t *tx) saveProject(p Project, edit Edit[ProjectFields]) (Project, error) {
	oldStatus, oldGoalID := p.Status, orZero(p.GoalID)
	if err := edit(&p.ProjectFields); err != nil {
		return p, err
	}
	if err := checkName("name", &p.Name); err != nil {
		return p, err
	}
	if err := checkOneOf("status", p.Status, ProjectPlanned, ProjectActive, ProjectCompleted, ProjectCancelled); err != nil {
		return p, err
	}
	if err := checkDay("targetDate", &p.TargetDate); err != nil {
		return p, err
	}
	if err := goals.checkRef(t, "goalId", &p.GoalID, p.CompanyID); err != nil {
		return p, err
	}
	if err := agents.checkRef(t, "leadAgentId", &p.LeadAgentID, p.CompanyID); err != nil {
		return p, err
	}
	if err := workspaces.checkRef(t, "workspaceId", &p.WorkspaceID, p.CompanyID); err != nil {
		return p, err
	}
	values := columnsOf(p.ProjectFields).with("company_id", p.CompanyID)
	if p.Status != oldStatus {
		values["status_by_hand"] = true
	}
	saved, err := projects.save(t, p.ID, values, "Project "+p.Name, ofCompany(p.CompanyID))
	if err != nil || (p.Status == oldStatus && orZero(p.GoalID) == oldGoalID) {
		return saved, err
	}
	if err := t.followGoal(p.GoalID, partChange{}); err != nil {
		return saved, err
	}
	return saved, t.followGoal(orNull(oldGoalID), partChange{})
}

func checkDay(field string, day **string) error {
	if *day = orNull(orZero(*day)); *day == nil {
		return nil
	}
	if _, err := time.Parse(time.DateOnly, **day); err != nil {
		return Errorf(Invalid, "%s is %q, and must be a day such as 2027-03-31.", field, **day)
	}
	return nil
}

// RemoveProject deletes a project. Its tasks stay, in the folder that they had.
func (s *Store) RemoveProject(ctx context.Context, id string) error {
	return removing(ctx, s, projects, id, func(t *tx, p Project) error {
		if err := t.exec("UPDATE tasks SET workspace_id = ? WHERE project_id = ? AND workspace_id IS NULL", p.WorkspaceID, id); err != nil {
			return err
		}
		if err := projects.remove(t, id, "Project "+p.Name, ofCompany(p.CompanyID)); err != nil {
			return err
		}
		return t.followGoal(p.GoalID, partChange{})
	})
}
