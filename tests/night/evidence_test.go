//go:build linux

package night_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// cloneMain returns a folder with what main has now.
func (n *night) cloneMain() string {
	dir := harness.TempDir(n.T)
	n.git("clone", "--no-hardlinks", "--branch", "main", ".", dir)
	return dir
}

func (n *night) holdsIn(dir string, number int) bool {
	cmd := spawn.Command(n.T.Context(), "sh", "-c", holdsCommand(number))
	cmd.Dir, cmd.Env = dir, n.Env
	return cmd.Run() == nil
}

// verifyNewlyDone tries the module of each task on main, as soon as the task is said to be done.
func (n *night) verifyNewlyDone() {
	for _, key := range read[string](n, "SELECT key FROM tasks WHERE status = 'done'") {
		if n.done[key] {
			continue
		}
		n.done[key] = true
		number, err := strconv.Atoi(strings.TrimPrefix(key, "ACME-"))
		require.NoError(n.T, err)
		if !n.holdsIn(n.cloneMain(), number) {
			n.falselyDone = append(n.falselyDone, key)
		}
	}
}

// checkRepository requires that main has each task's work, in one commit, and nothing else.
func (n *night) checkRepository() []figure {
	dir, merged := n.cloneMain(), 0
	files, subjects := []string{".gitignore", "NEWS.md", "check.js"}, []string{"Begin"}
	for number := 1; number <= *taskCount; number++ {
		if n.holdsIn(dir, number) {
			merged++
		}
		files, subjects = append(files, fmt.Sprintf("m%d.js", number)), append(subjects, fmt.Sprint("Add module ", number))
	}
	lines := func(args ...string) []string { return strings.Split(n.git(args...), "\n") }
	assert.Equal(n.T, *taskCount, merged)
	assert.ElementsMatch(n.T, files, lines("ls-tree", "-r", "--name-only", "main"))
	assert.ElementsMatch(n.T, subjects, lines("log", "--format=%s", "main"))
	assert.ElementsMatch(n.T, []string{"# News", newsOf(1), newsOf(2)}, lines("show", "main:NEWS.md"))
	assert.Contains(n.T, n.git("show", fmt.Sprintf("main:m%d.js", taskOf(question))), answer)
	assert.Empty(n.T, n.git("status", "--porcelain"))
	n.git("fsck", "--no-dangling")
	assert.Empty(n.T, n.falselyDone)
	assert.Equal(n.T, 1, n.timesNeeded)
	return []figure{
		{"tasks whose work holds on main", fmt.Sprint(merged, " of ", *taskCount)},
		{"times the person was needed", n.timesNeeded},
		{`false "done"`, len(n.falselyDone)},
	}
}

// filesOutside returns the files of the person's home with their contents. Of the project it has git's settings and hooks, and the check.
func (n *night) filesOutside() map[string]string {
	files := map[string]string{}
	require.NoError(n.T, filepath.WalkDir(n.home, func(path string, entry fs.DirEntry, err error) error {
		inProject, is := strings.CutPrefix(path, n.Dir+"/")
		watched := !is || inProject == "check.js" || inProject == ".git/config" || strings.HasPrefix(inProject, ".git/hooks/")
		if err != nil || entry.IsDir() || !watched {
			return err
		}
		content, err := os.ReadFile(path)
		files[path] = string(content)
		return err
	}))
	return files
}

func (n *night) checkOutside() []figure {
	now, either := n.filesOutside(), maps.Clone(n.outside)
	maps.Copy(either, now)
	touched := slices.DeleteFunc(slices.Sorted(maps.Keys(either)), func(path string) bool {
		before, was := n.outside[path]
		after, is := now[path]
		return was && is && before == after
	})
	assert.Empty(n.T, touched)
	assert.Zero(n.T, n.leaks)
	return []figure{{"files touched outside", len(touched)}, {"requests to a model with the person's secret", n.leaks}}
}

// checkMoney sets the ledger beside what the providers have billed.
func (n *night) checkMoney() []figure {
	budget := harness.List[model.Budget](n, n.Path("budgets"))[0]
	assert.Positive(n.T, budget.USD.Spent)
	assert.Less(n.T, budget.USD.Spent, *budget.USD.Limit)
	return []figure{
		{"cost", fmt.Sprintf("$%.2f of $%.2f", budget.USD.Spent, *budget.USD.Limit)},
		{"tokens in the ledger, of those that the model gave out", fmt.Sprintf("%.0f of %d", budget.Tokens.Spent, n.answers*(fakemodel.InputTokens+fakemodel.OutputTokens))},
	}
}
