//go:build unix

package reviews_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/home"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func (s *studio) rewind(task model.Task) {
	s.T.Helper()
	result := s.Exec(s.Dir, "task", "rewind", task.Key, "--yes")
	require.Zero(s.T, result.Code, result.Stderr)
}

func TestOpenTasksCarryOnAfterTheRepositoryAndTheDataFolderHaveMoved(t *testing.T) {
	s := asPerson(t)
	stopped := s.Assign(s.Script(byTurn("touch stashed; git stash -qu; "+holds("working"), "git stash pop -q")))
	s.held(stopped, "working")
	s.must(stopped, "stop", nil)
	s.rests(stopped, model.TaskBlocked)
	submitted := s.rests(s.Assign(s.Script("touch submitted")), model.TaskInReview)
	s.configure(fields{"isolation": "shared"})
	inPlace := s.rests(s.Assign(s.Script("echo changed > a.txt")), model.TaskDone)

	other := harness.TempDir(t)
	harness.Git(t, other, "init")
	requireRefusal(t, s.Do(http.MethodPatch, "/workspaces/"+s.Workspace.ID, fields{"localPath": other}), model.Conflict, "lacks its commits")
	s.Terminate()
	oldHome := string(s.Home)
	s.Home = home.Dir(oldHome + " moved")
	s.Env = append(s.Env, home.Variable+"="+string(s.Home))
	require.NoError(t, os.Rename(oldHome, string(s.Home)))
	require.NoError(t, os.Rename(s.Dir, s.Dir+" moved"))
	s.Dir += " moved"
	s.Start()
	s.configure(fields{"localPath": s.Dir})

	s.rewind(inPlace)
	s.must(stopped, "resume", nil)
	for _, task := range []model.Task{stopped, submitted} {
		s.must(s.rests(task, model.TaskInReview), "accept", nil)
	}
	require.Equal(t, ".gitignore a.txt stashed submitted", s.filesOn("main"))
	require.Empty(t, s.git("status", "--porcelain"))
	require.NoDirExists(t, oldHome)
	harness.Until(t, "the branches to go", func() bool { return s.git("branch") == "* main" })
}

// another returns the same company in an app of its own, which is not running.
func (s *studio) another() *studio {
	company := *s.Company
	company.App = harness.New(s.T, "SHARED="+s.shared)
	return &studio{&company, s.shared}
}

func TestCopyOrRestoreElsewhereCarriesOnAndLeavesTheOriginalAlone(t *testing.T) {
	t.Parallel()
	for name, fill := range map[string]func(original, trial *studio){
		"a copy": func(original, trial *studio) {
			original.Kill()
			original.sh("cp -R \"" + string(original.Home) + "\" \"" + string(trial.Home) + "\"")
			original.Start()
		},
		"a restore": func(original, trial *studio) {
			result := trial.Exec(trial.Dir, "restore", harness.Post[model.Backup](original, "/backups", nil).Path)
			require.Zero(trial.T, result.Code, result.Stderr)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := asPerson(t)
			submitted := s.rests(s.Assign(s.Script("touch submitted")), model.TaskInReview)
			live := s.Assign(s.Script(byTurn("touch original; "+holds("working"), "touch trial")))
			run, _ := s.held(live, "working")
			trial := s.another()
			fill(s, trial)
			trial.Start()

			require.Equal(t, []string{"added submitted"}, trial.diff(submitted))
			trial.must(trial.rests(live, model.TaskBlocked), "resume", nil)
			require.Contains(t, trial.diff(trial.rests(live, model.TaskInReview)), "added trial")
			harness.Patch[model.Task](trial, "/tasks/"+live.ID, fields{"status": "cancelled"})
			trial.must(submitted, "accept", nil)
			harness.Until(t, "the trial's clean-up", func() bool { left := trial.worktrees(); return len(left) == 1 && left[0].Kept != nil })
			require.FileExists(t, filepath.Join(s.worktrees()[0].Folder, "submitted"))
			s.git("rev-parse", "agentco/acme-1")

			s.release("working")
			s.must(s.rests(live, model.TaskInReview), "accept", nil)
			require.Equal(t, run.ID, s.Runs(live.ID)[0].ID)
			s.must(submitted, "accept", nil)
			s.rests(submitted, model.TaskDone)
			require.Equal(t, ".gitignore a.txt original submitted", s.filesOn("main"))
			require.Equal(t, "3", s.git("rev-list", "--count", "main"))
		})
	}
}

func TestTasksCarryOnAfterAnOlderBackupIsRestoredInPlace(t *testing.T) {
	s := asPerson(t)
	agent := s.Script("echo more >> $AGENTCO_TASK_ID")
	merged, reworked := s.rests(s.Assign(agent), model.TaskInReview), s.rests(s.Assign(agent), model.TaskInReview)
	backup := harness.Post[model.Backup](s, "/backups", nil)
	s.must(merged, "accept", nil)
	s.must(reworked, "send-back", nil)
	s.rests(reworked, model.TaskInReview)
	harness.Until(t, "the worktree to go", func() bool { return len(s.worktrees()) == 1 })
	s.Terminate()
	require.Zero(t, s.Exec(s.Dir, "restore", backup.Path).Code)
	s.Start()

	for _, task := range []model.Task{merged, reworked} {
		s.must(task, "accept", nil)
		s.rests(task, model.TaskDone)
	}
	require.Equal(t, "more\n", s.Read(merged.ID))
	require.Equal(t, "more\nmore\n", s.Read(reworked.ID))
}
