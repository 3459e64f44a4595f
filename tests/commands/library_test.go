//go:build unix

package commands_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestARunIsGivenItsSkillsAndAttachmentsAndAddsItsOwn(t *testing.T) {
	s, c := inCompany(t)
	const secret = "sk-0123456789abcdef"
	s.ok("connector", "edit", "process", "--env", "API_KEY="+secret)
	agent := c.Script(`cat > prompt; echo "$AGENTCO_TOKEN" > token; cat "$AGENTCO_FILES/attachments/brief.txt" > seen;
		"$AGENTCO_FILES/skills/greet/again/hello.sh" >> seen; echo ready; ` + gate)
	task := c.Assign(agent, fields{"status": "backlog"})

	require.NoError(t, os.MkdirAll(filepath.Join(c.Dir, "greet", "bin"), 0o700))
	c.Write("greet/SKILL.md", "---\r\nname: greet\r\ndescription: Use when: someone comes\r\n---\r\nRun bin/hello.sh.")
	require.NoError(t, os.WriteFile(filepath.Join(c.Dir, "greet/bin/hello.sh"), []byte("#!/bin/sh\necho hello"), 0o700))
	c.Write("brief.txt", "Be kind. ")
	link := filepath.Join(c.Dir, "greet", "again")
	for _, target := range []string{"../brief.txt", "."} {
		require.NoError(t, os.Symlink(target, link))
		require.Contains(t, s.exits(1, "skill", "add", "greet").Stderr, "is a link to "+target)
		require.NoError(t, os.Remove(link))
	}
	require.NoError(t, os.Symlink("bin", link))
	s.ok("skill", "add", "greet")
	s.ok("skill", "edit", "greet", "--agents", "Ada")
	require.Contains(t, s.ok("skill", "show", "greet"), "again/hello.sh, bin/hello.sh")
	s.ok("attachment", "add", task.Key, "brief.txt")
	s.ok("document", "add", "Plan", "--body", "First")
	s.ok("task", "edit", task.Key, "--status", "todo")

	c.Said(task.ID, "ready")
	require.Equal(t, "Be kind. hello\n", c.Read("seen"))
	require.Regexp(t, `- greet: Use when: someone comes \(/.*/skills/greet/SKILL.md\)\n(?s:.*)/attachments/brief.txt \(9 bytes\)`, c.Read("prompt"))

	run := c.As(strings.TrimSpace(c.Read("token")))
	upload := func(content string, sized bool) harness.Response {
		request := run.Request(http.MethodPost, "/tasks/"+task.Key+"/attachments?name=r%C3%A9%22sum%C3%A9.html", content)
		if request.Header.Set("Idempotency-Key", content[:1]); !sized {
			request.Body, request.ContentLength = io.NopCloser(request.Body), -1
		}
		return run.Send(request)
	}
	large := "<script>\xff\x00" + strings.Repeat("x", api.MaxBody)
	require.Equal(t, http.StatusCreated, upload(large+secret, true).Status)
	require.Equal(t, "true", upload(large+secret, false).Header.Get("Idempotent-Replayed"))
	require.Equal(t, model.Conflict, upload("<other>", true).Problem().Code)
	require.Contains(t, upload(strings.Repeat("y", model.MaxAttachmentBytes+1), false).Problem().Detail, "limit of 25 MB")
	added := harness.List[model.Attachment](run, "/tasks/"+task.ID+"/attachments")
	require.Len(t, added, 2)
	require.Equal(t, "Ada", added[1].AuthorName)
	got := run.Do(http.MethodGet, "/attachments/"+added[1].ID+"/content", nil)
	tail, whole := strings.CutPrefix(string(got.Body), large)
	require.True(t, whole)
	require.Equal(t, "[API_KEY removed]", tail)
	require.Equal(t, "attachment; filename*=utf-8''r%C3%A9_sum%C3%A9.html", got.Header.Get("Content-Disposition"))
	require.Equal(t, "application/octet-stream", got.Header.Get("Content-Type"))

	document := "/documents/" + harness.List[model.DocumentHead](run, c.Path("documents"))[0].ID
	require.Equal(t, "Second [API_KEY removed]", harness.Patch[model.Document](run, document, fields{"body": "Second " + secret}).Body)
	for _, path := range []string{document, "/attachments/" + added[0].ID} {
		require.Equal(t, http.StatusForbidden, run.Do(http.MethodDelete, path, nil).Status)
	}
	c.Write("go", "")
	c.Settled(task.ID, model.TaskDone)

	require.Contains(t, s.exits(1, "document", "edit", "plan", "--body", "Mine", "--base-version", "1").Stderr, "saved by Ada")
	require.Contains(t, s.ok("document", "diff", "Plan"), "-First\n+Second")
	require.Equal(t, "Plan is at version 3.\n", s.ok("document", "restore", "Plan", "1"))
	require.Equal(t, "First\n", s.ok("document", "show", "Plan"))
	require.Regexp(t, `\n2 .* Ada `, s.ok("document", "versions", "Plan"))
	require.Regexp(t, `attachment +ACME-1 brief.txt +Be kind`, s.ok("search", "kind"))
	require.Contains(t, s.exits(1, "attachment", "get", task.Key, "brief.txt").Stderr, "here already")
	require.Equal(t, "Be kind. ", s.ok("attachment", "get", task.Key, "brief.txt", "-o", "-"))
	require.Contains(t, s.exits(1, "digest", "soon").Stderr, "is not a date")
	s.ok("attachment", "remove", task.Key, "brief.txt")
	s.ok("document", "remove", "Plan", "--yes")
	s.ok("skill", "remove", "greet", "--yes")
	require.Empty(t, s.json("search", "kind")["items"])
	c.RequireHealthy()
}
