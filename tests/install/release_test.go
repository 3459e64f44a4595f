//go:build linux && installed

package install_test

import (
	"archive/zip"
	"bufio"
	"debug/buildinfo"
	"debug/pe"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/tests/harness"
)

const dist = checkout + "/build/dist"

// released returns the file of "make package" whose name ends so, and its version.
func released(t testing.TB, ending string) (path, version string) {
	t.Helper()
	paths, _ := filepath.Glob(dist + "/agentco_*" + ending)
	require.Len(t, paths, 1, ending)
	return paths[0], strings.Split(filepath.Base(paths[0]), "_")[1]
}

func requireSandbox(t testing.TB) {
	require.NotEmpty(t, os.Getenv("AGENTCO_TEST_SANDBOX"), `this test changes the system: run it with "make test-install"`)
}

// installsTheDeb returns its version.
func (u *user) installsTheDeb() string {
	requireSandbox(u.T)
	deb, version := released(u.T, ".deb")
	system(u.T, "dpkg", "--install", deb)
	u.binary = "/usr/bin/agentco"
	return version
}

func TestTheInstalledDebDoesTheMainJobAndOpensItsWindow(t *testing.T) {
	u := newUser(t)
	version := u.installsTheDeb()
	require.Equal(t, "agentco "+version, u.agentco("--version"))
	require.Empty(t, system(t, "dpkg", "--verify", "agentco"))
	u.doesTheMainJob()

	screen := spawn.Command(t.Context(), "Xvfb", "-displayfd", "1", "-nolisten", "tcp")
	screen.Cancel = func() error { return screen.Process.Signal(syscall.SIGTERM) }
	out, err := screen.StdoutPipe()
	require.NoError(t, err)
	u.start(screen)
	display, err := bufio.NewReader(out).ReadString('\n')
	require.NoError(t, err)
	u.Env = append(u.Env, "DISPLAY=:"+strings.TrimSpace(display))
	window := u.command("agentco-desktop")
	u.start(window)
	harness.Until(t, "the window to show the page", func() bool {
		log, _ := os.ReadFile(u.Home.Path("window.log"))
		return strings.Contains(string(log), fmt.Sprintf("msg=shown pid=%d\n", window.Process.Pid))
	})
	require.NoError(t, window.Process.Signal(syscall.SIGTERM))
	require.NoError(t, window.Wait())

	system(t, "dpkg", "--purge", "agentco")
	require.NoFileExists(t, u.binary)
	require.DirExists(t, string(u.Home), "the data stays")
}

func TestTheTarballDoesTheMainJob(t *testing.T) {
	u := newUser(t)
	tarball, version := released(t, "_linux_"+runtime.GOARCH+".tar.gz")
	prefix := u.folder("local")
	system(t, "tar", "-xzf", tarball, "-C", prefix, "--strip-components=1")
	u.binary = filepath.Join(prefix, "bin/agentco")
	require.Equal(t, "agentco "+version, u.run(u.binary+"-desktop", "--version"))
	u.doesTheMainJob()
}

func TestEachArchiveHasItsChecksumAndIsForItsSystem(t *testing.T) {
	check := spawn.Command(t.Context(), "sha256sum", "--check", "SHA256SUMS")
	check.Dir = dist
	require.Equal(t, 7, strings.Count(output(t, check), ": OK"))

	requireBuiltFor := func(path, system, architecture, version string) {
		info, err := buildinfo.ReadFile(path)
		require.NoError(t, err)
		require.Subset(t, info.Settings, []debug.BuildSetting{{Key: "GOOS", Value: system}, {Key: "GOARCH", Value: architecture}})
		require.NotEqual(t, -1, strings.Index(read(t, path), version), "%s has no version", path)
	}
	for _, architecture := range []string{"arm64", "amd64"} {
		for goos, ending := range map[string]string{"darwin": ".tar.gz", "linux": "_cli.tar.gz"} {
			tarball, version := released(t, "_"+goos+"_"+architecture+ending)
			folder := t.TempDir()
			system(t, "tar", "-xzf", tarball, "-C", folder, "--strip-components=1")
			requireBuiltFor(filepath.Join(folder, "agentco"), goos, architecture, version)
			require.FileExists(t, filepath.Join(folder, "NOTICES"), "the formula installs it")
		}
	}

	path, version := released(t, "_windows_amd64.zip")
	archive, err := zip.OpenReader(path)
	require.NoError(t, err)
	defer archive.Close()
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, archive))
	for name, subsystem := range map[string]uint16{"agentco.exe": pe.IMAGE_SUBSYSTEM_WINDOWS_CUI, "agentco-desktop.exe": pe.IMAGE_SUBSYSTEM_WINDOWS_GUI} {
		path := filepath.Join(folder, "agentco_"+version+"_windows_amd64", name)
		requireBuiltFor(path, "windows", "amd64", version)
		program, err := pe.Open(path)
		require.NoError(t, err)
		require.Equal(t, subsystem, program.OptionalHeader.(*pe.OptionalHeader64).Subsystem, name)
		require.NotNil(t, program.Section(".rsrc"), "%s has no icon", name)
		require.NoError(t, program.Close())
	}
}

func TestTheFormulaAndTheManifestHaveTheArchivesChecksums(t *testing.T) {
	require.Equal(t, "Syntax OK", system(t, "ruby", "-c", dist+"/agentco.rb"))
	manifests := read(t, dist, "agentco.rb") + read(t, dist, "agentco.json")
	downloads := regexp.MustCompile(`/(agentco_[^/"]+)",?\s+(?:sha256|"hash":) "(\w+)"`).FindAllStringSubmatch(manifests, -1)
	require.Len(t, downloads, 5)
	for _, download := range downloads {
		require.Contains(t, read(t, dist, "SHA256SUMS"), download[2]+"  "+download[1]+"\n")
	}
}

func TestGoInstallFromAGitURLDoesTheMainJob(t *testing.T) {
	requireSandbox(t)
	u := newUser(t)
	u.has("go", "tar")
	repository, source := u.folder("repository"), filepath.Join(u.root, "source.tar")
	system(t, "git", "-c", "safe.directory=*", "-C", checkout, "archive", "--output", source, "HEAD")
	u.run("sh", "-ec", `cd "$0"; tar -xf "$1"; git init -q; git add --force .
		git -c user.name=Test -c user.email=test@example.com commit -qm Release; git tag v0.7.3`, repository, source)

	install := u.command("go", "install", "github.com/agentco/agentco@latest")
	install.Env = append(install.Env, "GOPRIVATE=github.com/agentco", "GOPROXY=file:///run/modules", "GOSUMDB=off", "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+repository+".insteadOf", "GIT_CONFIG_VALUE_0=https://github.com/agentco/agentco")
	output(t, install)
	// The binary needs nothing of its source.
	require.NoError(t, os.RemoveAll(filepath.Join(u.home, "go/pkg")))
	u.binary = filepath.Join(u.home, "go/bin/agentco")
	require.Equal(t, "agentco 0.7.3", u.agentco("--version"))
	u.doesTheMainJob()
}
