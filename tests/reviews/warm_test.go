//go:build linux

package reviews_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

// installs is a set-up that names its own folder, as a virtual environment does, and that fails on leftovers.
const installs = `echo >> "$SHARED/set-ups"; mkdir deps && cp lock deps/lock && pwd > deps/home && if [ -e install.sh ]; then . ./install.sh; fi`

// isInstalled passes in a folder that has just what installs makes of its files.
const isInstalled = `test "$(cat lock)" = "$(cat deps/lock)" && test "$(cat deps/home)" = "$PWD" && test "$(echo $(ls deps))" = "home lock"`

func withSetUp(t *testing.T, inputs ...string) *studio {
	s := inGit(t, "worktree")
	s.Write("lock", "1\n")
	s.Write(".gitignore", "built\ndeps\n")
	s.commit()
	s.configure(fields{"setupCommand": installs, "setupInputs": append([]string{}, inputs...), "checkCommand": `echo >> "$SHARED/checks"; ` + isInstalled})
	return s
}

// taken returns how often something has been noted since it was last asked.
func (s *studio) taken(name string) int {
	count := strings.Count(s.noted(name), "\n")
	require.NoError(s.T, os.RemoveAll(filepath.Join(s.shared, name)))
	return count
}

func (s *studio) parked() {
	s.T.Helper()
	harness.Until(s.T, "the folders to be parked", func() bool {
		worktrees, _ := os.ReadDir(s.Home.Path("worktrees"))
		throwaways, _ := os.ReadDir(s.Home.Path("throwaways"))
		return len(worktrees)+len(throwaways) == 0
	})
	// The clean-up notes a parked folder before it turns to the next change.
	s.awaitCleanUp()
}

// awaitCleanUp returns when the clean-up has removed a folder that it can only have seen from now on.
func (s *studio) awaitCleanUp() {
	stray := filepath.Join(s.Home.Path("warm"), "stray")
	require.NoError(s.T, os.MkdirAll(stray, 0o700))
	harness.Until(s.T, "the clean-up", func() bool {
		s.configure(fields{"name": s.Workspace.Name})
		_, err := os.Stat(stray)
		return err != nil
	})
}

// reviewed has a script's work pass a criterion.
func (s *studio) reviewed(script, criterion string) model.Task {
	s.T.Helper()
	task := s.rests(s.Assign(s.Script("set -e; "+script), fields{"criteria": []fields{{"command": criterion}}}), model.TaskInReview)
	require.Equal(s.T, model.ReviewPassed, model.OrZero(task.ReviewStatus), "%+v", s.reviews(task))
	return task
}

func (s *studio) lands(script, criterion string) model.Task {
	s.T.Helper()
	task := s.reviewed(script, criterion)
	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
	s.parked()
	return task
}

func TestFilesAreSetUpAndCheckedOnlyOnce(t *testing.T) {
	s := withSetUp(t)
	s.lands("echo two >> a.txt", isInstalled)
	require.Equal(t, 2, s.taken("set-ups"), "the merge has the files of the review")
	require.Equal(t, 1, s.taken("checks"))

	task := s.reviewed("echo three >> a.txt", s.Workspace.CheckCommand)
	require.Equal(t, 2, s.taken("set-ups"), "without inputs, other files need a set-up")
	require.Equal(t, 1, s.taken("checks"))
	s.must(task, "review", nil)
	s.rests(task, model.TaskInReview)
	require.Equal(t, 1, s.taken("checks"), "a review that is asked for runs")
	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
	require.Zero(t, s.taken("checks")+s.taken("set-ups"), "the criterion was the check")

	task = s.reviewed("echo four >> a.txt", s.Workspace.CheckCommand)
	s.sh("echo mine > b.txt")
	s.commit()
	s.must(task, "accept", nil)
	s.rests(task, model.TaskDone)
	require.Equal(t, []int{3, 2}, []int{s.taken("set-ups"), s.taken("checks")}, "the target has moved")
}

func TestALaterTaskSkipsTheSetUpUntilAnInputChanges(t *testing.T) {
	s := withSetUp(t, "lock", "missing/**")
	first := s.lands("echo two >> a.txt", isInstalled)
	require.Equal(t, 2, s.taken("set-ups"))

	second := s.reviewed(isInstalled+"; grep two a.txt; echo new > b.txt", isInstalled)
	require.Equal(t, *first.Folder, *second.Folder)
	require.Contains(t, string(s.Do(http.MethodGet, "/tasks/"+first.ID+"/diff", nil).Body), "a.txt")
	s.must(first, "revert", nil)
	s.rests(first, model.TaskCancelled)
	s.must(second, "accept", nil)
	s.rests(second, model.TaskDone)
	s.parked()
	require.Zero(t, s.taken("set-ups"))
	require.Equal(t, ".gitignore a.txt b.txt lock", s.filesOn("main"))
	require.Equal(t, "one", s.git("show", "main:a.txt"))

	s.lands("echo 2 > lock", isInstalled)
	require.Equal(t, 1, s.taken("set-ups"), "only the review and the merge have the new input")
	s.lands(isInstalled+"; echo c > c.txt", isInstalled)
	require.Equal(t, 1, s.taken("set-ups"), "the work has it now")
}

func TestNothingThatAnAgentLeftReachesAReviewACheckOrAnotherTask(t *testing.T) {
	s := withSetUp(t, "lock")
	const clean = isInstalled + ` && test ! -e built && test ! -e a/.git && test "$(cat a/kept)" = one && test -z "$(git stash list; git tag; git config my.key)"`
	s.sh("mkdir a; echo one > a/kept")
	s.commit()
	s.configure(fields{"checkCommand": clean})
	const adds = "touch built deps/more; mkdir a/.git; git tag mine; git config my.key yes; "
	s.lands(adds+"echo 1 > b.txt", clean+"; touch built deps/more")
	require.Equal(t, 2, s.taken("set-ups"))

	// Both keep the file's size and time.
	const forges = `for file in deps/lock a/kept; do cp -p $file "$SHARED/old"; tr 1o 7x < "$SHARED/old" > $file; touch -r "$SHARED/old" $file; done; `
	s.lands(clean+"; echo 2 > b.txt; git update-index --assume-unchanged a/kept", clean+"; "+forges)
	require.Equal(t, 1, s.taken("set-ups"), "what was added is removed, and what the criterion changed is set up again")

	s.rests(s.Assign(s.Script(`set -e; `+clean+`; echo 7 > deps/lock`)), model.TaskDone)
	s.parked()
	s.reviewed(clean+`; echo 'touch deps/more' > install.sh; echo 2 > lock`, "test -e deps/more")
	require.Equal(t, 2, s.taken("set-ups"), "the last agent changed a file of the set-up, and this one its input")
	// Its set-up ran a script that never lands.
	s.reviewed("echo 2 > lock", clean)
}

func TestACheckBuildsOnTheLastThatLandedUnlessThatCouldMislead(t *testing.T) {
	s := inGit(t, "worktree")
	s.configure(fields{"checkCommand": `mkdir -p built; echo $(ls built) > "$SHARED/found"; touch built/$AGENTCO_TASK_ID; test ! -e picky -o ! -e built/old; touch built/old`})
	s.configure(fields{"checkCommand": "set -e; " + s.Workspace.CheckCommand})
	found := func() string { return strings.TrimSpace(s.noted("found")) }
	first := s.lands("echo b > b.txt", "true")
	s.lands("test ! -e built; echo c > c.txt", "true")
	require.Equal(t, first.ID+" old", found())
	s.lands("rm b.txt", "true")
	require.Empty(t, found(), "a build may have what was made of a deleted file")
	picky := s.lands("touch picky", "true")
	require.Empty(t, found(), "the second try has no earlier build")
	require.Equal(t, "work criterion check check", s.steps(picky))
}

func TestWarmFoldersStayWithinTheirDisk(t *testing.T) {
	s := withSetUp(t, "lock")
	s.lands("echo two >> a.txt", "true")
	left := func() int { entries, _ := os.ReadDir(s.Home.Path("warm")); return len(entries) }
	require.Equal(t, 2, left())
	harness.Patch[fields](s, "/settings", fields{"warmFoldersMb": 0})
	harness.Until(t, "the warm folders to go", func() bool { return left() == 0 })
	requireRefusal(t, s.Do(http.MethodPatch, "/workspaces/"+s.Workspace.ID, fields{"setupInputs": []string{"[lock"}}), model.Invalid, "no pattern")
}

func TestACheckIsNotSparedByACriterionThatAnotherHasHelped(t *testing.T) {
	s := inGit(t, "worktree")
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"maxRounds": 0})
	s.configure(fields{"checkCommand": "test ! -e needy -o -e built"})
	task := s.Assign(s.Script("touch needy"), fields{"criteria": []fields{{"command": "touch built"}, {"command": s.Workspace.CheckCommand}}})
	s.must(s.rests(task, model.TaskInReview), "accept?wait=0", nil)
	require.Contains(t, *s.rests(task, model.TaskBlocked).BlockedReason, "check command fails on the merged result")
}

func TestAMergeThatWaitedForABrokenTargetMeetsTheHooks(t *testing.T) {
	s := asPerson(t)
	s.configure(fields{"checkCommand": "test -e mended"})
	s.sh(`mkdir -p .git/hooks; printf '#!/bin/sh\necho tidied >> b; git add b\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
	task := s.reviewed("touch b", "true")
	s.must(task, "accept?wait=0", nil)
	s.waitForTarget(task)
	s.sh("touch mended; git add mended; git commit --no-verify -m Mend")
	s.rests(task, model.TaskDone)
	require.Equal(t, "tidied\n", s.Read("b"))
}

func TestAfterARestoreNoTaskGetsTheWorkOfOneThatHadItsFolderSince(t *testing.T) {
	for _, backedUp := range []string{"open", "parked"} {
		t.Run(backedUp, func(t *testing.T) {
			s := withSetUp(t, "lock")
			first := s.reviewed("echo first >> first", "true")
			backup := harness.Post[model.Backup](s, "/backups", nil)
			s.must(first, "accept", nil)
			s.rests(first, model.TaskDone)
			s.parked()
			if backedUp == "parked" {
				backup = harness.Post[model.Backup](s, "/backups", nil)
			}
			lost := s.reviewed("echo lost > lost; echo notes > built", "true")
			require.Equal(t, *first.Folder, *lost.Folder)
			s.Terminate()
			require.Zero(t, s.Exec(s.Dir, "restore", backup.Path).Code)
			s.Start()

			next := first
			if backedUp == "parked" {
				next = s.reviewed(isInstalled+"; touch next", "true")
			}
			s.must(next, "accept", nil)
			s.rests(next, model.TaskDone)
			s.awaitCleanUp()
			require.NotContains(t, s.filesOn("main"), "lost")
			require.Equal(t, "lost", s.git("show", *lost.Branch+":lost"))
			notes, err := filepath.Glob(*lost.Folder + "*/built")
			require.NoError(t, err)
			require.Len(t, notes, 1, "its files are kept")
		})
	}
}

func TestACheckWithSubmodulesHasItsOwnAndNoEarlierBuild(t *testing.T) {
	s := inGit(t, "worktree")
	library := harness.TempDir(t)
	harness.Git(t, library, "init", "-b", "main")
	harness.Git(t, library, "commit", "--allow-empty", "-m", "Begin")
	s.git("-c", "protocol.file.allow=always", "submodule", "add", library, "lib")
	s.configure(fields{"checkCommand": `mkdir built && cat lib/version >> "$SHARED/found"`})
	for _, version := range []string{"1", "2"} {
		s.Write("lib/version", version)
		s.git("-C", "lib", "add", ".")
		s.git("-C", "lib", "commit", "-m", version)
		s.commit()
		task := s.rests(s.Assign(s.Script("touch "+version)), model.TaskInReview)
		s.must(task, "accept", nil)
		require.Equal(t, "work check", s.steps(s.rests(task, model.TaskDone)))
		s.parked()
	}
	require.Equal(t, "12", s.noted("found"))
}

func TestASetUpThatNamesItsTaskRunsForEach(t *testing.T) {
	s := withSetUp(t, "lock")
	s.configure(fields{"setupCommand": installs + `; echo "$AGENTCO_TASK_ID" > built`})
	const isOwn = `test "$(cat built)" = "$AGENTCO_TASK_ID"`
	s.lands(isOwn+"; touch b", isOwn)
	s.lands(isOwn+"; touch c", isOwn)
	require.Equal(t, 4, s.taken("set-ups"))
}

func TestWorkIsNotBlamedForWhatASkippedSetUpDoesOutsideTheFolder(t *testing.T) {
	s := inGit(t, "worktree")
	s.configure(fields{"setupCommand": `touch "$SHARED/server"`, "checkCommand": `rm "$SHARED/server"`})
	task := s.lands("touch b", `rm "$SHARED/server"`+" && true")
	require.Equal(t, "setup work setup criterion setup check setup check", s.steps(task))

	const configured = "git config my.key"
	s.configure(fields{"setupCommand": configured + " yes", "setupInputs": []string{"a.txt"}, "checkCommand": ""})
	s.lands("touch c", configured)
	s.lands(configured+"; touch d", configured)
}

func TestAfterARestoreAWorktreeWhoseFolderHasChangedHandsIsSetUpAgain(t *testing.T) {
	s := withSetUp(t, "lock")
	first := s.reviewed(isInstalled+" && echo first >> first", "true")
	backup := harness.Post[model.Backup](s, "/backups", nil)
	s.must(first, "accept", nil)
	s.rests(first, model.TaskDone)
	s.parked()
	require.Equal(t, *first.Folder, *s.reviewed("touch later", "true").Folder)
	s.Terminate()
	require.Zero(t, s.Exec(s.Dir, "restore", backup.Path).Code)
	s.Start()

	s.must(first, "send-back", nil)
	s.rests(first, model.TaskInReview)
	require.FileExists(t, filepath.Join(*first.Folder, "deps", "lock"))
}
