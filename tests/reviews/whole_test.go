//go:build unix

package reviews_test

import (
	"archive/zip"
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func TestAgentIsToldToFinishWhatItLeftInGit(t *testing.T) {
	s := asPerson(t)
	task := s.Assign(s.Script(keepsPrompt + byTurn(
		"touch kept; git stash -qu; "+submits(`{"summary":"Done."}`),
		"git stash pop -q")))
	s.rests(task, model.TaskInReview)
	runs := s.Runs(task.ID)
	require.Contains(t, s.Texts(runs[1].ID)[0], "so it was not submitted. The stash has changes.")
	require.Contains(t, s.noted("prompt"), "This is unfinished there:\n\n- The stash has changes.")
	require.Equal(t, []string{"added kept"}, s.diff(task))
	require.Empty(t, s.git("stash", "list"))

	stubborn := s.rests(s.Assign(s.Script("git init -q web; touch web/cart")), model.TaskBlocked)
	require.Contains(t, *stubborn.BlockedReason, "web is a git repository of its own")
	requireRefusal(t, s.act(stubborn, "accept", nil), model.Conflict, "only submitted work")
}

func TestRebaseThatARunLeavesInASharedFolderIsNoResultButThePersonsOwnIsLeftAlone(t *testing.T) {
	s := asPerson(t)
	s.configure(fields{"isolation": "shared"})
	const begins = "GIT_SEQUENCE_EDITOR='echo break >' git rebase -qi HEAD"
	require.Equal(t, "work work", s.steps(s.rests(s.Assign(s.Script(byTurn(begins, "git rebase --continue"))), model.TaskDone)))
	s.sh(begins)
	require.Equal(t, "work", s.steps(s.rests(s.Assign(s.Script("true")), model.TaskDone)))
}

func TestEditDuringTheReviewLandsOnlyWhenThePersonAccepts(t *testing.T) {
	s := asPerson(t)
	harness.Patch[model.Company](s, "/companies/"+s.ID, fields{"autoAccept": true})
	task := s.Assign(s.Script("echo agent > new"), fields{"criteria": []fields{{"command": holds("testing") + `cat new >> "$SHARED/seen"`}}})
	s.held(task, "testing")
	require.NoError(t, os.WriteFile(filepath.Join(s.worktrees()[0].Folder, "mine"), []byte("mine\n"), 0o600))
	require.Equal(t, []string{"added mine", "added new"}, s.diff(task))
	s.release("testing")
	require.Contains(t, *s.rests(task, model.TaskInReview).Setback, "mine has been changed since it was submitted")

	require.NoError(t, os.WriteFile(filepath.Join(s.worktrees()[0].Folder, "new"), []byte("edited\n"), 0o600))
	s.must(task, "review", nil)
	s.rests(task, model.TaskDone)
	require.Equal(t, "agent\nedited\n", s.noted("seen"))
	require.Equal(t, "edited\nmine\n", s.Read("new")+s.Read("mine"))
}

func TestArtifactsBecomeAttachmentsAndWhatCannotIsSaidAndKept(t *testing.T) {
	s := asPerson(t)
	task := s.Assign(s.Script(`mkdir -p built/site; echo $AGENTCO_RUN_ID > built/report.txt; echo page > built/site/index.html; echo key > built/site/.env
		head -c 27000000 /dev/zero > built/video; touch new; ` +
		submits(`{"summary":"Done.","artifacts":[{"path":"built/report.txt"},{"path":"built/site/"},{"path":"built/video"},{"path":"nothing"}]}`)))
	s.must(s.rests(task, model.TaskInReview), "send-back", nil)
	s.rests(task, model.TaskInReview)
	contents := map[string][]byte{}
	for _, a := range harness.List[model.Attachment](s, "/tasks/"+task.ID+"/attachments") {
		contents[a.Name] = s.Do(http.MethodGet, "/attachments/"+a.ID+"/content", nil).Body
	}
	require.Len(t, contents, 2)
	require.Equal(t, s.Runs(task.ID)[0].ID+"\n", string(contents["report.txt"]), "a later submission replaces it")
	site, err := zip.NewReader(bytes.NewReader(contents["site.zip"]), int64(len(contents["site.zip"])))
	require.NoError(t, err)
	require.Len(t, site.File, 1)
	require.Equal(t, "site/index.html", site.File[0].Name)

	shown := s.Exec(s.Dir, "task", "show", task.Key).Stdout
	require.Contains(t, shown, "built/video was not attached: it is larger than the limit of 25 MB. It does not land either")
	require.Contains(t, shown, "The artifact nothing does not exist.")
	s.must(task, "accept", nil)
	harness.Until(t, "the clean-up", func() bool { return s.worktrees()[0].Kept != nil })
	require.FileExists(t, filepath.Join(s.worktrees()[0].Folder, "built", "video"))
}

func TestDiffShowsAllThatLandsAlsoOutsideTheWorkspacesFolder(t *testing.T) {
	s := asPerson(t)
	s.sh("mkdir pkg; touch pkg/a; git add .; git commit -qm Pkg")
	s.configure(fields{"localPath": filepath.Join(s.Dir, "pkg")})
	require.Equal(t, []string{"added in"}, s.diff(s.rests(s.Assign(s.Script("touch in")), model.TaskInReview)))
	require.Equal(t, []string{"added out", "added pkg/in"}, s.diff(s.rests(s.Assign(s.Script("touch in; echo x > ../out")), model.TaskInReview)))
}

func TestRollbackIsUndoneWithThePersonsEditAfterLaterWork(t *testing.T) {
	t.Parallel()
	for _, isolation := range []string{"shared", "worktree"} {
		t.Run(isolation, func(t *testing.T) {
			s := inGit(t, isolation)
			task := s.Assign(s.Script(byTurn("echo first > both; "+holds("working"), "echo second > both; touch later")))
			run, _ := s.held(task, "working")
			state := func() string { return s.sh("cd \"" + run.Folder + "\"; cat both; ls later mine 2> /dev/null || true") }
			require.NoError(t, os.WriteFile(filepath.Join(run.Folder, "mine"), nil, 0o600))
			s.await(harness.Post[model.Operation](s, "/tasks/"+task.ID+"/start", fields{"onBusy": "rollback"}).ID)
			require.Equal(t, "second\nlater", state())

			for _, want := range []string{"first\nmine", "second\nlater", "first\nmine"} {
				result := s.Exec(s.Dir, "task", "rewind", task.Key, "--undo")
				require.Zero(t, result.Code, result.Stderr)
				require.Equal(t, want, state())
			}
			s.RequireHealthy()
		})
	}
}

func TestRollbackIsUndoneAfterTheTaskHasBeenMerged(t *testing.T) {
	s := asPerson(t)
	task := s.Assign(s.Script(byTurn("echo first | tee first > a.txt; "+holds("working"), "echo second | tee second > a.txt")))
	s.held(task, "working")
	s.await(harness.Post[model.Operation](s, "/tasks/"+task.ID+"/start", fields{"onBusy": "rollback"}).ID)
	s.must(task, "accept", nil)
	harness.Until(t, "the worktree to go", func() bool { return len(s.worktrees()) == 0 })

	result := s.Exec(s.Dir, "task", "rewind", task.Key, "--undo")
	require.Zero(t, result.Code, result.Stderr)
	require.Equal(t, []string{"modified a.txt", "added first"}, s.diff(s.rests(task, model.TaskBlocked)))
	requireRefusal(t, s.act(task, "accept", nil), model.Conflict, "Conflict markers are left in a.txt")
	require.NoError(t, os.WriteFile(filepath.Join(s.worktrees()[0].Folder, "a.txt"), []byte("both\n"), 0o600))
	s.must(task, "accept", nil)
	require.Equal(t, ".gitignore a.txt first second", s.filesOn("main"))
}
