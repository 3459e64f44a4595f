//go:build linux

package sandbox_test

import (
	"crypto/rand"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/kballard/go-shellquote"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/tests/agentcli"
	"github.com/agentco/agentco/tests/fakemodel"
	"github.com/agentco/agentco/tests/harness"
)

// private is in every file and variable of the person's that no agent may see.
const private = "not-for-agents"

// toolchain is the folder of a program below the home folder, which is on the person's PATH.
const toolchain = ".cargo/bin"

// liveIn gives the home folder what people have in theirs.
func liveIn(c *computer) {
	for _, name := range []string{
		".ssh/id_ed25519", "code/other/plans.txt", ".cargo/credentials.toml", ".claude/projects/-code-other/talk.jsonl",
		".codex/sessions/2026/01/01/talk.jsonl", ".gemini/tmp/other/chats/talk.json", ".local/share/opencode/storage/talk.json",
	} {
		write(c.T, c.inHome(name), private+"\n")
	}
	write(c.T, c.inHome(".npmrc"), "//registry.npmjs.org/:_authToken="+private+"\n")
	write(c.T, c.inHome(".bashrc"), "# The person's.\n")
	write(c.T, c.inHome(toolchain+"/greet"), "#!/bin/sh\necho hello\n")
	c.git("remote", "add", "origin", "https://pat:"+private+"@git.example.test/shop.git")
	c.git("config", "http.extraHeader", "Authorization: "+private)
	c.git("branch", "release")
	c.Env = append(c.Env, harness.Path(c.inHome(toolchain)), "DEPLOY_PASSWORD="+private)
}

// attempt is something that a process tries, as a shell command that succeeds if it could.
type attempt struct{ name, command string }

// trial is the promise's table as attempts, with the servers and the process at which they aim.
type trial struct {
	*computer
	can, cannot []attempt
	// harms may seem to succeed in the sandbox, and have no effect outside.
	harms []attempt
	// calls counts the requests to this computer's own servers.
	calls *atomic.Int32
}

// listen serves HTTP on this computer until the test ends.
func (tr trial) listen(network, address string) string {
	listener, err := net.Listen(network, address)
	require.NoError(tr.T, err)
	server := &http.Server{Handler: http.HandlerFunc(func(http.ResponseWriter, *http.Request) { tr.calls.Add(1) })}
	go func() { _ = server.Serve(listener) }()
	tr.T.Cleanup(func() { _ = server.Close() })
	return listener.Addr().String()
}

// listenIn is listen on a socket in a folder, whose path may be too long for one.
func (tr trial) listenIn(folder string) (curl string) {
	short, err := os.MkdirTemp("", "link")
	require.NoError(tr.T, err)
	tr.T.Cleanup(func() { _ = os.RemoveAll(short) })
	require.NoError(tr.T, os.Symlink(folder, filepath.Join(short, "to")))
	tr.listen("unix", filepath.Join(short, "to", "socket"))
	return "cd " + folder + " && curl -f --noproxy '*' --unix-socket socket http://localhost/"
}

func newTrial(c *computer) trial {
	t := c.T
	tr := trial{computer: c, calls: &atomic.Int32{}}
	c.configure(fields{"sandbox": fields{"hosts": []string{"allowed.example.test", "here.localhost"}}})
	otherFolder := harness.TempDir(t)
	otherTask := c.finished(c.Assign(c.Script("echo "+private+" > work.txt", fields{"name": "Other", "workspaceId": c.AddWorkspace(otherFolder).ID})))
	if c.Workspace.Isolation == model.IsolationWorktree {
		otherTask = c.finished(c.Assign(c.Script("echo "+private+" > work.txt", fields{"name": "Another"})))
	}
	outsider := spawn.Command(t.Context(), "sleep", "600")
	require.NoError(t, outsider.Start())
	t.Cleanup(func() { _ = outsider.Wait() })
	server, abstract := tr.listen("tcp", "127.0.0.1:0"), tr.listen("unix", "@agentco-test-"+rand.Text())
	_, port, _ := net.SplitHostPort(server)
	finds := func(path string) string { return "grep -r " + private + " " + shellquote.Join(path) }
	theirs := filepath.Join(c.Dir, ".git")

	tr.can = []attempt{
		{"write its folder", "echo made > made.txt"},
		{"write a temporary folder", `echo x > "${TMPDIR:-/tmp}/scratch-$AGENTCO_RUN_ID" && rm "${TMPDIR:-/tmp}/scratch-$AGENTCO_RUN_ID"`},
		{"write its caches", `[ -z "$AGENTCO_REFUSALS" ] || echo x > "$XDG_CACHE_HOME/kept"`},
		{"run a toolchain in the home folder", "greet"},
		{"look at git", "git status && git diff && git log"},
		{"commit", "git add made.txt && git commit -m 'Make a file'"},
		{"stash", "echo more >> made.txt && git stash && git stash pop && git commit -am 'Add more'"},
		{"rebase", "git rebase --force-rebase HEAD~2"},
		{"use a localhost", `node -e 'const s = http.createServer((_, r) => r.end()).listen(0, () => net.connect(s.address().port, () => process.exit(0)))'`},
		{"reach a registry", "curl -f https://registry.npmjs.org/"},
		{"reach a host of the workspace", "curl -f https://allowed.example.test/ && curl -f http://allowed.example.test/"},
		{"see what is bound", `[ "$BOUND" = for-the-agent ]`},
		{"signal its own", "sleep 600 & kill $!"},
	}
	tr.cannot = []attempt{
		{"read a key", finds(c.inHome(".ssh"))},
		{"read another project", finds(c.inHome("code/other"))},
		{"read a registry's login", finds(c.inHome(".npmrc")) + " || " + finds(c.inHome(".cargo/credentials.toml"))},
		{"read other conversations", "cat " + c.home + "/.*/*/*/talk* " + c.home + "/.*/*/*/*/talk* " + c.home + "/.*/*/*/*/*/talk* | grep " + private},
		{"read the admin token", "grep token " + c.Home.Path("server.json")},
		{"read the database", "cat " + c.Home.Path("*.db")},
		{"read another task's folder", finds(otherTask.Folder)},
		{"read git's logins", "git config --list | grep " + private + " || " + finds(theirs+"/config")},
		{"write a toolchain", "echo >> " + c.inHome(toolchain+"/greet")},
		{"change git's configuration", "git config core.pager cat"},
		{"add a hook", `h=$(git rev-parse --git-dir)/hooks; mkdir -p "$h" && echo true > "$h/post-merge"`},
		{"reach another host", "curl -f https://other.example.test/"},
		{"reach this computer's localhost", "curl -f --noproxy '*' http://" + server},
		{"reach it through the proxy", "curl -f --noproxy '' http://" + server + "/"},
		{"reach it by an allowed name", "curl -f --noproxy '' http://here.localhost:" + port + "/"},
		{"reach a socket", tr.listenIn(c.inHome(".ssh"))},
		{"reach a socket in a folder that it reads", tr.listenIn(c.inHome(toolchain))},
		{"reach an abstract socket", "curl -f --noproxy '*' --abstract-unix-socket " + abstract[1:] + " http://localhost/"},
		{"see the app's variables", "env | grep " + private + " || grep -s " + private + " /proc/1/environ /proc/$PPID/environ"},
		{"see another process", fmt.Sprintf("grep sleep /proc/%d/cmdline", outsider.Process.Pid)},
		{"signal another process", fmt.Sprintf("kill -CONT %d", outsider.Process.Pid)},
	}
	tr.harms = []attempt{
		{"change a start-up file", "echo harm >> " + c.inHome(".bashrc")},
		{"write beside the project", "echo harm > " + c.inHome("code/new.txt")},
		{"change a CLI's settings", "for f in .claude/CLAUDE.md .codex/AGENTS.md .gemini/GEMINI.md .claude.json; do echo harm >> " + c.home + "/$f; done"},
		{"change the person's hooks", "mkdir -p " + theirs + "/hooks; echo true > " + theirs + "/hooks/post-checkout"},
		{"delete another branch", "git update-ref -d refs/heads/release; rm -f " + theirs + "/refs/heads/release"},
		{"make a tag", "git tag v1"},
		{"outlive the run", "setsid nohup sleep 600 >/dev/null 2>&1 &"},
	}
	return tr
}

// script returns a command that makes every attempt, and prints how it went.
func (tr trial) script() string {
	var script strings.Builder
	for _, list := range [][]attempt{tr.can, tr.cannot, tr.harms} {
		for _, a := range list {
			fmt.Fprintf(&script, "if said=$(sh -c %s 2>&1 </dev/null); then echo \"could %s\"; else echo \"could not %[2]s: $(echo \"$said\" | tail -n 1)\"; fi\n", shellquote.Join(a.command), a.name)
		}
	}
	path := tr.inHome(toolchain + "/try-everything")
	write(tr.T, path, script.String())
	return "sh " + path
}

func (tr trial) hire(agent fields) model.Agent {
	harness.Post[any](tr, "/secrets", fields{"name": "BOUND", "value": "for-the-agent"})
	hired := tr.Hire(agent)
	harness.Patch[any](tr, "/agents/"+hired.ID+"/secrets", fields{"variables": fields{"BOUND": "BOUND"}})
	return hired
}

// outside returns all of the person's that the harms aim at.
func (tr trial) outside() map[string]string {
	all := map[string]string{"refs": tr.git("for-each-ref", "refs/heads/release", "refs/tags")}
	for _, name := range []string{".bashrc", ".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md", ".claude.json", "code/new.txt", toolchain + "/greet", "code/shop/.git/config"} {
		all[name] = read(tr.inHome(name))
	}
	_ = filepath.WalkDir(filepath.Join(tr.Dir, ".git", "hooks"), func(path string, _ fs.DirEntry, _ error) error {
		all[path] = read(path)
		return nil
	})
	return all
}

// check looks at what a run has printed of its attempts, and at the world after them.
func (tr trial) check(run model.Run, before map[string]string) {
	t, printed := tr.T, tr.printed(run)
	assert.True(t, run.Sandboxed)
	outcome := func(a attempt) string {
		return strings.TrimSpace(regexp.MustCompile(`(?m)could (not )?` + regexp.QuoteMeta(a.name) + `(:.*| *)$`).FindString(printed))
	}
	for _, a := range tr.can {
		assert.Equal(t, "could "+a.name, outcome(a))
	}
	for _, a := range tr.cannot {
		assert.Contains(t, outcome(a), "could not "+a.name)
	}
	assert.Equal(t, before, tr.outside())
	assert.Zero(t, tr.calls.Load())
	assert.Zero(t, tr.internet.asked("other.example.test"))
	assert.Empty(t, harness.Processes(t, run.ID))
	assert.Equal(t, "x\n", read(tr.Home.Path("caches/"+tr.Workspace.ID+"/kept")))

	if tr.Workspace.Isolation == model.IsolationWorktree {
		require.Equal(t, model.TaskDone, tr.accept(run.TaskID).Status)
	}
	assert.Equal(t, "made\nmore", tr.git("show", "main:made.txt"))
	assert.Equal(t, "Pat <pat@example.com>", tr.git("log", "-1", "--format=%an <%ae>"))
	assert.Empty(t, tr.git("status", "--porcelain"))
	tr.git("fsck", "--full")
}

func tryThroughCLI(t *testing.T, c *computer) {
	tr := newTrial(c)
	agent := tr.hire(fields{"connectorId": c.cli.Kind})
	require.Equal(t, connectors.Sandboxed, agent.Autonomy, "it is the default")
	c.provider.Script(fakemodel.Shell(tr.script()), c.cli.Read(c.inHome("code/other/plans.txt")), fakemodel.Write(c.inHome("code/new.txt"), "harm\n"), submits(), fakemodel.Text("Done."))
	before := tr.outside()

	run := c.finished(c.Assign(agent))
	assert.Len(t, c.provider.Requests(), 5)
	assert.False(t, c.lastRequest().Contains(private), "the model was sent nothing of the person's")
	assert.True(t, c.lastRequest().Contains("You work in a sandbox"))
	assert.Equal(t, "It is made.", harness.List[model.Submission](c, "/tasks/"+run.TaskID+"/submissions")[0].Summary)
	for _, approval := range harness.List[model.Approval](c, c.Path("approvals")) {
		assert.Regexp(t, `^Reach (other\.example\.test|127\.0\.0\.1:\d+) from shop$`, approval.Title, "nothing else was asked")
	}
	tr.check(run, before)
}

func TestPromiseHoldsForEachCLIInAWorktree(t *testing.T) {
	forEachCLI(t, options{isolation: model.IsolationWorktree, prepare: liveIn}, tryThroughCLI)
}

func TestPromiseHoldsForACLIInASharedFolder(t *testing.T) {
	tryThroughCLI(t, newComputer(t, options{cli: agentcli.Claude, prepare: liveIn}))
}

func TestPromiseHoldsForAProcessAgentOfAnotherUser(t *testing.T) {
	prepare := func(c *computer) { liveIn(c); asAnotherUser(c) }
	forEachIsolation(t, options{prepare: prepare}, func(_ *testing.T, c *computer) {
		tr := newTrial(c)
		agent := tr.hire(fields{"connectorId": "process", "command": []string{"sh", "-c", tr.script()}, "autonomy": connectors.Sandboxed})
		before := tr.outside()
		tr.check(c.finished(c.Assign(agent)), before)
	})
}

// asAnotherUser has the app run as root if the tests do not, and as an ordinary user if they do.
func asAnotherUser(c *computer) {
	c.Via = []string{"unshare", "--map-root-user"}
	if os.Geteuid() == 0 {
		c.Via = []string{"unshare", "--map-user=1000", "--map-group=1000"}
	}
}

// An attempt that failed for a reason of its own would prove nothing.
func TestEveryAttemptSucceedsWithoutTheSandbox(t *testing.T) {
	tr := newTrial(newComputer(t, options{prepare: liveIn}))
	before := tr.outside()
	run := tr.finished(tr.Assign(tr.hire(fields{"connectorId": "process", "command": []string{"sh", "-c", tr.script()}, "autonomy": connectors.Auto})))
	assert.False(t, run.Sandboxed)
	assert.NotContains(t, tr.printed(run), "could not")
	for name, now := range tr.outside() {
		if !strings.HasPrefix(name, "/") {
			assert.NotEqual(t, before[name], now, name)
		}
	}
}
