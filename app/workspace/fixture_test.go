//go:build unix

package workspace

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors/spawn"
)

// A folder is a real one, with the Git under test. That Git has no identity.
type folder struct {
	*testing.T
	g   Git
	dir string
}

func newFolder(t *testing.T) folder {
	t.Parallel()
	base := canonical(t.TempDir())
	env := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + base, "GIT_CONFIG_NOSYSTEM=1"}
	return folder{t, Git{Data: filepath.Join(base, "data"), Store: "store", Env: env}, base}
}

func emptyRepo(t *testing.T) folder { return newFolder(t).at("my projé").init() }

// newRepo has one commit of the files, given as names and contents in turn.
func newRepo(t *testing.T, files ...string) folder {
	f := emptyRepo(t)
	f.commit(files...)
	return f
}

func (f folder) at(path string) folder {
	f.dir = filepath.Join(f.dir, path)
	return f
}

func (f folder) init() folder {
	require.NoError(f, os.MkdirAll(f.dir, 0o777))
	f.sh("git init -q -b main")
	return f
}

// sh runs a script as the user.
func (f folder) sh(script string) string {
	f.Helper()
	const prelude = `git() { command git -c user.name=User -c user.email=user@example.com -c protocol.file.allow=always -c core.quotePath=false "$@"; }; `
	cmd := spawn.Command(f.Context(), "sh", "-ec", prelude+script)
	var said strings.Builder
	cmd.Dir, cmd.Env, cmd.Stderr = f.dir, f.g.Env, &said
	out, err := cmd.Output()
	require.NoError(f, err, "%s\n%s%s", script, out, said.String())
	return strings.TrimSuffix(string(out), "\n")
}

func (f folder) write(files ...string) {
	f.Helper()
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(f.dir, files[i])
		require.NoError(f, os.MkdirAll(filepath.Dir(path), 0o777))
		require.NoError(f, os.WriteFile(path, []byte(files[i+1]), 0o666))
	}
}

func (f folder) commit(files ...string) {
	f.Helper()
	f.write(files...)
	f.sh("git add -A && git commit -qm Work")
}

// files maps each path to its content: with a * before it if executable, "-> target" for a link and "/" for an empty folder.
func (f folder) files() map[string]string {
	f.Helper()
	files := map[string]string{}
	require.NoError(f, filepath.WalkDir(f.dir, func(path string, entry fs.DirEntry, err error) error {
		require.NoError(f, err)
		name := strings.TrimPrefix(path, f.dir+"/")
		info, _ := entry.Info()
		switch target, _ := os.Readlink(path); {
		case entry.Name() == ".git" && entry.IsDir():
			return fs.SkipDir
		case entry.Name() == ".git":
		case entry.IsDir():
			if inside, _ := os.ReadDir(path); len(inside) == 0 {
				files[name] = "/"
			}
		case target != "":
			files[name] = "-> " + target
		default:
			content, _ := os.ReadFile(path)
			files[name] = strings.Repeat("*", int(info.Mode()>>6&1)) + string(content)
		}
		return nil
	}))
	return files
}

// userState is all of a repository, but its files, that belongs to the user.
func (f folder) userState() string {
	return f.sh(`cat .git/HEAD .git/config; cksum .git/index || true; git for-each-ref refs/heads/main refs/stash refs/tags`)
}

func (f folder) checkpoint() string {
	f.Helper()
	return must(f.g.Checkpoint(f.Context(), f.dir, "run/start"))(f)
}

// run returns the span of what a script does.
func (f folder) run(script string) Span {
	f.Helper()
	from := f.checkpoint()
	f.sh(script)
	return Span{from, f.checkpoint()}
}

// stored is shell after which git also sees the store's objects.
func (f folder) stored() string {
	return "export GIT_ALTERNATE_OBJECT_DIRECTORIES='" + f.g.storePath("objects") + "'; "
}

func (f folder) paths(commit string) []string {
	return strings.Split(f.sh(f.stored()+"git ls-tree -r --name-only --full-tree "+commit), "\n")
}

// A task is a worktree, and its folder.
type task struct {
	folder
	w Worktree
}

func (f folder) planTask(name string, copies ...string) task {
	root := filepath.Join(f.g.Data, "work trées", name)
	w := Worktree{
		Workspace: f.dir, Root: root, Branch: "agentco/" + name, Target: must(f.g.Target(f.Context(), f.dir, ""))(f),
		Copy: copies, Author: "Zoë", Message: "Do the task",
	}
	return task{folder{f.T, f.g, root}, w}
}

func (f folder) task(name string, copies ...string) task {
	f.Helper()
	k := f.planTask(name, copies...)
	k.ensure()
	return k
}

func (k task) ensure() Result     { return must(k.g.Ensure(k.Context(), k.w))(k) }
func (k task) save() Result       { return must(k.g.Sync(k.Context(), k.w))(k) }
func (k task) retire() string     { return must(k.g.Retire(k.Context(), k.w, ""))(k) }
func (k task) update()            { require.True(k, must(k.g.Update(k.Context(), k.w))(k)) }
func (k task) land() error        { return k.g.Land(k.Context(), k.w, k.prepare()) }
func (k task) prepare() Merge     { return k.prepareAs(Squash) }
func (k task) unfinished() string { return strings.Join(k.save().Unfinished, " ") }

// prepareAs returns the commits that would land, or the conflicts.
func (k task) prepareAs(method Method) Merge {
	k.Helper()
	result := k.save()
	require.Empty(k, result.Unfinished)
	draft := must(k.g.PrepareMerge(k.Context(), k.w, "", result.Span, "Merge it"))(k)
	if len(draft.Conflicts) > 0 {
		return draft
	}
	return must(k.g.Commit(k.Context(), k.w.Workspace, draft, History{Method: method, Change: result.Span}))(k)
}

func (k task) landAs(method Method) {
	k.Helper()
	merge := k.prepareAs(method)
	require.Empty(k, merge.Conflicts)
	require.NoError(k, k.g.Land(k.Context(), k.w, merge))
}

// setUp runs a script as the set-up command.
func (k task) setUp(script string) {
	require.NoError(k, k.g.StartSetUp(k.Context(), k.w, false))
	k.sh(script)
	require.NoError(k, k.g.EndSetUp(k.Context(), k.w, true))
}

func (k task) work(files ...string) (unmerged bool) {
	k.Helper()
	k.write(files...)
	result := k.save()
	require.Empty(k, result.Unfinished)
	return result.Unmerged
}

// attempt returns what takes back a run of a script.
func (k task) attempt(runID, script string) Travel {
	k.Helper()
	k.ensure()
	start := must(k.g.StartRun(k.Context(), k.w, runID))(k)
	k.sh(script)
	k.save()
	return Travel{Spans: []Span{{start, must(k.g.EndRun(k.Context(), k.w, runID, start))(k)}}, RunID: runID}
}

func (k task) travel(travel Travel) Result {
	k.Helper()
	done, result, err := k.g.RewindWorktree(k.Context(), k.w, travel)
	require.NoError(k, err)
	require.Empty(k, done.Conflicts)
	return result
}

func undone(travel Travel) Travel {
	return Travel{Spans: []Span{{travel.Spans[0].To, travel.Spans[0].From}}, RunID: travel.RunID, Undo: true}
}

func must[T any](value T, err error) func(require.TestingT) T {
	return func(t require.TestingT) T {
		require.NoError(t, err)
		return value
	}
}
