//go:build unix

package rest_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/quickstart"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestAFolderGetsWorktreesOnlyIfTheyWouldHaveItsFiles(t *testing.T) {
	app, top := harness.Start(t), harness.TempDir(t)
	isolationOf := func(dir string) model.Isolation {
		return harness.Get[quickstart.FolderDefaults](app, "/folder-defaults?localPath="+url.QueryEscape(dir)).Isolation
	}
	tracked, untracked := filepath.Join(top, "tracked"), filepath.Join(top, "untracked")
	for _, dir := range []string{tracked, untracked} {
		require.NoError(t, os.Mkdir(dir, 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(dir, "file"), nil, 0o600))
	}
	require.Equal(t, model.IsolationShared, isolationOf(top), "without git")

	harness.Git(t, top, "init", "-q")
	require.Equal(t, model.IsolationShared, isolationOf(top), "before the first commit")

	harness.Git(t, top, "add", "tracked")
	harness.Git(t, top, "commit", "-qm", "Begin")
	require.Equal(t, model.IsolationWorktree, isolationOf(top))
	require.Equal(t, model.IsolationWorktree, isolationOf(tracked))
	require.Equal(t, model.IsolationShared, isolationOf(untracked))
}

func TestAQuickCompanyIsMadeWholeAndOnceOrNotAtAll(t *testing.T) {
	tools := harness.TempDir(t)
	require.NoError(t, os.WriteFile(filepath.Join(tools, "gh"), []byte("#!/bin/sh\necho 'no such issue' >&2; exit 1\n"), 0o700))
	app, dir := harness.Start(t, harness.Path(tools)), harness.TempDir(t)
	body := func(prompt string) fields {
		return fields{"localPath": dir, "prompt": prompt, "command": []string{"sh", "-c", "echo Done"}}
	}

	refused := app.Do(http.MethodPost, "/quick-companies", body("https://github.com/acme/shop/issues/1"))
	require.Equal(t, model.Conflict, refused.Problem().Code)
	require.Contains(t, refused.Problem().Detail, "acme/shop#1 cannot be read")
	require.Empty(t, harness.List[model.Company](app, "/companies"))

	for range 2 {
		request := app.Request(http.MethodPost, "/quick-companies", body("Say hello"))
		request.Header.Set("Idempotency-Key", "first-start")
		require.Equal(t, http.StatusCreated, app.Send(request).Status)
	}
	companies := harness.List[model.Company](app, "/companies")
	require.Len(t, companies, 1)
	tasks := harness.List[model.Task](app, "/companies/"+companies[0].ID+"/tasks")
	require.Len(t, tasks, 1)
	app.Settled(tasks[0].ID, model.TaskDone)

	idle := harness.Post[quickstart.CompanyResult](app, "/quick-companies", fields{"localPath": dir, "name": "Later"})
	require.Nil(t, idle.Task, "without a task, no CLI has to be ready")
	require.Len(t, harness.List[model.Agent](app, "/companies/"+idle.Company.ID+"/agents"), 1)
}
