// Package workspace asks git about the folders in which agents work.
package workspace

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentco/agentco/connectors/spawn"
)

// inRepository reports whether dir is in a git work tree, without starting git.
func inRepository(dir string) bool {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return true
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return false
		}
		dir = parent
	}
}

// git runs a command that only reads. It takes no lock in the user's
// repository, and starts no monitor that would outlive it.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	cmd := spawn.Command(ctx, "git", append([]string{"--no-optional-locks", "-c", "core.fsmonitor=false"}, args...)...)
	cmd.Dir = dir
	// An app that was started from a hook has that hook's repository in its environment.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return name == "GIT_DIR" || name == "GIT_WORK_TREE" || name == "GIT_INDEX_FILE"
	})
	out, err := cmd.Output()
	if ctx.Err() != nil {
		return "", fmt.Errorf("git %s took too long", args[0])
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		cause, _, _ := strings.Cut(string(exit.Stderr), "\n")
		return "", fmt.Errorf("git %s failed: %s", args[0], cause)
	}
	return string(out), err
}
