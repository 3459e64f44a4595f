package taskfile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/google/uuid"

	"github.com/agentco/agentco/db/importer"
	"github.com/agentco/agentco/db/model"
)

// A Report lists at most so many of each.
const (
	shownValues = 50
	shownNotes  = 50
	shownRows   = 100
)

// Report says what an import would do, or did.
type Report struct {
	Format   Format       `json:"format"`
	Source   string       `json:"source" doc:"Jira, Linear, GitHub, Task Master, Agentco, front matter, or empty."`
	Columns  []Column     `json:"columns"`
	Values   []Value      `json:"values" doc:"At most 50 of each field, the unknown ones first."`
	Problem  string       `json:"problem,omitempty" doc:"In a preview: why the file cannot be imported with this mapping."`
	New      int          `json:"new" doc:"How many tasks are added."`
	Existing int          `json:"existing" doc:"How many the company has already. They stay as they are."`
	Projects []string     `json:"projects" doc:"The projects that are added."`
	Rows     []Row        `json:"rows" doc:"The first 100, the new ones first."`
	Skipped  []SkippedRow `json:"skipped" doc:"Every row that the company has already, first those that only a title told."`
	Notes    []string     `json:"notes" doc:"What is left out or changed."`
	Imported bool         `json:"imported" doc:"False for a preview."`
	FirstKey string       `json:"firstKey,omitempty"`
	LastKey  string       `json:"lastKey,omitempty"`
}

// Column is a column of the file, and what it becomes.
type Column struct {
	Name   string `json:"name"`
	Field  Field  `json:"field"`
	Sample string `json:"sample" doc:"Its first value; empty if it has none."`
}

// Value is a status, a resolution, a priority or a name in the file, and what it becomes.
type Value struct {
	Field Field  `json:"field" enum:"status,resolution,priority,assignee,reviewer"`
	Text  string `json:"text"`
	To    string `json:"to" doc:"A status, a priority, an agent's name, or empty for no agent."`
	Known bool   `json:"known" doc:"If false, to is only the default."`
	Count int    `json:"count"`
}

// Row is a task of the file.
type Row struct {
	Line     int              `json:"line"`
	Key      string           `json:"key,omitempty" doc:"Set for a task that the company had, and after an import."`
	New      bool             `json:"new"`
	Title    string           `json:"title"`
	Status   model.TaskStatus `json:"status" except:"in_progress"`
	Priority model.Priority   `json:"priority"`
	Assignee string           `json:"assignee,omitempty"`
	Parent   string           `json:"parent,omitempty" doc:"Its parent's title."`
}

// SkippedRow is a row that is not imported, since the company has its task.
type SkippedRow struct {
	Line      int    `json:"line"`
	Title     string `json:"title"`
	Key       string `json:"key" doc:"That of the company's task."`
	MatchedBy string `json:"matchedBy" enum:"id,title"`
}

type notes struct {
	shown []string
	more  int
}

func (n *notes) add(line int, format string, args ...any) {
	if len(n.shown) == shownNotes {
		n.more++
		return
	}
	n.shown = append(n.shown, fmt.Sprintf("Line %d: ", line)+fmt.Sprintf(format, args...))
}

func (n *notes) all() []string {
	if n.more > 0 {
		return append(n.shown, fmt.Sprintf("There are %d more such notes.", n.more))
	}
	return n.shown
}

// Preview says what Import would do, and changes nothing. A fault that another
// mapping could mend is the report's Problem, and no error.
func Preview(ctx context.Context, store *importer.Store, companyID string, content []byte, options Options) (Report, error) {
	p, err := newPlanner(content, options)
	if err != nil {
		return Report{}, err
	}
	company, err := store.ImportTarget(ctx, companyID)
	if err != nil {
		return Report{}, err
	}
	p.glossary, err = newGlossary(options, company.Agents)
	if err != nil {
		return Report{}, err
	}
	if _, err := p.plan(company); err != nil {
		p.report.Problem = err.Error()
	}
	return p.report, nil
}

// Import adds those of a file's tasks that a company does not have: all, or none. It starts nothing.
func Import(ctx context.Context, store *importer.Store, companyID string, content []byte, options Options) (Report, error) {
	p, err := newPlanner(content, options)
	if err != nil {
		return Report{}, err
	}
	keys, err := store.ImportTasks(ctx, companyID, func(company model.ImportTarget) (plan model.TaskImport, err error) {
		if p.glossary, err = newGlossary(options, company.Agents); err != nil {
			return plan, err
		}
		return p.plan(company)
	})
	if err != nil {
		return Report{}, err
	}
	for i, key := range keys[:min(len(keys), shownRows)] {
		p.report.Rows[i].Key = key
	}
	if p.report.Imported = true; len(keys) > 0 {
		p.report.FirstKey, p.report.LastKey = keys[0], keys[len(keys)-1]
	}
	return p.report, nil
}

type planner struct {
	reading
	report Report
}

func newPlanner(content []byte, options Options) (*planner, error) {
	s, err := read(content, options)
	if err != nil {
		return nil, err
	}
	fields, err := s.mapColumns(options)
	if err != nil {
		return nil, err
	}
	p := &planner{reading{sheet: s, fields: fields, from: s.source(), tickColumns: tickColumnsOf(s, fields)}, Report{
		Format: s.format, Source: s.source(), Columns: []Column{}, Values: []Value{}, Projects: []string{}, Rows: []Row{}, Skipped: []SkippedRow{}, Notes: []string{},
	}}
	for i, name := range s.columns {
		p.report.Columns = append(p.report.Columns, Column{Name: name, Field: fields[i]})
	}
	for _, r := range s.rows {
		for _, c := range r.cells {
			if column := &p.report.Columns[c.column]; column.Sample == "" {
				column.Sample = short(c.text)
			}
		}
	}
	return p, nil
}

func (p *planner) plan(company model.ImportTarget) (plan model.TaskImport, err error) {
	if !slices.Contains(p.fields, Title) && len(p.columns) > 0 {
		return plan, p.noTitle()
	}
	entries := make([]*entry, len(p.rows))
	for i, r := range p.rows {
		if entries[i], err = p.entry(r); err != nil {
			return plan, err
		}
		entries[i].row = i + 1
	}
	m, err := newMatching(entries, company.Tasks, p.from, &p.notes)
	if err != nil {
		return plan, err
	}
	m.matchIDs()
	links := m.newLinker()
	if err := links.linkParents(); err != nil {
		return plan, err
	}
	m.matchTitles()
	m.noteReusedNumbers()
	if err := links.linkBlockers(); err != nil {
		return plan, err
	}
	plan = p.assemble(m, company.Projects)
	p.describe(m)
	return plan, nil
}

func (p *planner) noTitle() error {
	way := "Map one of them to title, or add a header line that has Title."
	switch {
	case p.format == JSON:
		way = `Map one of them to title, or export that too, as in "gh issue list --json number,title,body".`
	case len(p.columns) > 1 && (p.columns[1] == "OPEN" || p.columns[1] == "CLOSED"):
		way = `This looks like the table that gh prints. Take its JSON, as in "gh issue list --json number,title,body".`
	}
	return model.Errorf(model.Invalid, "No column is the title: the file has %s. %s", clip(strings.Join(p.columns, ", "), 300), way)
}

func (p *planner) assemble(m *matching, known []model.Named) model.TaskImport {
	plan, projects, held := model.TaskImport{Sources: map[string]model.TaskSource{}}, map[string]string{}, 0
	for _, project := range slices.Backward(known) {
		projects[titleKey(project.Name)] = project.ID
	}
	for _, n := range m.entries {
		if source, news := m.source(n); news {
			plan.Sources[n.id()] = source
		}
		if n.same != nil {
			continue
		}
		e, project := n.entry, titleKey(n.entry.project)
		if project != "" && projects[project] == "" {
			projects[project] = uuid.Must(uuid.NewV7()).String()
			plan.Projects, p.report.Projects = append(plan.Projects, model.Named{ID: projects[project], Name: e.project}), append(p.report.Projects, e.project)
		}
		if e.WouldStart() {
			e.Status = model.TaskBacklog
			held++
		}
		e.ProjectID, e.ParentID = projects[project], n.parent.id()
		for _, blocker := range n.blockers {
			e.BlockerIDs = append(e.BlockerIDs, blocker.id())
		}
		plan.Tasks = append(plan.Tasks, e.ImportedTask)
	}
	if held > 0 {
		p.report.Notes = append(p.report.Notes, fmt.Sprintf("Tasks to do that have an agent (%d) go to the backlog, so that none starts by itself.", held))
	}
	p.report.New, p.report.Existing = len(plan.Tasks), len(m.entries)-len(plan.Tasks)
	return plan
}

func (p *planner) describe(m *matching) {
	r := &p.report
	r.Notes = append(r.Notes, p.notes.all()...)
	for _, fresh := range []bool{true, false} {
		for _, n := range m.entries {
			if len(r.Rows) < shownRows && fresh == (n.same == nil) {
				r.Rows = append(r.Rows, rowOf(n))
			}
		}
	}
	r.Skipped = append(r.Skipped, skippedRows(m.entries)...)
	for _, field := range []Field{Status, Resolution, Priority, Assignee, Reviewer} {
		var known, unknown []Value
		for _, value := range p.values {
			if value.Field == field && value.Known {
				known = append(known, *value)
			} else if value.Field == field {
				unknown = append(unknown, *value)
			}
		}
		values := slices.Concat(unknown, known)
		if r.Values = append(r.Values, values[:min(len(values), shownValues)]...); len(values) > shownValues {
			r.Notes = append(r.Notes, fmt.Sprintf("The file has %d values for %s, of which %d are unknown. Only %d are listed.", len(values), field, len(unknown), shownValues))
		}
	}
}

// skippedRows puts first those that are the likeliest to be other tasks after all.
func skippedRows(entries []*node) []SkippedRow {
	var byTitle, byID []SkippedRow
	for _, n := range entries {
		switch {
		case n.same == nil:
		case n.byID:
			byID = append(byID, SkippedRow{n.entry.line, n.title(), n.same.known.Key, "id"})
		default:
			byTitle = append(byTitle, SkippedRow{n.entry.line, n.title(), n.same.known.Key, "title"})
		}
	}
	return append(byTitle, byID...)
}

func rowOf(n *node) Row {
	e := n.entry
	r := Row{Line: e.line, New: n.same == nil, Title: e.Title, Status: e.Status, Priority: e.Priority, Assignee: e.assignee}
	if n.parent != nil {
		r.Parent = n.parent.title()
	}
	if n.same != nil {
		r.Key = n.same.known.Key
	}
	return r
}
