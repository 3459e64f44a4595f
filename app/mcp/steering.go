package mcp

import (
	"maps"
	"net/url"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

// addSteeringTools adds those with which the person's assistant changes the course of work.
func (s *server) addSteeringTools() {
	add(s, tool{"update_task", person, changes, "Change some fields of a task. A list replaces the old one, and none clears a name."}, (*callContext).updateTask)
	add(s, tool{"stop_task", person, changes, "Stop a task's run, or keep it from starting."},
		func(cc *callContext, in keyed) (any, error) { return cc.steer(in, "stop", nil) })
	add(s, tool{"resume_task", person, changes, "Let a blocked task carry on."}, (*callContext).resumeTask)
	add(s, tool{"accept_task", person, changes, "Accept work that is in review, and merge its branch."}, func(cc *callContext, in struct {
		keyed
		Message string `json:"message,omitempty" jsonschema:"Replaces the commit message."`
	}) (any, error) {
		return cc.steer(in.keyed, "accept", object{"message": in.Message})
	})
	add(s, tool{"revert_task", person, changes, "Take a merged task back with a new commit."},
		func(cc *callContext, in keyed) (any, error) { return cc.steer(in, "revert", nil) })
	add(s, tool{"send_back_task", person, changes, "Return work that is in review to its agent."}, func(cc *callContext, in struct {
		keyed
		Feedback string `json:"feedback,omitempty"`
	}) (any, error) {
		return cc.steer(in.keyed, "send-back", object{"body": in.Feedback})
	})
	add(s, tool{"control", person, changes, "Pause, stop, resume or terminate an agent, or else the company. Pause lets live runs finish, and stop ends them."}, (*callContext).control)
	add(s, tool{"stop_all", person, changes, "Pause every company and stop every run."}, func(cc *callContext, _ noCompany) (any, error) {
		_, err := client.PostRepeatable[struct{}](cc.ctx, cc.api, "/stop-all", nil)
		return receipt("control resumes a company."), err
	})
	add(s, tool{"answer_approval", approvals, changes, "Answer something in the inbox, only as the user has decided."}, (*callContext).answerApproval)
}

type keyed struct {
	noCompany
	Task string `json:"task" jsonschema:"Its key."`
}

// steer posts to a route of a task, and answers with how the task stands then.
func (cc *callContext) steer(in keyed, route string, body any) (any, error) {
	task, err := cc.task(in.Task)
	if err != nil {
		return nil, err
	}
	task, err = client.PostRepeatable[model.Task](cc.ctx, cc.api, "/tasks/"+task.ID+"/"+route, body)
	return cc.heading(task), err
}

func (cc *callContext) resumeTask(in struct {
	keyed
	Assignee string `json:"assignee,omitempty" jsonschema:"Another agent to take it over."`
	Fresh    bool   `json:"fresh,omitempty" jsonschema:"Start a new conversation from the handoff."`
}) (any, error) {
	// The task says in which company to look for the agent.
	if _, err := cc.task(in.Task); err != nil {
		return nil, err
	}
	agentID, err := cc.agentID(in.Assignee)
	if err != nil {
		return nil, err
	}
	return cc.steer(in.keyed, "resume", object{"assigneeAgentId": agentID, "fresh": in.Fresh})
}

func (cc *callContext) updateTask(in struct {
	keyed
	Title  string           `json:"title,omitempty"`
	Status model.TaskStatus `json:"status,omitempty" except:"in_progress,in_review,blocked"`
	taskFields
	Budget *float64 `json:"budgetUsd,omitempty" only:"approvals"`
}) (any, error) {
	task, err := cc.task(in.Task)
	if err != nil {
		return nil, err
	}
	body, err := cc.taskBody(in.taskFields, task.Criteria)
	if err != nil {
		return nil, err
	}
	maps.Copy(body, object{"title": in.Title, "status": in.Status, "budgetUsd": in.Budget}.given())
	task, err = client.PatchRepeatable[model.Task](cc.ctx, cc.api, "/tasks/"+task.ID, body)
	return cc.heading(task), err
}

func (cc *callContext) control(in struct {
	Action model.Control `json:"action"`
	Agent  string        `json:"agent,omitempty"`
}) (any, error) {
	agentID, err := cc.agentID(in.Agent)
	switch {
	case err != nil:
		return nil, err
	case agentID == "":
		company, err := create[model.Company](cc, string(in.Action), nil)
		return companyHeading(company), err
	}
	agent, err := client.PostRepeatable[model.Agent](cc.ctx, cc.api, "/agents/"+agentID+"/"+string(in.Action), nil)
	return cc.position(agent), err
}

func (cc *callContext) answerApproval(in struct {
	noCompany
	ID       string         `json:"id"`
	Decision model.Decision `json:"decision" jsonschema:"approve also answers a question. always is for a tool call."`
	Text     string         `json:"text,omitempty" jsonschema:"The answer, or a reason."`
	Amount   *float64       `json:"amount,omitempty" jsonschema:"For a budget: another limit than the one proposed."`
}) (any, error) {
	answer := model.Answer{Decision: in.Decision, Text: in.Text, Amount: in.Amount}
	a, err := client.PostRepeatable[model.Approval](cc.ctx, cc.api, "/approvals/"+url.PathEscape(in.ID)+"/answer", answer)
	return object{"title": a.Title, "status": a.Status}, err
}
