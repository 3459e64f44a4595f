//go:build linux

package confine_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/confine"
	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/sandbox"
)

// request returns one for a project in a new home folder that has some files.
func request(t *testing.T, files ...string) (home string, req confine.Request) {
	home, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	t.Setenv("HOME", home)
	for _, name := range append(files, "shop/README", ".local/share/agentco/server.json", ".ssh/key") {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(home, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(home, name), nil, 0o700))
	}
	return home, confine.Request{
		Program: connectors.Program{Path: "/bin/sh", Env: []string{"HOME=" + home}}, Dir: home + "/shop", View: workspace.View{Folder: home + "/shop"},
		Writable: true, Owner: "shop", Data: home + "/.local/share/agentco",
	}
}

func shows(t *testing.T, req confine.Request, path string) bool {
	plan, _, err := confine.Plan(req)
	require.NoError(t, err)
	return sandbox.Above(plan.Mounts, path+"/itself").ShowsFiles()
}

func TestPathShowsProgramsAndTheirLibrariesAndNothingBesideThem(t *testing.T) {
	shown := []string{".local/bin/tool", ".local/lib/python/site.py", "bin/script", "code/cli/bin/cli", "tools/node_modules/lint/index.js"}
	hidden := []string{".local/share/keyrings/login", "notes.txt", "code/cli/.git/config", "code/cli/lib/private.rb", ".ssh/key", ".local/share/agentco/server.json"}
	home, req := request(t, append(shown, hidden...)...)
	require.NoError(t, os.Symlink(home+"/tools/node_modules/lint/index.js", home+"/bin/lint"))
	req.Program = req.Program.With("PATH=" + home + ":" + home + "/.local/bin:" + home + "/bin:" + home + "/code/cli/bin:.")
	for _, name := range shown {
		assert.True(t, shows(t, req, filepath.Join(home, name)), name)
	}
	for _, name := range hidden {
		assert.False(t, shows(t, req, filepath.Join(home, name)), name)
	}
}

func TestLinkThatAnAgentCouldHaveMadeShowsNothing(t *testing.T) {
	home, req := request(t, "out/file")
	for _, link := range []string{"shop/bin", "shop/data", "out/more"} {
		require.NoError(t, os.Symlink(home+"/.ssh", filepath.Join(home, link)))
	}
	req.Program = req.Program.With("PATH=" + home + "/shop/bin")
	req.Allowed = model.Sandbox{Read: model.Strings{"~/shop/data"}, Write: model.Strings{"~/out", "~/out/more"}}
	assert.False(t, shows(t, req, home+"/.ssh/key"))
}

func TestDataFolderStaysHiddenWhenTheWholeHomeIsAllowed(t *testing.T) {
	home, req := request(t)
	req.Allowed.Read = model.Strings{"~"}
	assert.True(t, shows(t, req, home+"/.ssh/key"))
	assert.False(t, shows(t, req, req.Data+"/server.json"))
}

func TestOnlyHarmlessAndBoundVariablesAndTheirServersGetIn(t *testing.T) {
	_, req := request(t)
	req.Program = req.Program.With("LANG=C", "AWS_SECRET_ACCESS_KEY=a", "SSH_AUTH_SOCK=b", "PIP_INDEX_URL=https://pat:word@pip.example.test/", "GOPROXY=https://go.example.test,direct",
		"OTHER_BASE_URL=https://other.example.test", "MODEL_BASE_URL=http://localhost:11434/v1", "https_proxy=http://pat:word@proxy.example.test")
	req.Bound = []string{"MODEL_BASE_URL"}
	plan, env, err := confine.Plan(req)
	require.NoError(t, err)
	inside := connectors.Program{Env: env}
	for name, kept := range map[string]bool{
		"LANG": true, "GOPROXY": true, "MODEL_BASE_URL": true, "AWS_SECRET_ACCESS_KEY": false, "SSH_AUTH_SOCK": false, "PIP_INDEX_URL": false, "OTHER_BASE_URL": false, "https_proxy": false,
	} {
		assert.Equal(t, kept, inside.Getenv(name) != "", name)
	}
	assert.ElementsMatch(t, []string{"go.example.test:443", "localhost:11434"}, plan.Network.Addresses)
	assert.Equal(t, "http://pat:word@proxy.example.test", plan.Network.HTTPSProxy)
}

func TestOnlyAGoProjectReachesGooglesStorage(t *testing.T) {
	for file, reaches := range map[string]bool{
		"shop/package.json": false, "shop/node_modules/flatted/go.mod": false, "worktree/go.mod": false,
		"shop/go.mod": true, "shop/services/api/go.mod": true, "go.mod": true,
	} {
		home, req := request(t, file)
		req.Project, req.Dir, req.View.Folder = home+"/shop", home+"/worktree", home+"/worktree"
		plan, _, err := confine.Plan(req)
		require.NoError(t, err)
		assert.Equal(t, reaches, slices.Contains(plan.Network.Hosts, "storage.googleapis.com:443"), file)
	}
}
