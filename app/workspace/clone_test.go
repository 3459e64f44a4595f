//go:build unix

package workspace

import (
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestCloneChecksOutAnyKindOfRef(t *testing.T) {
	f := newRepo(t, "file", "first")
	f.at("../lib").init().commit("code", "lib")
	f.sh(`git config --global protocol.file.allow always; git submodule -q add ../lib lib; git commit -qm Lib; git tag v1; git branch file
		git checkout -q --detach; printf pull > file; git commit -qam Pull; git update-ref refs/pull/1/head HEAD; git checkout -q main`)
	f.commit("file", "last")
	for ref, want := range map[string]string{"": "last", "file": "first", "v1": "first", f.sh("git rev-parse v1"): "first", "refs/pull/1/head": "pull"} {
		clone := f.at("../clones/at " + ref)
		require.NoError(t, f.g.Clone(t.Context(), "file://"+f.dir, ref, clone.dir), ref)
		require.Equal(t, want+"lib", clone.sh("cat file lib/code; git status -s"), ref)
	}
	require.Equal(t, "refs/heads/file", must(f.g.Target(t.Context(), f.at("../clones/at file").dir, ""))(t))
}

func TestSnapshotStopsAtItsLimit(t *testing.T) {
	f := newRepo(t, "file", "content")
	zipped, tooLarge, err := f.g.Snapshot(t.Context(), f.dir, "", "", 1000)
	require.NoError(t, err)
	require.False(t, tooLarge)
	require.Contains(t, string(zipped), "content")
	_, tooLarge, err = f.g.Snapshot(t.Context(), f.dir, "", "", len(zipped)-1)
	require.NoError(t, err)
	require.True(t, tooLarge)
}

func TestAFailedCloneLeavesNothing(t *testing.T) {
	f := newRepo(t, "file", "1")
	private := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Basic")
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer private.Close()
	parent := t.TempDir()
	for _, c := range []struct{ url, ref, says string }{
		{private.URL, "", "prompts disabled"},
		{"--version", "", "check its address"},
		{f.dir, "nope", `no branch, tag or commit "nope"`},
		{f.dir, "--orphan=x", "no branch, tag or commit"},
	} {
		require.ErrorContains(t, f.g.Clone(t.Context(), c.url, c.ref, parent+"/clone"), c.says)
		require.Empty(t, must(os.ReadDir(parent))(t))
	}
	require.ErrorContains(t, f.g.Clone(t.Context(), f.dir, "", f.dir), "not an empty folder")
}
