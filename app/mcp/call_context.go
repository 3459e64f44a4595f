package mcp

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

// callContext is the state of one call of a tool. It turns the names that models use into records.
type callContext struct {
	ctx context.Context
	api *client.Client
	// run is empty for the person.
	run model.Run
	// companyRef is the call's company field. companyID is set once a run, that field or a task has settled it.
	companyRef, companyID string
	staff                 []model.Agent
}

func callContextOfRun(ctx context.Context, api *client.Client, runID string) (*callContext, error) {
	run, err := client.Get[model.Run](ctx, api, "/runs/"+url.PathEscape(runID))
	return &callContext{ctx: ctx, api: api, run: run, companyID: run.CompanyID}, err
}

func (cc *callContext) me() model.Actor {
	if cc.run.AgentID == nil {
		return model.User
	}
	return model.AgentActor(*cc.run.AgentID)
}

// pick returns the one record that has ref for its id or name. Its errors list what there is.
func pick[T any](noun, ref string, records []T, identify func(T) (id, name string)) (none T, err error) {
	const listed = 40
	ref = strings.TrimSpace(ref)
	var found []T
	var names, ids []string
	for _, record := range records {
		id, name := identify(record)
		if id == ref {
			return record, nil
		}
		names = append(names, name)
		if strings.EqualFold(name, ref) {
			found, ids = append(found, record), append(ids, id)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return none, model.Errorf(model.Invalid, "More than one %s is called %q. Use an id: %s.", noun, ref, strings.Join(ids, ", "))
	case len(names) > listed:
		names = append(names[:listed], "and more")
	}
	return none, model.Errorf(model.NotFound, "There is no %s %q. There are: %s.", noun, clip(ref, lineSize), cmp.Or(strings.Join(names, ", "), "none"))
}

// path returns that of a list of the company, or with "" of the company itself.
func (cc *callContext) path(list string) (string, error) {
	if cc.companyID == "" {
		company, err := cc.findCompany()
		if err != nil {
			return "", err
		}
		cc.companyID = company.ID
	}
	return strings.TrimSuffix("/companies/"+cc.companyID+"/"+list, "/"), nil
}

func (cc *callContext) findCompany() (model.Company, error) {
	all, err := client.List[model.Company](cc.ctx, cc.api, "/companies")
	open := slices.DeleteFunc(slices.Clone(all), func(c model.Company) bool { return c.Status == model.CompanyArchived })
	switch {
	case err != nil:
		return model.Company{}, err
	case len(all) == 0:
		return model.Company{}, model.Errorf(model.NotFound, "There is no company yet. create_company makes one.")
	case cc.companyRef != "":
		return pick("company", cc.companyRef, all, func(c model.Company) (string, string) { return c.ID, c.Name })
	case len(open) == 1:
		return open[0], nil
	}
	var names []string
	for _, company := range all {
		names = append(names, company.Name)
	}
	return model.Company{}, model.Errorf(model.Invalid, "company is required. There are: %s.", clip(strings.Join(names, ", "), noteSize))
}

// all returns the whole of a list of the company.
func all[T any](cc *callContext, list string) ([]T, error) {
	path, err := cc.path(list)
	if err != nil {
		return nil, err
	}
	return client.List[T](cc.ctx, cc.api, path)
}

// create adds a record to a list of the company.
func create[T any](cc *callContext, list string, body any) (created T, err error) {
	path, err := cc.path(list)
	if err != nil {
		return created, err
	}
	return client.PostRepeatable[T](cc.ctx, cc.api, path, body)
}

// named is any record that has a name or a title.
type named struct{ ID, Name, Title string }

func (n named) identify() (id, name string) { return n.ID, cmp.Or(n.Name, n.Title) }

// idIn returns the id of the record of a noun that ref names, or "" for no ref.
func (cc *callContext) idIn(noun, ref string) (string, error) {
	if ref == "" {
		return "", nil
	}
	records, err := all[named](cc, noun+"s")
	if err != nil {
		return "", err
	}
	found, err := pick(noun, ref, records, named.identify)
	return found.ID, err
}

func (cc *callContext) agents() (_ []model.Agent, err error) {
	if cc.staff == nil {
		cc.staff, err = all[model.Agent](cc, "agents")
	}
	return cc.staff, err
}

// agentID is idIn for an agent. One that is terminated is meant only if no other is.
func (cc *callContext) agentID(ref string) (string, error) {
	if ref == "" {
		return "", nil
	}
	staff, err := cc.agents()
	if err != nil {
		return "", err
	}
	ref, identify := strings.TrimPrefix(ref, "@"), func(a model.Agent) (string, string) { return a.ID, a.Name }
	found, err := pick("agent", ref, slices.DeleteFunc(slices.Clone(staff), isTerminated), identify)
	if client.CodeOf(err) != model.NotFound {
		return found.ID, err
	}
	if former, missing := pick("agent", ref, staff, identify); missing == nil {
		return former.ID, nil
	}
	if strings.EqualFold(ref, "me") && cc.run.AgentID != nil {
		return *cc.run.AgentID, nil
	}
	return "", err
}

func isTerminated(agent model.Agent) bool { return agent.Status == model.AgentTerminated }

// nameOf returns the name of an agent, or its id if that cannot be found out.
func (cc *callContext) nameOf(agentID *string) string {
	if agentID == nil {
		return ""
	}
	staff, _ := cc.agents()
	if i := slices.IndexFunc(staff, func(a model.Agent) bool { return a.ID == *agentID }); i >= 0 {
		return staff[i].Name
	}
	return *agentID
}

// task returns the task with a key, or with "" the run's own.
func (cc *callContext) task(key string) (model.Task, error) {
	key = cmp.Or(strings.TrimSpace(key), cc.run.TaskID)
	if strings.Trim(key, ".") == "" {
		return model.Task{}, model.Errorf(model.Invalid, "A task's key is required here, such as ACME-12. list_tasks shows them.")
	}
	task, err := client.Get[model.Task](cc.ctx, cc.api, "/tasks/"+url.PathEscape(key))
	if client.CodeOf(err) == model.NotFound {
		err = model.Errorf(model.NotFound, "There is no task with the key %q. list_tasks shows the keys.", clip(key, lineSize))
	}
	if cc.companyRef == "" {
		cc.companyID = cmp.Or(cc.companyID, task.CompanyID)
	}
	return task, err
}

// taskID is idIn for a task.
func (cc *callContext) taskID(key string) (string, error) {
	if key == "" {
		return "", nil
	}
	task, err := cc.task(key)
	return task.ID, err
}

// connectorID is idIn for a connector. A run cannot list them, and so can name only the built-in ones.
func (cc *callContext) connectorID(ref string) (string, error) {
	if id := client.BuiltIn(ref); id != "" || ref == "" {
		return id, nil
	}
	if cc.run.ID != "" {
		return "", model.Errorf(model.NotFound, "There is no connector %q. Use claude, codex, gemini or opencode, or leave it out for your own.", ref)
	}
	connectors, err := client.List[named](cc.ctx, cc.api, "/connectors")
	if err != nil {
		return "", err
	}
	found, err := pick("connector", ref, connectors, named.identify)
	return found.ID, err
}

// link is a field of a request that takes an id, and the name that a model gave for it.
type link struct {
	field, ref string
	find       func(ref string) (string, error)
}

// none is what a model writes to clear a link.
const none = "none"

// linked adds to body the links that were given.
func linked(body object, links ...link) (_ object, err error) {
	for _, l := range links {
		switch l.ref {
		case "":
		case none:
			body[l.field] = nil
		default:
			body[l.field], err = l.find(l.ref)
			if err != nil {
				return nil, err
			}
		}
	}
	return body, nil
}

func (cc *callContext) finder(noun string) func(string) (string, error) {
	return func(ref string) (string, error) { return cc.idIn(noun, ref) }
}
