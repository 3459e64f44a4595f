package workspace

import (
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
)

// A manifest has a stamp for each of some untracked files and folders, by their paths from the top.
type manifest map[string]stamp

// A stamp shows whether a file is still as it was.
type stamp struct {
	Mode fs.FileMode
	Size int64
	// A program can set Modified, but not Changed, which is 0 where the system does not tell.
	Modified, Changed int64
	// Content is a link's target, or a file's hash. Only a file for which Changed cannot vouch has one.
	Content string
}

func stampOf(info fs.FileInfo) stamp {
	if info.IsDir() {
		return stamp{Mode: info.Mode()}
	}
	return stamp{Mode: info.Mode(), Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: changeTime(info)}
}

// contentOf returns "" for what cannot be read.
func contentOf(file string, mode fs.FileMode) string {
	if !mode.IsRegular() {
		target, _ := os.Readlink(file)
		return target
	}
	source, err := os.Open(file)
	if err != nil {
		return ""
	}
	defer source.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, source); err != nil {
		return ""
	}
	return string(hash.Sum(nil))
}

// manifestOf stamps untracked files. It leaves out pipes and sockets, which belong to a process.
func (c checkout) manifestOf(files listing) manifest {
	m := manifest{}
	for name, info := range files {
		if info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 {
			continue
		}
		s := stampOf(info)
		// A package manager that links a file from its store changes that time for all who have it.
		if !info.IsDir() && (s.Changed == 0 || linkCount(info) > 1) {
			s.Content = contentOf(c.file(name), s.Mode)
		}
		m[name] = s
	}
	return m
}

// isIntact reports whether each file of a manifest is as it was.
func (c checkout) isIntact(m manifest, files listing) bool {
	for name, was := range m {
		info, found := files[name]
		if !found {
			return false
		}
		now := stampOf(info)
		switch {
		case now.Mode != was.Mode || now.Size != was.Size || now.Modified != was.Modified:
			return false
		case info.IsDir(), now.Changed == was.Changed && was.Changed != 0:
		case was.Content == "" || was.Content != contentOf(c.file(name), now.Mode):
			return false
		}
	}
	return true
}

func (c checkout) writeManifest(name string, m manifest) error {
	file, err := os.Create(c.notePath(name))
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(m), file.Close())
}

func (c checkout) readManifest(name string) (m manifest, err error) {
	file, err := os.Open(c.notePath(name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return m, gob.NewDecoder(file).Decode(&m)
}

// dropManifest removes the files of a manifest.
func (c checkout) dropManifest(name string) error {
	m, err := c.readManifest(name)
	if err != nil {
		return err
	}
	return c.removeWithEmptyFolders(slices.Collect(maps.Keys(m)))
}
