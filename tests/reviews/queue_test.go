//go:build unix

package reviews_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// queued returns tasks that wait together for the merge of an earlier one, which the caller releases as "first".
// Each check notes its tree and the tasks' files, runs check, and fails on a file named *bad.
func (s *studio) queued(check string, scripts ...string) (tasks []model.Task) {
	s.configure(fields{"checkCommand": `if [ ! -e "$SHARED/first" ]; then ` + holds("first") + `exit; fi
		echo $(ls | grep -v a.txt) >> "$SHARED/checks"; ` + check + ` ! ls | grep -q bad && git rev-parse HEAD^{tree} >> "$SHARED/passed"`})
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"maxRounds": 0})
	first := s.Assign(s.Script("echo two >> .gitignore"))
	for _, script := range scripts {
		tasks = append(tasks, s.Assign(s.Script(script)))
	}
	for _, task := range append(tasks, first) {
		s.rests(task, model.TaskInReview)
	}
	s.must(first, "accept?wait=0", nil)
	s.held(first, "first")
	for _, task := range tasks {
		s.must(task, "accept?wait=0", nil)
	}
	return tasks
}

// requireOnlyPassedTrees requires that main has moved, since the first merge, only to what has passed the check.
func (s *studio) requireOnlyPassedTrees() {
	moves := strings.Fields(s.git("log", "--walk-reflogs", "--format=%T", "main"))
	require.Greater(s.T, len(moves), 2)
	require.Subset(s.T, strings.Fields(s.noted("passed")), moves[:len(moves)-2])
	require.Empty(s.T, s.git("status", "--porcelain"))
	s.RequireHealthy()
}

func (s *studio) allDone(tasks ...model.Task) {
	for _, task := range tasks {
		s.rests(task, model.TaskDone)
	}
}

// holdsTheGroup is a part of a check that holds the first time.
func holdsTheGroup() string { return `if mkdir "$SHARED/held"; then ` + holds("group") + "fi; " }

func TestMergesThatWaitShareOneSetUpAndOneCheckAndKeepTheirCommits(t *testing.T) {
	s := inGit(t, "worktree")
	tasks := s.queued(holdsTheGroup(), "touch b", "touch c", "touch d")
	s.configure(fields{"setupCommand": `echo >> "$SHARED/set-ups"`})
	s.release("first")
	s.held(tasks[2], "group")
	assert.Equal(t, "It is in the merge queue, and is checked together with ACME-4.", s.Task(tasks[0].ID).Waiting.Text)
	assert.Regexp(t, `Merge queue\n  ACME-2 .*\n  ACME-3 .*\n  ACME-4 .* for main  is checked, with those before it`, s.Exec(s.Dir, "status").Stdout)

	s.Kill()
	s.release("group")
	s.Start()
	s.allDone(tasks...)
	assert.Equal(t, "b c d\n", s.noted("checks"))
	assert.Equal(t, "\n", s.noted("set-ups"))
	for i, name := range []string{"b", "c", "d"} {
		assert.Equal(t, name, s.git("show", "--name-only", "--format=", *s.Task(tasks[i].ID).MergeCommit))
	}
	assert.Equal(t, "5", s.git("rev-list", "--count", "main"))
	s.requireOnlyPassedTrees()

	s.must(tasks[1], "revert", nil)
	s.rests(tasks[1], model.TaskCancelled)
	assert.Equal(t, ".gitignore a.txt b d", s.filesOn("main"))
}

func TestAcceptingWithABodyDoesNotWaitIfItIsToldNotTo(t *testing.T) {
	s := inGit(t, "worktree")
	task := s.rests(s.Assign(s.Script("touch b")), model.TaskInReview)
	// This would end within the default wait.
	s.configure(fields{"checkCommand": "sleep 15"})
	accepted := harness.Post[model.Task](s, "/tasks/"+task.ID+"/accept?wait=0", fields{})
	assert.NotNil(t, accepted.OperationID)
	s.must(task, "stop", nil)
}

func TestOnlyTheCulpritsOfAGroupGoBack(t *testing.T) {
	s := inGit(t, "worktree")
	tasks := s.queued("", "echo b > b", "touch c", "touch dbad", "touch e", "echo other > b", "touch f", "echo b > b")
	s.release("first")
	s.allDone(tasks[0], tasks[1], tasks[3], tasks[5], tasks[6])
	assert.Contains(t, *s.rests(tasks[2], model.TaskBlocked).BlockedReason, "check command fails on the merged result")
	assert.Contains(t, *s.rests(tasks[4], model.TaskBlocked).BlockedReason, "conflicts with main in b")
	assert.Equal(t, ".gitignore a.txt b c e f", s.filesOn("main"))
	// All, the first half, the first half of that, and the culprit twice; then the target, and the rest.
	assert.Equal(t, "b c dbad e f\nb c dbad\nb c\nb c dbad\nb c dbad\nb c\nb c e f\n", s.noted("checks"))
	assert.Empty(t, harness.Get[model.Status](s, "/status").Healed, "the others had nothing to heal")
	s.requireOnlyPassedTrees()
}

func TestAMergeThatIsStoppedDoesNotLandWithItsGroup(t *testing.T) {
	for name, stopped := range map[string]int{"one that is carried": 1, "the one that is checked": 2} {
		t.Run(name, func(t *testing.T) {
			s := inGit(t, "worktree")
			tasks := s.queued(holdsTheGroup(), "touch 0", "touch 1", "touch 2")
			s.release("first")
			s.held(tasks[2], "group")
			s.must(tasks[stopped], "stop", nil)
			// The check that has its work is never released, and holds up nobody.
			s.allDone(tasks[0], tasks[3-stopped])
			assert.Equal(t, map[int]string{1: "0 1 2\n0 2\n", 2: "0 1 2\n0 1\n"}[stopped], s.noted("checks"))
			s.rests(tasks[stopped], model.TaskInReview)
			assert.Equal(t, map[int]string{1: ".gitignore 0 2 a.txt", 2: ".gitignore 0 1 a.txt"}[stopped], s.filesOn("main"))

			s.must(tasks[stopped], "resume", nil)
			s.rests(tasks[stopped], model.TaskDone)
			s.requireOnlyPassedTrees()
		})
	}
}

func TestAGroupIsCheckedAnewIfItsTargetMoves(t *testing.T) {
	s := inGit(t, "worktree")
	tasks := s.queued(holdsTheGroup(), "touch b", "touch c")
	s.release("first")
	s.held(tasks[1], "group")
	s.Write("mine", "")
	s.commit()
	s.release("group")
	s.allDone(tasks...)
	assert.Equal(t, "b c\nb c mine\n", s.noted("checks"))
	assert.Equal(t, ".gitignore a.txt b c mine", s.filesOn("main"))
}

func TestThePersonsFileHoldsUpOnlyTheMergeThatWouldOverwriteIt(t *testing.T) {
	s := inGit(t, "worktree")
	tasks := s.queued("", "touch b", "touch c", "touch d")
	s.Write("c", "mine")
	s.release("first")
	s.allDone(tasks[0], tasks[2])
	assert.Contains(t, *s.rests(tasks[1], model.TaskInReview).Setback, "would overwrite uncommitted work")
	assert.Equal(t, "mine", s.Read("c"))
	assert.Equal(t, ".gitignore a.txt b d", s.filesOn("main"))
}

func TestEachCommitOfAGroupMeetsTheHooks(t *testing.T) {
	s := asPerson(t)
	s.configure(fields{"mergeMethod": "merge"})
	tasks := s.queued("", "touch b", "touch refused", "touch d")
	require.NoError(t, os.MkdirAll(filepath.Join(s.Dir, ".git/hooks"), 0o700))
	hook := "#!/bin/sh\nfor file in $(git diff --cached --name-only); do echo tidied >> $file; git add $file; done; test ! -e refused\n"
	require.NoError(t, os.WriteFile(filepath.Join(s.Dir, ".git/hooks/pre-commit"), []byte(hook), 0o700))
	s.release("first")
	s.allDone(tasks[0], tasks[2])
	assert.Contains(t, *s.rests(tasks[1], model.TaskBlocked).BlockedReason, "a commit hook of the repository refuses it")
	assert.Equal(t, "tidied\ntidied\n", s.Read("b")+s.Read("d"))
	assert.Equal(t, "b d\n", s.noted("checks"))
	s.requireOnlyPassedTrees()
}

func TestWorkThatIsDueASandboxSharesNoCheckWithWorkThatIsNot(t *testing.T) {
	s := inGit(t, "worktree")
	var tasks []model.Task
	for _, autonomy := range []string{"auto", "sandboxed", "auto"} {
		tasks = append(tasks, s.rests(s.Assign(s.Script(`touch "$AGENTCO_TASK_ID"`, fields{"autonomy": autonomy})), model.TaskInReview))
	}
	s.configure(fields{"checkCommand": "true"})
	result := s.Exec(s.Dir, "task", "accept", "ACME-1", "ACME-2", "ACME-3")
	require.Equal(t, 3, strings.Count(result.Stdout, "is merged into main"), result.Stderr)
	check := s.Runs(tasks[1].ID)[0]
	assert.Equal(t, model.StepCheck, check.Step)
	assert.True(t, check.Sandboxed)
}

func TestAKillWhileAGroupLandsLosesAndRepeatsNothing(t *testing.T) {
	s := inGit(t, "worktree")
	tasks := s.queued(holdsTheGroup(), "echo b > b", "echo c > c", "echo d > d")
	s.release("first")
	s.held(tasks[2], "group")
	// Git stops here when the person has the first file of the group, and not the second.
	s.Write(".git/slow", `if mkdir "$SHARED/half-way"; then until [ -e "$SHARED/killed" ]; do sleep 0.02; done; fi; cat`)
	s.Write(".git/info/attributes", "c filter=slow\n")
	s.git("config", "filter.slow.smudge", "SHARED='"+s.shared+"' sh .git/slow")
	s.release("group")
	harness.Until(t, "the landing to begin", func() bool { _, err := os.Stat(filepath.Join(s.shared, "half-way")); return err == nil })
	s.Kill()
	s.Start()
	s.release("killed")

	s.allDone(tasks...)
	assert.Equal(t, "b c d\n", s.noted("checks"))
	assert.Equal(t, "b\nc\nd\n", s.Read("b")+s.Read("c")+s.Read("d"))
	assert.Equal(t, "5", s.git("rev-list", "--count", "main"))
	s.requireOnlyPassedTrees()
}
