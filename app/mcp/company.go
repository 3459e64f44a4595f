package mcp

import (
	"net/url"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/app/engine/templates"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

// addCompanyTools adds those with which the person's assistant sets a company up.
func (s *server) addCompanyTools() {
	add(s, tool{"list_companies", person, reads, "List the companies."}, (*callContext).listCompanies)
	add(s, tool{"list_templates", person, reads, "List the teams that a company can start with."}, (*callContext).listTemplates)
	add(s, tool{"create_company", person, adds, "Create a company, empty or from a template."}, (*callContext).createCompany)
	add(s, tool{"add_workspace", person, adds, "Add a folder for agents to work in."}, (*callContext).addWorkspace)
	add(s, tool{"add_agent", person, adds, "Hire an agent."}, (*callContext).addAgent)
	add(s, tool{"update_agent", person, changes, "Change some fields of an agent. none clears a name."}, (*callContext).updateAgent)
	add(s, tool{"list_goals", person, reads, "List the goals, with their progress."}, (*callContext).listGoals)
	add(s, tool{"create_goal", person, adds, "Create a goal. Nothing starts until it is launched."}, (*callContext).createGoal)
	add(s, tool{"launch_goal", person, adds, "Have a goal's owner plan it, delegate it and see it through."}, (*callContext).launchGoal)
}

func companyHeading(c model.Company) object {
	return object{"name": c.Name, "status": c.Status, "mission": clip(c.Mission, lineSize), "budgetMonthlyUsd": c.BudgetMonthlyUSD}.given()
}

func (cc *callContext) listCompanies(in struct {
	noCompany
	paging
}) (any, error) {
	return page(cc, "/companies", url.Values{}, in.paging, companyHeading)
}

func (cc *callContext) listTemplates(noCompany) (any, error) {
	return page(cc, "/templates", url.Values{}, paging{}, func(t templates.Template) object { return object{"template": t.ID, "description": t.Description} })
}

func (cc *callContext) createCompany(in struct {
	noCompany
	Name       string              `json:"name"`
	Mission    string              `json:"mission,omitempty"`
	AutoAccept bool                `json:"autoAccept,omitempty" jsonschema:"Merge work whose review passed, unasked."`
	Budget     *float64            `json:"budgetMonthlyUsd,omitempty"`
	Template   string              `json:"template,omitempty"`
	Folder     string              `json:"folder,omitempty" jsonschema:"With a template: the absolute path to work in."`
	Connector  string              `json:"connector,omitempty" jsonschema:"With a template: claude, codex, gemini or opencode."`
	Autonomy   connectors.Autonomy `json:"autonomy,omitempty" only:"commands" except:"read_only" jsonschema:"With a template. auto has no sandbox."`
}) (any, error) {
	path := "/templates/" + url.PathEscape(in.Template) + "/companies"
	if in.Template == "" {
		path = "/companies"
		if in.Folder+in.Connector+string(in.Autonomy) != "" {
			return nil, model.Errorf(model.Invalid, "folder, connector and autonomy take a template. Name one, or use add_workspace and add_agent afterwards.")
		}
	}
	body := object{"mission": in.Mission, "autoAccept": in.AutoAccept, "budgetMonthlyUsd": in.Budget, "localPath": in.Folder, "autonomy": in.Autonomy}.given()
	body["name"] = in.Name
	body, err := linked(body, link{"connectorId", in.Connector, cc.connectorID})
	if err != nil {
		return nil, err
	}
	company, err := client.PostRepeatable[model.Company](cc.ctx, cc.api, path, body)
	return companyHeading(company), err
}

func (cc *callContext) addWorkspace(in struct {
	Folder    string          `json:"folder" jsonschema:"An absolute path."`
	Primary   bool            `json:"primary,omitempty" jsonschema:"It takes the tasks that name no other."`
	Isolation model.Isolation `json:"isolation,omitempty"`
	Setup     string          `json:"setupCommand,omitempty" only:"commands"`
	Check     string          `json:"checkCommand,omitempty" only:"commands" jsonschema:"It must pass before a task is done."`
}) (any, error) {
	w, err := create[model.Workspace](cc, "workspaces", object{
		"localPath": in.Folder, "isPrimary": in.Primary, "isolation": in.Isolation, "setupCommand": in.Setup, "checkCommand": in.Check,
	}.given())
	return object{"name": w.Name, "folder": w.LocalPath, "primary": w.IsPrimary, "isolation": w.Isolation}, err
}

// staffing is what the person can also say of an agent. An agent at auto runs any command, so autonomy goes with commands.
type staffing struct {
	agentFields
	Workspace string              `json:"workspace,omitempty"`
	Fallback  string              `json:"fallbackConnector,omitempty" jsonschema:"Takes over while its connector is rate limited."`
	Autonomy  connectors.Autonomy `json:"autonomy,omitempty" only:"commands"`
	Command   []string            `json:"command,omitempty" only:"commands" jsonschema:"A program and its arguments, instead of an agent CLI."`
}

func (cc *callContext) staffingBody(in staffing, more object) (object, error) {
	more["autonomy"], more["command"] = in.Autonomy, in.Command
	return cc.agentBody(in.agentFields, more, link{"workspaceId", in.Workspace, cc.finder("workspace")}, link{"fallbackConnectorId", in.Fallback, cc.connectorID})
}

func (cc *callContext) addAgent(in struct {
	Name string `json:"name"`
	staffing
	Budget *float64 `json:"budgetMonthlyUsd,omitempty"`
}) (any, error) {
	body, err := cc.staffingBody(in.staffing, object{"name": in.Name, "budgetMonthlyUsd": in.Budget})
	if err != nil {
		return nil, err
	}
	agent, err := create[model.Agent](cc, "agents", body)
	return cc.position(agent), err
}

// updateAgent has a budget only with approvals, since raising one is what an approval would do.
func (cc *callContext) updateAgent(in struct {
	Agent string `json:"agent"`
	Name  string `json:"newName,omitempty"`
	staffing
	Budget *float64 `json:"budgetMonthlyUsd,omitempty" only:"approvals"`
}) (any, error) {
	id, err := cc.agentID(in.Agent)
	if err != nil {
		return nil, err
	}
	if id == "" {
		return nil, model.Errorf(model.Invalid, "agent is required.")
	}
	body, err := cc.staffingBody(in.staffing, object{"name": in.Name, "budgetMonthlyUsd": in.Budget})
	if err != nil {
		return nil, err
	}
	agent, err := client.PatchRepeatable[model.Agent](cc.ctx, cc.api, "/agents/"+id, body)
	return cc.position(agent), err
}

func (cc *callContext) goalHeading(g model.Goal) object {
	heading := object{"title": g.Title, "status": g.Status, "owner": cc.nameOf(g.OwnerAgentID), "tasks": g.Progress}
	if g.TaskID != nil {
		task, _ := cc.task(*g.TaskID)
		heading["planningTask"] = task.Key
	}
	return heading.given()
}

func (cc *callContext) listGoals(in paging) (any, error) {
	return companyPage(cc, "goals", url.Values{}, in, cc.goalHeading)
}

func (cc *callContext) createGoal(in struct {
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
}) (any, error) {
	goal, err := create[model.Goal](cc, "goals", in)
	return cc.goalHeading(goal), err
}

func (cc *callContext) launchGoal(in struct {
	Goal        string   `json:"goal" jsonschema:"Its title."`
	Owner       string   `json:"owner,omitempty" jsonschema:"By default the CEO."`
	Workspace   string   `json:"workspace,omitempty"`
	ApprovePlan bool     `json:"approvePlan,omitempty" jsonschema:"Start no subtask until the user has approved the plan."`
	Budget      *float64 `json:"budgetUsd,omitempty"`
}) (any, error) {
	id, err := cc.idIn("goal", in.Goal)
	if err != nil {
		return nil, err
	}
	if id == "" {
		return nil, model.Errorf(model.Invalid, "goal is required.")
	}
	body, err := linked(object{"approvePlan": in.ApprovePlan, "budgetUsd": in.Budget},
		link{"ownerAgentId", in.Owner, cc.agentID}, link{"workspaceId", in.Workspace, cc.finder("workspace")})
	if err != nil {
		return nil, err
	}
	task, err := client.PostRepeatable[model.Task](cc.ctx, cc.api, "/goals/"+id+"/launch", body.given())
	return cc.heading(task), err
}
