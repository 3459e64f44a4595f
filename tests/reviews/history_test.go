//go:build unix

package reviews_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func (s *studio) hook(name, script string) {
	s.sh("cat > .git/hooks/" + name + " <<'END'\n#!/bin/sh\n" + script + "\nEND\nchmod +x .git/hooks/" + name)
}

func TestTaskBecomesOneCommitOfThePersonsWithTheAgentsMessageOrTheirs(t *testing.T) {
	s := asPerson(t)
	ada := s.Script(keepsPrompt+`touch $AGENTCO_TASK_ID; git add .; git commit -qm wip; echo more > $AGENTCO_TASK_ID; `+
		submits(`{"summary":"Done.","commitMessage":"feat: add it\\n\\nIt was missing."}`), fields{"name": "Ada"})
	first, second := s.rests(s.Assign(ada), model.TaskInReview), s.rests(s.Assign(ada), model.TaskInReview)
	require.Contains(t, s.noted("prompt"), "- A change of the user's", "the agent is shown the repository's style")
	require.Equal(t, "feat: add it\n\nIt was missing.", harness.Get[folders.Diff](s, "/tasks/"+first.ID+"/diff").CommitMessage)

	s.must(first, "accept", nil)
	require.Equal(t, s.git("rev-parse", "main"), *s.rests(first, model.TaskDone).MergeCommit)
	require.Equal(t, "Pat Pat\nfeat: add it\n\nIt was missing.\n\nAgentco-Agent: Ada\nAgentco-Task: ACME-1", s.git("log", "-1", "--format=%an %cn%n%B"))
	require.Zero(t, s.Exec(s.Dir, "task", "accept", second.Key, "-m", "fix: $(mine)").Code)
	require.Equal(t, "fix: $(mine)\nfeat: add it\nA change of the user's", s.git("log", "--format=%s"))

	s.configure(fields{"mergeMethod": "merge"})
	s.must(s.rests(s.Assign(ada), model.TaskInReview), "accept", nil)
	require.Equal(t, "feat: add it\nwip", s.git("log", "--format=%s", "main^..main^2"))
	requireRefusal(t, s.Do(http.MethodPatch, "/workspaces/"+s.Workspace.ID, fields{"mergeMethod": "octopus"}), model.Invalid, "squash")
}

func TestCommitHooksRunOnWhatLandsAndTheirFailureGoesBack(t *testing.T) {
	s := asPerson(t)
	s.Write(".env", "copied\n")
	s.configure(fields{"setupCommand": "touch linter", "checkCommand": "grep -x FORMATTED new", "copyFiles": []string{".env"}})
	task := s.Assign(s.Script(keepsPrompt + byTurn("echo formatted > new", submits(`{"summary":"Done.","commitMessage":"feat: new"}`))))
	s.rests(task, model.TaskInReview)
	s.hook("pre-commit", `test -e linter && test "$(git diff --cached --name-only)" = new && echo FORMATTED > new && git add -Af`)
	s.hook("commit-msg", `grep -q '^feat: ' "$1" || { echo Name a type.; exit 1; }; echo 'Change-Id: I1' >> "$1"`)

	s.must(task, "accept", nil)
	require.Equal(t, 1, s.rests(task, model.TaskInReview).Rounds)
	require.Contains(t, s.noted("prompt"), "Name a type.")
	require.Equal(t, ".gitignore a.txt", s.filesOn("main"))

	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
	require.Equal(t, "setup work setup hooks work setup hooks check", s.steps(task))
	require.Equal(t, ".gitignore a.txt new", s.filesOn("main"))
	require.Equal(t, "FORMATTED\n", s.Read("new"))
	require.Regexp(t, `^feat: new\n\nAgentco-Agent: .*\nAgentco-Task: ACME-1\nChange-Id: I1$`, s.git("log", "-1", "--format=%B"))
	harness.Until(t, "the worktree to go", func() bool { return len(s.worktrees()) == 0 })
}

func TestCommitIsSignedAndASignerThatNeedsThePersonWaitsForThem(t *testing.T) {
	s := asPerson(t)
	s.configure(fields{"mergeMethod": "rebase"})
	task := s.rests(s.Assign(s.Script("touch one; git add .; git commit -qm One; touch two")), model.TaskInReview)
	s.sh(`ssh-keygen -q -t ed25519 -N dummy-passphrase -f ~/key; echo "pat@example.com $(cat ~/key.pub)" > ~/signers
		git config commit.gpgSign true; git config gpg.format ssh; git config user.signingKey ~/key; git config gpg.ssh.allowedSignersFile ~/signers`)

	requireRefusal(t, s.act(task, "accept?wait=100", nil), model.Conflict, "unlock your signing key")
	require.Zero(t, s.rests(task, model.TaskInReview).Rounds)
	require.Equal(t, "work", s.steps(task))

	s.sh(`ssh-keygen -q -p -P dummy-passphrase -N '' -f ~/key`)
	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
	require.Equal(t, "G\nG\nN", s.sh("git log --format=%G?"))
}

func TestRevertTakesATaskBackWithANewCommit(t *testing.T) {
	s := asPerson(t)
	s.configure(fields{"mergeMethod": "rebase"})
	task := s.rests(s.Assign(s.Script("touch one; git add .; git commit -qm One; echo agent > a.txt")), model.TaskInReview)
	requireRefusal(t, s.act(task, "revert", nil), model.Conflict, "merged nothing")
	s.must(task, "accept", nil)
	s.sh("touch later; echo mine > a.txt; git add .; git commit -qm Later")
	requireRefusal(t, s.act(task, "revert", nil), model.Conflict, "conflicts with later changes of main in a.txt")
	s.sh("echo agent > a.txt; git commit -qam Again")
	s.configure(fields{"checkCommand": "test -e one"})
	require.Contains(t, s.Exec(s.Dir, "task", "revert", task.Key).Stderr, "check command fails")
	s.rests(task, model.TaskDone)

	s.configure(fields{"checkCommand": "test -e later"})
	for range 2 {
		require.Zero(t, s.Exec(s.Dir, "task", "revert", task.Key).Code)
	}
	require.Equal(t, s.git("rev-parse", "main"), *s.rests(task, model.TaskCancelled).RevertCommit)
	require.Equal(t, ".gitignore a.txt later", s.filesOn("main"))
	require.Equal(t, "one\n", s.Read("a.txt"))
	require.Equal(t, "6", s.git("rev-list", "--count", "main"))
	require.Empty(t, s.git("status", "--porcelain"))
	s.RequireHealthy()
}

func TestTargetIsFixedWhenTheTaskStarts(t *testing.T) {
	s := asPerson(t)
	s.sh("git branch develop; git checkout -qb release; touch released; git add .; git commit -qm Release; git checkout -q main")
	agent := s.Script("touch $AGENTCO_TASK_ID")
	s.configure(fields{"baseBranch": "develop"})
	tasks := map[string]model.Task{
		"develop": s.rests(s.Assign(agent), model.TaskInReview),
		"release": s.rests(s.Assign(agent, fields{"baseBranch": "release"}), model.TaskInReview),
		"main":    s.rests(s.Assign(agent, fields{"baseBranch": "release"}), model.TaskInReview),
	}
	s.configure(fields{"baseBranch": ""})
	harness.Patch[model.Task](s, "/tasks/"+tasks["main"].ID, fields{"baseBranch": "main"})
	s.sh("git checkout -qb elsewhere")
	for branch, task := range tasks {
		s.must(task, "accept", nil)
		require.Equal(t, branch, *s.rests(task, model.TaskDone).Target)
		require.Equal(t, task.ID, s.git("show", "--format=", "--name-only", branch))
	}
	require.Equal(t, ".gitignore a.txt", s.filesOn("elsewhere"))

	require.Contains(t, *s.rests(s.Assign(agent, fields{"baseBranch": "relase"}), model.TaskBlocked).BlockedReason, `no branch "relase"`)
	s.configure(fields{"isolation": "shared"})
	require.Contains(t, *s.rests(s.Assign(agent, fields{"baseBranch": "release"}), model.TaskBlocked).BlockedReason, "has something else checked out")
}

func TestEveryCommitThatLandsIsThePersonsAndHasPassedTheMessageHook(t *testing.T) {
	s := asPerson(t)
	s.configure(fields{"mergeMethod": "rebase"})
	s.hook("commit-msg", `grep -q '^feat: ' "$1"`)
	commits := func(first string) string {
		return `git config user.name Bot; git config user.email bot@example.com; git reset -q main
			touch one two; git add one; git commit -qnm '` + first + `'; git add two; git commit -qm 'feat: two'; `
	}
	task := s.rests(s.Assign(s.Script(keepsPrompt+byTurn(commits("wip"), commits("feat: one")))), model.TaskInReview)
	for range 2 {
		s.must(s.rests(task, model.TaskInReview), "accept", fields{"message": "feat: mine"})
	}
	require.Contains(t, s.noted("prompt"), "That is about the commit: wip")
	require.Equal(t, "Pat feat: mine\nPat feat: one", s.git("log", "-2", "--format=%an %s"))
}
