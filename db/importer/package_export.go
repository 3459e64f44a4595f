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

// overviewTitle is that of the document that holds Contents.Overview.
const overviewTitle = "Overview"

// ExportPackage returns one snapshot of a company, in which each Key is an id. Terminated
// and proposed agents are left out, and their reports move up.
func (s *Store) ExportPackage(ctx context.Context, companyID string) (model.Package, error) {
	return db.Reading(ctx, s.core, func(t *db.Tx) (c model.Package, err error) {
		company, err := db.Companies.Get(t, companyID)
		if err != nil {
			return c, err
		}
		g := &packageExport{Tx: t, companyID: companyID}
		c.Company = partOf(g, companyID, company.CompanyFields)
		c.Agents = g.agents()
		c.Teams = gather(g, db.Teams, func(r model.Team) (string, model.TeamFields) { return r.ID, r.TeamFields })
		c.Goals = gather(g, db.Goals, func(r model.Goal) (string, model.GoalFields) { return r.ID, r.GoalFields })
		c.Projects = gather(g, db.Projects, func(r model.Project) (string, model.ProjectFields) { return r.ID, r.ProjectFields })
		c.Tasks = gather(g, db.Tasks, func(r model.Task) (string, model.TaskFields) { return r.ID, r.TaskFields })
		c.Routines = gather(g, routine.Routines, func(r model.Routine) (string, model.RoutineFields) { return r.ID, r.RoutineFields })
		c.Skills = gather(g, library.Skills, func(r model.Skill) (string, model.SkillFields) {
			folder, err := library.FolderOf(t, r)
			g.note(err)
			return r.ID, model.SkillFields{Name: &r.Name, Description: &r.Description, Instructions: &r.Instructions, AgentIDs: new([]string(r.AgentIDs)), Folder: folder}
		})
		overview, err := library.Documents.Find(t, "r.company_id = ? AND r.folded_title = ?", companyID, strings.ToLower(overviewTitle))
		g.note(err)
		c.Overview = model.OrZero(overview).Body
		c.Files, err = sqlite.All[model.SkillFile](t, "SELECT path, content FROM package_files WHERE company_id = ? ORDER BY path", companyID)
		g.note(err)
		return c, g.err
	})
}

// packageExport keeps the first failure of many reads.
type packageExport struct {
	*db.Tx
	companyID string
	err       error
}

func (g *packageExport) note(err error) {
	if g.err == nil {
		g.err = err
	}
}

func partOf[F any](g *packageExport, id string, fields F) model.Part[F] {
	part := model.Part[F]{Key: id, Fields: fields}
	text, found, err := sqlite.First[string](g.Tx, "SELECT origin FROM origins WHERE record_id = ?", id)
	if found {
		err = json.Unmarshal([]byte(text), &part.Origin)
	}
	g.note(err)
	return part
}

func gather[R model.Positioned, F any](g *packageExport, tb db.Table[R], split func(R) (id string, fields F)) (parts []model.Part[F]) {
	records, err := tb.Where(g.Tx, "r.company_id = ? ORDER BY r.seq", g.companyID)
	g.note(err)
	for _, record := range records {
		id, fields := split(record)
		parts = append(parts, partOf(g, id, fields))
	}
	return parts
}

func (g *packageExport) agents() []model.Part[model.AgentFields] {
	gone := map[string]*string{}
	parts := gather(g, db.Agents, func(a model.Agent) (string, model.AgentFields) {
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
		connector, err := db.Connectors.Get(g.Tx, a.ConnectorID)
		g.note(err)
		a.ConnectorID = connector.Kind
		bindings, err := access.BindingsOf(g.Tx, model.Holder{AgentID: parts[i].Key})
		g.note(err)
		for _, binding := range bindings {
			if !slices.ContainsFunc(origin.Needs, func(need model.Need) bool { return need.Name == binding.Variable }) {
				origin.Needs = append(origin.Needs, model.Need{Name: binding.Variable})
			}
		}
	}
	return slices.DeleteFunc(parts, func(part model.Part[model.AgentFields]) bool { return isGone(part.Key) })
}
