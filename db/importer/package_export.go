package importer

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agentco/agentco/db"
	"github.com/agentco/agentco/db/access"
	"github.com/agentco/agentco/db/library"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/routine"
	"github.com/agentco/agentco/db/sqlite"
)

// overviewTitle is that of the document that holds Package.Overview.
const overviewTitle = "Overview"

// ExportPackage returns one snapshot of a company, in which each Key is an id. Terminated
// and proposed agents are left out, and those who report to them move up to the next manager.
func (s *Store) ExportPackage(ctx context.Context, companyID string) (model.Package, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (model.Package, error) { return exportPackage(t, companyID) })
}

func exportPackage(t *db.Tx, companyID string) (c model.Package, err error) {
	company, err := db.Companies.Get(t, companyID)
	if err != nil {
		return c, err
	}
	c.Company, err = partOf(t, companyID, company.CompanyFields)
	if err != nil {
		return c, err
	}
	c.Agents, err = exportAgents(t, companyID)
	if err != nil {
		return c, err
	}
	c.Teams, err = exportAll(t, db.Teams, companyID, func(r model.Team) (string, model.TeamFields) { return r.ID, r.TeamFields })
	if err != nil {
		return c, err
	}
	c.Goals, err = exportAll(t, db.Goals, companyID, func(r model.Goal) (string, model.GoalFields) { return r.ID, r.GoalFields })
	if err != nil {
		return c, err
	}
	c.Projects, err = exportAll(t, db.Projects, companyID, func(r model.Project) (string, model.ProjectFields) { return r.ID, r.ProjectFields })
	if err != nil {
		return c, err
	}
	c.Tasks, err = exportAll(t, db.Tasks, companyID, func(r model.Task) (string, model.TaskFields) { return r.ID, r.TaskFields })
	if err != nil {
		return c, err
	}
	c.Routines, err = exportAll(t, routine.Routines, companyID, func(r model.Routine) (string, model.RoutineFields) { return r.ID, r.RoutineFields })
	if err != nil {
		return c, err
	}
	c.Skills, err = exportSkills(t, companyID)
	if err != nil {
		return c, err
	}
	overview, err := library.Documents.Find(t, "r.company_id = ? AND r.folded_title = ?", companyID, strings.ToLower(overviewTitle))
	if err != nil {
		return c, err
	}
	c.Overview = model.OrZero(overview).Body
	c.Files, err = sqlite.All[model.SkillFile](t, "SELECT path, content FROM package_files WHERE company_id = ? ORDER BY path", companyID)
	return c, err
}

// partOf returns a record as a part, with its origin if it was imported.
func partOf[F any](t *db.Tx, id string, fields F) (model.Part[F], error) {
	part := model.Part[F]{Key: id, Fields: fields}
	text, found, err := sqlite.First[string](t, "SELECT origin FROM origins WHERE record_id = ?", id)
	if err != nil {
		return part, err
	}
	if !found {
		return part, nil
	}
	err = json.Unmarshal([]byte(text), &part.Origin)
	return part, err
}

// exportAll returns a company's records in one table as parts, oldest first.
func exportAll[R model.Positioned, F any](t *db.Tx, tb db.Table[R], companyID string, split func(R) (id string, fields F)) ([]model.Part[F], error) {
	records, err := tb.Where(t, "r.company_id = ? ORDER BY r.seq", companyID)
	if err != nil {
		return nil, err
	}
	var parts []model.Part[F]
	for _, record := range records {
		id, fields := split(record)
		part, err := partOf(t, id, fields)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return parts, nil
}

func exportSkills(t *db.Tx, companyID string) ([]model.Part[model.SkillFields], error) {
	skills, err := library.Skills.Where(t, "r.company_id = ? ORDER BY r.seq", companyID)
	if err != nil {
		return nil, err
	}
	var parts []model.Part[model.SkillFields]
	for _, skill := range skills {
		folder, err := library.FolderOf(t, skill)
		if err != nil {
			return nil, err
		}
		part, err := partOf(t, skill.ID, model.SkillFields{
			Name: &skill.Name, Description: &skill.Description, Instructions: &skill.Instructions, AgentIDs: new([]string(skill.AgentIDs)), Folder: folder,
		})
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return parts, nil
}

// exportAgents gives each agent its connectors' kinds in place of their ids, and lists the variables of its secrets as needs.
func exportAgents(t *db.Tx, companyID string) ([]model.Part[model.AgentFields], error) {
	// gone has the manager of each agent that is left out.
	gone := map[string]*string{}
	parts, err := exportAll(t, db.Agents, companyID, func(a model.Agent) (string, model.AgentFields) {
		if a.Status == model.AgentTerminated || a.Status == model.AgentPendingApproval {
			gone[a.ID] = a.ReportsTo
		}
		return a.ID, a.AgentFields
	})
	if err != nil {
		return nil, err
	}
	isGone := func(id string) bool { _, found := gone[id]; return found }
	for i := range parts {
		a, origin := &parts[i].Fields, &parts[i].Origin
		for isGone(model.OrZero(a.ReportsTo)) {
			a.ReportsTo = gone[*a.ReportsTo]
		}
		if a.ConnectorID != origin.StandIn {
			origin.Adapter = ""
		}
		connector, err := db.Connectors.Get(t, a.ConnectorID)
		if err != nil {
			return nil, err
		}
		a.ConnectorID = connector.Kind
		fallback, err := db.Connectors.Optional(t, a.FallbackConnectorID)
		if err != nil {
			return nil, err
		}
		// A second account of the same CLI is this computer's alone.
		if fallback == nil || fallback.Kind == connector.Kind {
			a.FallbackConnectorID, a.FallbackModel = nil, ""
		} else {
			a.FallbackConnectorID = &fallback.Kind
		}
		bindings, err := access.BindingsOf(t, model.Holder{AgentID: parts[i].Key})
		if err != nil {
			return nil, err
		}
		for _, binding := range bindings {
			if !slices.ContainsFunc(origin.Needs, func(need model.Need) bool { return need.Name == binding.Variable }) {
				origin.Needs = append(origin.Needs, model.Need{Name: binding.Variable})
			}
		}
	}
	return slices.DeleteFunc(parts, func(part model.Part[model.AgentFields]) bool { return isGone(part.Key) }), nil
}
