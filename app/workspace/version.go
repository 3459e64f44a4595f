package workspace

import (
	"context"
	"fmt"
	"runtime"
	"strings"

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
