package importer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/library"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/routine"
	"github.com/agentco/agentco/db/sqlite"
)

func (in *packageImport) agents() error {
	if err := db.Agents.CheckRef(in.Tx, "reportsTo", new(&in.ReportsTo), in.CompanyID); err != nil {
		return err
	}
	fallback, err := db.Connectors.Get(in.Tx, cmp.Or(in.ConnectorID, model.DefaultConnector))
	if err != nil {
		return err
	}
	return recordKind[model.AgentFields]{
		kind: "agent", present: "SELECT id, name FROM agents WHERE company_id = ? AND status IN ('idle', 'paused')", name: func(f model.AgentFields) string { return f.Name },
		save: func(part *model.Part[model.AgentFields], id, name string) (string, string, error) {
			blank := model.NewAgent(in.CompanyID)
			blank.ConnectorID, blank.WorkspaceID = fallback.ID, in.workspaceID
			// A definition's connector only says whose model it names.
			if kind := part.Fields.ConnectorID; kind != "" && kind != fallback.Kind && !in.contents.Loose {
				blank.ConnectorID = kind
			}
			copySettings(&blank.AgentFields, part.Fields)
			a, err := blankOr(in, db.Agents, id, blank)
			if err != nil {
				return "", "", err
			}
			a, err = in.SaveAgent(a, func(a *model.AgentFields) error { return in.editAgent(a, part, name) })
			if err != nil {
				return "", "", err
			}
			connector, err := db.Connectors.Get(in.Tx, a.ConnectorID)
			if err != nil {
				return "", "", err
			}
			in.result.Hired = append(in.result.Hired, model.HiredAgent{File: part.Key, Name: a.Name, ConnectorKind: connector.Kind, Autonomy: a.Autonomy})
			if part.Origin.Adapter != "" {
				part.Origin.StandIn = a.ConnectorID
			}
			return a.ID, strings.TrimSpace(a.ConnectorID+" "+a.Model) + ", " + string(a.Autonomy), nil
		},
	}.importAll(in, in.contents.Agents...)
}

// copySettings is for a new agent. One that is replaced keeps its own.
func copySettings(a *model.AgentFields, from model.AgentFields) {
	a.BudgetMonthlyUSD, a.BudgetMonthlyTokens = from.BudgetMonthlyUSD, from.BudgetMonthlyTokens
	a.Status, a.Concurrency, a.AutoResume = cmp.Or(from.Status, a.Status), cmp.Or(from.Concurrency, a.Concurrency), from.AutoResume
	a.TimeLimitSeconds, a.IdleLimitSeconds = cmp.Or(from.TimeLimitSeconds, a.TimeLimitSeconds), cmp.Or(from.IdleLimitSeconds, a.IdleLimitSeconds)
	a.SessionMaxRuns, a.SessionMaxTokens, a.SessionMaxAgeHours = from.SessionMaxRuns, from.SessionMaxTokens, from.SessionMaxAgeHours
	// An agent that names no CLI may have got its fallback as the default.
	if from.ConnectorID != "" {
		a.FallbackConnectorID, a.FallbackModel = from.FallbackConnectorID, from.FallbackModel
	}
}

// hasOtherCLI reports whether an agent of the package runs on another CLI here than there, so that its tasks' models mean nothing.
func (in *packageImport) hasOtherCLI(key *string) (bool, error) {
	at := slices.IndexFunc(in.contents.Agents, func(part model.Part[model.AgentFields]) bool { return part.Key == model.OrZero(key) })
	if at < 0 {
		return false, nil
	}
	kind, err := sqlite.Scalar[string](in.Tx, "SELECT c.kind FROM agents a JOIN connectors c ON c.id = a.connector_id WHERE a.id = ?", in.id(key))
	part := in.contents.Agents[at]
	return cmp.Or(part.Origin.Adapter, part.Fields.ConnectorID, kind) != kind, err
}

func (in *packageImport) editAgent(a *model.AgentFields, part *model.Part[model.AgentFields], name string) error {
	from := part.Fields
	a.Name, a.Capabilities, a.Instructions = name, from.Capabilities, from.Instructions
	if manager := cmp.Or(in.id(from.ReportsTo), model.OrNil(in.ReportsTo)); manager != nil || !in.contents.Loose {
		a.ReportsTo = manager
	}
	if !in.contents.Loose {
		a.Title, a.Role = from.Title, cmp.Or(from.Role, a.Role)
	}
	if from.Autonomy == connectors.ReadOnly {
		a.Autonomy = connectors.ReadOnly
	}
	connector, err := db.Connectors.Get(in.Tx, a.ConnectorID)
	if err != nil {
		return err
	}
	if cmp.Or(from.ConnectorID, connector.Kind) == connector.Kind {
		a.Model, a.Effort = cmp.Or(from.Model, a.Model), cmp.Or(from.Effort, a.Effort)
	}
	return nil
}

func (in *packageImport) teams() error {
	return recordKind[model.TeamFields]{
		kind: "team", present: "SELECT id, name FROM teams WHERE company_id = ?", name: func(f model.TeamFields) string { return f.Name },
		save: func(part *model.Part[model.TeamFields], id, name string) (string, string, error) {
			from := part.Fields
			team, err := in.SaveTeam(model.Team{Record: model.Record{ID: id}, CompanyID: in.CompanyID}, func(f *model.TeamFields) error {
				*f = model.TeamFields{Name: name, Description: from.Description, ManagerAgentID: in.id(from.ManagerAgentID), AgentIDs: in.idsOf(from.AgentIDs)}
				return nil
			})
			return team.ID, "", err
		},
	}.importAll(in, in.contents.Teams...)
}

func (in *packageImport) skills() error {
	err := recordKind[model.SkillFields]{
		kind: "skill", present: "SELECT id, name FROM skills WHERE company_id = ?", name: func(f model.SkillFields) string { return *f.Name },
		save: func(part *model.Part[model.SkillFields], id, name string) (string, string, error) {
			skill, err := library.SaveSkill(in.Tx, model.Skill{SkillHead: model.SkillHead{Record: model.Record{ID: id}, CompanyID: in.CompanyID}}, func(f *model.SkillFields) error {
				*f = part.Fields
				f.Name, f.AgentIDs = &name, nil
				return nil
			})
			return skill.ID, "", err
		},
	}.importAll(in, in.contents.Skills...)
	if err != nil {
		return err
	}
	// An agent that was skipped stays as it is. One that was stored also gets the skills that were there.
	for _, part := range in.contents.Skills {
		keys := slices.DeleteFunc(slices.Clone(model.OrZero(part.Fields.AgentIDs)), func(key string) bool { return !in.written[key] })
		if len(keys) == 0 {
			continue
		}
		skill, err := library.Skills.Get(in.Tx, in.ids[part.Key])
		if err != nil {
			return err
		}
		if err := library.GiveSkill(in.Tx, skill, new(append(in.idsOf(keys), skill.AgentIDs...))); err != nil {
			return err
		}
	}
	return nil
}

func (in *packageImport) goals() error {
	save := func(id string, edit model.Edit[model.GoalFields]) (string, error) {
		goal, err := blankOr(in, db.Goals, id, model.Goal{CompanyID: in.CompanyID})
		if err != nil {
			return "", err
		}
		goal, err = in.SaveGoal(goal, edit)
		return goal.ID, err
	}
	err := recordKind[model.GoalFields]{
		kind: "goal", present: "SELECT id, title AS name FROM goals WHERE company_id = ?", name: func(f model.GoalFields) string { return f.Title },
		save: func(part *model.Part[model.GoalFields], id, name string) (string, string, error) {
			from := part.Fields
			id, err := save(id, func(f *model.GoalFields) error {
				f.Title, f.Description = name, cmp.Or(from.Description, f.Description)
				f.OwnerAgentID, f.Status = cmp.Or(in.id(from.OwnerAgentID), f.OwnerAgentID), cmp.Or(f.Status, from.Status, model.GoalPlanned)
				return nil
			})
			return id, "", err
		},
	}.importAll(in, in.contents.Goals...)
	if err != nil {
		return err
	}
	// Parents are set in a second pass, since a goal may come before its parent.
	for _, part := range in.contents.Goals {
		parent := in.id(part.Fields.ParentID)
		if parent == nil || !in.written[part.Key] {
			continue
		}
		if _, err := save(in.ids[part.Key], func(f *model.GoalFields) error { f.ParentID = parent; return nil }); err != nil {
			return inFile(part.File, err)
		}
	}
	return nil
}

func (in *packageImport) projects() error {
	return recordKind[model.ProjectFields]{
		kind: "project", present: "SELECT id, name FROM projects WHERE company_id = ?", name: func(f model.ProjectFields) string { return f.Name },
		save: func(part *model.Part[model.ProjectFields], id, name string) (string, string, error) {
			from := part.Fields
			project, err := blankOr(in, db.Projects, id, model.Project{CompanyID: in.CompanyID})
			if err != nil {
				return "", "", err
			}
			project, err = in.SaveProject(project, func(f *model.ProjectFields) error {
				f.Name, f.Description, f.LeadAgentID = name, from.Description, in.id(from.LeadAgentID)
				f.GoalID, f.TargetDate = cmp.Or(in.id(from.GoalID), f.GoalID), cmp.Or(from.TargetDate, f.TargetDate)
				f.Status = cmp.Or(f.Status, from.Status, model.ProjectPlanned)
				return nil
			})
			return project.ID, "", err
		},
	}.importAll(in, in.contents.Projects...)
}

// mergedCriteria takes the sentences of a part, and keeps the commands of the record.
func mergedCriteria(from, present []model.Criterion) []model.Criterion {
	isCommand := func(c model.Criterion) bool { return c.Command != "" }
	return slices.Concat(slices.DeleteFunc(slices.Clone(from), isCommand), slices.DeleteFunc(present, func(c model.Criterion) bool { return !isCommand(c) }))
}

func (in *packageImport) tasks() error {
	save := func(id string, edit model.Edit[model.TaskFields]) (model.Task, error) {
		task, err := blankOr(in, db.Tasks, id, model.NewTask(in.CompanyID))
		if err != nil {
			return task, err
		}
		return in.SaveTask(task, edit)
	}
	err := recordKind[model.TaskFields]{
		kind: "task", present: "SELECT id, title AS name, coalesce(project_id, '') AS scope FROM tasks WHERE company_id = ?",
		name: func(f model.TaskFields) string { return f.Title }, scope: func(f model.TaskFields) string { return model.OrZero(in.id(f.ProjectID)) },
		kept: "SELECT id FROM tasks WHERE id = ? AND status <> 'backlog'",
		save: func(part *model.Part[model.TaskFields], id, name string) (string, string, error) {
			from := part.Fields
			otherCLI, err := in.hasOtherCLI(from.AssigneeAgentID)
			if err != nil {
				return "", "", err
			}
			if otherCLI {
				from.Model, from.Effort = "", ""
			}
			task, err := save(id, func(f *model.TaskFields) error {
				f.Model, f.Effort, f.BaseBranch = cmp.Or(from.Model, f.Model), cmp.Or(from.Effort, f.Effort), cmp.Or(f.BaseBranch, from.BaseBranch)
				f.Title, f.Description, f.Priority, f.Status = name, from.Description, from.Priority, model.TaskBacklog
				f.ProjectID, f.AssigneeAgentID = in.id(from.ProjectID), in.id(from.AssigneeAgentID)
				f.ReviewerAgentID, f.Criteria = cmp.Or(in.id(from.ReviewerAgentID), f.ReviewerAgentID), mergedCriteria(from.Criteria, f.Criteria)
				f.NeedsPlan, f.BudgetUSD, f.BudgetTokens = f.NeedsPlan || from.NeedsPlan, cmp.Or(f.BudgetUSD, from.BudgetUSD), cmp.Or(f.BudgetTokens, from.BudgetTokens)
				// Closing a task that was there could start those that wait for it.
				if id == "" && (from.Status == model.TaskDone || from.Status == model.TaskCancelled) {
					f.Status = from.Status
				}
				return nil
			})
			return task.ID, task.Key + ", " + string(task.Status), err
		},
	}.importAll(in, in.contents.Tasks...)
	if err != nil {
		return err
	}
	// Parents and blockers are set in a second pass, since a task may come before them.
	for _, part := range in.contents.Tasks {
		from := part.Fields
		if !in.written[part.Key] || from.ParentID == nil && len(from.BlockerIDs) == 0 {
			continue
		}
		_, err := save(in.ids[part.Key], func(f *model.TaskFields) error {
			f.ParentID, f.BlockerIDs = in.id(from.ParentID), in.idsOf(from.BlockerIDs)
			return nil
		})
		if err != nil {
			return inFile(part.File, err)
		}
	}
	return nil
}

func (in *packageImport) routines() error {
	return recordKind[model.RoutineFields]{
		kind: "routine", present: "SELECT id, title AS name FROM routines WHERE company_id = ?", name: func(f model.RoutineFields) string { return f.Title },
		save: func(part *model.Part[model.RoutineFields], id, name string) (string, string, error) {
			from := part.Fields
			r, err := blankOr(in, routine.Routines, id, model.Routine{CompanyID: in.CompanyID})
			if err != nil {
				return "", "", err
			}
			r, err = routine.SaveRoutine(in.Tx, r, func(f *model.RoutineFields) error {
				f.Title, f.Description, f.Priority, f.Status = name, from.Description, from.Priority, model.RoutinePaused
				f.Schedule, f.TimeZone, f.CatchUp, f.Overlap = from.Schedule, from.TimeZone, from.CatchUp, from.Overlap
				f.ProjectID, f.AssigneeAgentID = in.id(from.ProjectID), in.id(from.AssigneeAgentID)
				f.ReviewerAgentID, f.Criteria = cmp.Or(in.id(from.ReviewerAgentID), f.ReviewerAgentID), mergedCriteria(from.Criteria, f.Criteria)
				return nil
			})
			return r.ID, cmp.Or(r.Schedule, "no schedule") + ", paused", err
		},
	}.importAll(in, in.contents.Routines...)
}
