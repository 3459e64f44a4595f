//go:build unix

package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEightTasksMakeTheirWorktreesAtOnce(t *testing.T) {
	f := newRepo(t, "file", "1")
	f.write("file", "dirty")
	state := f.userState()
	var tasks []task
	for i := range 8 {
		tasks = append(tasks, f.planTask(fmt.Sprint("tree", i)))
	}
	var all sync.WaitGroup
	for _, k := range tasks {
		all.Go(func() {
			_, err := k.g.Ensure(t.Context(), k.w)
			assert.NoError(t, err)
		})
	}
	all.Wait()
	for _, k := range tasks {
		require.Equal(t, map[string]string{"file": "1"}, k.files())
		require.Equal(t, "## "+k.w.Branch, k.sh("git status -sb"))
	}
	require.Equal(t, state, f.userState())
}

func TestEnsureMendsAWorktreeAndLosesNoWork(t *testing.T) {
	for _, damage := range []string{
		`rm -r "$PWD"`, `touch "$(git rev-parse --git-dir)/index.lock"`, `rm .git`, `git branch -m renamed`,
		`rm -r "$HOME/data/repositories"`, `cd "$HOME"/my*; git branch -D agentco/one`,
	} {
		t.Run(damage, func(t *testing.T) {
			k := newRepo(t, "file", "1").task("one")
			k.work("done", "2")
			k.sh(damage)
			k.ensure()
			k.work("more", "3")
			require.Equal(t, []string{"done", "file", "more"}, k.paths(k.w.Branch))
		})
	}
}

func TestFilesThatGitHasForgottenAreSetAside(t *testing.T) {
	f := newRepo(t, "file", "1")
	k := f.task("one")
	k.write("only copy", "x")
	require.NoError(t, os.RemoveAll(k.g.homeOf(k.dir)))
	require.NotEmpty(t, k.retire())
	k.ensure()
	require.Equal(t, "x", k.sh("cat ../one.kept-*/only*"))
}

func TestCopiedFilesAreNeverCommitted(t *testing.T) {
	pkg := newRepo(t, "pkg/conf/tracked", "1").at("pkg")
	pkg.write(".env", "key", "conf/tracked", "dirty", "conf/local", "l", "a.pem", "p", "other", "o")
	k := pkg.task("one", ".env", "conf/", "*.pem", "missing")
	require.Equal(t, map[string]string{".env": "key", "conf/tracked": "1", "conf/local": "l", "a.pem": "p"}, k.at("pkg").files())
	require.False(t, k.work())
	k.sh("git add -Af; git commit -qm All")
	require.True(t, k.work("pkg/conf/new", "n"))
	require.Equal(t, []string{"pkg/conf/new", "pkg/conf/tracked"}, k.paths("HEAD"))
	require.Equal(t, []FileChange{{Path: "conf/new", Status: "added", Added: 1}}, pkg.changes(k.save().Span))
	k.landAs(MergeCommit)
	require.NotContains(t, pkg.sh("git log --all -p"), "key")
	require.Empty(t, k.retire())

	_, err := k.g.Ensure(t.Context(), pkg.planTask("two", "../../secret").w)
	require.ErrorContains(t, err, "name files inside the workspace")
}

func TestRetireKeepsWhatIsDirtyOrUnmerged(t *testing.T) {
	f := newRepo(t, "file", "1", ".gitignore", "build\n")
	k := f.task("one")
	k.write("new", "1", "build/out", "o")
	require.Equal(t, "It has uncommitted changes in new.", k.retire())
	k.work()
	require.Equal(t, "It has work that is not merged into main.", k.retire())
	f.sh("git merge -q --squash agentco/one; git commit -qm Squashed")
	require.Empty(t, k.retire())
	require.Empty(t, k.retire())
	require.NoDirExists(t, k.dir)
	require.Equal(t, "* main", f.sh("git branch; ls ../data/repositories"))
}

func TestFreeBranchAvoidsEveryClash(t *testing.T) {
	f := newRepo(t, "file", "1")
	f.sh("git branch a/taken; git branch a/taken-2/below; git branch b")
	for wanted, want := range map[string]string{"a/free": "a/free", "a/Taken": "a/Taken-3", "b/x": "b-x"} {
		require.Equal(t, want, must(f.g.FreeBranch(t.Context(), f.dir, wanted))(t))
	}
	_, err := f.g.FreeBranch(t.Context(), f.dir, "--force")
	require.ErrorContains(t, err, "does not allow")
}

func TestSubmodulesComeFromTheWorkspace(t *testing.T) {
	f := newRepo(t, "file", "1")
	f.at("../lib").init().commit("code", "1")
	f.sh(`git submodule -q add ../lib "the lib"; git submodule -q add ../lib unused; git commit -qm Lib; git submodule -q deinit unused; rm -rf ../lib`)
	state := f.userState()
	k := f.task("one")
	require.Equal(t, "1", k.files()["the lib/code"])
	require.Equal(t, state, f.userState())

	f.at("the lib").commit("code", "2")
	f.sh("git commit -qam Bump")
	k.update()
	require.Equal(t, "2", k.files()["the lib/code"])
	require.False(t, k.work())

	bystander := f.task("two")
	k.write("the lib/code", "3")
	require.Contains(t, k.unfinished(), "The submodule the lib has uncommitted changes")
	k.at("the lib").commit()
	require.Contains(t, k.save().Notes[0], "push them before you push main")
	require.NoError(t, k.land())
	require.Empty(t, k.retire())
	f.sh("git submodule -q update")
	require.Equal(t, "3", f.files()["the lib/code"])

	bystander.ensure()
	bystander.sh("git rebase -q main")
	require.False(t, bystander.work(), "a submodule that was not updated takes nothing back")

	f.sh(`git rm -qf "the lib"; git commit -qm Drop`)
	bystander.update()
	require.False(t, bystander.work())
}

func TestAThrowawayFromBeforeAnUpgradeGoesOnOnlyForItsOwnHolder(t *testing.T) {
	f := newRepo(t, ".gitignore", "left\n")
	for holder, goesOn := range map[string]bool{"review.1": true, "merge.1": false} {
		review := f.at("../review.1")
		require.NoError(t, f.g.Throwaway(t.Context(), f.dir, review.dir, "main", nil))
		review.write("left", "by a criterion")
		must(f.g.Lend(t.Context(), Loan{Workspace: f.dir, Root: review.dir, Commit: "main", Holder: holder}))(t)
		require.Equal(t, goesOn, exists(review.at("left").dir), holder)
	}
}

func TestThrowawayIsExactlyTheCheckpointEachTime(t *testing.T) {
	f := newRepo(t, "file", "1", ".gitignore", "deps\n.env\n")
	f.write("untracked", "u", ".env", "key")
	id, want := f.checkpoint(), f.files()
	f.write("file", "later")
	review := f.at("../review")
	require.NoError(t, f.g.Throwaway(t.Context(), f.dir, review.dir, id, []string{".env"}))
	require.Equal(t, want, review.files())

	review.sh("mkdir made; printf m > made/by-set-up")
	require.NoError(t, f.g.KeepSetUp(t.Context(), f.dir, review.dir, true))
	review.sh("echo x > file; rm untracked; git checkout -qb moved; git commit -qam Moved; echo x > .env; git init -q stray; printf d > deps")
	require.NoError(t, f.g.Throwaway(t.Context(), f.dir, review.dir, id, []string{".env"}))
	want["deps"], want["made/by-set-up"] = "d", "m"
	require.Equal(t, want, review.files())
	require.Equal(t, "* main", f.sh("git branch"))

	review.sh("rm .git")
	for range 2 {
		require.NoError(t, f.g.Discard(review.dir))
	}
	require.NoDirExists(t, review.dir)
	require.NoDirExists(t, f.g.homeOf(review.dir))
	require.Error(t, f.g.Discard(f.dir))
	require.FileExists(t, filepath.Join(f.dir, "file"))
}
