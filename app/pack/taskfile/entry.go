package taskfile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agentco/agentco/db/model"
)

// maxTitle is the longest title that a task can have.
const maxTitle = 500

// entry is a row as a task.
type entry struct {
	model.ImportedTask
	// row is its number in the sheet, and under that of the row that it is nested in.
	line, row, under int
	ids              model.SourceIDs
	// assignee and project are names. The links are as the file writes them.
	assignee, project          string
	parents, blockedBy, blocks []string
}

// reading turns the rows of a sheet into entries.
type reading struct {
	*sheet
	*glossary
	fields      []Field
	from        string
	tickColumns []tickColumn
}

func (r *reading) texts(of row, field Field) (texts []string) {
	for _, c := range of.cells {
		if r.fields[c.column] == field {
			texts = append(texts, strings.TrimSpace(c.text))
		}
	}
	return texts
}

func (r *reading) lines(of row, field Field) []string {
	texts := r.texts(of, field)
	for i := range texts {
		texts[i] = oneLine(texts[i])
	}
	return slices.DeleteFunc(texts, isBlank)
}

func (r *reading) entry(of row) (*entry, error) {
	one := map[Field]string{}
	for _, field := range []Field{Title, Status, Priority, Project} {
		switch texts := slices.Compact(r.lines(of, field)); {
		case len(texts) > 1:
			return nil, faultAt(of.line, "both %q and %q are its %s. Keep one column for that.", short(texts[0]), short(texts[1]), field)
		case len(texts) == 1:
			one[field] = texts[0]
		}
	}
	if one[Title] == "" {
		return nil, faultAt(of.line, "it has no title, only cells such as %q. Give it one, or remove it.", short(of.cells[0].text))
	}
	e := &entry{
		line: of.line, under: of.under, ids: idsOf(r.from, r.lines(of, ID)...), project: clip(one[Project], maxTitle),
		parents: r.lines(of, Parent), blockedBy: r.texts(of, BlockedBy), blocks: r.texts(of, Blocks),
	}
	var paragraphs []string
	if e.Title = clip(one[Title], maxTitle); e.Title != one[Title] {
		r.notes.add(of.line, "its title is cut to %d characters, and is whole in its description.", maxTitle)
		paragraphs = []string{one[Title]}
	}
	for _, c := range of.cells {
		switch field := r.fields[c.column]; {
		case field == Description && r.from == agentco:
			paragraphs = append(paragraphs, c.text)
		case field == Description:
			paragraphs = append(paragraphs, strings.TrimSpace(c.text))
		}
	}
	assignee, strangers := r.agent(Assignee, r.lines(of, Assignee))
	reviewer, _ := r.agent(Reviewer, r.lines(of, Reviewer))
	e.Status, e.Priority, e.Description = r.status(of, one[Status]), r.priority(one[Priority]), strings.Join(paragraphs, "\n\n")
	e.AssigneeID, e.assignee, e.ReviewerID, e.Criteria = assignee.ID, assignee.Name, reviewer.ID, r.criteria(of)
	if details := r.details(of, e.ids, strangers); details != "" {
		e.Comments = []string{details}
	}
	e.ids = withinList(e.ids, r.from)
	for _, text := range r.texts(of, Comment) {
		e.Comments = append(e.Comments, r.comment(text))
	}
	if err := e.Check(); err != nil {
		return nil, faultAt(of.line, "%v", err)
	}
	return e, nil
}

// criteria are one to a line in a cell of CSV.
func (r *reading) criteria(of row) (criteria []model.Criterion) {
	each := func(field Field) []string {
		if r.format != CSV {
			return r.texts(of, field)
		}
		return slices.DeleteFunc(strings.Split(strings.Join(r.texts(of, field), "\n"), "\n"), isBlank)
	}
	for _, text := range each(Criterion) {
		criteria = append(criteria, model.Criterion{Text: text})
	}
	for _, command := range each(CriterionCommand) {
		criteria = append(criteria, model.Criterion{Command: command})
	}
	return criteria
}

// details keeps, where a search finds it, what a task has no field for.
func (r *reading) details(of row, ids model.SourceIDs, strangers []string) string {
	var lines []string
	if origin := cmp.Or(ids.URL, ids.Key); origin != "" && r.from != agentco {
		lines = append(lines, "Imported from "+origin)
	} else if ids.Number != "" && r.from == gitHub {
		lines = append(lines, "Imported from #"+ids.Number)
	}
	if len(strangers) > 0 {
		lines = append(lines, "Was assigned to: "+strings.Join(strangers, ", "))
	}
	var columns []int
	texts := map[int][]string{}
	for _, c := range of.cells {
		if r.fields[c.column] != Detail {
			continue
		}
		if texts[c.column] == nil {
			columns = append(columns, c.column)
		}
		texts[c.column] = append(texts[c.column], strings.TrimSpace(c.text))
	}
	slices.SortFunc(columns, func(a, b int) int { return strings.Compare(fold(r.columns[a]), fold(r.columns[b])) })
	for _, column := range columns {
		lines = append(lines, r.columns[column]+": "+strings.Join(texts[column], ", "))
	}
	return strings.Join(lines, "\n\n")
}

// comment reads Jira's "date;author;text". The date stays as it is written, since its order depends on the site.
func (r *reading) comment(text string) string {
	if parts := strings.SplitN(text, ";", 3); r.from == jira && len(parts) == 3 && strings.IndexFunc(text, unicode.IsDigit) == 0 {
		return signed(parts[1], parts[0], parts[2])
	}
	return text
}

// signed says whose words a comment has, so that no agent takes them for the person's.
func signed(author, date, body string) string {
	if author == string(model.System) || author+date == "" || isBlank(body) {
		return body
	}
	return strings.Trim(author+", "+date, ", ") + ":\n\n" + body
}

// idsOf sorts ids by their form, which says how far each can be trusted to name one task.
func idsOf(writer string, texts ...string) (ids model.SourceIDs) {
	const uniqueLength = 16
	digits := "0123456789"
	if writer == FrontMatter {
		// A subtask of task-7 is task-7.1.
		digits += "."
	}
	for _, text := range texts {
		prefix, number, _ := strings.Cut(text, "-")
		switch {
		case writer == taskMaster:
			ids.Number = cmp.Or(ids.Number, text)
		case strings.Contains(text, "://"):
			ids.URL = cmp.Or(ids.URL, text)
		case strings.IndexFunc(prefix, unicode.IsLetter) == 0 && number != "" && strings.Trim(number, digits) == "":
			ids.Key = cmp.Or(ids.Key, strings.ToUpper(text))
		case len(text) >= uniqueLength:
			ids.Unique = cmp.Or(ids.Unique, text)
		default:
			ids.Number = cmp.Or(ids.Number, ungrouped(strings.TrimPrefix(text, "#")))
		}
	}
	return ids
}

var groupedDigits = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[1-9]\d{0,2}([,.'\p{Zs}]\d{3})+$`) })

// ungrouped takes out the marks that a spreadsheet puts between thousands, often in only some of the columns that hold an id.
func ungrouped(id string) string {
	if groupedDigits().MatchString(id) {
		return fold(id)
	}
	return id
}
