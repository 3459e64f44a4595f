package mcp

import (
	"cmp"
	"net/url"
	"strings"

	"github.com/agentco/agentco/app/client"
	"github.com/agentco/agentco/db/model"
)

func (s *server) addTaskTools() {
	add(s, tool{"get_task", everyone, reads, "Read a task as it is now: criteria, comments and result. In a review, also the numbered criteria to judge."}, (*callContext).getTask)
	add(s, tool{"list_tasks", writers, reads, "List tasks, newest first."}, (*callContext).listTasks)
	add(s, tool{"get_org_chart", writers, reads, "List the agents: what each does, and whom it reports to."}, (*callContext).getOrgChart)
	add(s, tool{"create_task", writers, adds, "Create a task. It starts once it has an assignee and its blockers are done."}, (*callContext).createTask)
	add(s, tool{"delegate_task", speakers, adds, "Give a task that has not begun to an agent."}, (*callContext).delegateTask)
	add(s, tool{"comment", writers, adds, "Comment on a task. @Name wakes that agent, which costs money."}, (*callContext).comment)
}

// taskRef is optional, since a run has a task of its own.
type taskRef struct {
	noCompany
	Task string `json:"task,omitempty" jsonschema:"Its key. In a run, by default your own."`
}

// heading is a task in a list, or after a change.
func (cc *callContext) heading(task model.Task) object {
	return object{
		"key": task.Key, "title": task.Title, "status": task.Status, "assignee": cc.nameOf(task.AssigneeAgentID), "review": task.ReviewStatus,
		"why": clip(cmp.Or(orZero(task.BlockedReason), orZero(task.Setback), waitingOf(task)), lineSize),
	}.given()
}

// waitingOf leaves out the wait for a slot, which every task has for an instant.
func waitingOf(task model.Task) string {
	if waiting := orZero(task.Waiting); waiting.For != model.WaitSlot {
		return waiting.Text
	}
	return ""
}

func (cc *callContext) getTask(in struct {
	taskRef
	Older uint16 `json:"olderComments,omitempty" jsonschema:"The last answer's olderComments, to read those."`
}) (any, error) {
	task, err := cc.task(in.Task)
	if err != nil {
		return nil, err
	}
	brief := cc.heading(task)
	brief["description"], brief["criteria"], brief["reviewer"] = clip(task.Description, wholeSize), task.Criteria, cc.nameOf(task.ReviewerAgentID)
	brief["why"] = clip(cmp.Or(orZero(task.BlockedReason), orZero(task.Setback), waitingOf(task)), noteSize)
	for _, more := range []func(object, model.Task) error{cc.addRelatives, cc.addResult} {
		if err := more(brief, task); err != nil {
			return nil, err
		}
	}
	comments, err := client.List[model.Comment](cc.ctx, cc.api, "/tasks/"+task.ID+"/comments")
	if in.Older > 0 {
		comments = comments[:min(int(in.Older), len(comments))]
	}
	first := len(comments)
	for size := 0; first > 0 && size < wholeSize && len(comments)-first < pageSize; size += len(comments[first].Body) {
		first--
	}
	brief["olderComments"], brief["comments"] = first, each(comments[first:], func(c model.Comment) object {
		return object{"authorName": c.AuthorName, "body": clip(c.Body, wholeSize), "path": c.Path, "line": c.Line, "quote": clip(c.Quote, lineSize)}
	})
	return brief.given(), err
}

func (cc *callContext) addRelatives(brief object, task model.Task) error {
	var blockers []string
	for _, id := range task.BlockerIDs {
		blocker, err := cc.task(id)
		if err != nil {
			return err
		}
		blockers = append(blockers, blocker.Key)
	}
	brief["blockedBy"] = blockers
	if task.ParentID == nil {
		return nil
	}
	parent, err := cc.task(*task.ParentID)
	brief["parent"] = parent.Key
	return err
}

// addResult adds the task's last submission and its verdicts. A reviewer gets the one that it reviews.
func (cc *callContext) addResult(brief object, task model.Task) error {
	reviewing := cc.run.Step == model.StepReview && cc.run.TaskID == task.ID
	if task.SubmissionID == nil && !reviewing {
		return nil
	}
	reviews, err := client.List[model.Review](cc.ctx, cc.api, "/tasks/"+task.ID+"/reviews")
	if err != nil {
		return err
	}
	submissionID := orZero(task.SubmissionID)
	review := first(reviews, func(r model.Review) bool { return r.SubmissionID == submissionID })
	if reviewing {
		review = first(reviews, func(r model.Review) bool { return r.OperationID == cc.run.OperationID })
		if review.ID == "" {
			return model.Errorf(model.Stale, "The work that this run reviews has been rewound.")
		}
		submissionID = review.SubmissionID
	}
	groups := map[string][]object{}
	for _, v := range review.Verdicts {
		group, verdict := "verdicts", object{"number": v.Number, "text": v.Text, "command": v.Command, "passed": v.Passed, "evidence": clip(v.Evidence, 2*noteSize)}
		switch {
		case reviewing && v.Command == "":
			group, verdict = "criteriaToJudge", object{"number": v.Number, "text": v.Text}
		case reviewing:
			group = "commandResults"
		}
		groups[group] = append(groups[group], verdict.given())
		brief[group] = groups[group]
	}
	submissions, err := client.List[model.Submission](cc.ctx, cc.api, "/tasks/"+task.ID+"/submissions")
	submission := first(submissions, func(s model.Submission) bool { return s.ID == submissionID })
	brief["submission"] = object{"summary": clip(submission.Summary, wholeSize), "artifacts": submission.Artifacts}.given()
	return err
}

func first[T any](records []T, wanted func(T) bool) (none T) {
	for _, record := range records {
		if wanted(record) {
			return record
		}
	}
	return none
}

func (cc *callContext) listTasks(in struct {
	Status   []string `json:"status,omitempty" jsonschema:"Any of backlog, todo, in_progress, in_review, blocked, done, cancelled."`
	Assignee string   `json:"assignee,omitempty"`
	Parent   string   `json:"parent,omitempty" jsonschema:"A key, for its subtasks."`
	paging
}) (any, error) {
	filter, err := linked(object{}, link{"parentId", in.Parent, cc.taskID}, link{"assigneeAgentId", in.Assignee, cc.agentID})
	if err != nil {
		return nil, err
	}
	query := url.Values{"order": {"newest"}, "status": {strings.Join(in.Status, ",")}}
	for name, id := range filter {
		text, _ := id.(string)
		query.Set(name, cmp.Or(text, none))
	}
	return companyPage(cc, "tasks", query, in.paging, cc.heading)
}

func (cc *callContext) getOrgChart(in paging) (any, error) {
	return companyPage(cc, "agents", url.Values{}, in, cc.position)
}

func (cc *callContext) position(a model.Agent) object {
	return object{
		"name": a.Name, "you": model.AgentActor(a.ID) == cc.me(), "role": a.Role, "title": a.Title, "status": a.Status, "reportsTo": cc.nameOf(a.ReportsTo),
		"capabilities": clip(a.Capabilities, lineSize), "autonomy": a.Autonomy, "connector": strings.TrimSuffix(client.BuiltIn(a.ConnectorID), "_local"),
	}.given()
}

// taskFields are those that create_task and update_task share.
type taskFields struct {
	Description string         `json:"description,omitempty" jsonschema:"It must stand alone."`
	Assignee    string         `json:"assignee,omitempty" jsonschema:"An agent's name."`
	Reviewer    string         `json:"reviewer,omitempty" jsonschema:"The agent that judges the criteria."`
	Criteria    []string       `json:"criteria,omitempty" jsonschema:"Sentences that must be true of the work."`
	Checks      []string       `json:"checks,omitempty" only:"work commands" needs:"commands" jsonschema:"Shell commands that must exit 0."`
	BlockedBy   []string       `json:"blockedBy,omitempty" jsonschema:"Keys of tasks that must end first."`
	Priority    model.Priority `json:"priority,omitempty"`
	Parent      string         `json:"parent,omitempty" jsonschema:"A key, or none. A work run's default is its own task, which then waits for this one."`
	Project     string         `json:"project,omitempty" only:"person"`
	Workspace   string         `json:"workspace,omitempty" only:"person"`
}

// taskBody keeps those of the criteria that are of a kind which the model did not give.
func (cc *callContext) taskBody(in taskFields, criteria []model.Criterion) (object, error) {
	body := object{"description": in.Description, "priority": in.Priority}.given()
	if in.Criteria != nil || in.Checks != nil {
		next := []model.Criterion{}
		for _, c := range criteria {
			if (c.Command == "" && in.Criteria == nil) || (c.Command != "" && in.Checks == nil) {
				next = append(next, c)
			}
		}
		for _, text := range in.Criteria {
			next = append(next, model.Criterion{Text: text})
		}
		for _, command := range in.Checks {
			next = append(next, model.Criterion{Command: command})
		}
		body["criteria"] = next
	}
	if in.BlockedBy != nil {
		ids := make([]string, len(in.BlockedBy))
		for i, key := range in.BlockedBy {
			var err error
			ids[i], err = cc.taskID(key)
			if err != nil {
				return nil, err
			}
		}
		body["blockerIds"] = ids
	}
	return linked(body, link{"parentId", in.Parent, cc.taskID}, link{"assigneeAgentId", in.Assignee, cc.agentID}, link{"reviewerAgentId", in.Reviewer, cc.agentID},
		link{"projectId", in.Project, cc.finder("project")}, link{"workspaceId", in.Workspace, cc.finder("workspace")})
}

func (cc *callContext) createTask(in struct {
	Title string `json:"title"`
	taskFields
	BudgetUSD *float64 `json:"budgetUsd,omitempty" only:"person"`
}) (any, error) {
	if cc.run.Step == model.StepWork {
		in.Parent = cmp.Or(in.Parent, cc.run.TaskID)
	}
	body, err := cc.taskBody(in.taskFields, nil)
	if err != nil {
		return nil, err
	}
	body["title"], body["budgetUsd"] = in.Title, in.BudgetUSD
	task, err := create[model.Task](cc, "tasks", body)
	created := cc.heading(task)
	if task.AssigneeAgentID == nil {
		created["why"] = "It does not start until it has an assignee."
	}
	return created, err
}

func (cc *callContext) delegateTask(in struct {
	Task     string `json:"task" jsonschema:"Its key."`
	Assignee string `json:"assignee"`
}) (any, error) {
	task, err := cc.task(in.Task)
	if err != nil {
		return nil, err
	}
	agentID, err := cc.agentID(in.Assignee)
	if err != nil {
		return nil, err
	}
	task, err = client.PostRepeatable[model.Task](cc.ctx, cc.api, "/tasks/"+task.ID+"/delegate", object{"assigneeAgentId": agentID})
	return cc.heading(task), err
}

func (cc *callContext) comment(in struct {
	taskRef
	Body string `json:"body"`
}) (any, error) {
	task, err := cc.task(in.Task)
	if err != nil {
		return nil, err
	}
	_, err = client.PostRepeatable[model.Comment](cc.ctx, cc.api, "/tasks/"+task.ID+"/comments", object{"body": in.Body})
	return receipt(""), err
}
