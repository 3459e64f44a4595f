//go:build unix

package workspace

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestLandKeepsUnrelatedUncommittedChanges(t *testing.T) {
	for _, place := range []string{"true", "git config core.autocrlf true; rm theirs; git checkout ."} {
		t.Run(place, func(t *testing.T) {
			f := newRepo(t, "theirs", "1\n", "mine", "1", "swap/in", "1")
			f.sh(place)
			k := f.task("one")
			k.sh("rm -r swap")
			k.work("theirs", "2", "né w", "\x00", "swap", "file")
			f.commit("later", "late")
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
			one.update()
			f.sh(userFirst)
			for _, k := range []task{one, two} {
				require.True(t, k.work(k.w.Branch, "x"))
				require.Len(t, f.changes(k.save().Span), 1)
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
	k.update()
	for range 2 {
		require.Equal(t, "Conflict markers are left in thé file. Resolve them.", k.unfinished())
		require.Regexp(t, "^<{7} yours\\S+\ntask\n={7}\nuser\n>{7} incoming\\S+\n$", k.files()["pkg/thé file"])
	}

	k.work("pkg/thé file", "both\n")
	require.NoError(t, k.land())
	require.Equal(t, k.files(), f.files())
	require.Equal(t, "both\n", f.files()["pkg/thé file"])
}

func TestOnlyTheMarkersOfARealConflictKeepWorkFromMerging(t *testing.T) {
	const manual = "<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> topic\n"
	for name, script := range map[string]string{
		"merge":       "! git merge main; git commit -qam Merged",
		"rebase":      "! git rebase main; git add -A; GIT_EDITOR=true git rebase --continue; git reset -q --hard",
		"cherry-pick": "! git cherry-pick main; git commit -qam Picked",
		"squash":      "! git merge --squash main; git add -A",
		"stash":       "echo stashed > a; git stash -q; echo other > a; git commit -qam Other; ! git stash pop; git reset -q; git stash drop",
		"half":        "! git merge main; sed -i /^[\\<=]/d a; git commit -qam Merged",
	} {
		t.Run(name, func(t *testing.T) {
			f := newRepo(t, "a", "1\n", ".gitattributes", "a -diff merge=text\n")
			k := f.task("one")
			k.work("manual", manual, "a", "task\n")
			f.commit("a", "user\n")
			k.ensure()
			k.sh(script)
			require.Equal(t, "Conflict markers are left in a. Resolve them.", k.unfinished())

			k.sh("echo user > a; git merge -q -s ours main 2> /dev/null || true; echo user > a")
			k.landAs(MergeCommit)
			require.Equal(t, manual, f.files()["manual"])
			require.NotContains(t, f.sh("git log -p --text -m main -- a"), ">>>>>>>")
		})
	}
}

func TestEachMethodWritesTheHistoryThatThePersonWould(t *testing.T) {
	for method, want := range map[Method]string{
		Squash:      "Merge it\nLater\nWork",
		Rebase:      "Merge it\nSecond\nFirst\nLater\nWork",
		MergeCommit: "Merge it\nMerge it\nSecond\nFirst\nLater\nWork",
	} {
		t.Run(string(method), func(t *testing.T) {
			f := newRepo(t, "file", "1")
			f.sh("git config user.name User; git config user.email user@example.com")
			k := f.task("one")
			k.sh("touch a; git add .; git commit -qm First; touch b; git add .; git commit -qm Second")
			k.work("c", "1")
			k.work("c", "2")
			f.sh("touch later; git add .; git commit -qm Later")
			k.landAs(method)
			require.Equal(t, want, f.sh("git log --topo-order --format=%s"))
			require.Equal(t, "user@example.com user@example.com", f.sh("git log --format='%ae %ce' | sort -u"))
			require.Equal(t, method == MergeCommit, f.sh("git rev-list --merges main") != "")
			require.Equal(t, map[string]string{"file": "1", "a": "", "b": "", "c": "2", "later": ""}, f.files())
			f.sh("git fsck --strict")
		})
	}
}

func TestTrailersJoinThoseThatAMessageHas(t *testing.T) {
	trailers := []string{"Agent: Ada\nLovelace", "Task: A-1"}
	for message, want := range map[string]string{
		"fix: it":                        "fix: it\n\nAgent: Ada Lovelace\nTask: A-1",
		"Fix it\r\n\r\nBecause.\r\n":     "Fix it\n\nBecause.\n\nAgent: Ada Lovelace\nTask: A-1",
		"Fix it\n\nSigned-off-by: Zoë":   "Fix it\n\nSigned-off-by: Zoë\nAgent: Ada Lovelace\nTask: A-1",
		"Fix it\n\nAgent: Bo\nTask: A-1": "Fix it\n\nAgent: Bo\nTask: A-1\nAgent: Ada Lovelace",
	} {
		require.Equal(t, want, WithTrailers(message, trailers))
	}
}
