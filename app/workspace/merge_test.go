//go:build unix

package workspace

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLandKeepsUnrelatedUncommittedChanges(t *testing.T) {
	for _, place := range []string{"true", "git checkout -q --detach", "git config core.autocrlf true; rm theirs; git checkout ."} {
		t.Run(place, func(t *testing.T) {
			f := newRepo(t, "theirs", "1\n", "mine", "1", "swap/in", "1")
			f.sh(place)
			k := f.task("one")
			k.sh("rm -r swap")
			k.work("theirs", "2", "né w", "\x00", "swap", "file")
			f.commit("later", "1")
			f.sh("echo 2 > mine; git add mine; echo 3 > mine; touch untracked; touch -t 202001010000 theirs")
			state, m := f.userState(), k.prepare()
			require.Equal(t, state, f.userState())
			for range 2 {
				require.NoError(t, k.g.Land(t.Context(), k.w, m))
			}
			require.Equal(t, m.Commit+" Merge it", f.sh("git log -1 --format='%H %s'"))
			require.Equal(t, "MM mine\n?? untracked", f.sh("git status -s"))
			require.Equal(t, "2", f.files()["theirs"])
			require.Equal(t, Merge{Onto: m.Commit, Commit: m.Commit}, k.prepare())
		})
	}
}

func TestLandChangesNothingIfTheUserWouldLoseWork(t *testing.T) {
	for script, says := range map[string]string{
		"echo mine > file": "(file)",
		"rm file":          "(file)",
		"echo mine > file; git add file; printf 1 > file":            "(file)",
		"git update-index --assume-unchanged file; echo mine > file": "(file)",
		"echo mine > new": "(new)",
		"echo new > .git/info/exclude; echo mine > new":              "(new)",
		"echo new > .git/info/exclude; mkdir new; echo mine > new/x": "(new/x)",
		"echo dir > .git/info/exclude; echo mine > dir":              "(dir)",
		"touch .git/index.lock":                                      "another git is at work",
		"git merge -q --no-commit --no-ff agentco/one":               "underway",
		"GIT_SEQUENCE_EDITOR='echo break >' git rebase -qi HEAD":     "underway",
	} {
		t.Run(script, func(t *testing.T) {
			f := newRepo(t, "file", "1")
			k := f.task("one")
			k.work("file", "2", "new", "2", "dir/in", "2")
			f.sh("git config merge.autoStash true; " + script)
			files, state := f.files(), f.userState()
			require.ErrorContains(t, k.land(), says)
			require.Equal(t, files, f.files())
			require.Equal(t, state, f.userState())
		})
	}
}

func TestASparseCheckoutStaysSparse(t *testing.T) {
	f := newRepo(t, "in/file", "1", "out/file", "1")
	k := f.task("one")
	k.work("in/file", "2", "out/file", "2")
	f.sh("git sparse-checkout set --sparse-index in")
	require.Equal(t, []string{"in/file", "out/file"}, f.paths(f.checkpoint()))
	require.NoError(t, k.land())
	require.Equal(t, map[string]string{"in/file": "2"}, f.files())
	require.Empty(t, f.sh("git status -s"))
	require.False(t, f.task("two").work())
}

func TestLandFinishesAfterACrash(t *testing.T) {
	for _, done := range []string{"printf 2 > file; rm old", "git read-tree -mu HEAD agentco/one"} {
		t.Run(done, func(t *testing.T) {
			f := newRepo(t, "file", "1", "old", "1")
			k := f.task("one")
			k.sh("rm old")
			k.work("file", "2", "new", "2")
			f.sh(done)
			require.NoError(t, k.land())
			require.Equal(t, k.files(), f.files())
			require.Empty(t, f.sh("git status -s"))
		})
	}
}

func TestLandFollowsTheTargetWhereverItIsCheckedOut(t *testing.T) {
	f := newRepo(t, "file", "1")
	one, two := f.task("one"), f.task("two")
	one.work("one", "1")
	two.work("two", "2")
	stale := two.prepare()
	f.sh("git checkout -qb other")
	require.NoError(t, one.land())
	require.ErrorIs(t, two.g.Land(t.Context(), two.w, stale), ErrMoved)
	f.sh("git worktree add -q ../second main")
	require.NoError(t, two.land())
	require.Equal(t, map[string]string{"file": "1"}, f.files())
	require.Equal(t, map[string]string{"file": "1", "one": "1", "two": "2"}, f.at("../second").files())
}

func TestTasksThatBeganFromNothingAllMerge(t *testing.T) {
	for _, userFirst := range []string{"true", "git add .; git commit -qm First"} {
		t.Run(userFirst, func(t *testing.T) {
			f := emptyRepo(t)
			f.write("mine", "m")
			one, two := f.task("one"), f.task("two")
			require.False(t, one.work())
			require.Equal(t, Merge{}, one.prepare())
			require.Empty(t, one.update())
			f.sh(userFirst)
			for _, k := range []task{one, two} {
				require.True(t, k.work(k.w.Branch, "x"))
				require.Len(t, f.changes(must(k.g.BranchSpan(t.Context(), k.w))(t)), 1)
				require.NoError(t, k.land())
				require.Empty(t, k.retire())
			}
			require.Equal(t, map[string]string{"mine": "m", "agentco/one": "x", "agentco/two": "x"}, f.files())
		})
	}
}

func TestAConflictIsResolvedByEditingFilesAlone(t *testing.T) {
	f := newRepo(t, "pkg/thé file", "1\n")
	k := f.at("pkg").task("one")
	k.work("pkg/thé file", "task\n", "pkg/README", "Heading\n=======\n")
	f.commit("pkg/thé file", "user\n", "other", "o")
	conflicts := []string{"thé file"}
	require.Equal(t, Merge{Onto: f.sh("git rev-parse HEAD"), Conflicts: conflicts}, k.prepare())
	for range 2 {
		require.Equal(t, conflicts, k.update())
		require.Regexp(t, "^<{7} .*agentco/one\ntask\n={7}\nuser\n>{7} \\w+\n$", k.files()["pkg/thé file"])
	}

	k.work()
	require.Equal(t, conflicts, k.prepare().Conflicts, "the markers were left in")
	require.Equal(t, conflicts, k.update())

	k.work("pkg/thé file", "both\n")
	require.NoError(t, k.land())
	require.Equal(t, k.files(), f.files())
	require.Equal(t, "both\n", f.files()["pkg/thé file"])
}

func TestOnlyTheMarkersOfAMergeKeepWorkFromMerging(t *testing.T) {
	const manual = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n"
	f := newRepo(t, "a", "1\n", "b", "1\n")
	k := f.task("one")
	k.work("manual", manual, "a", "task\n")
	require.Empty(t, k.prepare().Conflicts)

	f.commit("a", "user\n")
	require.Equal(t, []string{"a"}, k.update())
	marked := k.files()["a"]
	k.work("a", "user\n")
	k.work("a", marked)
	require.Equal(t, []string{"a"}, k.prepare().Conflicts, "a rewind brought the markers back")

	k.work("a", "both\n", "b", "task\n")
	f.commit("b", "user\n")
	k.sh("! git merge " + f.sh("git rev-parse HEAD"))
	k.work()
	require.Equal(t, []string{"b"}, k.prepare().Conflicts, "the agent left those of its own merge")

	k.work("b", "both\n")
	require.NoError(t, k.land())
	require.Equal(t, manual, f.files()["manual"])
}
