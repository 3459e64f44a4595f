package main

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

const downloads = "https://example.com/agentco/v1.2.3-rc.1"

// newRelease has archives whose content is the ending of their name.
func newRelease(t *testing.T) release {
	r := release{Version: "1.2.3-rc.1", Homepage: "https://example.com/agentco", Downloads: downloads + "/", folder: t.TempDir()}
	for _, ending := range []string{"darwin_arm64.tar.gz", "darwin_amd64.tar.gz", "linux_arm64_cli.tar.gz", "linux_amd64_cli.tar.gz", "windows_amd64.zip"} {
		require.NoError(t, os.WriteFile(filepath.Join(r.folder, "agentco_1.2.3-rc.1_"+ending), []byte(ending), 0o600))
	}
	return r
}

func TestEachSystemGetsItsOwnArchiveAndChecksum(t *testing.T) {
	r := newRelease(t)
	require.NoError(t, r.writeManifests())

	formula, err := os.ReadFile(filepath.Join(r.folder, "agentco.rb"))
	require.NoError(t, err)
	download := func(processor, ending string) string {
		return fmt.Sprintf("    %s do\n      url \"%s/agentco_1.2.3-rc.1_%s\"\n      sha256 \"%x\"\n    end\n",
			processor, downloads, ending, sha256.Sum256([]byte(ending)))
	}
	require.Contains(t, string(formula), "on_macos do\n"+download("on_arm", "darwin_arm64.tar.gz")+download("on_intel", "darwin_amd64.tar.gz"))
	require.Contains(t, string(formula), "\"bubblewrap\"\n\n"+download("on_arm", "linux_arm64_cli.tar.gz")+download("on_intel", "linux_amd64_cli.tar.gz"))

	text, err := os.ReadFile(filepath.Join(r.folder, "agentco.json"))
	require.NoError(t, err)
	var manifest struct {
		Version      string
		Architecture map[string]map[string]string
	}
	require.NoError(t, json.Unmarshal(text, &manifest))
	require.Equal(t, "1.2.3-rc.1", manifest.Version)
	require.Equal(t, map[string]string{
		"url":         downloads + "/agentco_1.2.3-rc.1_windows_amd64.zip",
		"hash":        fmt.Sprintf("%x", sha256.Sum256([]byte("windows_amd64.zip"))),
		"extract_dir": "agentco_1.2.3-rc.1_windows_amd64",
	}, manifest.Architecture["64bit"])
}

func TestAMissingArchiveIsNamed(t *testing.T) {
	r := newRelease(t)
	require.NoError(t, os.Remove(filepath.Join(r.folder, "agentco_1.2.3-rc.1_darwin_amd64.tar.gz")))
	require.ErrorContains(t, r.writeManifests(), "agentco_1.2.3-rc.1_darwin_amd64.tar.gz")
	require.NoFileExists(t, filepath.Join(r.folder, "agentco.rb"))
}

func TestOnlyAPlainAddressIsWritten(t *testing.T) {
	for _, address := range []string{"", "example.com", `https://example.com/"`, "https://example.com/#{x}", "https://example.com/$x", "https://example.com/\n"} {
		r := newRelease(t)
		r.Downloads = address
		require.ErrorContains(t, r.writeManifests(), "must look like", address)
	}
}
