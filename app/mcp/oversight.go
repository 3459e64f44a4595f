package mcp

import (
	"net/url"
	"strconv"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

// addOversightTools adds those with which the person's assistant sees how things stand.
func (s *server) addOversightTools() {
	add(s, tool{"get_inbox", person, reads, "What waits for the user: approvals and questions, blocked tasks, work to review, unread messages."}, (*callContext).getInbox)
	add(s, tool{"list_runs", person, reads, "List runs, newest first."}, (*callContext).listRuns)
	add(s, tool{"read_transcript", person, reads, "Read the end of a run's transcript."}, (*callContext).readTranscript)
	add(s, tool{"get_costs", person, reads, "Sum up the spend by agent, project and model, with the budgets."}, (*callContext).getCosts)
}

// some is the start of a list that is not paged.
func some[T any](records []T, view func(T) object) []object {
	views := each(records[:min(len(records), pageSize)], view)
	if more := len(records) - len(views); more > 0 {
		views = append(views, object{"more": more})
	}
	return views
}

func (cc *callContext) getInbox(struct{}) (any, error) {
	if _, err := cc.path(""); err != nil {
		return nil, err
	}
	inbox, err := client.ReadInbox(cc.ctx, cc.api, cc.companyID)
	return object{
		"approvals": some(inbox.Approvals, func(a model.Approval) object {
			a = a.ForAgents()
			return object{
				"id": a.ID, "kind": a.Kind, "from": a.AgentName, "task": a.TaskKey, "title": a.Title,
				"body": clip(a.Body, noteSize), "details": clip(string(a.Details), noteSize),
			}
		}),
		"blocked": some(inbox.Blocked, cc.heading), "toReview": some(inbox.ToReview, cc.heading), "stalled": some(inbox.Stalled, cc.heading),
		"unread": some(inbox.Unread, func(c model.Channel) object { return object{"in": cc.addressOf(c), "messages": c.Unread} }),
	}, err
}

func runHeading(run model.Run) object {
	return object{
		"run": run.ID, "task": run.TaskKey, "step": run.Step, "agent": run.AgentName, "status": run.Status,
		"why": clip(run.Detail, lineSize), "startedAt": run.StartedAt, "costUsd": run.Usage.CostUSD,
	}.given()
}

func (cc *callContext) listRuns(in struct {
	Task string `json:"task,omitempty" jsonschema:"A key."`
	Live bool   `json:"live,omitempty" jsonschema:"Only those that are running."`
	paging
}) (any, error) {
	query := url.Values{}
	if in.Live {
		query.Set("status", string(model.RunRunning))
	}
	switch id, err := cc.taskID(in.Task); {
	case err != nil:
		return nil, err
	case id != "":
		return page(cc, "/tasks/"+id+"/runs", query, in.paging, runHeading)
	}
	return companyPage(cc, "runs", query, in.paging, runHeading)
}

func (cc *callContext) readTranscript(in struct {
	noCompany
	Run    string `json:"run,omitempty"`
	Task   string `json:"task,omitempty" jsonschema:"Or a key, for its last run."`
	Before int64  `json:"before,omitempty" jsonschema:"The last answer's before, to read further back."`
}) (any, error) {
	if in.Run == "" {
		task, err := cc.task(in.Task)
		if err != nil {
			return nil, err
		}
		if task.LastRunID == nil {
			return nil, model.Errorf(model.NotFound, "%s has had no run.", task.Key)
		}
		in.Run = *task.LastRunID
	}
	path, query := "/runs/"+url.PathEscape(in.Run), "?tail=true&limit="+strconv.Itoa(pageSize)
	if in.Before != 0 {
		query += "&before=" + strconv.FormatInt(in.Before, 10)
	}
	run, err := client.Get[model.Run](cc.ctx, cc.api, path)
	if err != nil {
		return nil, err
	}
	history, err := client.Get[model.History](cc.ctx, cc.api, path+"/history"+query)
	answer := runHeading(run)
	answer["before"], answer["events"] = history.Previous, each(history.Items, func(e model.Event) object {
		return object{"type": e.Type, "tool": e.Tool, "failed": e.IsError, "text": clip(e.Text, wholeSize/pageSize)}
	})
	return answer.given(), err
}

func (cc *callContext) getCosts(in struct {
	From string `json:"from,omitempty" jsonschema:"YYYY-MM-DD; by default the first of the month."`
	To   string `json:"to,omitempty"`
}) (any, error) {
	budgets, err := all[model.Budget](cc, "budgets")
	if err != nil {
		return nil, err
	}
	costs, err := client.Get[model.Costs](cc.ctx, cc.api, "/companies/"+cc.companyID+"/costs?"+url.Values{"from": {in.From}, "to": {in.To}}.Encode())
	sum := func(g model.CostGroup) object {
		return object{
			"name": g.Name, "runs": g.Runs, "tokens": g.InputTokens + g.OutputTokens, "costUsd": g.CostUSD,
			"runsEstimated": g.EstimatedRuns, "runsAtDearestRate": g.DearestRuns, "runsOfUnknownCost": g.UnpricedRuns + g.UnreportedRuns,
		}.given()
	}
	return object{
		"total": sum(model.CostGroup{Cost: costs.Total}), "agents": some(costs.Agents, sum), "projects": some(costs.Projects, sum), "models": some(costs.Models, sum),
		"budgets": some(budgets, func(b model.Budget) object {
			return object{"of": b.Name, "limitUsd": b.USD.Limit, "spentUsd": b.USD.Spent, "limitTokens": b.Tokens.Limit, "spentTokens": b.Tokens.Spent}
		}),
	}, err
}
