//go:build unix

package reviews_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

const keepsPrompt = `cat > "$SHARED/prompt"; `

func TestConflictGoesBackToTheAgentWithItsMarkers(t *testing.T) {
	s := inGit(t, "worktree")
	task := s.Assign(s.Script(keepsPrompt + `if grep -q '<<<<<<<' a.txt; then echo both > a.txt; else echo agent > a.txt; fi`))
	s.rests(task, model.TaskInReview)
	s.Write("a.txt", "user\n")
	s.commit()

	s.must(task, "accept", nil)
	require.Equal(t, 1, s.rests(task, model.TaskInReview).Rounds)
	require.Contains(t, s.noted("prompt"), "ACME-1 was not merged: its branch conflicts with main in a.txt.")
	require.Equal(t, "user\n", s.Read("a.txt"))

	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
	require.Equal(t, "both\n", s.Read("a.txt"))
}

func TestAgentThatNeverResolvesIsGivenUpOnAndItsMarkersAreNotMerged(t *testing.T) {
	s := inGit(t, "worktree")
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true, "maxRounds": 2})
	task := s.Assign(s.Script(`grep -q agent a.txt || echo agent > a.txt; `+holds("working")), fields{"criteria": []fields{{"command": "true"}}})
	s.held(task, "working")
	s.Write("a.txt", "user\n")
	s.commit()
	s.release("working")

	require.Contains(t, *s.rests(task, model.TaskBlocked).BlockedReason, "It has gone back to its agent 2 times")
	require.Equal(t, "work criterion work work", s.steps(task))
	require.Equal(t, "user\n", s.Read("a.txt"))
}

func TestCheckRunsOnTheMergedResultAndItsFailureGoesBack(t *testing.T) {
	s := inGit(t, "worktree")
	s.configure(fields{"setupCommand": "touch built", "checkCommand": `test -e built && ! ls old-name uses-old-name >/dev/null 2>&1 || { echo they clash; exit 1; }`})
	task := s.rests(s.Assign(s.Script(keepsPrompt+`if [ -e old-name ]; then mv uses-old-name fixed; else touch uses-old-name; fi`)), model.TaskInReview)
	s.Write("old-name", "")
	s.commit()
	before := s.git("rev-parse", "HEAD")

	s.must(task, "accept", nil)
	s.rests(task, model.TaskInReview)
	require.Equal(t, before, s.git("rev-parse", "HEAD"))
	require.Contains(t, s.noted("prompt"), "they clash")

	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
	require.Equal(t, "setup work setup check check setup check work setup check", s.steps(task))
	require.FileExists(t, s.Dir+"/fixed")
}

func TestOneMergeAtATimeAndATargetThatMovesIsCheckedAgain(t *testing.T) {
	s := inGit(t, "worktree")
	s.configure(fields{"checkCommand": `ls > "$SHARED/checked"; ` + holds("checking")})
	first, second := s.rests(s.Assign(s.Script("touch first")), model.TaskInReview), s.rests(s.Assign(s.Script("touch second")), model.TaskInReview)
	s.must(first, "accept?wait=0", nil)
	s.held(first, "checking")
	s.must(second, "accept?wait=0", nil)
	require.Equal(t, "It waits for the merge of ACME-1.", s.Task(second.ID).Waiting.Text)
	requireRefusal(t, s.act(first, "start", fields{"onBusy": "interrupt"}), model.Busy, "its merge")
	s.Write("late", "")
	s.commit()
	s.release("checking")

	s.rests(first, model.TaskDone)
	s.rests(second, model.TaskDone)
	require.Equal(t, "work check", s.steps(first))
	require.Equal(t, "work check", s.steps(second), "the first starts over, and shares this one")
	require.Equal(t, "a.txt\nfirst\nlate\nsecond\n", s.noted("checked"))
}

func TestMergeNeverOverwritesTheUsersChanges(t *testing.T) {
	s := inGit(t, "worktree")
	task := s.rests(s.Assign(s.Script("echo agent > a.txt; touch new")), model.TaskInReview)
	s.Write("a.txt", "uncommitted\n")

	requireRefusal(t, s.act(task, "accept?wait=100", nil), model.Conflict, "a.txt")
	require.Contains(t, *s.rests(task, model.TaskInReview).Setback, "a.txt")
	require.Equal(t, "M a.txt", s.git("status", "--porcelain"))
	require.Equal(t, "uncommitted\n", s.Read("a.txt"))

	s.git("checkout", "a.txt")
	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
	require.Equal(t, "work", s.steps(task))
}

func TestMergeWaitsForTheRunThatHoldsTheFolder(t *testing.T) {
	s := inGit(t, "worktree")
	task := s.rests(s.Assign(s.Script("touch new")), model.TaskInReview)
	holder := s.Assign(s.Script(holds("working")+"test ! -e new", fields{"name": "Sam", "workspaceId": s.AddWorkspace(s.Dir).ID}))
	s.held(holder, "working")
	s.must(task, "accept?wait=0", nil)
	harness.Until(t, "the merge to wait", func() bool { return s.Task(task.ID).Waiting != nil })
	require.Equal(t, "It waits for Sam for ACME-2.", s.Task(task.ID).Waiting.Text)

	s.release("working")
	s.rests(holder, model.TaskDone)
	s.rests(task, model.TaskDone)
}

func TestKillAtEachStepNeitherRepeatsNorLosesTheWork(t *testing.T) {
	s := inGit(t, "worktree")
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true})
	counts := func(name string) string { return `echo ` + name + ` >> "$SHARED/done"; ` }
	s.configure(fields{"setupCommand": counts("setup"), "checkCommand": counts("check") + holds("checking")})
	task := s.Assign(s.Script(counts("work")+"echo work >> result; "+holds("working")), fields{
		"reviewerAgentId": s.reviewer(counts("review")).ID, "criteria": []fields{{"command": counts("criterion") + holds("testing")}},
	})
	restart := func() { s.Kill(); s.Start() }
	// Its end falls into the app's absence, and the next app is killed while it deals with that.
	finishAway := func(name string) {
		run, _ := s.held(task, name)
		worker := harness.Process(t, *run.WorkerPID)
		s.Kill()
		s.release(name)
		harness.Until(t, "the worker to exit", func() bool { return !worker.Alive() })
		s.Start()
		restart()
	}
	restart()
	run, agent := s.held(task, "working")
	restart()
	harness.Post[model.Submission](agent, "/runs/"+run.ID+"/submission", fields{"summary": "Wrote the result."})
	finishAway("working")
	finishAway("testing")
	run, reviewer := s.held(task, "reviewing")
	harness.Post[model.Review](reviewer, "/runs/"+run.ID+"/verdicts", fields{"verdicts": []fields{verdict(2, true)}})
	finishAway("reviewing")
	finishAway("checking")
	restart()

	s.rests(task, model.TaskDone)
	// The merge needs a set-up of its own only if a kill came while the review's folder was being parked.
	require.Regexp(t, "^setup\nwork\nsetup\ncriterion\nreview\n(setup\n)?check\n$", s.noted("done"))
	require.Equal(t, "work\n", s.Read("result"))
	require.Empty(t, s.git("status", "--porcelain"))
	require.Len(t, s.reviews(task), 1)
	harness.Until(t, "every worktree to go", func() bool { return len(s.worktrees()) == 0 })
	s.RequireHealthy()
}

func TestAcceptingAgainAndAgainStillRunsOutOfRounds(t *testing.T) {
	s := inGit(t, "worktree")
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"maxRounds": 1})
	s.configure(fields{"checkCommand": "! test -e new"})
	task := s.rests(s.Assign(s.Script("touch new")), model.TaskInReview)
	s.must(task, "accept", nil)
	s.rests(task, model.TaskInReview)
	s.must(task, "accept", nil)
	require.Contains(t, *s.rests(task, model.TaskBlocked).BlockedReason, "check command fails")
	require.Equal(t, "work check check check work check check check", s.steps(task))

	s.configure(fields{"checkCommand": "true"})
	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
}

func TestResumeGoesOnWithAMergeThatWasCutShort(t *testing.T) {
	s := inGit(t, "worktree")
	s.configure(fields{"checkCommand": holds("checking")})
	task := s.rests(s.Assign(s.Script("echo work >> result")), model.TaskInReview)
	s.must(task, "accept?wait=0", nil)
	s.held(task, "checking")
	s.must(task, "stop", nil)
	require.Contains(t, *s.rests(task, model.TaskInReview).Setback, "Resume ACME-1")

	s.must(task, "resume", nil)
	check, _ := s.held(task, "checking")
	harness.Kill(t, *check.WorkerPID)
	require.Contains(t, *s.rests(task, model.TaskInReview).Setback, "Resume ACME-1")

	s.release("checking")
	s.must(task, "resume", nil)
	s.rests(task, model.TaskDone)
	require.Equal(t, "work\n", s.Read("result"))
}
