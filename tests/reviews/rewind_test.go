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

// twice runs a task two times, each of which changes a.txt and adds a file.
func (s *studio) twice(want model.TaskStatus) (task model.Task, first, second model.Run) {
	task = s.Assign(s.Script(keepsPrompt + `n=$(wc -l < a.txt); echo run $n >> a.txt; touch file-$n; echo said-$n`))
	s.rests(task, want)
	harness.Patch[model.Task](s, "/tasks/"+task.ID, fields{"status": "todo"})
	s.rests(task, want)
	runs := s.Runs(task.ID)
	return task, runs[1], runs[0]
}

func TestCheckpointsTouchNeitherIndexNorBranchesNorStash(t *testing.T) {
	s := inGit(t, "shared")
	s.Write("a.txt", "stashed\n")
	s.git("stash")
	s.Write("staged", "")
	s.git("add", "staged")
	s.Write("users-own", "")
	state := func() string {
		return s.Read(".git/index") + s.Read(".git/HEAD") + s.git("for-each-ref", "refs/heads", "refs/stash", "refs/tags")
	}
	before := state()
	task, _, _ := s.twice(model.TaskDone)
	require.Equal(t, before, state())
	require.Equal(t, []string{"modified a.txt", "added file-1", "added file-2"}, s.diff(task), "the user's own changes are not the task's")
}

func TestRewindTakesBackFilesAndTranscriptAndCanBeUndone(t *testing.T) {
	s := inGit(t, "shared")
	task, first, second := s.twice(model.TaskDone)
	s.Write("users-own", "mine\n")
	plan := harness.Get[folders.RewindPlan](s, "/runs/"+second.ID+"/rewind")
	require.Equal(t, []string{"modified a.txt", "deleted file-2"}, []string{plan.Files[0].Status + " " + plan.Files[0].Path, plan.Files[1].Status + " " + plan.Files[1].Path})
	require.FileExists(t, s.Dir+"/file-2")

	rewind := harness.Post[model.Rewind](s, "/runs/"+second.ID+"/rewind", nil)
	require.Equal(t, "one\nrun 1\nmine\n", s.Read("a.txt")+s.Read("users-own"))
	require.NoFileExists(t, s.Dir+"/file-2")
	require.Equal(t, first.ID, s.Settled(task.ID, model.TaskBlocked).ID)
	require.Empty(t, s.History(second.ID))
	require.Len(t, s.Runs(task.ID), 1)

	harness.Post[model.Rewind](s, "/rewinds/"+rewind.ID+"/undo", nil)
	require.Equal(t, "one\nrun 1\nrun 2\n", s.Read("a.txt"))
	require.Equal(t, []string{"said-2"}, s.Texts(s.Settled(task.ID, model.TaskDone).ID))

	rewind = harness.Post[model.Rewind](s, "/runs/"+second.ID+"/rewind", nil)
	s.must(task, "resume", nil)
	again := s.Settled(task.ID, model.TaskDone)
	require.NotEqual(t, second.SessionID, again.SessionID)
	require.Contains(t, s.noted("prompt"), "said-1")
	require.NotContains(t, s.noted("prompt"), "said-2")
	harness.Post[model.Rewind](s, "/rewinds/"+rewind.ID+"/undo", nil)
	require.Equal(t, []string{"said-2"}, s.Texts(s.Settled(task.ID, model.TaskDone).ID))
	requireRefusal(t, s.Do(http.MethodPost, "/rewinds/"+rewind.ID+"/undo", nil), model.Conflict, "undone already")
	s.RequireHealthy()
}

func TestRewindRefusesAFileThatHasChangedSinceAndALiveTask(t *testing.T) {
	s := inGit(t, "shared")
	task, first, _ := s.twice(model.TaskDone)
	s.Write("a.txt", "the user's\n")
	require.Equal(t, []string{"a.txt"}, harness.Get[folders.RewindPlan](s, "/runs/"+first.ID+"/rewind").Conflicts)
	requireRefusal(t, s.Do(http.MethodPost, "/runs/"+first.ID+"/rewind", nil), model.Conflict, "someone else has changed a.txt")
	require.FileExists(t, s.Dir+"/file-1")
	require.Len(t, s.Runs(task.ID), 2)

	s.held(s.Assign(s.Script(holds("working"))), "working")
	requireRefusal(t, s.Do(http.MethodPost, "/runs/"+first.ID+"/rewind", nil), model.Busy, "held by Ada for ACME-2")
}

func TestRewindInAWorktreeChangesWhatIsMerged(t *testing.T) {
	s := inGit(t, "worktree")
	task, first, second := s.twice(model.TaskInReview)
	harness.Post[model.Rewind](s, "/runs/"+second.ID+"/rewind", nil)
	require.Equal(t, []string{"modified a.txt", "added file-1"}, s.diff(task))
	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
	require.Equal(t, "one\nrun 1\n", s.Read("a.txt"))
	requireRefusal(t, s.Do(http.MethodPost, "/runs/"+first.ID+"/rewind", nil), model.Conflict, "has been merged")
}

func TestWorkThatWasSentBackInMidReviewResumesWithItsAgent(t *testing.T) {
	s := inGit(t, "shared")
	agent := s.Script("echo x >> a.txt")
	task := s.Assign(agent, fields{"criteria": []fields{{"command": holds("testing")}}})
	s.held(task, "testing")
	harness.Patch[model.Agent](s, "/agents/"+agent.ID, fields{"status": "paused"})
	s.must(task, "send-back", nil)
	s.must(task, "stop", nil)
	s.rests(task, model.TaskBlocked)

	s.release("testing")
	harness.Patch[model.Agent](s, "/agents/"+agent.ID, fields{"status": "idle"})
	s.must(task, "resume", nil)
	s.rests(task, model.TaskInReview)
	require.Equal(t, "work criterion work criterion", s.steps(task))

	harness.Post[model.Rewind](s, "/runs/"+s.Runs(task.ID)[1].ID+"/rewind", nil)
	s.must(task, "resume", nil)
	s.rests(task, model.TaskInReview)
	require.Equal(t, "one\nx\nx\n", s.Read("a.txt"))
}

func TestUndoOfARewindOfAWaitingTaskSaysSo(t *testing.T) {
	s := inGit(t, "shared")
	task, _, second := s.twice(model.TaskDone)
	harness.Patch[model.Agent](s, "/agents/"+*task.AssigneeAgentID, fields{"status": "paused"})
	harness.Patch[model.Task](s, "/tasks/"+task.ID, fields{"status": "todo"})
	rewind := harness.Post[model.Rewind](s, "/runs/"+second.ID+"/rewind", nil)
	harness.Post[model.Rewind](s, "/rewinds/"+rewind.ID+"/undo", nil)
	require.Contains(t, *s.rests(task, model.TaskBlocked).BlockedReason, "Its rewind was undone")
}
