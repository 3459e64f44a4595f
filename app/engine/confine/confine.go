// Package confine decides what is in a sandbox. Package worker/sandbox then starts it.
//
// Plan puts together the task's folder as git has guarded it, what the agent's CLI needs, the
// person's toolchains (toolchains.go), a short environment (environment.go), the hosts
// (network.go), and what the workspace allows. mounts.go keeps links from widening any of that.
package confine

import (
	"encoding/xml"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/kballard/go-shellquote"

	"github.com/agentco/agentco/app/workspace"
	"github.com/agentco/agentco/connectors"
	"github.com/agentco/agentco/connectors/project"
	"github.com/agentco/agentco/db/model"
	"github.com/agentco/agentco/worker/sandbox"
)

// Request says what a sandbox is for.
type Request struct {
	// Program has the environment that it would have without a sandbox. Bound names the variables in it that the person has given it.
	Program connectors.Program
	Bound   []string
	// Args are those that the person has given an agent's own program.
	Args  []string
	Needs connectors.Needs

	// Dir is where it works, in View.Folder.
	Dir      string
	View     workspace.View
	Writable bool
	// SetsUp is set for a workspace's set-up command.
	SetsUp  bool
	Allowed model.Sandbox
	// Project is the workspace's own folder, if there is a workspace. Unlike a worktree, it shows what the person builds with.
	Project string
	// Owner is the id of the workspace, or of the agent that has none. Its caches last from run to run.
	Owner string

	// Data is the data folder, Tool the sandbox's program, and Executable Agentco's.
	Data, Tool, Executable string
	// AppURL, if set, and Port are the run's.
	AppURL string
	Port   int
}

// NoOwner is the Owner of a sandbox on a folder that is no workspace.
const NoOwner = "other"

// CachesDir is the folder that has the caches of each Owner.
func CachesDir(data string) string { return filepath.Join(data, "caches") }

// Homes returns the person's home folder, and the one that a program has been given instead.
func Homes(program connectors.Program) (homes []string) {
	own, _ := os.UserHomeDir()
	for _, home := range []string{program.Home(), own} {
		if home, err := filepath.EvalSymlinks(home); err == nil && filepath.IsAbs(home) && home != filepath.Dir(home) && !slices.Contains(homes, home) {
			homes = append(homes, home)
		}
	}
	return homes
}

// CheckFolder refuses a folder whose sandbox would protect nothing.
func CheckFolder(folder string, program connectors.Program) error {
	for _, home := range Homes(program) {
		if sandbox.Contains(folder, home) {
			return model.Errorf(model.Conflict, "%s holds your whole home folder, so a sandbox round it would protect nothing. Work in a project's own folder.", folder)
		}
	}
	return nil
}

// Plan returns a sandbox, and the environment of its command.
func Plan(req Request) (plan sandbox.Plan, env []string, err error) {
	caches := filepath.Join(CachesDir(req.Data), req.Owner)
	if err := os.MkdirAll(caches, 0o700); err != nil {
		return plan, nil, err
	}
	m := newMounts(req)
	m.put(sandbox.Mount{Path: caches, Access: sandbox.Write})
	m.addView(req.View, req.Writable)
	program := connectors.Program{Path: req.Program.Path, Env: environment(req, caches)}
	for _, folder := range slices.Concat([]string{program.Home(), req.bound("TMPDIR")}, m.homes, req.Needs.Private) {
		m.addPrivate(folder)
	}
	plan = sandbox.Plan{Tool: req.Tool, Files: map[string]string{}}
	if err := m.addSessions(&plan, req.Needs.Sessions); err != nil {
		return plan, nil, err
	}
	if err := m.addAllowed(req.Allowed, req.Writable); err != nil {
		return plan, nil, err
	}
	m.show(slices.Concat([]string{req.Executable}, req.View.Read, req.Needs.Read, req.Needs.Settings)...)
	m.showToolchains(program)
	m.showProgram(program.Path, req.Args)
	var settings []string
	for _, path := range req.Needs.Settings {
		text, _ := project.Read(path)
		settings = append(settings, string(text))
		m.showProgramsIn(string(text))
	}
	for _, name := range req.Bound {
		m.showFilesIn(program.Getenv(name))
	}
	for _, path := range req.View.Hidden {
		// What the workspace allows by name, or is on the PATH, stays.
		if m.at(path).Access == "" {
			m.hide(path)
		}
	}
	m.restrict(req.Dir, req.Needs)

	if err := m.addPnpmStore(&plan, &program, filepath.Join(caches, "pnpm")); err != nil {
		return plan, nil, err
	}
	// Maven has no variable for its cache that could hold a path with a space.
	var maven strings.Builder
	_ = xml.EscapeText(&maven, []byte(filepath.Join(caches, "maven")))
	for _, home := range m.homes {
		plan.Files[filepath.Join(home, ".m2", "settings.xml")] = "<settings><localRepository>" + maven.String() + "</localRepository></settings>\n"
	}
	if req.SetsUp {
		// A set-up often points git at the project's hooks, and must not fail over that. Only "git config" goes by this file.
		dropped := filepath.Join(program.Home(), ".gitconfig-of-the-set-up")
		program, plan.Files[m.inRealFolder(dropped)] = program.With("GIT_CONFIG="+dropped), req.View.GlobalConfig
	}
	npmrc := publicNpmSettings(req.Program)
	// A login shell gets its PATH from the system's profile, and lacks the person's own, which would add their toolchains.
	profile := "export PATH=" + shellquote.Join(program.Getenv("PATH")) + `:"$PATH"` + "\n"
	for name, content := range map[string]string{".gitconfig": req.View.GlobalConfig, ".npmrc": npmrc, ".profile": profile, ".zprofile": profile} {
		plan.Files[m.inRealFolder(filepath.Join(program.Home(), name))] = content
	}
	for path, content := range req.Needs.Files {
		plan.Files[m.inRealFolder(path)] = content
	}
	m.showFilesIn(npmrc)
	for _, path := range req.Needs.Logins {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			plan.Logins = append(plan.Logins, m.inRealFolder(path))
		}
	}
	plan.Mounts, plan.Network = m.finish(), network(req, program, settings, npmrc)
	return plan, program.Env, nil
}

// bound returns the value of a variable that the person has bound, or "".
func (req Request) bound(name string) string {
	if !slices.Contains(req.Bound, name) {
		return ""
	}
	return req.Program.Getenv(name)
}

func (m *mounts) addView(view workspace.View, writable bool) {
	m.put(sandbox.Mount{Path: view.Folder, Access: accessOf(writable)})
	for _, overlay := range view.Overlays {
		// What is read-only stays so, if it is also the folder above something else that is.
		if !overlay.Writable || m.at(overlay.Path).Access != sandbox.Read {
			m.put(sandbox.Mount{Path: overlay.Path, Source: overlay.Source, Access: accessOf(overlay.Writable)})
		}
	}
}

func accessOf(writable bool) sandbox.Access {
	if writable {
		return sandbox.Write
	}
	return sandbox.Read
}

func (m *mounts) addSessions(plan *sandbox.Plan, sessions map[string]string) error {
	for inside, outside := range sessions {
		if err := os.MkdirAll(outside, 0o700); err != nil {
			return err
		}
		path, safe := m.follow(inside)
		source, err := filepath.EvalSymlinks(outside)
		if err != nil {
			return err
		}
		if !safe {
			continue
		}
		mount := sandbox.Mount{Path: path, Access: sandbox.Write}
		if source != path {
			mount.Source = source
		}
		m.put(mount)
		plan.ReadOutside = append(plan.ReadOutside, source)
	}
	return nil
}

// addAllowed adds the paths of a workspace's sandbox. A run that only reads writes none of them.
func (m *mounts) addAllowed(allowed model.Sandbox, writable bool) error {
	for _, entry := range allowed.Write {
		for _, path := range m.expand(entry) {
			path, safe := m.follow(path)
			if !safe || sandbox.Contains(m.data, path) {
				continue
			}
			if _, err := os.Stat(path); os.IsNotExist(err) {
				if err := os.MkdirAll(path, 0o700); err != nil {
					return fmt.Errorf("the workspace's sandbox.write has %s, which cannot be made: %w", entry, err)
				}
			}
			m.add(sandbox.Mount{Path: path, Access: accessOf(writable)})
		}
	}
	for _, entry := range allowed.Read {
		for _, path := range m.expand(entry) {
			if path, safe := m.follow(path); safe && !sandbox.Contains(m.data, path) && exists(path) {
				m.add(sandbox.Mount{Path: path, Access: sandbox.Read})
			}
		}
	}
	return nil
}

// expand returns the paths that an entry stands for. The home folder and the root cannot be shown themselves, so what is in them is.
func (m *mounts) expand(entry string) (paths []string) {
	path := m.withHome(entry)
	if resolved, _ := filepath.EvalSymlinks(path); resolved != string(filepath.Separator) && !slices.Contains(m.homes, resolved) {
		return []string{path}
	}
	children, _ := os.ReadDir(path)
	for _, child := range children {
		if child := filepath.Join(path, child.Name()); !slices.Contains([]string{"/proc", "/dev", "/tmp", "/run"}, child) {
			paths = append(paths, m.expand(child)...)
		}
	}
	return paths
}

// restrict takes away what a CLI's own sandbox would deny. It never shows what was not shown.
func (m *mounts) restrict(dir string, needs connectors.Needs) {
	for _, path := range m.matches(dir, needs.Protect) {
		if above := sandbox.Above(m.list, path); above.Access == sandbox.Write && above.Source == "" && m.at(path).Source == "" {
			m.put(sandbox.Mount{Path: path, Access: sandbox.Read})
		}
	}
	for _, path := range m.matches(dir, needs.Hide) {
		m.hide(path)
	}
}

// matches returns the real paths that patterns match now, but for dir and what is above it. A pattern that is relative begins at dir.
func (m *mounts) matches(dir string, patterns []string) (paths []string) {
	for _, pattern := range patterns {
		folder, pattern := dir, m.withHome(pattern)
		if inside, found := strings.CutPrefix(pattern, dir+"/"); found {
			pattern = inside
		} else if filepath.IsAbs(pattern) {
			folder, pattern = doublestar.SplitPattern(filepath.Clean(pattern))
		}
		matches, _ := doublestar.Glob(os.DirFS(folder), filepath.Clean(pattern), doublestar.WithNoFollow())
		for _, match := range matches {
			if path, err := filepath.EvalSymlinks(filepath.Join(folder, match)); err == nil && !sandbox.Contains(path, dir) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
