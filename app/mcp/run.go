package mcp

import (
	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

// addRunTools adds those with which a run gives its result, or turns to the person.
func (s *server) addRunTools() {
	const waits = "End your run once there is nothing else to do. You are woken with the answer."
	add(s, tool{"submit_work", work, adds, "Submit the result of your work, once it is finished. A later call replaces an earlier one."},
		passOn[submission]("submission", ""))
	add(s, tool{"report_review", review, adds, "Report your review: in one call, exactly one verdict for each criterion to judge. A later call replaces an earlier one."},
		passOn[report]("verdicts", ""))
	add(s, tool{"report_blocked", work, adds, "Report that you cannot finish your task. It goes to your manager, then to the person."},
		passOn[obstacle]("blocked", "End your run now."))
	add(s, tool{"ask_person", speakers, adds, "Ask the person what you cannot find out or decide. The answer comes after your run has ended."},
		passOn[question]("questions", waits))
	add(s, tool{"propose_plan", work, adds, "Hold your subtasks back until the person approves this plan. Call it before you create them."},
		passOn[plan]("plan", "Create the plan's subtasks if you have not, and end your run."))
	add(s, tool{"request_budget", speakers, adds, "Ask the person to raise a budget that you are under."},
		passOn[raise]("budget-request", "The limit holds until the person approves."))
	add(s, tool{"propose_hire", speakers, adds, "Propose a new agent, if nobody fits. It works once the person approves."}, (*callContext).proposeHire)
	add(s, tool{"propose_resume", reply, adds, "Propose to the person that the blocked task goes on."}, (*callContext).proposeResume)
}

// passOn makes a tool of a route of the run that takes the tool's input as it is.
func passOn[In any](route, next string) func(*callContext, In) (any, error) {
	return func(cc *callContext, in In) (any, error) { return cc.tell(route, in, next) }
}

func (cc *callContext) tell(route string, body any, next string) (any, error) {
	_, err := client.PostRepeatable[struct{}](cc.ctx, cc.api, "/runs/"+cc.run.ID+"/"+route, body)
	return receipt(next), err
}

type submission struct {
	Summary          string `json:"summary" jsonschema:"What you did, how you checked it, and what is left."`
	CommitMessage    string `json:"commitMessage,omitempty" needs:"worktree" jsonschema:"The message of the commit that lands, in the repository's style."`
	PullRequestTitle string `json:"pullRequestTitle,omitempty" needs:"pull-request" jsonschema:"Only if you are asked for one."`
	PullRequestBody  string `json:"pullRequestBody,omitempty" needs:"pull-request"`
	Artifacts        []struct {
		Path        string `json:"path,omitempty" jsonschema:"A file or folder, relative to the folder that you work in."`
		URL         string `json:"url,omitempty" jsonschema:"Or an http or https address."`
		Description string `json:"description,omitempty"`
	} `json:"artifacts,omitempty" jsonschema:"What a reviewer should look at. Files are kept as attachments."`
}

type report struct {
	Verdicts []struct {
		Number   int    `json:"number" jsonschema:"The criterion's number."`
		Passed   bool   `json:"passed"`
		Evidence string `json:"evidence" jsonschema:"What shows it: files, lines, behaviour."`
	} `json:"verdicts"`
}

type obstacle struct {
	Reason string `json:"reason" jsonschema:"What is in the way, and what would clear it."`
}

type question struct {
	Question string   `json:"question"`
	Options  []string `json:"options,omitempty" jsonschema:"Answers to choose from."`
}

type plan struct {
	Plan string `json:"plan" jsonschema:"Markdown."`
}

type raise struct {
	Scope  model.BudgetScope `json:"scope"`
	Unit   model.Unit        `json:"unit,omitempty"`
	Amount float64           `json:"amount" jsonschema:"The new limit."`
	Reason string            `json:"reason"`
}

// agentFields are those that the tools which make or change an agent share.
type agentFields struct {
	Role         string `json:"role,omitempty"`
	Title        string `json:"title,omitempty"`
	Capabilities string `json:"capabilities,omitempty"`
	Instructions string `json:"instructions,omitempty"`
	ReportsTo    string `json:"reportsTo,omitempty"`
	Connector    string `json:"connector,omitempty" jsonschema:"claude, codex, gemini or opencode."`
	Model        string `json:"model,omitempty"`
}

func (cc *callContext) agentBody(in agentFields, more object, links ...link) (object, error) {
	more["role"], more["title"], more["capabilities"], more["instructions"], more["model"] = in.Role, in.Title, in.Capabilities, in.Instructions, in.Model
	return linked(more.given(), append(links, link{"reportsTo", in.ReportsTo, cc.agentID}, link{"connectorId", in.Connector, cc.connectorID})...)
}

func (cc *callContext) proposeHire(in struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
	agentFields
	Autonomy connectors.Autonomy `json:"autonomy,omitempty" jsonschema:"Like connector and model, by default yours."`
}) (any, error) {
	body, err := cc.agentBody(in.agentFields, object{"autonomy": in.Autonomy})
	if err != nil {
		return nil, err
	}
	body = body.given()
	body["name"], body["reason"] = in.Name, in.Reason
	return cc.tell("hires", body, "You can give "+in.Name+" tasks now. They start once the person approves.")
}

func (cc *callContext) proposeResume(in struct {
	Reason   string `json:"reason" jsonschema:"What will be different this time."`
	Assignee string `json:"assignee,omitempty" jsonschema:"Another agent to take it over."`
}) (any, error) {
	agentID, err := cc.agentID(in.Assignee)
	if err != nil {
		return nil, err
	}
	return cc.tell("resume-proposal", object{"reason": in.Reason, "assigneeAgentId": agentID}, "")
}
