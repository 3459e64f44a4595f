package workspace

import (
	"context"
	"strings"
)

// IgnoredFolders returns the untracked folders that git ignores in a worktree, from its root. Without a root
// it returns those in the workspace's own folder, from there. It reads no file's content, so it starts no filter.
func (g Git) IgnoredFolders(ctx context.Context, workspace, root string) (folders []string, err error) {
	r, err := g.open(ctx, workspace)
	if err != nil {
		return nil, err
	}
	c, prefix := checkout{repository: r}, ""
	if root != "" {
		c, err = r.checkoutAt(root)
		if err != nil {
			return nil, err
		}
	} else if below := strings.Trim(r.below, "/"); below != "" && below != "." {
		prefix = below + "/"
	}
	entries, err := c.ignoredOutright()
	for _, entry := range entries {
		if folder, inside := strings.CutPrefix(entry, prefix); inside && strings.HasSuffix(folder, "/") {
			folders = append(folders, strings.TrimSuffix(folder, "/"))
		}
	}
	return folders, err
}
