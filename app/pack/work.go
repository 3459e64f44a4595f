package pack

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/agentco/agentco/app/pack/frontmatter"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/routine"
)

// goals reads the sentences in COMPANY.md, and what Agentco's own key says of each by its slug.
func (r *reader) goals(company *item) {
	const longest = 500
	details, taken := map[string]frontmatter.Value{}, slugs{}
	for _, pair := range company.own("goals").Pairs() {
		details[pair.Key] = pair
	}
	var items []*item
	for _, value := range company.Get("goals").Items() {
		var goal model.GoalFields
		if value.IsMap() && (value.Get("title").Given() || value.Get("name").Given()) {
			goal.Title, goal.Description = cmp.Or(value.Get("title").Text(), value.Get("name").Text()), value.Get("description").Text()
		} else {
			goal.Title = value.Prose()
		}
		if goal.Title = line(goal.Title); len([]rune(goal.Title)) > longest {
			goal.Title, goal.Description = string([]rune(goal.Title)[:longest-1])+"…", goal.Title
		}
		it := &item{Document: &frontmatter.Document{}, slug: taken.take(goal.Title, "goal")}
		it.File = "goal " + it.slug
		items, r.known[alias{goalKind, it.slug}] = append(items, it), it
		r.contents.Goals = append(r.contents.Goals, model.Part[model.GoalFields]{Key: it.File, File: value.Place(), Fields: goal})
	}
	for i, it := range items {
		if more, found := details[it.slug]; found {
			goal := &r.contents.Goals[i].Fields
			goal.Description, goal.Status = more.Get("description").Text(), model.GoalStatus(strings.ToLower(more.Get("status").Text()))
			goal.ParentID, goal.OwnerAgentID = r.key(goalKind, company, more.Get("parent")), r.key(agentKind, company, more.Get("owner"))
		}
	}
}

func (r *reader) projects() {
	for _, it := range r.items[projectKind] {
		project := model.ProjectFields{
			Name: it.name, Description: description(it), LeadAgentID: r.key(agentKind, it, it.Get("owner")),
			GoalID: r.key(goalKind, it, it.own("goal")), Status: model.ProjectStatus(strings.ToLower(it.own("status").Text())),
		}
		if day := it.own("targetDate").Text(); day != "" {
			project.TargetDate = &day
		}
		r.contents.Projects = append(r.contents.Projects, partOf(it, project))
	}
}

func priorityOf(value frontmatter.Value) model.Priority {
	switch text := model.Priority(strings.ToLower(value.Text())); text {
	case model.PriorityUrgent, model.PriorityHigh, model.PriorityLow:
		return text
	case "critical":
		return model.PriorityUrgent
	case model.PriorityMedium, "normal", "":
	default:
		value.Refuse("priority is %.60q, and must be one of urgent, high, medium, low.", value.Text())
	}
	return model.PriorityMedium
}

// projectOf returns the key of the project that a task names, or else of the one whose folder it is in.
func (r *reader) projectOf(task *item) *string {
	if value := task.Get("project"); value.Given() {
		return r.key(projectKind, task, value)
	}
	for dir := path.Dir(task.File); strings.Contains(dir, "/"); dir = path.Dir(dir) {
		if project := r.known[alias{projectKind, strings.ToLower(dir)}]; project != nil {
			return &project.File
		}
	}
	return nil
}

func (r *reader) tasks() {
	vendor, positions := r.vendorSection("routines", taskKind), map[*item]float64{}
	for _, it := range r.items[taskKind] {
		positions[it] = *cmp.Or(it.own("position").Number(), new(math.Inf(1)))
	}
	slices.SortStableFunc(r.items[taskKind], func(a, b *item) int { return cmp.Compare(positions[a], positions[b]) })
	for _, it := range r.items[taskKind] {
		task := model.TaskFields{
			Title: it.name, Description: description(it), Priority: priorityOf(it.Get("priority")), ProjectID: r.projectOf(it),
			AssigneeAgentID: r.key(agentKind, it, it.Get("assignee")), ReviewerAgentID: r.key(agentKind, it, it.own("reviewer")),
		}
		for _, criterion := range it.own("criteria").Items() {
			task.Criteria = append(task.Criteria, model.Criterion{Text: criterion.Text()})
		}
		if routine := vendor(it); it.Get("recurring").Bool(routine.Given()) {
			r.routine(it, task, routine)
			continue
		}
		task.Status, task.NeedsPlan = model.TaskStatus(strings.ToLower(it.own("status").Text())), it.own("needsPlan").Bool(false)
		task.BudgetUSD, task.BudgetTokens = it.own("budgetUsd").Number(), whole(it.own("budgetTokens").Number())
		task.Model, task.Effort, task.BaseBranch = it.own("model").Text(), it.own("effort").Text(), it.own("baseBranch").Text()
		task.ParentID = r.key(taskKind, it, it.own("parent"))
		for _, value := range it.own("blockers").Words() {
			if key := r.key(taskKind, it, value); key != nil {
				task.BlockerIDs = append(task.BlockerIDs, *key)
			}
		}
		r.contents.Tasks = append(r.contents.Tasks, partOf(it, task))
	}
}

func (r *reader) routine(it *item, task model.TaskFields, vendor frontmatter.Value) {
	fields := model.RoutineFields{
		Title: task.Title, Description: task.Description, Priority: task.Priority, ProjectID: task.ProjectID, Criteria: task.Criteria,
		AssigneeAgentID: task.AssigneeAgentID, ReviewerAgentID: task.ReviewerAgentID,
		TimeZone: "UTC", CatchUp: it.own("catchUp").Bool(true), Overlap: it.own("overlap").Bool(false),
	}
	for _, trigger := range vendor.Get("triggers").Items() {
		cron := trigger.Get("cronExpression")
		if cron.Text() == "" || fields.Schedule != "" {
			r.warn("%s: this trigger of %s is left out. A routine has one schedule, and a webhook only if you issue its token.", trigger.Place(), it.name)
			continue
		}
		fields.Schedule, fields.TimeZone = cron.Text(), cmp.Or(trigger.Get("timezone").Text(), "UTC")
		if _, err := routine.Upcoming(fields.Schedule, fields.TimeZone); err != nil {
			cron.Refuse("%v", err)
		}
	}
	r.contents.Routines = append(r.contents.Routines, partOf(it, fields))
}
