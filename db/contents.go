package db

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
)

// overviewTitle is that of the document that holds Contents.Overview.
const overviewTitle = "Overview"

// Contents returns one snapshot of a company, in which each Key is an id. Terminated
// and proposed agents are left out, and their reports move up.
func (s *Store) Contents(ctx context.Context, companyID string) (model.Package, error) {
	return reading(ctx, s, func(t *tx) (c model.Package, err error) {
		company, err := companies.Get(t, companyID)
		if err != nil {
			return c, err
		}
		g := &gathering{tx: t, companyID: companyID}
		c.Company = partOf(g, companyID, company.CompanyFields)
		c.Agents = g.agents()
		c.Teams = gather(g, teams, func(r model.Team) (string, model.TeamFields) { return r.ID, r.TeamFields })
		c.Goals = gather(g, goals, func(r model.Goal) (string, model.GoalFields) { return r.ID, r.GoalFields })
		c.Projects = gather(g, projects, func(r model.Project) (string, model.ProjectFields) { return r.ID, r.ProjectFields })
		c.Tasks = gather(g, tasks, func(r model.Task) (string, model.TaskFields) { return r.ID, r.TaskFields })
		c.Routines = gather(g, routines, func(r model.Routine) (string, model.RoutineFields) { return r.ID, r.RoutineFields })
		c.Skills = gather(g, skills, func(r model.Skill) (string, model.SkillFields) {
			folder, err := t.skillFolder(r)
			g.note(err)
			return r.ID, model.SkillFields{Name: &r.Name, Description: &r.Description, Instructions: &r.Instructions, AgentIDs: new([]string(r.AgentIDs)), Folder: folder}
		})
		overview, err := documents.Find(t, "r.company_id = ? AND r.folded_title = ?", companyID, strings.ToLower(overviewTitle))
		g.note(err)
		c.Overview = model.OrZero(overview).Body
		c.Files, err = sqlite.All[model.SkillFile](t, "SELECT path, content FROM package_files WHERE company_id = ? ORDER BY path", companyID)
		g.note(err)
		return c, g.err
	})
}

// gathering keeps the first failure of many reads.
type gathering struct {
	*tx
	companyID string
	err       error
}

func (g *gathering) note(err error) {
	if g.err == nil {
		g.err = err
	}
}

func partOf[F any](g *gathering, id string, fields F) model.Part[F] {
	part := model.Part[F]{Key: id, Fields: fields}
	text, found, err := sqlite.First[string](g.tx, "SELECT origin FROM origins WHERE record_id = ?", id)
	if found {
		err = json.Unmarshal([]byte(text), &part.Origin)
	}
	g.note(err)
	return part
}

func gather[R model.Positioned, F any](g *gathering, tb table[R], split func(R) (id string, fields F)) (parts []model.Part[F]) {
	records, err := tb.Where(g.tx, "r.company_id = ? ORDER BY r.seq", g.companyID)
	g.note(err)
	for _, record := range records {
		id, fields := split(record)
		parts = append(parts, partOf(g, id, fields))
	}
	return parts
}

func (g *gathering) agents() []model.Part[model.AgentFields] {
	gone := map[string]*string{}
	parts := gather(g, agents, func(a model.Agent) (string, model.AgentFields) {
		if a.Status == model.AgentTerminated || a.Status == model.AgentPendingApproval {
			gone[a.ID] = a.ReportsTo
		}
		return a.ID, a.AgentFields
	})
	isGone := func(id string) bool { _, found := gone[id]; return found }
	for i := range parts {
		a, origin := &parts[i].Fields, &parts[i].Origin
		for isGone(model.OrZero(a.ReportsTo)) {
			a.ReportsTo = gone[*a.ReportsTo]
		}
		if a.ConnectorID != origin.StandIn {
			origin.Adapter = ""
		}
		connector, err := connectorTable.Get(g.tx, a.ConnectorID)
		g.note(err)
		a.ConnectorID = connector.Kind
		bindings, err := g.bindings(model.Holder{AgentID: parts[i].Key})
		g.note(err)
		for _, binding := range bindings {
			if !slices.ContainsFunc(origin.Needs, func(need model.Need) bool { return need.Name == binding.Variable }) {
				origin.Needs = append(origin.Needs, model.Need{Name: binding.Variable})
			}
		}
	}
	return slices.DeleteFunc(parts, func(part model.Part[model.AgentFields]) bool { return isGone(part.Key) })
}
