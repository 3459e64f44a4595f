package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Git obeys the configuration and the hooks of any repository that it enters, and "git status" enters
// those that are nested in a work tree. So what a sandbox has left is disarmed before git outside sees it.
// Files and commits stay. What is turned off is renamed, and not removed.

// disabledSuffix ends the name of what has been turned off.
const disabledSuffix = ".from-sandbox"

// couldRun is the usual reason. Agentco cannot tell whether the sandbox or the person made a file meanwhile.
const couldRun = "is new or changed since the sandbox started, and could start programs outside it"

type disarming struct {
	runner
	guard
	notes []string
}

func (d *disarming) all() error {
	for _, path := range slices.Sorted(maps.Keys(d.Watched)) {
		target, _ := os.Readlink(path)
		if !exists(path) || (target != "" && target == d.Watched[path]) || removeIfEmpty(path) {
			continue
		}
		if err := d.disable(path, couldRun); err != nil {
			return err
		}
	}
	found := inventoryAfter(d.Folder)
	for _, path := range found.settings {
		if d.Settings == nil || slices.Contains(d.Settings, path) || removeIfEmpty(path) {
			continue
		}
		if err := d.disable(path, couldRun); err != nil {
			return err
		}
	}
	if d.GitDir != "" && exists(d.GitDir) {
		if err := d.gitDir(d.GitDir); err != nil {
			return err
		}
	}
	if len(d.notes) > 0 {
		found = inventoryAfter(d.Folder) // A repository may be in what was renamed.
	}
	for _, entry := range found.repositories {
		if err := d.nested(entry); err != nil {
			return err
		}
	}
	return nil
}

// removeIfEmpty removes a folder without files, such as a CLI may leave.
func removeIfEmpty(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir() && !holdsFiles(path) && os.RemoveAll(path) == nil
}

func holdsFiles(folder string) bool {
	entries, _ := os.ReadDir(folder)
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return !entry.IsDir() || holdsFiles(filepath.Join(folder, entry.Name())) })
}

// disable renames a path, and says so if there is a reason to give.
func (d *disarming) disable(path, why string) error {
	if !exists(path) {
		return nil
	}
	name := path + disabledSuffix
	for n := 2; exists(name); n++ {
		name = fmt.Sprintf("%s%s-%d", path, disabledSuffix, n)
	}
	makeWritable(filepath.Dir(path))
	if why != "" {
		shown := strings.TrimPrefix(path, d.Folder+string(filepath.Separator))
		d.notes = append(d.notes, fmt.Sprintf("%s %s, so it was renamed to %s. Look through it before you give it its name back.", shown, why, filepath.Base(name)))
	}
	return os.Rename(path, name)
}

func makeWritable(folder string) {
	if info, err := os.Lstat(folder); err == nil && info.IsDir() && info.Mode().Perm()&0o700 != 0o700 {
		_ = os.Chmod(folder, info.Mode().Perm()|0o700)
	}
}

// nested disarms the repository behind a .git in the folder, unless that is the person's or the one that the sandbox was given.
func (d *disarming) nested(entry string) error {
	if info, err := os.Stat(entry); err != nil {
		return nil //nolint:nilerr // A link that leads nowhere is no repository.
	} else if !info.IsDir() && !info.Mode().IsRegular() {
		return d.disable(entry, "is no repository")
	}
	own, common := gitFolders(filepath.Dir(entry))
	own, common = canonical(own), canonical(common)
	if own == d.GitDir || !exists(own) || slices.Contains(d.Theirs, fileID(own)) {
		return nil
	}
	// Only the person can have listed a worktree in their repository.
	if d.Top != "" && filepath.Dir(own) == filepath.Join(d.Common, "worktrees") && canonical(pointer(filepath.Join(own, "gitdir"))) == entry {
		return nil
	}
	if !d.wasWritable(own) || !d.wasWritable(common) {
		return d.disable(entry, "leads to a repository outside the task")
	}
	// Git takes no folder without these for a repository.
	if !exists(filepath.Join(own, "HEAD")) || !exists(filepath.Join(common, "objects")) {
		return nil
	}
	for _, folder := range slices.Compact([]string{own, common}) {
		if err := d.gitDir(folder); err != nil {
			return err
		}
	}
	return nil
}

// wasWritable reports whether the sandbox could write a path, which it cannot in one of the person's repositories.
func (d *disarming) wasWritable(path string) bool {
	if isWithin(d.GitDir, path) {
		return true
	}
	for dir := path; isWithin(d.Folder, dir); dir = filepath.Dir(dir) {
		if slices.Contains(d.Theirs, fileID(dir)) {
			return false
		}
	}
	return isWithin(d.Folder, path)
}

// gitDir disarms a git folder, and those of its submodules and worktrees, which are in it.
func (d *disarming) gitDir(top string) error {
	return filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil
		case err != nil:
			return err
		case path == filepath.Join(d.GitDir, "hooks") && entry.IsDir():
			return fs.SkipDir // It was read-only.
		case entry.IsDir():
			makeWritable(path)
			way, _ := filepath.Rel(top, path)
			first, _, _ := strings.Cut(filepath.ToSlash(way), "/")
			if path == top || ((first == "modules" || first == "worktrees") && exists(filepath.Join(path, "HEAD"))) {
				return d.repository(path)
			}
			return nil
		case entry.Type().IsRegular():
			return nil
		}
		// Git, and Agentco, would write through a link, and wait for ever at a pipe.
		if _, ours := inheritedLink(path, d.linksLeadTo(), d.Own); ours && filepath.Dir(path) == d.GitDir {
			return nil
		}
		return os.Remove(path)
	})
}

// linksLeadTo is the folder in which the links of GitDir find the person's own.
func (d *disarming) linksLeadTo() string {
	if d.StandIn != nil {
		return d.StandIn.Borrowed
	}
	return d.Common
}

// repository turns off what runs programs in one git folder.
func (d *disarming) repository(dir string) error {
	for _, name := range []string{"rebase-merge", "sequencer", "objects", "objects/info"} {
		if path := filepath.Join(dir, name); !isPlain(path) {
			_ = os.Remove(path)
		}
	}
	if err := disarmRebase(dir); err != nil {
		return err
	}
	off := []string{"config.worktree"}
	if common := pointer(filepath.Join(dir, "commondir")); dir == d.GitDir || !d.wasWritable(common) {
		off = append(off, "commondir")
	}
	if dir != d.GitDir {
		off = append(off, "objects/info/alternates")
		hooks, _ := os.ReadDir(filepath.Join(dir, "hooks"))
		if slices.ContainsFunc(hooks, func(hook fs.DirEntry) bool { return !strings.HasSuffix(hook.Name(), ".sample") }) {
			if err := d.disable(filepath.Join(dir, "hooks"), couldRun); err != nil {
				return err
			}
		}
		if err := d.config(filepath.Join(dir, "config")); err != nil {
			return err
		}
	}
	for _, name := range off {
		if err := d.disable(filepath.Join(dir, name), ""); err != nil {
			return err
		}
	}
	return nil
}

// inertKeys are those of a repository's configuration that start nothing.
var inertKeys = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(core\.(repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|symlinks|precomposeunicode|autocrlf|eol)` +
		`|extensions\.(objectformat|refstorage)|user\.(name|email)|lfs\.repositoryformatversion` +
		`|remote\..*\.(url|fetch)|branch\..*\.(remote|merge)|submodule\.(.*\.url|(.*\.)?active))$`)
})

// config leaves a configuration file with its inert keys alone.
func (d *disarming) config(path string) error {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return d.disable(path, "")
	}
	entries, err := d.configEntries("--file", path, "--no-includes")
	if d.ctx.Err() != nil {
		return d.ctx.Err()
	}
	inert := slices.DeleteFunc(slices.Clone(entries), func(entry configEntry) bool { return !inertKeys().MatchString(entry.key) })
	if err == nil && len(inert) == len(entries) {
		return nil
	}
	if err := d.disable(path, couldRun); err != nil {
		return err
	}
	var text strings.Builder
	for _, entry := range inert {
		text.WriteString(entry.String())
	}
	return writeFile(path, text.String())
}

var execStep = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*(x|exec)\s.*\n?`) })

// disarmRebase takes out of an unfinished rebase what would run a command, or move other branches, when the person goes on with it.
func disarmRebase(gitDir string) error {
	folder := filepath.Join(gitDir, "rebase-merge")
	makeWritable(folder)
	for _, name := range []string{"strategy", "update-refs"} {
		_ = os.Remove(filepath.Join(folder, name))
	}
	todo := filepath.Join(folder, "git-rebase-todo")
	if !isPlain(todo) || !execStep().MatchString(readFile(todo)) {
		return nil
	}
	return writeFile(todo, execStep().ReplaceAllString(readFile(todo), ""))
}
