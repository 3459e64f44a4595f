package connectors

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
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
