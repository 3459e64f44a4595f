package quickstart

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentco/agentco/db/model"
)

// FolderDefaults is what a new company gets from its folder.
type FolderDefaults struct {
	Path         string          `json:"path" doc:"The folder, with a leading ~ replaced by the home folder."`
	Name         string          `json:"name" doc:"For the company."`
	Isolation    model.Isolation `json:"isolation" doc:"worktree, if the branch that is checked out has the folder's files, and git can merge."`
	Branch       string          `json:"branch" doc:"What worktrees start from. It is empty for a shared folder."`
	SetupCommand string          `json:"setupCommand" doc:"What the check needs first, or empty."`
	CheckCommand string          `json:"checkCommand" doc:"What runs the project's tests, or empty if that is not known."`
}

// Defaults looks at a folder. It changes nothing, and runs nothing of the folder's.
func (s *Starter) Defaults(ctx context.Context, path string) (FolderDefaults, error) {
	path, err := expandHome(path)
	if err != nil {
		return FolderDefaults{}, err
	}
	if _, err := s.Store.ResolveFolder(path); err != nil {
		return FolderDefaults{}, err
	}
	defaults := FolderDefaults{Path: filepath.Clean(path), Name: filepath.Base(path), Isolation: model.IsolationShared}
	defaults.Branch = s.Folders.BranchForWorktrees(ctx, path)
	if defaults.Branch == "" {
		// With no target to try it on, a check that has always failed would be blamed on the agent.
		return defaults, nil
	}
	defaults.Isolation = model.IsolationWorktree
	defaults.SetupCommand, defaults.CheckCommand = detectCheck(path, func(program string) bool {
		_, err := s.CLIs.Find(program)
		return err == nil
	})
	return defaults, nil
}

func expandHome(path string) (string, error) {
	if path != "~" && !strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return path, nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", model.Errorf(model.Invalid, "The home folder is not known: %v. Give the folder's full path.", err)
	}
	return filepath.Join(home, path[1:]), nil
}

// toolchains are the kinds of project whose tests run in a fresh copy with commands that are known.
var toolchains = []struct {
	marker, program, setup, check string
	node                          bool
}{
	{marker: "go.mod", program: "go", check: "go test ./..."},
	{marker: "Cargo.toml", program: "cargo", check: "cargo test"},
	{marker: "pnpm-lock.yaml", program: "pnpm", setup: "pnpm install --frozen-lockfile", check: "pnpm test", node: true},
	{marker: "yarn.lock", program: "yarn", setup: "yarn install --frozen-lockfile", check: "yarn test", node: true},
	{marker: "package-lock.json", program: "npm", setup: "npm ci", check: "npm test", node: true},
}

// detectCheck returns the commands that run a project's tests. A wrong one would hold up every merge, so it does not guess.
func detectCheck(dir string, installed func(program string) bool) (setup, check string) {
	for _, tool := range toolchains {
		if _, err := os.Stat(filepath.Join(dir, tool.marker)); err != nil {
			continue
		}
		if !installed(tool.program) || tool.node && !hasTestScript(dir) {
			continue
		}
		return tool.setup, tool.check
	}
	return "", ""
}

// hasTestScript reports whether package.json has a test script that can pass, and that ends by itself.
func hasTestScript(dir string) bool {
	path := filepath.Join(dir, "package.json")
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return false
	}
	var manifest struct{ Scripts struct{ Test string } }
	if err := json.Unmarshal(text, &manifest); err != nil {
		return false
	}
	script := manifest.Scripts.Test
	unfit := []string{"no test specified", "watch", "react-scripts", "ng test"}
	return script != "" && !slices.ContainsFunc(unfit, func(part string) bool { return strings.Contains(script, part) })
}
