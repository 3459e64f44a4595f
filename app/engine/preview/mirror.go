package preview

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"syscall"
	"time"
)

// mirror carries the changes of a task's folder to a preview's copy, and none back. It leaves
// alone what only the copy has, such as the server's build, and what is in the folders that git ignores.
//
// A sandbox can write either side while the app reads and writes here. So all goes through an os.Root, and links are copied as links.
type mirror struct {
	from, to    string
	listIgnored func(context.Context) ([]string, error)

	ignored []string
	// copied is the task's folder as it was last carried over.
	copied listing
}

// listing has what is in a folder, by its path with slashes.
type listing map[string]fs.FileInfo

// begin makes the copy, which may hold an older checkout, equal to the task's folder. With whole, the ignored folders come along, this once.
func (m *mirror) begin(ctx context.Context, whole bool) (err error) {
	m.ignored, err = m.listIgnored(ctx)
	if err != nil {
		return err
	}
	m.copied, err = list(m.to, m.ignored)
	if err != nil {
		return err
	}
	skipped := m.ignored
	if whole {
		skipped = nil
	}
	now, err := list(m.from, skipped)
	if err != nil {
		return err
	}
	return m.carry(ctx, now)
}

// follow carries changes over until ctx ends. A large folder is looked at less often, so that this takes at most a tenth of a core.
func (m *mirror) follow(ctx context.Context, report func(string)) {
	var reported string
	for pause := lookEvery; ; {
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return
		}
		began := time.Now()
		err := m.update(ctx)
		pause = min(max(lookEvery, 10*time.Since(began)), 10*time.Second)
		if err != nil && ctx.Err() == nil && err.Error() != reported {
			reported = err.Error()
			report("The task's latest changes could not be copied: " + reported)
		}
	}
}

func (m *mirror) update(ctx context.Context) error {
	now, err := list(m.from, m.ignored)
	if err != nil {
		return err
	}
	// Git is asked only when its answer may have changed.
	for name, info := range now {
		if (info.IsDir() || info.Name() == ".gitignore") && !isSame(m.copied[name], info) {
			ignored, err := m.listIgnored(ctx)
			if err != nil {
				return err
			}
			m.ignored = ignored
			maps.DeleteFunc(now, func(name string, _ fs.FileInfo) bool { return m.isIgnored(name) })
			break
		}
	}
	return m.carry(ctx, now)
}

func (m *mirror) isIgnored(name string) bool {
	return slices.ContainsFunc(m.ignored, func(folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") })
}

// carry makes the changes that lead from m.copied to now. One that fails is tried again the next time.
func (m *mirror) carry(ctx context.Context, now listing) (failure error) {
	from, err := os.OpenRoot(m.from)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenRoot(m.to)
	if err != nil {
		return err
	}
	defer to.Close()
	for name, was := range m.copied {
		if is := now[name]; is != nil && is.Mode().Type() == was.Mode().Type() {
			continue
		}
		if !m.isIgnored(name) {
			// It may have gone with the folder above it, whose place a file has taken.
			_ = to.RemoveAll(name)
		}
		delete(m.copied, name)
	}
	var changed []string
	for name, info := range now {
		if !isSame(m.copied[name], info) {
			changed = append(changed, name)
		}
	}
	// A folder comes before what is in it.
	slices.Sort(changed)
	for _, name := range changed {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		err := copyEntry(from, to, name, now[name])
		switch {
		case err == nil:
			m.copied[name] = now[name]
		case errors.Is(err, errReplaced), errors.Is(err, fs.ErrNotExist), errors.Is(err, fs.ErrPermission):
			// It is being changed just now, or is not for this user to read.
		case failure == nil:
			failure = fmt.Errorf("cannot copy %s: %w", name, err)
		}
	}
	return failure
}

func isSame(was, is fs.FileInfo) bool {
	if was == nil || was.Mode().Type() != is.Mode().Type() {
		return false
	}
	return is.IsDir() || os.SameFile(was, is) && was.Mode() == is.Mode() && was.Size() == is.Size() && was.ModTime().Equal(is.ModTime())
}

// errReplaced says that a name no longer leads to what was listed. A link in its place could lead to the person's .git, which a sandbox must not see.
var errReplaced = errors.New("it was replaced")

func copyEntry(from, to *os.Root, name string, info fs.FileInfo) error {
	if info.IsDir() {
		return to.MkdirAll(name, 0o777)
	}
	if err := to.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	// A server must never read half of a file. Most watchers pass over a name like this one.
	draft := path.Join(path.Dir(name), ".agentco-draft~")
	_ = to.Remove(draft)
	write := copyFile
	if !info.Mode().IsRegular() {
		write = copyLink
	}
	if err := write(from, to, name, draft, info); err != nil {
		return err
	}
	return to.Rename(draft, name)
}

func copyLink(from, to *os.Root, name, draft string, _ fs.FileInfo) error {
	target, err := from.Readlink(name)
	if err != nil {
		return errReplaced
	}
	return to.Symlink(target, draft)
}

func copyFile(from, to *os.Root, name, draft string, info fs.FileInfo) error {
	// Opening a pipe would otherwise wait for ever.
	source, err := from.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return err
	}
	defer source.Close()
	if opened, err := source.Stat(); err != nil || !opened.Mode().IsRegular() || !os.SameFile(opened, info) {
		return errReplaced
	}
	target, err := to.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// list returns the files, links and folders below dir, but for each .git and the skipped folders.
func list(dir string, skipped []string) (listing, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	found, skip := listing{}, map[string]bool{}
	for _, folder := range skipped {
		skip[folder] = true
	}
	return found, found.add(root, "", skip)
}

func (l listing) add(folder *os.Root, prefix string, skip map[string]bool) error {
	dir, err := folder.Open(".")
	if err != nil {
		return err
	}
	names, err := dir.Readdirnames(0)
	_ = dir.Close()
	for _, name := range names {
		if strings.EqualFold(name, ".git") || skip[prefix+name] {
			continue
		}
		info, err := folder.Lstat(name)
		if err != nil || info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			continue
		}
		l[prefix+name] = info
		if info.IsDir() {
			l.addFolder(folder, prefix, info, skip)
		}
	}
	return err
}

// addFolder passes over a folder that cannot be read, or whose place a link has just taken.
func (l listing) addFolder(parent *os.Root, prefix string, info fs.FileInfo, skip map[string]bool) {
	folder, err := parent.OpenRoot(info.Name() + "/.")
	if err != nil {
		return
	}
	defer folder.Close()
	if opened, err := folder.Stat("."); err == nil && os.SameFile(opened, info) {
		_ = l.add(folder, prefix+info.Name()+"/", skip)
	}
}
