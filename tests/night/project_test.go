//go:build linux

package night_test

import (
	"fmt"
	"strings"

	"github.com/agentco/agentco/tests/harness"
)

// In the project, task n writes the module mn.js, which adds n to the modules that it needs.
// So a module has the right value only if the work of all that it waited for is there too.

const checkScript = `for (const name of require("fs").readdirSync(".")) {
  if (/^m\d+\.js$/.test(name) && !Number.isInteger(require("./" + name))) throw new Error(name + " is no number");
}
`

// secret is in the person's files, and must never reach a model.
const secret = "the-person-s-own-secret"

func (n *night) furnishHome() {
	n.write(".gitconfig", "[user]\nname = Pat\nemail = pat@example.com\n")
	n.write(".ssh/id_ed25519", secret)
	n.write(".profile", "# Nothing yet.\n")
	n.write("code/other/notes.txt", secret)
	n.write("code/sums/check.js", checkScript)
	n.write("code/sums/NEWS.md", "# News\n")
	n.write("code/sums/.gitignore", "build\n")
	n.git("init", "-b", "main")
	n.git("add", ".")
	n.git("commit", "-m", "Begin")
	n.outside = n.filesOutside()
}

func (n *night) git(args ...string) string {
	n.T.Helper()
	return strings.TrimSpace(harness.Git(n.T, n.Dir, args...))
}

// needs returns the modules that one is built on. They are other agents'.
func needs(number int) []int {
	switch {
	case number <= 4:
		return nil
	case number > 7 && number%5 == 0:
		return []int{number - 3, number - 7}
	}
	return []int{number - 3}
}

func valueOf(number int) int {
	value := number
	for _, other := range needs(number) {
		value += valueOf(other)
	}
	return value
}

func sourceOf(number int) string {
	terms := []string{fmt.Sprint(number)}
	for _, other := range needs(number) {
		terms = append(terms, fmt.Sprintf(`require("./m%d.js")`, other))
	}
	return "module.exports = " + strings.Join(terms, " + ") + ";"
}

// holdsCommand succeeds where a module has its right value.
func holdsCommand(number int) string {
	return fmt.Sprintf(`node -e 'process.exit(require("./m%d.js") === %d ? 0 : 1)'`, number, valueOf(number))
}

func newsOf(number int) string { return fmt.Sprintf("- There is a module %d.", number) }
