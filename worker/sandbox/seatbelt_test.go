package sandbox

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var seatbeltRule = regexp.MustCompile(`^\((allow|deny) ([a-z* -]+) \((subpath|literal|remote ip) ("(?:[^"\\]|\\.)*")\)\)\n$`)

// verdict reads rules as Seatbelt does: the last one that fits counts. It is "" if none does.
func verdict(t *testing.T, rules, operation, path string) (last string) {
	for line := range strings.Lines(rules) {
		match := seatbeltRule.FindStringSubmatch(line)
		require.NotNil(t, match, line)
		target, err := strconv.Unquote(match[4])
		require.NoError(t, err)
		covers := slices.ContainsFunc(strings.Fields(match[2]), func(pattern string) bool {
			fits, _ := filepath.Match(pattern, operation)
			return fits
		})
		if covers && (path == target || (match[3] == "subpath" && Contains(target, path))) {
			last = match[1]
		}
	}
	return last
}

func TestSeatbeltRulesKeepThePromise(t *testing.T) {
	const project = `/Users/pat/my "shop") (allow default`
	rules := seatbeltRules([]Mount{
		{Path: project + "/.git/hooks", Access: Read},
		{Path: project, Access: Write},
		{Path: project + "/keys", Access: Hidden},
		{Path: "/Users/pat", Access: Private, Source: "/Users/pat/data/runs/1/home"},
		{Path: "/Users/pat/.nvm", Access: Read},
	}, []int{4100})
	for _, test := range [][3]string{
		{"allow", "file-write-data", project + "/main.go"},
		{"allow", "file-read-data", "/Users/pat/.nvm/node"},
		{"allow", "file-write-create", "/Users/pat/data/runs/1/home/.zshrc"},
		{"allow", "file-read-metadata", "/Users/pat"},
		{"allow", "file-write-data", "/dev/fd/63"},
		{"allow", "network-outbound", "localhost:4100"},
		{"", "network-outbound", "localhost:5432"},
		{"deny", "file-read-data", "/Users/pat"},
		{"deny", "file-read-data", "/Users/pat/.ssh/id_ed25519"},
		{"deny", "file-read-data", "/Users/pat/data/server.json"},
		{"deny", "file-read-data", "/private/var/folders/other"},
		{"deny", "file-read-data", project + "/keys/live"},
		{"deny", "file-write-data", "/Users/pat/.nvm/node"},
		{"deny", "file-write-create", project + "/.git/hooks/pre-commit"},
		{"deny", "file-write-unlink", project + "/.git"},
	} {
		assert.Equal(t, test[0], verdict(t, rules, test[1], test[2]), test)
	}
}

func TestProfileIsTakenOutOfTheLibrarysCommandLine(t *testing.T) {
	profile, err := profileIn(`env A=1 sandbox-exec -p '(version 1)\n(deny default (with message "it'\''s"))' /bin/bash -c true`)
	require.NoError(t, err)
	assert.Equal(t, `(version 1)\n(deny default (with message "it's"))`, profile)
	_, err = profileIn("true")
	assert.Error(t, err)
}

func TestWithoutMountsThePrivateHomeHasLinksAndVariablesLeadThere(t *testing.T) {
	own := t.TempDir()
	private, err := makePrivateFolders(Plan{Mounts: []Mount{{Path: "/Users/pat", Access: Private}, {Path: "/Users/pat/.nvm", Access: Read}}}, own)
	require.NoError(t, err)
	defer private.close()
	env, err := private.redirect([]string{"HOME=/Users/pat", "CODEX_HOME=/Users/pat/.codex", "NVM_DIR=/Users/pat/.nvm", "LANG=C"})
	require.NoError(t, err)
	assert.Equal(t, []string{"HOME=" + own + "/0", "CODEX_HOME=" + own + "/0/.codex", "NVM_DIR=/Users/pat/.nvm", "LANG=C"}, env)
	target, _ := os.Readlink(own + "/0/.nvm")
	assert.Equal(t, "/Users/pat/.nvm", target)
}

func TestUnderSeatbeltEveryWayToATemporaryFileLeadsToTheRunsOwn(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(root+"/private/var/T", 0o700))
	require.NoError(t, os.Symlink("private/var", root+"/var"))
	temporary, err := makeTemporaryFolders(root + "/var/T/")
	require.NoError(t, err)
	env := map[string]string{}
	for _, entry := range temporary.env() {
		name, value, _ := strings.Cut(entry, "=")
		env[name] = value
	}

	rules := seatbeltRules(temporary.mounts, nil)
	suffix := env["DIRHELPER_USER_DIR_SUFFIX"]
	for _, file := range []string{
		env["TMPDIR"] + "/file", env["CLAUDE_CODE_TMPDIR"] + "/claude-501", env["TMPPREFIX"] + "1234", env["xcrun_db"],
		root + "/var/T/" + suffix + "/tmp.1234", root + "/var/C/" + suffix + "/clang",
	} {
		require.NoError(t, os.WriteFile(file, nil, 0o600))
		resolved, err := filepath.EvalSymlinks(file)
		require.NoError(t, err)
		assert.Equal(t, "allow", verdict(t, rules, "file-write-create", resolved), file)
	}
	assert.NotEqual(t, "allow", verdict(t, rules, "file-read-data", root+"/private/var/T/another"))
	const usersFolder, longestSocketPath = "/var/folders/zz/zyxvpxvq6csfxvn_n0000000000000/T/", 103
	assert.LessOrEqual(t, len(usersFolder+suffix+"/pymp-12345678/listener-12345678"), longestSocketPath, "Python's sockets fit")

	temporary.remove()
	left, _ := filepath.Glob(root + "/var/*/*")
	assert.Empty(t, left)
}
