package workspace

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/uuid"
)

// A guard is what git needs round a sandbox. Before it, the guard says what the sandbox may
// show and write. After it, the guard disarms what was left (disarm.go), so that no git outside
// obeys it. In one of the person's own folders it also gives the sandbox a stand-in for their repository (standin.go).

// View is what a sandbox shows of a folder and its repository.
type View struct {
	// Folder holds the files. Read are the person's things that git needs there.
	Folder string
	Read   []string
	// Overlays lie over those, or beside them.
	Overlays []Overlay
	// GlobalConfig stands in for the person's ~/.gitconfig.
	GlobalConfig string
	// Protected are the paths in Folder that cannot be changed, for the agent to be told.
	Protected []string
	// Around is the top of the work tree, which is read-only, if Folder is only a part of it. Hidden is what git ignores in the rest.
	Around string
	Hidden []string
}

// Overlay is one path of a View. It shows Source, if that is set.
type Overlay struct {
	Path, Source string
	Writable     bool
}

// guard is what is remembered from the start of a sandbox to its end, also across a crash.
type guard struct {
	// Folder is what the sandbox can write, and GitDir the repository that it was given, if any.
	Folder, GitDir string
	// Top is that of the person's work tree, for a stand-in.
	Top string
	// Common and Own are the person's git folders, to which GitDir may have links.
	Common, Own string
	// Theirs are the file ids of the person's own repositories in Folder.
	Theirs []uint64
	// Watched are paths that must stay as they are: each is missing, or a link with this target.
	Watched map[string]string
	// Settings are those of CLIs that the folder had at the start. It is nil for a checkout, which the person runs no CLI in.
	Settings []string
	StandIn  *standInStart
}

const (
	guardFile   = "guard.json"
	shellPrefix = "shell-"
	// These mark a checkout's home: a sandbox has written the checkout, and one does so now.
	waryFile, confinedFile = "wary", "confined"
)

func (g Git) guardPath(holder string, names ...string) string {
	return filepath.Join(append([]string{canonical(g.Data), "guards", holder}, names...)...)
}

func (g Git) rememberGuard(holder string, kept guard) error {
	text, err := json.Marshal(kept)
	if err != nil {
		return err
	}
	return writeFile(g.guardPath(holder, guardFile), string(text))
}

// GuardCheckout readies a worktree or a throwaway for the sandbox of holder, which is a run.
func (g Git) GuardCheckout(ctx context.Context, holder, workspace, root string, writable bool) (View, error) {
	done, err := lockPath(ctx, g.homeOf(canonical(root)))
	if err != nil {
		return View{}, err
	}
	defer done()
	c, err := g.openCheckout(ctx, workspace, root)
	if err != nil {
		return View{}, err
	}
	view := View{Folder: c.dir}
	if !exists(c.gitDir) {
		return view, nil
	}
	config, err := c.person.configEntries()
	if err != nil {
		return view, err
	}
	if err := c.confineConfig(&view, config, false); err != nil {
		return view, err
	}
	// The link to the target leads among the person's branches.
	view.Read = slices.Concat(view.Read, c.borrowed(), c.linkedFolders(), []string{filepath.Join(c.common, "refs", "heads")})
	c.showHooks(&view, c.ownHooksPath())
	view.Overlays = c.gitDirOverlays(c.gitDir, writable)
	if !exists(filepath.Join(c.home, waryFile)) {
		if err := c.beforeFirstSandbox(); err != nil {
			return view, err
		}
	}
	if !writable {
		return view, nil
	}
	view.Overlays = append(view.Overlays, Overlay{Path: c.file(".git")})
	if err := g.rememberGuard(holder, guard{Folder: c.dir, GitDir: c.gitDir, Common: c.common, Own: c.own}); err != nil {
		return view, err
	}
	return view, writeFiles(c.home, map[string]string{waryFile: "", confinedFile: ""})
}

// ownHooksPath returns the core.hooksPath that has been set in the private repository itself, or "".
func (c checkout) ownHooksPath() string {
	config := c.gitPath("config")
	if !strings.Contains(strings.ToLower(readFile(config)), "hookspath") {
		return ""
	}
	path, _ := c.private.asPerson().lookup("config", "--file", config, "core.hooksPath")
	return path
}

// beforeFirstSandbox takes out of a checkout what leads outside: hard links, and the logins in its submodules' addresses.
func (c checkout) beforeFirstSandbox() error {
	found := inventoryBefore(c.dir)
	for _, entry := range found.repositories {
		if config := filepath.Join(entry, "config"); isPlain(entry) && isPlain(config) {
			if err := writeFile(config, withoutLogins(readFile(config))); err != nil {
				return err
			}
		}
	}
	return found.unshare()
}

// showHooks shows the person's hooks: those in their git folder, and those in the folder that hooksPath names. One that
// is a link is one in the private repository too, and gets the folder that it leads to, where it may have further files.
func (c checkout) showHooks(view *View, hooksPath string) {
	own := filepath.Join(c.common, "hooks")
	view.Read = append(view.Read, hookFiles(hooksPath)...)
	for _, link := range slices.Concat(hookFiles(own), hookFiles(hooksPath)) {
		if isPlain(link) || !exists(link) {
			continue
		}
		target := canonical(link)
		view.Read = append(view.Read, target)
		// The top of a project has its secrets.
		if folder := filepath.Dir(target); !exists(filepath.Join(folder, ".git")) {
			view.Read = append(view.Read, folder)
		}
		if copied := c.gitPath("hooks/" + filepath.Base(link)); filepath.Dir(link) == own && !isWithin(canonical(c.common), target) && isPlain(filepath.Dir(copied)) {
			_ = os.Remove(copied)
			relink(target, copied)
		}
	}
}

// gitDirOverlays shows the private repository at a path, with its configuration and its hooks read-only.
func (c checkout) gitDirOverlays(at string, writable bool) []Overlay {
	overlay := func(name string, writable bool) Overlay {
		if at == c.gitDir {
			return Overlay{Path: c.gitPath(name), Writable: writable}
		}
		return Overlay{Path: filepath.Join(at, name), Source: c.gitPath(name), Writable: writable}
	}
	overlays := []Overlay{overlay("", writable)}
	if !writable {
		return overlays
	}
	// A folder that is mounted cannot be moved away, to put another in its place.
	overlays = append(overlays, overlay("objects", true))
	for _, name := range []string{"config", "inherited", "hooks", "info", "objects/info", mirroredFile} {
		if isPlain(c.gitPath(name)) {
			overlays = append(overlays, overlay(name, false))
		}
	}
	return overlays
}

// borrowed returns the person's folders of objects.
func (r repository) borrowed() []string {
	folders := []string{r.objects(), filepath.Join(r.common, "lfs", "objects")}
	for line := range strings.Lines(readFile(filepath.Join(r.objects(), "info", "alternates"))) {
		if path := strings.TrimSpace(line); filepath.IsAbs(path) {
			folders = append(folders, path)
		}
	}
	return folders
}

// linkedFolders returns the person's folders that the private repository has links to.
func (c checkout) linkedFolders() (targets []string) {
	entries, _ := os.ReadDir(c.gitDir)
	for _, entry := range entries {
		if target, ours := inheritedLink(c.gitPath(entry.Name()), c.common, c.own); ours {
			targets = append(targets, target)
		}
	}
	return targets
}

// inheritedLink reports whether a path in a private repository is one of the links that inherit makes.
func inheritedLink(path, common, own string) (target string, ours bool) {
	name := filepath.Base(path)
	target, err := os.Readlink(path)
	if err != nil || slices.Contains(gitsOwn, name) || (target != filepath.Join(common, name) && target != filepath.Join(own, name)) {
		return "", false
	}
	info, err := os.Stat(target)
	return target, err == nil && info.IsDir()
}

// hookFiles returns a folder of hooks, with the files that its links lead to.
func hookFiles(folder string) []string {
	if !filepath.IsAbs(folder) {
		return nil
	}
	paths := []string{folder}
	// Husky's hooks are in the folder above the one that git knows.
	if filepath.Base(folder) == "_" {
		paths = []string{filepath.Dir(folder)}
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// isPlain reports whether there is a file or a folder at a path, and no link.
func isPlain(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && (info.IsDir() || info.Mode().IsRegular())
}

// HoldShell returns the holder for a sandbox that is no run's. If its process dies before release, EndAbandonedGuards ends it.
func (g Git) HoldShell() (holder string, release func(), err error) {
	holder = shellPrefix + uuid.NewString()
	if err := os.MkdirAll(g.guardPath(""), 0o700); err != nil {
		return "", nil, err
	}
	lock := flock.New(g.guardPath(holder + ".lock"))
	return holder, func() { _, _ = os.Remove(lock.Path()), lock.Close() }, lock.Lock()
}

// ScratchOf returns a folder that goes when the guard of holder ends.
func (g Git) ScratchOf(holder string) (string, error) {
	return g.guardPath(holder), os.MkdirAll(g.guardPath(holder), 0o700)
}

// EndAbandonedGuards ends those of shells whose process is gone.
func (g Git) EndAbandonedGuards(ctx context.Context) error {
	entries, _ := os.ReadDir(g.guardPath(""))
	for _, entry := range entries {
		if !entry.IsDir() || !strings.HasPrefix(entry.Name(), shellPrefix) {
			continue
		}
		lock := flock.New(g.guardPath(entry.Name() + ".lock"))
		if free, _ := lock.TryLock(); !free {
			continue
		}
		_, err := g.EndGuard(ctx, entry.Name())
		if err := errors.Join(err, os.Remove(lock.Path()), lock.Close()); err != nil {
			return err
		}
	}
	return nil
}

// EndGuard follows the end of every process in the sandbox of holder, and comes before any other git in its
// folder. It returns notes for the person. It can be repeated, and does nothing if there is no such guard.
func (g Git) EndGuard(ctx context.Context, holder string) (notes []string, err error) {
	var kept guard
	if err := readJSON(g.guardPath(holder, guardFile), &kept); errors.Is(err, fs.ErrNotExist) {
		return nil, removeAll(g.guardPath(holder))
	} else if err != nil {
		return nil, err
	}
	d := disarming{runner: g.in(ctx, g.guardPath(holder)), guard: kept}
	if err := d.all(); err != nil {
		return nil, err
	}
	notes = d.notes
	if kept.StandIn != nil {
		more, err := g.endStandIn(ctx, holder, kept)
		if err != nil {
			return nil, err
		}
		notes = append(notes, more...)
	} else if kept.Top == "" && kept.GitDir != "" {
		if err := os.RemoveAll(filepath.Join(filepath.Dir(kept.GitDir), confinedFile)); err != nil {
			return nil, err
		}
	}
	if err := os.Remove(g.guardPath(holder, guardFile)); err != nil {
		return nil, err
	}
	return notes, removeAll(g.guardPath(holder))
}
