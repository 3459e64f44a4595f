package taskfile_test

import (
	"encoding/csv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/agentco/agentco/app/pack/taskfile"
	"github.com/agentco/agentco/db/model"
)

func TestJiraExportArrivesWithLinksCommentsAndUnknownValuesShown(t *testing.T) {
	c := newCompany(t)
	report := c.imports(sample("jira.csv"))
	require.Equal(t, []string{
		"Round the totals|backlog|urgent|Ada|Checkout|New checkout|Pick a tax table",
		"Pick a tax table|backlog|low||Checkout|New checkout",
		"Pay by cheque|cancelled|medium||Checkout",
		"New checkout|todo|medium||Checkout",
	}, c.outline())
	first := c.tasks()[0]
	require.Equal(t, "Totals are off by a cent, sometimes.\nSee the \"rounding\" note.", first.Description)
	require.Equal(t, []string{
		"Imported from SHOP-4\n\nIssue Type: Sub-task\n\nLabels: money, bug",
		"Sam Lee, 05/Nov/26 1:00 PM:\n\n@Ada please look; it is urgent",
		"Kim Roy, 06/Nov/26 8:30 AM:\n\nSeen in Zürich too",
	}, bodies(first))
	require.Subset(t, report.Values, []taskfile.Value{
		{Field: taskfile.Status, Text: "Waiting for legal", To: "backlog", Count: 1},
		{Field: taskfile.Priority, Text: "Someday", To: "medium", Count: 1},
		{Field: taskfile.Assignee, Text: "Sam Lee", Count: 1},
	})
}

func TestLinearExportArrives(t *testing.T) {
	c := newCompany(t)
	report := c.imports(sample("linear.csv"))
	require.Equal(t, []string{
		"Offline mode|backlog|high||Tablet", "Queue the orders|todo|medium||Tablet|Offline mode|Choose a store", "Choose a store|done|urgent",
	}, c.outline())
	require.Equal(t, "- cache the catalogue", c.tasks()[0].Description)
	require.Equal(t, []string{`Line 3: its blocker "APP-2" is not in the file or the company, so that link is left out.`}, report.Notes)
}

func TestGitHubIssuesArriveWithAnyFields(t *testing.T) {
	c := newCompany(t)
	c.imports(sample("github.json"))
	require.Equal(t, []string{"The cart forgets|backlog|medium|Ada||Carts|Use cookies", "Use cookies|cancelled|medium", "Carts|done|medium"}, c.outline())
	require.Equal(t, "Steps:\n- [ ] open the café page", c.tasks()[0].Description)
	require.Equal(t, []string{
		"Imported from https://git.example.com/acme/shop/issues/12\n\nWas assigned to: samlee\n\nlabels: bug\n\nmilestone: 1.0",
		"kim, 2026-11-05T13:00:00Z:\n\n@Ada again today",
	}, bodies(c.tasks()[0]))

	for file, want := range map[string][]string{
		`[]`:              nil,
		`[{"title":"A"}]`: {"A|backlog|medium"},
		`{"title":"A","closed":true}` + "\n" + `{"title":"B","closed":false}`:                 {"A|done|medium", "B|backlog|medium"},
		`[{"title":"A","closedAt":null},{"title":"B","closedAt":"2024-01-01T00:00:00Z"}]`:     {"A|backlog|medium", "B|done|medium"},
		`[{"number":1,"title":"A","parent":{"number":2,"url":"u"}},{"number":2,"title":"B"}]`: {"A|backlog|medium|||B", "B|backlog|medium"},
	} {
		other := newCompany(t)
		other.imports(file)
		assert.Equal(t, want, other.outline(), file)
	}
}

func TestChecklistNestsAndTicks(t *testing.T) {
	c := newCompany(t)
	c.imports(sample("plan.md"), taskfile.Options{Columns: []string{"Heading=project"}})
	require.Equal(t, []string{
		"Write the docs|backlog|medium||Launch", "Outline|done|medium||Launch|Write the docs", "Review|backlog|medium||Launch|Write the docs",
		"Ship|backlog|medium||Launch", "Review|backlog|medium||Launch|Ship",
	}, c.outline())
	require.Equal(t, "For the café's staff.", c.tasks()[0].Description)

	c = newCompany(t)
	report := c.imports("Notes\n\n1. [X] One\n\t* [] Two\n\t\t+ [-] Three\n - [ ] Four\n- [x](link) no task\n  - [ ] Five\n<!--\n- [ ] hidden\n-->\n- [ ] " + strings.Repeat("é", 600))
	require.Equal(t, []string{"One|done|medium", "Two|backlog|medium|||One", "Three|cancelled|medium|||Two", "Four|backlog|medium", "Five|backlog|medium"}, c.outline()[:5])
	require.Equal(t, strings.Repeat("é", 600), c.tasks()[5].Description)
	require.Equal(t, []string{
		"Line 7: this item has no box, and is left out.",
		`Line 5: [-] usually means cancelled. If it means in progress in this file, map the status "-" to todo.`,
		"Line 12: its title is cut to 500 characters, and is whole in its description.",
	}, report.Notes)
}

func separatedBy(comma rune, file string) string {
	var text strings.Builder
	writer := csv.NewWriter(&text)
	writer.Comma = comma
	_ = writer.WriteAll(must(csv.NewReader(strings.NewReader(file)).ReadAll()))
	return text.String()
}

func TestFileAsPeopleSaveItGivesTheSameTasks(t *testing.T) {
	for _, name := range []string{"jira.csv", "github.json", "plan.md", "jira-de.csv", "task-master.json", "backlog-task.md", "legend.md"} {
		clean, reference := sample(name), newCompany(t)
		reference.imports(clean)
		utf16 := func(order unicode.Endianness, text string) string {
			return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text))
		}
		forms := map[string]string{
			"byte-order mark": "\uFEFF" + clean, "UTF-16": utf16(unicode.LittleEndian, clean), "big-endian": utf16(unicode.BigEndian, clean),
			"CRLF": strings.ReplaceAll(clean, "\n", "\r\n"), "CR": strings.ReplaceAll(clean, "\n", "\r"), "blank lines around": "\n \n" + clean + "\n\n",
		}
		if header, rows, _ := strings.Cut(clean, "\n"); name == "jira.csv" {
			forms["semicolons"], forms["tabs"] = separatedBy(';', clean), utf16(unicode.LittleEndian, separatedBy('\t', clean))
			forms["sep="] = "\uFEFFsep=:\r\n" + separatedBy(':', clean)
			forms["spaces in the header"] = strings.ReplaceAll(header, ",", " , ") + "\n" + rows
			forms["case in the header"] = strings.NewReplacer("Summary", "SUMMARY", "Issue key", "issue_key").Replace(header) + "\n" + rows
			forms["empty rows"] = header + "\n,,,\n\n" + rows + `"",,` + "\n"
			forms["titles above"] = "Summary,,,\nProject,Checkout\n\n" + clean
			forms["two exports joined"], forms["a total"], forms["fenced"] = clean+clean, clean+"Total,,4\n", "```csv\n"+clean+"```\n"
		}
		for form, file := range forms {
			other := newCompany(t)
			other.imports(file)
			assert.Equal(t, reference.tasks(), other.tasks(), "%s: %s", name, form)
		}
	}
}

func TestJoinedExportsAreEachReadByTheirOwnHeader(t *testing.T) {
	c := newCompany(t)
	c.imports("Summary,Issue key,Labels,Labels,Status,Priority\nStatus,A-1,x,y,Done,Low\n" +
		"\uFEFFSummary,Issue key,Status,Priority,Sprint\nB,A-2,To Do,High,Week 2\n")
	require.Equal(t, []string{"Status|done|low", "B|todo|high"}, c.outline())
	require.Equal(t, []string{"Imported from A-2\n\nSprint: Week 2"}, bodies(c.tasks()[1]))
}

func TestIDIsTheSameWithMarksBetweenThousands(t *testing.T) {
	c := newCompany(t)
	c.imports("ID;Title;Parent;Blocked by\n20101;A\n101;B;20,101\n102;C;20.101\n1.2;D;20\u00a0101;101,102\n12;E;1.2\n")
	require.Equal(t, []string{"A|backlog|medium", "B|backlog|medium|||A", "C|backlog|medium|||A", "D|backlog|medium|||A|B,C", "E|backlog|medium|||D"}, c.outline())
}

func TestTypedCSVKeepsItsCommasAndQuotes(t *testing.T) {
	c := newCompany(t)
	c.imports("Made on Monday, by Kim\nTitle\nBuy nails, glue\n")
	c.imports("Task, Done, Parent\nFix the 5\" screen, x\nTest it, , \"Fix the 5\"\" screen\"\n")
	require.Equal(t, []string{"Buy nails, glue|backlog|medium", `Fix the 5" screen|done|medium`, `Test it|backlog|medium|||Fix the 5" screen`}, c.outline())
}

func TestAmbiguousFileIsRefusedWithLineAndCauseAndAddsNothing(t *testing.T) {
	c := newCompany(t)
	for file, want := range map[string]string{
		" \n":                                                 "The file is empty.",
		"Title\nFine\nCaf\xe9\n":                              "Line 3: this is not text in UTF-8",
		"T\x00i\x00t\x00":                                     "Line 1: this is not text in UTF-8",
		"\xff\xfeT\x00\n\x00\x00\xd8x\x00":                    "Line 2: this is not text in UTF-8",
		"Title,Status\n\"A\nB\",done\nC,D,todo":               "Line 4: it has 3 cells, and the header on line 1 has 2",
		"Title,Status\n\n\"A,done\nB,todo\n":                  "Line 3: a cell opens with a quote",
		"Title,Status\nA,done\n,todo":                         "Line 3: it has no title",
		"Title,title\nA,B":                                    `Line 2: both "A" and "B" are its title`,
		"Issue Type,Status\nTask,Done\nBug,Open":              "No column is the title: the file has Issue Type, Status.",
		"ID,Title\n1,A\n1,B":                                  `Line 3: its id "1" is also that of a different task on line 2`,
		"ID,Title,Parent\n1,A,2\n2,B,1":                       `Line 2: "A" is among its own parents`,
		"Title,Parent\nA,\nA,\nB,A":                           `Line 4: its parent "A" fits 2 tasks`,
		"[\n{\"title\":\"A\"},\n{title:\"B\"}]":               "Line 3: this is not JSON",
		"[\n{\"title\":\"A\"},\n{\"ti":                        "Line 3: the JSON stops before its end",
		"[{\"title\":\"A\"},\n7]":                             "Line 2: 7 is not a task",
		"12\tOPEN\tFix it\tbug\n13\tOPEN\tMore\t\n":           "the table that gh prints",
		`[{"number":1}]`:                                      "gh issue list --json number,title,body",
		"Title\n" + strings.Repeat("A\n", taskfile.MaxRows+1): "Line 20002: the file has more than 20000 tasks",
		strings.Repeat("A", taskfile.MaxBytes+1):              "larger than the limit of 25 MB",
	} {
		_, err := c.try(file)
		assert.ErrorContains(t, err, want, "%.80q", file)
		assert.Equal(t, model.Invalid, model.CodeOf(err))
	}
	require.Empty(t, c.tasks())
	require.Equal(t, c.prefix+"-1", c.imports("- [ ] First").FirstKey)
}

func TestColumnsAndValuesCanBeMappedByHand(t *testing.T) {
	c := newCompany(t)
	const file = "Title,Was,Phase,Priority,Owner,Check\nOld,New,QA,1,Sam Lee,make test\n"
	options := taskfile.Options{
		Columns:  []string{"was=Title", "Phase=status", "Check=criterion-command"},
		Statuses: []string{"qa=in review"}, Priorities: []string{"1=urgent"}, Agents: []string{"Sam Lee=ada"},
	}
	_, err := c.try(file, options)
	require.Equal(t, model.Forbidden, model.CodeOf(err))
	options.MayRunCommands = true
	c.imports(file, options)
	require.Equal(t, []string{"New|in_review|urgent|Ada"}, c.outline())
	require.Equal(t, model.Strings{"make test"}, c.tasks()[0].CriterionCommands)

	for want, wrong := range map[string]taskfile.Options{
		`no column "Nope"`: {Columns: []string{"Nope=title"}}, "end in one of title,": {Columns: []string{"Was=headline"}},
		"end in one of backlog,": {Statuses: []string{"QA=in_progress"}}, "end in an agent": {Agents: []string{"Sam Lee=Bob"}},
	} {
		_, err := c.try(file, wrong)
		assert.ErrorContains(t, err, want)
	}
}
