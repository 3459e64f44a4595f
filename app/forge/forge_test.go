package forge

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestARemoteIsGitHubsOnlyOnAHostThatGHKnows(t *testing.T) {
	config := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(config, "config.yml"), []byte("version: \"1\"\n"), 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(config, "hosts.yml"), []byte("ghe.example.com:\n  user: pat\n  oauth_token: dummy\n"), 0o600))
	// ssh reads no configuration but that of the account's own home folder.
	ssh := filepath.Join(config, "ssh")
	require.NoError(t, os.WriteFile(ssh, []byte("#!/bin/sh\nif [ $2 = work ]; then echo hostname ssh.github.com; else echo hostname $2; fi\n"), 0o700))
	c := &Client{
		Find: func(program string) (string, error) { return exec.LookPath(strings.Replace(program, "ssh", ssh, 1)) },
		Env: func() []string {
			return []string{"HOME=" + config, "GH_CONFIG_DIR=" + config, "GH_TELEMETRY=0", "GH_HOST=named.example.com", "GH_ENTERPRISE_TOKEN=dummy"}
		},
	}
	require.True(t, c.Installed(), "the tests need gh")
	for address, want := range map[string]string{
		"https://github.com/acme/app":                 "github.com/acme/app",
		"https://pat:secret@GitHub.com/acme/a.b.git/": "github.com/acme/a.b",
		"git@github.com:acme/.github.git":             "github.com/acme/.github",
		"ssh://git@ssh.github.com:443/acme/app.git":   "github.com/acme/app",
		"work:acme/app.git":                           "github.com/acme/app",
		"git@ghe.example.com:acme/app.git":            "ghe.example.com/acme/app",
		"https://named.example.com/acme/app.git":      "named.example.com/acme/app",
		"git@gitlab.example.com:acme/app.git":         "",
		"https://github.com.example.com/acme/app":     "",
		"https://github.com/acme/..":                  "",
		"-oProxyCommand=x:acme/app":                   "",
		"/srv/acme/app.git":                           "",
		"":                                            "",
	} {
		got := ""
		if repo, ok := c.Identify(t.Context(), address); ok {
			got = repo.String()
		}
		assert.Equal(t, want, got, address)
	}
}

func TestTheAddressOfAnIssueIsReadAsABrowserGivesIt(t *testing.T) {
	for _, address := range []string{"https://github.com/acme/app/issues/12", " https://www.github.com/acme/app/issues/12/?x=1\n", "https://github.com/acme/app/issues/12#issuecomment-3"} {
		issue, ok := ParseIssue(address)
		assert.True(t, ok, address)
		assert.Equal(t, Item{Repository{"github.com", "acme", "app"}, 12}, issue)
	}
	for _, title := range []string{"Fix https://github.com/acme/app/issues/12", "https://github.com/acme/app/pull/12", "https://github.com/acme/app/issues/new"} {
		_, ok := ParseIssue(title)
		assert.False(t, ok, title)
	}
}

func TestWhatGitHubDoesNotShowIsLeftOut(t *testing.T) {
	for text, want := range map[string]string{
		"One<!-- hidden\r\nstill -->, two\r\nthree": "One, two\nthree",
		"Tag\U000E0041\U000E0042s":                  "Tags",
		"Keep `<!-- this -->`":                      "Keep `<!-- this -->`",
		"```html\n<!-- this -->\n```\n<!-- not -->": "```html\n<!-- this -->\n```",
	} {
		assert.Equal(t, want, Visible(text))
	}
}
