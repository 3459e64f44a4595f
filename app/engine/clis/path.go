package clis

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/agentco/agentco/connectors/spawn"
)

const shellPatience = 5 * time.Second

// searchPath returns the login shell's PATH, which an app that was started
// from the desktop lacks. What only the app's own PATH has comes first, since
// someone put it there on purpose.
func searchPath() string {
	login := filepath.SplitList(loginPath())
	own := slices.DeleteFunc(filepath.SplitList(os.Getenv("PATH")), func(dir string) bool { return slices.Contains(login, dir) })
	return strings.Join(append(own, login...), string(os.PathListSeparator))
}

func loginPath() string {
	shell := os.Getenv("SHELL")
	if shell == "" || runtime.GOOS == "windows" {
		return ""
	}
	// Interactive, because nvm and the like live in .bashrc and .zshrc; detached,
	// so that it cannot take the terminal. The mark skips what those files print.
	const mark = "agentco-path-follows"
	var out bytes.Buffer
	cmd := spawn.Detached(shell, "-l", "-i", "-c", "echo "+mark+"; /usr/bin/printenv PATH")
	cmd.Stdout = &out
	if cmd.Start() != nil {
		return ""
	}
	defer time.AfterFunc(shellPatience, func() { _ = cmd.Process.Kill() }).Stop()
	_ = cmd.Wait()
	_, rest, _ := strings.Cut(out.String(), mark+"\n")
	path, _, _ := strings.Cut(rest, "\n")
	return path
}

// find returns the file that a command names: on path if it is a bare name,
// and otherwise from dir.
func find(command, path, dir string) (string, error) {
	if filepath.IsAbs(command) {
		return exec.LookPath(command)
	}
	if filepath.Base(command) != command {
		return exec.LookPath(filepath.Join(dir, command))
	}
	for _, entry := range filepath.SplitList(path) {
		if found, err := exec.LookPath(filepath.Join(entry, command)); err == nil && filepath.IsAbs(entry) {
			return found, nil
		}
	}
	return "", exec.ErrNotFound
}
