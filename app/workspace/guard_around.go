package workspace

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A workspace that is a part of a repository needs to read the rest. What git ignores there is
// the person's own, such as keys and copies of databases, and a sandbox sees none of it that builds do not need.

// neededAround matches the names of the ignored files and folders that stay readable.
var neededAround = []string{
	// Dependencies, and what chooses their versions.
	"node_modules", "bower_components", ".yarn", ".pnp.*", ".venv", "venv", "vendor", "go.work", "go.work.sum",
	"package-lock.json", "*.lock", ".tool-versions", ".nvmrc", ".python-version",
	// What the other parts have built.
	"dist", "build", "__pycache__", "*.pyc", "*.o", "*.a", "*.so", "*.d", "*.class", "*.d.ts", "*.tsbuildinfo",
	// Hooks, and instructions for agents.
	".husky", "CLAUDE.md", "CLAUDE.local.md", "AGENTS.md", "AGENTS.override.md", "GEMINI.md",
}

// maxHidden is well below what bubblewrap can mount.
const maxHidden = 2000

func isNeededAround(name string) bool {
	return slices.ContainsFunc(neededAround, func(pattern string) bool {
		matches, _ := filepath.Match(pattern, name)
		return matches
	})
}

// ignoredAround returns what a sandbox on a folder must not see of the rest of its work tree.
func (r repository) ignoredAround(folder string) (hidden []string, err error) {
	collect := func(tree runner) error {
		ignored, err := tree.list("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
		for _, name := range ignored {
			isEnv := strings.HasPrefix(filepath.Base(name), ".env")
			if isEnv || !slices.ContainsFunc(strings.Split(name, "/"), isNeededAround) {
				hidden = append(hidden, outsideOf(folder, filepath.Join(tree.dir, name))...)
			}
		}
		return err
	}
	if err := collect(r.person); err != nil {
		return nil, err
	}
	if err := r.eachSubmoduleOutside(folder, collect); err != nil {
		return nil, err
	}
	if len(hidden) > maxHidden {
		return nil, fmt.Errorf("git ignores %d files in the rest of %s, which is more than a sandbox can hide: give the workspace worktrees", len(hidden), r.dir)
	}
	return hidden, nil
}

// eachSubmoduleOutside keeps git out of the folder, in which an agent may have made a repository.
func (r repository) eachSubmoduleOutside(folder string, visit func(runner) error) error {
	if !exists(r.file(".gitmodules")) {
		return nil
	}
	commits, err := r.person.submodules()
	if err != nil {
		return err
	}
	for path := range commits {
		sub := r.in(r.ctx, r.file(path))
		if !sub.isTop() || isWithin(folder, canonical(sub.dir)) || r.madeInSandbox(sub.dir) {
			continue
		}
		if err := visit(sub); err != nil {
			return err
		}
	}
	return nil
}

// outsideOf returns the paths that cover all of path, and nothing of folder.
func outsideOf(folder, path string) (paths []string) {
	if isWithin(folder, path) || !isPlain(path) {
		return nil
	}
	if !isWithin(path, folder) {
		return []string{path}
	}
	children, _ := os.ReadDir(path)
	for _, child := range children {
		if !isNeededAround(child.Name()) {
			paths = append(paths, outsideOf(folder, filepath.Join(path, child.Name()))...)
		}
	}
	return paths
}
