//go:build unix

package commands_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// inRepository is inCompany, with a workspace that has one commit and further flags.
func inRepository(t *testing.T, flags ...string) (shell, *harness.Company) {
	s, c := inCompany(t)
	c.Write("a.txt", "one\n")
	harness.Git(t, c.Dir, "init", "-b", "main")
	harness.Git(t, c.Dir, "add", ".")
	harness.Git(t, c.Dir, "commit", "-m", "First")
	if len(flags) > 0 {
		s.ok(append([]string{"workspace", "edit", "."}, flags...)...)
	}
	return s, c
}

// outside returns a file that is in no workspace, and shell that waits for it.
func outside(t *testing.T) (file, gate string) {
	file = filepath.Join(harness.TempDir(t), "go")
	return file, `until [ -e '` + file + `' ]; do sleep 0.02; done; `
}

func requireInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		_, rest, found = strings.Cut(rest, part)
		require.True(t, found, "%q does not come next in:\n%s", part, text)
	}
}

func TestRunFollowsWorkThroughItsReviewAndAcceptWaitsForTheMerge(t *testing.T) {
	open, gate := outside(t)
	s, c := inRepository(t, "--isolation", "worktree", "--setup-command", "test -e .env", "--copy-files", ".env", "--check-command", "echo checking; "+gate+"true")
	c.Write(".env", "A=1\n")
	c.Script(`printf %s "$AGENTCO_TOKEN" > '`+open+`.token'; echo judging; `+gate+`rm '`+open+`'`, fields{"name": "Rex"})
	c.Script(`printf 'two\033]0;hidden\007\n' >> a.txt; printf '\0' > 'b ö.bin'; mkdir big; seq 100000 > big/n; echo Added two.`)
	run := s.background("run", "add two", "--reviewer", "rex", "--criterion", "It says two, once", "--criterion-command", "grep two a.txt")
	run.says("judging")
	token, err := os.ReadFile(open + ".token")
	require.NoError(t, err)
	harness.Post[model.Review](c.As(string(token)), "/runs/"+*c.Task("ACME-1").CheckoutRunID+"/verdicts",
		fields{"verdicts": []fields{{"number": 1, "passed": true, "evidence": "\x1b[2JSeen."}}})
	require.NoError(t, os.WriteFile(open, nil, 0o600))
	verdicts := "1. passed (Rex): It says two, once\n   │ Seen.\n2. passed: $ grep two a.txt"
	requireInOrder(t, run.exits(0).Stderr, "goes to Ada", "set-up command started on ACME-1: test -e .env", "Ada started", "started on ACME-1: grep two a.txt",
		"Rex started to review", verdicts, "ACME-1 is in review.", "agentco task accept ACME-1")
	requireHas(t, s.ok("task", "show", "acme-1"), "agentco/acme-1", "Submitted by Ada", "│ Added two.", verdicts)
	requireHas(t, s.ok("task", "reviews", "acme-1"), verdicts)
	requireHas(t, s.ok("workspace", "worktrees", "."), "ACME-1", "agentco/acme-1")
	requireHas(t, s.ok("task", "diff", "acme-1"), "3 files, +100001 -0", "+two␛]0;hidden␇\n", "b ö.bin (added)\nA binary file", "big/n (added)\nThis change is too large")
	require.Subset(t, s.json("task", "diff", "acme-1", "big/")["files"].([]any)[0], fields{"path": "big/n", "tooLarge": true})
	require.NotContains(t, s.ok("task", "diff", "acme-1", "--stat"), "+two")
	requireHas(t, s.exits(1, "task", "diff", "acme-1", "a").Stderr, `no "a"`)
	requireHas(t, s.exits(1, "task", "pr", "acme-1").Stderr, "pull request")

	accept := s.background("task", "accept", "acme-1")
	accept.says("checking")
	c.Kill()
	accept.says("gone away")
	c.Start()
	require.NoError(t, os.WriteFile(open, nil, 0o600))
	require.Equal(t, "checking\nACME-1 is merged into main, and done.\n", accept.exits(0).Stdout)
	require.Contains(t, c.Read("a.txt"), "two")
	require.Subset(t, s.json("task", "accept", "acme-1"), fields{"type": "outcome", "status": "done"})
}

func TestFailedWorkIsSentBackAndReviewedAgain(t *testing.T) {
	s, c := inRepository(t)
	c.Script(`cat > prompt; echo more >> a.txt`)
	printed := s.exits(3, "run", "work", "--criterion", "It reads well", "--criterion-command", "echo too short; test $(wc -l < a.txt) -gt 2")
	requireHas(t, printed.Stderr, "2. FAILED: $ echo", "│ too short", "agentco task send-back ACME-1")
	s.ok("task", "comment", "acme-1", "Not this", "--path", "a.txt", "--line", "2", "--quote", "more")
	requireHas(t, s.exits(0, "task", "send-back", "acme-1", "-m", "One more line", "--follow").Stderr, "undecided", "1. not judged", "2. passed")
	requireHas(t, c.Read("prompt"), "One more line", "Not this", "a.txt")

	require.Equal(t, []any{fields{"command": "false"}, fields{"text": "It reads well"}}, s.json("task", "edit", "acme-1", "--criterion-command", "false")["criteria"])
	requireHas(t, s.exits(3, "task", "review", "acme-1", "--follow").Stderr, "1. FAILED: $ false")
	require.Len(t, s.json("task", "reviews", "acme-1")["items"], 3)
	require.Empty(t, s.json("task", "edit", "acme-1", "--criterion", "", "--criterion-command", "")["criteria"])
	require.Equal(t, "ACME-1 is done.\n", s.ok("task", "accept", "acme-1"))
}

func TestAcceptSaysWhyItDidNotMerge(t *testing.T) {
	s, c := inRepository(t, "--isolation", "worktree", "--check-command", "test $(wc -l < a.txt) != 2")
	c.Script(`echo more >> a.txt`)
	s.ok("run", "work")
	requireHas(t, s.exits(3, "task", "accept", "acme-1").Stderr, "check command fails", "went back to its agent")
	requireInOrder(t, s.exits(0, "logs", "-f", "acme-1").Stderr, "was not merged", "goes back to its agent", "Ada started", "ACME-1 is in review.")
	c.Write("a.txt", "mine\n")
	requireHas(t, s.exits(1, "task", "accept", "acme-1").Stderr, "a.txt")
	require.Equal(t, "mine\n", c.Read("a.txt"))
}

func TestRunFollowsACompanyThatSendsBackAndMergesByItself(t *testing.T) {
	s, c := inRepository(t, "--isolation", "worktree", "--check-command", "true")
	s.ok("company", "edit", "acme", "--auto-accept", "--auto-send-back", "--max-rounds", "1")
	c.Script(`echo more >> a.txt`)
	requireInOrder(t, s.exits(0, "run", "work", "--criterion-command", "test $(wc -l < a.txt) -gt 2").Stderr,
		"1. FAILED", "goes back to its agent", "The check command started", "1. passed", "ACME-1 is done.")
	require.Equal(t, "one\nmore\nmore\n", c.Read("a.txt"))
}

func TestOnlyAnAdminGivesAQuickTaskACommand(t *testing.T) {
	s, c := inCompany(t)
	c.Script(`true`)
	writer := c.As(s.json("token", "add", "Writer", "--scope", "write")["token"].(string))
	refusal := writer.Do(http.MethodPost, "/quick-tasks", fields{"prompt": "work", "folder": c.Dir, "criteria": []fields{{"command": "true"}}})
	require.Equal(t, model.Forbidden, refusal.Problem().Code)
	require.Empty(t, s.json("task", "list")["items"])
}

func TestRewindShowsThePathsFirstAndCanBeUndone(t *testing.T) {
	s, c := inRepository(t)
	c.Script(`echo more >> a.txt`)
	s.ok("run", "work", "--criterion-command", "true")
	s.ok("task", "send-back", "acme-1", "--follow")
	requireHas(t, s.exits(2, "task", "rewind", "acme-1").Stdout, "1 work run", "a.txt")
	require.Equal(t, "one\nmore\nmore\n", c.Read("a.txt"))
	s.ok("task", "rewind", "acme-1", "--yes")
	require.Equal(t, "one\nmore\n", c.Read("a.txt"))
	s.ok("task", "rewind", "acme-1", "--yes")
	s.ok("task", "rewind", "acme-1", "--undo")
	s.ok("task", "rewind", "acme-1", "--undo")
	require.Equal(t, "one\nmore\nmore\n", c.Read("a.txt"))

	c.Write("a.txt", "mine\n")
	requireHas(t, s.exits(1, "task", "rewind", "acme-1").Stderr, "someone else has changed a.txt")
	c.Write("a.txt", "one\nmore\nmore\n")
	s.ok("task", "rewind", "acme-1", c.Runs("ACME-1")[3].ID, "--yes")
	require.Equal(t, "one\n", c.Read("a.txt"))
}

func TestAWorkspaceIsClonedFromAURLOrARelativePath(t *testing.T) {
	s, c := inRepository(t)
	for _, source := range [][]string{{"file://" + c.Dir}, {"--repo-url", "."}} {
		added := s.json(append([]string{"workspace", "add"}, source...)...)
		require.NotEqual(t, c.Dir, added["localPath"])
		require.FileExists(t, filepath.Join(added["localPath"].(string), "a.txt"))
	}
}

func TestOperationsAreStartedOnceAwaitedStoppedAndResumed(t *testing.T) {
	s, c := inCompany(t)
	c.Script(`echo working; ` + gate)
	s.ok("task", "add", "One", "--assignee", "ada", "--status", "backlog")
	s.ok("task", "add", "Two", "--assignee", "ada", "--status", "backlog", "--blocked-by", "one")
	start := []string{"task", "start", "one", "two", "--idempotency-key", "night", "--deadline", "2999-01-01 07:00", "-m", "Be brief"}
	first := s.ok(start...)
	require.Equal(t, first, s.ok(start...))
	require.Len(t, s.json("operation", "list")["items"], 2)
	s.exits(2, "task", "start", "one", "--idempotency-key", "day", "--deadline", "1h")
	c.Said("ACME-1", "working")
	requireHas(t, s.exits(1, "task", "start", "one", "--on-busy", "reject").Stderr, "ACME-1 is busy")

	stopped := s.json("operation", "stop", "two")
	require.Equal(t, "stopped", stopped["status"])
	s.exits(3, "operation", "await", stopped["id"].(string))
	require.Equal(t, "running", s.json("operation", "resume", "two", "--deadline", "1h")["status"])
	await := s.background("operation", "await", "one", "two")
	c.Write("go", "")
	require.Equal(t, 2, strings.Count(await.exits(0).Stdout, "has completed"))
	requireHas(t, s.ok("comment", "list", "two"), "Be brief")

	requireHas(t, s.exits(3, "task", "start", "one", "--deadline", "2020-01-01 07:00", "--wait").Stdout, "has failed", "deadline")
	requireHas(t, s.ok("operation", "show", "one"), "failed", "2020-01-01 07:00")
	s.ok("task", "edit", "two", "--criterion-command", "false")
	requireHas(t, s.exits(3, "task", "start", "two", "--wait").Stdout, "has completed", "FAILED")
}
