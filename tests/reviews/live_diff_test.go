//go:build unix

package reviews_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/harness"
)

func pathsOf(diff folders.Diff) string {
	var paths []string
	for _, file := range diff.Files {
		paths = append(paths, file.Path)
	}
	return strings.Join(paths, " ")
}

func TestTheDiffShowsALiveRunsEditsAndLeavesItsGitAlone(t *testing.T) {
	const state = `{ git status --porcelain; git rev-parse HEAD; git ls-files --stage; }`
	for _, isolation := range []string{"worktree", "shared"} {
		t.Run(isolation, func(t *testing.T) {
			s := inGit(t, isolation)
			task := s.Assign(s.Script(`echo kept > committed; git add .; git -c user.name=A -c user.email=a@example.com commit -qm Mine
				echo two >> a.txt; git add a.txt; touch built; ` + state + ` > "$SHARED/before"; ` + holds("first") +
				state + ` > "$SHARED/after"; echo three > untracked; ` + holds("second")))
			path := "/tasks/" + task.ID
			_, asAgent := s.held(task, "first")
			diff := harness.Get[folders.Diff](s, path+"/diff")
			assert.Equal(t, "a.txt committed", pathsOf(diff))
			assert.True(t, diff.Live)
			assert.Contains(t, harness.Get[folders.Patch](s, path+"/patch?path=committed").Patch, "+kept")
			assert.Empty(t, harness.Get[folders.Diff](asAgent, path+"/diff").Files, "an agent has nothing read for it outside its sandbox")

			s.release("first")
			s.held(task, "second")
			assert.Equal(t, s.noted("before"), s.noted("after"))
			assert.Equal(t, "a.txt committed untracked", pathsOf(harness.Get[folders.Diff](s, path+"/diff")))
			s.release("second")
			harness.Until(t, "the run to end", func() bool { return s.Task(task.ID).OperationID == nil })
			diff = harness.Get[folders.Diff](s, path+"/diff")
			assert.Equal(t, "a.txt committed untracked", pathsOf(diff))
			assert.False(t, diff.Live)
		})
	}
}

func TestTheDiffHasWhatThePersonCommittedInTheWorktree(t *testing.T) {
	s := asPerson(t)
	task := s.rests(s.Assign(s.Script("touch new")), model.TaskInReview)
	folder := s.Runs(task.ID)[0].Folder
	require.NoError(t, os.WriteFile(filepath.Join(folder, "mine"), []byte("by hand\n"), 0o600))
	harness.Git(t, folder, "add", ".")
	harness.Git(t, folder, "commit", "-m", "By hand")
	assert.Contains(t, harness.Get[folders.Patch](s, "/tasks/"+task.ID+"/patch?path=mine").Patch, "+by hand")
}

func TestViewedMarksAndTheDiffSinceAReviewFollowTheNextRound(t *testing.T) {
	for _, isolation := range []string{"worktree", "shared"} {
		t.Run(isolation, func(t *testing.T) {
			s := inGit(t, isolation)
			agent := s.Script(byTurn(`echo 1 > edited; echo 1 > same; echo 1 > undone`, `cat > "$SHARED/prompt"; echo 2 >> edited; rm undone`))
			task := s.rests(s.Assign(agent, passes), model.TaskInReview)
			path := "/tasks/" + task.ID
			diff := harness.Get[folders.Diff](s, path+"/diff")
			assert.False(t, diff.Reviewed)
			assert.Contains(t, s.Exec(s.Dir, "task", "diff", task.Key, "--since-review").Stderr, "You have not reviewed ACME-1 yet")
			for _, file := range diff.Files {
				harness.Call[any](s, http.MethodPut, path+"/viewed", fields{"path": file.Path, "version": file.Version})
			}
			assert.Len(t, harness.Get[folders.Diff](s, path+"/diff").Viewed, 3)

			backwards := fields{"comments": []fields{{"body": "Fine"}, {"body": "Why?", "path": "edited", "line": 4, "endLine": 2}}}
			assert.Contains(t, string(s.Do(http.MethodPost, path+"/comment-batches", backwards).Body), "endLine is 2")
			assert.Empty(t, s.comments(task))
			harness.Post[any](s, path+"/comment-batches", fields{"comments": []fields{{"body": "Go on", "path": "edited", "line": 1, "endLine": 2}}})
			assert.Contains(t, s.Exec(s.Dir, "task", "diff", task.Key, "--since-review").Stderr, "Nothing of ACME-1 has changed since your last review.")
			s.Write("theirs", "")
			s.git("add", "theirs")
			s.git("commit", "-m", "Meanwhile", "theirs")
			s.must(task, "send-back", nil)
			s.rests(task, model.TaskInReview)
			assert.Contains(t, s.noted("prompt"), "`edited` lines 1 to 2")

			assert.Equal(t, []string{"same"}, harness.Get[folders.Diff](s, path+"/diff").Viewed)
			since := harness.Get[folders.Diff](s, path+"/diff?since=review")
			assert.Equal(t, "edited undone", pathsOf(since))
			assert.True(t, since.Reviewed)
			assert.Equal(t, "@@ -1 +1,2 @@\n 1\n+2\n", harness.Get[folders.Patch](s, path+"/patch?path=edited&since=review").Patch)

			runs := s.Runs(task.ID)
			harness.Post[any](s, "/runs/"+runs[len(runs)-1].ID+"/rewind", nil)
			assert.Equal(t, "ACME-1 changes no file.\n", s.Exec(s.Dir, "task", "diff", task.Key, "--since-review").Stderr)
		})
	}
}
