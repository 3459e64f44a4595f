//go:build linux

package install_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/connectors/spawn"
)

func TestTheDebHasAllItsPartsAndDoesTheMainJob(t *testing.T) {
	t.Parallel()
	u, dist := newUser(t), t.TempDir()
	pack := spawn.Command(t.Context(), checkout+"/build/linux/deb.sh", dist)
	pack.Env = append(os.Environ(), "DPKG_DEB_COMPRESSOR_TYPE=none")
	output(t, pack)
	debs, _ := filepath.Glob(filepath.Join(dist, "agentco_*.deb"))
	require.Len(t, debs, 1)
	system(t, "dpkg-deb", "--extract", debs[0], filepath.Join(u.root, "system"))
	usr := filepath.Join(u.root, "system/usr")
	u.binary = filepath.Join(usr, "bin/agentco")

	version := u.agentco("--version")
	require.Equal(t, version, "agentco "+strings.ReplaceAll(system(t, "dpkg-deb", "--field", debs[0], "Version"), "~", "-"))
	require.Equal(t, version, u.run(u.binary+"-desktop", "--version"))
	depends := system(t, "dpkg-deb", "--field", debs[0], "Depends")
	for _, needed := range []string{`^bubblewrap `, ` git,`, `libc6 \(>= `, `libgtk-3-0\w* \(>= `, `libwebkit2gtk-4.1-0 \(>= `} {
		require.Regexp(t, needed, depends)
	}
	require.Contains(t, system(t, "dpkg-deb", "--field", debs[0], "Recommends"), "git (>= 1:"+workspace.OldestGit+")")
	for path, text := range map[string]string{
		"applications/agentco.desktop":            "\nExec=agentco-desktop\n",
		"icons/hicolor/scalable/apps/agentco.svg": "<svg",
		"icons/hicolor/128x128/apps/agentco.png":  "IHDR\x00\x00\x00\x80\x00\x00\x00\x80",
		"bash-completion/completions/agentco":     "__start_agentco",
		"zsh/vendor-completions/_agentco":         "#compdef agentco",
		"fish/vendor_completions.d/agentco.fish":  "complete -c agentco",
		"agentco/apparmor-profile":                "  userns,\n",
		"doc/agentco/copyright":                   "MIT",
		"doc/agentco/NOTICES":                     "======== modernc.org/sqlite\n",
	} {
		require.Contains(t, read(t, usr, "share", path), text, path)
	}

	u.doesTheMainJob()
}

func TestOnlyAVersionCanNameAPackage(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{"v1.2.3": "1.2.3\n", "1.2.3-rc.1": "1.2.3-rc.1\n", "1.2": "", "v": "", "1.2.3 x": "", "1.2.3\n1.2.4": ""} {
		cmd := spawn.Command(t.Context(), checkout+"/build/version.sh")
		cmd.Env = append(os.Environ(), "VERSION="+given)
		out, err := cmd.Output()
		require.Equal(t, want, string(out), given)
		require.Equal(t, want == "", err != nil, given)
	}
}
