//go:build unix

package reviews_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func (s *studio) worktrees() []model.Worktree {
	return harness.List[model.Worktree](s, "/workspaces/"+s.Workspace.ID+"/worktrees")
}

func (s *studio) diff(task model.Task) (files []string) {
	for _, file := range harness.Get[folders.Diff](s, "/tasks/"+task.ID+"/diff").Files {
		files = append(files, file.Status+" "+file.Path)
	}
	return files
}

func TestTasksWorkSideBySideAndAreMergedOnAccept(t *testing.T) {
	s := inGit(t, "worktree")
	s.Write("a.txt", "the user's, uncommitted\n")
	var tasks []model.Task
	for n := range 3 {
		tasks = append(tasks, s.Assign(s.Script(fmt.Sprintf(`echo %d > "nöte %d.txt"; `, n, n)+holds("working"))))
	}
	for _, task := range tasks {
		s.held(task, "working")
	}
	s.release("working")
	for n, task := range tasks {
		require.Equal(t, fmt.Sprint("agentco/acme-", n+1), *s.rests(task, model.TaskInReview).Branch)
		require.Equal(t, []string{fmt.Sprintf("added nöte %d.txt", n)}, s.diff(task))
	}
	require.Empty(t, s.Read("nöte 0.txt"))
	require.Equal(t, "@@ -0,0 +1 @@\n+0\n", harness.Get[folders.Patch](s, "/tasks/ACME-1/patch?path=n%C3%B6te+0.txt").Patch)

	for _, task := range tasks {
		s.must(task, "accept?wait=0", nil)
	}
	for n, task := range tasks {
		s.rests(task, model.TaskDone)
		require.Equal(t, fmt.Sprintln(n), s.Read(fmt.Sprintf("nöte %d.txt", n)))
		require.Equal(t, model.TaskDone, harness.Post[model.Task](s, "/tasks/"+task.ID+"/accept", nil).Status, "accepting again changes nothing")
	}
	require.Equal(t, "M a.txt", s.git("status", "--porcelain"))
	harness.Until(t, "the worktrees to go", func() bool { return len(s.worktrees()) == 0 })
	require.Equal(t, "* main", s.git("branch"))
	require.Equal(t, []string{"added nöte 2.txt"}, s.diff(tasks[2]), "the diff outlives the branch")
	s.RequireHealthy()
}

func TestWorktreeIsSetUpOnceAndItsCopiesAreNotCommitted(t *testing.T) {
	s := inGit(t, "worktree")
	s.Write(".env", "KEY=1\n")
	s.configure(fields{"setupCommand": "exit 4", "copyFiles": []string{".env"}})
	task := s.Assign(s.Script("cat .env built >> result"))
	require.Contains(t, *s.rests(task, model.TaskBlocked).BlockedReason, "The set-up command failed: exit status 4")

	s.configure(fields{"setupCommand": "echo set up > built"})
	s.must(task, "resume", nil)
	s.rests(task, model.TaskInReview)
	s.must(task, "send-back", nil)
	s.rests(task, model.TaskInReview)
	require.Equal(t, "setup setup work work", s.steps(task))
	require.Equal(t, []string{"added result"}, s.diff(task))
	require.Equal(t, "KEY=1\nset up\nKEY=1\nset up", s.git("show", "agentco/acme-1:result"))

	require.NoError(t, os.RemoveAll(s.worktrees()[0].Folder))
	s.must(task, "send-back", nil)
	s.rests(task, model.TaskInReview)
	require.Equal(t, "setup setup work work setup work", s.steps(task), "a deleted worktree is set up again")
}

func TestWorkThatChangesNothingNeedsNoMerge(t *testing.T) {
	s := inGit(t, "worktree")
	s.rests(s.Assign(s.Script("cat a.txt")), model.TaskDone)
	harness.Until(t, "the worktree to go", func() bool { return len(s.worktrees()) == 0 })
}

func TestUnmergedWorkOutlivesItsTask(t *testing.T) {
	s := inGit(t, "worktree")
	task := s.rests(s.Assign(s.Script("echo precious > new.txt")), model.TaskInReview)
	harness.Call[any](s, http.MethodDelete, "/tasks/"+task.ID, nil)
	harness.Until(t, "the clean-up", func() bool { return s.worktrees()[0].Kept != nil })
	require.FileExists(t, filepath.Join(s.worktrees()[0].Folder, "new.txt"))
	require.Equal(t, "precious", s.git("show", "agentco/acme-1:new.txt"))
	harness.Until(t, "its checkpoints to go", func() bool {
		return s.git("--git-dir", filepath.Join(s.Home.Path("stores"), s.Workspace.ID), "for-each-ref") == ""
	})
}

func TestFolderOutsideGitWorksAsShared(t *testing.T) {
	s := plain(t)
	// Codex's sandbox can leave this behind.
	require.NoError(t, os.Mkdir(filepath.Join(s.Dir, ".git"), 0o700))
	s.configure(fields{"isolation": "worktree"})
	require.False(t, s.Workspace.Git)
	task := s.rests(s.Assign(s.Script("echo here > new.txt")), model.TaskDone)
	require.Equal(t, "here\n", s.Read("new.txt"))
	requireRefusal(t, s.Do(http.MethodGet, "/tasks/"+task.ID+"/diff", nil), model.Conflict, "not a git repository")
	requireRefusal(t, s.Do(http.MethodPost, "/runs/"+*task.LastRunID+"/rewind", nil), model.Conflict, "no snapshot")
}

func TestOddRepositoriesGoFromWorkToMerge(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*studio){
		"no commit yet": func(*studio) {},
		"a subfolder": func(s *studio) {
			require.NoError(s.T, os.Mkdir(filepath.Join(s.Dir, "pkg"), 0o700))
			s.Write("pkg/a.txt", "one\n")
			s.commit()
			s.Dir = filepath.Join(s.Dir, "pkg")
		},
		"a submodule": func(s *studio) {
			library := harness.TempDir(s.T)
			harness.Git(s.T, library, "init")
			harness.Git(s.T, library, "commit", "--allow-empty", "-m", "Start")
			s.git("-c", "protocol.file.allow=always", "submodule", "add", library, "library")
			s.commit()
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := plain(t)
			s.git("init")
			prepare(s)
			s.configure(fields{"localPath": s.Dir, "isolation": "worktree", "checkCommand": "test -s image.bin"})
			task := s.Assign(s.Script(`printf '\0\1\2' > image.bin`), fields{"criteria": []fields{{"command": "test -s image.bin"}}})
			require.Equal(t, model.ReviewPassed, *s.rests(task, model.TaskInReview).ReviewStatus)
			require.True(t, harness.Get[folders.Diff](s, "/tasks/"+task.ID+"/diff").Files[0].Binary)
			s.must(task, "accept", nil)
			s.rests(task, model.TaskDone)
			require.Equal(t, "\x00\x01\x02", s.Read("image.bin"))
			require.Empty(t, s.git("status", "--porcelain"))
		})
	}
}

func TestWorkspaceIsClonedAtItsRef(t *testing.T) {
	s := inGit(t, "shared")
	s.git("branch", "old")
	s.Write("a.txt", "two\n")
	s.commit()
	clone := harness.Post[model.Workspace](s, s.Path("workspaces"), fields{"repoUrl": s.Dir, "repoRef": "old"})
	require.Equal(t, "Zoë's project", clone.Name)
	require.Equal(t, "one", s.Settled(s.Assign(s.Script("cat a.txt"), fields{"workspaceId": clone.ID}).ID, model.TaskDone).Result)

	requireRefusal(t, s.Do(http.MethodPost, s.Path("workspaces"), fields{"repoUrl": s.Dir, "repoRef": "nothing"}), model.Invalid, "could not be cloned")
	requireRefusal(t, s.Do(http.MethodPost, s.Path("workspaces"), fields{"repoUrl": "http://me:secret@127.0.0.1:1/a.git"}), model.Invalid, "password")
	requireRefusal(t, s.Do(http.MethodPatch, "/workspaces/"+clone.ID, fields{"copyFiles": []string{"../secret"}}), model.Invalid, "inside the folder")
	require.Len(t, harness.List[model.Workspace](s, s.Path("workspaces")), 2)
}

func TestDiffTooLargeToShowIsSummedUp(t *testing.T) {
	s := inGit(t, "shared")
	task := s.rests(s.Assign(s.Script(`seq 100000 > big; for n in $(seq 1200); do echo x > f$n; done`)), model.TaskDone)
	diff := harness.Get[folders.Diff](s, "/tasks/"+task.ID+"/diff")
	require.Equal(t, []int{1000, 1201, 101200}, []int{len(diff.Files), diff.FileCount, diff.Added})
	require.Equal(t, folders.Patch{TooLarge: true}, harness.Get[folders.Patch](s, "/tasks/"+task.ID+"/patch?path=big"))
}

func TestFolderThatItsRepositoryIgnoresGetsNoWorktreeAndIsReviewedInPlace(t *testing.T) {
	s := inGit(t, "worktree")
	s.Dir = filepath.Join(s.Dir, "built")
	require.NoError(t, os.Mkdir(s.Dir, 0o700))
	s.configure(fields{"localPath": s.Dir})
	task := s.Assign(s.Script("echo precious > new.txt"), fields{"criteria": []fields{{"command": "test -e new.txt"}}})
	require.Contains(t, *s.rests(task, model.TaskBlocked).BlockedReason, "ignores "+s.Dir)

	s.configure(fields{"isolation": "shared"})
	s.must(task, "resume", nil)
	require.Equal(t, model.ReviewPassed, *s.rests(task, model.TaskInReview).ReviewStatus)
	require.Equal(t, "precious\n", s.Read("new.txt"))
	require.Empty(t, s.worktrees())
	requireRefusal(t, s.Do(http.MethodGet, "/tasks/"+task.ID+"/diff", nil), model.Conflict, "not recorded")
}

func TestParentGoesOnWithWhatItsSubtasksMerged(t *testing.T) {
	s := inGit(t, "worktree")
	parent := s.Assign(s.Script("test ! -e part || cp part whole"), backlog)
	child := s.rests(s.Assign(s.Script("echo child > part"), fields{"parentId": parent.ID}), model.TaskInReview)
	s.must(parent, "resume", nil)
	harness.Until(t, "the parent to wait", func() bool { w := s.Task(parent.ID).Waiting; return w != nil && w.For == model.WaitSubtasks })
	s.must(child, "accept", nil)
	require.Equal(t, []string{"added whole"}, s.diff(s.rests(parent, model.TaskInReview)))
}

func TestSubmittedWorkThatCouldNotBeCommittedIsNotAccepted(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]string{"it ends well": "", "it is killed": "kill -9 $$"} {
		t.Run(name, func(t *testing.T) {
			s := inGit(t, "worktree")
			task := s.Assign(s.Script("echo precious > new.txt; rm .git; mkdir .git; " + holds("working") + end))
			run, agent := s.held(task, "working")
			harness.Post[model.Submission](agent, "/runs/"+run.ID+"/submission", fields{"summary": "Done."})
			s.release("working")
			require.Contains(t, *s.rests(task, model.TaskBlocked).BlockedReason, "could not be committed")
			requireRefusal(t, s.act(task, "accept", nil), model.Conflict, "ACME-1 is blocked")
			require.FileExists(t, filepath.Join(run.Folder, "new.txt"))
		})
	}
}
