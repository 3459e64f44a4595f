package db

import (
	"cmp"
	"context"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// LaunchGoal makes a goal active, and gives its owner a task to plan it and see it through.
func (s *Store) LaunchGoal(ctx context.Context, goalID string, launch model.Launch) (model.Task, error) {
	return WritingOnce(ctx, s, func(t *Tx) (task model.Task, err error) {
		goal, err := Goals.Get(t, goalID)
		if err != nil {
			return task, err
		}
		if err := t.RefuseIfAny(model.Conflict, "SELECT key FROM tasks WHERE goal_id = ? AND status "+IsOpen, goalID, "This goal is under way in %s. Finish or cancel that first."); err != nil {
			return task, err
		}
		owner, err := t.ownerFor(goal, launch.OwnerAgentID)
		if err != nil {
			return task, err
		}
		project, err := t.projectFor(goal, owner)
		if err != nil {
			return task, err
		}
		if _, err := t.SaveGoal(goal, func(g *model.GoalFields) error { g.OwnerAgentID = &owner; return nil }); err != nil {
			return task, err
		}
		blank := model.NewTask(goal.CompanyID)
		blank.GoalID = &goal.ID
		return t.SaveTask(blank, func(f *model.TaskFields) error {
			f.Title, f.ProjectID, f.AssigneeAgentID, f.WorkspaceID = model.Headline("Plan and deliver: "+goal.Title), &project.ID, &owner, &launch.WorkspaceID
			f.NeedsPlan, f.BudgetUSD, f.BudgetTokens = launch.ApprovePlan, launch.BudgetUSD, launch.BudgetTokens
			return nil
		})
	})
}

func (t *Tx) ownerFor(goal model.Goal, chosen string) (string, error) {
	if owner := cmp.Or(chosen, model.OrZero(goal.OwnerAgentID)); owner != "" {
		return owner, t.checkAvailable("ownerAgentId", owner, goal.CompanyID)
	}
	owner, found, err := sqlite.First[string](t, `SELECT id FROM agents a WHERE company_id = ? AND status IN ('idle', 'paused')
		ORDER BY 'ceo' IN (lower(role), lower(title), lower(name)) DESC, reports_to IS NULL DESC, EXISTS (SELECT 1 FROM agents WHERE reports_to = a.id) DESC, seq`, goal.CompanyID)
	if err != nil {
		return "", err
	}
	if !found {
		return "", model.Errorf(model.Conflict, "The company has no agent to own this goal. Hire one first, such as a CEO.")
	}
	return owner, nil
}

// projectFor returns the project that gathers a launch's tasks: the goal's only
// open one, else that of its last launch unless the person has closed it, else a new one.
func (t *Tx) projectFor(goal model.Goal, owner string) (model.Project, error) {
	open, err := Projects.Where(t, "r.goal_id = ? AND r.status IN ('planned', 'active')", goal.ID)
	if err != nil {
		return model.Project{}, err
	}
	if len(open) == 1 {
		return open[0], nil
	}
	last, err := Projects.Find(t, "r.goal_id = ? AND NOT r.status_by_hand AND r.id = (SELECT project_id FROM tasks WHERE id = ?)", goal.ID, goal.TaskID)
	if err != nil || last != nil {
		return model.OrZero(last), err
	}
	blank := model.Project{CompanyID: goal.CompanyID, ProjectFields: model.ProjectFields{Name: goal.Title, GoalID: &goal.ID, LeadAgentID: &owner, Status: model.ProjectActive}}
	return t.SaveProject(blank, func(*model.ProjectFields) error { return nil })
}

// whyUndelivered says why the end of its agent's run is not enough to finish a task, or returns "".
// An agent whose plan came to nothing may just give up, and that run ends as well as any other.
func (t *Tx) whyUndelivered(task model.Task) (string, error) {
	const wayOut = " Say what should happen in a comment and resume it, cancel it, or accept it as it is."
	if task.NeedsPlan {
		answer, err := sqlite.Scalar[model.ApprovalStatus](t, "SELECT status FROM approvals WHERE task_id = ? AND kind = 'plan' AND status <> 'withdrawn' ORDER BY seq DESC", task.ID)
		if err != nil {
			return "", err
		}
		if answer == model.ApprovalDenied {
			return "The plan for " + task.Key + " was denied, and its agent has proposed no other." + wayOut, nil
		}
	}
	if task.GoalID == nil {
		return "", nil
	}
	allCancelled, err := sqlite.Scalar[bool](t, "SELECT coalesce(min(status = 'cancelled'), 0) FROM tasks WHERE parent_id = ?1 OR delegated_from = ?1", task.ID)
	if err != nil || !allCancelled {
		return "", err
	}
	return "All the work that was delegated from " + task.Key + " was cancelled." + wayOut, nil
}

// endLaunch cancels a goal's planning task if that is open, and so the work that was delegated from it.
func (t *Tx) endLaunch(goalID string) error {
	task, err := Tasks.Find(t, "r.goal_id = ? AND r.status "+IsOpen, goalID)
	if err != nil || task == nil {
		return err
	}
	return t.CancelTask(*task)
}

// ProposeLaunch returns the budget that is proposed for the launches of a company's goals.
func (s *Store) ProposeLaunch(ctx context.Context, companyID string) (model.LaunchProposal, error) {
	return Reading(ctx, s, func(t *Tx) (model.LaunchProposal, error) {
		dearest, err := sqlite.Scalar[float64](t, `SELECT coalesce(max(micro_usd), 0) / 1e6 FROM spend_totals WHERE period = '' AND owner_id IN
			(SELECT k.id FROM goals g CROSS JOIN tasks k ON k.goal_id = g.id WHERE g.company_id = ? ORDER BY k.seq DESC LIMIT 5)`, companyID)
		return model.ProposeLaunch(dearest), err
	})
}
