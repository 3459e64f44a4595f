package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/agentco/agentco/connectors/disk"
)

// Worktree is a task's own checkout of a workspace.
type Worktree struct {
	// Task is the id of its task.
	Task string
	// Workspace is the workspace's folder, and Root the top of the worktree, in the data folder.
	Workspace, Root string
	Branch          string
	// Target is the full ref of the branch that it begins from and is merged into.
	Target string
	// FinalTarget, for a subtask, is the branch that its parent goes into.
	FinalTarget string
	// Copy names untracked files or folders (globs too) of the workspace that are copied in, and are never committed.
	Copy []string
	// Recipe is set for a run of the set-up, which a warm folder may spare.
	Recipe Recipe
	// Saved is its last result as the database has it. A worktree that is missing is made again from its branch, or else from this.
	Saved Span
	// FirstCheckpoint, for one of format 16 that was set up, is the one that its first run began from.
	FirstCheckpoint string
	// InUse is set while a run is live in it.
	InUse bool
	// Publishes is set if its work will be pushed. Commits that only the person has then stay out of it, whatever the agent merges.
	Publishes   bool
	PullRequest PullRequest
	// Author and Message are for the commit of what is left uncommitted in it.
	Author, Message string
}

func (w Worktree) ref() string { return heads + w.Branch }
func (w Worktree) targetName() string {
	return strings.TrimPrefix(strings.TrimPrefix(w.Target, heads), remotes)
}

// stateFile, in a checkout's home, also says that the checkout was made to the end.
const stateFile = "state.json"

// makingFile, in its home, says that its files are being checked out or cleared away, and are nobody's work.
const makingFile = "making"

// state is what Agentco remembers of a worktree. No agent has a reason to touch it.
type state struct {
	// Task is "" in the state that a release stored.
	Task   string
	Branch string
	// Base and Tip are the ends of the task's change when it was last saved.
	Base, Tip string
	// Published is where the person's branch was when Agentco last set or read it.
	Published string
	// Seen are where the target has been since then, and LogLength is how long its reflog was when that was last noted.
	Seen      []string
	LogLength int
	provisions
	// Merging is the commit whose merge Agentco has left to the agent, and Conflicts are the paths in conflict.
	// Incoming is set as well if that commit is from the person's branch.
	Merging, Incoming string
	Conflicts         []string
	// Taken is how much of its pull request's branch it has, and Taking how much it will have when a merge has ended.
	Taken, Taking taken
	// Unmarked has the conflicts whose files can hold no markers, as they were left for the agent.
	Unmarked map[string]version
	// Warning goes with every result, once a part of the history has been lost.
	Warning string
	// Pending is set while the files are being changed.
	Pending *change
}

// A worktree is a Worktree that has been opened, which only one caller at a time can do.
type worktree struct {
	checkout
	state
	w Worktree
	// foreign is set if the folder is another task's, as after the restore of a backup from before it changed hands.
	foreign bool
}

// errNoWorktree says that a worktree has not been made, or has lost its files.
var errNoWorktree = errors.New("the task has no working copy")

// withWorktree opens a worktree for some work. It fails with errNoWorktree if there is none.
func withWorktree[T any](ctx context.Context, g Git, w Worktree, work func(*worktree) (T, error)) (result T, err error) {
	t, done, err := g.openWorktree(ctx, w)
	if err != nil {
		return result, err
	}
	defer done()
	if t.Tip == "" {
		return result, errNoWorktree
	}
	return work(t)
}

// openWorktree returns one whose state is empty if it has not been made.
func (g Git) openWorktree(ctx context.Context, w Worktree) (t *worktree, done func(), err error) {
	done, err = lockPath(ctx, g.homeOf(canonical(w.Root)))
	if err != nil {
		return nil, nil, err
	}
	c, err := g.openCheckout(ctx, w.Workspace, w.Root)
	if err != nil {
		done()
		return nil, nil, err
	}
	t = &worktree{checkout: c, w: w}
	if err := t.load(); err != nil {
		done()
		return nil, nil, err
	}
	return t, done, nil
}

func (t *worktree) load() error {
	if !hasFiles(t.dir) {
		return nil
	}
	if err := t.readState(&t.state); errors.Is(err, fs.ErrNotExist) {
		return t.convertLinked()
	} else if err != nil {
		return err
	}
	if t.belongsToOther(t.w) {
		t.state, t.foreign = state{}, true
		return nil
	}
	if err := t.connect(); err != nil {
		return err
	}
	// Only a rewrite of all the person's history, the task's branch included, takes the base away. The work is then on that branch.
	if base, err := t.resolve(t.Base); base == "" && err == nil && !t.w.InUse {
		if theirs, _ := t.person.resolve(t.w.ref()); t.isNews(theirs) {
			t.state = state{}
			return removeAll(t.home)
		}
	}
	return t.takeName()
}

func (s state) belongsToOther(w Worktree) bool { return s.Task != "" && s.Task != w.Task }

// IsForeign reports whether a worktree's folder is another task's, so that Ensure will make it anew.
func (g Git) IsForeign(w Worktree) bool {
	var s state
	return readJSON(filepath.Join(g.homeOf(canonical(w.Root)), stateFile), &s) == nil && s.belongsToOther(w)
}

func (c checkout) readState(into any) error { return readJSON(filepath.Join(c.home, stateFile), into) }

func readJSON(path string, into any) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

func writeJSON(path string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return writeFile(path, string(text))
}

func (c checkout) writeState(state any) error {
	text, err := json.Marshal(state)
	if err != nil {
		return err
	}
	path := filepath.Join(c.home, stateFile)
	if readFile(path) == string(text) {
		return nil
	}
	return disk.WriteFile(path, text)
}

func (t *worktree) remember() error { return t.writeState(t.state) }

// takeName renames the branch, if the task has been given another name for it.
func (t *worktree) takeName() error {
	old := heads + t.Branch
	if old == t.w.ref() {
		return nil
	}
	tip, err := t.private.resolve(old)
	if err != nil {
		return err
	}
	if tip != "" {
		if err := t.private.do("update-ref", t.w.ref(), tip); err != nil {
			return err
		}
	}
	for _, name := range []string{"HEAD", "rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START"} {
		if prefix, found := strings.CutSuffix(firstLine(t.gitPath(name)), t.Branch); found {
			if err := writeFile(t.gitPath(name), prefix+t.w.Branch+"\n"); err != nil {
				return err
			}
		}
	}
	if err := t.private.do("update-ref", "-d", old); err != nil {
		return err
	}
	t.Branch, t.Published = t.w.Branch, ""
	return t.remember()
}

// StartRun makes the checkpoint that a work run begins from, and notes git's own state with it, for a rewind.
func (g Git) StartRun(ctx context.Context, w Worktree, runID string) (checkpoint string, err error) {
	return withWorktree(ctx, g, w, func(t *worktree) (string, error) {
		if err := t.saveGitState(runID); err != nil {
			return "", err
		}
		return t.whole().checkpoint(runID + "/start")
	})
}

// EndRun makes the checkpoint that a work run ends with, and keeps it together with start, its first.
func (g Git) EndRun(ctx context.Context, w Worktree, runID, start string) (checkpoint string, err error) {
	return withWorktree(ctx, g, w, func(t *worktree) (string, error) {
		end, err := t.whole().checkpoint(runID + "/end")
		if err != nil {
			return "", err
		}
		return end, t.keep([]string{start, end})
	})
}

// whole is the work tree from its top. All of a worktree is its task's, also where the workspace is only a part.
func (r repository) whole() repository {
	r.below = "."
	return r
}
