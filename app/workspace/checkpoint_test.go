//go:build unix

package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCheckpointHasTheFilesAndLeavesTheUserAlone(t *testing.T) {
	f := newRepo(t, ".gitignore", "*.log\n", "half staged", "1\n", "gone", "x")
	f.sh(`echo s > gone; git stash -q; git checkout -q --detach; echo 2 > "half staged"; git add .; echo 3 > "half staged"; rm gone
		echo n > "-né w"; echo i > ignored.log; git init -q nested; echo x > nested/file; mkfifo pipe; touch .git/index.lock`)
	before := f.userState()
	id := f.checkpoint()
	require.Equal(t, []string{"-né w", ".gitignore", "half staged"}, f.paths(id))
	require.Equal(t, "3", f.sh(f.stored()+"git show '"+id+":half staged'"))
	require.Equal(t, id, f.checkpoint())
	require.Equal(t, before, f.userState())
	require.FileExists(t, filepath.Join(f.dir, ".git/index.lock"))
}

func TestCheckpointFollowsWhatIsTrackedAndIgnored(t *testing.T) {
	f := emptyRepo(t)
	f.write(".gitignore", "*.log\n", "kept.log", "1", "secret", "s")
	require.Equal(t, []string{".gitignore", "secret"}, f.paths(f.checkpoint()))
	f.sh("git add -f kept.log")
	require.Equal(t, []string{".gitignore", "kept.log", "secret"}, f.paths(f.checkpoint()))
	f.sh("echo secret >> .gitignore; rm kept.log")
	require.Equal(t, []string{".gitignore"}, f.paths(f.checkpoint()))
	f.sh("echo 2 > kept.log")
	require.Equal(t, []string{".gitignore", "kept.log"}, f.paths(f.checkpoint()))
}

func TestCheckpointSeesFilesThatGitWasToldToOverlook(t *testing.T) {
	f := newRepo(t, "assumed", "1\n", "skipped", "1\n", "sparse", "1\n")
	f.sh("git update-index --assume-unchanged assumed; git update-index --skip-worktree skipped sparse; rm sparse; git update-index --split-index")
	span := f.run("echo 2 > assumed; echo 2 > skipped")
	require.Equal(t, "assumed\nskipped", f.sh(f.stored()+"git diff --name-only HEAD "+span.To))
}

func TestCheckpointOfASubfolderIgnoresTheRest(t *testing.T) {
	f := newRepo(t, "pkg [a]/file", "1\n", "other", "1\n")
	f.sh("git checkout -qb side; echo 2 > other; git commit -qam side; git checkout -q main; echo 3 > other; git commit -qam main; git merge side || true")
	pkg := f.at("pkg [a]")
	span := pkg.run("echo 2 > file; echo x > ../stray")
	require.Equal(t, []string{"other", "pkg [a]/file"}, f.paths(span.To))
	require.Equal(t, []FileChange{{Path: "file", Status: "modified", Added: 1, Deleted: 1}}, pkg.changes(span))
}

func TestCheckpointSurvivesWhatACrashOrACleanUpLeaves(t *testing.T) {
	f := newRepo(t, "file", "1")
	f.write("new", "1")
	id := f.checkpoint()
	indexes := must(filepath.Glob(filepath.Join(f.g.Data, "indexes", "*", "*.last")))(t)
	require.NoError(t, os.WriteFile(strings.TrimSuffix(indexes[0], ".last")+".lock", nil, 0o600))
	require.NoError(t, os.RemoveAll(f.g.storePath(".")))
	require.Equal(t, id, f.checkpoint())
	require.Equal(t, "1", f.sh(f.stored()+"git show "+id+":new"))
}

func TestCheckpointPassesOverAnUnreadableFile(t *testing.T) {
	f := newRepo(t, "file", "1")
	f.sh("echo x > locked; chmod 0 locked; echo y > open")
	require.Subset(t, f.paths(f.checkpoint()), []string{"file", "open"})
}

func TestCheckpointsAreOutsideTheRepositoryAndOutliveItsHistory(t *testing.T) {
	f := newRepo(t, "file", "committed")
	f.write("untracked", "u")
	const size = "find .git -type f | sort"
	before := f.sh(size)
	span := f.run("echo changed > file")
	require.NoError(t, f.g.Keep(t.Context(), f.dir, span.From, span.To))
	require.Equal(t, before, f.sh(size))

	must(f.g.Checkpoint(t.Context(), f.dir, "first/start"))(t)
	f.sh("git --git-dir='" + f.g.storePath(".") + "' update-ref " + checkpointRefs + "first/end " + span.From)
	f.sh("git commit -q --amend -am Other; git reflog expire --expire=now --all; git gc -q --prune=now")
	require.NoError(t, f.g.Forget(t.Context(), []string{"run"}))
	require.NoError(t, f.g.Compact(t.Context(), f.dir))
	require.Equal(t, "first/end\nfirst/start", f.sh("git --git-dir='"+f.g.storePath(".")+"' for-each-ref --format='%(refname:lstrip=2)'"))
	must(f.g.Rewind(t.Context(), f.dir, []Span{span}))(t)
	require.Equal(t, map[string]string{"file": "committed", "untracked": "u"}, f.files())

	require.NoError(t, f.g.Forget(t.Context(), []string{"first"}))
	require.NoError(t, f.g.Compact(t.Context(), ""))
	require.NoDirExists(t, f.g.storePath("."))
}

func TestNoProgramOfTheUsersConfigurationRuns(t *testing.T) {
	f := newRepo(t, "file", "1\n", ".gitattributes", "* diff=spy\n")
	f.sh(`printf '#!/bin/sh\necho "$0" >> "$HOME/ran"; exit 1\n' > ~/spy; chmod +x ~/spy
		for hook in reference-transaction post-index-change post-checkout pre-commit post-merge; do cp ~/spy .git/hooks/$hook; done
		for key in core.fsmonitor core.pager diff.external diff.spy.textconv gpg.program; do git config $key ~/spy; done
		git config user.useConfigOnly true`)
	f.g.Env = append(f.g.Env, "GIT_DIR=/nowhere", "GIT_INDEX_FILE=/nowhere/index", "GIT_GLOB_PATHSPECS=1")
	k := f.task("one")
	spans := k.attempt("run", "echo 2 > file").Spans
	patch, _, err := k.g.Patch(t.Context(), f.dir, spans, "file", 100)
	require.NoError(t, err)
	require.Equal(t, "@@ -1 +1 @@\n-1\n+2\n", patch)
	require.True(t, k.work())
	require.NoError(t, k.land())
	require.Empty(t, k.retire())
	require.NoFileExists(t, filepath.Join(f.dir, "../ran"))
}

func TestErrorsSayWhatIsMissing(t *testing.T) {
	f := newRepo(t, "file", "1")
	_, err := f.g.Checkpoint(t.Context(), filepath.Dir(f.dir), "run/start")
	require.ErrorContains(t, err, "is not in a git repository")

	k := f.task("one")
	k.work("one", "1")
	change := k.save().Span
	f.commit("two", "2")
	f.sh(`mkdir ~/bin; printf '#!/bin/sh\ncase "$*" in version) echo git version 2.34.1;; *merge-tree*) exit 129;; *) exec %s "$@";; esac' "$(unset -f git; command -v git)" > ~/bin/git; chmod +x ~/bin/git`)
	f.g.Env = append(f.g.Env, "PATH="+filepath.Join(f.dir, "../bin"))
	_, err = f.g.PrepareMerge(t.Context(), k.w, "", change, "Merge")
	require.ErrorContains(t, err, "install git 2.38 or newer")
}
