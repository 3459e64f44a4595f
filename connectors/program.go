package connectors

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/agentco/agentco/connectors/spawn"
)

// Getenv returns a variable of the program's environment.
func (p Program) Getenv(name string) string {
	for _, entry := range slices.Backward(p.Env) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Home is the home folder that the program sees.
func (p Program) Home() string {
	if runtime.GOOS == "windows" {
		return p.Getenv("USERPROFILE")
	}
	return p.Getenv("HOME")
}

// With returns the program with variables, each "NAME=value", set.
func (p Program) With(env ...string) Program {
	p.Env = slices.Concat(p.Env, env)
	return p
}

// WithDefault returns the program with a variable set, unless it has a value.
func (p Program) WithDefault(name, value string) Program {
	if p.Getenv(name) != "" {
		return p
	}
	return p.With(name + "=" + value)
}

// Output is what a short command printed, and how it ended.
type Output struct {
	Stdout string
	Exit   Exit
}

// Run runs the program with arguments. An exit status is not an error. It runs
// at the root of the file system, away from any project's configuration.
func (p Program) Run(ctx context.Context, args ...string) (Output, error) {
	var stdout, stderr strings.Builder
	cmd := spawn.Command(ctx, p.Path, args...)
	cmd.Dir = string(os.PathSeparator)
	cmd.Env = p.With("PWD=" + cmd.Dir).Env
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if ctx.Err() != nil {
		err = ctx.Err()
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited && !errors.Is(err, exec.ErrWaitDelay) {
		return Output{}, fmt.Errorf("%s %s: %w", p.Path, strings.Join(args, " "), err)
	}
	return Output{stdout.String(), Exit{cmd.ProcessState.ExitCode(), stderr.String()}}, nil
}

// Query starts the program in a folder for one short exchange, which talk has with it, and then ends it.
// talk must read stdout to its end, which comes once it has closed stdin.
func (p Program) Query(ctx context.Context, dir string, args []string, talk func(stdin io.WriteCloser, stdout io.Reader) error) error {
	running, kill := context.WithCancel(ctx)
	defer kill()
	var stderr strings.Builder
	stdout, printed := io.Pipe()
	cmd := spawn.Command(running, p.Path, args...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, p.With("PWD="+dir).Env, printed, &stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() {
		_ = cmd.Wait()
		_ = printed.Close()
	}()
	err = talk(lastInput{stdin, kill}, stdout)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case cmd.ProcessState.ExitCode() > 0:
		return fmt.Errorf("%w (%s)", err, Exit{cmd.ProcessState.ExitCode(), stderr.String()}.Describe())
	}
	return err
}

// lastInput is the stdin of a program that is killed if it does not exit soon after that is closed.
type lastInput struct {
	io.WriteCloser
	kill func()
}

func (l lastInput) Close() error {
	time.AfterFunc(2*time.Second, l.kill)
	return l.WriteCloser.Close()
}

// Version returns the number that the program prints for --version.
func (p Program) Version(ctx context.Context) (string, error) {
	output, err := p.Run(ctx, "--version")
	if err != nil {
		return "", err
	}
	for word := range strings.FieldsSeq(output.Stdout) {
		if output.Exit.Code == 0 && unicode.IsDigit(rune(word[0])) && strings.Contains(word, ".") {
			return word, nil
		}
	}
	return "", fmt.Errorf("%s --version printed no version (%s)", p.Path, output.Exit.Describe())
}
