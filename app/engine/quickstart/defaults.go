package quickstart

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/agentco/agentco/connectors/project"
	"github.com/agentco/agentco/db/model"
)

// FolderDefaults is what a new company gets from its folder.
type FolderDefaults struct {
	Path         string          `json:"path" doc:"The folder, with a leading ~ replaced by the home folder."`
	Name         string          `json:"name" doc:"For the company."`
	Isolation    model.Isolation `json:"isolation" doc:"worktree, if the branch that is checked out has the folder's files, and git can merge."`
	Branch       string          `json:"branch" doc:"What worktrees start from. It is empty for a shared folder."`
	SetupCommand string          `json:"setupCommand" doc:"What the check needs first, or empty."`
	SetupInputs  model.Strings   `json:"setupInputs" doc:"The files on which that depends. It is empty if the project has install scripts, which may read any."`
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
	defaults := FolderDefaults{Path: filepath.Clean(path), Name: filepath.Base(path), Isolation: model.IsolationShared, SetupInputs: model.Strings{}}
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
	if !installsOwnFiles(path) {
		defaults.SetupInputs = model.UsualSetupInputs(defaults.SetupCommand)
	}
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
	script := scriptsOf(filepath.Join(dir, "package.json"))["test"]
	unfit := []string{"no test specified", "watch", "react-scripts", "ng test"}
	return script != "" && !slices.ContainsFunc(unfit, func(part string) bool { return strings.Contains(script, part) })
}

// installsOwnFiles reports whether installing a project's packages runs or copies files of its own, in it or in the packages of its monorepo.
func installsOwnFiles(dir string) bool {
	manifests, _ := doublestar.Glob(os.DirFS(dir), "{*,*/*,*/*/*}/package.json")
	for _, manifest := range append(manifests, "package.json") {
		if strings.Contains(manifest, "node_modules/") {
			continue
		}
		// Yarn and pnpm copy such a package, and the lock file does not change with its files.
		if text, _ := project.Read(filepath.Join(dir, manifest)); bytes.Contains(text, []byte(`"file:`)) {
			return true
		}
		scripts := scriptsOf(filepath.Join(dir, manifest))
		for _, name := range []string{"preinstall", "install", "postinstall", "prepublish", "preprepare", "prepare", "postprepare"} {
			// Husky only points git at the hooks.
			if !slices.Contains([]string{"", "husky", "husky install"}, scripts[name]) {
				return true
			}
		}
	}
	return false
}

// scriptsOf returns those of a package.json, and none if it cannot be read.
func scriptsOf(path string) map[string]string {
	text, _ := project.Read(path)
	var manifest struct{ Scripts map[string]string }
	_ = json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &manifest)
	return manifest.Scripts
}
