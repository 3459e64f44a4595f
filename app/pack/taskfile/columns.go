package taskfile

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// Field is what a column becomes.
//
//agentco:enum
type Field string

// The fields.
const (
	Title       Field = "title"
	Description Field = "description"
	Status      Field = "status"
	// Resolution tells done from cancelled, and stands in for a status that is unknown.
	Resolution Field = "resolution"
	Priority   Field = "priority"
	Assignee   Field = "assignee"
	Reviewer   Field = "reviewer"
	Project    Field = "project"
	ID         Field = "id"
	Parent     Field = "parent"
	BlockedBy  Field = "blocked-by"
	Blocks     Field = "blocks"
	Comment    Field = "comment"
	Criterion  Field = "criterion"
	// CriterionCommand is never chosen by a column's name, since its commands would run unasked.
	CriterionCommand Field = "criterion-command"
	// Detail has no place in a task, and is kept in its first comment.
	Detail Field = "detail"
	Ignore Field = "ignore"
)

// Fields lists what a column can become.
func Fields() (fields []string) {
	for _, u := range usual {
		fields = append(fields, string(u.field))
	}
	return fields
}

// Options change how a file is read. Each choice has the form FROM=TO.
type Options struct {
	// Format is found from the content if it is empty.
	Format Format
	// Columns give a column a Field. The others give a value of the file a status, a priority, or an agent's name or id.
	Columns, Statuses, Priorities, Agents []string
	// MayRunCommands allows the field CriterionCommand.
	MayRunCommands bool
}

func cutChoice(choice string) (from, to string, ok bool) {
	at := strings.LastIndexByte(choice, '=')
	return choice[:max(at, 0)], strings.TrimSpace(choice[at+1:]), at >= 0
}

// choice returns what the last choice for a name is.
func choice(choices []string, name string) (to string, chosen bool) {
	for _, one := range slices.Backward(choices) {
		if from, to, ok := cutChoice(one); ok && fold(from) == fold(name) {
			return to, true
		}
	}
	return "", false
}

// oneOf returns the allowed word that a choice names.
func oneOf(choice, example string, allowed []string) (string, error) {
	_, to, ok := cutChoice(choice)
	at := slices.IndexFunc(allowed, func(word string) bool { return fold(word) == fold(to) })
	if !ok || at < 0 {
		return "", model.Errorf(model.Invalid, "%q must be written as in %q, and end in one of %s.", choice, example, strings.Join(allowed, ", "))
	}
	return allowed[at], nil
}

// mapColumns returns the field of each column.
func (s *sheet) mapColumns(options Options) ([]Field, error) {
	fields, ranks, best := make([]Field, len(s.columns)), make([]int, len(s.columns)), map[Field]int{}
	source := s.source()
	for i, name := range s.columns {
		if fields[i], ranks[i] = usualField(fold(name)); source == gitHub && fold(name) == "url" {
			fields[i] = ID
		}
		if strings.EqualFold(name, "Termine") {
			// These are deadlines in German, and fold like "Terminé", which is done in French.
			fields[i] = Detail
		}
		if field, found := s.mapped[i]; found {
			fields[i], ranks[i] = field, 0
		}
	}
	for _, one := range options.Columns {
		field, err := oneOf(one, "Headline=title", Fields())
		if err != nil {
			return nil, err
		}
		name, _, _ := cutChoice(one)
		i, has := s.index[fold(name)]
		switch {
		case !has:
			return nil, model.Errorf(model.Invalid, "The file has no column %q. It has %s.", name, clip(strings.Join(s.columns, ", "), 600))
		case Field(field) == CriterionCommand && !options.MayRunCommands:
			return nil, model.Errorf(model.Forbidden, "Setting a command takes a token with the admin scope.")
		}
		fields[i], ranks[i] = Field(field), -1
	}
	for i, field := range fields {
		// A column of rank 0 stands beside the others of its field, and pushes none out.
		if ranks[i] != 0 {
			best[field] = min(ranks[i], cmp.Or(best[field], ranks[i]))
		}
	}
	for i, field := range fields {
		if ranks[i] > 0 && ranks[i] > best[field] {
			fields[i] = Ignore
		}
	}
	return fields, nil
}

// The programs whose files are recognised.
const (
	jira       = "Jira"
	linear     = "Linear"
	gitHub     = "GitHub"
	agentco    = "Agentco"
	taskMaster = "Task Master"
	// FrontMatter stands for any program, or person, that writes a task as a markdown file.
	FrontMatter = "front matter"
)

// source returns the program that wrote the file, or "".
func (s *sheet) source() string {
	switch {
	case s.writer != "":
		return s.writer
	case slices.ContainsFunc(s.columns, isJiraKey):
		return jira
	case s.has("id", "key", "criterioncommands") || s.has("id", "key", "blockerids"):
		return agentco
	case s.has("id", "team", "title"):
		return linear
	case s.format == JSON && (s.has("number") || s.has("url") && s.urlsAreIssues()):
		return gitHub
	}
	return ""
}

// urlsAreIssues tells a task's own address from a link that several may share.
func (s *sheet) urlsAreIssues() bool {
	return len(s.rows) > 0 && slices.ContainsFunc(s.rows[0].cells, func(c cell) bool {
		return c.column == s.index["url"] && strings.Contains(c.text, "/issues/")
	})
}
