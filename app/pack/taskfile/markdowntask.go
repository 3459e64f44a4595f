package taskfile

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agentco/agentco/app/pack/frontmatter"
	"github.com/agentco/agentco/db/model"
)

// A markdown file is a checklist, or one task with its fields in front matter, as Backlog.md writes it.

var isCriteriaHeading = among(`acceptance criteria, criteria, success criteria, definition of done, done when,
	criterios de aceptación, critérios de aceitação, critérios de aceite, Akzeptanzkriterien, critères d'acceptation`)

func readMarkdown(text string) (*sheet, error) {
	lines := strings.Split(text, "\n")
	if !isMarkdownTask(lines) {
		return readChecklist(text)
	}
	s := newSheet(Markdown)
	s.writer = FrontMatter
	starts := taskStarts(lines)
	for i, start := range starts {
		end := len(lines)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		if err := s.addMarkdownTask(lines[start:end], start+1); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func isRule(line string) bool { return strings.Trim(line, "\uFEFF \t\u00a0") == "---" }

// frontFields returns the values of the keys in the first front matter of some lines, by their usual fields.
// It goes by the look of the lines, so that front matter with a fault is refused and not taken for text.
func frontFields(lines []string) map[Field]string {
	const longest = 200
	fields := map[Field]string{}
	for _, line := range lines[:min(len(lines), longest)] {
		key, value, isKey := strings.Cut(line, ":")
		field, _ := usualField(fold(key))
		switch _, isBullet := bullet(line); {
		case len(fields) > 0 && (isRule(line) || strings.HasPrefix(line, "## ")):
			return fields
		case isKey && !isBullet && field != Ignore && indentOf(line) == 0:
			fields[field] += value + " "
		}
	}
	return fields
}

// isMarkdownTask tells a task from a checklist that has front matter of its own, such as a title and a status.
func isMarkdownTask(lines []string) bool {
	const near = 10
	rule := slices.IndexFunc(lines, isRule)
	firstItem := slices.IndexFunc(lines, func(line string) bool { _, _, isItem := checkbox(line); return isItem })
	if rule < 0 || (firstItem >= 0 && firstItem < rule) || len(slices.DeleteFunc(slices.Clone(lines[:rule]), isBlank)) > near {
		return false
	}
	fields := frontFields(lines)
	hasCriteria := slices.ContainsFunc(lines, func(line string) bool { _, name := headingOf(line); return isCriteriaHeading(name) })
	startsWithRule := !slices.ContainsFunc(lines[:rule], func(line string) bool { return !isBlank(line) })
	switch {
	case fields[Title] == "" && (!startsWithRule || fields[ID]+fields[Status]+fields[Priority] == ""):
		return false
	case firstItem < 0 || strings.ContainsFunc(fields[ID], unicode.IsDigit):
		return true
	}
	return hasCriteria || (fields[Title] != "" && fields[Priority]+fields[Assignee]+fields[Parent]+fields[BlockedBy] != "")
}

// taskStarts returns the index of each task's first line, since files can be joined into one.
func taskStarts(lines []string) []int {
	starts, rules := []int{0}, 0
	var fence codeFence
	for i, line := range lines {
		if fence.holds(line) || !isRule(line) {
			continue
		}
		if rules++; rules > 2 && opensTask(lines[i+1:]) {
			starts, rules = append(starts, i), 1
		}
	}
	return starts
}

// opensTask reports whether the lines below a rule are the front matter of a task.
func opensTask(lines []string) bool {
	end := slices.IndexFunc(lines, isRule)
	if end < 1 || !strings.Contains(lines[0], ":") {
		return false
	}
	fields := frontFields(lines[:end])
	return fields[Title] != "" || (fields[ID] != "" && fields[Status] != "")
}

// codeFence follows the code blocks of markdown, line by line.
type codeFence struct{ until string }

// holds reports whether the next line is a part of a code block or of a comment with several lines.
func (f *codeFence) holds(line string) bool {
	if f.until == "" {
		f.until = blockEnd(strings.TrimSpace(line))
		return f.until != ""
	}
	if strings.Contains(line, f.until) {
		f.until = ""
	}
	return true
}

// headingOf returns a level of 0 for a line that is no heading. A line in bold, or with a colon at its end, is one of the lowest level.
func headingOf(line string) (level int, name string) {
	const lowest = 7
	text := strings.TrimSpace(line)
	name = strings.TrimLeft(text, "#")
	switch {
	case name != text && strings.IndexFunc(name, unicode.IsSpace) == 0:
		return len(text) - len(name), strings.TrimSpace(strings.TrimRight(name, "#"))
	case isCriteriaHeading(text) && (strings.HasPrefix(text, "**") || strings.HasSuffix(text, ":")):
		return lowest, text
	}
	return 0, ""
}

func (s *sheet) addMarkdownTask(lines []string, first int) error {
	doc := frontmatter.ParseAt("The file", []byte(strings.Join(lines, "\n")), first)
	made := row{line: first}
	hasTitle := false
	for _, value := range doc.Pairs() {
		column := s.column(value.Key)
		field, _ := usualField(fold(value.Key))
		for _, text := range frontTexts(value, field) {
			made.put(column, text)
			hasTitle = hasTitle || (field == Title && !isBlank(text))
		}
		if field == Description {
			// The text below the front matter is the rest of it.
			s.mapped[column] = Description
		}
	}
	if doc.Err() != nil {
		return model.Errorf(model.Invalid, "%v", doc.Err())
	}
	body := doc.Body
	heading, rest, _ := strings.Cut(body, "\n")
	if level, name := headingOf(heading); level == 1 && !hasTitle {
		made.put(s.column("title"), name)
		body = rest
	}
	description, criteria := splitCriteria(body)
	s.mapped[s.column("Text below")] = Description
	made.put(s.column("Text below"), description)
	for _, criterion := range criteria {
		made.put(s.column("Acceptance criteria"), criterion)
	}
	return s.add(made)
}

// frontTexts returns the cells of one key.
func frontTexts(value frontmatter.Value, field Field) (texts []string) {
	switch field {
	case Title, Description:
		return []string{value.Prose()}
	case Assignee, Reviewer:
		for _, word := range value.Words() {
			texts = append(texts, word.Text())
		}
		return texts
	default:
		for _, item := range value.Items() {
			texts = append(texts, item.Flat())
		}
		return texts
	}
}

var (
	// sectionMarker is a comment by which Backlog.md finds a section, such as <!-- AC:BEGIN -->.
	sectionMarker = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*<!-- [A-Z_:]+:(BEGIN|END) -->\s*$`) })
	// criterionNumber is what it puts before a criterion.
	criterionNumber = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^#\d+ +`) })
)

// splitCriteria takes the items under a heading such as "Acceptance criteria" out of a task's text. All else is its description.
func splitCriteria(body string) (description string, criteria []string) {
	var (
		kept  []string
		fence codeFence
		// within is the level of the heading of criteria that the line is under, or 0.
		within int
		// margin is the indent of the criterion that the line may continue, or -1.
		margin = -1
	)
	for line := range strings.SplitSeq(body, "\n") {
		level, name := headingOf(line)
		text, isItem := bullet(line)
		if _, title, hasBox := checkbox(line); hasBox {
			text, isItem = title, true
		}
		switch {
		case fence.holds(line):
			kept = append(kept, line)
		case sectionMarker().MatchString(line), within > 0 && isBlank(line):
		case level > 0 && isCriteriaHeading(name):
			within, margin = level, -1
		case level > 0 && fold(name) == "description" && isBlank(strings.Join(kept, "")):
			within = 0
		case level > 0 && level <= within:
			within, kept = 0, append(kept, line)
		case within > 0 && !isItem && margin >= 0 && indentOf(line) > margin:
			criteria[len(criteria)-1] += " " + strings.TrimSpace(line)
		case within > 0 && isItem:
			criteria, margin = append(criteria, criterionNumber().ReplaceAllString(text, "")), indentOf(line)
		default:
			kept = append(kept, line)
		}
	}
	return strings.TrimSpace(strings.Join(kept, "\n")), criteria
}
