//go:build unix

package secrets_test

import (
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/app/api"
	"github.com/agentco/agentco/app/engine/folders"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/db/sqlite"
	"github.com/agentco/agentco/tests/harness"
)

const (
	value  = marker + "-in-a-file"
	commit = `git add -A; git -c user.name=Ada -c user.email=ada@example.com commit -q -m `
)

// withKey hires an agent that has value as KEY, in a workspace with worktrees.
func withKey(c *harness.Company, script string) model.Agent {
	inWorktrees(c, fields{})
	ada := c.Script(script)
	secret(c, 0, value, "set", "KEY")
	secret(c, 0, "", "bind", "KEY", "--agent", "Ada")
	return ada
}

// history is every name, message and byte that main has ever had.
func history(c *harness.Company) string {
	return harness.Git(c.T, c.Dir, "log", "--patch", "--text", "-m", "main")
}

func TestSecretInAFileIsMaskedAndMergedOnlyWhenThePersonSaysSo(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	harness.Patch[model.Company](c, "/companies/"+c.ID, fields{"autoAccept": true})
	// In the binary file, the value lies across the end of the first 2 MB that are read.
	ada := withKey(c, `echo "key=$KEY" > .env; (head -c 2097145 /dev/zero; echo "$KEY") > data.bin; echo plain > "name-$KEY"`)
	task := c.Assign(ada, fields{"criteria": []fields{{"command": "true"}}})
	path := "/tasks/" + task.ID
	assert.Equal(t, model.ReviewPassed, *reviewed(c, task.ID).ReviewStatus)
	automatic := harness.List[model.Operation](c, path+"/operations")[0]
	assert.Equal(t, model.KindMerge, automatic.Kind)
	const where = "KEY in .env, KEY in data.bin, KEY in name-[KEY removed]"
	assert.Contains(t, automatic.Detail, where)
	assert.Contains(t, string(c.Do(http.MethodGet, "/notices", nil).Body), "KEY in .env", "the person is told")

	diff := harness.Get[folders.Diff](c, path+"/diff")
	assert.Equal(t, []folders.FoundSecret{{Name: "KEY", Path: ".env"}, {Name: "KEY", Path: "data.bin"}, {Name: "KEY", Path: "name-[KEY removed]"}}, diff.Secrets)
	assert.Contains(t, harness.Get[folders.Patch](c, path+"/patch?path=.env").Patch, "+key=[KEY removed]\n")
	assert.Contains(t, harness.Get[folders.Patch](c, path+"/patch?path="+url.QueryEscape(diff.Files[2].Path)).Patch, "+plain")
	printed := c.Exec(c.Dir, "task", "diff", task.Key)
	assert.NotContains(t, printed.Stdout+printed.Stderr, marker)
	assert.Contains(t, printed.Stderr, "KEY in .env")

	refused := c.Exec(c.Dir, "task", "accept", task.Key)
	assert.NotZero(t, refused.Code)
	assert.Contains(t, refused.Stderr, where)
	writer := c.As(harness.Post[api.IssuedToken](c, "/tokens", fields{"name": "Assistant", "scopes": []string{"write"}}).Secret)
	assert.Equal(t, model.Conflict, writer.Do(http.MethodPost, path+"/accept", nil).Problem().Code)
	assert.Equal(t, model.Forbidden, writer.Do(http.MethodPost, path+"/accept?allowSecrets=true", nil).Problem().Code)
	// Resuming repeats the merge that failed.
	harness.Post[model.Task](writer, path+"/resume", nil)
	reviewed(c, task.ID)
	assert.NotContains(t, history(c), marker)
	assert.NotContains(t, c.FilesWith(marker), sqlite.FileName+"-wal")

	allowed := c.Exec(c.Dir, "task", "accept", task.Key, "--allow-secrets")
	require.Zero(t, allowed.Code, allowed.Stderr)
	assert.Equal(t, "key="+value+"\n", c.Read(".env"))
}

func TestSecretThatIsOnlyInTheHistoryIsNotMerged(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	ada := withKey(c, `echo "$KEY" > .env; `+commit+`"Try $KEY"; echo clean > .env`)
	task := reviewed(c, c.Assign(ada).ID)
	path := "/tasks/" + task.ID
	assert.Equal(t, []folders.FoundSecret{{Name: "KEY", Path: ".env", HistoryOnly: true}, {Name: "KEY", HistoryOnly: true}}, harness.Get[folders.Diff](c, path+"/diff").Secrets)

	require.Equal(t, model.TaskDone, harness.Post[model.Task](c, path+"/accept?wait=100", nil).Status)
	assert.Equal(t, "clean\n", c.Read(".env"))
	assert.NotContains(t, history(c), marker)
	harness.Until(t, "the branch to go", func() bool { return c.Task(task.ID).Branch == nil })
}

func TestSecretThatTheTargetHasAlreadyIsMaskedAndHoldsUpNoMerge(t *testing.T) {
	t.Parallel()
	c := harness.Start(t).NewCompany()
	ada := withKey(c, `echo 7 >> settings; `+commit+`Count`)
	// Git quotes the first 80 characters of this line above the change, which ends within the value.
	c.Write("settings", "the_key_that_the_person_has_committed_some_time_ago_under_a_long_name="+value+"\n1\n2\n3\n4\n5\n6\n")
	harness.Git(t, c.Dir, "add", "settings")
	harness.Git(t, c.Dir, "commit", "-q", "-m", "Settings")
	path := "/tasks/" + reviewed(c, c.Assign(ada).ID).ID
	assert.Empty(t, harness.Get[folders.Diff](c, path+"/diff").Secrets)
	assert.Contains(t, harness.Get[folders.Patch](c, path+"/patch?path=settings").Patch, "long_name=[KEY removed]\n")
	require.Equal(t, model.TaskDone, harness.Post[model.Task](c, path+"/accept?wait=100", nil).Status)
	assert.Contains(t, history(c), "Count", "the branch's commits are kept")
}

func TestSecretInGitLFSOrInASubmoduleIsNotMergedUnasked(t *testing.T) {
	t.Parallel()
	c := harness.Start(t, harness.Path(folderOf(t, "git-lfs"))).NewCompany()
	ada := withKey(c, `echo "$KEY" > committed.dat; `+commit+`Data; echo "$KEY, again" > left.dat
		cd lib; echo "$KEY" > key; `+commit+`Try; echo clean > key; `+commit+`Tidy`)
	library := harness.TempDir(t)
	harness.Git(t, library, "init", "-b", "main")
	harness.Git(t, library, "commit", "--allow-empty", "-m", "Begin")
	harness.Git(t, c.Dir, "-c", "protocol.file.allow=always", "submodule", "add", library, "lib")
	harness.Git(t, c.Dir, "config", "filter.lfs.clean", "git-lfs clean -- %f")
	harness.Git(t, c.Dir, "config", "filter.lfs.smudge", "git-lfs smudge -- %f")
	c.Write(".gitattributes", "*.dat filter=lfs -text\n")
	harness.Git(t, c.Dir, "add", ".gitattributes")
	harness.Git(t, c.Dir, "commit", "-m", "Add a library")

	task := reviewed(c, c.Assign(ada).ID)
	require.Contains(t, harness.Git(t, c.Dir, "show", *task.Branch+":left.dat"), "oid sha256:")
	assert.Contains(t, c.Exec(c.Dir, "task", "accept", task.Key).Stderr, "KEY in committed.dat, KEY in left.dat, KEY in lib/key.")
	assert.NotContains(t, history(c), "left.dat")
}

// folderOf returns a new folder that has only a link to a program.
func folderOf(t *testing.T, program string) string {
	path, err := exec.LookPath(program)
	require.NoError(t, err, `"make tools" installs what the tests need`)
	folder := harness.TempDir(t)
	require.NoError(t, os.Symlink(path, filepath.Join(folder, program)))
	return folder
}
