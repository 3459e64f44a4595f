package frontmatter_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/pack/frontmatter"
)

type read struct {
	name, description, body string
	skills                  []string
}

func readAll(text string) (read, error) {
	doc := frontmatter.Parse("A.md", []byte(text))
	got := read{name: doc.Get("name").Text(), description: doc.Get("description").Prose(), body: doc.Body}
	for _, skill := range doc.Get("skills").Words() {
		got.skills = append(got.skills, skill.Text())
	}
	return got, doc.Err()
}

const clean = "---\nname: Zoë\ndescription: Checks things\nskills:\n  - one\n  - two\n---\n\nFirst.\n\n---\n\nSecond.\n"

func TestSpellingsReadAlike(t *testing.T) {
	want := read{"Zoë", "Checks things", "First.\n\n---\n\nSecond.", []string{"one", "two"}}
	for name, change := range map[string][]string{
		"clean":                  nil,
		"a byte-order mark":      {"---\nname", "\ufeff---\nname"},
		"CRLF":                   {"\n", "\r\n"},
		"CR":                     {"\n", "\r"},
		"empty lines":            {"---\nname", "\n \n---\n\nname", "  - two", "\n  - two"},
		"letter case":            {"name:", "NAME:", "skills:", "Skills:"},
		"a space before a colon": {"name:", "name :"},
		"no space after it":      {"name: ", "name:"},
		"a no-break space":       {"name: ", "name:\u00a0", "- one", "-\u00a0one"},
		"trailing spaces":        {"---\nname: Zoë", "---  \nname: Zoë \t"},
		"tabs":                   {"  - ", "\t- "},
		"no indentation":         {"  - ", "- "},
		"quotes":                 {"Zoë", `"Zoë"`, "Checks things", "'Checks things'"},
		"comments":               {"Zoë\n", "Zoë # for now\n# A note\n"},
		"a folded text":          {"Checks things", ">\n  Checks\n  things"},
		"brackets":               {"\n  - one\n  - two", " [one, two]"},
		"commas":                 {"\n  - one\n  - two", " one, two,"},
		"semicolons":             {"\n  - one\n  - two", " one; two"},
		"a key that is not used": {"skills:", "colour: [red: @\nskills:"},
		"a repeated line":        {"skills:", "name: Zoë\nskills:"},
	} {
		got, err := readAll(strings.NewReplacer(change...).Replace(clean))
		require.NoError(t, err, name)
		require.Equal(t, want, got, name)
	}
}

func TestProseIsNotTakenForYAML(t *testing.T) {
	for _, text := range []string{"Use when: asked", "Closes #12 # and more", "[Beta] checks", "*Always* checks", `"Fast" checks`, "@ops: 100%", "no", "1.10"} {
		got, err := readAll(strings.Replace(clean, "Checks things", text, 1))
		require.NoError(t, err, text)
		require.Equal(t, text, got.description)
		require.Equal(t, []string{"one", "two"}, got.skills)
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	for cause, change := range map[string][]string{
		"line 1: there is text above":               {"---\nname", "# Title\n\n---\nname"},
		"line 1: the front matter is never opened":  {"---\nname", "name"},
		"line 1: the front matter is never closed":  {"\n---\n", "\n"},
		"line 2: this is not UTF-8":                 {"ë", "\xeb"},
		"line 2: name is not valid YAML":            {"Zoë", `"Zoë`},
		"line 2: name must be one value":            {"Zoë", "[Zoë, Ada]"},
		`line 2: "name Zoë" is not a key`:           {"name:", "name"},
		"line 4: name is given twice, here and on ": {"skills:", "Name: Ada\nskills:"},
	} {
		_, err := readAll(strings.NewReplacer(change...).Replace(clean))
		require.ErrorContains(t, err, "A.md, "+cause)
	}
}

func TestMisplacedFrontMatterIsNotTakenForText(t *testing.T) {
	keys := strings.Repeat("other: value\n", 12)
	for text, cause := range map[string]string{
		"# Title\n---\ntitle: Tester\nreportsTo: ada\n---\n":           "text above",
		"# Title\n---\n" + keys + "name: Zoë\n---\n":                   "text above",
		"# Title" + strings.Repeat("\n", 12) + "---\nname: Zoë\n---\n": "text above",
		"name: Zoë\n" + keys + "---\n":                                 "never opened",
	} {
		_, err := readAll(text)
		require.ErrorContains(t, err, cause, text)
	}
	_, err := readAll("# Title\n\n---\nNote: this is prose.\n---\n")
	require.NoError(t, err)
}

func TestTextKeepsWhatIsNoFrontMatter(t *testing.T) {
	for _, text := range []string{"---\n\nRules", "---\n# Rules\n---\nMore", "---\nSome rules\n---", "# Style\nname: in lower case\n\n---\nMore"} {
		doc := frontmatter.ParseText("A.md", []byte(text))
		require.NoError(t, doc.Err())
		require.Equal(t, text, doc.Body)
	}
	require.Equal(t, "First.\n\n---\n\nSecond.", frontmatter.ParseText("A.md", []byte(clean)).Body)
	require.ErrorContains(t, frontmatter.ParseText("A.md", []byte("\xeb")).Err(), "not UTF-8")
}

func TestAliasesCannotMultiply(t *testing.T) {
	doc := frontmatter.ParseYAML("a.yaml", []byte("tags: &all [*all, *all]"))
	doc.Get("tags").Any()
	require.ErrorContains(t, doc.Err(), "which is the limit")
}

func FuzzParse(f *testing.F) {
	f.Add(clean)
	f.Add("---\nname: &a [*a\ndescription: <example>\nuser: a\n</example>\nskills: {a: b}\n---")
	f.Fuzz(func(t *testing.T, text string) {
		got, err := readAll(text)
		if err != nil {
			require.Regexp(t, `^A\.md, line [1-9]`, err.Error())
		}
		marked, _ := readAll("\ufeff" + text)
		require.Equal(t, got, marked)
	})
}
