package workspace

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/agentco/agentco/connectors/spawn"
	"github.com/agentco/agentco/worker/proctree"
)

// Git runs git on behalf of one run or reservation. The caller holds the lease
// of the folder that a method writes.
type Git struct {
	// Data is the data folder, and Store names the workspace's store in it.
	Data, Store string
	// Env is the whole environment of git, whose PATH finds it.
	Env []string
	// Wary is set if the files of a checkout are a sandboxed agent's. Git then goes by no address or program that they name.
	Wary bool
}

// settings keep the person's configuration from starting programs or widening a command.
var settings = []string{
	"core.hooksPath=" + os.DevNull, "core.fsmonitor=false", "core.safecrlf=false", "core.ignoreStat=false",
	"core.longpaths=true", "gc.auto=0", "maintenance.auto=false", "submodule.recurse=false",
	"push.gpgSign=false", "diff.suppressBlankEmpty=false", "color.ui=false",
	"i18n.commitEncoding=UTF-8", "i18n.logOutputEncoding=UTF-8", "log.showSignature=false",
}

var imposed = []string{
	"LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_LITERAL_PATHSPECS=1",
	"GIT_TERMINAL_PROMPT=0", "GIT_ASKPASS=", "SSH_ASKPASS=false", "SSH_ASKPASS_REQUIRE=force", "GCM_INTERACTIVE=never",
}

// ownAddress marks the commits that Agentco makes for itself.
const ownAddress = "agentco@localhost"

var ownIdentity = []string{
	"GIT_AUTHOR_NAME=Agentco", "GIT_AUTHOR_EMAIL=" + ownAddress,
	"GIT_COMMITTER_NAME=Agentco", "GIT_COMMITTER_EMAIL=" + ownAddress,
}

// inherited begin the names of git's variables that describe the machine. The
// rest describe one repository or command, as when the app was started by a hook.
var inherited = []string{
	"GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_CONFIG_COUNT", "GIT_CONFIG_KEY_", "GIT_CONFIG_VALUE_",
	"GIT_SSH", "GIT_SSL", "GIT_HTTP", "GIT_PROXY", "GIT_LFS", "GIT_EXEC_PATH", "GIT_ALLOW_PROTOCOL",
}

// A runner runs git in one folder until its context ends.
type runner struct {
	Git
	ctx      context.Context
	dir      string
	env      []string
	settings []string
	identity []string
	input    io.Reader
	// signing is set if its commits are signed.
	signing bool
	// said, if set, gets git's warnings.
	said *bytes.Buffer
}

func (g Git) in(ctx context.Context, dir string) runner {
	return runner{Git: g, ctx: ctx, dir: dir, settings: settings, identity: ownIdentity}
}

// asPerson runs git with the person's own configuration and identity.
func (r runner) asPerson() runner {
	r.settings, r.identity = nil, nil
	return r
}

func (r runner) with(env ...string) runner {
	r.env = slices.Concat(r.env, env)
	return r
}

func (r runner) fed(input string) runner {
	r.input = strings.NewReader(input)
	return r
}

func (r runner) configured(settings ...string) runner {
	r.settings = slices.Concat(r.settings, settings)
	return r
}

// A failedError is git's refusal, in its own words.
type failedError struct {
	command, said string
	code          int
}

func (e *failedError) Error() string {
	var lines []string
	for line := range strings.Lines(e.said) {
		line = strings.TrimSpace(strings.TrimPrefix(strings.TrimPrefix(line, "fatal:"), "error:"))
		if line != "" && !strings.HasPrefix(line, "hint:") && !strings.HasPrefix(line, "warning:") && len(lines) < 8 {
			lines = append(lines, line)
		}
	}
	return fmt.Sprintf("%s failed: %s", e.command, cmp.Or(strings.Join(lines, " "), fmt.Sprint("exit status ", e.code)))
}

// declined reports exit status 1, by which git answers no.
func declined(err error) bool {
	failed, ok := errors.AsType[*failedError](err)
	return ok && failed.code == 1
}

// find looks for git on the PATH of Env, which is not this process's.
func (g Git) find() (string, error) {
	for _, folder := range filepath.SplitList(g.getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(folder, "git")); err == nil && filepath.IsAbs(path) {
			return path, nil
		}
	}
	return "", errors.New("git was not found on the PATH: install it, then try again")
}

func (r runner) execute(out io.Writer, verb string, args []string) error {
	path, err := r.find()
	if err != nil {
		return err
	}
	cmd := spawn.Command(r.ctx, path, args...)
	env := slices.DeleteFunc(slices.Clone(r.Env), func(entry string) bool {
		return strings.HasPrefix(entry, "GIT_") &&
			!slices.ContainsFunc(inherited, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
	said := cmp.Or(r.said, new(bytes.Buffer))
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = r.dir, slices.Concat(env, imposed, r.identity, r.env), out, said
	cmd.Stdin = r.input
	// Asked to end, git removes its lock files. It is killed if it lingers.
	cmd.Cancel = func() error { return proctree.Interrupt(cmd.Process, syscall.SIGTERM) }
	err = cmd.Run()
	if err == nil || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	if r.ctx.Err() != nil {
		return fmt.Errorf("git %s was cut short: %w", verb, r.ctx.Err())
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return &failedError{command: "git " + verb, said: said.String(), code: exit.ExitCode()}
	}
	return fmt.Errorf("git could not be started in %s: %w", r.dir, err)
}

func (r runner) stream(out io.Writer, args ...string) error {
	var all []string
	for _, setting := range r.settings {
		all = append(all, "-c", setting)
	}
	err := r.execute(out, args[0], append(all, args...))
	// Only this command needs a new git. Any other failure has a cause of its own.
	if err != nil && !declined(err) && args[0] == "merge-tree" {
		if git, _ := r.Installed(r.ctx); git.TooOld() {
			return fmt.Errorf("git %s is too old for this: install git %s or newer", git.Version, OldestGit)
		}
	}
	return err
}

// ask returns what git printed, without the last line break, also if it failed.
func (r runner) ask(args ...string) (string, error) {
	var out strings.Builder
	err := r.stream(&out, args...)
	return strings.TrimSuffix(out.String(), "\n"), err
}

func (r runner) do(args ...string) error { return r.stream(nil, args...) }

// list returns the fields of a command that was given -z.
func (r runner) list(args ...string) ([]string, error) {
	out, err := r.ask(args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 }), err
}

// lines returns the lines that git printed.
func (r runner) lines(args ...string) ([]string, error) {
	out, err := r.ask(args...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == '\n' }), err
}

// each gives paths or records to a command that reads them with -z, unless there are none.
func (r runner) each(records []string, args ...string) error {
	if len(records) == 0 {
		return nil
	}
	return r.fed(strings.Join(records, "\x00") + "\x00").do(args...)
}

// lookup returns the answer of a command that may have none.
func (r runner) lookup(args ...string) (string, error) {
	out, err := r.ask(args...)
	if declined(err) {
		return "", nil
	}
	return out, err
}

// capped fails once it is out of room, which closes the writer's pipe.
type capped struct {
	text []byte
	room int
}

func (c *capped) Write(p []byte) (int, error) {
	if c.room -= len(p); c.room < 0 {
		return 0, errors.New("too much output")
	}
	c.text = append(c.text, p...)
	return len(p), nil
}
