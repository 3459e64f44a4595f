//go:build unix

package reviews_test

import (
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestAFailingCheckOfASharedFolderGoesBackToTheAgent(t *testing.T) {
	for name, open := range map[string]func(*testing.T) *studio{"outside git": plain, "in git": func(t *testing.T) *studio { return inGit(t, "shared") }} {
		t.Run(name, func(t *testing.T) {
			s := open(t)
			s.configure(fields{"checkCommand": "test -e fixed || { echo not yet; exit 1; }"})
			task := s.rests(s.Assign(s.Script(keepsPrompt+"if [ -e tried ]; then touch fixed; fi; touch tried")), model.TaskDone)
			require.Equal(t, "work check check work check", s.steps(task))
			require.Contains(t, s.noted("prompt"), "Exit status 1.")
			require.FileExists(t, s.Dir+"/fixed")
			s.RequireHealthy()
		})
	}
}

func TestWorkInASharedFolderIsNotDoneUntilItsCheckPasses(t *testing.T) {
	s := inGit(t, "shared")
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"maxRounds": 1})
	s.configure(fields{"checkCommand": "test -e fixed"})
	task := s.rests(s.Assign(s.Script("true")), model.TaskBlocked)
	require.Contains(t, *task.BlockedReason, "check command fails")

	s.must(task, "accept", nil)
	s.rests(task, model.TaskBlocked)
	s.Write("fixed", "")
	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
	require.Equal(t, "work check check work check check check check check", s.steps(task))
}

func TestTheCheckKeepsTheSharedFolderAndTheReviewDoesNot(t *testing.T) {
	s := inGit(t, "shared")
	s.configure(fields{"setupCommand": "touch built", "checkCommand": holds("checking")})
	task := s.Assign(s.Script(holds("working")), commands(holds("judging")+"test -e built"))
	s.held(task, "working")
	next := s.Assign(s.Script("true"), fields{"priority": "urgent"})
	s.release("working")
	s.held(task, "checking")
	require.Equal(t, "The folder is held by the check of ACME-1.", s.Task(next.ID).Waiting.Text)
	require.Empty(t, s.Runs(next.ID))

	s.release("checking")
	s.rests(next, model.TaskDone)
	s.release("judging")
	require.Equal(t, model.ReviewPassed, *s.rests(task, model.TaskInReview).ReviewStatus)
	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
	require.Equal(t, "setup work check setup criterion", s.steps(task))
}

func TestAStoppedCheckIsResumedWithoutRedoingTheWork(t *testing.T) {
	s := plain(t)
	s.configure(fields{"checkCommand": holds("checking")})
	task := s.Assign(s.Script("true"))
	s.held(task, "checking")
	s.must(task, "stop", nil)
	s.rests(task, model.TaskInReview)
	s.release("checking")
	s.must(task, "resume", nil)
	s.rests(task, model.TaskDone)
	require.Equal(t, "work check check", s.steps(task))
}

func TestASharedFolderIsSetUpOnceForEachCommand(t *testing.T) {
	s := plain(t)
	s.configure(fields{"setupCommand": "exit 4"})
	agent := s.Script("test -e log")
	first := s.rests(s.Assign(agent), model.TaskBlocked)

	s.configure(fields{"setupCommand": "echo one >> log"})
	s.must(first, "resume", nil)
	s.rests(first, model.TaskDone)
	s.configure(fields{"name": "Renamed"})
	s.rests(s.Assign(agent), model.TaskDone)
	s.configure(fields{"setupCommand": "echo two >> log"})
	s.rests(s.Assign(agent), model.TaskDone)
	require.Equal(t, "one\ntwo\n", s.Read("log"))
}

func TestARepositoryIsAcceptedOnlyForAFolderThatHoldsIt(t *testing.T) {
	s := inGit(t, "shared")
	s.git("branch", "old")
	s.Write("a.txt", "two\n")
	s.commit()
	add := func(body fields) harness.Response { return s.Do(http.MethodPost, s.Path("workspaces"), body) }
	s.release("notes.txt")
	requireRefusal(t, add(fields{"repoUrl": s.Dir, "localPath": s.shared}), model.Invalid, "has other files in it")
	require.NoDirExists(t, filepath.Join(s.shared, ".git"))
	requireRefusal(t, add(fields{"repoRef": "old", "localPath": s.Dir}), model.Invalid, "no repository to clone it from")

	empty := harness.TempDir(t)
	later := "/workspaces/" + s.AddWorkspace(empty).ID
	harness.Patch[model.Workspace](s, later, fields{"repoUrl": s.Dir, "repoRef": "main"})
	require.FileExists(t, filepath.Join(empty, "a.txt"))
	requireRefusal(t, s.Do(http.MethodPatch, later, fields{"repoRef": "old"}), model.Invalid, "old is not checked out")
	requireRefusal(t, s.Do(http.MethodPatch, later, fields{"repoUrl": s.shared}), model.Invalid, "another repository")
	requireRefusal(t, s.Do(http.MethodPatch, later, fields{"localPath": s.shared}), model.Invalid, "has other files in it")
	require.Empty(t, harness.Patch[model.Workspace](s, later, fields{"repoUrl": ""}).RepoRef)

	again := harness.Post[model.Workspace](s, s.Path("workspaces"), fields{"repoUrl": s.Dir + "/", "repoRef": "main", "localPath": empty})
	require.Equal(t, empty, again.LocalPath)
}
