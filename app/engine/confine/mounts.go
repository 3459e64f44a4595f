package confine

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/agentco/agentco/worker/sandbox"
)

// mounts gathers those of a plan, each at its real path.
type mounts struct {
	list []sandbox.Mount
	// homes and data are never shown whole.
	homes []string
	data  string
	// agents are the folders that agents write. No link in one of them is followed.
	agents []string
	// optional has the paths that are left out where another mount shows them anyway.
	optional map[string]bool
}

func newMounts(req Request) *mounts {
	m := &mounts{list: sandbox.SystemMounts(), homes: Homes(req.Program), data: req.Data, agents: []string{req.View.Folder, req.Data}, optional: map[string]bool{}}
	for _, entry := range req.Allowed.Write {
		if path, err := filepath.EvalSymlinks(m.withHome(entry)); err == nil {
			m.agents = append(m.agents, path)
		}
	}
	return m
}

func (m *mounts) withHome(path string) string {
	if len(m.homes) > 0 && (path == "~" || strings.HasPrefix(path, "~/")) {
		// It is the person's own, also for a program that has been given another.
		return m.homes[len(m.homes)-1] + path[1:]
	}
	return path
}

func (m *mounts) at(path string) sandbox.Mount {
	if i := slices.IndexFunc(m.list, func(mount sandbox.Mount) bool { return mount.Path == path }); i >= 0 {
		return m.list[i]
	}
	return sandbox.Mount{}
}

// put adds a mount in the place of any other at its path.
func (m *mounts) put(mount sandbox.Mount) {
	m.list = append(slices.DeleteFunc(m.list, func(other sandbox.Mount) bool { return other.Path == mount.Path }), mount)
	delete(m.optional, mount.Path)
}

// add adds a mount, unless its path has one.
func (m *mounts) add(mount sandbox.Mount) {
	if m.at(mount.Path).Access == "" {
		m.list, m.optional[mount.Path] = append(m.list, mount), true
	}
}

func (m *mounts) hide(path string) {
	if m.at(path).Access != sandbox.Private {
		m.put(sandbox.Mount{Path: path, Access: sandbox.Hidden})
	}
}

func (m *mounts) addPrivate(folder string) {
	if path, safe := m.follow(folder); safe && path != "/" && path != "/tmp" {
		m.add(sandbox.Mount{Path: path, Access: sandbox.Private})
	}
}

// show adds files and folders for reading. It passes over what is missing, and what would give too much away.
func (m *mounts) show(paths ...string) {
	for _, path := range paths {
		if !exists(path) {
			continue
		}
		path, safe := m.follow(path)
		holds := func(private string) bool { return sandbox.Contains(path, private) }
		if safe && !slices.ContainsFunc(m.homes, holds) && !m.isAgentcos(path) {
			m.add(sandbox.Mount{Path: path, Access: sandbox.Read})
		}
	}
}

// isAgentcos reports whether a path is in the data folder, and in none of the person's clones there.
func (m *mounts) isAgentcos(path string) bool {
	return sandbox.Contains(m.data, path) && !strings.Contains(strings.TrimPrefix(path, m.data), "/.git/")
}

// follow returns the real path of one whose end may be missing, and adds the links on the way, so that it leads to the same
// place inside. It is not safe if it is relative, or if an agent could have made one of those links.
func (m *mounts) follow(path string) (resolved string, safe bool) {
	const mostLinks = 40
	if !filepath.IsAbs(path) {
		return "", false
	}
	var links []sandbox.Mount
	resolved, rest := "/", strings.Split(path, "/")
	for len(rest) > 0 {
		next := filepath.Join(resolved, rest[0])
		rest = rest[1:]
		target, err := os.Readlink(next)
		if err != nil {
			resolved = next
			continue
		}
		if len(links) == mostLinks || m.isAgents(next) {
			return "", false
		}
		links = append(links, sandbox.Mount{Path: next, Access: sandbox.Link, Source: target})
		if filepath.IsAbs(target) {
			resolved = "/"
		}
		rest = append(strings.Split(target, "/"), rest...)
	}
	// The sandbox has its own of these.
	if slices.ContainsFunc([]string{"/proc", "/dev"}, func(own string) bool { return sandbox.Contains(own, resolved) }) {
		return "", false
	}
	for _, link := range links {
		m.add(link)
	}
	return resolved, true
}

// isAgents reports whether an agent could have written a path.
func (m *mounts) isAgents(path string) bool {
	return slices.ContainsFunc(m.agents, func(folder string) bool { return sandbox.Contains(folder, path) })
}

// inRealFolder returns a path with the links above it followed.
func (m *mounts) inRealFolder(path string) string {
	folder, _ := m.follow(filepath.Dir(path))
	return filepath.Join(folder, filepath.Base(path))
}

// finish returns the mounts without those that change nothing.
func (m *mounts) finish() (kept []sandbox.Mount) {
	m.add(sandbox.Mount{Path: m.data, Access: sandbox.Hidden})
	slices.SortStableFunc(m.list, func(a, b sandbox.Mount) int { return strings.Compare(a.Path, b.Path) })
	for _, mount := range m.list {
		above := sandbox.Above(kept, mount.Path)
		// Seatbelt shows all that it does not hide.
		shown := above.ShowsFiles() || (above.Access == "" && !sandbox.CanReplace)
		switch {
		case mount.Access == sandbox.Hidden && !shown:
		case mount.Access == sandbox.Link && above.ShowsFiles():
		case mount.Access == sandbox.Private && above.ShowsFiles() && !exists(mount.Path):
		case mount.Access == sandbox.Read && m.optional[mount.Path] && above.ShowsFiles():
		// What the workspace allows opens nothing in the task's folder that is protected there.
		case mount.Access == sandbox.Write && m.optional[mount.Path] && (above.Access == sandbox.Write || sandbox.Contains(m.agents[0], mount.Path)):
		default:
			kept = append(kept, mount)
		}
	}
	return kept
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
