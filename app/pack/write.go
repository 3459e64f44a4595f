package pack

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/agentco/agentco/app/pack/frontmatter"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
)

// writer turns a Package into files. Nothing in them depends on an id, so that an export of their import is the same.
type writer struct {
	contents model.Package
	// slugs are by key.
	slugs map[string]string
	files []model.SkillFile
	// paths are those of the parts.
	paths map[string]bool
	err   error
}

func write(c model.Package) ([]model.SkillFile, error) {
	w := &writer{contents: c, slugs: map[string]string{}, paths: map[string]bool{}, files: slices.Clone(c.Files)}
	tasks := slugs{}
	name(w, agentKind, slugs{}, c.Agents, func(f model.AgentFields) string { return f.Name })
	name(w, teamKind, slugs{}, c.Teams, func(f model.TeamFields) string { return f.Name })
	name(w, projectKind, slugs{}, c.Projects, func(f model.ProjectFields) string { return f.Name })
	name(w, taskKind, tasks, c.Tasks, func(f model.TaskFields) string { return f.Title })
	name(w, taskKind, tasks, c.Routines, func(f model.RoutineFields) string { return f.Title })
	name(w, goalKind, slugs{}, c.Goals, func(f model.GoalFields) string { return f.Title })
	for i := range c.Skills {
		c.Skills[i].Origin.Slug = ""
	}
	name(w, skillKind, slugs{}, c.Skills, func(f model.SkillFields) string { return *f.Name })
	w.company()
	agents := w.agents()
	w.teams()
	w.skills()
	w.projects()
	w.tasks()
	vendor := w.encode(keys{"schema", "paperclip/v1", "agents", agents, "routines", w.routines()})
	w.files = append(w.files, model.SkillFile{Path: vendorFile, Content: vendor})
	slices.SortFunc(w.files, func(a, b model.SkillFile) int { return strings.Compare(a.Path, b.Path) })
	return w.files, w.err
}

func name[F any](w *writer, k kind, taken slugs, parts []model.Part[F], nameOf func(F) string) {
	for _, part := range parts {
		w.slugs[part.Key] = taken.take(cmp.Or(slugOf(part.Origin.Slug), nameOf(part.Fields)), k.noun)
		w.paths[k.path(w.slugs[part.Key])] = true
	}
}

// slug is empty for a record that is not exported.
func (w *writer) slug(key *string) string {
	if key == nil {
		return ""
	}
	return w.slugs[*key]
}

func (w *writer) encode(values keys) []byte {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	w.err = cmp.Or(w.err, encoder.Encode(nodeOf(values)), encoder.Close())
	return text.Bytes()
}

func (w *writer) file(path string, front keys, origin model.Origin, own keys, body string) {
	for _, key := range creditKeys {
		front = append(front, key, origin.Credits[key])
	}
	text := "---\n" + string(w.encode(append(front, ownKey, own))) + "---\n"
	if body = frontmatter.CleanUp(body); body != "" {
		text += "\n" + strings.ToValidUTF8(body, "\ufffd") + "\n"
	}
	w.files = append(w.files, model.SkillFile{Path: path, Content: []byte(text)})
}

func (w *writer) company() {
	var titles, secrets []string
	var goals keys
	for _, part := range w.contents.Goals {
		g := part.Fields
		titles, goals = append(titles, g.Title), append(goals, w.slugs[part.Key], keys{
			"description", g.Description, "status", unless(g.Status, model.GoalPlanned), "parent", w.slug(g.ParentID), "owner", w.slug(g.OwnerAgentID),
		})
	}
	c, origin := w.contents.Company.Fields, w.contents.Company.Origin
	for _, need := range origin.Needs {
		secrets = append(secrets, need.Name)
	}
	w.file(companyFile, keys{
		"name", c.Name, "description", c.Description, "slug", companySlug(w.contents), "schema", schema, "goals", titles, "requirements", keys{"secrets", secrets},
	}, origin, keys{
		"mission", c.Mission, "budgetMonthlyUsd", c.BudgetMonthlyUSD, "budgetMonthlyTokens", c.BudgetMonthlyTokens,
		"autoSendBack", unless(c.AutoSendBack, false), "maxRounds", unless(c.MaxRounds, model.NewCompany().MaxRounds), "goals", goals,
	}, w.contents.Overview)
}

func companySlug(c model.Package) string {
	return slugs{}.take(cmp.Or(c.Company.Origin.Slug, c.Company.Fields.Name), "company")
}

// agents returns their section of .paperclip.yaml.
func (w *writer) agents() map[string]any {
	skills, vendor := map[string][]string{}, map[string]any{}
	for _, skill := range w.contents.Skills {
		for _, id := range *skill.Fields.AgentIDs {
			skills[id] = append(skills[id], w.slugs[skill.Key])
		}
	}
	for _, part := range w.contents.Agents {
		a, slug, env := part.Fields, w.slugs[part.Key], map[string]any{}
		adapter := cmp.Or(part.Origin.Adapter, a.ConnectorID)
		if !isCLI(adapter) {
			a.Model, a.Effort = "", ""
		}
		var manager any = null{}
		if a.ReportsTo != nil {
			manager = w.slug(a.ReportsTo)
		}
		w.file(agentKind.path(slug), keys{
			"name", a.Name, "title", line(a.Title), "role", a.Role, "description", a.Capabilities, "reportsTo", manager, "skills", slices.Sorted(slices.Values(skills[part.Key])),
		}, part.Origin, agentSettings(a), a.Instructions)
		for _, need := range part.Origin.Needs {
			env[need.Name] = keys{"kind", map[bool]string{true: "plain", false: "secret"}[need.Plain], "requirement", map[bool]string{true: "optional", false: "required"}[need.Optional]}
		}
		vendor[slug] = keys{"adapter", keys{"type", adapter, "config", keys{"model", a.Model}}, "inputs", keys{"env", env}}
	}
	return vendor
}

// agentSettings are those that the format has no place for, where they are not the usual ones.
func agentSettings(a model.AgentFields) keys {
	usual := model.NewAgent("")
	return keys{
		"readOnly", unless(a.Autonomy == connectors.ReadOnly, false), "budgetMonthlyUsd", a.BudgetMonthlyUSD, "budgetMonthlyTokens", a.BudgetMonthlyTokens,
		"paused", unless(a.Status == model.AgentPaused, false), "effort", a.Effort, "concurrency", unless(a.Concurrency, usual.Concurrency),
		"fallback", a.FallbackConnectorID, "fallbackModel", a.FallbackModel, "autoResume", unless(a.AutoResume, false),
		"timeLimitSeconds", unless(a.TimeLimitSeconds, usual.TimeLimitSeconds), "idleLimitSeconds", unless(a.IdleLimitSeconds, usual.IdleLimitSeconds),
		"sessionMaxRuns", a.SessionMaxRuns, "sessionMaxTokens", a.SessionMaxTokens, "sessionMaxAgeHours", a.SessionMaxAgeHours,
	}
}

func (w *writer) teams() {
	const up = "../../"
	for _, part := range w.contents.Teams {
		var manager string
		if slug := w.slug(part.Fields.ManagerAgentID); slug != "" {
			manager = up + agentKind.path(slug)
		}
		paths := slices.Clone(part.Origin.Includes)
		for _, id := range part.Fields.AgentIDs {
			paths = append(paths, agentKind.path(w.slugs[id]))
		}
		var includes []string
		for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
			if w.paths[path] {
				includes = append(includes, up+path)
			}
		}
		short, body := summary(part.Fields.Description)
		w.file(teamKind.path(w.slugs[part.Key]), keys{"name", part.Fields.Name, "description", short, "manager", manager, "includes", includes}, part.Origin, nil, body)
	}
}

// summary splits what description has joined.
func summary(text string) (short, body string) {
	text = frontmatter.CleanUp(text)
	short, body, _ = strings.Cut(text, "\n\n")
	if strings.Contains(short, "\n") || short == body || short != strings.TrimSpace(short) || body != strings.TrimSpace(body) {
		return "", text
	}
	return short, body
}

func (w *writer) skills() {
	for _, part := range w.contents.Skills {
		skill, path := part.Fields, skillKind.path(w.slugs[part.Key])
		w.file(path, keys{"name", w.slugs[part.Key], "description", skill.Description}, part.Origin, nil, *skill.Instructions)
		for _, file := range skill.Folder[1:] {
			if !slices.ContainsFunc(strings.Split(file.Path, "/"), isSystemClutter) {
				file.Path = strings.TrimSuffix(path, skillKind.file) + file.Path
				w.files = append(w.files, file)
			}
		}
	}
}

func (w *writer) projects() {
	for _, part := range w.contents.Projects {
		p := part.Fields
		short, body := summary(p.Description)
		w.file(projectKind.path(w.slugs[part.Key]), keys{"name", p.Name, "description", short, "owner", w.slug(p.LeadAgentID)}, part.Origin,
			keys{"goal", w.slug(p.GoalID), "status", unless(p.Status, model.ProjectPlanned), "targetDate", p.TargetDate}, body)
	}
}

// sentences leaves out the criteria that are commands.
func sentences(criteria []model.Criterion) (texts []string) {
	for _, criterion := range criteria {
		texts = append(texts, criterion.Text)
	}
	return texts
}

func isClosed(status model.TaskStatus) bool {
	return status == model.TaskDone || status == model.TaskCancelled
}

func (w *writer) tasks() {
	for i, part := range w.contents.Tasks {
		t := part.Fields
		if !isClosed(t.Status) {
			t.Status = ""
		}
		var blockers []string
		for _, id := range t.BlockerIDs {
			blockers = append(blockers, w.slugs[id])
		}
		w.file(taskKind.path(w.slugs[part.Key]), keys{
			"name", t.Title, "assignee", w.slug(t.AssigneeAgentID), "project", w.slug(t.ProjectID), "priority", unless(t.Priority, model.PriorityMedium),
		}, part.Origin, keys{
			"position", i + 1, "status", t.Status, "parent", w.slug(t.ParentID), "blockers", slices.Sorted(slices.Values(blockers)), "reviewer", w.slug(t.ReviewerAgentID),
			"criteria", sentences(t.Criteria), "needsPlan", unless(t.NeedsPlan, false), "budgetUsd", t.BudgetUSD, "budgetTokens", t.BudgetTokens,
			"model", t.Model, "effort", t.Effort, "baseBranch", t.BaseBranch,
		}, t.Description)
	}
}

// routines returns their section of .paperclip.yaml.
func (w *writer) routines() map[string]any {
	vendor := map[string]any{}
	for _, part := range w.contents.Routines {
		r, slug := part.Fields, w.slugs[part.Key]
		w.file(taskKind.path(slug), keys{
			"name", r.Title, "assignee", w.slug(r.AssigneeAgentID), "project", w.slug(r.ProjectID), "priority", unless(r.Priority, model.PriorityMedium), "recurring", true,
		}, part.Origin, keys{
			"reviewer", w.slug(r.ReviewerAgentID), "criteria", sentences(r.Criteria), "catchUp", unless(r.CatchUp, true), "overlap", unless(r.Overlap, false),
		}, r.Description)
		if r.Schedule != "" {
			vendor[slug] = keys{"triggers", []keys{{"kind", "schedule", "cronExpression", r.Schedule, "timezone", cmp.Or(r.TimeZone, "UTC")}}}
		}
	}
	return vendor
}
