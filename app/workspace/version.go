package workspace

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync/atomic"

	"github.com/agentco/agentco/connectors"
)

// OldestGit is the first git that can merge without a work tree, by
// "merge-tree --write-tree". The .deb names it too.
const OldestGit = "2.38"

// InstalledGit is the git that is on the PATH.
type InstalledGit struct{ Path, Version string }

// Installed finds git and asks for its version.
func (g Git) Installed(ctx context.Context) (InstalledGit, error) {
	path, err := g.find()
	if err != nil {
		return InstalledGit{}, err
	}
	var out strings.Builder
	if err := g.in(ctx, "").execute(&out, "version", []string{"version"}); err != nil {
		return InstalledGit{}, err
	}
	version, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(out.String()), "git version "), " ")
	return InstalledGit{Path: path, Version: version}, nil
}

// foundGit is a git that was new enough, with its file as it then was.
type foundGit struct {
	InstalledGit
	file os.FileInfo
}

var lastGoodGit atomic.Pointer[foundGit]

// InstalledOrKnown is Installed, but does not ask again a git that was new enough and is still the same file.
func (g Git) InstalledOrKnown(ctx context.Context) (InstalledGit, error) {
	path, err := g.find()
	if err != nil {
		return InstalledGit{}, err
	}
	file, err := os.Stat(path)
	if err != nil {
		return InstalledGit{}, err
	}
	if last := lastGoodGit.Load(); last != nil && os.SameFile(last.file, file) && last.file.ModTime().Equal(file.ModTime()) {
		return last.InstalledGit, nil
	}
	installed, err := g.Installed(ctx)
	if err != nil || installed.TooOld() {
		return installed, err
	}
	lastGoodGit.Store(&foundGit{installed, file})
	return installed, nil
}

// TooOld reports whether it cannot merge a worktree.
func (i InstalledGit) TooOld() bool { return connectors.Older(i.Version, OldestGit) }

// Shortfall says in a sentence what a git that is too old cannot do.
func (i InstalledGit) Shortfall() string {
	return fmt.Sprintf("git %s at %s is too old for worktrees, whose merges need %s or later.", i.Version, i.Path, OldestGit)
}

// Upgrade says how to get a newer one.
func (InstalledGit) Upgrade() string {
	if runtime.GOOS != "linux" {
		return "Install a newer git"
	}
	return `Install a newer git (on Ubuntu: "sudo add-apt-repository ppa:git-core/ppa && sudo apt install git")`
}
