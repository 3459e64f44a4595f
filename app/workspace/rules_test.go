//go:build unix

package workspace

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var methods = []Method{Squash, MergeCommit, Rebase}

func names(files map[string]string) string { return strings.Join(slices.Sorted(maps.Keys(files)), " ") }

func TestCommitThatTheTargetDroppedNeverComesBack(t *testing.T) {
	for name, script := range map[string]string{
		"left alone": "true", "merged": "git merge -q main", "rebased": "git rebase -q main",
		"squashed": "git reset -q --soft main; git commit -qm All",
	} {
		for _, method := range methods {
			t.Run(name+" "+string(method), func(t *testing.T) {
				f := newRepo(t, "file", "1")
				f.sh("echo key > leaked; echo a > a; git add .; git commit -qm Oops")
				k := f.task("one")
				k.commit("x", "x")
				f.sh("git rm -q leaked; git commit -q --amend -m Fine; echo b > b; git add .; git commit -qm More")
				k.sh(script)
				k.landAs(method)
				require.Equal(t, "a b file x", names(f.files()))
				require.NotContains(t, f.sh("git log -p main"), "leaked")
			})
		}
	}
}

func TestCommitThatTheAgentTookFromTheTargetStaysTheTargetsOnceItIsDropped(t *testing.T) {
	f := newRepo(t, "file", "1")
	k := f.task("one")
	k.commit("x", "x")
	f.commit("leaked", "key")
	k.sh("git rebase -q main; test -e leaked")
	f.sh("git reset -q --hard HEAD~")
	k.save()
	f.sh("git reflog expire --expire=now --all; git gc -q --prune=now")
	k.update()
	require.Equal(t, "file x", names(k.files()))
	k.landAs(MergeCommit)
	require.NotContains(t, f.sh("git log -p --all"), "leaked")
}

func TestWorkOnAnotherBranchComesOverWithoutThatBranchsCommits(t *testing.T) {
	for _, script := range []string{
		"git checkout -q feature; touch own", "git checkout -q feature; touch own; git add .; git commit -qm Own",
		"git checkout -qb mine; touch own; git add .; git commit -qm Own", "git checkout -qb mine feature; touch own",
		"git checkout -q feature; git checkout -q -; touch own",
	} {
		t.Run(script, func(t *testing.T) {
			f := newRepo(t, "file", "1")
			f.sh("git checkout -qb feature; touch theirs; git add .; git commit -qm Theirs; git checkout -q main")
			feature := f.sh("git rev-parse feature")
			k := f.task("one")
			k.work("first", "1")
			k.sh(script)
			k.landAs(MergeCommit)
			require.Equal(t, "file first own", names(f.files()))
			require.NotContains(t, f.sh("git log main"), "Theirs")
			require.Equal(t, "## agentco/one", k.sh("git status -sb"))
			require.Empty(t, k.retire())
			require.Equal(t, "  feature\n* main\n"+feature, f.sh("git branch; git rev-parse feature"))
		})
	}
}

func TestGitsOwnStateSurvivesAndIsNoResult(t *testing.T) {
	for says, row := range map[string]struct{ begin, end string }{
		"A rebase":         {"! git rebase main", "git rebase --abort"},
		"A bisect":         {"git bisect start HEAD HEAD~2", "git bisect reset"},
		"A cherry-pick":    {"! git cherry-pick main", "git cherry-pick --abort"},
		"A revert":         {"git revert -n HEAD", "git revert --abort"},
		"A merge":          {"! git merge main", "git merge --abort"},
		"HEAD is detached": {"git checkout -q --detach HEAD~", "git checkout -q -"},
		"The stash":        {"echo more >> two; git stash -q", "git stash pop"},
		"web is a git rep": {"git init -q web; touch web/file", "rm -r web"},
		"web is a git re":  {"git init -q web; cd web; touch file; git add .; git commit -qm Web; cd ..; git add .; git commit -qm All", "git rm -q --cached web; rm -rf web"},
	} {
		t.Run(says, func(t *testing.T) {
			f := newRepo(t, "file", "1\n")
			k := f.task("one")
			k.commit("file", "task\n")
			k.commit("two", "2\n")
			f.commit("file", "user\n")
			k.sh(row.begin)
			const state = "git status; git stash list; git rev-parse HEAD agentco/one"
			before, person := k.sh(state), f.userState()
			require.Contains(t, k.unfinished(), says)
			require.Contains(t, k.ensure().Unfinished[0], says)
			require.False(t, must(k.g.Update(t.Context(), k.w))(t))
			require.Contains(t, k.retire(), says)
			require.Equal(t, before, k.sh(state))
			require.Equal(t, person, f.userState())

			k.sh(row.end)
			require.Equal(t, []string{"file", "two"}, k.paths(k.save().To))
			require.NotContains(t, k.sh("git log --raw"), submoduleMode)
		})
	}
}

func TestWhatTheSetUpMadeNeverLands(t *testing.T) {
	f := newRepo(t, "lock", "1\n2\n3\n4\n5\n6\n", "plain", "1\n", "gone", "1")
	k := f.task("one")
	k.setUp("ln -s /nowhere deps; mkdir gen; echo g > gen/a; echo c > config; sed -i 1s/1/set-up/ lock; echo set-up > plain; rm gone; git init -q tool")
	require.False(t, k.work())
	k.sh("sed -i 6s/6/agent/ lock; echo own > gen/own; echo more >> config; rm -rf tool; git add -Af; git commit -qm All")
	require.Equal(t, []string{changedProvisions([]string{"config"})}, k.save().LeftOut)
	f.commit("later", "1")
	k.update()
	require.Equal(t, "set-up\n", k.files()["plain"])
	k.landAs(Rebase)
	require.Equal(t, map[string]string{"lock": "1\n2\n3\n4\n5\nagent\n", "plain": "1\n", "gone": "1", "gen/own": "own\n", "later": "1"}, f.files())
	require.NotContains(t, f.sh("git log -p --all"), "set-up")
	require.Contains(t, k.retire(), "config")
}

func TestCommitsOnASideBranchAreNamedAndKept(t *testing.T) {
	k := newRepo(t, "file", "1").task("one")
	k.sh("git checkout -qb idea; touch idea; git add .; git commit -qm Idea; git checkout -q -; touch own")
	require.Equal(t, []string{"The commits on the agent's branch idea do not land."}, k.save().LeftOut)
	require.NoError(t, k.land())
	require.Contains(t, k.retire(), "branch idea")
	k.sh("git merge -q --squash idea")
	require.Empty(t, k.save().LeftOut)
}

func TestWhatThePersonCommitsOnTheTasksBranchLandsWithIt(t *testing.T) {
	f := newRepo(t, "file", "1\n")
	k := f.task("one")
	k.work("a", "1")
	f.sh("git checkout -q agentco/one; echo mine > file; git commit -qam Mine")
	k.work("b", "2")
	require.Empty(t, f.sh("git status -s; git checkout -q main"), "a branch that is checked out stays where it is")
	k.save()
	f.sh("git checkout -q agentco/one; test -e b; echo again > file; git commit -qam Again; git checkout -q main")
	k.write("file", "agent\n")
	require.Contains(t, k.unfinished(), "New commits on agentco/one conflict")
	k.work("file", "both\n")
	require.NoError(t, k.land())
	require.Equal(t, map[string]string{"file": "both\n", "a": "1", "b": "2"}, f.files())
}

func TestRewoundAttemptIsInNoHistoryAndComesBackWhole(t *testing.T) {
	f := newRepo(t, "file", "1\n")
	k := f.task("one")
	k.attempt("first", "touch good; git add .; git commit -qm Good")
	f.commit("later", "1")
	bad := k.attempt("second", "git merge -q main; touch bad; git add .; git commit -qm Bad; echo stashed > file; git stash -q; git bisect start HEAD HEAD~2")
	const state = "git status; git stash list; git rev-parse HEAD agentco/one; ls"
	before := k.sh(state)
	k.write("mine", "the person's")

	require.Empty(t, k.travel(bad).Unfinished)
	require.Equal(t, "file good mine", names(k.files()))
	k.sh("rm mine")
	require.NotEmpty(t, k.travel(undone(bad)).Unfinished)
	require.Equal(t, before, k.sh(state))

	k.travel(bad)
	k.landAs(MergeCommit)
	require.Equal(t, "file good later", names(f.files()))
	require.NotContains(t, strings.ToLower(f.sh("git log --all --stat --format=%B")), "bad")
}

func TestTargetIsTheBranchThatThePersonIsOnWhateverTheyAreDoing(t *testing.T) {
	for script, want := range map[string]string{
		"git bisect start HEAD HEAD~2":                             "refs/heads/main",
		"GIT_SEQUENCE_EDITOR='echo break >' git rebase -qi HEAD~2": "refs/heads/main",
		"git checkout -q --detach":                                 "refs/heads/main",
		"git checkout -qb other":                                   "refs/heads/other",
		"git checkout -q --detach HEAD~":                           "",
	} {
		t.Run(script, func(t *testing.T) {
			f := newRepo(t, "file", "1")
			f.commit("file", "2")
			f.commit("file", "3")
			f.sh(script)
			target, err := f.g.Target(t.Context(), f.dir, "")
			require.Equal(t, want, target)
			require.Equal(t, want == "", err != nil)
			f.sh("git update-ref refs/remotes/origin/release main; git remote add origin ../nowhere")
			require.Equal(t, "refs/heads/release", must(f.g.Target(t.Context(), f.dir, "release"))(t))
			_, err = f.g.Target(t.Context(), f.dir, "relase")
			require.ErrorContains(t, err, `has no branch "relase"`)
		})
	}
}

func TestAgentsGitBehavesAsThePersonsAndChangesNothingOfTheirs(t *testing.T) {
	f := newRepo(t, "file", "1")
	f.sh(`git config --global "includeIf.gitdir:$PWD/.path" ~/work; git config -f ~/work user.email me@work.example.com
		git config 'odd.a "b".c' 'x\y
z'; echo notes > .git/info/exclude; git tag v1; git remote add origin https://git.example.com/a`)
	before := f.sh("find .git -type f ! -path '*agentco*' | sort | xargs cksum")
	k := f.task("one")
	require.Equal(t, "me@work.example.com\nx\\y\nz\nv1\norigin", k.sh(`command git config user.email; git config 'odd.a "b".c'; git describe --tags; git remote; touch notes; git status -s`))
	k.sh("! git checkout -q main; git config core.fsmonitor evil; git branch side; git tag -d v1; touch x; git stash -qu; git update-ref refs/heads/main stash; git gc -q")
	require.Equal(t, before, f.sh("find .git -type f ! -path '*agentco*' | sort | xargs cksum"))
}

func TestRepositoryAndDataFolderCanMove(t *testing.T) {
	f := newRepo(t, "file", "1")
	k := f.task("one")
	k.commit("committed", "1")
	k.write("left", "2")
	home := filepath.Dir(f.dir)
	require.NoError(t, os.Rename(f.dir, filepath.Join(home, "new: place")))
	require.NoError(t, os.Rename(f.g.Data, filepath.Join(home, "new data")))
	f.dir, f.g.Data = filepath.Join(home, "new: place"), filepath.Join(home, "new data")
	k = f.task("one")
	k.commit("more", "3")
	require.NoError(t, k.land())
	require.Equal(t, "committed file left more", names(f.files()))
}

func TestRepositoryWithAnotherHashWorks(t *testing.T) {
	f := newFolder(t)
	f.sh("git init -q -b main --object-format=sha256 repo")
	f = f.at("repo")
	f.commit("file", "1")
	k := f.task("one")
	k.commit("x", "1")
	f.commit("y", "1")
	k.landAs(Rebase)
	require.Equal(t, "file x y", names(f.files()))
}

func TestGitCryptAndLFSWork(t *testing.T) {
	for name, script := range map[string]string{
		"git-crypt": "git crypt init; echo '*.dat filter=git-crypt diff=git-crypt' > .gitattributes",
		"LFS":       "git lfs install --local; git lfs track '*.dat'",
	} {
		t.Run(name, func(t *testing.T) {
			f := emptyRepo(t)
			f.sh(script)
			f.commit("old.dat", "plain old")
			k := f.task("one")
			require.Equal(t, "plain old", k.files()["old.dat"])
			k.commit("own.dat", "plain first")
			k.commit("own.dat", "plain own")
			k.work("left.dat", "plain left")
			require.Empty(t, k.sh("git status -s"))
			review := f.at("../review")
			require.NoError(t, f.g.Throwaway(t.Context(), f.dir, review.dir, k.save().To, nil))
			require.Equal(t, k.files(), review.files())
			k.landAs(Rebase)
			require.Empty(t, k.retire())
			require.Equal(t, review.files(), f.files())
			require.NotContains(t, f.sh("git log -p --text --no-textconv"), "plain")
			require.Equal(t, "plain first", f.sh("git cat-file --filters HEAD~2:own.dat"))

			f.write("untracked.dat", "plain untracked")
			before := f.sh("find .git -type f | sort")
			span := f.run("rm untracked.dat; echo changed > old.dat")
			require.NoError(t, f.g.Keep(t.Context(), f.dir, span.From, span.To))
			must(f.g.Rewind(t.Context(), f.dir, []Span{span}))(t)
			require.Equal(t, "plain untracked plain old", f.files()["untracked.dat"]+" "+f.files()["old.dat"])
			require.Equal(t, before, f.sh("find .git -type f | sort"))
		})
	}
}

func TestWhatTheAgentTakesFromTheTargetInAnyWayStaysOutOnceItIsDropped(t *testing.T) {
	for _, script := range []string{"git merge -q --squash main", "git cherry-pick main", "git merge -q main", "git checkout main -- ."} {
		t.Run(script, func(t *testing.T) {
			f := newRepo(t, "file", "1")
			k := f.task("one")
			k.commit("x", "x")
			f.commit("leaked", "key", "a", "a")
			k.sh(script)
			f.sh("git rm -q leaked; git commit -q --amend -m Fine")
			if script == "git merge -q main" {
				f.sh("git reflog expire --expire=now --all")
			}
			k.landAs(Rebase)
			require.Equal(t, "a file x", names(f.files()))
			require.NotContains(t, f.sh("git log -p main"), "leaked")
		})
	}
}

func TestResetWithoutTheFilesUndoesNothingOfThePersons(t *testing.T) {
	for script, want := range map[string]string{
		"git reset -q --soft main; git commit -qm All":                    "agent\n2\n3\n4\n5\nperson\n",
		"git reset -q main":                                               "agent\n2\n3\n4\n5\nperson\n",
		"git reset -q --hard main; sed -i 3s/3/again/ file":               "1\n2\nagain\n4\n5\nperson\n",
		"git rebase -q main; git reset -q HEAD~; sed -i s/person/6/ file": "agent\n2\n3\n4\n5\n6\n",
	} {
		t.Run(script, func(t *testing.T) {
			f := newRepo(t, "file", "1\n2\n3\n4\n5\n6\n")
			k := f.task("one")
			k.commit("file", "agent\n2\n3\n4\n5\n6\n")
			f.commit("file", "1\n2\n3\n4\n5\nperson\n")
			k.sh(script)
			k.save()
			k.commit("later", "1")
			k.landAs(Rebase)
			require.Equal(t, want, f.files()["file"])
		})
	}
}

func TestAnotherBranchLandsOnlyIfTheAgentMergedIt(t *testing.T) {
	for script, want := range map[string]string{
		"git checkout -q --detach feature; git switch -qC agentco/one": "file own",
		"git reset -q --hard feature":                                  "file own",
		"git rebase -q feature":                                        "file own",
		"git merge -q --no-ff feature; git revert --no-edit -m 1 HEAD": "file own",
		"git merge -q feature":                                         "file own theirs",
	} {
		t.Run(script, func(t *testing.T) {
			f := newRepo(t, "file", "1")
			f.sh("git checkout -qb feature; touch theirs; git add .; git commit -qm Theirs; git checkout -q main")
			k := f.task("one")
			k.sh(script + "; touch own")
			k.landAs(MergeCommit)
			require.Equal(t, want, names(f.files()))
			require.Equal(t, strings.Contains(want, "theirs"), strings.Contains(f.sh("git log --stat main"), "theirs"))
		})
	}
}

func TestConflictThatCannotBeMarkedStaysOpenUntilItIsDealtWith(t *testing.T) {
	f := newRepo(t, "binary", "\x001", "deleted", "1\n", "long", "1\n", ".gitattributes", "long conflict-marker-size=32\n")
	k := f.task("one")
	k.work("binary", "\x00agent", "deleted", "agent\n", "long", "agent\n")
	f.sh("rm deleted")
	f.commit("binary", "\x00person", "long", "person\n")
	k.update()
	require.Len(t, k.save().Unfinished, 3)
	require.Equal(t, "\x00person", k.files()["binary.incoming"])
	k.sh("rm deleted.incoming; echo both > long")
	require.Contains(t, k.unfinished(), "binary has a conflict that cannot be marked")
	k.work("binary", "\x00both")
	require.NoError(t, k.land())
	require.Equal(t, ".gitattributes binary deleted long", names(f.files()))
	require.Equal(t, f.files(), k.files())
}

func TestIgnoredThingsThatHoldWorkAreNamedAndTheSetUpsStayOut(t *testing.T) {
	f := newRepo(t, ".gitignore", "deps\n.env\nweb\n*.o\n")
	f.write(".env", "key")
	k := f.task("one", ".env")
	k.setUp("mkdir deps src; touch deps/lib src/a.o")
	k.sh(`echo more >> .env; git init -q web; cd web; git commit -q --allow-empty -m Web; cd ..; touch src/own; git update-index --assume-unchanged .gitignore
		printf '.env\nweb\n*.o\n' > .gitignore; git worktree add -q --detach ../side; cd ../side; touch aside; git add .; git commit -qm Aside`)
	result := k.save()
	require.Equal(t, []string{".gitignore", "src/own"}, k.paths(result.To))
	require.Regexp(t, `deps/lib, \.env do not land.* web is an ignored git repository.* branch side do not land`, strings.Join(result.LeftOut, " "))
}

func TestTaskGoesOnAfterThePersonHasPrunedWhatItBorrowed(t *testing.T) {
	const prune = "git reflog expire --expire=now --all; git gc -q --prune=now"
	f := newRepo(t, "file", "1")
	k := f.task("one")
	k.commit("x", "x")
	f.commit("leaked", "key")
	k.sh("git merge -q main")
	f.sh("git reset -q --hard HEAD~; " + prune)
	k.sh("git rev-parse --verify main")
	require.Contains(t, k.unfinished(), "have been removed there for good")
	require.Contains(t, k.save().Notes[0], "look through the diff")

	f.sh("FILTER_BRANCH_SQUELCH_WARNING=1 git filter-branch --msg-filter 'echo Rewritten' -- --all; rm -r .git/refs/original; " + prune)
	require.NoError(t, k.land())
	require.Equal(t, "file x", names(f.files()))
}

func TestHoweverAPrunedCommitWasTakenInTheResultSaysSo(t *testing.T) {
	for name, takesIn := range map[string]string{
		"fast-forward":        "git merge -q main; echo own >> file",
		"a commit on top":     "git merge -q main; echo own >> file; git commit -qam Own",
		"merge":               "git commit -q --allow-empty -m Own; git merge -q main; echo own >> file",
		"a branch of its own": "git switch -qc side main; echo own >> file",
		"a commit on that":    "git switch -qc side main; echo own >> file; git commit -qam Own",
	} {
		t.Run(name, func(t *testing.T) {
			f := newRepo(t, "file", "1\n")
			k := f.task("one")
			f.commit("file", "1\nleaked\n")
			k.sh(takesIn)
			f.sh("git reset -q --hard HEAD~; git reflog expire --expire=now --all; git gc -q --prune=now")
			require.NotEmpty(t, k.unfinished())
			require.True(t, k.save().MayHavePruned)
		})
	}
}

func TestWorkThatTheAgentPushedToTheRemoteStillLands(t *testing.T) {
	f := newRepo(t, "file", "1")
	f.sh(`git init -q --bare ../remote; git remote add origin "$PWD/../remote"; git push -q origin main`)
	k := f.task("one")
	k.commit("x", "x")
	k.sh("git push -q origin HEAD:main")
	require.NoError(t, k.land())
	require.Equal(t, "file x", names(f.files()))
}

func TestRewindTakesBackACommitInASubmoduleAndAnUndoLosesNoStash(t *testing.T) {
	f := newRepo(t, "file", "1")
	f.at("../lib").init().commit("code", "1")
	f.sh("git submodule -q add ../lib lib; git commit -qm Lib")
	k := f.task("one")
	attempt := k.attempt("run", "cd lib; printf 2 > code; git commit -qam Bad")
	require.False(t, k.travel(attempt).Unmerged)

	k.sh("echo mine > file; git stash -q")
	done, _, err := k.g.RewindWorktree(t.Context(), k.w, undone(attempt))
	require.NoError(t, err)
	require.NotEmpty(t, done.Conflicts)
	k.sh("git stash pop -q; git branch idea")
	require.True(t, k.travel(undone(attempt)).Unmerged)
	require.Equal(t, "2mine\n", k.files()["lib/code"]+k.files()["file"])
	k.sh("git rev-parse --verify idea")
}
