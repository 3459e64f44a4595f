package workspace

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An editor runs git by itself, in the folder that it shows and in the repositories nested there.

// IsGuarded reports whether a sandbox can write a folder, or a part of it, just now. What it writes is disarmed only when it has ended.
func (g Git) IsGuarded(folder string) bool {
	holders, _ := os.ReadDir(g.guardPath(""))
	return slices.ContainsFunc(holders, func(holder fs.DirEntry) bool {
		var kept guard
		return readJSON(g.guardPath(holder.Name(), guardFile), &kept) == nil && (isWithin(kept.Folder, folder) || isWithin(folder, kept.Folder))
	})
}

// ReadyForEditor changes the configuration of a worktree that a sandbox has written, so that git there starts
// no program from it: the person's filters and merge drivers start in their own checkout, and no hook runs.
// The worktree's next run gets its usual configuration again.
func (g Git) ReadyForEditor(ctx context.Context, workspace, root string) error {
	done, err := lockPath(ctx, g.homeOf(canonical(root)))
	if err != nil {
		return err
	}
	defer done()
	c, err := g.openCheckout(ctx, workspace, root)
	// A live sandbox has the file mounted, and would be able to write one that replaced it.
	if err != nil || c.confined || !exists(filepath.Join(c.home, waryFile)) {
		return err
	}
	settings, err := c.stored.programsInPersonsFolder(c.dir)
	if err != nil {
		return err
	}
	var text strings.Builder
	for _, setting := range append(settings, "core.hookspath="+os.DevNull, "core.fsmonitor=false") {
		key, value, _ := strings.Cut(setting, "=")
		text.WriteString(configEntry{key: key, value: value}.String())
	}
	inherited := strings.TrimSuffix(readFile(c.gitPath("inherited")), text.String())
	return writeFile(c.gitPath("inherited"), inherited+text.String())
}
