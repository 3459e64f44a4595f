//go:build unix

package github_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/fakegithub"
	"github.com/agentco/agentco/tests/harness"
)

func TestATaskStartsFromTheUpstreamAndPublishesOnlyItsOwnCommits(t *testing.T) {
	for name, script := range map[string]string{"plain": "true", "merged": "git merge -q --no-edit main", "rebased": "git rebase -q main"} {
		t.Run(name, func(t *testing.T) {
			m := newTeam(t)
			m.configure(fields{"mergeMethod": "merge"})
			m.sh("echo mine > unpushed; git add .; git commit -qm Unpushed")
			m.pushes("main", "touch theirs")
			task, pull := m.opened(`ls > "$SHARED/found"; echo new > new; git add .; git commit -qm "Add new"; ` + script)
			assert.Equal(t, "a.txt\ntheirs\n", m.noted("found"))
			assert.Equal(t, "a.txt new theirs", filesOn(m.repo, branch))
			assert.Len(t, m.history(), 1)
			assert.NotContains(t, m.repo.Git("cat-file", "--batch-all-objects", "--batch"), "mine")
			assert.Equal(t, "main", pull.Base)
			assert.Equal(t, "origin/main", *task.Target)
		})
	}
}

func TestAPullRequestForATaskThatBeganOnUnpushedCommitsLeavesThemOut(t *testing.T) {
	m := newTeam(t)
	m.configure(fields{"delivery": "merge"})
	m.sh("echo mine > unpushed; git add .; git commit -qm Unpushed")
	task := m.rests(m.Assign(m.byTurns("cp a.txt new", "echo more >> new"), fields{"title": "--web $(title)"}), 1, model.TaskInReview)
	m.pushes("main", "touch theirs")
	for range 2 {
		assert.Equal(t, "http://github.localhost/acme/app/pull/1\n", m.Exec(m.Dir, "task", "pr", task.Key, "--draft").Stdout)
	}
	pull := m.onlyPull()
	assert.True(t, pull.Draft)
	assert.Equal(t, []string{"Pat: --web $(title)"}, m.history())

	m.repo.AddStatus(pull.Head(), "other-ci", "error", "It broke.")
	m.delivered(task, 2)
	assert.Contains(t, m.prompt(2), "It broke.")
	assert.Equal(t, "a.txt new theirs", filesOn(m.repo, branch))
	assert.Equal(t, []string{"Pat: --web $(title)", "Pat: Follow up on the pull request"}, m.history())
	assert.NotContains(t, m.repo.Git("cat-file", "--batch-all-objects", "--batch"), "mine")
}

func TestABranchThatTheRemoteLacksGivesWayToItsDefaultUnlessItIsNamed(t *testing.T) {
	m := newTeam(t)
	m.sh("git push -q origin main:release; git update-ref -d refs/remotes/origin/release; git checkout -qb idea; touch idea; git add .; git commit -qm Idea")
	_, pull := m.opened("touch new")
	assert.Equal(t, "main", pull.Base)
	assert.Equal(t, "a.txt new", filesOn(m.repo, branch))

	agent := m.Script("touch other")
	m.accept(m.rests(m.Assign(agent, fields{"baseBranch": "release"}), 1, model.TaskInReview))
	assert.Equal(t, "release", m.repo.Pulls()[1].Base)
	assert.Contains(t, *m.rests(m.Assign(agent, fields{"baseBranch": "idea"}), 1, model.TaskBlocked).BlockedReason, "origin has no branch idea")
}

func TestAForkIsPushedToAndItsUpstreamFetchedFrom(t *testing.T) {
	for name, setUp := range map[string]string{
		"pushDefault": "git remote add mine $FORK; git config remote.pushDefault mine",
		"pushurl":     "git remote set-url --push origin $FORK",
		"upstream":    "git remote rename origin upstream; git remote add origin $FORK",
		"gh":          "git remote add upstream $(git remote get-url origin); git remote set-url origin $FORK; git config remote.upstream.gh-resolved base",
	} {
		t.Run(name, func(t *testing.T) {
			m := teamOn(t, fakegithub.Host, []string{"acme"})
			fork := m.github.AddRepository("pat/app", fakegithub.Person)
			m.sh("FORK=" + fork.URL + "; git push -q $FORK main; " + setUp)
			m.pushes("main", "touch theirs")
			task, pull := m.opened("touch new", "touch more")
			pull.Review("acme", "COMMENTED", "Add more.")
			m.delivered(task, 2)
			assert.Equal(t, "a.txt more new theirs", filesOn(fork, branch))
			assert.Empty(t, m.repo.Tip(branch))
			pull.Merge()
			m.until(task, "to be done", func(task model.Task) bool { return task.Status == model.TaskDone })
		})
	}
}

func TestAnEnterpriseHostWorksAsItDoesInGH(t *testing.T) {
	m := teamOn(t, fakegithub.EnterpriseHost, []string{fakegithub.Person})
	m.configure(fields{"draftPullRequests": true})
	assert.JSONEq(t, `{"repository":"ghe.example.com/acme/app","gh":true}`, string(m.Do(http.MethodGet, "/workspaces/"+m.Workspace.ID+"/remote", nil).Body))
	task, pull := m.opened("touch new")
	assert.Equal(t, "https://ghe.example.com/acme/app/pull/1", *task.PullRequestURL)
	assert.True(t, task.PullRequest.Draft)
	pull.Merge()
	m.until(task, "to be done", func(task model.Task) bool { return task.Status == model.TaskDone })
	assert.Len(t, m.github.Requests("201 POST ghe.example.com/api/v3/repos/acme/app/pulls"), 1)
}

func TestAColleaguesBranchOfTheSameNameIsLeftAlone(t *testing.T) {
	m := newTeam(t)
	m.sh("git push -q origin main:refs/heads/" + branch)
	_, pull := m.opened("touch new")
	assert.Equal(t, branch+"-2", pull.Branch)
	assert.Equal(t, m.repo.Tip("main"), m.repo.Tip(branch))
}

func TestAnotherHostGetsTheBranchWithItsLFSFilesAfterThePushHook(t *testing.T) {
	m := newTeam(t)
	elsewhere := filepath.Join(m.shared, "elsewhere.git")
	m.sh(`git init -q --bare ` + elsewhere + `; git remote set-url origin file://` + elsewhere + `; git lfs install --local > /dev/null; git lfs track '*.bin'
		git add .; git commit -qm Track; git push -q origin main
		echo 'test ! -e wrong || { echo "wrong is there"; exit 1; }' >> .git/hooks/pre-push
		sed -i '1a tee "$SHARED/hook-input" > /dev/null; echo "$1 $(git rev-parse HEAD)" >> "$SHARED/hook-input"' .git/hooks/pre-push`)
	task := m.rests(m.Assign(m.byTurns("echo large > data.bin; touch wrong", "rm wrong")), 1, model.TaskInReview)
	m.accept(task)
	m.rests(task, 2, model.TaskInReview)
	assert.Contains(t, m.prompt(2), "wrong is there")
	assert.Equal(t, "* main", m.sh("git -C "+elsewhere+" symbolic-ref HEAD refs/heads/main; git -C "+elsewhere+" branch"))

	result := m.Exec(m.Dir, "task", "accept", task.Key)
	assert.Contains(t, result.Stdout, "The branch agentco/acme-1 is pushed to origin. Open a pull request for it into main")
	pushed := m.sh("git -C " + elsewhere + " rev-parse " + branch)
	assert.Equal(t, "refs/heads/"+branch+" "+pushed+" refs/heads/"+branch+" "+strings.Repeat("0", 40)+"\norigin "+pushed+"\n", m.noted("hook-input"))
	assert.Equal(t, "large", m.sh("cat "+elsewhere+"/lfs/objects/*/*/*"))
	assert.Len(t, m.inbox().ToReview, 1)
	assert.Empty(t, m.github.Requests("api."))
}

func TestWithoutGHTheBranchIsPushedAndWithItThePullRequestFollows(t *testing.T) {
	m := newTeam(t)
	m.sh("rm " + m.tools + "/gh; git config url." + m.repo.Dir + ".insteadOf " + m.repo.URL)
	task := m.accept(m.rests(m.Assign(m.byTurns("touch new")), 1, model.TaskInReview))
	assert.Equal(t, "a.txt new", filesOn(m.repo, branch))
	assert.Contains(t, task.PullRequest.LeftToDo, `install GitHub's gh, and run "agentco task pr ACME-1". https://github.localhost/acme/app/compare/main...acme:agentco/acme-1`)
	assert.True(t, task.PullRequest.NeedsYou)

	install(t, m.tools, "gh")
	m.delivered(m.accept(task), 1)
	assert.Equal(t, m.repo.Tip(branch), m.onlyPull().Head())
	assert.Len(t, m.history(), 1)
}

func TestSecretsStayOutOfAPullRequestAndGHsTokenFromAgents(t *testing.T) {
	const secret = "sk-live-0123456789abcdefghij"
	m := newTeam(t, "DEPLOY_TOKEN="+secret, "GH_TOKEN="+fakegithub.Token, "GH_ENTERPRISE_TOKEN="+fakegithub.Token)
	m.github.SignIn("an-old-one")
	m.configure(fields{"mergeMethod": "rebase", "checkCommand": `env > "$SHARED/check-env"`})
	agent := m.byTurns(`env > "$SHARED/env"; echo $DEPLOY_TOKEN > key; git add .; git commit -qm "Add a key"`,
		`git rm -q key; touch new; git add .; git commit -qm "Drop it"; `+submits(`{"summary":"x","pullRequestTitle":"$DEPLOY_TOKEN","pullRequestBody":"It is $DEPLOY_TOKEN"}`))
	task := m.rests(m.Assign(agent, fields{"criteria": []fields{{"command": "echo $DEPLOY_TOKEN"}}}), 1, model.TaskInReview)
	assert.Contains(t, m.Do(http.MethodPost, "/tasks/"+task.ID+"/accept", nil).Problem().Detail, "was not pushed, since its work has a secret: DEPLOY_TOKEN in key")
	harness.Post[any](m, "/tasks/"+task.ID+"/send-back", nil)
	m.accept(m.rests(task, 2, model.TaskInReview))

	title, body := m.onlyPull().Text()
	assert.Contains(t, body, "It is [DEPLOY_TOKEN removed]")
	assert.NotContains(t, title+body+m.repo.Git("cat-file", "--batch-all-objects", "--batch"), secret)
	assert.Contains(t, m.noted("check-env"), "SHARED=")
	assert.NotContains(t, m.noted("env")+m.noted("check-env"), fakegithub.Token)
}

func TestOfflineATaskStartsFromTheLastFetchAndIsPushedWhenTheOutageHasPassed(t *testing.T) {
	m := newTeam(t)
	m.pushes("main", "touch theirs")
	m.github.Intercept(failsWith(http.StatusServiceUnavailable))
	task := m.rests(m.Assign(m.byTurns(`ls > "$SHARED/found"; touch new`)), 1, model.TaskInReview)
	assert.Equal(t, "a.txt\n", m.noted("found"))
	assert.Contains(t, m.said(task), "origin/main could not be fetched, so ACME-1 starts from its last fetch")

	m.accept(task)
	m.until(task, "to wait", func(task model.Task) bool { return model.OrZero(task.Waiting).For == model.WaitRemote })
	assert.Empty(t, m.inbox().ToReview)
	// The push then arrives, and its answer does not.
	var cut atomic.Bool
	m.github.Intercept(func(w http.ResponseWriter, r *http.Request, serve func(http.ResponseWriter)) bool {
		if !strings.HasSuffix(r.URL.Path, "/git-receive-pack") || cut.Swap(true) {
			return false
		}
		serve(httptest.NewRecorder())
		w.WriteHeader(http.StatusBadGateway)
		return true
	})
	m.delivered(task, 1)
	assert.Equal(t, branch, m.onlyPull().Branch)
	assert.Equal(t, "a.txt new theirs", filesOn(m.repo, branch))
	assert.Len(t, m.history(), 1)
}

func failsWith(status int) fakegithub.Interceptor {
	return func(w http.ResponseWriter, _ *http.Request, _ func(http.ResponseWriter)) bool {
		w.WriteHeader(status)
		return true
	}
}

func TestAPushThatTheRemoteRejectsIsThePersonsToMend(t *testing.T) {
	m := newTeam(t)
	require.NoError(t, os.WriteFile(filepath.Join(m.repo.Dir, "hooks", "pre-receive"), []byte("#!/bin/sh\necho GH013: Repository rule violations found; exit 1\n"), 0o700))
	task := m.rests(m.Assign(m.byTurns("touch new")), 1, model.TaskInReview)
	assert.Regexp(t, "ACME-1 was not pushed: .*GH013", m.Do(http.MethodPost, "/tasks/"+task.ID+"/accept?wait=100", nil).Problem().Detail)
	assert.Len(t, m.inbox().ToReview, 1)
}

func TestSubtasksReachGitHubAsOnePullRequest(t *testing.T) {
	m := newTeam(t)
	m.pushes("main", "touch theirs")
	helper := m.Script("touch part")
	agent := m.byTurns(`curl -fsS "$AGENTCO_URL/api/v1/companies/$AGENTCO_COMPANY_ID/tasks" -H "Authorization: Bearer $AGENTCO_TOKEN" -H 'Content-Type: application/json' `+
		`-d '{"title":"Part","assigneeAgentId":"`+helper.ID+`","parentId":"'$AGENTCO_TASK_ID'"}'`, "touch whole")
	m.accept(m.rests(m.Assign(agent), 2, model.TaskInReview))
	assert.Equal(t, "a.txt part theirs whole", filesOn(m.repo, m.onlyPull().Branch))
}

func TestPullRequestsTakeWorktrees(t *testing.T) {
	m := newTeam(t)
	assert.Equal(t, model.IsolationWorktree, m.Workspace.Isolation)
	assert.Contains(t, m.Do(http.MethodPatch, "/workspaces/"+m.Workspace.ID, fields{"isolation": "shared"}).Problem().Detail, "Set delivery to merge too")
	m.sh("git remote remove origin")
	assert.Contains(t, *m.rests(m.Assign(m.Script("true")), 0, model.TaskBlocked).BlockedReason, "has no remote to take a pull request")
}

func TestARemoteMayHaveTheOldNameOfItsRepository(t *testing.T) {
	m := newTeam(t)
	m.repo.Transfer("newco/app")
	task, _ := m.opened("touch new")
	assert.Equal(t, "http://github.localhost/newco/app/pull/1", *task.PullRequestURL)
}
