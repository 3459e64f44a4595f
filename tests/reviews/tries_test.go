//go:build unix

package reviews_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func triesBy(agents ...model.Agent) fields {
	var tries []fields
	for _, agent := range agents {
		tries = append(tries, fields{"assigneeAgentId": agent.ID})
	}
	return fields{"tries": tries}
}

func (s *studio) try(task model.Task, agents ...model.Agent) (tasks []model.Task) {
	s.T.Helper()
	for _, try := range harness.Post[model.List[model.Try]](s, "/tasks/"+task.ID+"/tries", triesBy(agents...)).Items {
		tasks = append(tasks, try.Task)
	}
	return tasks
}

func TestAcceptingOneTryLandsItAloneAndCancelsTheOthers(t *testing.T) {
	for _, isolation := range []string{"worktree", "shared"} {
		t.Run(isolation, func(t *testing.T) {
			s := inGit(t, isolation)
			harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true})
			ada, bob, cy := s.Script("touch by-ada"), s.Script(`cat > "$SHARED/prompt"; touch by-bob`), s.Script(holds("never"))
			task := s.Assign(ada, fields{"status": model.TaskBacklog, "criteria": []fields{{"command": "true"}}})
			harness.Post[any](s, "/tasks/"+task.ID+"/comments", fields{"body": "Keep it small."})
			harness.Post[any](s, "/tasks/"+task.ID+"/attachments?name=sketch.txt", fields{})
			next := s.Assign(s.Script(`ls > "$SHARED/found"`), fields{"blockerIds": []string{task.ID}})

			tries := s.try(task, ada, bob, cy)
			require.Len(t, tries, 3)
			assert.Equal(t, task.ID, tries[0].ID)
			assert.Equal(t, ".gitignore a.txt by-ada", s.filesOn(*s.rests(tries[0], model.TaskInReview).Branch))
			assert.Equal(t, ".gitignore a.txt by-bob", s.filesOn(*s.rests(tries[1], model.TaskInReview).Branch))
			assert.Regexp(t, `(?s)Keep it small.*sketch\.txt|sketch\.txt.*Keep it small`, s.noted("prompt"))
			slow, _ := s.held(tries[2], "never")
			assert.Equal(t, ".gitignore a.txt", s.filesOn("main"), "only the person chooses")

			s.must(tries[1], "accept", nil)
			s.rests(tries[0], model.TaskCancelled)
			s.rests(tries[2], model.TaskCancelled)
			assert.Empty(t, harness.Processes(t, slow.ID))
			assert.Equal(t, ".gitignore a.txt by-bob", s.filesOn("main"))
			s.rests(next, model.TaskDone)
			assert.Contains(t, s.noted("found"), "by-bob")
			s.RequireHealthy()
		})
	}
}

func TestWhatWaitedForACancelledTryWaitsForTheOthers(t *testing.T) {
	s := inGit(t, "worktree")
	ada, idle := s.Script("touch by-ada"), s.Script("true")
	task := s.rests(s.Assign(ada), model.TaskInReview)
	next := s.Assign(ada, fields{"blockerIds": []string{task.ID}})
	rival := s.rests(s.try(task, idle)[1], model.TaskInReview)
	assert.Equal(t, model.TaskInReview, s.Task(task.ID).Status, "a try that changes nothing does not win by that")

	harness.Patch[model.Task](s, "/tasks/"+task.ID, fields{"status": model.TaskCancelled})
	assert.Equal(t, "It waits for "+rival.Key+".", s.Task(next.ID).Waiting.Text)
}

func TestTwoTriesAreNotBothMerged(t *testing.T) {
	s := inGit(t, "worktree")
	s.configure(fields{"checkCommand": holds("checked")})
	ada, bob := s.Script("touch by-ada"), s.Script("touch by-bob")
	tries := s.try(s.Assign(ada, fields{"status": model.TaskBacklog}), ada, bob)
	first, second := s.rests(tries[0], model.TaskInReview), s.rests(tries[1], model.TaskInReview)
	harness.Post[any](s, "/tasks/"+first.ID+"/accept?wait=0", nil)
	assert.Contains(t, string(s.Do(http.MethodPost, "/tasks/"+second.ID+"/accept?wait=0", nil).Body), "while its rival "+first.Key)
	for _, task := range tries {
		requireRefusal(t, s.act(task, "tries", triesBy(ada)), model.Busy, first.Key+" is being merged")
	}
	s.release("checked")
	s.rests(first, model.TaskDone)
	assert.Equal(t, ".gitignore a.txt by-ada", s.filesOn("main"))
}

func TestTriesThatCannotBeAreRefusedWhole(t *testing.T) {
	s := inGit(t, "shared")
	ada, rita := s.Script("touch new"), s.Script("true")
	waiting := s.Assign(ada, fields{"status": model.TaskBacklog, "reviewerAgentId": rita.ID})
	inPlace := s.rests(s.Assign(ada, passes), model.TaskInReview)
	for _, refused := range []struct {
		task   model.Task
		agents []model.Agent
		why    string
	}{
		{waiting, []model.Agent{ada}, "it can have 2 to 3"},
		{waiting, []model.Agent{ada, ada, ada, ada}, "it can have 2 to 3"},
		{waiting, []model.Agent{ada, rita}, "no agent reviews its own work"},
		{inPlace, []model.Agent{ada}, "in the shared folder"},
	} {
		assert.Contains(t, string(s.Do(http.MethodPost, "/tasks/"+refused.task.ID+"/tries", triesBy(refused.agents...)).Body), refused.why)
	}
	assert.Len(t, harness.List[model.Task](s, s.Path("tasks")), 2)
	assert.Nil(t, s.Task(waiting.ID).TryOf)
}

func TestTryThatOutlastsTheAcceptOfItsRivalIsNotMergedUnasked(t *testing.T) {
	s := inGit(t, "worktree")
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true})
	ada, bob := s.Script("touch by-ada"), s.Script("touch by-bob")
	tries := s.try(s.Assign(ada, fields{"status": model.TaskBacklog, "criteria": []fields{{"command": "true"}}}), ada, bob)
	winner, held := s.rests(tries[0], model.TaskInReview), s.rests(tries[1], model.TaskInReview)
	s.must(held, "takeover", nil)
	s.must(winner, "accept", nil)
	s.must(held, "hand-back", fields{"to": model.HandBackToReview})
	assert.Equal(t, model.ReviewPassed, *s.rests(held, model.TaskInReview).ReviewStatus)
	assert.Equal(t, ".gitignore a.txt by-ada", s.filesOn("main"))
}

func TestTriesOfASubtaskStartFromItsParentsWorkAndReachItAsOne(t *testing.T) {
	s := asPerson(t)
	one, two := s.Script("test -e frame && touch one"), s.Script("test -e frame && touch two")
	parent := s.Assign(s.Script(byTurn("touch frame; "+delegates(one, "")+holds("planning"), `cat > "$SHARED/prompt"`)))
	s.held(parent, "planning")
	tries := s.try(s.Task("ACME-2"), one, two)
	for _, try := range tries {
		assert.Equal(t, model.WaitParent, model.OrZero(s.Task(try.ID).Waiting).For, try.Key)
	}
	s.release("planning")
	s.rests(tries[0], model.TaskInReview)
	s.must(s.rests(tries[1], model.TaskInReview), "accept", nil)

	assert.Equal(t, ".gitignore a.txt frame two", s.filesOn(*s.rests(parent, model.TaskInReview).Branch))
	assert.Contains(t, s.noted("prompt"), "Subtask ACME-3 (done)")
	assert.NotContains(t, s.noted("prompt"), "Subtask ACME-2")
}
