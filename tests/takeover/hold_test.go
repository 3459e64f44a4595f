//go:build linux

package takeover_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func (s shop) takeOver(task model.Task) model.Task {
	s.T.Helper()
	return harness.Post[model.Task](s, "/tasks/"+task.ID+"/takeover", nil)
}

func (s shop) handBack(task model.Task, to model.HandBackTo) model.Task {
	s.T.Helper()
	return harness.Post[model.Task](s, "/tasks/"+task.ID+"/hand-back", fields{"to": to})
}

func TestHeldTaskMovesForNothingButAHandBack(t *testing.T) {
	forEachIsolation(t, func(t *testing.T, s shop) {
		task := s.working("cat > prompt; echo agent > by-agent")
		path, stopped := "/tasks/"+task.ID, *task.CheckoutRunID
		var next model.Task
		if task.Branch == nil {
			next = s.Assign(s.Script("true", fields{"name": "Grace"}))
		}
		task = s.takeOver(task)
		assert.Empty(t, harness.Processes(t, stopped))
		assert.True(t, task.TakenOver)
		assert.Regexp(t, `(?s)You have taken it over.*\n  agentco task hand-back ACME-1 --to agent\n`, s.Exec(s.Dir, "inbox").Stdout)
		assert.Contains(t, *task.BlockedReason, "agentco task hand-back ACME-1")

		write(t, *task.Folder, "by-person", "person\n")
		s.Kill()
		s.Start()
		assert.Contains(t, s.changedFiles(task), "by-person")
		for _, action := range []string{"resume", "start", "accept", "send-back", "review"} {
			s.refused(http.MethodPost, path+"/"+action, fields{})
		}
		assert.Contains(t, s.refused(http.MethodPatch, path, fields{"status": "cancelled"}), "ACME-1 is taken over")
		s.refused(http.MethodDelete, path, nil)
		s.refused(http.MethodPost, "/runs/"+stopped+"/rewind", nil)
		s.refused(http.MethodDelete, "/companies/"+s.ID, nil)
		assert.Contains(t, s.refused(http.MethodPost, path+"/terminal", fields{"ticket": "guessed", "shell": "sh"}), "not the ticket")
		assert.Equal(t, http.StatusUnprocessableEntity, s.Do(http.MethodPost, path+"/hand-back", fields{"to": "nobody"}).Status)
		if next.ID != "" {
			assert.Equal(t, "The folder is held by your takeover of ACME-1.", s.Task(next.ID).Waiting.Text)
		}
		s.RequireHealthy()

		assert.False(t, s.handBack(task, model.HandBackToAgent).TakenOver)
		s.Said(task.ID, "working")
		assert.Regexp(t, `(?s)The person took this task over.*by-person`, read(*task.Folder, "prompt"))
		assert.Contains(t, s.refused(http.MethodPost, path+"/hand-back", fields{"to": "agent"}), "is not taken over")
		s.RequireHealthy()
	})
}

func TestWhatThePersonChangesIsReviewedMergedAndRewoundLikeARunsWork(t *testing.T) {
	forEachIsolation(t, func(t *testing.T, s shop) {
		task := s.working("echo agent > by-agent")
		secret := write(t, harness.TempDir(t), "secret", "private")
		harness.Patch[model.Task](s, "/tasks/"+task.ID, fields{"criteria": []fields{{"command": "test -e by-person && ! cat " + secret}}})
		term := s.inTerminal("task", "takeover", task.Key)
		term.shows("This is a shell, in the sandbox of " + *task.Folder)
		term.types("cat " + secret + "; env; echo person > by-person; echo $((6*7))done\n")
		term.shows("42done")
		assert.NotContains(t, term.screen(), "private")
		assert.NotContains(t, term.screen(), "AGENTCO_TOKEN")
		assert.Contains(t, s.refused(http.MethodPost, "/tasks/"+task.ID+"/hand-back", fields{"to": "review"}), "still open in a terminal")
		assert.Contains(t, s.Exec(s.Dir, "task", "takeover", task.Key).Stderr, "open in another terminal")
		term.types("exit\n")
		term.shows("[agent/review/hold]")
		term.types("r\n")
		term.ends()

		task = s.atRest(task, model.TaskInReview)
		assert.Equal(t, model.ReviewPassed, *task.ReviewStatus)
		assert.Equal(t, []string{"by-agent", "by-person"}, s.changedFiles(task))
		runs := s.Runs(task.ID)
		require.Len(t, runs, 3)
		require.True(t, runs[1].ByPerson)

		rewind := harness.Post[model.Rewind](s, "/runs/"+runs[1].ID+"/rewind", nil)
		assert.Equal(t, []string{"agent\n", ""}, []string{read(*task.Folder, "by-agent"), read(*task.Folder, "by-person")})
		harness.Post[model.Rewind](s, "/rewinds/"+rewind.ID+"/undo", nil)
		s.accept(task)
		assert.Equal(t, "agent\nperson\n", s.Read("by-agent")+s.Read("by-person"))
		if task.Branch != nil {
			assert.Contains(t, s.git("log", "-1", "--format=%B"), "Agentco-Agent: Ada\nAgentco-Task: ACME-1")
			assert.NotContains(t, s.git("log", "-1", "--format=%B"), model.PersonName)
		}
		s.RequireHealthy()
	})
}

func TestKilledTerminalLosesNothingAlsoWhileTheAppIsAway(t *testing.T) {
	forEachIsolation(t, func(t *testing.T, s shop) {
		task := s.working("")
		term := s.inTerminal("task", "takeover", task.Key)
		term.shows("This is a shell")
		term.types("echo one > committed; git add committed; git commit -qm Halfway; echo two > loose; echo $((6*7))done\n")
		term.shows("42done")
		s.Kill()
		s.Start()
		s.refused(http.MethodPost, "/tasks/"+task.ID+"/hand-back", fields{"to": "agent"})
		require.NoError(t, term.cmd.Process.Kill())

		harness.Until(t, "the commit to reach the person's repository", func() bool { return strings.Contains(s.git("log", "--all", "--format=%s"), "Halfway") })
		assert.True(t, s.Task(task.ID).TakenOver)
		result := s.Exec(s.Dir, "task", "hand-back", task.Key, "--to", "review")
		assert.Contains(t, result.Stdout, "Handed ACME-1 back.", result.Stderr)
		assert.Equal(t, []string{"committed", "loose"}, s.changedFiles(s.atRest(task, model.TaskInReview)))
		left, _ := os.ReadDir(s.Home.Path("guards"))
		assert.Empty(t, left)
	})
}

func TestTaskThatHasNotBegunIsTakenOverWithoutATerminal(t *testing.T) {
	s := newShop(t, model.IsolationWorktree)
	task := harness.Post[model.Task](s, s.Path("tasks"), fields{"title": "Paint the door", "workspaceId": s.Workspace.ID})
	assert.Nil(t, task.Folder)
	assert.Equal(t, 2, s.Exec(s.Dir, "task", "takeover", task.Key, "--then", "later").Code)
	assert.False(t, s.Task(task.ID).TakenOver)
	takeOver := func(script, then string) string {
		cmd := s.Command(s.Dir, "task", "takeover", task.Key, "--then", then)
		cmd.Stdin = strings.NewReader(script)
		output, _ := cmd.CombinedOutput()
		return string(output)
	}

	assert.Contains(t, takeOver("echo red > door", "hold"), "ACME-1 stays held.")
	assert.Equal(t, "red", s.git("show", "agentco/acme-1:door"))
	assert.Contains(t, takeOver("true", "agent"), "has no assignee")
	assert.Contains(t, takeOver("git checkout -q --detach", "review"), "ACME-1 cannot go to review.")
	assert.Contains(t, takeOver("git checkout -q agentco/acme-1", "review"), "It is in review.")
	folder := *s.Task(task.ID).Folder
	s.accept(task)
	assert.Equal(t, "red\n", s.Read("door"))
	assert.Contains(t, s.refused(http.MethodPost, "/tasks/"+task.ID+"/takeover", nil), "ACME-1 is done.")
	harness.Until(t, "the worktree to go", func() bool { return s.Task(task.ID).Folder == nil })
	assert.NoFileExists(t, filepath.Join(folder, "door"))
}

func TestHeldTryOutlastsTheAcceptOfItsRival(t *testing.T) {
	s := newShop(t, model.IsolationWorktree)
	agent := s.Script("echo x > made")
	first := s.atRest(s.Assign(agent), model.TaskInReview)
	tries := harness.Post[model.List[model.Try]](s, "/tasks/"+first.ID+"/tries", fields{"tries": []fields{{"assigneeAgentId": agent.ID}}}).Items
	second := s.takeOver(s.atRest(tries[1].Task, model.TaskInReview))
	s.accept(first)
	assert.True(t, s.Task(second.ID).TakenOver)
	assert.Equal(t, "x\n", read(*second.Folder, "made"))
}

func TestHeldTaskWhoseFolderIsDeletedSaysSoAndGoesOnWithItsAgent(t *testing.T) {
	s := newShop(t, model.IsolationWorktree)
	task := s.takeOver(s.atRest(s.Assign(s.Script("touch made")), model.TaskInReview))
	require.NoError(t, os.RemoveAll(*task.Folder))
	assert.Contains(t, s.Exec(s.Dir, "task", "takeover", task.Key).Stderr, "The folder of ACME-1 is gone")
	assert.Contains(t, s.refused(http.MethodPost, "/tasks/"+task.ID+"/hand-back", fields{"to": "review"}), "Fix that, and try again.")
	s.handBack(task, model.HandBackToAgent)
	assert.Equal(t, []string{"made"}, s.changedFiles(s.atRest(task, model.TaskInReview)))
}
