package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// privateFolders are the folders on disk behind a plan's Private mounts.
type privateFolders struct {
	// mounts are the plan's, with a Source for each Private one.
	mounts []Mount
	// unreadable is an empty file that nobody may open, which covers a Hidden one.
	unreadable string
	logins     *logins
}

func makePrivateFolders(plan Plan, folder string) (*privateFolders, error) {
	p := &privateFolders{unreadable: filepath.Join(folder, "unreadable")}
	if err := os.WriteFile(p.unreadable, nil, 0); err != nil {
		return nil, err
	}
	for i, mount := range plan.Mounts {
		if mount.Access == Private {
			mount.Source = filepath.Join(folder, strconv.Itoa(i))
			if err := os.Mkdir(mount.Source, 0o700); err != nil {
				return nil, err
			}
		}
		p.mounts = append(p.mounts, mount)
	}
	for path, content := range plan.Files {
		if err := p.write(path, content); err != nil {
			return nil, err
		}
	}
	var copies []*login
	for _, path := range plan.Logins {
		if above := Above(p.mounts, path); above.Access == Private {
			copies = append(copies, &login{original: path, folder: above.Source, name: strings.TrimPrefix(path, above.Path+"/")})
		}
	}
	var err error
	p.logins, err = followLogins(copies)
	return p, err
}

// onDisk returns where a path in a Private folder really is, or "" for any other path.
func (p *privateFolders) onDisk(path string) string {
	above := Above(p.mounts, path)
	if above.Access != Private {
		return ""
	}
	return above.Source + strings.TrimPrefix(path, above.Path)
}

// write leaves out a file whose place the plan has given to one of the person's folders.
func (p *privateFolders) write(path, content string) error {
	file := p.onDisk(path)
	if file == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(content), 0o600)
}

func (p *privateFolders) close() error { return p.logins.stop() }

// Remove deletes a folder that a sandbox could write, also where the command has taken permissions away.
func Remove(folder string) error {
	err := os.RemoveAll(folder)
	if !errors.Is(err, fs.ErrPermission) {
		return err
	}
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	if err := os.RemoveAll(folder); err != nil {
		return fmt.Errorf("cannot remove %s: %w", folder, err)
	}
	return nil
}
