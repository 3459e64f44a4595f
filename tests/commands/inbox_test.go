//go:build unix

package commands_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestTheInboxsCommandsWorkAsPrinted(t *testing.T) {
	s, c := inCompany(t)
	// paste runs the inbox's command that starts with some words.
	paste := func(start string) {
		var command string
		harness.Until(t, "the inbox to offer "+start, func() bool {
			command = regexp.MustCompile(`(?m)^  agentco ` + start + `.*$`).FindString(s.ok("inbox"))
			return command != ""
		})
		require.NotContains(t, command, "|")
		s.ok(strings.Fields(strings.ReplaceAll(command, "AGENT", "Rex"))[1:]...)
	}
	becomes := func(key string, status model.TaskStatus) {
		harness.Until(t, key+" to be "+string(status), func() bool { return c.Task(key).Status == status })
	}
	s.ok("agent", "add", "Ada", "--workspace", ".", "--", "sh", "-c", "exit 1")
	s.ok("agent", "add", "Rex", "--workspace", ".", "--", "sh", "-c", "true")
	s.ok("company", "add", "Beta")
	s.ok("agent", "add", "Ada", "--company", "Beta", "--", "sh", "-c", "true")

	s.ok("agent", "pause", "Ada", "--company", "Acme")
	s.ok("task", "add", "Fails", "--assignee", "Ada", "--company", "Acme")
	paste("agent resume")
	becomes("ACME-1", model.TaskBlocked)

	s.ok("agent", "terminate", "Ada", "--company", "Acme")
	paste("task resume")
	becomes("ACME-1", model.TaskDone)

	s.ok("budget", "set", "--agent", "Rex", "--tokens", "0", "--company", "Acme")
	s.ok("task", "add", "Over budget", "--assignee", "Rex", "--company", "Acme")
	paste("approval deny")
	paste("budget set")
	becomes("ACME-2", model.TaskDone)

	s.ok("task", "add", "Nobody's", "--status", "in_review", "--company", "Acme")
	paste("task send-back")
	becomes("ACME-3", model.TaskDone)
}

func TestARunReadsTheInboxOfItsOwnCompany(t *testing.T) {
	s, c := inCompany(t)
	s.ok("agent", "add", "Rex", "--", "sh", "-c", "echo In private.")
	s.ok("message", "send", "@Rex", "Hello.")
	harness.Until(t, "the reply", func() bool { return strings.Contains(s.ok("inbox"), "In private.") })
	s.ok("task", "add", "Ours", "--status", "todo")
	s.ok("company", "add", "Beta")
	s.ok("task", "add", "Theirs", "--status", "todo", "--company", "Beta")

	s.ok("agent", "add", "Ada", "--company", "Acme", "--workspace", ".", "--", "sh", "-c", `"$0" inbox > seen`, harness.Binary)
	s.ok("task", "add", "Look", "--assignee", "Ada", "--company", "Acme")
	harness.Until(t, "the run to end", func() bool {
		return slices.Contains([]model.TaskStatus{model.TaskDone, model.TaskBlocked}, c.Task("ACME-2").Status)
	})
	require.Empty(t, model.OrZero(c.Task("ACME-2").BlockedReason))
	seen, err := os.ReadFile(filepath.Join(s.dir, "seen"))
	require.NoError(t, err)
	require.Contains(t, string(seen), "Ours")
	require.NotRegexp(t, "Theirs|In private", string(seen))
}
