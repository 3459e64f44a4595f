// Package manual_test checks that what the README and docs/ point to is there, and that the walkthrough works.
package manual_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var checkout = os.DirFS("../..")

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := fs.ReadFile(checkout, name)
	require.NoError(t, err)
	return string(text)
}

func pages(t *testing.T) []string {
	t.Helper()
	names, err := fs.Glob(checkout, "docs/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	return append(names, "README.md")
}

// captured returns the first group of each match.
func captured(pattern, text string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func anchors(page string) (found []string) {
	for _, heading := range captured(`(?m)^#+ (.+)$`, page) {
		plain := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading), "")
		found = append(found, strings.ReplaceAll(plain, " ", "-"))
	}
	return found
}

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, link := range captured(`\]\(([^):]+)\)`, read(t, page)) {
			file, anchor, _ := strings.Cut(link, "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
			}
			_, err := fs.Stat(checkout, target)
			if assert.NoError(t, err, "a link in %s", page) && anchor != "" {
				assert.Contains(t, anchors(read(t, target)), anchor, "the link %s in %s", link, page)
			}
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	listed := append(captured(`(?m)^\|.*?\]\((docs/[^)#]+)\)`, read(t, "README.md")), "README.md")
	assert.Subset(t, listed, pages(t))
}

// goSource returns the text of all the Go files that are tests, or of all the others.
func goSource(t *testing.T, tests bool) string {
	t.Helper()
	var source strings.Builder
	require.NoError(t, fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if (entry.Name() == "node_modules" || entry.Name() == ".git") && entry.IsDir() {
			return fs.SkipDir
		}
		if strings.HasSuffix(name, ".go") && strings.HasSuffix(name, "_test.go") == tests {
			source.WriteString(read(t, name))
		}
		return nil
	}))
	return source.String()
}

func TestTroubleshootingQuotesTheProductsOwnWords(t *testing.T) {
	source := goSource(t, false)
	symptoms := captured(`(?m)^\|(.*?)\|`, read(t, "docs/troubleshooting.md"))
	quotes := captured("`(.+?)`", strings.Join(symptoms, "\n"))
	require.NotEmpty(t, quotes)
	for _, quote := range quotes {
		for words := range strings.SplitSeq(quote, "…") {
			if !strings.Contains(source, strings.TrimSpace(words)) {
				t.Errorf("No message has %q.", words)
			}
		}
	}
}

func TestEveryTestThatIsNamedExists(t *testing.T) {
	exists := map[string]bool{}
	for _, test := range captured(`(?m)^func ((?:Test|Fuzz)\w+)`, goSource(t, true)) {
		exists[test] = true
	}
	for _, page := range pages(t) {
		for _, test := range captured("`((?:Test|Fuzz)[A-Z]\\w+)`", read(t, page)) {
			assert.True(t, exists[test], "%s names %s", page, test)
		}
	}
	for _, test := range captured(`(?m)^(Test\w+)`, read(t, "tests/long.txt")) {
		assert.True(t, exists[test], "tests/long.txt names %s", test)
	}
}
