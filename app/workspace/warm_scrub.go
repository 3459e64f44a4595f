package workspace

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"
)

// A listing has what is on disk, by its paths from the top.
type listing map[string]fs.FileInfo

// listFiles divides all that is in the folder by whether the clean index has it. Git would not list everything, such as a ".git" further down.
func (c checkout) listFiles() (tracked, untracked listing, err error) {
	versions, _, err := c.onIndex(c.notePath(cleanIndexFile)).staged()
	if err != nil {
		return nil, nil, err
	}
	folders := map[string]bool{".": true}
	for name := range versions {
		for folder := path.Dir(name); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	tracked, untracked = listing{}, listing{}
	err = fs.WalkDir(os.DirFS(c.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if entry.IsDir() && folders[name] || !entry.IsDir() && !versions[name].absent() {
			tracked[name] = info
		} else {
			untracked[name] = info
		}
		return nil
	})
	return tracked, untracked, err
}

// withoutCopies takes the link to the repository and the copied files out of a listing. Each checkout gets its own.
func (l listing) withoutCopies(copied []string) listing {
	rest := maps.Clone(l)
	delete(rest, ".git")
	for _, name := range copied {
		delete(rest, name)
	}
	return rest
}

// scrub leaves only files that nobody has touched: those of the commit, and those of the set-up and the build if each of them is as it was.
func (c checkout) scrub(w *warmth, copied []string) error {
	index, err := os.Stat(c.notePath(cleanIndexFile))
	if err != nil {
		return err
	}
	tracked, untracked, err := c.listFiles()
	if err != nil {
		return err
	}
	kept, err := c.keptFiles(w, untracked.withoutCopies(copied))
	if err != nil {
		return err
	}
	w.Bytes = 0
	var unwanted []string
	for name, info := range untracked {
		if _, keep := kept[name]; keep {
			w.Bytes += onDisk(info)
		} else {
			unwanted = append(unwanted, name)
		}
	}
	checkedOut := lastTouched(index)
	for name, info := range tracked {
		w.Bytes += onDisk(info)
		if info.IsDir() && info.Mode().Perm()&0o700 != 0o700 {
			return errors.New("a folder of the repository has been made read-only")
		}
		if !info.IsDir() && (lastTouched(info).After(checkedOut) || linkCount(info) > 1) {
			unwanted = append(unwanted, name)
		}
	}
	if err := c.removePaths(unwanted); err != nil {
		return err
	}
	// Git reads each file that is as new as its index, until that is written again. Nobody waits for it now.
	return c.trustingNoFile().onIndex(c.notePath(cleanIndexFile)).do("update-index", "-q", "--ignore-missing", "--ignore-submodules", "--refresh")
}

// keptFiles returns the untracked files that stay, and makes w say so.
func (c checkout) keptFiles(w *warmth, untracked listing) (manifest, error) {
	passed := w.Passed
	w.Passed, w.Pending = "", setUpRecord{}
	kept := manifest{}
	if w.SetUp.Key != "" {
		setUp, err := c.readManifest(setUpFile)
		if err != nil {
			return nil, err
		}
		if !c.isIntact(setUp, untracked) {
			w.SetUp, w.Built = setUpRecord{}, ""
			return kept, nil
		}
		maps.Copy(kept, setUp)
	}
	var built manifest
	switch {
	case passed != "":
		maps.DeleteFunc(untracked, func(name string, _ fs.FileInfo) bool { _, found := kept[name]; return found })
		built, w.Built = c.manifestOf(untracked), passed
		if err := c.writeManifest(builtFile, built); err != nil {
			return nil, err
		}
	case w.Built != "":
		var err error
		built, err = c.readManifest(builtFile)
		if err != nil {
			return nil, err
		}
		if !c.isIntact(built, untracked) {
			built = nil
		}
	}
	if len(built) == 0 {
		w.Built = ""
	}
	maps.Copy(kept, built)
	return kept, nil
}

// removePaths removes files, and folders with all that is in them.
func (c checkout) removePaths(names []string) error {
	removed := map[string]bool{}
	for _, name := range slices.Sorted(slices.Values(names)) {
		if !removed[path.Dir(name)] {
			if err := removeAll(filepath.Join(c.dir, name)); err != nil {
				return err
			}
		}
		removed[name] = true
	}
	return nil
}

// removeUnlanded removes the files of a commit that its target does not have like that. They may hold a secret, which must not outlast its task.
func (c checkout) removeUnlanded(versions map[string]version, target string) error {
	// A target that is gone has no files.
	landed, _ := c.person.versionsIn(target)
	var unlanded []string
	for name, v := range versions {
		if landed[name] != v {
			unlanded = append(unlanded, name)
		}
	}
	if err := c.onIndex(c.notePath(cleanIndexFile)).each(unlanded, "update-index", "--force-remove", "-z", "--stdin"); err != nil {
		return err
	}
	return c.removeWithEmptyFolders(unlanded)
}

// removeWithEmptyFolders is removePaths, and removes the folders that this leaves empty too.
func (c checkout) removeWithEmptyFolders(names []string) error {
	if err := c.removePaths(names); err != nil {
		return err
	}
	folders := map[string]bool{}
	for _, name := range names {
		for folder := path.Dir(name); folder != "." && !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	for _, folder := range slices.Backward(slices.Sorted(maps.Keys(folders))) {
		_ = os.Remove(c.file(folder))
	}
	return nil
}

func lastTouched(info fs.FileInfo) time.Time {
	return time.Unix(0, max(info.ModTime().UnixNano(), changeTime(info)))
}

// onDisk is a file's size in whole blocks of the usual size.
func onDisk(info fs.FileInfo) int64 {
	const block = 4096
	return (info.Size() + block - 1) / block * block
}
