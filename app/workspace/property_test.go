//go:build unix

package workspace

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed of TestRulesHoldHoweverAgentAndPersonInterleave")
	seeds     = flag.Uint64("seeds", 12, "how many seeds it tries")
)

// A game has an agent and the person use git at random, with stops between. Every file
// has a name of its own, so a model that knows nothing of git can say what must land.
type game struct {
	task
	person folder
	random *rand.Rand
	count  int
	// agents are the task's files, and commits has the file of each commit of the person's on main, oldest first.
	agents  map[string]bool
	commits []string
	// finish ends what the agent has begun in git, and is empty if there is nothing.
	finish string
	// atStart is agents and finish as they were when the last run began.
	atStart  map[string]bool
	finishAt string
	last     Travel
}

func (g *game) name(prefix string) string {
	g.count++
	return fmt.Sprint(prefix, g.count)
}

// do runs a script in a folder, and logs it for a seed that fails.
func (g *game) do(f folder, script string) {
	g.Logf("%s: %s", f.dir[strings.LastIndex(f.dir, "/")+1:], script)
	f.sh(script)
}

func (g *game) write() string {
	name := g.name("agent")
	g.agents[name] = true
	return fmt.Sprintf("echo %s > %[1]s; ", name)
}

func (g *game) commitAll() string {
	return "git add -Af; git commit -q --allow-empty -m " + g.name("Agent") + "; "
}

func (g *game) agentActs() {
	if g.finish != "" {
		g.do(g.folder, g.finish)
		g.finish = ""
		return
	}
	actions := []func() (begin, finish string){
		func() (string, string) { return g.write(), "" },
		func() (string, string) { return g.write() + g.commitAll(), "" },
		func() (string, string) { return g.commitAll() + "git merge -q --no-edit main", "" },
		func() (string, string) { return g.commitAll() + "git rebase -q main", "" },
		func() (string, string) {
			return g.commitAll() + "git checkout -q feature; git checkout -q agentco/one", ""
		},
		func() (string, string) { return g.write() + "git stash -qu", "git stash pop -q" },
		func() (string, string) {
			return g.commitAll() + "git checkout -q --detach HEAD~", "git checkout -q agentco/one"
		},
		func() (string, string) {
			return g.commitAll() + g.commitAll() + "git bisect start HEAD HEAD~2", "git bisect reset"
		},
		func() (string, string) {
			return g.write() + g.commitAll() + "GIT_SEQUENCE_EDITOR='sed -i 1ibreak' git rebase -qi HEAD~", "git rebase --continue"
		},
		func() (string, string) {
			name := g.name("agent")
			g.agents[name] = true
			return g.commitAll() + fmt.Sprintf("git checkout -qb %s; echo a > %[1]s; git add %[1]s; git commit -qm A%[1]s; git checkout -q agentco/one; "+
					"echo b > %[1]s; git add %[1]s; git commit -qm B%[1]s; ! git cherry-pick %[1]s; git branch -qD %[1]s; git commit -qam Marked%[1]s", name),
				fmt.Sprintf("echo %s > %[1]s", name)
		},
		func() (string, string) {
			name := g.name("nested")
			g.agents[name+"/file"] = true
			return fmt.Sprintf("git init -q %s; cd %[1]s; echo %[1]s > file; git add .; git commit -qm Nested", name), "rm -rf " + name + "/.git"
		},
	}
	var begin string
	begin, g.finish = actions[g.random.IntN(len(actions))]()
	g.do(g.folder, begin)
}

func (g *game) personActs() {
	name := g.name("person")
	commit := fmt.Sprintf("echo %s > %[1]s; git add %[1]s; git commit -q", name)
	switch choice := g.random.IntN(5); {
	case choice == 0 && len(g.commits) > 0:
		g.do(g.person, "git reset -q --hard HEAD~")
		g.commits = g.commits[:len(g.commits)-1]
	case choice == 1 && len(g.commits) > 0:
		g.do(g.person, "git rm -q "+g.commits[len(g.commits)-1]+"; "+commit+" --amend -m "+name)
		g.commits[len(g.commits)-1] = name
	case choice == 2:
		g.do(g.person, "git checkout -qb "+name+"; "+commit+"m "+name+"; git checkout -q main")
	default:
		g.do(g.person, commit+"m "+name)
		g.commits = append(g.commits, name)
	}
}

// run has both act, and then checks what Agentco makes of a stop at that point.
func (g *game) run(actions int) Result {
	g.ensure()
	g.atStart, g.finishAt = maps.Clone(g.agents), g.finish
	runID := g.name("run")
	start := must(g.g.StartRun(g.Context(), g.w, runID))(g)
	if g.random.IntN(4) == 0 {
		g.Log("update")
		require.Equal(g, g.finish == "", must(g.g.Update(g.Context(), g.w))(g))
	}
	for range actions {
		if g.random.IntN(3) == 0 {
			g.personActs()
		} else {
			g.agentActs()
		}
	}
	const state = "git status --short --branch; git stash list; git rev-parse HEAD agentco/one; ls $(git rev-parse --git-dir) | grep -i 'bisect\\|rebase' || true"
	g.Log("stop")
	before, result := g.sh(state), g.save()
	require.Equal(g, g.finish != "", len(result.Unfinished) > 0, "rules 2 and 3: %v", result.Unfinished)
	if g.finish != "" {
		require.Equal(g, before, g.sh(state), "rule 2")
	}
	g.last = Travel{Spans: []Span{{start, must(g.g.EndRun(g.Context(), g.w, runID, start))(g)}}, RunID: runID}
	return result
}

func TestRulesHoldHoweverAgentAndPersonInterleave(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f := newRepo(t, "README", "start")
			f.sh("git checkout -qb feature; echo feature > feature; git add .; git commit -qm Feature; git checkout -q main; echo copied > .env")
			g := &game{person: f, random: rand.New(rand.NewPCG(seed, 0)), agents: map[string]bool{}}
			g.task = task{folder: f}
			g.personActs()
			g.task = f.task("one", ".env")
			g.setUp("echo made > made")
			for range 4 {
				g.run(1 + g.random.IntN(4))
				// A rewind leaves a nested repository's files alone.
				if g.random.IntN(5) == 0 && !strings.Contains(g.finish+g.finishAt, "nested") {
					g.Log("rewind")
					g.travel(g.last)
					g.agents, g.finish = g.atStart, g.finishAt
				}
			}
			if g.finish != "" {
				g.agentActs()
			}
			require.Empty(t, g.run(0).LeftOut)

			target := f.sh("git rev-parse main")
			g.landAs(methods[seed%3])
			own := slices.Sorted(maps.Keys(g.agents))
			require.ElementsMatch(t, slices.Concat([]string{"README"}, own, g.commits), f.paths("main"), "rules 1 and 3, in the tree")
			touched := strings.Fields(f.sh("git log --format= --name-only --cc " + target + "..main"))
			require.ElementsMatch(t, own, slices.Compact(slices.Sorted(slices.Values(touched))), "rule 1, in the history")
			require.NotContains(t, f.sh("git log -p -m main"), "<<<<<<<")
			require.NotContains(t, f.sh("git log -p --all"), "copied")
			require.Empty(t, g.retire())
			require.Equal(t, "?? .env", f.sh("git fsck --no-dangling --no-progress; git stash list; git status --short"))
		})
	}
}
