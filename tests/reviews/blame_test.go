//go:build unix

package reviews_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// unattended returns a studio with worktrees that accepts work by itself, and is quick to try things again.
func unattended(t *testing.T, workspace fields) *studio {
	s := inGit(t, "worktree")
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true, "autoSendBack": true})
	harness.Patch[any](s, "/settings", fields{"outagePause": "20ms"})
	s.configure(workspace)
	return s
}

var passes = fields{"criteria": []fields{{"command": "true"}}}

func (s *studio) pending() []model.Approval {
	return harness.Get[model.List[model.Approval]](s, s.Path("approvals?status=pending")).Items
}

func (s *studio) waitForTarget(tasks ...model.Task) {
	s.T.Helper()
	for _, task := range tasks {
		harness.Until(s.T, task.Key+" to wait for its target", func() bool { return model.OrZero(s.Task(task.ID).Waiting).For == model.WaitTarget })
	}
}

func (s *studio) comments(task model.Task) (all string) {
	for _, comment := range harness.List[model.Comment](s, "/tasks/"+task.ID+"/comments") {
		all += comment.Body + "\n"
	}
	return all
}

func TestAFlakyCheckCostsNoRoundAndIsShownAsSuch(t *testing.T) {
	s := unattended(t, fields{"checkCommand": `if mkdir "$SHARED/failed"; then echo the port is taken; exit 1; fi`})
	task := s.rests(s.Assign(s.Script("touch new"), passes), model.TaskDone)
	assert.Equal(t, "work criterion check check", s.steps(task))
	assert.Equal(t, ".gitignore a.txt new", s.filesOn("main"))
	assert.Regexp(t, `(?s)The check command is flaky.*the port is taken`, s.comments(task))
	assert.True(t, harness.List[model.Operation](s, s.Path("operations"))[0].Flaky)
}

func TestABrokenTargetIsOneInboxItemAndItsMergesGoOnWhenItIsMended(t *testing.T) {
	for _, command := range []string{"checkCommand", "setupCommand"} {
		t.Run(command, func(t *testing.T) {
			s := inGit(t, "worktree")
			harness.Patch[any](s, "/settings", fields{"outagePause": "100ms"})
			s.configure(fields{"checkCommand": "true"})
			s.configure(fields{command: "! test -e broken || { echo it is broken; exit 1; }"})
			var tasks []model.Task
			for _, name := range []string{"x", "y", "z"} {
				tasks = append(tasks, s.rests(s.Assign(s.Script("touch "+name)), model.TaskInReview))
			}
			s.Write("broken", "")
			s.commit()
			for _, task := range tasks {
				s.must(task, "accept", nil)
			}
			s.waitForTarget(tasks...)
			items := s.pending()
			require.Len(t, items, 1)
			assert.Equal(t, model.ApprovalTarget, items[0].Kind)
			assert.Contains(t, items[0].Body, "it is broken")

			s.Kill()
			s.Start()
			s.git("rm", "broken")
			s.commit()
			for _, task := range tasks {
				assert.NotContains(t, s.steps(s.rests(task, model.TaskDone))[len("setup work"):], "work")
			}
			assert.Equal(t, ".gitignore a.txt x y z", s.filesOn("main"))
			assert.Empty(t, s.pending())
			s.RequireHealthy()
		})
	}
}

func TestATaskThatMendsTheTargetLetsTheOthersThrough(t *testing.T) {
	s := unattended(t, fields{"checkCommand": "test -e mended"})
	first := s.Assign(s.Script("touch new"), passes)
	s.waitForTarget(first)
	s.rests(s.Assign(s.Script("touch mended"), passes), model.TaskDone)
	s.rests(first, model.TaskDone)
	assert.Equal(t, ".gitignore a.txt mended new", s.filesOn("main"))
	assert.Empty(t, s.pending())
}

func TestATargetThatFailsForACauseOutsideGitIsTriedAgainByItself(t *testing.T) {
	s := unattended(t, fields{"checkCommand": `test -e "$SHARED/database"`})
	task := s.Assign(s.Script("touch new"), passes)
	s.waitForTarget(task)
	require.NoError(t, os.WriteFile(filepath.Join(s.shared, "database"), nil, 0o600))
	s.rests(task, model.TaskDone)
	assert.Empty(t, s.pending())
}

func TestDenyingABrokenTargetSendsTheWorkBack(t *testing.T) {
	s := inGit(t, "worktree")
	s.configure(fields{"checkCommand": "test -e mended || { echo not mended; exit 1; }"})
	task := s.rests(s.Assign(s.Script(keepsPrompt+byTurn("touch new", "touch mended"))), model.TaskInReview)
	accepted := s.Exec(s.Dir, "task", "accept", task.Key)
	assert.Equal(t, 3, accepted.Code)
	assert.Contains(t, accepted.Stderr, "main is broken also without ACME-1")

	harness.Post[any](s, "/approvals/"+s.pending()[0].ID+"/answer", fields{"decision": "deny", "text": "That is what you were to mend."})
	s.rests(task, model.TaskInReview)
	assert.Contains(t, s.noted("prompt"), "not mended")
	assert.Contains(t, s.noted("prompt"), "That is what you were to mend.")
	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
}

func TestTheInboxItemOfATargetGoesWithTheLastTaskThatWaits(t *testing.T) {
	s := unattended(t, fields{"checkCommand": "false"})
	task := s.Assign(s.Script("touch new"), passes)
	s.waitForTarget(task)
	harness.Patch[model.Task](s, "/tasks/"+task.ID, fields{"status": "cancelled"})
	s.rests(task, model.TaskCancelled)
	assert.Empty(t, s.pending())
}

func TestTheTargetIsTriedWithoutWhatTheWorksCheckLeft(t *testing.T) {
	s := unattended(t, fields{"checkCommand": "if test -e bad; then touch built; fi; ! test -e built"})
	task := s.rests(s.Assign(s.Script(byTurn("touch bad", "mv bad good")), passes), model.TaskDone)
	assert.Equal(t, "work criterion check check check work criterion check", s.steps(task))
}

func TestASetUpThatFailsBeforeTheWorkIsTriedAgainOnTheMendedTarget(t *testing.T) {
	s := unattended(t, fields{"setupCommand": "touch made; ! test -e broken"})
	harness.Patch[any](s, "/settings", fields{"outagePause": "1h"})
	s.Write("broken", "")
	s.commit()
	agent := s.Script("touch new")
	harness.Patch[model.Agent](s, "/agents/"+agent.ID, fields{"autoResume": true})
	task := s.Assign(agent, passes)
	harness.Until(t, "the task to wait for its set-up", func() bool { return model.OrZero(s.Task(task.ID).Waiting).For == model.WaitSetUp })
	assert.False(t, s.Task(task.ID).Waiting.NeedsYou)

	s.git("rm", "broken")
	s.commit()
	s.must(task, "resume", nil)
	s.rests(task, model.TaskDone)
	assert.Equal(t, ".gitignore a.txt new", s.filesOn("main"))
}

func TestASetUpThatKeepsFailingStopsItsTask(t *testing.T) {
	s := unattended(t, fields{"setupCommand": "exit 1"})
	harness.Patch[any](s, "/settings", fields{"outagePause": "1ms"})
	agent := s.Script("touch new")
	harness.Patch[model.Agent](s, "/agents/"+agent.ID, fields{"autoResume": true})
	task := s.rests(s.Assign(agent), model.TaskBlocked)
	assert.Contains(t, *task.BlockedReason, "failed 16 times in a row")
}
